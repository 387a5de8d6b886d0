"""One hidden neuron up close. It takes the plots' place while that neuron is selected."""

import numpy as np
from PyQt6.QtCore import QLineF, QRectF
from PyQt6.QtGui import QColor, QPainter
from PyQt6.QtWidgets import QWidget

from nnviz.analysis.edges import Parameter, input_labels, neuron_name, parameter_name
from nnviz.analysis.figures import figure, loss_text, percent, round_up
from nnviz.analysis.frame import Frame, Requests
from nnviz.pages.train.compute.inspection import InspectionRequest
from nnviz.pages.train.compute.metrics import MetricsRequest, SilencedMetricsRequest
from nnviz.pages.train.plots.functions import FunctionCanvas
from nnviz.pages.train.state import TrainState
from nnviz.widgets.controller import Controller
from nnviz.widgets.controls.basics import STRETCH, check_box, column, icon_button, label, row
from nnviz.widgets.painting import CENTRE, RIGHT, draw_callout, draw_text, pen
from nnviz.widgets.plots.card import PlotCard, Series
from nnviz.widgets.theme import SMALL, Theme, mix
from nnviz.widgets.view import Caption, Card, PointedCanvas, Readout, View, fitting


class ResponseCard(PlotCard):
    """The card that plots the selected neuron's function over a histogram of its weighted sums."""

    ID, TITLE = "Response", "Response"
    HELP = "The neuron's function and its derivative, over a histogram of its weighted sums for the training points."

    def make_body(self) -> QWidget:
        self.canvas = FunctionCanvas(self.theme, self.controller)
        return self.canvas

    def requests(self) -> Requests:
        return [InspectionRequest(self.controller.views[TrainState].selected)]

    def display(self, frame: Frame) -> None:
        if seen := frame[InspectionRequest]:
            theme, canvas = self.theme, self.canvas
            canvas.functions = [(seen.activation, theme.ink, theme.test)]
            canvas.reach, canvas.counts = seen.reach, seen.counts
            canvas.update()
            points = Series("points", mix(theme.card, theme.muted, 0.4).name())
            self.show_legend([Series(seen.activation.title, theme.ink), Series("slope", theme.test), points])


class Bars(PointedCanvas):
    """A bar chart of the selected neuron's weights and bias."""

    frame: Frame | None = None

    def paint(self, painter: QPainter) -> None:
        if not self.frame or not (seen := self.frame[InspectionRequest]):
            return
        theme, px, problem, values = self.theme, self.theme.px, self.frame.run.problem, seen.incoming.tolist()
        box, limit = self.area.adjusted(px(40), px(8), 0, -px(24)), round_up(float(np.abs(seen.incoming).max()) or 1.0)
        step, zero, count = box.width() / len(values), box.center().y(), len(values) - 1
        names = input_labels(problem, primed=True) if seen.neuron.layer == 1 else [str(n + 1) for n in range(count)]
        painter.setFont(theme.font(SMALL))
        for number, (value, name) in enumerate(zip(values, [*names, "bias"], strict=True)):
            middle, width = box.left() + (number + 0.5) * step, min(step * 0.75, px(44))
            bar = QRectF(middle - width / 2, zero, width, -value / limit * box.height() / 2).normalized()
            painter.fillRect(bar, QColor(theme.positive if value > 0 else theme.negative))
            if step > px(18):
                painter.setPen(QColor(theme.muted))
                text = fitting(painter.font(), step, name, name[:1] if number == count else "")
                draw_text(painter, middle, box.bottom() + px(14), text, CENTRE)
        painter.setPen(pen(theme.muted))
        painter.drawLine(QLineF(box.left(), zero, box.right(), zero))
        for share in (-1, 0, 1):
            draw_text(painter, box.left() - px(6), zero - share * box.height() / 2, figure(share * limit, 2), RIGHT)
        if self.pointer:
            number = min(max(int((self.pointer.x() - box.left()) / step), 0), count)
            name = parameter_name(problem, Parameter(seen.neuron, number if number < count else None))
            draw_callout(painter, theme, self.pointer, [name.split(" to ")[0], figure(values[number], 6)], self.area)


class IncomingCard(PlotCard):
    """The card that holds the bar chart of the selected neuron's weights."""

    ID, TITLE = "Incoming weights", "Incoming weights"
    HELP = "What the neuron multiplies each value of the layer before by, and its bias."

    def make_body(self) -> QWidget:
        self.canvas = Bars(self.theme, self.controller)
        return self.canvas

    def requests(self) -> Requests:
        return [InspectionRequest(self.controller.views[TrainState].selected)]

    def display(self, frame: Frame) -> None:
        self.canvas.frame = frame
        self.canvas.update()


class SwitchCard(Card):
    """The card that switches the selected neuron off, and compares the results with and without it."""

    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__(theme, controller)
        self.title = label("", "title")
        sentence, leave = "Brings the plots back. (Esc)", lambda: controller.select(None)
        close = icon_button("close", theme.ink, theme.px(28), "Close the inspector", sentence, leave)
        sentence = "Shows the network without this neuron. Training still uses it."
        self.switch = check_box("Switch it off", sentence, False, lambda on: controller.set_view(silenced=on))
        self.flat, self.on, self.off = Caption(theme), Readout(theme, "100.0%"), Readout(theme, "100.0%")
        numbers = column(STRETCH, row(self.on, self.off), STRETCH)
        self.fill(row(self.title, STRETCH, close), self.flat, numbers, row(self.switch, STRETCH), main=numbers, gap=2)

    def requests(self) -> Requests:
        return [MetricsRequest(), SilencedMetricsRequest(self.controller.views[TrainState].selected)]

    def display(self, frame: Frame) -> None:
        if not (seen := frame[InspectionRequest]):
            return
        problem, flat = frame.run.problem, f"{seen.flat_share:.0%}"
        self.title.setText(neuron_name(problem, seen.neuron).capitalize())
        self.switch.setChecked(frame.views[TrainState].silenced)
        self.flat.show_text(f"Its slope is flat for {flat} of the points.", f"Flat for {flat} of the points")
        split = problem.data.judged_on
        name, text = ("accuracy", percent) if problem.task.main_metric == "accuracy" else ("loss", loss_text)
        for readout, metrics, state in (
            (self.on, frame[MetricsRequest], "with"),
            (self.off, frame[SilencedMetricsRequest], "without"),
        ):
            readout.show_number(text(metrics[f"{split}_{name}"]) if metrics else "–", f"{split} {name}, {state} it")


class Inspector(View):
    """The row of cards about the selected neuron, which takes the place of the plots."""

    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__(theme, controller)
        self.response, self.incoming = ResponseCard(theme, controller), IncomingCard(theme, controller)
        self.switch = SwitchCard(theme, controller)
        self.switch.setMinimumWidth(theme.px(282))
        self.setLayout(row(self.response, self.incoming, self.switch, gap=theme.px(14), stretch=(1, 1, 1)))
