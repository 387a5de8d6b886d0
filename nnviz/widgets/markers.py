"""The marks that stand for points. Each class has a shape as well as a colour."""

import math
from functools import cache, lru_cache

from PyQt6.QtCore import QPointF, Qt
from PyQt6.QtGui import QColor, QPainter, QPainterPath, QPolygonF

from nnviz.analysis.fields import colour_ranges
from nnviz.arrays import Array, Floats
from nnviz.data.source import MAX_CLASSES
from nnviz.training.problem import Problem
from nnviz.widgets.colours import levels, signed_table, size_table
from nnviz.widgets.painting import Stamps, pen
from nnviz.widgets.theme import DIMMED, Theme
from nnviz.widgets.view import OpaqueWidget

# Corners, the angle of the first from straight up, the outer radius, and for a star the inner one.
SHAPES = (
    (0, 0, 1.0, 0),
    (4, 45, 1.25, 0),
    (3, 0, 1.4, 0),
    (4, 0, 1.3, 0),
    (3, 180, 1.4, 0),
    (5, 0, 1.5, 0.7),
    (4, 45, 1.6, 0.6),
    (3, 90, 1.4, 0),
    (4, 0, 1.6, 0.6),
    (3, 270, 1.4, 0),
)
VALUE_LEVELS = 127


@cache
def _shape(number: int, radius: float) -> QPainterPath:
    corners, first, outer, inner = SHAPES[number]
    path = QPainterPath()
    if not corners:
        path.addEllipse(QPointF(), radius, radius)
        return path
    radii = [outer, inner] * corners if inner else [outer] * corners
    angles = [math.radians(first) + math.tau * k / len(radii) for k in range(len(radii))]
    path.addPolygon(
        QPolygonF([QPointF(math.sin(a), -math.cos(a)) * r * radius for a, r in zip(angles, radii, strict=True)])
    )
    path.closeSubpath()
    return path


@lru_cache(maxsize=32)
def class_stamps(theme: Theme, radius: float, ratio: float, hollow: bool = False, rim: bool = True) -> Stamps:
    """One stamp per class. Test points are hollow, and past ten classes the shapes come round again."""

    def draw(painter: QPainter, number: int) -> None:
        colour = theme.class_colour(number)
        edge = pen(colour, radius * 0.4) if hollow else pen(theme.card, radius * 0.2)
        painter.setPen(edge if rim else Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme.card if hollow else colour))
        painter.drawPath(_shape(number % len(SHAPES), radius * (0.8 if hollow else 1)))

    return Stamps(MAX_CLASSES, 3.8 * radius, ratio, draw)


@lru_cache(maxsize=32)
def value_stamps(
    theme: Theme, radius: float, ratio: float, rim: str, square: bool = False, sizes: bool = False
) -> Stamps:
    """Dots in `VALUE_LEVELS` colours, from negative to positive."""
    table = size_table(theme) if sizes else signed_table(theme, 1.0)

    def draw(painter: QPainter, level: int) -> None:
        painter.setPen(pen(rim, min(radius * 0.25, 1.1 * theme.scale)) if rim else Qt.PenStyle.NoPen)
        painter.setBrush(QColor(int(table[round(level * (len(table) - 1) / (VALUE_LEVELS - 1))])))
        painter.drawPath(_shape(int(square), radius))

    return Stamps(VALUE_LEVELS, 2.6 * radius, ratio, draw)


@lru_cache(maxsize=8)
def ring_stamp(theme: Theme, radius: float, ratio: float) -> Stamps:
    def draw(painter: QPainter, _: int) -> None:
        painter.setPen(pen(theme.ink, 1.7 * theme.scale))
        painter.drawEllipse(QPointF(), radius, radius)

    return Stamps(1, 2 * radius + 2 * theme.scale, ratio, draw)


@lru_cache(maxsize=8)
def warning_stamp(theme: Theme, radius: float, ratio: float) -> Stamps:
    def draw(painter: QPainter, _: int) -> None:
        painter.setPen(pen(theme.card, radius / 6))
        painter.setBrush(QColor(theme.ink))
        painter.drawEllipse(QPointF(), radius, radius)
        painter.setPen(pen(theme.notice, radius / 3.2))
        for top, bottom in ((-0.58, 0.14), (0.3, 0.6)):
            painter.drawLine(QPointF(0, top * radius), QPointF(0, bottom * radius))

    return Stamps(1, 2.3 * radius, ratio, draw)


def point_radius(canvas: OpaqueWidget, count: int, side: float = 0) -> float:
    """Marks shrink as they grow many, and as the picture grows small."""
    crowd = min(max(5.0 * math.pow(300 / max(count, 40 * (count != 4)), 0.2), 2.4), 12)
    return round(crowd * math.sqrt(canvas.theme.scale * (side or min(canvas.width(), canvas.height())) / 550), 1) or 0.1


def stamp_classes(painter: QPainter, stamps: Stamps, pixels: Floats, classes: Array, lit: int | None) -> None:
    """The `lit` class lies on top, and the others are dimmed."""
    if lit is not None:
        others = classes != lit
        painter.setOpacity(DIMMED)
        stamps.stamp(painter, pixels[others], classes[others])
        painter.setOpacity(1.0)
        pixels, classes = pixels[~others], classes[~others]
    stamps.stamp(painter, pixels, classes)


def draw_points(
    painter: QPainter,
    canvas: OpaqueWidget,
    problem: Problem,
    pixels: Floats,
    targets: Array,
    radius: float,
    test: bool = False,
    lit: int | None = None,
) -> None:
    """By class, or on a regression's surface by value."""
    theme, ratio, data = canvas.theme, canvas.devicePixelRatioF(), problem.data
    if data.classes or data.is_line:
        stamp_classes(
            painter, class_stamps(theme, radius, ratio, hollow=test), pixels, targets * bool(data.classes), lit
        )
        return
    middle, reach = colour_ranges(problem)[-1]
    stamps = value_stamps(theme, radius, ratio, theme.ink if test else theme.muted, square=test)
    stamps.stamp(painter, pixels, levels(targets, middle - reach, middle + reach, VALUE_LEVELS))
