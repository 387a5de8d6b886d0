"""Samples split into training and test points, and encoded for a network."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from nnviz.arrays import Array, Floats, Ints, read_only
from nnviz.data.features import Features
from nnviz.data.source import Samples


@dataclass(frozen=True, eq=False)
class Scaling:
    """x′ = (x − mean) / spread, per column."""

    mean: Floats
    spread: Floats

    @classmethod
    def of(cls, values: Floats) -> Self:
        mean, spread = values.mean(axis=0, dtype=float), values.std(axis=0, dtype=float)
        # A constant column has no spread to divide by, and rounding must not pass for one.
        constant = values.min(axis=0) == values.max(axis=0)
        return cls(mean, np.where(constant, 1.0, spread))

    def apply(self, values: Floats) -> Floats:
        return (values - self.mean) / self.spread

    def undo(self, values: Floats) -> Floats:
        return values * self.spread + self.mean


@dataclass(frozen=True, eq=False)
class Encoding:
    """Turns points into what the network sees."""

    features: Features
    inputs: Scaling | None
    target: Scaling | None

    def encode(self, points: Floats, dtype: np.dtype[np.floating]) -> Floats:
        """One row per sample: its features and then a 1, which the bias multiplies."""
        # Scaling comes before any loss of precision, since a column may be large but vary little.
        rows = np.empty((len(points), len(self.features.labels) + 1), float if self.inputs else dtype)
        self.features.write(points, rows[:, :-1])
        if self.inputs:
            rows[:, :-1] = self.inputs.apply(rows[:, :-1])
        rows[:, -1] = 1.0
        return rows.astype(dtype, copy=False)

    def in_own_units(self, outputs: Floats) -> Floats:
        """A regression's outputs, on the scale of its data."""
        return self.target.undo(outputs) if self.target else outputs


@dataclass(frozen=True, eq=False)
class Split:
    points: Floats  # in the data's own units
    answers: Array
    inputs: Floats  # encoded

    def __len__(self) -> int:
        return len(self.points)


@dataclass(frozen=True, eq=False)
class Dataset:
    classes: tuple[str, ...]  # empty for a regression
    labels: Array  # the classes as they were given
    encoding: Encoding
    train: Split
    test: Split

    @property
    def judged_on(self) -> Literal["train", "test"]:
        """The split that a single figure describes: the test points, if there are any."""
        return "test" if len(self.test) else "train"

    @classmethod
    def of(
        cls, samples: Samples, held_out: Array, features: Features, standardize: bool, dtype: np.dtype[np.floating]
    ) -> Self:
        """Scaling is fitted on the training points alone, so nothing leaks from the test."""
        parts = [(samples.points, samples.answers), (samples.points[:0], samples.answers[:0])]
        if held_out.any():
            parts = [(samples.points[rows], samples.answers[rows]) for rows in (~held_out, held_out)]
        encoding = Encoding(features, None, None)
        if standardize:
            points, answers = parts[0]
            unscaled = encoding.encode(points, np.dtype(np.float64))[:, :-1]
            encoding = Encoding(features, Scaling.of(unscaled), None if samples.classes else Scaling.of(answers))
        train, test = (
            Split(read_only(points), read_only(answers), read_only(encoding.encode(points, dtype)))
            for points, answers in parts
        )
        return cls(samples.classes, samples.labels, encoding, train, test)


def hold_out(samples: Samples, share: float, random: np.random.Generator) -> Array:
    """Marks a random `share` of the samples for testing, taken evenly from the classes."""
    count = len(samples.answers)
    groups: Ints = samples.answers if samples.classes else np.zeros(count, int)
    shuffled = random.permutation(count)
    by_group = shuffled[np.argsort(groups[shuffled], kind="stable")]
    taken = np.diff(np.round(np.arange(count + 1) * share)) > 0
    held_out = np.zeros(count, bool)
    held_out[by_group[taken]] = True
    for group in np.unique(groups):
        members = by_group[groups[by_group] == group]
        if held_out[members].all():
            held_out[members[0]] = False  # every class needs a point to learn from
    return held_out
