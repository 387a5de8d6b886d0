"""Data that a program hands over. A table with names or text goes through the same code as a table in a file."""

from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from nnviz.arrays import Array, Floats
from nnviz.data import frames
from nnviz.data.frames import Series
from nnviz.data.source import FEW_CLASSES, MAX_CLASSES, NO_LABELS, Samples, Source
from nnviz.data.tables import numbers
from nnviz.data.tables.columns import Column, column_from_cells, gaps_set, with_coded_gaps
from nnviz.data.tables.labels import holds_classes
from nnviz.data.tables.reading import Grid, infer_schema, read
from nnviz.data.tables.source import Tabular
from nnviz.errors import InputError

Task = Literal["auto", "classification", "regression"]
TABLE_SETTINGS = ("features", "categories", "missing")  # of a file's, that also apply to a program's table


class Given(Source, frozen=True, kw_only=True):
    """Points that were handed to nnviz."""

    title = "Your data"

    given: Samples

    def samples(self, random: np.random.Generator) -> Samples:
        return self.given


@dataclass(frozen=True, eq=False)
class _Label:
    name: str
    values: Floats  # each sample's class number or amount, and NaN if it has none
    classes: Array  # as they were given


def samples_from(inputs: Any, targets: Any, task: Task, choices: Tabular) -> tuple[Samples, list[str]]:
    """A checked copy of the data, and notes on what was left out or filled in. `choices` has the `TABLE_SETTINGS`."""
    columns = frames.named_columns(inputs)
    if isinstance(targets, str | int):
        if columns is None:
            plain = frames.unnamed_columns(frames.as_rows(inputs))
            columns = [replace(each, name=frames.column_name(number)) for number, each in enumerate(plain)]
        if not (named := [column for column in columns if column.name == frames.column_name(targets)]):
            raise InputError(f"y is {targets!r}, but X has no such column.")
        columns, label = [each for each in columns if each not in named], _label(named[0].values, named[0].name, task)
        if not columns:
            raise InputError(f"X has no column besides the label, {targets!r}.")
    else:
        label = _label(targets, getattr(targets, "name", None), task)
    rows = None if columns is not None else frames.as_rows(inputs)
    count = len(rows if rows is not None else columns[0].values if columns else label.values)
    if count != len(label.values):
        raise InputError(f"X has {count:,} rows but y has {len(label.values):,} values. They must match.")
    if rows is not None and rows.dtype.kind in "biuf" and choices == Tabular():
        return _of_array(frames.as_points(rows), label)
    return _of_table(frames.unnamed_columns(rows) if rows is not None else columns or [], label, choices)


def _of_array(points: Floats, label: _Label) -> tuple[Samples, list[str]]:
    """A bare array has no names to go by, so every column is a feature."""
    known, notes = ~np.isnan(label.values), []
    points, targets = points[known], label.values[known]
    if not known.all():
        notes.append(f"Skipped for having no label: {np.count_nonzero(~known):,} of {len(known):,} rows.")
    if gaps := np.count_nonzero(np.isnan(points)):
        notes.append(f"Missing values filled with the training rows' mean: {gaps:,}.")
    targets = targets.astype(int) if len(label.classes) else targets
    return Samples(points, targets, label.classes, target_name=label.name), notes


def _of_table(series: list[Series], label: _Label, choices: Tabular) -> tuple[Samples, list[str]]:
    row_numbers, words = np.arange(1, len(label.values) + 1), list(map(str, label.classes.tolist()))
    columns = [_column(each, position, choices) for position, each in enumerate(series, 1)]
    columns.append(Column(label.name, True, len(columns) + 1, "text" if words else "number", label.values, words))
    task, grid = "classification" if words else "regression", Grid("", True, columns, row_numbers, 0, [])
    reading = read(infer_schema(grid, len(columns), task, choices.chosen_features, choices.categories))
    return replace(reading.samples, labels=label.classes), reading.notes


def _column(series: Series, position: int, choices: Tabular) -> Column:
    name, named = series.name or f"column {position}", bool(series.name)
    if series.values.dtype.kind in "Mm":
        return Column(name, named, position, "date", np.unique(series.values, return_inverse=True)[1].astype(float))
    if not series.is_numeric:
        # A categorical column marks its own gaps, so a level such as NA is a level.
        own_gaps = series.is_categorical and gaps_set(choices.missing) is None
        column = column_from_cells(series.name, position, series.cells, [] if own_gaps else choices.missing)
        return replace(column, nominal=series.is_categorical)
    missing = gaps_set(choices.missing)
    gaps = tuple(sorted((numbers.NO_NUMBER if missing is None else missing) - {""}))
    column = Column(name, named, position, "number", series.numbers(), nominal=series.is_categorical, gaps=gaps)
    return with_coded_gaps(column, missing, np.arange(1, len(series.values) + 1))


def _label(given: Any, name: object, task: Task) -> _Label:
    if task not in ("auto", "classification", "regression"):
        raise InputError(f"task must be auto, classification or regression, not {task!r}.")
    name = name if isinstance(name, str) and name else "y"
    targets, known = _targets(given)
    values, is_numeric = np.full(len(known), np.nan), targets.dtype.kind in "biuf"
    classes, values[known] = np.unique(targets, return_inverse=True)
    if task == "regression" or (task == "auto" and is_numeric and _are_amounts(targets, classes, name)):
        if not is_numeric:
            raise InputError("A regression needs numbers in y, but y holds text.")
        values[known] = targets
        return _Label(name, values, NO_LABELS)
    if not 2 <= len(classes) <= MAX_CLASSES:
        raise InputError(
            f"y has {len(classes):,} distinct value{'s' * (len(classes) != 1)}, and a classification needs 2 to "
            f'{MAX_CLASSES}. If y holds quantities, pass task="regression".'
        )
    return _Label(name, values, classes)


def _are_amounts(targets: Array, distinct: Array, name: str) -> bool:
    """Fractions are. Many whole numbers are judged as they would be in a file."""
    if targets.dtype.kind == "f" and (distinct % 1).any():
        return True
    return len(distinct) > FEW_CLASSES and not holds_classes(Column(name, True, 1, "number", targets.astype(float)))


def _targets(given: Any) -> tuple[Array, Array]:
    """Those of the samples that have one, in their own type, and which samples those are."""
    try:
        targets = np.asarray(given, object) if isinstance(given, list | tuple) else np.asarray(given)
    except (TypeError, ValueError) as error:
        raise InputError(f"y must hold one label or number per sample: {error}") from None
    if targets.ndim == 2 and targets.shape[1] == 1:
        targets = targets[:, 0]
    if targets.ndim != 1 or (len(targets) and isinstance(targets[0], list | tuple | np.ndarray)):
        raise InputError(
            f"y must hold one value per sample, but its shape is {targets.shape}. "
            "For one-hot rows, pass y.argmax(axis=1)."
        )
    if targets.dtype.kind in "OU":  # NumPy writes a NaN among text as "nan"
        known = np.array([not (frames.is_gap(item) or item in ("", "nan")) for item in targets.tolist()], bool)
        targets = np.array(targets[known].tolist())
        targets = targets.astype(str) if targets.dtype == object else targets
    else:
        targets = targets[known := targets == targets]
    if not known.any():
        raise InputError("y has no value that is not missing.")
    if targets.dtype.kind == "f" and np.isinf(targets).any():
        raise InputError(f"y[{np.flatnonzero(known)[np.isinf(targets).argmax()]}] is infinite. Remove that sample.")
    return targets, known
