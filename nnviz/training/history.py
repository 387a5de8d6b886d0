"""A run's measurements, one per epoch, in columns that go by name."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from nnviz.arrays import Floats, read_only

MAX_EPOCHS = 1_000_000  # past this, older epochs are thinned out so that memory levels off
MAX_SPANS = 256


def metric_keys(splits: Iterable[str], metrics: Iterable[str] = ()) -> dict[str, tuple[str, str]]:
    """Each split and metric by its name. Every run reports a loss and an accuracy, which is NaN if it has none."""
    return {f"{split}_{metric}": (split, metric) for metric in ("loss", "accuracy", *metrics) for split in splits}


COMMON_METRICS = tuple(metric_keys(("train", "test")))  # Every history has these.


class Metrics(dict[str, float]):
    """How good a network is at one moment, by split and metric: `metrics["test_loss"]`, or `metrics.test_loss`."""

    def __getattr__(self, name: str) -> float:
        if name not in self:
            raise AttributeError(name)
        return self[name]


def gradient_column(layer: int) -> str:
    """The column with the gradient size of this layer, counted from 0."""
    return f"gradient_size_{layer + 1}"


class Columns(Mapping[str, Floats]):
    """Measurements over some epochs, by name: the epoch, each metric, the learning rate, the damping and then
    each layer's gradient size. "gradient_size" gives those last ones together, shaped (epochs, layers).
    """

    # It is itself and no other: comparing two would compare every number in them.
    __eq__, __hash__ = object.__eq__, object.__hash__

    def __init__(self, names: tuple[str, ...], rows: Floats) -> None:
        self.names, self.rows = names, rows  # Each name has a row of the array.

    @staticmethod
    def gather(
        epochs: ArrayLike, metrics: Mapping[str, Floats], rates: ArrayLike, damping: ArrayLike, sizes: Floats
    ) -> "Columns":
        names = ("epoch", *metrics, "learning_rate", "damping", *map(gradient_column, range(len(sizes))))
        return Columns(names, np.array([epochs, *metrics.values(), rates, damping, *sizes]))

    @property
    def metric_names(self) -> tuple[str, ...]:
        return self.names[1 : self.names.index("learning_rate")]

    def metrics_at(self, index: int) -> Metrics:
        return Metrics(zip(self.metric_names, self.rows[1:, index].tolist(), strict=False))

    def __getitem__(self, name: str) -> Floats:
        if name == "gradient_size":
            return self.rows[self.names.index(gradient_column(0)) :].T
        if name not in self.names:
            raise KeyError(f"{name!r} is not in a history. It has: {', '.join(self)}.")
        column: Floats = self.rows[self.names.index(name)]
        return column

    def __iter__(self) -> Iterator[str]:
        return iter((*self.names[: self.names.index(gradient_column(0))], "gradient_size"))

    def __len__(self) -> int:
        return len(list(iter(self)))


@dataclass(frozen=True, eq=False)
class Outline:
    """Each column's lowest and highest value in every `span` epochs: a plot of any length, spikes and all."""

    span: int
    low: Columns
    high: Columns

    def extended(self, rows: Floats) -> "Outline":
        span, names = self.span, self.low.names
        while rows[0, -1] // span >= MAX_SPANS:
            span *= 2
        low, high = _extremes(rows, rows, span) if rows.shape[1] > MAX_SPANS else (rows, rows)
        low, high = _extremes(np.hstack([self.low.rows, low]), np.hstack([self.high.rows, high]), span)
        return Outline(span, Columns(names, low), Columns(names, high))


def _extremes(low: Floats, high: Floats, span: int) -> tuple[Floats, Floats]:
    spans = low[0] // span
    starts = np.concatenate([[0], np.flatnonzero(spans[1:] != spans[:-1]) + 1])
    return np.fmin.reduceat(low, starts, 1), np.fmax.reduceat(high, starts, 1)


class _Shelf:
    """Storage that a history shares with the longer ones made from it."""

    def __init__(self, rows: Floats, room: int) -> None:
        self.values = np.empty((len(rows), room))
        self.filled = rows.shape[1]
        self.values[:, : self.filled] = rows


class History(Columns):
    """A run's read-only columns. Index 0 is before training, and NaN stands where a value does not apply."""

    def __init__(self, names: tuple[str, ...], shelf: _Shelf, length: int, outline: Outline | None = None) -> None:
        super().__init__(names, read_only(shelf.values[:, :length]))
        self._shelf, self._outline = shelf, outline

    @classmethod
    def of(cls, columns: Columns) -> Self:
        length = len(columns["epoch"])
        return cls(columns.names, _Shelf(columns.rows, length), length)

    @property
    def outline(self) -> Outline:
        if not self._outline:
            first = Columns(self.names, self.rows[:, :1])
            self._outline = Outline(1, first, first).extended(self.rows)
        return self._outline

    def until(self, epoch: int) -> "History":
        return History(self.names, self._shelf, int(np.searchsorted(self["epoch"], epoch, "right")))

    def extended(self, parts: Sequence[Columns]) -> "History":
        """A longer history. This one is unchanged, and growing the newest costs only the new epochs."""
        if not parts:
            return self
        rows = np.hstack([part.rows for part in parts])
        added = rows.shape[1]
        shelf, kept, outline = self._shelf, self.rows, self._outline
        if shelf.filled != kept.shape[1] or shelf.filled + added > shelf.values.shape[1]:
            if kept.shape[1] + added > MAX_EPOCHS + 1:
                kept, outline = kept[:, ::2], self.outline
            needed = kept.shape[1] + added
            shelf = _Shelf(kept, max(needed, min(2 * needed, MAX_EPOCHS + 1)))
        shelf.values[:, shelf.filled : shelf.filled + added] = rows
        shelf.filled += added
        return History(self.names, shelf, shelf.filled, outline and outline.extended(rows))
