"""A calm pyqtgraph plot of lines against the epoch."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from PyQt6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt
from PyQt6.QtGui import QColor, QMouseEvent, QPainter, QResizeEvent, QTransform, QWheelEvent
from PyQt6.QtWidgets import QGraphicsItem, QGraphicsView

from nnviz.analysis.curves import Line
from nnviz.analysis.figures import calm_limit, figure, ticks
from nnviz.arrays import Floats
from nnviz.widgets.painting import RIGHT, draw_callout, draw_curve, draw_text, pen, polygon, smooth
from nnviz.widgets.theme import SMALL, Theme

CURVE_WIDTH = 2.4
MOST_DECADES = 12
FAR = 1e6  # pixels
MOST_THICK = 32  # more lines than this are drawn thin


@dataclass(frozen=True)
class Scale:
    """The range of a plot's vertical axis. On a logarithmic one, the ends are exponents of ten."""

    low: float = 0.0
    high: float = 0.0
    log: bool = False
    percent: bool = False

    def covering(self, lines: Sequence[Line], log: bool) -> "Scale":
        """This scale, moved as little as will show all the lines."""
        values = np.concatenate([[], *(y for _, y in lines)])
        values = values[np.isfinite(values) & (values > 0)]
        if not log:
            return Scale(0.0, calm_limit(0.0 if self.log else self.high, float(values.max()) if len(values) else 1.0))
        if not len(values):
            return Scale(-2, 0, True)
        high = math.ceil(math.log10(values.max()))
        return Scale(min(max(math.floor(math.log10(values.min())), high - MOST_DECADES), high - 1), high, True)

    def heights(self, values: Floats) -> Floats:
        if not self.log:
            return values
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.maximum(np.log10(values), self.low - 1)

    def labels(self, most: int) -> list[tuple[float, str]]:
        if self.percent:
            return [(share, f"{share:.0%}") for share in (0, 0.5, 1)]
        if not self.log:
            return [(value, short_number(value)) for value in ticks(self.low, self.high, most + 1)]
        powers = range(int(self.high), int(self.low) - 1, -math.ceil((self.high - self.low) / most))
        return [(power, short_number(10.0**power)) for power in powers]


def short_number(value: float) -> str:
    if value and not 0.001 <= abs(value) < 1e9:
        mantissa, exponent = f"{value:.1e}".split("e")
        return f"{figure(float(mantissa))}e{figure(int(exponent))}"
    factor, suffix = (1e6, "M") if abs(value) >= 1e6 else (1e3, "k") if abs(value) >= 1e4 else (1, "")
    return figure(value / factor, 5) + suffix


def _differing(old: Line, new: Line) -> list[float]:
    """The first and the last epoch at which two lines look different, if they do."""
    if old[0] is None or not (count := min(len(old[0]), len(new[0]))):
        return [] if old[0] is not None and len(old[0]) == len(new[0]) else [-math.inf, math.inf]
    differs = np.append((old[0][:count] != new[0][:count]) | (old[1][:count] != new[1][:count]), True)
    if (first := int(differs.argmax())) == len(old[0]) == len(new[0]):
        return []
    return [float(new[0][first - 1]) if first else -math.inf, float(max(old[0][-1], new[0][-1]))]


@dataclass(frozen=True, eq=False)
class Stroke:
    """One line of a plot, and how to draw it."""

    line: Line
    colour: str
    behind: bool = False  # the others
    band: tuple[Floats, Floats] | None = None  # around it, from low to high
    thin: bool = False


class _Curve(pg.PlotCurveItem):  # type: ignore[misc]
    """Painted like nnviz's other curves: in pixels, which an SVG or a PDF can take over as they are."""

    def boundingRect(self) -> QRectF:
        """All that is on view. pyqtgraph would search every point for its bounds, every frame."""
        box = self.getViewBox()
        return QRectF(box.viewRect()) if isinstance(box, pg.ViewBox) else QRectF()

    def paint(self, painter: QPainter, *_: object) -> None:
        (x, y), place = self.getData(), painter.worldTransform()
        if x is not None:
            painter.setWorldTransform(QTransform())
            smooth(painter)
            points = np.column_stack([x * place.m11() + place.dx(), y * place.m22() + place.dy()])
            draw_curve(painter, np.clip(points, -FAR, FAR), self.opts["pen"])


