"""The part of the input space that the views show: a plane through it, and a rectangle of that plane."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from nnviz.analysis.projection import main_plane
from nnviz.arrays import Floats, Ints
from nnviz.data.dataset import MAX_POINTS, Dataset, Encoding, Scaling, Split

FLOAT32 = np.dtype(np.float32)
MARGIN = 1.18
Axes = tuple[int, int] | None  # two columns, or else what suits the data


@dataclass(frozen=True, eq=False)
class Lens:
    """The mapping between points with any number of columns and places on the two-dimensional map."""

    encoding: Encoding
    names: tuple[str, str]
    origin: Floats  # the point at (0, 0)
    towards: Floats  # (2, columns): how the point changes along each axis
    onto: Floats  # (columns, 2): how the place changes with each column
    columns: Axes  # none for a projection
    held: str  # what is held fixed, in words


@dataclass(frozen=True)
class Plane:
    """A rectangle of a plane, which converts between its own units and pixels."""

    centre: tuple[float, float]
    reach: tuple[float, float]  # from the centre to the edge
    same_units: bool
    lens: Lens | None = None  # if it is a plane of data

    def fitted(self, width: int, height: int) -> "Plane":
        """Widened to fill a picture of this shape, so that circles stay round."""
        if not self.same_units:
            return self
        side = min(width, height)
        return replace(self, reach=(self.reach[0] * width / side, self.reach[1] * height / side))

    def bounds(self, axis: int) -> tuple[float, float]:
        return self.centre[axis] - self.reach[axis], self.centre[axis] + self.reach[axis]

    def cells(self, axis: int, count: int) -> Floats:
        """The centres of `count` cells along an axis."""
        return self.centre[axis] + self.reach[axis] * ((2 * np.arange(count) + 1) / count - 1)

    def to_unit(self, places: Floats) -> Floats:
        """From −1 to 1 across the plane."""
        return (places - self.centre) / self.reach

    def to_pixels(self, places: Floats, width: float, height: float) -> Floats:
        """Pixels count down from the top, and the plane counts up."""
        return (self.to_unit(places) * (1, -1) + 1) * (width / 2, height / 2)

    def at_pixel(self, x: float, y: float, width: float, height: float) -> tuple[float, float]:
        across, up = 2 * x / width - 1, 1 - 2 * y / height
        return self.centre[0] + self.reach[0] * across, self.centre[1] + self.reach[1] * up

    @property
    def names(self) -> tuple[str, str]:
        assert self.lens
        return self.lens.names

    def places(self, split: Split, rows: slice | Ints = slice(None)) -> Floats:
        """Where the points of a split lie. With one column, the target is the second axis."""
        assert self.lens
        return _places(self.lens, split, rows)

    def inputs_at(self, x: Floats, y: Floats, dtype: np.dtype[np.floating] = FLOAT32) -> Floats:
        """The network's inputs at these places."""
        assert self.lens
        return self.lens.encoding.encode(self.lens.origin + np.column_stack([x, y]) @ self.lens.towards, dtype)


def _places(lens: Lens, split: Split, rows: slice | Ints) -> Floats:
    points = split.points[rows]
    if len(lens.origin) == 1:
        return np.column_stack([points[:, 0], split.targets[rows]])
    return points[:, lens.columns] if lens.columns else (points - lens.origin) @ lens.onto


def with_axis(pair: tuple[int, int], axis: int, index: int) -> tuple[int, int]:
    """The pair with `index` on this axis. If the other axis has it already, the two swap."""
    other = pair[axis] if pair[1 - axis] == index else pair[1 - axis]
    return (other, index) if axis else (index, other)


def drawn(split: Split, most: int = MAX_POINTS) -> slice:
    """The points that are drawn: all of them, or an even selection of very many."""
    return slice(None, None, max(1, -(-len(split) // most)))


def shown_points(split: Split, data: Dataset) -> slice:
    """All of them where one can draw, so that no new point hides another."""
    return slice(None) if data.drawable else drawn(split)


def _lens(data: Dataset, axes: Axes) -> Lens:
    names, points = data.samples.columns, data.train.points
    count = len(names)
    if count <= 2:
        picks = np.eye(2, count)
        up = names[1] if count == 2 else data.samples.target_name
        return Lens(data.encoding, (names[0], up), np.zeros(count), picks, picks.T, (0, 1), "")
    mean = points.mean(axis=0, dtype=float)
    if axes:
        picks = np.zeros((2, count))
        picks[(0, 1), axes], mean[list(axes)] = 1.0, 0.0
        others = [name for number, name in enumerate(names) if number not in axes]
        held = f"the other {count - 2:,} inputs at their mean"
        if count <= 4:
            held = f"{' and '.join(others)} at {'their' if others[1:] else 'its'} mean"
        return Lens(data.encoding, (names[axes[0]], names[axes[1]]), mean, picks, picks.T, axes, held)
    # Columns have their own units, so each counts by its spread. Pixels, and a category's 0 and 1, are on one scale.
    some, spread = points[drawn(data.train, 1500)], np.ones(count)
    measured = 0 if data.samples.picture else count - data.samples.one_hot
    spread[:measured] = Scaling.of(some[:, :measured]).spread
    scaled = ((some - mean) / spread).astype(np.float32)
    basis, captured = main_plane(scaled)
    held = f"{captured:.0%} of the variance; the rest held at the mean"
    return Lens(
        data.encoding, ("direction 1", "direction 2"), mean, basis.T * spread, basis / spread[:, None], None, held
    )


def plane_of(data: Dataset, axes: Axes = None) -> Plane:
    """With more than two columns, two chosen ones or else the plane along which the points spread most.

    It does not follow drawn points, or it would move under the pen.
    """
    fits = axes and axes[0] != axes[1] and 2 < len(data.samples.columns) > max(axes) and not data.samples.picture
    return _plane(data.plain or data, axes if fits else None)


@lru_cache(maxsize=4)
def _plane(data: Dataset, axes: Axes) -> Plane:
    lens = _lens(data, axes)
    if reach := data.samples.reach:
        return Plane((0.0, 0.0), (reach, reach), True, lens)
    both = np.vstack([_places(lens, split, drawn(split, 20_000)) for split in data.splits.values()]).astype(float)
    return replace(
        framing(both, same_units=not data.is_line and (not data.samples.names or not lens.columns)), lens=lens
    )


def framing(places: Floats, same_units: bool) -> Plane:
    """With `same_units`, the two axes get one scale unless their ranges differ much."""
    low, high = places.min(axis=0), places.max(axis=0)
    centre, reaches = (low + high) / 2, np.where(high > low, (high - low) / 2, 1.0) * MARGIN
    if len(places) < 10:
        reaches *= 1.4  # a few points would otherwise all sit in the corners
    same_units = same_units and bool(reaches.max() < 2.5 * reaches.min())
    x, y = (reaches.max(), reaches.max()) if same_units else reaches
    return Plane((float(centre[0]), float(centre[1])), (float(x), float(y)), same_units)


@lru_cache(maxsize=4)
def grid_inputs(plane: Plane, columns: int, rows: int) -> Floats:
    """The inputs at each cell, top row first."""
    return plane.inputs_at(np.tile(plane.cells(0, columns), rows), np.repeat(plane.cells(1, rows)[::-1], columns))
