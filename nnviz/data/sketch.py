"""What a user has drawn over a set of points, and erased from it."""

from dataclasses import dataclass, field

import numpy as np

from nnviz.arrays import Array, Floats
from nnviz.errors import InputError

MAX_DRAWN = 2000


def _rows_among(rows: Floats, others: Floats) -> Array:
    """Rows are points of two numbers."""
    return np.isin(rows @ (1, 1j), others @ (1, 1j))


@dataclass(frozen=True, eq=False)
class Sketch:
    """The points that the user has drawn and erased. An erasure names a place, so it lapses if the points change."""

    places: Floats = field(default_factory=lambda: np.empty((0, 2)))
    classes: Array = field(default_factory=lambda: np.empty(0, int))
    erased: Floats = field(default_factory=lambda: np.empty((0, 2)))

    def added(self, places: Floats, classes: Array) -> "Sketch":
        if len(self.places) + len(places) > MAX_DRAWN:
            raise InputError(f"{MAX_DRAWN:,} points are drawn, which is the limit. Erase some first.")
        return Sketch(np.vstack([self.places, places]), np.append(self.classes, classes), self.erased)

    def without(self, places: Floats) -> "Sketch":
        kept, given = ~_rows_among(self.places, places), ~_rows_among(places, self.places)
        return Sketch(self.places[kept], self.classes[kept], np.vstack([self.erased, places[given]]))

    def spares(self, places: Floats) -> Array:
        """Which of a set's own points are not erased."""
        return ~_rows_among(places, self.erased)
