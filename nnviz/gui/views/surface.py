"""The 3D surface of a network's answers."""

from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
from PyQt6.QtCore import QRectF
from PyQt6.QtGui import QPainter, QPixmap

from nnviz.analysis.plane import drawn
from nnviz.analysis.relief import Relief
from nnviz.analysis.snapshot import Snapshot
from nnviz.arrays import Array
from nnviz.gui import colours, markers
from nnviz.gui.controller import Controller
from nnviz.gui.theme import LIGHT, Theme
from nnviz.gui.views.relief import ReliefCanvas, lit_table


@cache
def _table(theme: Theme, classes: int) -> Array:
    """A lit thing is pale on any background."""
    pale = replace(theme, card=LIGHT.card)
    ramps = [colours.ramp(pale, theme.class_colour(number), 0.76) for number in range(classes)]
    return lit_table(theme, ramps or [colours.signed_table(pale)])


class SurfaceCanvas(ReliefCanvas):
    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__(theme, controller)
        self.setAccessibleName("3D surface")
        self.snapshot: Snapshot | None = None
        self._picture = QPixmap()

    def wants(self, visible: bool) -> dict[str, Any]:
        return {"relief_pixels": self.pixels if visible else None}

    def display(self, snapshot: Snapshot) -> None:
        if snapshot.relief:
            if not (self.snapshot and self.snapshot.relief is snapshot.relief):
                table = _table(self.theme, len(snapshot.run.problem.data.classes))
                self._picture = colours.as_pixmap(table.take(snapshot.relief.codes))
            self.snapshot = snapshot
            self.update()

    def paint(self, painter: QPainter) -> None:
        if self.snapshot and (relief := self.snapshot.relief):
            painter.drawPixmap(self.area, self._picture, QRectF(self._picture.rect()))
            plane, (low, high) = relief.terrain.plane, relief.terrain.ends
            names = plane.names[: 1 if self.snapshot.run.problem.data.is_line else 2]
            self.draw_relief_axes(painter, relief, plane, names, lambda share: low + share * (high - low))
            self._draw_points(painter, self.snapshot, relief)

    def _draw_points(self, painter: QPainter, snapshot: Snapshot, relief: Relief) -> None:
        """A class's points lie on the surface, and a regression's at their own heights."""
        problem, terrain = snapshot.run.problem, relief.terrain
        data, (low, high) = problem.data, terrain.ends
        for split in [data.test] * snapshot.options.test_points + [data.train]:
            answers = split.answers[drawn(split)]
            unit = terrain.plane.to_unit(terrain.plane.places(split, drawn(split))) * (1, not data.is_line)
            spots = (
                terrain.on_surface(unit) if data.classes else np.column_stack([unit, (answers - low) / (high - low)])
            )
            seen, radius = ~relief.hides(spots), 0.8 * markers.point_radius(self, len(data.train))
            markers.draw_points(
                painter, self, problem, self.project(relief, spots[seen]), answers[seen], radius, split is data.test
            )
