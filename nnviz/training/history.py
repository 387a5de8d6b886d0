"""A run's measurements, one per epoch."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from nnviz.arrays import Floats, read_only

COLUMNS = ("epoch", "train_loss", "test_loss", "train_accuracy", "test_accuracy", "learning_rate")
MAX_EPOCHS = 1_000_000  # past this, older epochs are thinned out so that memory levels off
MAX_SPANS = 256


@dataclass(frozen=True, eq=False)
class Outline:
    """Each column's lowest and highest value in every `span` epochs: a plot of any length, spikes and all."""

    span: int
    low: Floats
    high: Floats

    def extended(self, rows: Floats) -> "Outline":
        low, high, span = np.hstack([self.low, rows]), np.hstack([self.high, rows]), self.span
        while low[0, -1] // span >= MAX_SPANS:
            span *= 2
        starts = np.flatnonzero(np.diff(low[0] // span, prepend=-1))
        return Outline(span, np.fmin.reduceat(low, starts, 1), np.fmax.reduceat(high, starts, 1))


class _Shelf:
    """Storage that a history shares with the longer ones made from it."""

    def __init__(self, rows: Floats, room: int) -> None:
        self.values = np.empty((len(rows), room))
        self.filled = rows.shape[1]
        self.values[:, : self.filled] = rows


class History(Mapping[str, Floats]):
    """Read-only columns by name. Index 0 is before training, and NaN stands where a value does not apply.

    Besides `COLUMNS` there is "gradient_size", shaped (epochs + 1, layers).
    """

    def __init__(self, shelf: _Shelf, outline: Outline) -> None:
        self._shelf, self.outline = shelf, outline
        self.rows = read_only(shelf.values[:, : shelf.filled])

    @classmethod
    def starting(cls, row: Floats) -> Self:
        rows = row[:, None]
        return cls(_Shelf(rows, 1), Outline(1, rows, rows))

    def extended(self, rows: Floats) -> "History":
        """A longer history. This one is unchanged, and growing the newest costs only the new rows."""
        added = rows.shape[1]
        if not added:
            return self
        shelf, kept = self._shelf, self.rows
        if shelf.filled != kept.shape[1] or shelf.filled + added > shelf.values.shape[1]:
            if kept.shape[1] + added > MAX_EPOCHS + 1:
                kept = kept[:, ::2]
            needed = kept.shape[1] + added
            shelf = _Shelf(kept, max(needed, min(2 * needed, MAX_EPOCHS + 1)))
        shelf.values[:, shelf.filled : shelf.filled + added] = rows
        shelf.filled += added
        return History(shelf, self.outline.extended(rows))

    def __getitem__(self, name: str) -> Floats:
        if name == "gradient_size":
            return self.rows[len(COLUMNS) :].T
        if name not in COLUMNS:
            raise KeyError(f"{name!r} is not in a history. It has: {', '.join(self)}.")
        column: Floats = self.rows[COLUMNS.index(name)]
        return column

    def __iter__(self) -> Iterator[str]:
        return iter((*COLUMNS, "gradient_size"))

    def __len__(self) -> int:
        return len(COLUMNS) + 1
