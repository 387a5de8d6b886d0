"""A canvas for a landscape in relief: drag to turn it, and use the wheel to zoom."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from PyQt6.QtCore import QLineF, QPointF, Qt
from PyQt6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QWheelEvent

from nnviz.analysis.figures import figure, ticks
from nnviz.analysis.plane import Plane
from nnviz.analysis.relief import FLOOR, LIGHTS, TONES, Relief
from nnviz.analysis.view_state import SharedState
from nnviz.arrays import Array, Floats
from nnviz.widgets.controller import Controller
from nnviz.widgets.painting import CENTRE, RIGHT, draw_text, pen
from nnviz.widgets.theme import SMALL, Theme
from nnviz.widgets.view import ARROWS, Canvas

CORNERS = np.array([(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)])


def lit_table(theme: Theme, ramps: Sequence[Array]) -> Array:
    """A colour for each of the relief's codes, from one ramp of tones per class."""
    plain = np.array([ramp[np.linspace(0, len(ramp) - 1, TONES).round().astype(int)] for ramp in ramps])
    channels = plain.reshape(-1, 1, 1).view(np.uint8).astype(float)
    channels = channels + 0.2 * (170 - channels)  # so that the palest tone still catches the light
    lit = np.clip(channels * np.linspace(0.42, 1.1, LIGHTS)[:, None], 0, 255).astype(np.uint8)
    return np.append(np.uint32(QColor(theme.card).rgb()), lit.view(np.uint32).ravel() | np.uint32(0xFF000000))


class ReliefCanvas(Canvas):
    """A canvas for a 3D surface, which the user drags to turn and scrolls to zoom."""

    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__(theme, controller)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self._held = QPointF()

    def project(self, relief: Relief, spots: Any) -> Floats:
        return relief.camera.to_pixels(np.array(spots, float).reshape(-1, 3), (self.width(), self.height()))

    def draw_relief_axes(
        self, painter: QPainter, relief: Relief, plane: Plane, names: Sequence[str], height: Callable[[float], float]
    ) -> None:
        """Along the two edges that face the viewer, and up from the leftmost corner."""
        px = self.theme.px
        across, away = relief.camera.across_and_away(*CORNERS.T)
        front, left = CORNERS[away.argmin()], CORNERS[across.argmin()]
        painter.setFont(self.theme.font(SMALL))
        painter.setPen(pen(self.theme.muted))
        out = px(17) / relief.camera.unit((self.width(), self.height())) / max(np.sin(relief.camera.tilt), 0.5)
        for axis, name in enumerate(names[:2]):
            values = ticks(*plane.bounds(axis), 4)
            along = [*((value - plane.centre[axis]) / plane.reach[axis] for value in values), 0.0]
            spots = np.full((len(along), 3), FLOOR)
            spots[:, axis], spots[:, 1 - axis] = along, front[1 - axis] * (1 + out)
            spots[-1, 1 - axis] = front[1 - axis] * (1 + 2.5 * out)
            labels = self.project(relief, spots)
            if len(values) > 1 and np.hypot(*(labels[1] - labels[0])) > px(26):  # else the edge is seen end on
                for (x, y), text in zip(labels.tolist(), [*(figure(value, 6) for value in values), name], strict=True):
                    draw_text(painter, x, y, text, CENTRE)
        (x, bottom), (_, top) = self.project(relief, [(*left, 0), (*left, 1)]).tolist()
        painter.drawLine(QLineF(x - 1, bottom, x - 1, top))
        for share in (0, 0.5, 1) if bottom - top > px(50) else (1,):
            y = bottom + share * (top - bottom)
            painter.drawLine(QLineF(x - px(5), y, x - 1, y))
            draw_text(painter, x - px(8), y, figure(height(share)), RIGHT)
        draw_text(painter, max(x - px(44), 0), top - px(24), relief.terrain.name)

    def _move(self, turn: float = 0.0, tilt: float = 0.0, zoom: float = 1.0) -> None:
        self.controller.set_view(camera=self.controller.views[SharedState].camera.moved(turn, tilt, zoom))

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        assert event
        self._held = event.position()

    def mouseMoveEvent(self, event: QMouseEvent | None) -> None:
        assert event
        if event.buttons():
            moved, self._held = (event.position() - self._held) * (4 / self.width()), event.position()
            self._move(moved.x(), moved.y())

    def wheelEvent(self, event: QWheelEvent | None) -> None:
        assert event
        self._move(zoom=1.001 ** event.angleDelta().y())

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        assert event
        turn, tilt = (0.1 * way for way in ARROWS.get(event.key(), (0, 0)))
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._move(zoom=1 - tilt)
        else:
            self._move(turn, tilt)
        event.setAccepted(event.key() in ARROWS)
