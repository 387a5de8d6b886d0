"""Drawing many things in few calls, and the small drawings that views share."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import starmap
from typing import Any

import numpy as np
from PyQt6 import sip
from PyQt6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PyQt6.QtGui import QColor, QFont, QFontMetricsF, QPaintEngine, QPainter, QPen, QPixmap, QPolygonF
from PyQt6.QtWidgets import QWidget

from nnviz.arrays import Array, Floats, Ints
from nnviz.widgets.theme import SMALL, Theme, tabular

Align = Qt.AlignmentFlag
LEFT, CENTRE, RIGHT = (side | Align.AlignVCenter for side in (Align.AlignLeft, Align.AlignHCenter, Align.AlignRight))


@cache
def _storage(kind: type, capacity: int) -> Any:
    return sip.array(kind, capacity)  # type: ignore[call-arg]


@cache
def _qt_array(kind: type, count: int) -> tuple[Any, Floats]:
    """An array of Qt values, and a NumPy view through which to fill it. It holds them until the next call.

    They are kept because sip leaks some memory with each array or slice that it makes.
    """
    array = _storage(kind, 2 ** count.bit_length())[:count]
    return array, np.frombuffer(array, np.float64).reshape(count, -1)


def is_vector(painter: QPainter) -> bool:
    """Whether it paints into an SVG or a PDF, where the shortcuts that go through pixels would show."""
    engine = painter.paintEngine()
    return bool(engine and engine.type() != QPaintEngine.Type.Raster)


def draw_lines(painter: QPainter, ends: Floats, pen_numbers: Ints, pens: Sequence[QPen]) -> None:
    """Lines given as rows of x, y, x, y. Those of one pen go in one call, and later pens lie on top."""
    ordered, start = ends[np.argsort(pen_numbers, kind="stable")], 0
    for pen, count in zip(pens, np.bincount(pen_numbers).tolist(), strict=False):
        if count:
            _draw_alike(painter, ordered[start : start + count], pen)
            start += count


def _draw_alike(painter: QPainter, ends: Floats, stroke: QPen) -> None:
    if len(ends):
        lines, view = _qt_array(QLineF, len(ends))
        view[:] = ends
        painter.setPen(stroke)
        painter.drawLines(lines)


def draw_curve(
    painter: QPainter, points: Floats, stroke: QPen, caps: Qt.PenCapStyle = Qt.PenCapStyle.SquareCap
) -> None:
    """On the screen as separate lines, which is several times faster than one thick path."""
    stroke.setCapStyle(caps)
    known = np.isfinite(points[:, 0] + points[:, 1])
    if not is_vector(painter):
        _draw_alike(painter, np.hstack([points[:-1], points[1:]])[known[:-1] & known[1:]], stroke)
        return
    stroke.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    painter.setPen(stroke)
    for rows in np.split(np.arange(len(points)), np.flatnonzero(~known)):
        if known[rows].sum() > 1:
            painter.drawPolyline(polygon(points[rows[known[rows]]]))


def polygon(points: Floats) -> QPolygonF:
    return QPolygonF(list(starmap(QPointF, points.tolist())))


def draw_cells(painter: QPainter, sheet: QPixmap, cell: int, numbers: Ints, centres: Floats, size: float) -> None:
    """Square cells from a sheet that has them one below the other, each drawn `size` wide."""
    if not len(centres):
        return
    if is_vector(painter):  # or the whole sheet would be written out for each
        for number, (x, y) in zip(numbers.tolist(), (centres - size / 2).tolist(), strict=True):
            own = sheet.copy(0, int(number) * cell, cell, cell)
            painter.drawPixmap(QRectF(x, y, size, size), own, QRectF(own.rect()))
        return
    fragments, view = _qt_array(QPainter.PixmapFragment, len(centres))
    view[:] = (0, 0, 0, 0, cell, cell, size / cell, size / cell, 0, 1)
    view[:, :2], view[:, 3] = centres, numbers.astype(float) * cell
    painter.drawPixmapFragments(fragments, sheet)


def blank(size: QSize, ratio: float) -> QPixmap:
    pixmap = QPixmap(size * ratio)
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(Qt.GlobalColor.transparent)
    return pixmap


def smooth(painter: QPainter) -> None:
    hints = QPainter.RenderHint
    painter.setRenderHints(hints.Antialiasing | hints.SmoothPixmapTransform | hints.LosslessImageRendering)


class Stamps:
    """Small figures, each drawn once about the origin and then stamped any number of times."""

    def __init__(self, count: int, size: float, ratio: float, draw: Callable[[QPainter, int], None]) -> None:
        self._cell, self._ratio, self._draw = int(np.ceil(size * ratio)) + 2, ratio, draw
        self._sheet = blank(QSize(self._cell, self._cell * count), 1.0)
        self._drawn = 0

    def _draw_first(self, count: int) -> None:
        """Figures are drawn when they are first needed, since most runs use few of the classes' marks."""
        with QPainter(self._sheet) as painter:
            smooth(painter)
            for number in range(self._drawn, count):
                painter.resetTransform()
                painter.translate(self._cell / 2, self._cell * (number + 0.5))
                painter.scale(self._ratio, self._ratio)
                self._draw(painter, number)
        self._drawn = count

    def stamp(self, painter: QPainter, centres: Floats, numbers: Array) -> None:
        if is_vector(painter):
            for number, centre in zip(numbers.tolist(), centres.tolist(), strict=True):
                painter.save()
                painter.translate(*centre)
                painter.setBrush(Qt.BrushStyle.NoBrush)
                self._draw(painter, int(number))
                painter.restore()
            return
        if (needed := int(numbers.max(initial=0)) + 1) > self._drawn:
            self._draw_first(needed)
        half = self._cell / 2
        on_pixels = (np.round(centres * self._ratio - half) + half) / self._ratio  # or they would blur
        draw_cells(painter, self._sheet, self._cell, numbers, on_pixels, self._cell / self._ratio)


