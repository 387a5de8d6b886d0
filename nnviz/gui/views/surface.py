"""The 3D surface: drag to turn it, and use the wheel to zoom."""

from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
from PyQt6.QtCore import QLineF, QPointF, QRectF, Qt
from PyQt6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPixmap, QWheelEvent

from nnviz.analysis.figures import figure, ticks
from nnviz.analysis.plane import drawn, is_line, places, plane_of
from nnviz.analysis.relief import FLOOR, LIGHTS, TONES, Relief
from nnviz.analysis.snapshot import Snapshot
from nnviz.arrays import Array, Floats
from nnviz.gui import colours, markers
from nnviz.gui.controller import Controller
from nnviz.gui.painting import CENTRE, RIGHT, draw_text, pen
from nnviz.gui.theme import LIGHT, SMALL, Theme
from nnviz.gui.views.base import Canvas
from nnviz.training.problem import Problem

CORNERS = np.array([(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)])
KEY_MOVES = {
    Qt.Key.Key_Left.value: (-0.1, 0.0),
    Qt.Key.Key_Right.value: (0.1, 0.0),
    Qt.Key.Key_Up.value: (0.0, -0.1),
    Qt.Key.Key_Down.value: (0.0, 0.1),
}


@cache
def _lit_table(theme: Theme, classes: bool) -> Array:
    """A colour for each of the relief's codes. A lit thing is pale on any background."""
    background, theme = QColor(theme.card).rgb(), replace(theme, card=LIGHT.card)
    ramps = (
        [colours.ramp(theme, colour, 0.76) for colour in theme.classes] if classes else [colours.signed_table(theme)]
    )
    plain = np.array([ramp[np.linspace(0, len(ramp) - 1, TONES).round().astype(int)] for ramp in ramps])
    channels = plain.reshape(-1, 1, 1).view(np.uint8).astype(float)
    channels = channels + 0.2 * (170 - channels)  # so that the palest tone still catches the light
    lit = np.clip(channels * np.linspace(0.42, 1.1, LIGHTS)[:, None], 0, 255).astype(np.uint8)
    return np.append(np.uint32(background), lit.view(np.uint32).ravel() | np.uint32(0xFF000000))


class SurfaceCanvas(Canvas):
    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__(theme, controller)
        self.setAccessibleName("3D surface")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.snapshot: Snapshot | None = None
        self._picture, self._held = QPixmap(), QPointF()

    def wants(self, visible: bool) -> dict[str, Any]:
        return {"relief_pixels": self.pixels if visible else None}

    def display(self, snapshot: Snapshot) -> None:
        if snapshot.relief:
            if not (self.snapshot and self.snapshot.relief is snapshot.relief):
                table = _lit_table(self.theme, bool(snapshot.run.problem.data.classes))
                self._picture = colours.as_pixmap(table.take(snapshot.relief.codes))
            self.snapshot = snapshot
            self.update()

    def paint(self, painter: QPainter) -> None:
        if self.snapshot and (relief := self.snapshot.relief):
            painter.drawPixmap(self.area, self._picture, QRectF(self._picture.rect()))
            self._draw_axes(painter, self.snapshot.run.problem, relief)
            self._draw_points(painter, self.snapshot, relief)

    def _project(self, relief: Relief, spots: Any) -> Floats:
        return relief.camera.to_pixels(np.array(spots, float).reshape(-1, 3), (self.width(), self.height()))

    def _draw_points(self, painter: QPainter, snapshot: Snapshot, relief: Relief) -> None:
        """A class's points lie on the surface, and a regression's at their own heights."""
        problem, terrain = snapshot.run.problem, relief.terrain
        data, side, (low, high) = problem.data, len(terrain.height), terrain.ends
        for split in [data.test] * snapshot.options.test_points + [data.train]:
            answers = split.answers[drawn(split)]
            unit = plane_of(data).to_unit(places(data, split, drawn(split))) * (1, not is_line(data))
            column, row = np.clip((unit * (1, -1) + 1) / 2 * side, 0, side - 1).astype(int).T
            spots = np.column_stack(
                [unit, terrain.height[row, column] if data.classes else (answers - low) / (high - low)]
            )
            seen, radius = ~relief.hides(spots), 0.8 * markers.point_radius(self, len(data.train))
            markers.draw_points(
                painter, self, problem, self._project(relief, spots[seen]), answers[seen], radius, split is data.test
            )

    def _draw_axes(self, painter: QPainter, problem: Problem, relief: Relief) -> None:
        """Along the two edges that face the viewer, and up from the leftmost corner."""
        px, plane, columns = self.theme.px, plane_of(problem.data), problem.data.encoding.features.columns
        across, away = relief.camera.across_and_away(*CORNERS.T)
        front, left = CORNERS[away.argmin()], CORNERS[across.argmin()]
        painter.setFont(self.theme.font(SMALL))
        painter.setPen(pen(self.theme.muted))
        out = px(17) / relief.camera.unit((self.width(), self.height())) / max(np.sin(relief.camera.tilt), 0.5)
        for axis, name in enumerate(columns[:2]):
            values = ticks(*plane.bounds(axis), 4)
            along = [*((value - plane.centre[axis]) / plane.reach[axis] for value in values), 0.0]
            spots = np.full((len(along), 3), FLOOR)
            spots[:, axis], spots[:, 1 - axis] = along, front[1 - axis] * (1 + out)
            spots[-1, 1 - axis] = front[1 - axis] * (1 + 2.5 * out)
            labels = self._project(relief, spots)
            if len(values) > 1 and np.hypot(*(labels[1] - labels[0])) > px(26):  # else the edge is seen end on
                for (x, y), text in zip(labels.tolist(), [*(figure(value, 6) for value in values), name], strict=True):
                    draw_text(painter, x, y, text, CENTRE)
        (x, bottom), (_, top) = self._project(relief, [(*left, 0), (*left, 1)]).tolist()
        painter.drawLine(QLineF(x - 1, bottom, x - 1, top))
        low, high = relief.terrain.ends
        for share in (0, 0.5, 1) if bottom - top > px(50) else (1,):
            y = bottom + share * (top - bottom)
            painter.drawLine(QLineF(x - px(5), y, x - 1, y))
            draw_text(painter, x - px(8), y, figure(low + share * (high - low)), RIGHT)
        draw_text(painter, max(x - px(44), 0), top - px(24), relief.terrain.name)

    def _move(self, turn: float = 0.0, tilt: float = 0.0, zoom: float = 1.0) -> None:
        self.controller.look(camera=self.controller.options.camera.moved(turn, tilt, zoom))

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
        turn, tilt = KEY_MOVES.get(event.key(), (0.0, 0.0))
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._move(zoom=1 - tilt)
        else:
            self._move(turn, tilt)
        event.setAccepted(event.key() in KEY_MOVES)
