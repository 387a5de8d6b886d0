"""The names of an output layer of more than ten classes."""

from functools import lru_cache

import numpy as np
from PyQt6.QtCore import QPointF, QRectF, QSize, Qt
from PyQt6.QtGui import QColor, QFontMetricsF, QPainter, QPainterPath

from nnviz.widgets import markers
from nnviz.widgets.class_names import NAME_SIZE, shortened
from nnviz.widgets.network.geometry import LayerPlace, is_named_column
from nnviz.widgets.painting import CENTRE, Stamps, draw_text, pen, text_style
from nnviz.widgets.theme import DIMMED, Theme

SMALLEST_NAME = 11


@lru_cache(maxsize=4)
def _name_stamps(theme: Theme, names: tuple[str, ...], tile: float, ratio: float) -> Stamps | None:
    """The names in the largest type in which all fit on a tile, if there is one."""
    fonts = [theme.font(size) for size in range(NAME_SIZE, SMALLEST_NAME - 1, -1)]
    fitting = [font for font in fonts if max(map(QFontMetricsF(font).horizontalAdvance, names)) <= tile - 2]

    def draw(painter: QPainter, number: int) -> None:
        text_style(painter, fitting[0], theme.ink)
        draw_text(painter, 0, -theme.px(1), names[number], CENTRE)

    return Stamps(len(names), tile, ratio, draw) if fitting and tile >= theme.px(NAME_SIZE) else None


class ManyOutputs:
    """The labels of an output layer with many classes: beside a column of neurons, or on the tiles of a block."""

    def __init__(self, theme: Theme, names: tuple[str, ...], size: QSize, ratio: float) -> None:
        self._theme, self._names, self._ratio = theme, names, ratio
        metrics, self._count = QFontMetricsF(theme.font(NAME_SIZE)), f"{len(names)} classes"
        self._short = [shortened(metrics, name, size.width() / 6) for name in names]
        self.width = max(map(metrics.horizontalAdvance, self._short)) + theme.px(30)  # that the names take
        if not is_named_column(len(names), size.height(), theme.scale):
            self.width = max(self.width, metrics.horizontalAdvance(self._count) + theme.px(12))

    def paint(self, painter: QPainter, layer: LayerPlace, lit: int | None) -> None:
        theme, px = self._theme, self._theme.px
        numbers, heights = np.arange(len(self._names)), layer.centres[:, 1]
        if layer.block:
            if stamps := _name_stamps(theme, self._names, layer.tile, self._ratio):
                stamps.stamp(painter, layer.centres, numbers)
            numbers = numbers[numbers == lit]
        if lit is not None:
            self._dim_others(painter, layer, lit)
        painter.setFont(theme.font(NAME_SIZE))
        if not len(numbers):
            painter.setPen(QColor(theme.muted))
            draw_text(painter, layer.right + px(10), (heights[0] + heights[-1]) / 2, self._count)
        centres = np.column_stack([np.full(len(numbers), layer.right + px(15)), heights[numbers]])
        markers.stamp_classes(painter, markers.class_stamps(theme, 5 * theme.scale, self._ratio), centres, numbers, lit)
        painter.setPen(QColor(theme.ink))
        for number in numbers.tolist():
            painter.setOpacity(1.0 if lit in (None, number) else 2 * DIMMED)
            draw_text(painter, layer.right + px(27), heights[number], self._short[number])
        painter.setOpacity(1.0)

    def _dim_others(self, painter: QPainter, layer: LayerPlace, lit: int) -> None:
        half, veil = np.array([layer.width, layer.tile]) / 2 + 2, QColor(self._theme.card)
        around = QPainterPath()
        for centres in (layer.centres, layer.centres[[lit]]):  # the second rectangle is a hole in the first
            corners = (centres.min(axis=0) - half, centres.max(axis=0) + half)
            around.addRect(QRectF(*(QPointF(*corner.tolist()) for corner in corners)))
        veil.setAlphaF(1 - 2 * DIMMED)
        painter.fillPath(around, veil)
        painter.setPen(pen(self._theme.ink, 1.5 * self._theme.scale))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        own = QRectF(*(layer.centres[lit] - half + 1).tolist(), *(2 * half - 2).tolist())
        painter.drawRoundedRect(own, layer.tile / 7, layer.tile / 7)
