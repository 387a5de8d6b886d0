"""Numbers as coloured pixels."""

import math
from functools import cache, lru_cache

import numpy as np
from PyQt6.QtCore import QRectF
from PyQt6.QtGui import QColor, QFontMetricsF, QImage, QLinearGradient, QPainter, QPixmap

from nnviz.analysis.figures import figure
from nnviz.arrays import Array, Floats, Ints
from nnviz.data.source import FEW_CLASSES
from nnviz.widgets.painting import RIGHT, draw_text, fill_round
from nnviz.widgets.theme import SMALL, Theme

SHADES = 64  # from the card's colour to the full one
FIELD_DEPTH = 0.82  # fields stop short of full colour, so that points and edges stand out on them


@cache
def ramp(theme: Theme, colour: str, depth: float) -> Array:
    start, end = (np.array(QColor(each).getRgb()[:3]) for each in (theme.card, colour))
    shares = depth * np.arange(SHADES)[:, None] / (SHADES - 1)
    red, green, blue = np.round(start + (end - start) * shares).astype(np.uint32).T
    shades: Array = np.uint32(0xFF000000) | red << 16 | green << 8 | blue
    return shades


@cache
def diverging(theme: Theme, low: str, high: str, depth: float) -> Array:
    return np.concatenate([ramp(theme, low, depth)[:0:-1], ramp(theme, high, depth)])


def signed_table(theme: Theme, depth: float = FIELD_DEPTH) -> Array:
    return diverging(theme, theme.negative, theme.positive, depth)


@cache
def size_table(theme: Theme, depth: float = 1.0) -> Array:
    """For unbounded values: the colour deepens with the square root, so that small ones still show their sign."""
    table, sizes = signed_table(theme, depth), np.linspace(-1, 1, 2 * SHADES - 1)
    return table.take(levels(np.sign(sizes) * np.sqrt(np.abs(sizes)), -1, 1, len(table)))


def levels(values: Floats, low: float, high: float, count: int) -> Ints:
    """Which of `count` even levels from `low` to `high` each value is nearest to. NaN takes the lowest."""
    with np.errstate(all="ignore"):
        scaled = (values - low) * ((count - 1) / (high - low)) + 0.5
        return np.minimum(np.fmax(scaled, 0.0, out=scaled), count - 1.0, out=scaled).astype(np.intp)


def class_pixels(theme: Theme, classes: Array, strength: Floats, depth: float) -> Array:
    """Each pixel is a shade of one class's colour. Blends would look like a third class."""
    table = _class_table(theme, depth, max(int(classes.max()) + 1, FEW_CLASSES))
    return table.take(levels(strength, 0, 1, SHADES) + classes.astype(np.intp) * SHADES)


@lru_cache(maxsize=32)
def _class_table(theme: Theme, depth: float, count: int) -> Array:
    return np.concatenate([ramp(theme, theme.class_colour(number), depth) for number in range(count)])


def ink_pixels(theme: Theme, image: Floats) -> Array:
    """A square image, given row by row."""
    return ramp(theme, theme.ink, 1.0).take(levels(image, 0, 1, SHADES)).reshape(math.isqrt(len(image)), -1)


def as_pixmap(pixels: Array) -> QPixmap:
    rows, columns = pixels.shape
    image = QImage(pixels.tobytes(), columns, rows, 4 * columns, QImage.Format.Format_RGB32)
    return QPixmap.fromImage(image.copy())  # a pixmap would otherwise share the bytes, which are about to go


def draw_image(painter: QPainter, box: QRectF, pixels: Array) -> None:
    """With its pixels as squares, since they are what the network gets."""
    pixmap = as_pixmap(pixels)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
    painter.drawPixmap(box, pixmap, QRectF(pixmap.rect()))
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)


def draw_scale(
    painter: QPainter,
    theme: Theme,
    right: float,
    y: float,
    name: str,
    table: Array,
    ends: tuple[float, float],
    bar: float,
) -> float:
    """A colour scale that ends at `right`. Returns where it starts."""
    painter.setFont(theme.font(SMALL))
    low, high = (figure(end, signed=ends[0] < 0) for end in ends)
    gap, metrics = theme.px(7), QFontMetricsF(painter.font())
    box = QRectF(right - metrics.horizontalAdvance(high) - gap - bar, y - theme.px(5), bar, theme.px(10))
    fill_round(painter, box.adjusted(-1, -1, 1, 1), box.height() / 2 + 1, theme.line)
    gradient = QLinearGradient(box.topLeft(), box.topRight())
    for stop in np.linspace(0, 1, 17).tolist():
        gradient.setColorAt(stop, QColor(int(table[round(stop * (len(table) - 1))])))
    painter.setBrush(gradient)
    painter.drawRoundedRect(box, box.height() / 2, box.height() / 2)
    painter.setPen(QColor(theme.muted))
    draw_text(painter, right, y, high, RIGHT)
    return box.left() - gap - draw_text(painter, box.left() - gap, y, f"{name}   {low}".strip(), RIGHT)
