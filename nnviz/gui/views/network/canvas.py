"""The live diagram, and pointing at it with the mouse or the keys."""

import math
from typing import Any

import numpy as np
from PyQt6.QtCore import QEvent, QLineF, QPointF, QRectF, QSize, Qt, pyqtSignal
from PyQt6.QtGui import QColor, QFocusEvent, QKeyEvent, QMouseEvent, QPainter

from nnviz.analysis.edges import Parameter, edges_of
from nnviz.analysis.fields import Neuron
from nnviz.analysis.figures import calm_limit
from nnviz.analysis.snapshot import Snapshot
from nnviz.arrays import Floats, Ints
from nnviz.gui import colours
from nnviz.gui.controller import Controller
from nnviz.gui.painting import draw_callout, draw_text, pen
from nnviz.gui.theme import SMALL, Theme
from nnviz.gui.views.base import Canvas, fitting
from nnviz.gui.views.network.drawing import Drawing
from nnviz.gui.views.network.editor import Editor
from nnviz.gui.views.network.pointing import Target, describe, moved_by_key

FOOTER = 26
NAMES = {"weights": "weight", "gradients": "next gradient", "updates": "next update"}


class NetworkCanvas(Canvas):
    laid_out = pyqtSignal(object)  # the Drawing

    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__(theme, controller)
        self.setAccessibleName("Network diagram")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.snapshot: Snapshot | None = None
        self.drawing: Drawing | None = None
        self.target: Target | None = None  # pointed at
        self.selected: Neuron | None = None  # clicked: its edges are singled out
        self.limit = 0.0
        self.editor = Editor(theme, controller, self)
        self._anchor = QPointF()

    def wants(self, visible: bool) -> dict[str, Any]:
        self._lay_out()
        tile = max(layer.tile for layer in self.drawing.geometry.layers) if self.drawing else 32
        return {"tile_pixels": math.ceil(tile * self.devicePixelRatioF()) if visible else 0}

    def _lay_out(self) -> None:
        problem = (self.snapshot.run if self.snapshot else self.controller.run).problem
        size, ratio = self.size() - QSize(0, self.theme.px(FOOTER + 4)), self.devicePixelRatioF()
        if not self.drawing or (self.drawing.problem, self.drawing.size, self.drawing.ratio) != (problem, size, ratio):
            self.drawing = Drawing(self.theme, problem, size, ratio)
            self.laid_out.emit(self.drawing)

    def display(self, snapshot: Snapshot) -> None:
        if not snapshot.diagram:
            return
        old, self.snapshot = self.snapshot, snapshot
        if not old or old.run.problem is not snapshot.run.problem:
            self.selected, self.limit = None, 0.0
            self.editor.hide()
            self.point_at(None)
            self.controller.look(**self.wants(True))
        elif old.options.edges != snapshot.options.edges:
            self.limit = 0.0
        largest = float(np.nan_to_num(np.abs(self._values[snapshot.diagram.edges]).max()))
        self.limit = calm_limit(self.limit, max(largest, 1.0 if snapshot.options.edges == "weights" else 1e-30))
        self.update()

    @property
    def _values(self) -> Floats:
        assert self.snapshot
        assert self.snapshot.diagram
        return self.snapshot.diagram.quantities[self.snapshot.options.edges]

    def _singled_out(self, snapshot: Snapshot) -> Ints | None:
        neuron = self.target if isinstance(self.target, Neuron) else self.selected
        return edges_of(snapshot.run.problem.network, self._values, neuron) if neuron else None

    def paint(self, painter: QPainter) -> None:
        snapshot, drawing = self.snapshot, self.drawing
        if not (snapshot and snapshot.diagram and drawing):
            return
        own = self._singled_out(snapshot)
        drawing.edges(painter, snapshot.diagram.edges, self._values, self.limit, faded=own is not None)
        if own is not None:
            drawing.edges(painter, own, self._values, self.limit)
        drawing.tiles(painter, snapshot.diagram.tiles)
        for target in {self.selected, self.target} - {None}:
            assert target
            self._draw_highlight(painter, drawing, target)
        drawing.biases(painter, self._values, self.limit)
        drawing.labels(painter)
        self._draw_footer(painter, snapshot, len(snapshot.diagram.edges))
        if self.target and not self.editor.isVisible():
            draw_callout(painter, self.theme, self._anchor, describe(snapshot, self.target), self.area)

    def _draw_highlight(self, painter: QPainter, drawing: Drawing, target: Target) -> None:
        geometry = drawing.geometry
        painter.setPen(pen(self.theme.ink, 2.5 * self.theme.scale))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        centre = QPointF(*geometry.place(target).tolist())
        if isinstance(target, Neuron):
            half = geometry.layers[target.layer].tile / 2 + 1
            painter.drawRoundedRect(
                QRectF(centre - QPointF(half, half), centre + QPointF(half, half)), half / 4, half / 4
            )
        elif target.source is None:
            radius = geometry.layers[target.neuron.layer].bias_radius + 1.5
            painter.drawEllipse(centre, radius, radius)
        else:
            painter.drawLine(QLineF(*geometry.ends(np.array([target.index(geometry.network)]))[0].tolist()))

    def _draw_footer(self, painter: QPainter, snapshot: Snapshot, drawn: int) -> None:
        theme, network = self.theme, snapshot.run.problem.network
        y, bar = self.height() - theme.px(FOOTER) / 2, min(theme.px(150), self.width() / 7)
        table, name = colours.size_table(theme), NAMES[snapshot.options.edges]
        start = colours.draw_scale(painter, theme, self.width(), y, name, table, (-self.limit, self.limit), bar)
        total = network.size - sum(network.widths[1:])
        notes = (
            "Point at anything for its value. Click an edge or a bias dot to edit it.",
            "Click an edge or a dot to edit it.",
            "",
        )
        if drawn < total:
            notes = (
                f"The strongest {drawn} of {total:,} edges. Click a neuron for its own.",
                f"Strongest {drawn} of {total:,} edges",
                f"Top {drawn} edges",
            )
        painter.setFont(theme.font(SMALL))
        painter.setPen(QColor(theme.muted))
        draw_text(painter, 0, y, fitting(painter.font(), start - theme.px(16), *notes))

    def point_at(self, target: Target | None, anchor: QPointF | None = None) -> None:
        if target and self.drawing:
            self._anchor = anchor or QPointF(*self.drawing.geometry.place(target).tolist())
        if target or self.target:
            self.update()
        self.target = target
        self.setCursor(Qt.CursorShape.PointingHandCursor if target else Qt.CursorShape.ArrowCursor)
        self.controller.look(
            focus=target if isinstance(target, Neuron) else None, inspecting=isinstance(target, Parameter)
        )

    def mouseMoveEvent(self, event: QMouseEvent | None) -> None:
        assert event
        if self.snapshot and self.snapshot.diagram and self.drawing and not self.editor.isVisible():
            network, position = self.snapshot.run.problem.network, event.position()
            edges = edges_of(network, self._values, self.selected) if self.selected else self.snapshot.diagram.edges
            target = self.drawing.geometry.target_at(np.array([position.x(), position.y()]), edges, self.theme.px(5))
            self.point_at(target, position)

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        self.editor.clearFocus()
        self.mouseMoveEvent(event)
        self._activate()

    def _activate(self) -> None:
        if isinstance(self.target, Parameter) and self.snapshot:
            self.editor.edit(self.snapshot.run, self.target, self._anchor.toPoint())
        else:
            self.selected = self.target if isinstance(self.target, Neuron) and self.target != self.selected else None
        self.update()

    def leaveEvent(self, event: QEvent | None) -> None:
        if not self.editor.isVisible():
            self.point_at(None)

    def focusInEvent(self, event: QFocusEvent | None) -> None:
        if self.snapshot:
            self.point_at(self.target or Neuron(1, 0))

    def focusOutEvent(self, event: QFocusEvent | None) -> None:
        self.leaveEvent(event)

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        assert event
        if not self.snapshot:
            return
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._activate()
        elif moved := moved_by_key(self.snapshot.run.problem.network, self.target or Neuron(1, 0), event):
            self.point_at(moved)
        else:
            event.ignore()
