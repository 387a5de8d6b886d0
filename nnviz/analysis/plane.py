"""The part of the input space that the views show."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from nnviz.arrays import Floats, Ints
from nnviz.data.dataset import Dataset, Split

FLOAT32 = np.dtype(np.float32)
MARGIN = 1.18
MAX_POINTS = 3000  # drawn per split


@dataclass(frozen=True)
class Plane:
    """The first two columns; for data of one column, that column against the answer."""

    centre: tuple[float, float]
    reach: tuple[float, float]  # from the centre to the edge
    same_units: bool

    def fitted(self, width: int, height: int) -> "Plane":
        """Widened to fill a picture of this shape, so that circles stay round."""
        if not self.same_units:
            return self
        side = min(width, height)
        return Plane(self.centre, (self.reach[0] * width / side, self.reach[1] * height / side), True)

    def bounds(self, axis: int) -> tuple[float, float]:
        return self.centre[axis] - self.reach[axis], self.centre[axis] + self.reach[axis]

    def cells(self, axis: int, count: int) -> Floats:
        """The centres of `count` cells along an axis."""
        return self.centre[axis] + self.reach[axis] * ((2 * np.arange(count) + 1) / count - 1)

    def to_unit(self, places: Floats) -> Floats:
        """From −1 to 1 across the plane."""
        unit: Floats = (places - self.centre) / self.reach
        return unit

    def to_pixels(self, places: Floats, width: float, height: float) -> Floats:
        """Pixels count down from the top, and the plane counts up."""
        return (self.to_unit(places) * (1, -1) + 1) * (width / 2, height / 2)

    def at_pixel(self, x: float, y: float, width: float, height: float) -> tuple[float, float]:
        return self.centre[0] + self.reach[0] * (2 * x / width - 1), self.centre[1] + self.reach[1] * (
            1 - 2 * y / height
        )


def is_line(data: Dataset) -> bool:
    return bool(data.train.points.shape[1] == 1)


def places(data: Dataset, split: Split, rows: slice | Ints = slice(None)) -> Floats:
    """Where the points of a split lie on the plane."""
    return np.column_stack([split.points[rows, 0], split.answers[rows] if is_line(data) else split.points[rows, 1]])


def drawn(split: Split, most: int = MAX_POINTS) -> slice:
    """The points that are drawn: all of them, or an even selection of very many."""
    return slice(None, None, max(1, -(-len(split) // most)))


@lru_cache(maxsize=2)
def plane_of(data: Dataset) -> Plane:
    both = np.vstack([places(data, data.train), places(data, data.test)]).astype(float)
    low, high = both.min(axis=0), both.max(axis=0)
    centre, reach = (low + high) / 2, np.where(high > low, (high - low) / 2, 1.0) * MARGIN
    if len(both) < 10:
        reach *= 1.4  # a few points would otherwise all sit in the corners
    same_units = not is_line(data) and bool(reach.max() < 2.5 * reach.min())
    x, y = (reach.max(), reach.max()) if same_units else reach
    return Plane((float(centre[0]), float(centre[1])), (float(x), float(y)), same_units)


def inputs_at(data: Dataset, x: Floats, y: Floats, dtype: np.dtype[np.floating] = FLOAT32) -> Floats:
    """The network's inputs at these places. Columns past the second are held at their mean."""
    points = np.tile(_means(data), (len(x), 1))
    points[:, 0] = x
    if not is_line(data):
        points[:, 1] = y
    return data.encoding.encode(points, dtype)


@lru_cache(maxsize=4)
def grid_inputs(data: Dataset, plane: Plane, columns: int, rows: int) -> Floats:
    """The inputs at each cell, top row first."""
    return inputs_at(data, np.tile(plane.cells(0, columns), rows), np.repeat(plane.cells(1, rows)[::-1], columns))


@lru_cache(maxsize=2)
def _means(data: Dataset) -> Floats:
    means: Floats = data.train.points.mean(axis=0, dtype=float)
    return means