class Overlay:
    """A cached picture of the parts of a canvas that seldom change. It is drawn anew only when its `key` changes."""

    def __init__(self, canvas: QWidget) -> None:
        self._canvas, self._pixmap = canvas, QPixmap()
        self._key: object = None

    def paint(self, painter: QPainter, key: object, draw: Callable[[QPainter], None]) -> None:
        if is_vector(painter):
            draw(painter)
            return
        size, ratio = self._canvas.size(), self._canvas.devicePixelRatioF()
        if self._key != (key, size, ratio):
            self._key, self._pixmap = (key, size, ratio), blank(size, ratio)
            with QPainter(self._pixmap) as own:
                smooth(own)
                draw(own)
        painter.drawPixmap(0, 0, self._pixmap)


def pen(colour: str | QColor, width: float = 1.0, style: Qt.PenStyle = Qt.PenStyle.SolidLine) -> QPen:
    return QPen(QColor(colour), width, style, Qt.PenCapStyle.FlatCap)


def text_style(painter: QPainter, font: QFont, colour: str) -> None:
    painter.setFont(font)
    painter.setPen(QColor(colour))


def draw_text(painter: QPainter, x: float, y: float, text: str, align: Qt.AlignmentFlag = LEFT) -> float:
    """Text centred on the height `y`, that starts, is centred or ends at `x`. Returns its width."""
    metrics = QFontMetricsF(painter.font())
    width = metrics.horizontalAdvance(text)
    left = x if align == LEFT else x - width if align == RIGHT else x - width / 2
    painter.drawText(QPointF(left, round(y + metrics.capHeight() / 2)), text)
    return width


def fill_round(painter: QPainter, box: QRectF, radius: float, colour: str | QColor) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.drawRoundedRect(box, radius, radius)


def draw_callout(painter: QPainter, theme: Theme, anchor: QPointF, lines: Sequence[str], within: QRectF) -> None:
    """A box of live values beside the pointer, kept inside the view."""
    painter.setFont(tabular(theme.font(SMALL)))
    metrics, pad, gap = QFontMetricsF(painter.font()), theme.px(9), theme.px(14)
    lines = [metrics.elidedText(line, Qt.TextElideMode.ElideRight, within.width() - 2 * pad) for line in lines]
    step = metrics.height() + theme.px(2)
    width, height = max(map(metrics.horizontalAdvance, lines)) + 2 * pad, step * len(lines) + pad
    x = anchor.x() + gap if anchor.x() + gap + width <= within.right() else anchor.x() - gap - width
    y = anchor.y() + gap if anchor.y() + gap + height <= within.bottom() else anchor.y() - gap - height
    box = QRectF(max(x, within.left()), max(y, within.top()), width, height)
    fill_round(painter, box, theme.px(7), theme.ink)
    painter.setPen(QColor(theme.card))
    for row, line in enumerate(lines):
        draw_text(painter, box.left() + pad, box.top() + pad / 2 + step * (row + 0.5), line)
