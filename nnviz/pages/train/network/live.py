"""The Train page's diagram: heatmaps, live values, editing, and the marks of a diagnosis."""

import math

from PyQt6.QtGui import QPainter

from nnviz.analysis.edges import Parameter, Target, edges_of, neuron_name
from nnviz.analysis.fields import Neuron, colour_ranges
from nnviz.analysis.figures import figure
from nnviz.analysis.frame import Frame, Requests
from nnviz.analysis.pictures import ProbeRequest, Wiring
from nnviz.analysis.view_state import MapState
from nnviz.arrays import Floats, Ints
from nnviz.pages.train.compute.images import ForwardPass, ForwardPassRequest
from nnviz.pages.train.compute.pictures import TilesRequest, WiringRequest
from nnviz.pages.train.network.editor import Editor
from nnviz.pages.train.state import TrainState
from nnviz.widgets.colours import ink_pixels
from nnviz.widgets.controller import Controller
from nnviz.widgets.network.canvas import DiagramCanvas
from nnviz.widgets.network.drawing import Drawing
from nnviz.widgets.network.pointing import NAMES, describe_parameter
from nnviz.widgets.network.tiles import weight_pixels
from nnviz.widgets.painting import draw_callout
from nnviz.widgets.theme import Theme


class LiveDiagram(DiagramCanvas):
    """The diagram of the network as it trains, in which neurons can be inspected and weights edited."""

    HINTS = ("Click a neuron to inspect it, or an edge or a bias dot to edit it.", "Click a neuron, edge or dot.")

    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__(theme, controller)
        self.setAccessibleName("Network diagram")
        self.editor = Editor(theme, controller, self)

    def reshape(self) -> None:
        self.editor.hide()
        super().reshape()

    def requests(self) -> Requests:
        state, axes = self.controller.views[TrainState], self.controller.views[MapState].axes
        tile = max(layer.tile for layer in self.drawing.geometry.layers) if self.drawing else 0
        tiles = TilesRequest(math.ceil(tile * self.devicePixelRatioF()), axes, state.switched_off)
        return [WiringRequest(state.edges, state.inspecting), tiles, ForwardPassRequest(state)]

    def display(self, frame: Frame) -> None:
        has_neurons = frame[TilesRequest] or frame[ForwardPassRequest]  # else it was made for another page
        if (wiring := frame[WiringRequest]) and has_neurons:
            self.show_wiring(frame, wiring)

    @property
    def frozen(self) -> bool:
        return self.editor.isVisible()

    @property
    def _selected(self) -> Neuron | None:
        selected = self.frame.views[TrainState].selected if self.frame else None
        return selected if selected and self.drawing and selected.fits(self.drawing.problem.network) else None

    def reachable_edges(self, wiring: Wiring) -> Ints:
        assert self.drawing
        return edges_of(self.drawing.problem.network, wiring.values, self._selected) if self._selected else wiring.edges

    def pointed(self) -> None:
        target = self.target
        focus = target if isinstance(target, Neuron) else None
        self.controller.set_view(focus=focus, inspecting=isinstance(target, Parameter), lit_class=self.pointed_class)

    def activate(self) -> None:
        if isinstance(self.target, Parameter) and self.frame:
            self.editor.edit(self.frame.run, self.target, self.anchor.toPoint())
            self.update()
        else:
            fresh = self.target if isinstance(self.target, Neuron) and self.target != self._selected else None
            self.controller.select(fresh)

    def paint_network(self, painter: QPainter, drawing: Drawing, frame: Frame, wiring: Wiring) -> None:
        problem, selected = frame.run.problem, self._selected
        neuron = self.target if isinstance(self.target, Neuron) else selected
        drawing.edges(painter, wiring.edges, wiring.values, self.limit, faded=neuron is not None)
        if neuron:
            drawing.edges(painter, edges_of(problem.network, wiring.values, neuron), wiring.values, self.limit)
        if forward := frame[ForwardPassRequest]:
            self._draw_forward(painter, drawing, forward, wiring)
        elif layers := frame[ProbeRequest]:
            self._draw_values(painter, drawing, layers, 0)
        elif tiles := frame[TilesRequest]:
            drawing.tiles(painter, tiles)
        if found := frame.diagnosis:
            drawing.warnings(painter, found.neurons)
        if selected and frame.views[TrainState].silenced:
            drawing.cross_out(painter, selected)
        drawing.highlight(painter, [target for target in (selected, self.target) if target])
        drawing.biases(painter, wiring.values, self.limit)
        drawing.labels(painter, frame.lit_class)
        if self.target and not self.frozen:
            draw_callout(painter, self.theme, self.anchor, describe(frame, self.target), self.area)
            if forward and isinstance(self.target, Neuron) and self.target.layer == 1:
                self._draw_enlarged(painter, drawing, self.target, wiring)

    def _draw_values(self, painter: QPainter, drawing: Drawing, layers: list[Floats], first: int) -> None:
        for layer, (middle, reach) in list(enumerate(colour_ranges(drawing.problem)))[first:]:
            drawing.cells(painter, layer, layers[layer], reach, middle, answer=layer == len(layers) - 1)

    def _draw_forward(self, painter: QPainter, drawing: Drawing, forward: ForwardPass, wiring: Wiring) -> None:
        drawing.image(painter, ink_pixels(self.theme, forward.image))
        drawing.weight_images(painter, wiring.values)
        self._draw_values(painter, drawing, forward.layers, 2)

    def _draw_enlarged(self, painter: QPainter, drawing: Drawing, neuron: Neuron, wiring: Wiring) -> None:
        """In place of the image."""
        pixels = weight_pixels(self.theme, drawing.problem, wiring.values, slice(neuron.index, neuron.index + 1))
        drawing.image(painter, pixels[0])


def describe(frame: Frame, target: Target) -> list[str]:
    """What the diagram says about the thing that is pointed at."""
    problem, wiring = frame.run.problem, frame[WiringRequest]
    forward, tiles = frame[ForwardPassRequest], frame[TilesRequest]
    assert wiring
    if isinstance(target, Parameter):
        return describe_parameter(problem, wiring, target)
    name = neuron_name(problem, target)
    if not target.layer:
        if forward:
            return [name.capitalize(), f"ink  {figure(float(forward.image[target.index]))}"]
        if not (scaling := problem.data.encoding.inputs):
            return [f"Input {name}, as it is"]
        mean, spread = float(scaling.mean[target.index]), float(scaling.spread[target.index])
        formula = f"({name} {'−' if mean >= 0 else '+'} {figure(abs(mean), 6)}) / {figure(spread, 6)}"
        return [f"Input {name}, standardized", formula]
    bias = float(frame.run.latest.parameters[Parameter(target, None).index(problem.network)])
    lines = [name[0].upper() + name[1:], f"bias  {figure(bias, 6, zeros=True)}"]
    if forward:
        lines.append(f"for this image  {figure(float(forward.layers[target.layer][target.index]), 4, zeros=True)}")
        weights, _ = problem.network.weights_and_biases(wiring.values)[target.layer - 1]
        what, values = f"{NAMES[wiring.shown]}s", weights[target.index]
    else:
        assert tiles
        what, values = "values", tiles[target.layer][target.index]
    lines.append(f"{what}  {figure(float(values.min()), zeros=True)} to {figure(float(values.max()), zeros=True)}")
    if target.layer == len(problem.network.shapes) and (scaling := problem.data.encoding.target):
        mean, spread = scaling.mean.item(), scaling.spread.item()
        lines.append(f"in own units: sum × {figure(spread, 6)} {'+' if mean >= 0 else '−'} {figure(abs(mean), 6)}")
    return lines
