"""Data that a program hands over as arrays."""

from typing import Any, Literal

import numpy as np

from nnviz.arrays import Array, Floats
from nnviz.data.source import MAX_CLASSES, NO_LABELS, Samples, Source
from nnviz.errors import InputError

Task = Literal["auto", "classification", "regression"]


class Given(Source, frozen=True, kw_only=True):
    """Points that were handed to nnviz."""

    title = "Your data"

    given: Samples

    def samples(self, random: np.random.Generator) -> Samples:
        return self.given


def as_points(values: Any) -> Floats:
    """`values` as finite numbers shaped (samples, features)."""
    try:
        points = np.asarray(values)
        points = points if points.dtype == np.float32 else points.astype(float, copy=False)
    except (TypeError, ValueError) as error:
        raise InputError(f"X must be a table of numbers, with one row per sample: {error}") from None
    if points.ndim != 2 or points.size == 0:
        mend = " For one feature, pass X.reshape(-1, 1)." if points.ndim == 1 and points.size else ""
        raise InputError(f"X must be shaped (samples, features) and not empty, but its shape is {points.shape}.{mend}")
    _require_finite(points, "X")
    return points


def samples_from(inputs: Any, targets: Any, task: Task) -> Samples:
    """A copy of the arrays, checked. Fractions, or many distinct floats, make a regression."""
    points, answers = as_points(inputs).copy(), _as_answers(targets)
    if len(answers) != len(points):
        raise InputError(f"X has {len(points):,} rows but y has {len(answers):,} values. They must match.")
    if task not in ("auto", "classification", "regression"):
        raise InputError(f"task must be auto, classification or regression, not {task!r}.")
    labels, numbers = np.unique(answers, return_inverse=True)
    measured = answers.dtype.kind == "f" and (len(labels) > MAX_CLASSES or bool((labels % 1).any()))
    if task == "regression" or (task == "auto" and measured):
        if answers.dtype.kind not in "biuf":
            raise InputError("A regression needs numbers in y, but y holds text.")
        return Samples(points, answers.astype(float), NO_LABELS)
    if not 2 <= len(labels) <= MAX_CLASSES:
        raise InputError(
            f"y has {len(labels):,} distinct value{'s' * (len(labels) > 1)}, and a classification needs 2 to "
            f'{MAX_CLASSES}. If y holds quantities, pass task="regression".'
        )
    return Samples(points, numbers, labels)


def _as_answers(values: Any) -> Array:
    try:
        answers = np.asarray(values)
        if answers.dtype == object:
            items = answers.ravel().tolist()
            _require_finite(np.array([np.nan if item is None or item != item else 0.0 for item in items]), "y")
            answers = np.array(answers.tolist())
    except (TypeError, ValueError) as error:
        raise InputError(f"y must hold one label or number per sample: {error}") from None
    if answers.ndim == 2 and answers.shape[1] == 1:
        answers = answers[:, 0]
    if answers.ndim != 1:
        raise InputError(
            f"y must hold one value per sample, but its shape is {answers.shape}. "
            "For one-hot rows, pass y.argmax(axis=1)."
        )
    if answers.dtype.kind == "f":
        _require_finite(answers, "y")
    return answers


def _require_finite(values: Floats, name: str) -> None:
    finite = np.isfinite(values)
    if not finite.all():
        place = ", ".join(map(str, np.argwhere(~finite)[0]))
        raise InputError(f"{name}[{place}] is missing or infinite. Remove that sample or fill it in.")
