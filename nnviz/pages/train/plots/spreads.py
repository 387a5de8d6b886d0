"""Each layer's weights or gradients over time, as bands around their median."""

from typing import ClassVar

import numpy as np
from PyQt6.QtCore import QLineF, QPointF, QRectF, Qt
from PyQt6.QtGui import QColor, QPainter, QPolygonF
from PyQt6.QtWidgets import QWidget

from nnviz.analysis.edges import layer_name
from nnviz.analysis.figures import calm_limit, figure
from nnviz.analysis.frame import Frame, Requests
from nnviz.arrays import Floats
from nnviz.pages.train.compute.spreads import Spreads, SpreadsRequest
from nnviz.widgets.controller import Controller
from nnviz.widgets.painting import CENTRE, RIGHT, draw_callout, draw_text, pen, text_style
from nnviz.widgets.plots.card import PlotCard, Series
from nnviz.widgets.theme import SMALL, Theme, mix
from nnviz.widgets.view import PointedCanvas, fitting

BANDS = (("all", 0.16), ("80%", 0.36), ("50%", 0.66))  # and how deep each is coloured


class SpreadCanvas(PointedCanvas):
    """A chart of quantiles with one panel for each layer. Epochs run from left to right, and all share one scale."""

    def __init__(self, theme: Theme, controller: Controller, which: int) -> None:
        super().__init__(theme, controller)
        self._which, self._limit = which, 0.0
        self.spreads: Spreads | None = None

    def requests(self) -> Requests:
        return [SpreadsRequest()]

    def display(self, spreads: Spreads) -> None:
        same, self.spreads = self.spreads and self.spreads.problem is spreads.problem, spreads
        self.epochs = np.array(list(spreads.moments))
        self.values = np.array(list(spreads.moments.values()))[:, self._which]
        self._limit = calm_limit(self._limit if same else 0.0, float(np.abs(self.values).max()) or 1.0)
        self.update()

    def paint(self, painter: QPainter) -> None:
        if not self.spreads:
            return
        px, network = self.theme.px, self.spreads.problem.network
        box = self.area.adjusted(px(62), px(8), 0, -px(24))
        text_style(painter, self.theme.font(SMALL), self.theme.muted)
        for value in (self._limit * share for share in ((1, 1e-3, 1e-6) if self._which else (1, 0, -1))):
            y = box.center().y() - self._heights(np.array(value)).item() * box.height() / 2
            draw_text(painter, box.left() - px(6), y, figure(value, 2), RIGHT)
        step, told = box.width() / len(network.shapes), None
        for layer in range(len(network.shapes)):
            panel = QRectF(box.left() + layer * step, box.top(), step - min(px(10), step / 6), box.height())
            name = layer_name(network, layer + 1)
            self._draw_panel(painter, panel, self.values[:, layer])
            painter.setPen(QColor(self.theme.muted))
            longest = name if layer else f"{name}, epochs 0–{self.epochs[-1]:,.0f}"
            caption = fitting(painter.font(), step, longest, name, name.removeprefix("hidden ")[:3], "")
            draw_text(painter, panel.center().x(), box.bottom() + px(14), caption, CENTRE)
            if self.pointer and panel.left() <= self.pointer.x() < panel.left() + step:
                share = (self.pointer.x() - panel.left()) / panel.width()
                moment = int(np.abs(self.epochs - share * self.epochs[-1]).argmin())
                low, _, lower, median, upper, _, high = map(figure, self.values[moment, layer].tolist())
                heading = f"{name}, epoch {self.epochs[moment]:,.0f}"
                told = [heading, f"all  {low} to {high}", f"50%  {lower} to {upper}", f"median  {median}"]
        if told and self.pointer:
            draw_callout(painter, self.theme, self.pointer, told, self.area)

    def _heights(self, values: Floats) -> Floats:
        """From −1 to 1. Gradients differ by powers of ten, so their sizes go on a logarithmic axis."""
        shares = values / self._limit
        return 1 + np.log10(np.maximum(shares, 1e-6)) / 3 if self._which else shares

    def _draw_panel(self, painter: QPainter, panel: QRectF, values: Floats) -> None:
        shares = self.epochs / (self.epochs[-1] or 1)
        if len(shares) == 1:
            shares, values = np.array([0, 1]), values[[0, 0]]
        xs = (panel.left() + shares * panel.width()).tolist()
        ys = panel.center().y() - self._heights(values) * panel.height() / 2
        lines = [list(map(QPointF, xs, y)) for y in ys.T.tolist()]
        painter.setPen(pen(self.theme.line))
        painter.drawLine(QLineF(panel.bottomLeft(), panel.bottomRight()))
        painter.setPen(Qt.PenStyle.NoPen)
        for band, (_, depth) in enumerate(BANDS):
            painter.setBrush(mix(self.theme.card, self.theme.accent, depth))
            painter.drawPolygon(QPolygonF(lines[band] + lines[-1 - band][::-1]))
        painter.setPen(pen(self.theme.ink))
        painter.drawPolyline(QPolygonF(lines[len(BANDS)]))


class WeightSpreadCard(PlotCard):
    """The card that shows how each layer's weights are distributed over time."""

    ID, TITLE = "Weight spread", "Weight spread"
    HELP = "How each layer's weights are distributed, from epoch 0 on the left of its panel to now on the right."
    WHICH: ClassVar[int] = 0

    def make_body(self) -> QWidget:
        self.canvas = SpreadCanvas(self.theme, self.controller, self.WHICH)
        return self.canvas

    def display(self, frame: Frame) -> None:
        self.show_legend([Series(name, mix(self.theme.card, self.theme.accent, depth).name()) for name, depth in BANDS])
        if spreads := frame[SpreadsRequest]:
            self.canvas.display(spreads)


class GradientSpreadCard(WeightSpreadCard):
    """The card that shows how the sizes of each layer's gradients are distributed over time."""

    ID, TITLE = "Gradient spread", "Gradient spread"
    HELP = "How large each layer's gradients on one batch are, from epoch 0 on the left of its panel to now."
    WHICH = 1
