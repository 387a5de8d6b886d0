"""Graphs of activation functions: any of them overlaid, or one neuron's over its data."""

from collections.abc import Sequence
from functools import partial
from itertools import cycle

import numpy as np
from PyQt6.QtCore import QLineF, QPointF, QRectF, Qt
from PyQt6.QtGui import QColor, QPainter
from PyQt6.QtWidgets import QMenu, QWidget

from nnviz.analysis.figures import figure, round_up, ticks
from nnviz.analysis.frame import Frame
from nnviz.arrays import Ints
from nnviz.nn.activations import Activation
from nnviz.pages.train.compute.inspection import graphs
from nnviz.pages.train.state import TrainState
from nnviz.widgets.controls.basics import add_choice, attach_menu, button
from nnviz.widgets.controls.view_controls import option_chip
from nnviz.widgets.painting import CENTRE, RIGHT, draw_callout, draw_lines, draw_text, pen
from nnviz.widgets.plots.card import PlotCard, Series
from nnviz.widgets.theme import SMALL, mix
from nnviz.widgets.view import PointedCanvas

SAMPLES = 161


class FunctionCanvas(PointedCanvas):
    """A graph of activation functions, with their derivatives dotted. A histogram of z can stand behind them."""

    functions: Sequence[tuple[Activation, str, str]] = ()  # with its colour and its derivative's, if that is shown
    reach = 4.0
    counts: Ints | None = None

    def paint(self, painter: QPainter) -> None:
        theme, px = self.theme, self.theme.px
        box, z = self.area.adjusted(px(34), px(6), -px(4), -px(24)), np.linspace(-self.reach, self.reach, SAMPLES)
        if self.reach > 10:  # what happens near zero would fall between the samples
            z = np.union1d(z, np.linspace(-4, 4, 33))
        lines = [graphs(activation, z) for activation, _, _ in self.functions]
        high = min(round_up(max([1.0, *(float(np.max(pair)) for pair in lines)])), 2.0)
        low = max(min([0.0, *(float(np.min(pair)) for pair in lines)]), -2.0)
        low = -round_up(-low) if low < -0.02 else 0.0
        per_unit = box.height() / (high - low)
        if self.counts is not None:
            width = box.width() / len(self.counts)
            for number, share in enumerate((self.counts / max(self.counts.max(), 1)).tolist()):
                tall = share * box.height()
                bar = QRectF(box.left() + number * width, box.bottom() - tall, width - 1, tall)
                painter.fillRect(bar, mix(theme.card, theme.muted, 0.28))
        painter.setFont(theme.font(SMALL))
        for value in ticks(low, high, max(2, int(box.height() / px(34)))):
            y = round(box.top() + (high - value) * per_unit) + 0.5
            painter.setPen(pen(theme.line))
            painter.drawLine(QLineF(box.left(), y, box.right(), y))
            painter.setPen(QColor(theme.muted))
            draw_text(painter, box.left() - px(6), y, figure(value), RIGHT)
        draw_text(painter, box.right(), box.bottom() + px(14), "z", RIGHT)
        for value in ticks(-self.reach, self.reach, max(2, int(box.width() / px(64)))):
            if (x := box.center().x() + value / self.reach * box.width() / 2) < box.right() - px(26):
                draw_text(painter, x, box.bottom() + px(14), figure(value), CENTRE)
        painter.setClipRect(box.adjusted(0, -2, 0, 2))
        for (_, *colours), pair in zip(self.functions, lines, strict=True):
            for derivative, (colour, values) in enumerate(zip(colours, pair, strict=True)):
                if not colour:
                    continue
                heights = box.top() + (high - np.clip(values, -99, 99)) * per_unit
                points = np.column_stack([box.center().x() + z / self.reach * box.width() / 2, heights])
                is_dotted = derivative and colour == colours[0]
                ends = np.hstack([points[:-1], points[1:]])[:: 2 if is_dotted else 1]
                if derivative and self.counts is None:  # no line is drawn across a jump
                    ends = ends[np.abs(ends[:, 3] - ends[:, 1]) < 0.45 * per_unit]
                stroke = pen(colour, 2.4 * theme.scale)
                stroke.setCapStyle(Qt.PenCapStyle.FlatCap if is_dotted else Qt.PenCapStyle.SquareCap)
                draw_lines(painter, ends, np.zeros(len(ends), int), [stroke])
        painter.setClipping(False)
        if self.pointer:
            self._tell(painter, self.pointer, box)

    def _tell(self, painter: QPainter, pointer: QPointF, box: QRectF) -> None:
        z = round(float(np.clip((pointer.x() - box.center().x()) / box.width() * 2, -1, 1)) * self.reach, 1)
        told = [f"z = {figure(z)}"]
        for activation, _, _ in self.functions[:5]:
            value, slope = (figure(graph.item(), 4) for graph in graphs(activation, np.array([z])))
            told.append(f"{activation.title}  {value}, slope {slope}")
        draw_callout(painter, self.theme, pointer, told, self.area)


class GalleryCard(PlotCard):
    """The card that overlays the activation functions which the user chooses."""

    ID, TITLE = "Activations", "Activations"
    HELP = "Any of the activation functions, overlaid, with their derivatives dotted."

    def switches(self) -> list[QWidget]:
        self.which = button("choose", "Chooses the functions to overlay.", style="chip")
        attach_menu(self.which, self._fill_menu)
        return [self.which, option_chip(self.controller, "derivatives", "f′", "Shows the derivatives, dotted.")]

    def make_body(self) -> QWidget:
        self.canvas = FunctionCanvas(self.theme, self.controller)
        return self.canvas

    def _fill_menu(self, menu: QMenu) -> None:
        shown = self.controller.views[TrainState].gallery
        for name, kind in Activation.family().items():
            toggle = partial(self.controller.set_view, gallery=shown ^ {name})
            add_choice(menu, kind.title, toggle, kind.help(), name in shown)

    def display(self, frame: Frame) -> None:
        state = frame.views[TrainState]
        coloured = zip(Activation.family().items(), cycle(self.theme.functions), strict=False)
        chosen = [(kind, colour) for (name, kind), colour in coloured if name in state.gallery]
        functions = [(kind(), colour, colour if state.derivatives else "") for kind, colour in chosen]
        if functions != self.canvas.functions:
            self.canvas.functions = functions
            self.canvas.update()
        self.show_legend([Series(kind.title, colour) for kind, colour in chosen])
