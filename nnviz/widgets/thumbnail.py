"""Painting a small picture of a network's answers."""

import numpy as np
from PyQt6.QtCore import QRectF, Qt
from PyQt6.QtGui import QPainter, QPixmap

from nnviz.analysis.fields import Regions
from nnviz.analysis.plane import drawn
from nnviz.analysis.thumbnails import Thumbnail
from nnviz.widgets import colours, markers
from nnviz.widgets.axes import draw_edge
from nnviz.widgets.class_names import RegionNames, draw_names
from nnviz.widgets.map import FIELD_DEPTH
from nnviz.widgets.network.tiles import layer_pixels
from nnviz.widgets.theme import Theme
from nnviz.widgets.view import OpaqueWidget

SMALLEST_WITH_POINTS = 56
SMALLEST_WITH_NAMES = 180
CURVE_ROWS = 200


def thumbnail_pixmap(theme: Theme, picture: Thumbnail) -> QPixmap:
    problem, field = picture.problem, picture.field
    if isinstance(field, Regions):
        return colours.as_pixmap(colours.class_pixels(theme, field.classes, field.strength, theme.region))
    if not problem.data.is_line:
        return colours.as_pixmap(
            layer_pixels(theme, problem, len(problem.network.shapes), field[None], 0, FIELD_DEPTH, 1)[0]
        )
    # A fitted curve, on the same plane as the points.
    low, high = picture.plane.bounds(1)
    rows = np.clip((high - np.nan_to_num(field[0])) / (high - low), -1, 2) * CURVE_ROWS
    distance = np.abs(np.arange(CURVE_ROWS)[:, None] + 0.5 - rows)
    ink = 2.0 - distance / np.hypot(1, np.gradient(rows) * len(rows) / CURVE_ROWS)
    return colours.as_pixmap(colours.ramp(theme, theme.ink, 1.0).take(colours.levels(ink, 0, 1, colours.SHADES)))


def name_regions(painter: QPainter, canvas: OpaqueWidget, box: QRectF, picture: Thumbnail, names: RegionNames) -> None:
    """Of many classes, if the picture is large enough."""
    theme, classes = canvas.theme, picture.problem.data.classes
    if box.width() >= theme.px(SMALLEST_WITH_NAMES) and (places := names.on_map(classes, picture.field, box, box)):
        painter.save()
        painter.setClipRect(box, Qt.ClipOperation.IntersectClip)
        draw_names(painter, theme, canvas.devicePixelRatioF(), classes, places, None)
        painter.restore()


def draw_over_thumbnail(painter: QPainter, canvas: OpaqueWidget, box: QRectF, picture: Thumbnail) -> None:
    """Its training points, where there is room for them, and its edge."""
    theme, data, side = canvas.theme, picture.problem.data, box.width()
    if side >= theme.px(SMALLEST_WITH_POINTS):
        rows = drawn(data.train, int(2 * side))
        pixels = picture.plane.to_pixels(picture.plane.places(data.train, rows), side, side) + np.array(
            [box.left(), box.top()]
        )
        radius = markers.point_radius(canvas, len(pixels), side * 0.75)
        markers.draw_points(painter, canvas, picture.problem, pixels, data.train.targets[rows], radius)
    draw_edge(painter, theme, box, min(theme.px(8), side / 8))
