"""The Train page's diagram: heatmaps, live values, editing, and the marks of a diagnosis."""

import math
from typing import Any

from PyQt6.QtGui import QPainter

from nnviz.analysis.edges import Parameter, edges_of
from nnviz.analysis.fields import Neuron, colour_ranges
from nnviz.analysis.pictures import Wiring
from nnviz.analysis.snapshot import Snapshot
from nnviz.arrays import Ints
from nnviz.gui.controller import Controller
from nnviz.gui.painting import draw_callout
from nnviz.gui.theme import Theme
from nnviz.gui.views.network.canvas import DiagramCanvas
from nnviz.gui.views.network.drawing import Drawing
from nnviz.gui.views.network.editor import Editor
from nnviz.gui.views.network.pointing import describe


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
        if snapshot.tiles:  # else it was taken for another page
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
            focus=target if isinstance(target, Neuron) else None, inspecting=isinstance(target, Parameter)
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
        if snapshot.probe:
            for layer, (values, (middle, reach)) in enumerate(zip(snapshot.probe, colour_ranges(problem), strict=True)):
                drawing.cells(painter, layer, values, reach, middle, answer=layer == len(problem.network.shapes))
        elif snapshot.tiles:
            drawing.tiles(painter, snapshot.tiles)
        if found := snapshot.diagnosis:
            drawing.warnings(painter, found.neurons)
        if selected and snapshot.options.silenced:
            drawing.cross_out(painter, selected)
        drawing.highlight(painter, [target for target in (selected, self.target) if target])
        drawing.biases(painter, wiring.values, self.limit)
        drawing.labels(painter)
        if self.target and not self.frozen:
            draw_callout(painter, self.theme, self.anchor, describe(snapshot, self.target), self.area)
