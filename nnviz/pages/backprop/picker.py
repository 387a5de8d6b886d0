"""The small map on which a point is picked, and on which the perceptron's line moves."""

import numpy as np
from PyQt6.QtCore import QLineF, QPointF, Qt
from PyQt6.QtGui import QColor, QMouseEvent, QPainter

from nnviz.analysis.frame import Requests
from nnviz.analysis.plane import Plane, drawn
from nnviz.arrays import Floats
from nnviz.data.dataset import MAX_POINTS
from nnviz.pages.backprop.actions import follow
from nnviz.pages.backprop.compute.flow import perceptron_line
from nnviz.pages.backprop.compute.requests import WorkingRequest
from nnviz.pages.backprop.state import BackpropState
from nnviz.widgets import markers
from nnviz.widgets.map import MapCanvas
from nnviz.widgets.painting import CENTRE, draw_text, pen, polygon, text_style
from nnviz.widgets.theme import TITLE


class PointPicker(MapCanvas):
    """A map on which a click chooses a training point. It also draws a perceptron's boundary."""

    progress = 1.0  # of the line's move

    def requests(self) -> Requests:
        return [self.map_request(), WorkingRequest(self.controller.views[BackpropState].walk)]

    def paint(self, painter: QPainter) -> None:
        super().paint(painter)
        if not (self.frame and self.map and (worked := self.frame[WorkingRequest])):
            return
        data, plane, trace = self.frame.run.problem.data, self.map.plane, worked.point.trace
        if (old := perceptron_line(trace.run, trace.before.parameters)) is not None:
            new = perceptron_line(trace.run, trace.learner.parameters)
            assert new is not None
            longest = max(np.hypot(*old[:2]), np.hypot(*new[:2]), 1e-12)
            if worked.stage.kind in ("rule", "update"):
                self._draw_line(painter, plane, old, longest, faint=True)
                old = old + self.progress * (new - old)
            self._draw_line(painter, plane, old, longest, faint=False)
        radius, size = markers.point_radius(self, len(data.train)), (self.width(), self.height())
        ringed = trace.rows[: MAX_POINTS * (len(trace.rows) < len(data.train) or len(trace.rows) < 10)]  # but never all
        pixels = plane.to_pixels(plane.places(data.train, np.append(ringed, worked.point.row)), *size)
        ring = markers.ring_stamp(self.theme, radius * 1.3 + 2, self.devicePixelRatioF())
        ring.stamp(painter, pixels[:-1], np.zeros(len(pixels) - 1))
        painter.setPen(pen(self.theme.accent, 4 * self.theme.scale))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawEllipse(QPointF(*pixels[-1].tolist()), radius * 1.3 + 8, radius * 1.3 + 8)
        self._pointing.paint(painter)

    def _draw_line(self, painter: QPainter, plane: Plane, line: Floats, longest: float, faint: bool) -> None:
        """The boundary, and the weight vector standing on it. `line` is a, b, c of a x + b y + c = 0."""
        if not (length := float(np.hypot(*line[:2]))):
            return
        half, theme = np.array([self.width(), -self.height()]) / 2, self.theme
        slope = line[:2] * np.array(plane.reach) / half  # per pixel
        normal = slope / np.hypot(*slope)
        foot = np.abs(half) - normal * float(np.clip((line[:2] @ plane.centre + line[2]) / np.hypot(*slope), -1e4, 1e4))
        along = np.array([-normal[1], normal[0]])
        tip = foot + normal * (0.3 * min(self.width(), self.height()) * length / longest)
        colour = theme.muted if faint else theme.ink
        style = Qt.PenStyle.DashLine if faint else Qt.PenStyle.SolidLine
        painter.setPen(pen(colour, (1.5 if faint else 3) * theme.scale, style))
        reach = along * (self.width() + self.height())
        painter.drawLine(QLineF(*(foot - reach).tolist(), *(foot + reach).tolist()))
        painter.drawLine(QLineF(*foot.tolist(), *tip.tolist()))
        head = theme.px(7)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colour))
        painter.drawPolygon(polygon(np.array([tip + 2 * head * normal, tip + head * along, tip - head * along])))
        if not faint:
            text_style(painter, theme.font(TITLE), colour)
            x, y = (tip + 2.4 * head * along).tolist()
            draw_text(painter, x, y, "w", CENTRE)

    def mouseMoveEvent(self, event: QMouseEvent | None) -> None:
        """Here the pointer picks a point, and probes nothing."""
        assert event
        self.controller.set_view(lit_class=self._pointing.move(event.position()))

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        assert event
        if self.frame and self.map and (worked := self.frame[WorkingRequest]):
            data, at = self.frame.run.problem.data, (event.position().x(), event.position().y())
            rows = np.append(worked.point.trace.rows, np.arange(len(data.train))[drawn(data.train)])
            plane = self.map.plane
            pixels = plane.to_pixels(plane.places(data.train, rows), self.width(), self.height())
            row = int(rows[np.hypot(*(pixels - at).T).argmin()])
            self.controller.set_view(walk=follow(worked, self.controller.views[BackpropState].walk, row))
