"""Rows to predict, made into points as the training rows were."""

import re
from functools import lru_cache
from typing import Any

import msgspec
import numpy as np

from nnviz.arrays import Array, Floats
from nnviz.data import frames
from nnviz.data.frames import Series
from nnviz.data.source import Heading, Samples
from nnviz.data.tables import numbers
from nnviz.data.tables.further import MOST_OFFERED, values_of
from nnviz.data.tables.saved import headings_of, input_places, inputs_from
from nnviz.data.tables.words import first_few, shortened
from nnviz.errors import InputError


def points_for(samples: Samples, table: Any) -> Floats:
    """Shaped like the samples' own points, with NaN for a gap. Columns are matched by name where both have names."""
    columns = frames.named_columns(table)
    if columns is None:
        rows = frames.as_rows(table)
        if _are_points(samples, rows):
            return frames.as_points(rows)
        columns = frames.unnamed_columns(rows)
    headings = headings_of(samples)
    features = sorted(input_places(headings))
    names = [headings[index].name if samples.names else frames.column_name(index) for index in features]
    if samples.one_hot and {column.name for column in columns} >= set(samples.names):  # as the exported data has them
        return np.column_stack([each.numbers() for each in _by_name(list(samples.names), columns)])
    if _match_by_name(samples, names, [column.name for column in columns]):
        chosen = _by_name(names, columns)
    else:
        chosen = _by_place(samples, features, columns)
    return inputs_from(headings, {n: _values(headings[n], each) for n, each in zip(features, chosen, strict=True)})


def _are_points(samples: Samples, rows: Array) -> bool:
    """Whether rows of numbers are the network's own inputs already. Raw rows may be just as wide."""
    if rows.dtype.kind not in "biuf" or rows.shape[1] != samples.points.shape[1]:
        return False
    if not samples.one_hot:
        return not _has_codes(samples.headings)
    headings = headings_of(samples)
    blocks = (rows[:, place] for index, place in input_places(headings).items() if headings[index].levels)
    return not any((block < 0).any() or (np.abs(block.sum(axis=1) - 1) > 1e-4).any() for block in blocks)


def _match_by_name(samples: Samples, wanted: list[str], given: list[str]) -> bool:
    """Where either side has only numbered columns, the numbers decide if they agree, and otherwise the order does."""
    if samples.picture or not any(given):
        return False
    numbered = any(all(re.fullmatch(r"column \d+", name) for name in names) for names in (wanted, given))
    return not numbered or set(wanted) <= set(given)


def _find(name: str, columns: list[Series]) -> Series | None:
    """By its very name, or else by the one that differs only in case and spacing."""
    for spelling in (str, lambda text: re.sub(r"[\s_.-]+", "", shortened(text)).casefold()):
        if len(found := [column for column in columns if spelling(column.name) == spelling(name)]) == 1:
            return found[0]
    return None


def _by_name(names: list[str], columns: list[Series]) -> list[Series]:
    exact = {column.name: column for column in columns}
    found = {name: exact.get(name) or _find(name, columns) for name in names}
    if absent := [name for name, column in found.items() if not column]:
        lacking, known = first_few(absent, MOST_OFFERED), first_few(names, MOST_OFFERED)
        raise InputError(f"X has no column {lacking}. This network was trained on {known}.")
    return [column for name in names if (column := found[name])]


def _by_place(samples: Samples, features: list[int], columns: list[Series]) -> list[Series]:
    """Rows may have just the features, or all the table's columns, with or without the label."""
    headings, own = headings_of(samples), samples.headings
    unlabelled = [index for index, heading in enumerate(own) if heading.role != "label"]
    for indices in (features, unlabelled, list(range(len(own)))):
        if len(indices) == len(columns):
            by_index = dict(zip(indices, columns, strict=True))
            return [by_index[index] for index in features]
    names = first_few([headings[index].name for index in features], MOST_OFFERED)
    raise InputError(f"X has {len(columns):,} columns, but this network was trained on {len(features):,}: {names}.")


@lru_cache(maxsize=4)
def _has_codes(headings: tuple[Heading, ...]) -> bool:
    return any(map(_codes, headings))


def _codes(heading: Heading) -> list[float]:
    return numbers.gap_numbers(heading.gaps, heading.mark) if heading.role == "number" else []


def _values(heading: Heading, column: Series) -> Floats:
    if column.is_numeric and heading.role == "number":
        values = column.numbers()
        return np.where(np.isin(values, _codes(heading)), np.nan, values)
    cells = column.cells
    if heading.role == "number":  # A program's column of truth values was learned as 0 and 1.
        cells = [{"true": "1", "false": "0"}.get(cell.strip().lower(), cell) for cell in cells]
    return values_of(msgspec.structs.replace(heading, gaps=heading.gaps or tuple(numbers.NO_NUMBER)), cells)
