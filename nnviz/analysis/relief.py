"""The network's output as a lit landscape, rendered with NumPy alone.

The plane is sampled along rays, one for each column of the picture, from front to back. Where a sample
rises above all those before it, it is visible, and fills the pixels from there up to its own height.
"""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from nnviz.analysis.plane import Plane
from nnviz.arrays import Array, Floats, Ints

TALL = 0.85  # the landscape's full height, where the plane runs from −1 to 1
FLOOR = -0.05
TONES = 48  # steps of colour
LIGHTS = 40  # steps of light
BACKGROUND = 0  # a pixel's code; the others are 1 + (class × TONES + tone) × LIGHTS + light


@dataclass(frozen=True)
class Camera:
    """The direction from which a 3D surface is seen, and the zoom."""

    turn: float = 0.5
    tilt: float = 0.72
    zoom: float = 1.0

    def moved(self, turn: float = 0.0, tilt: float = 0.0, zoom: float = 1.0) -> "Camera":
        return Camera(
            (self.turn + turn) % math.tau, min(max(self.tilt + tilt, 0.08), 1.5), min(max(self.zoom * zoom, 0.6), 3.0)
        )

    def across_and_away(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        cos, sin = math.cos(self.turn), math.sin(self.turn)
        return x * cos - y * sin, x * sin + y * cos

    def unit(self, size: tuple[int, int]) -> float:
        """Pixels per unit of the plane."""
        return self.zoom * min(size[0] / 3.25, size[1] / 2.85)

    def rise(self, away: Floats, height: Floats | float, size: tuple[int, int]) -> Floats:
        """Pixels above the bottom of the picture."""
        unit, up = self.unit(size), TALL * math.cos(self.tilt)
        return height * (unit * up) + (away * (unit * math.sin(self.tilt)) + (size[1] / 2 - 0.42 * unit * up))

    def to_pixels(self, places: Floats, size: tuple[int, int]) -> Floats:
        """Rows of x and y from −1 to 1 and a height from 0 to 1."""
        across, away = self.across_and_away(places[:, 0], places[:, 1])
        return np.column_stack([size[0] / 2 + self.unit(size) * across, size[1] - self.rise(away, places[:, 2], size)])


@dataclass(frozen=True, eq=False)
class Terrain:
    """The heights and colours of a 3D surface, as square arrays over a plane with the top row first."""

    height: Floats  # from 0 to 1
    tone: Floats  # from 0 to 1
    classes: Ints
    ends: tuple[float, float]  # the values at heights 0 and 1
    name: str
    plane: Plane

    def on_surface(self, unit: Floats) -> Floats:
        """Places from −1 to 1, with the height there as a third column."""
        side = len(self.height)
        column, row = np.clip((unit * (1, -1) + 1) / 2 * side, 0, side - 1).astype(int).T
        return np.column_stack([unit, self.height[row, column]])


@dataclass(frozen=True, eq=False)
class Relief:
    """A terrain as one camera sees it, with a colour code for each pixel."""

    terrain: Terrain
    camera: Camera
    codes: Array  # (rows, columns)
    horizon: Array  # per column and sample, how high the landscape before it reaches

    def hides(self, places: Floats) -> Array:
        size = (self.codes.shape[1], self.codes.shape[0])
        x, y = self.camera.to_pixels(places, size).T
        away = self.camera.across_and_away(places[:, 0], places[:, 1])[1]
        samples = self.horizon.shape[1]
        before = np.clip((away / _reach(self.camera) + 1) / 2 * samples - 0.015 * samples, 0, samples - 1).astype(int)
        hidden: Array = self.horizon[np.clip(x, 0, size[0] - 1).astype(int), before] > size[1] - y + size[1] / 150
        return hidden


def classes_of(codes: Array) -> Ints:
    """The class that each pixel's code stands for. The background's is −1."""
    classes: Ints = (codes - 1) // (TONES * LIGHTS)
    return classes


def tones_of(codes: Array) -> Ints:
    tones: Ints = (codes - 1) // LIGHTS % TONES
    return tones


def _reach(camera: Camera) -> float:
    return abs(math.cos(camera.turn)) + abs(math.sin(camera.turn))


@lru_cache(maxsize=4)
def _stretch(cells: int, texels: int) -> Floats:
    """The matrix that resamples a row of cells to a finer one, in straight lines."""
    places = np.clip((np.arange(texels) + 0.5) * cells / texels - 0.5, 0, cells - 1)
    matrix: Floats = np.maximum(1 - np.abs(places[:, None] - np.arange(cells)), 0).astype(np.float32)
    return matrix


@lru_cache(maxsize=2)
def _rays(camera: Camera, size: tuple[int, int], texels: int) -> tuple[Floats, Ints, Array]:
    """How far away each sample is, and per column and sample, its texel and whether it is on the plane."""
    across = ((np.arange(size[0]) + 0.5 - size[0] / 2) / camera.unit(size)).astype(np.float32)[:, None]
    away = np.linspace(-_reach(camera), _reach(camera), int(1.1 * texels), dtype=np.float32)
    x, y = Camera(-camera.turn).across_and_away(across, away)
    column, row = (np.clip((side + 1) * (texels / 2), 0, texels - 1).astype(np.intp) for side in (x, -y))
    return away, row * texels + column, (np.abs(x) <= 1) & (np.abs(y) <= 1)


def _light(height: Floats, camera: Camera) -> Floats:
    """From 0 to 1, under a lamp above the viewer's left shoulder."""
    down, right = np.gradient(height * (TALL * len(height) / 2))
    lamp_x, lamp_y = Camera(-camera.turn).across_and_away(*np.array([[-0.52], [-0.3]], np.float32))
    facing: Floats = (0.8 - right * lamp_x + down * lamp_y) / np.sqrt(1 + right * right + down * down)
    return 0.5 + 0.5 * facing


def drawn_for(terrain: Terrain, camera: Camera, pixels: tuple[int, int], fine: bool) -> Relief:
    """At rest it is drawn larger and scaled down, which smooths its outline."""
    factor = min(2.0, 1400 / max(pixels)) if fine else min(1.0, 440 / max(pixels))
    return render(terrain, camera, (round(pixels[0] * factor), round(pixels[1] * factor)))


def render(terrain: Terrain, camera: Camera, size: tuple[int, int]) -> Relief:
    (width, rows), cells = size, len(terrain.height)
    texels = max(int(0.8 * min(size)), 16)
    away, texel, on_plane = _rays(camera, size, texels)
    stretch = _stretch(cells, texels)

    def stretched(field: Floats) -> Floats:
        return stretch @ field @ stretch.T

    # The offsets round to the nearest level, and keep tiny probabilities from slowing the products as denormals.
    nearest = np.arange(texels) * cells // texels
    tone = stretched(terrain.tone * (TONES - 1) + 0.5).astype(np.int16)
    colour = (terrain.classes.astype(np.int32)[nearest][:, nearest] * TONES + tone) * LIGHTS + 1
    lit = colour + stretched(_light(terrain.height, camera) * (LIGHTS - 1) + 0.5).astype(np.int16)
    codes = np.full((width, len(away) + 2), BACKGROUND, np.int32)
    codes[:, 1:-1] = lit.take(texel)
    # The first sample also fills the wall below it. The wall to the left of the nearest corner faces the lamp.
    first, columns = on_plane.argmax(axis=1), np.arange(width)
    corner = np.argmin(np.where(on_plane[columns, first], first, len(away)))
    codes[columns, first + 1] = colour.take(texel[columns, first]) + np.where(columns < corner, 0.66, 0.4) * LIGHTS
    heights = stretched(terrain.height + 1e-6).take(texel)
    tops = np.full(codes.shape, rows, np.int16)
    tops[:, 0] = np.clip(camera.rise(away[first], FLOOR, size), 0, rows)
    tops[:, 1:-1] = np.clip(camera.rise(away, heights, size), 0, rows) * on_plane
    horizon = np.maximum.accumulate(tops, axis=1)
    pixels = np.repeat(codes.ravel(), np.diff(horizon, axis=1, prepend=np.int16(0)).ravel())
    return Relief(terrain, camera, pixels.reshape(width, rows).T[::-1], horizon[:, 1:-1])
