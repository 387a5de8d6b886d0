"""What the Landscape page draws, whether of a test surface or of a network."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from nnviz.analysis import relief
from nnviz.analysis.curves import Line
from nnviz.analysis.plane import Plane
from nnviz.arrays import Array, Floats
from nnviz.pages.landscape.compute.contours import Levels, contour_codes
from nnviz.pages.landscape.compute.slices import Slice, Survey

TERRAIN_CELLS = {False: 96, True: 360}
LIVE_PIXELS = 380


@dataclass(frozen=True)
class Viewpoint:
    """How a landscape is drawn: at what size, and from above or through a camera."""

    pixels: tuple[int, int]
    camera: relief.Camera | None = None


@dataclass(frozen=True, eq=False)
class Path:
    """The way that one optimizer or run has taken across the landscape."""

    name: str
    colour: int
    places: Floats  # up to the moment on view
    losses: Line
    shade: float = 0.0
    diverged: bool = False
    gradient: Floats | None = None  # at its end
    momentum: Floats | None = None


@dataclass(frozen=True, eq=False)
class HeightMap:
    """The heights, drawn either as contours or in relief."""

    source: object  # what they are of
    viewpoint: Viewpoint
    sharp: bool
    plane: Plane
    levels: Levels
    contours: Array | None
    relief: relief.Relief | None


@dataclass(frozen=True, eq=False)
class Study:
    """The work so far on a network's landscape, which the next frame carries on."""

    indices: tuple[int, int] | None  # of the two weights, or none for the paths' main plane
    moment: object  # of the runs
    exact: bool  # the slice is that very moment's
    traced: list[Floats]  # each path's parameters
    survey: Survey


@dataclass(frozen=True, eq=False)
class LossLandscape:
    """The loss over a plane of parameters, with the paths on it."""

    axes: tuple[str, str]
    ground: HeightMap | None  # until the first heights are known
    paths: list[Path]
    limit: float  # of the loss plot's axis
    notes: tuple[str, ...]  # versions of a caption, longest first
    minima: tuple[tuple[float, float], ...] = ()
    # Of a network:
    study: Study | None = None
    slice: Slice | None = None  # that the paths are drawn on
    captured: float = np.nan

    @property
    def best(self) -> Path:
        return min(self.paths, key=lambda path: float(path.losses[1][-1]))


def height_map_of(
    source: object,
    plane: Plane,
    levels: Levels,
    shares: Callable[[Plane, int, int], Floats],
    viewpoint: Viewpoint,
    sharp: bool,
    earlier: HeightMap | None,
) -> HeightMap:
    """`shares` gives the heights on the scale of `levels`, for so many columns and rows of a plane."""
    pixels, camera = viewpoint.pixels, viewpoint.camera
    if earlier and earlier.source is source and earlier.viewpoint == viewpoint and (earlier.sharp or not sharp):
        return earlier
    if not camera:
        shrink = 1.0 if sharp else min(1.0, LIVE_PIXELS / max(pixels))
        plane = plane.fitted(*pixels)
        heights = shares(plane, max(round(pixels[0] * shrink), 4), max(round(pixels[1] * shrink), 4))
        contours = contour_codes(heights, shrink * max(pixels) / 900)
        return HeightMap(source, viewpoint, sharp, plane, levels, contours, None)
    side = TERRAIN_CELLS[sharp]
    heights = shares(plane, side, side).astype(np.float32)
    terrain = relief.Terrain(heights, heights, np.zeros((side, side), int), (levels.low, levels.high), "loss", plane)
    return HeightMap(source, viewpoint, sharp, plane, levels, None, relief.drawn_for(terrain, camera, pixels, sharp))
