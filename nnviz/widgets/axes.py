"""The axes and the rounded edge of a picture of a plane."""

from collections.abc import Sequence

import numpy as np
from PyQt6.QtCore import QRectF
from PyQt6.QtGui import QColor, QFontMetricsF, QPainter, QPainterPath

from nnviz.analysis.figures import figure, ticks
from nnviz.analysis.plane import Plane
from nnviz.widgets.painting import CENTRE, LEFT, RIGHT, draw_text, pen, text_style
from nnviz.widgets.theme import SMALL, Theme
from nnviz.widgets.view import fitting


def draw_axes(painter: QPainter, theme: Theme, area: QRectF, plane: Plane, names: Sequence[str]) -> None:
    """Inside the picture. With one name, there is no upright axis."""
    px, width, height = theme.px, int(area.width()), int(area.height())
    text_style(painter, theme.font(SMALL), theme.ink)
    names = [fitting(painter.font(), width / 2.5, name) for name in names]
    taken = draw_text(painter, width - px(8), height - px(14), names[0], RIGHT)
    for value in ticks(*plane.bounds(0), max(5, width // px(125))):
        x = plane.to_pixels(np.array([value, 0]), width, height)[0]
        half = QFontMetricsF(painter.font()).horizontalAdvance(figure(value, 6)) / 2
        if px(6) + half < x < width - taken - px(16) - half:
            draw_text(painter, x, height - px(14), figure(value, 6), CENTRE)
    if len(names) < 2:
        return
    draw_text(painter, px(8), px(14), names[1])
    for value in ticks(*plane.bounds(1), max(5, height // px(125))):
        y = plane.to_pixels(np.array([0, value]), width, height)[1]
        if px(30) < y < height - px(32):
            draw_text(painter, px(8), y, figure(value, 6), LEFT)


def draw_edge(painter: QPainter, theme: Theme, area: QRectF, radius: float) -> None:
    corners, inside = QPainterPath(), QPainterPath()
    corners.addRect(area)
    inside.addRoundedRect(area, radius, radius)
    painter.fillPath(corners.subtracted(inside), QColor(theme.card))
    painter.strokePath(inside, pen(theme.line))