class Plot(pg.PlotWidget):  # type: ignore[misc]
    """A line plot. `describe` turns the epoch under the pointer into the nearest measured one, and its values."""

    def __init__(self, theme: Theme, describe: Callable[[float], tuple[float, list[str]] | None]) -> None:
        super().__init__(background=theme.card, enableMenu=False)
        self.theme, self._describe = theme, describe
        self.curves: list[pg.PlotCurveItem] = []
        self.pointer: QPointF | None = None
        self._ranges: object = None
        self._grid: list[float] = []
        self._end_label = ""
        self._marks: Sequence[float] = ()
        self._pens: object = None
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.NoViewportUpdate)  # once a frame is enough
        self.setCacheMode(QGraphicsView.CacheModeFlag.CacheNone)  # the grid and the marks lie in the background
        item = self.getPlotItem()
        item.hideButtons()
        item.setContentsMargins(0, theme.px(8), theme.px(2), 0)
        self._box = item.getViewBox()
        self._box.setMouseEnabled(False, False)
        self._box.disableAutoRange()
        for side in ("left", "bottom"):
            axis = item.getAxis(side)
            axis.setPen(pg.mkPen(None))
            axis.setTickPen(theme.card)
            axis.setTextPen(theme.muted)
            axis.setStyle(
                tickFont=theme.font(SMALL), tickLength=0, tickTextOffset=theme.px(5), hideOverlappingLabels=False
            )
            axis.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        item.getAxis("left").setWidth(theme.px(52))
        item.getAxis("bottom").setHeight(theme.px(24))
        self._axes: tuple[tuple[float, float], Scale, str] | None = None
        self._banded: list[Stroke] = []

    def draw(
        self,
        strokes: Sequence[Stroke],
        span: tuple[float, float],
        scale: Scale,
        marks: Sequence[float] = (),
        unit: str = "epoch",
    ) -> None:
        before = (self._pens, self._ranges, self._marks)
        self._set_pens(strokes)
        changed: list[float] = []
        for curve, (x, y) in zip(self.curves, (stroke.line for stroke in strokes), strict=False):
            known = np.isfinite(y)
            line = x[known], scale.heights(y[known])
            if differing := _differing(curve.getData(), line):
                changed += differing
                curve.setData(*line, skipFiniteCheck=True)
        self._marks, self._axes = marks, (span, scale, unit)
        self._banded = [stroke for stroke in strokes if stroke.band]
        self._set_ranges()
        # Thick lines are slow to draw, and as a run grows only their ends are new.
        stale = self.viewport().rect()
        if before == (self._pens, self._ranges, self._marks) and self.pointer is None:
            if not changed:
                return
            left, right = (self._x_of(min(max(x, span[0]), span[1])) for x in (min(changed), max(changed)))
            stale.setLeft(left - self.theme.px(6))
            stale.setRight(right + self.theme.px(6))
        self.viewport().update(stale)

    def draw_as_vectors(self) -> None:
        for side in ("left", "bottom"):
            self.getPlotItem().getAxis(side).setCacheMode(QGraphicsItem.CacheMode.NoCache)

    def _x_of(self, position: float) -> int:
        return round(float(self._box.mapViewToScene(QPointF(position, 0)).x()))

    def _set_pens(self, strokes: Sequence[Stroke]) -> None:
        if self._pens == (pens := [(stroke.colour, stroke.behind, stroke.thin) for stroke in strokes]):
            return
        self._pens, width = pens, CURVE_WIDTH * self.theme.scale if len(strokes) <= MOST_THICK else 1
        while len(self.curves) < len(strokes):
            self.curves.append(_Curve())
            self._box.addItem(self.curves[-1], ignoreBounds=True)
        for number, curve in enumerate(self.curves):
            curve.setVisible(number < len(strokes))
        for curve, stroke in zip(self.curves, strokes, strict=False):
            curve.setPen(pen(stroke.colour, width / (1 + stroke.thin)))
            curve.setZValue(-stroke.behind)

    def _set_ranges(self) -> None:
        if not self._axes or self._ranges == (self._axes, self.size()):
            return
        self._ranges = (self._axes, self.size())
        (first, last), scale, unit = self._axes
        px, item, pad = self.theme.px, self.getPlotItem(), 0.015 * (scale.high - scale.low)
        self._box.setRange(xRange=(first, last), yRange=(scale.low - pad, scale.high + pad), padding=0)
        upright = scale.labels(max(2, (self.height() - px(32)) // px(42)))
        self._grid = [value for value, _ in upright]
        width = max(self.width() - px(54), 1)
        along = [
            (x, short_number(x))
            for x in ticks(first, last, max(2, width // px(70)))
            if (last - x) / (last - first) * width > px(28 + 8 * len(unit))
        ]
        self._end_label = unit if len(along) > 1 else f"{unit} {short_number(last)}"
        item.getAxis("left").setTicks([upright])
        item.getAxis("bottom").setTicks([along])

    def drawBackground(self, painter: QPainter, rect: QRectF) -> None:
        painter.fillRect(rect, QColor(self.theme.card))
        box = self._box.sceneBoundingRect()
        painter.setPen(pen(self.theme.line))
        for value in self._grid:
            y = round(self._box.mapViewToScene(QPointF(0, value)).y())
            painter.drawLine(QLineF(box.left(), y, box.right(), y))
        painter.setPen(pen(self.theme.muted, 1, Qt.PenStyle.DashLine))
        painter.setFont(self.theme.font(SMALL))
        draw_text(painter, box.right(), box.bottom() + self.theme.px(15), self._end_label, RIGHT)
        for position in self._marks:
            self._draw_upright(painter, position)
        if self._banded:
            self._draw_bands(painter, box)

    def _draw_bands(self, painter: QPainter, box: QRectF) -> None:
        assert self._axes
        scale = self._axes[1]
        painter.save()
        painter.setClipRect(box, Qt.ClipOperation.IntersectClip)
        painter.setTransform(self._box.childGroup.sceneTransform(), True)
        painter.setPen(Qt.PenStyle.NoPen)
        for stroke in self._banded:
            assert stroke.band
            known = np.isfinite(stroke.band[0]) & np.isfinite(stroke.band[1])
            x, (low, high) = stroke.line[0][known], (scale.heights(edge[known]) for edge in stroke.band)
            colour = QColor(stroke.colour)
            colour.setAlphaF(0.17)
            painter.setBrush(colour)
            heights = np.minimum(np.concatenate([low, high[::-1]]), 2 * scale.high - scale.low)
            painter.drawPolygon(polygon(np.column_stack([np.concatenate([x, x[::-1]]), heights])))
        painter.restore()

    def _draw_upright(self, painter: QPainter, position: float) -> None:
        box, x = self._box.sceneBoundingRect(), self._x_of(position)
        if box.left() - 1 <= x <= box.right() + 1:
            painter.drawLine(QLineF(x, box.top(), x, box.bottom()))

    def drawForeground(self, painter: QPainter, rect: QRectF) -> None:
        if self.pointer is not None and (found := self._describe(self._box.mapSceneToView(self.pointer).x())):
            painter.setPen(pen(self.theme.ink))
            self._draw_upright(painter, found[0])
            smooth(painter)
            draw_callout(painter, self.theme, self.pointer, found[1], QRectF(self.viewport().rect()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.pointer = event.position()
        self.viewport().update()

    def leaveEvent(self, event: QEvent) -> None:
        self.pointer = None
        self.viewport().update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if "_axes" in vars(self):  # pyqtgraph resizes itself while it is being built
            self._set_ranges()
