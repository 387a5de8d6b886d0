"""What the Train and Backprop diagrams share: layout, scale, and pointing with the mouse or the keys."""

import numpy as np
from PyQt6.QtCore import QEvent, QPointF, QSize, Qt, pyqtSignal
from PyQt6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QPainter

from nnviz.analysis.edges import Target
from nnviz.analysis.fields import Neuron
from nnviz.analysis.figures import calm_limit
from nnviz.analysis.frame import Frame
from nnviz.analysis.pictures import Wiring
from nnviz.arrays import Ints
from nnviz.widgets import colours
from nnviz.widgets.controller import Controller
from nnviz.widgets.network.drawing import Drawing
from nnviz.widgets.network.pointing import NAMES, moved_by_key
from nnviz.widgets.painting import draw_text, text_style
from nnviz.widgets.theme import SMALL, Theme
from nnviz.widgets.view import Canvas, fitting

FOOTER = 26


class DiagramCanvas(Canvas):
    """A canvas for a diagram of the network, in which the mouse or the keys can point at neurons and edges."""

    laid_out = pyqtSignal(object)  # the Drawing
    WIDE_CELLS = False
    HINTS: tuple[str, ...] = ()

    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__(theme, controller)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.frame: Frame | None = None
        self.wiring: Wiring | None = None
        self.drawing: Drawing | None = None
        self.target: Target | None = None  # pointed at
        self.anchor = QPointF()
        self.limit = 0.0

    def paint_network(self, painter: QPainter, drawing: Drawing, frame: Frame, wiring: Wiring) -> None:
        raise NotImplementedError

    def pointed(self) -> None:
        """`target` has been set."""
        raise NotImplementedError

    def activate(self) -> None:
        """`target` has been clicked."""
        raise NotImplementedError

    def reachable_edges(self, wiring: Wiring) -> Ints:
        return wiring.edges

    @property
    def frozen(self) -> bool:
        """While something is being edited, the pointer does not change the target."""
        return False

    @property
    def pointed_class(self) -> int | None:
        """One of many, if its output is the target."""
        drawing, target = self.drawing, self.target
        if drawing and drawing.many and isinstance(target, Neuron) and target.layer == len(drawing.geometry.layers) - 1:
            return target.index
        return None

    def lay_out(self) -> Drawing:
        problem = (self.frame.run if self.frame else self.controller.run).problem.origin
        size, ratio = self.size() - QSize(0, self.theme.px(FOOTER + 4)), self.devicePixelRatioF()
        if not self.drawing or (self.drawing.problem, self.drawing.size, self.drawing.ratio) != (problem, size, ratio):
            self.drawing = Drawing(self.theme, problem, size, ratio, self.WIDE_CELLS)
            self.laid_out.emit(self.drawing)
        return self.drawing

    def reshape(self) -> None:
        self.lay_out()
        super().reshape()

    def show_wiring(self, frame: Frame, wiring: Wiring) -> None:
        old, old_wiring, self.frame, self.wiring = self.frame, self.wiring, frame, wiring
        if not old or old.run.problem.origin is not frame.run.problem.origin:
            self.limit = 0.0
            self.reshape()
            self.point_at(None)
        elif old_wiring and old_wiring.shown != wiring.shown:
            self.limit = 0.0
        largest = float(np.nan_to_num(np.abs(wiring.values[wiring.edges]).max()))
        self.limit = calm_limit(self.limit, max(largest, 1.0) if wiring.shown == "weights" else largest or 1.0)
        self.update()

    def paint(self, painter: QPainter) -> None:
        if self.frame and self.wiring and self.drawing:
            self._draw_footer(painter, self.frame, self.wiring)
            self.paint_network(painter, self.drawing, self.frame, self.wiring)

    def _draw_footer(self, painter: QPainter, frame: Frame, wiring: Wiring) -> None:
        theme, network = self.theme, frame.run.problem.network
        y, bar = self.height() - theme.px(FOOTER) / 2, min(theme.px(150), self.width() / 7)
        table, ends = colours.size_table(theme), (-self.limit, self.limit)
        start = colours.draw_scale(painter, theme, self.width(), y, NAMES[wiring.shown], table, ends, bar)
        drawn, total, notes = len(wiring.edges), network.size - sum(network.widths[1:]), (*self.HINTS, "")
        if drawn < total:
            strongest = f"Strongest {drawn} of {total:,} edges"
            notes = (f"{strongest}. Click a neuron for its own.", strongest, f"Top {drawn} edges")
        if frame.run.problem.data.samples.picture and not self.WIDE_CELLS:
            pictured = f"First layer: each neuron's {NAMES[wiring.shown]}s, on its own scale."
            notes = (f"{pictured} {notes[-2]}." if drawn < total else pictured, pictured, *notes[-1:])
        text_style(painter, theme.font(SMALL), theme.muted)
        draw_text(painter, 0, y, fitting(painter.font(), start - theme.px(16), *theme.worded(*notes)))

    def point_at(self, target: Target | None, anchor: QPointF | None = None) -> None:
        if target and self.drawing:
            self.anchor = anchor or QPointF(*self.drawing.geometry.place(target).tolist())
        if target or self.target:
            self.update()
        self.target = target
        self.setCursor(Qt.CursorShape.PointingHandCursor if target else Qt.CursorShape.ArrowCursor)
        self.pointed()

    def mouseMoveEvent(self, event: QMouseEvent | None) -> None:
        assert event
        if self.wiring and self.drawing and not self.frozen:
            at, edges = event.position(), self.reachable_edges(self.wiring)
            self.point_at(self.drawing.geometry.target_at(np.array([at.x(), at.y()]), edges, self.theme.px(5)), at)

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        if window := self.window():
            window.setFocus()
        self.mouseMoveEvent(event)
        self.activate()

    def leaveEvent(self, event: QEvent | None) -> None:
        if not self.frozen:
            self.point_at(None)

    def focusInEvent(self, event: QFocusEvent | None) -> None:
        if self.frame:
            self.point_at(self.target or Neuron(1, 0))

    def focusOutEvent(self, event: QFocusEvent | None) -> None:
        self.leaveEvent(event)

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        assert event
        if not self.frame:
            return
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.activate()
        elif moved := moved_by_key(self.frame.run.problem.network, self.target or Neuron(1, 0), event):
            self.point_at(moved)
        else:
            event.ignore()
