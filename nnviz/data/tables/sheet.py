"""A grid of text cells, kept column by column so that a million rows take about the memory of their file."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice, pairwise, zip_longest
from typing import Literal

import numpy as np

from nnviz.arrays import Ints
from nnviz.errors import InputError

MAX_BYTES = 400_000_000
MAX_ROWS, MAX_COLUMNS, MAX_CELLS = 2_000_000, 2_000, 30_000_000
BETWEEN, AFTER = "\x1f", "\x1e"  # between the cells of a piece of a column, and after each piece when it is saved
HEAD, TAIL, CHUNK = 300, 20, 1000

Report = Callable[[float], None]  # is told the share of the work that is done, and may end it by raising
Rows = Iterator[tuple[int, list[str]]]  # each with its number in the file
Kind = Literal["", "number", "category", "text", "date"]


def unheard(share: float) -> None:
    """The report of work that nobody watches."""


def check_size(rows: int, columns: int) -> None:
    for count, limit, unit in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_CELLS, "cells"),
    ):
        if count > limit:
            raise InputError(f"It has about {count:,} {unit}, and the limit is {limit:,}. Save a part of it.")


def listed(names: list[str]) -> str:
    """The first few names that a file holds, fit for a message."""
    shown = ", ".join(repr(name[-60:]) for name in names[:8])
    return f"{shown} and {len(names) - 8:,} more" if len(names) > 8 else shown


@dataclass(frozen=True)
class Declared:
    """What a file says of one of its columns, so that it need not be guessed."""

    kind: Kind = ""
    role: Literal["", "label", "ignored"] = ""
    levels: tuple[str, ...] = ()  # the names of the codes 0, 1, 2 and so on, where the cells hold codes


@dataclass(frozen=True, eq=False)
class Sheet:
    """A grid of text cells, stored column by column. Empty rows are left out."""

    columns: list[list[str]]  # each in pieces of up to `CHUNK` cells
    ends: list[int]  # of the pieces, in rows
    numbers: Ints  # each row's, in the file
    cells: Ints  # how many each row has
    lengths: Ints  # up to the last that is not empty
    filled: Ints
    head: list[list[str]]  # the first and the last rows
    tail: list[list[str]]
    separator: str  # " " for any white space, and "" for a spreadsheet
    nominal: tuple[int, ...] = ()  # the columns that a version 1 workspace declares to be categories
    declared: tuple[Declared, ...] = ()  # for each column. If so, the first row is the names and all others are data.
    missing: frozenset[str] | None = None  # the only cells that are gaps, if the format fixes that. Others are exact.
    notes: tuple[str, ...] = ()  # on how the file was read

    def __len__(self) -> int:
        return len(self.numbers)

    def pieces(self, index: int, rows: Ints) -> list[str]:
        """These rows of a column. Making a million cells into strings at once would be slow and large."""
        pieces, cuts = [], [0, *np.searchsorted(rows, self.ends).tolist()]
        for number, ((start, stop), (first, last)) in enumerate(
            zip(pairwise([0, *self.ends]), pairwise(cuts), strict=True)
        ):
            piece = self.columns[index][number] if index < len(self.columns) else BETWEEN * (stop - start - 1)
            if 0 < last - first < stop - start:
                piece = BETWEEN.join(map(piece.split(BETWEEN).__getitem__, (rows[first:last] - start).tolist()))
            pieces += [piece] * (last > first)
        return pieces

    def column(self, index: int) -> list[str]:
        return cells_of(self.pieces(index, np.arange(len(self))))

    @classmethod
    def unpacked(cls, text: str, ends: list[int], rows: Ints, separator: str) -> "Sheet":
        """From the cells of a version 1 workspace, column by column. Raises a ValueError if the parts do not match."""
        pieces, sizes = text.split(AFTER), np.diff([0, *ends]).tolist()
        if not ends or ends[-1] != len(rows) or len(pieces) % len(ends) or rows[:, 1:].min() < 1:
            raise ValueError
        columns = [pieces[start : start + len(ends)] for start in range(0, len(pieces), len(ends))]
        if any([piece.count(BETWEEN) + 1 for piece in column] != sizes for column in columns):
            raise ValueError
        numbers, cells, lengths, filled = rows.T
        bare = cls(columns, ends, numbers, cells, lengths, filled, [], [], separator)
        return replace(bare, head=bare.rows(np.arange(len(rows))[:HEAD]), tail=bare.rows(np.arange(len(rows))[-TAIL:]))

    def rows(self, rows: Ints) -> list[list[str]]:
        columns = [cells_of(self.pieces(index, rows)) for index in range(len(self.columns))]
        return [[column[at] for column in columns[:length]] for at, length in enumerate(self.lengths[rows].tolist())]


def cells_of(pieces: list[str]) -> list[str]:
    return BETWEEN.join(pieces).split(BETWEEN)


def sheet_of(rows: Iterable[tuple[int, list[str]]], separator: str, expected: int, report: Report) -> Sheet:
    """From numbered rows, of which there are about `expected`."""
    columns: list[list[str]] = []
    counts: list[Ints] = [np.empty((0, 4), np.int32)]
    head: list[list[str]] = []
    tail: list[list[str]] = []
    done, ends, source = 0, list[int](), iter(rows)
    while numbered := list(islice(source, CHUNK)):
        report(min(numbered[-1][0] / max(expected, 1), 1.0))
        chunk, sizes = [], []
        for number, row in numbered:
            cells = list(map(str.strip, row))
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                chunk.append(cells)
                sizes.append((number, len(row), len(cells), len(cells) - cells.count("")))
        if not chunk:
            continue
        check_size(done + len(chunk), max(len(columns), *map(len, chunk)))
        parts = [BETWEEN.join(column) for column in zip_longest(*chunk, fillvalue="")]
        columns += [
            [BETWEEN * (stop - start - 1) for start, stop in pairwise([0, *ends])] for _ in parts[len(columns) :]
        ]
        parts += [BETWEEN * (len(chunk) - 1)] * (len(columns) - len(parts))
        for column, part in zip(columns, parts, strict=True):
            column.append(part)
        counts.append(np.array(sizes, np.int32))
        head += chunk[: HEAD - len(head)]
        tail, done = (tail + chunk[-TAIL:])[-TAIL:], done + len(chunk)
        ends.append(done)
    numbers, widths, lengths, filled = np.concatenate(counts).T
    return Sheet(columns, ends, numbers, widths, lengths, filled, head, tail, separator)
