"""Strokes as an image, fitted, centred and thickened as the training images were."""

from collections.abc import Sequence

import numpy as np

from nnviz.arrays import Floats
from nnviz.data.source import Picture

Stroke = Sequence[tuple[float, float]]  # to the right and down, in any unit
MOST_POINTS = 300


def _segments(strokes: Sequence[Stroke]) -> Floats:
    """Shaped (segments, start or end, x or y). A dot is a segment of no length."""
    every = 1 + sum(map(len, strokes)) // MOST_POINTS
    lines = [np.array([*stroke[::every], stroke[-1]]) for stroke in strokes]
    return np.concatenate([np.stack([line[:-1], line[1:]], axis=1) for line in lines])


def _ink(segments: Floats, side: int, thickness: float) -> Floats:
    """How much of each pixel the pen covers, on a square from 0 to 1."""
    centres = (np.arange(side) + 0.5) / side
    places = (centres + 1j * centres[:, None]).reshape(-1, 1)
    start, end = (segments @ (1, 1j)).T
    along = np.clip(((places - start) * np.conj(end - start)).real / (np.abs(end - start) ** 2 + 1e-12), 0, 1)
    distance = np.abs(places - start - along * (end - start)).min(axis=1)
    ink: Floats = np.clip((thickness / 2 - distance) * side + 0.5, 0, 1).reshape(side, side)
    return ink


def image_of(strokes: Sequence[Stroke], picture: Picture) -> Floats:
    """One value per pixel, row by row."""
    if not strokes:
        return np.zeros(picture.side**2)
    segments, fine = _segments(strokes), max(1, 32 // picture.side)
    low, high = segments.min(axis=(0, 1)), segments.max(axis=(0, 1))
    room = np.array([picture.width, picture.height]) - picture.stroke
    scale = room / np.maximum(high - low, 1e-9 + (high - low).max() / 100)
    # Its shape is kept, unless it is too wide for a narrow box.
    scale = np.minimum(scale, scale[1] if picture.width < picture.height else scale.min())
    segments = (segments - (low + high) / 2) * scale + 0.5
    ink = _ink(segments, fine * picture.side, picture.stroke)
    if picture.by_mass:
        centres = (np.arange(len(ink)) + 0.5) / len(ink)
        mass = np.array([ink.sum(axis=0) @ centres, ink.sum(axis=1) @ centres]) / ink.sum()
        ink = _ink(segments + 0.5 + 0.5 / picture.side - mass, len(ink), picture.stroke)  # on the pixel past the middle
    image: Floats = ink.reshape(picture.side, fine, picture.side, fine).mean(axis=(1, 3)).ravel()
    return image
