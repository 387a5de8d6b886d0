"""Heights as a contour map."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from nnviz.arrays import Array, Floats

BANDS = 16
INKS = 8  # steps from no line to a full one; a pixel's code is band × INKS + ink


@dataclass(frozen=True)
class Levels:
    """A logarithmic scale of heights, which shows a valley's floor as well as its walls."""

    low: float
    high: float
    offset: float  # from what is taken as zero up to the lowest height

    def shares(self, heights: Floats) -> Floats:
        """From 0 at the lowest to 1 at the highest."""
        above = np.clip(np.nan_to_num(heights, nan=self.high), self.low, self.high) - self.low
        return np.log1p(above / self.offset) / float(np.log1p((self.high - self.low) / self.offset))

    def height(self, share: float) -> float:
        return self.low + self.offset * float(((self.high - self.low) / self.offset + 1) ** share - 1)


def contour_codes(shares: Floats, width: float) -> Array:
    """Each pixel's band, and how much of it a line `width` pixels wide covers."""
    level = shares.astype(np.float32) * np.float32(BANDS - 1e-3)
    down, right = np.gradient(level)
    nearest = np.rint(level)
    distance = np.abs(level - nearest) / (np.sqrt(down * down + right * right) + np.float32(1e-9))
    cover = np.clip(np.float32(width / 2 + 0.5) - distance, 0, 1) * ((nearest > 0) & (nearest < BANDS))
    codes: Array = level.astype(np.uint8) * np.uint8(INKS) + (cover * (INKS - 1) + 0.5).astype(np.uint8)
    return codes


@lru_cache(maxsize=16)
def _spline(knots: int, cells: int) -> Floats:
    """The matrix that resamples values at evenly spaced knots, the ends included, to the centres of cells."""
    places = (np.arange(cells) + 0.5) / cells * (knots - 1)
    t = np.abs(places[:, None] - np.arange(-1, knots + 1))
    weights = np.where(t < 1, (1.5 * t - 2.5) * t * t + 1, np.where(t < 2, ((2.5 - 0.5 * t) * t - 4) * t + 2, 0))
    # Catmull-Rom needs a knot beyond each end, which continues the slope there.
    for beyond, end, inner in ((0, 1, 2), (-1, -2, -3)):
        weights[:, end] += 2 * weights[:, beyond]
        weights[:, inner] -= weights[:, beyond]
    return weights[:, 1:-1].astype(np.float32)


def resampled(grid: Floats, columns: int, rows: int) -> Floats:
    smooth: Floats = _spline(len(grid), rows) @ grid.astype(np.float32) @ _spline(len(grid), columns).T
    return np.clip(smooth, 0, 1)
