"""A table written out inside a lesson or an experiment, so that it reads back exactly."""

import csv
import io
import math
from collections import Counter
from contextlib import suppress
from typing import Self

import msgspec
import numpy as np

from nnviz.data.source import MAX_CLASSES, NO_LABELS, Heading, Samples
from nnviz.data.tables.numbers import LARGEST
from nnviz.data.tables.saved import SavedTable, headings_of, input_places, inputs_from, used_columns
from nnviz.data.tables.source import Table
from nnviz.data.tables.words import short_names, shortened
from nnviz.data.tables.workbook import Workbook
from nnviz.errors import InputError

MAX_CHARACTERS = 5_000_000


class EmbeddedTable(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A table as a lesson or an experiment holds it: its headings, and its rows as CSV."""

    columns: tuple[Heading, ...]  # a label with levels has classes
    rows: str  # CSV, with a cell for each column that is not unused

    @classmethod
    def of(cls, samples: Samples) -> Self | None:
        """None if it would be too long for a text file."""
        used = used_columns(samples)
        if 2 * len(used) * len(samples.points) > MAX_CHARACTERS:
            return None
        columns = [[_cell(value, levels) for value in values.tolist()] for values, levels in used.values()]
        csv.writer(text := io.StringIO(), lineterminator="\n").writerows(zip(*columns, strict=True))
        headings = tuple(
            Heading(heading.name, heading.role, samples.classes if heading.role == "label" else heading.levels)
            for heading in headings_of(samples)
        )
        return cls(headings, text.getvalue()) if text.tell() <= MAX_CHARACTERS else None

    def samples(self) -> Samples:
        headings, used = self.columns, [n for n, heading in enumerate(self.columns) if heading.role != "unused"]
        labels = [index for index in used if headings[index].role == "label"]
        if len(labels) != 1 or len(used) < 2:
            raise InputError("A table's columns need one label and at least one feature.")
        label = headings[labels[0]]
        if len(label.levels) == 1 or len(label.levels) > MAX_CLASSES:
            raise InputError(f"A label has no levels, or from 2 to {MAX_CLASSES}.")
        if any(heading.role == "category" and not heading.levels for heading in headings):
            raise InputError("A category needs its levels.")
        for listed in ([heading.name for heading in headings], *(heading.levels for heading in headings)):
            if twice := [name for name, count in Counter(listed).items() if count > 1]:
                raise InputError(f"The table's columns list {shortened(twice[0])!r} twice.")
        values = dict(zip(used, self._values([headings[index] for index in used]).T, strict=True))
        if np.isnan(targets := values[labels[0]]).any():
            raise InputError(f"Row {np.isnan(targets).argmax() + 1:,} of the table has no label.")
        names = []
        for heading in (headings[index] for index in input_places(headings)):
            levels = short_names(list(heading.levels)) if heading.role == "category" else []
            names += [f"{heading.name}={level}" for level in levels] or [heading.name]
        return Samples(
            inputs_from(headings, values),
            targets.astype(int) if label.levels else targets,
            np.array(label.levels) if label.levels else NO_LABELS,
            tuple(names),
            label.name,
            one_hot=len(names) - sum(heading.role == "number" for heading in headings),
            headings=headings,
        )

    def _values(self, headings: list[Heading]) -> np.ndarray[tuple[int, int], np.dtype[np.float64]]:
        places = [{level: float(n) for n, level in enumerate(h.levels) if h.role != "number"} for h in headings]
        try:
            lines = list(filter(None, csv.reader(io.StringIO(self.rows, newline=""))))
        except csv.Error as error:
            raise InputError(f"The table's rows are not CSV: {error}.") from None
        if not lines:
            raise InputError("The table has no rows.")
        rows = []
        for number, cells in enumerate(lines, 1):
            try:
                if len(cells) != len(headings):
                    raise InputError(f"It has {len(cells):,} cells, and {len(headings):,} columns are used.")
                rows.append(list(map(_value, cells, headings, places)))
            except InputError as error:
                raise InputError(f"Row {number:,} of the table: {error}") from None
        return np.array(rows)

    def source(self, name: str) -> SavedTable:
        return SavedTable.like(Table(file=Workbook(name, {})), self.samples())


def _cell(value: float, levels: tuple[str, ...]) -> str:
    if math.isnan(value):
        return ""
    return levels[int(value)] if levels else repr(value).removesuffix(".0")


def _value(cell: str, heading: Heading, places: dict[str, float]) -> float:
    if (text := cell if cell in places else cell.strip()) in places:
        return places[text]
    if not text:
        return math.nan
    with suppress(ValueError):
        if not places and abs(value := float(text)) <= LARGEST:
            return value
    wanted = f"one of the levels of {heading.name}" if places else f"a number, as {heading.name} needs"
    raise InputError(f"{shortened(text)!r} is not {wanted}.")
