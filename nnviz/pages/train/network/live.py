"""The Train page's diagram: heatmaps, live values, editing, and the marks of a diagnosis."""

import math
from typing import Any

from PyQt6.QtGui import QPainter

from nnviz.analysis.edges import Parameter, edges_of
from nnviz.analysis.fields import Neuron, colour_ranges
from nnviz.analysis.images import Sight
from nnviz.analysis.pictures import Wiring
from nnviz.analysis.snapshot import Snapshot
from nnviz.arrays import Floats, Ints
from nnviz.pages.train.network.editor import Editor
from nnviz.widgets.colours import ink_pixels
from nnviz.widgets.controller import Controller
from nnviz.widgets.network.canvas import DiagramCanvas
from nnviz.widgets.network.drawing import Drawing
from nnviz.widgets.network.pointing import describe
from nnviz.widgets.network.tiles import weight_pixels
from nnviz.widgets.painting import draw_callout
from nnviz.widgets.theme import Theme


class LiveDiagram(DiagramCanvas):
    HINTS = ("Click a neuron to inspect it, or an edge or a bias dot to edit it.", "Click a neuron, edge or dot.")

    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__(theme, controller)
        self.setAccessibleName("Network diagram")
        self.editor = Editor(theme, controller, self)

    def wants(self, visible: bool) -> dict[str, Any]:
        self.editor.hide()
        tile = max(layer.tile for layer in self.lay_out().geometry.layers)
        return {"tile_pixels": math.ceil(tile * self.devicePixelRatioF()) if visible else 0}

    def display(self, snapshot: Snapshot) -> None:
        if snapshot.tiles or snapshot.sight:  # else it was taken for another page
            super().display(snapshot)

    @property
    def frozen(self) -> bool:
        return self.editor.isVisible()

    @property
    def _selected(self) -> Neuron | None:
        selected = self.snapshot.options.selected if self.snapshot else None
        return selected if selected and self.drawing and selected.fits(self.drawing.problem.network) else None

    def reachable_edges(self, wiring: Wiring) -> Ints:
        assert self.drawing
        return edges_of(self.drawing.problem.network, wiring.values, self._selected) if self._selected else wiring.edges

    def pointed(self) -> None:
        target = self.target
        self.controller.look(
            focus=target if isinstance(target, Neuron) else None,
            inspecting=isinstance(target, Parameter),
            lit_class=self.pointed_class,
        )

    def activate(self) -> None:
        if isinstance(self.target, Parameter) and self.snapshot:
            self.editor.edit(self.snapshot.run, self.target, self.anchor.toPoint())
            self.update()
        else:
            fresh = self.target if isinstance(self.target, Neuron) and self.target != self._selected else None
            self.controller.select(fresh)

    def paint_network(self, painter: QPainter, drawing: Drawing, snapshot: Snapshot, wiring: Wiring) -> None:
        problem, selected = snapshot.run.problem, self._selected
        neuron = self.target if isinstance(self.target, Neuron) else selected
        drawing.edges(painter, wiring.edges, wiring.values, self.limit, faded=neuron is not None)
        if neuron:
            drawing.edges(painter, edges_of(problem.network, wiring.values, neuron), wiring.values, self.limit)
        if snapshot.sight:
            self._draw_sight(painter, drawing, snapshot.sight, wiring)
        elif snapshot.probe:
            self._draw_values(painter, drawing, snapshot.probe, 0)
        elif snapshot.tiles:
            drawing.tiles(painter, snapshot.tiles)
        if found := snapshot.diagnosis:
            drawing.warnings(painter, found.neurons)
        if selected and snapshot.options.silenced:
            drawing.cross_out(painter, selected)
        drawing.highlight(painter, [target for target in (selected, self.target) if target])
        drawing.biases(painter, wiring.values, self.limit)
        drawing.labels(painter, snapshot.lit_class)
        if self.target and not self.frozen:
            draw_callout(painter, self.theme, self.anchor, describe(snapshot, self.target), self.area)
            if snapshot.sight and isinstance(self.target, Neuron) and self.target.layer == 1:
                self._draw_enlarged(painter, drawing, self.target, wiring)

    def _draw_values(self, painter: QPainter, drawing: Drawing, layers: list[Floats], first: int) -> None:
        for layer, (middle, reach) in list(enumerate(colour_ranges(drawing.problem)))[first:]:
            drawing.cells(painter, layer, layers[layer], reach, middle, answer=layer == len(layers) - 1)

    def _draw_sight(self, painter: QPainter, drawing: Drawing, sight: Sight, wiring: Wiring) -> None:
        drawing.image(painter, ink_pixels(self.theme, sight.image))
        drawing.weight_images(painter, wiring.values)
        self._draw_values(painter, drawing, sight.layers, 2)

    def _draw_enlarged(self, painter: QPainter, drawing: Drawing, neuron: Neuron, wiring: Wiring) -> None:
        """In place of the image."""
        pixels = weight_pixels(self.theme, drawing.problem, wiring.values, slice(neuron.index, neuron.index + 1))
        drawing.image(painter, pixels[0])
