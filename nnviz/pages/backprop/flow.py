"""The Backprop page's diagram: one point's values in the neurons, and on their way along the edges."""

import numpy as np
from PyQt6.QtCore import QPointF, QRectF
from PyQt6.QtGui import QColor, QFontMetricsF, QPainter

from nnviz.analysis.edges import Parameter, Target, layer_name
from nnviz.analysis.figures import figure
from nnviz.analysis.frame import Frame, Requests
from nnviz.analysis.pictures import Wiring
from nnviz.arrays import Ints
from nnviz.pages.backprop.actions import choose
from nnviz.pages.backprop.compute.flow import Travel, layer_contents, travel
from nnviz.pages.backprop.compute.requests import StageWiringRequest, WorkingRequest
from nnviz.pages.backprop.state import BackpropState
from nnviz.widgets import colours, markers
from nnviz.widgets.controller import Controller
from nnviz.widgets.network.canvas import DiagramCanvas
from nnviz.widgets.network.drawing import Drawing
from nnviz.widgets.network.pointing import describe_parameter
from nnviz.widgets.painting import CENTRE, draw_callout, draw_text, fill_round
from nnviz.widgets.theme import SMALL, Theme, tabular
from nnviz.widgets.view import Caption, fitting


class FlowDiagram(DiagramCanvas):
    """The diagram that shows one point's values in the neurons, and the terms that travel along the edges."""

    WIDE_CELLS = True
    HINTS = (
        "Click a neuron to write it out, or a weight or bias to follow its gradient.",
        "Click a neuron, edge or dot.",
    )

    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__(theme, controller)
        self.setAccessibleName("Backprop diagram")
        self.progress = 1.0  # of the values along the edges
        self._travel: Travel | None = None

    def requests(self) -> Requests:
        working = WorkingRequest(self.controller.views[BackpropState].walk)
        return [working, StageWiringRequest(working)]

    def display(self, frame: Frame) -> None:
        if (worked := frame[WorkingRequest]) and (wiring := frame[StageWiringRequest]):
            if not (self.frame and self.frame[WorkingRequest] is worked):
                self._travel = travel(worked, wiring.edges, frame.views[BackpropState].walk.neuron)
            self.show_wiring(frame, wiring)

    def reachable_edges(self, wiring: Wiring) -> Ints:
        return np.append(wiring.edges, self._travel.edges) if self._travel else wiring.edges

    def pointed(self) -> None:
        self.controller.set_view(lit=(self.target,) if self.target else (), lit_class=self.pointed_class)

    def activate(self) -> None:
        if self.target:
            walk = self.controller.views[BackpropState].walk
            self.controller.set_view(walk=choose(self.controller.run, walk, self.target))

    def paint_network(self, painter: QPainter, drawing: Drawing, frame: Frame, wiring: Wiring) -> None:
        worked, moving, network = frame[WorkingRequest], self._travel, drawing.problem.network
        assert worked
        drawing.edges(painter, wiring.edges, wiring.values, self.limit, faded=wiring.shown == "weights")
        if moving:
            drawing.edges(painter, moving.edges, wiring.values, self.limit)
        lit: list[Target] = [target for target in frame.views[BackpropState].lit if target.fits(network)]
        if worked.stage.of_parameter:
            lit.append(worked.parameter)
        elif moving and moving.neuron:
            lit.append(moving.neuron)
        drawing.highlight(painter, lit)
        for layer, (name, values) in enumerate(layer_contents(worked)):
            reach = 1.0 if name == "ŷ" else 2.0
            if name == "δ" and values is not None:
                reach = float(np.abs(values).max())
            drawing.cells(painter, layer, values, reach or 1.0)
        drawing.biases(painter, wiring.values, self.limit)
        drawing.labels(painter, frame.lit_class)
        if moving:
            self._draw_travel(painter, drawing, moving)
        if isinstance(self.target, Parameter):
            lines = describe_parameter(frame.run.problem, wiring, self.target)
            draw_callout(painter, self.theme, self.anchor, lines, self.area)
        elif (number := self.pointed_class) is not None:
            lines, (letter, outputs) = [f"Output {drawing.problem.data.classes[number]}"], layer_contents(worked)[-1]
            if outputs is not None:
                lines.append(f"{letter}  {figure(float(outputs[number]), 6)}")
            draw_callout(painter, self.theme, self.anchor, lines, self.area)

    def _draw_travel(self, painter: QPainter, drawing: Drawing, moving: Travel) -> None:
        """Each dot is the term that its edge adds to a sum. Those that are written out keep their number."""
        ends, theme = drawing.geometry.ends(moving.edges), self.theme
        start, stop = (ends[:, 2:], ends[:, :2]) if moving.backwards else (ends[:, :2], ends[:, 2:])
        share = np.clip(self.progress * (moving.legs.max() + 1) - moving.legs, 0, 1)
        under_way, limit = (share > 0) & (share < 1), float(np.abs(moving.values).max()) or 1.0
        dots = markers.value_stamps(theme, 6 * theme.scale, drawing.ratio, theme.ink, sizes=True)
        shades = colours.levels(moving.values, -limit, limit, markers.VALUE_LEVELS)
        dots.stamp(painter, (start + share[:, None] * (stop - start))[under_way], shades[under_way])
        painter.setFont(tabular(theme.font(SMALL)))
        metrics, taken = QFontMetricsF(painter.font()), list[QRectF]()
        for edge in np.flatnonzero(moving.labelled & (share > 0)).tolist():
            text = figure(float(moving.values[edge]))
            x, y = (start[edge] + 0.27 * min(share[edge] * 2, 1) * (stop[edge] - start[edge])).tolist()
            box = QRectF(0, 0, metrics.horizontalAdvance(text) + theme.px(10), theme.px(20))
            box.moveCenter(QPointF(x, y))
            if box.width() < 0.5 * abs(stop[edge, 0] - start[edge, 0]) and not any(map(box.intersects, taken)):
                taken.append(box)
                fill_round(painter, box, theme.px(5), theme.well)
                painter.setPen(QColor(theme.ink))
                draw_text(painter, x, y, text, CENTRE)


class ColumnNames(Caption):
    """The line above the diagram that names each layer and what its neurons show."""

    def __init__(self, theme: Theme, diagram: FlowDiagram) -> None:
        super().__init__(theme)
        self._diagram = diagram

    def paint(self, painter: QPainter) -> None:
        frame, drawing = self._diagram.frame, self._diagram.drawing
        if not (frame and (worked := frame[WorkingRequest]) and drawing):
            return
        layers = drawing.geometry.layers
        room = layers[1].middle - layers[0].middle - self.theme.px(8)
        painter.setFont(self.theme.font(SMALL))
        for number, (content, _) in enumerate(layer_contents(worked)):
            name = layer_name(drawing.problem.network, number).capitalize()
            active = number == worked.stage.layer and not worked.stage.of_parameter
            painter.setPen(QColor(self.theme.ink if active and content else self.theme.muted))
            width = min(room, 2 * layers[number].middle, 2 * (self.width() - layers[number].middle))
            text = fitting(painter.font(), width, f"{name} · {content}" if content else name, content)
            draw_text(painter, layers[number].middle, self.height() / 2, text, CENTRE)
