"""Columns that a program hands over: a DataFrame of any library, a dictionary, records, or rows of cells."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from nnviz.arrays import Array, Floats
from nnviz.errors import InputError


@dataclass(frozen=True, eq=False)
class Series:
    """One column of a table that a program has handed over."""

    name: str  # empty if it has none
    values: Array
    is_categorical: bool = False  # by its own type, though it may hold numbers

    @property
    def is_numeric(self) -> bool:
        return self.values.dtype.kind in "biuf"

    @property
    def cells(self) -> list[str]:
        return ["" if is_gap(item) else _text(item) for item in self.values.tolist()]

    def numbers(self) -> Floats:
        values: Floats = self.values.astype(float)
        if np.isinf(values).any():
            place = f"row {np.isinf(values).argmax()} of {self.name or 'a column'}"
            raise InputError(f"The value in {place} is infinite. Remove that sample, or make it NaN.")
        return values


def is_gap(item: Any) -> bool:
    """None, NaN, and pandas' NA and NaT. Those three are the values that do not equal themselves."""
    same = item is not None and item == item
    return not (isinstance(same, bool | np.bool_) and same)


def _text(item: Any) -> str:
    return repr(float(item)).removesuffix(".0") if isinstance(item, float | np.floating) else str(item)


def as_array(values: Any) -> Array:
    """Numbers as numbers, with NaN for a gap. Anything else stays as it is: NumPy would turn a NaN into text."""
    array = np.asarray(values, object) if isinstance(values, list | tuple) else np.asarray(values)
    if array.dtype != object:
        return array
    items = array.ravel().tolist()
    if all(issubclass(kind, int | float | np.number | np.bool_) for kind in set(map(type, items))):
        return np.array(items).reshape(array.shape)
    if all(is_gap(item) or isinstance(item, int | float | np.number) for item in items):
        return np.array([np.nan if is_gap(item) else item for item in items], float).reshape(array.shape)
    return array


def _series(name: Any, values: Any) -> Series:
    array = np.atleast_1d(as_array(values))
    if array.ndim != 1:
        raise InputError(f"The column {name!r} must be one value for each sample. Is that name there twice?")
    return Series(column_name(name), array, str(getattr(values, "dtype", "")).lower().startswith("categor"))


def _of_records(records: Any) -> Any:
    """Dictionaries or named tuples, one for each row, as a dictionary of columns. Anything else stays as it is."""
    if not isinstance(records, list | tuple) or not records:
        return records
    rows = [row._asdict() if hasattr(row, "_asdict") else row for row in records]
    if not all(isinstance(row, Mapping) for row in rows):
        return records
    for number, row in enumerate(rows):  # A key that is only left out is a gap, but one for another is a slip.
        if (extra := row.keys() - rows[0].keys()) and (lacking := rows[0].keys() - row.keys()):
            raise InputError(f"X[{number}] has {extra.pop()!r} where X[0] has {lacking.pop()!r}. Spell them alike.")
    return {name: [row.get(name) for row in rows] for name in {name: 0 for row in rows for name in row}}


def column_name(label: Any) -> str:
    """pandas numbers a table without a header from 0, and nnviz names such columns from 1."""
    return f"column {label + 1}" if isinstance(label, int | np.integer) else str(label)


def named_columns(table: Any) -> list[Series] | None:
    """None if its columns have no names. pandas' default of 0, 1, 2 counts as none."""
    table = _of_records(table)
    if getattr(table, "ndim", 0) == 1 and hasattr(table, "to_dict"):  # one row of a DataFrame
        table = table.to_dict() if all(isinstance(key, str) for key in table.index) else table
    if isinstance(table, Mapping):
        labels = list(table)
    elif isinstance(table, np.ndarray):
        labels = list(table.dtype.names or ())
    elif hasattr(type(table), "collect"):
        raise InputError("X is a query that has not been run. Pass X.collect().")
    else:
        labels = list(getattr(table, "column_names", getattr(table, "columns", ())))
    if not isinstance(table, Mapping) and labels == list(range(len(labels))):
        return None
    columns = [_series(label, table[label]) for label in labels]
    if len(lengths := {len(column.values) for column in columns}) != 1 or not min(lengths):
        raise InputError("X must have columns of one length, and at least one row.")
    return columns


def as_rows(table: Any) -> Array:
    """Shaped (samples, features): numbers, or cells of any kind."""
    try:
        rows = as_array(table)
    except (TypeError, ValueError) as error:
        raise InputError(f"X must be a table, with one row per sample: {error}") from None
    if rows.ndim == 1 and rows.size and isinstance(rows[0], list | tuple | np.ndarray):
        raise InputError("X must be a table, but its rows are not all equally long.")
    if rows.ndim != 2 or rows.size == 0:
        fix = " For one feature, pass X.reshape(-1, 1), and for one sample [X]." if rows.ndim == 1 and rows.size else ""
        raise InputError(f"X must be shaped (samples, features) and not empty, but its shape is {rows.shape}.{fix}")
    return rows


def unnamed_columns(rows: Array) -> list[Series]:
    return [Series("", as_array(column)) for column in rows.T]


def as_points(rows: Array) -> Floats:
    """Rows of numbers, in which NaN is a gap."""
    points: Floats = rows if rows.dtype == np.float32 else rows.astype(float, copy=False)
    if (infinite := np.isinf(points)).any():
        place = ", ".join(map(str, np.argwhere(infinite)[0]))
        raise InputError(f"X[{place}] is infinite. Remove that sample, or make it NaN.")
    return points
