"""The 3D surface of a network's answers."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
from PyQt6.QtCore import QEvent, QPointF, QRectF
from PyQt6.QtGui import QMouseEvent, QPainter, QPixmap

from nnviz.analysis.frame import Frame, Requests
from nnviz.analysis.naming import NO_CLASS
from nnviz.analysis.plane import drawn
from nnviz.analysis.relief import TONES, Relief, classes_of, tones_of
from nnviz.analysis.view_state import MapState, SharedState
from nnviz.arrays import Array, Floats
from nnviz.data.source import FEW_CLASSES
from nnviz.pages.train.compute.pictures import ReliefRequest, TerrainRequest
from nnviz.pages.train.state import TrainState
from nnviz.widgets import colours, markers
from nnviz.widgets.class_names import PALEST_NAMED, RegionNames, draw_names
from nnviz.widgets.class_pointer import ClassPointer, cell_at
from nnviz.widgets.controller import Controller
from nnviz.widgets.relief import ReliefCanvas, lit_table
from nnviz.widgets.theme import DIMMED, LIGHT, Theme

DEPTH = 0.76


@lru_cache(maxsize=8)
def _table(theme: Theme, classes: int, depth: float) -> Array:
    """A lit thing is pale on any background."""
    pale = replace(theme, card=LIGHT.card)
    ramps = [colours.ramp(pale, theme.class_colour(number), depth) for number in range(classes)]
    return lit_table(theme, ramps or [colours.signed_table(pale)])


def _pixels(theme: Theme, relief: Relief, classes: int, lit: int | None) -> Array:
    pixels = _table(theme, classes, DEPTH).take(relief.codes)
    if lit is None:
        return pixels
    return np.where(classes_of(relief.codes) == lit, pixels, _table(theme, classes, DEPTH * DIMMED).take(relief.codes))


class SurfaceCanvas(ReliefCanvas):
    """The network's output drawn as a 3D surface, with the points on it."""

    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__(theme, controller)
        self.setAccessibleName("3D surface")
        self.frame: Frame | None = None
        self._picture, self._pointing = QPixmap(), ClassPointer(self, self._region_at)
        self._names = RegionNames(theme, controller)
        self.name_places: dict[int, Floats] = {}

    def requests(self) -> Requests:
        views = self.controller.views
        terrain = TerrainRequest(views[TrainState].relief_class, views[MapState].axes, views[TrainState].switched_off)
        return [terrain, ReliefRequest(terrain, views[SharedState].camera, self.pixels)]

    def display(self, frame: Frame) -> None:
        if relief := frame[ReliefRequest]:
            old, self.frame, classes = self.frame, frame, frame.run.problem.data.classes
            if not (old and old[ReliefRequest] is relief and old.lit_class == frame.lit_class):
                lit = frame.lit_class if self._shows_regions(frame) else None
                self._picture = colours.as_pixmap(_pixels(self.theme, relief, len(classes), lit))
                self.name_places = self._place_names(classes, relief) if self._shows_regions(frame) else {}
            if self._pointing.lets_go():
                self.controller.set_view(lit_class=None)
            self.update()

    @staticmethod
    def _shows_regions(frame: Frame) -> bool:
        """Whether it is coloured by the predicted class among many, and not by one class's output."""
        classes = len(frame.run.problem.data.classes)
        return classes > FEW_CLASSES and frame.views[TrainState].relief_class not in range(classes)

    def _place_names(self, classes: tuple[str, ...], relief: Relief) -> dict[int, Floats]:
        codes = self._names.sample(relief.codes, self.area, self.area)
        winners = np.where(tones_of(codes) > PALEST_NAMED * TONES, classes_of(codes), NO_CLASS)
        return self._names.places(classes, winners, self.area)

    def mouseMoveEvent(self, event: QMouseEvent | None) -> None:
        assert event
        super().mouseMoveEvent(event)
        self.controller.set_view(lit_class=self._pointing.move(None if event.buttons() else event.position()))

    def _region_at(self, at: QPointF) -> int:
        if self.frame and (relief := self.frame[ReliefRequest]) and self._shows_regions(self.frame):
            return int(classes_of(np.array(cell_at(relief.codes, self.area, at))))
        return NO_CLASS

    def leaveEvent(self, event: QEvent | None) -> None:
        self.controller.set_view(lit_class=self._pointing.move(None))

    def paint(self, painter: QPainter) -> None:
        if self.frame and (relief := self.frame[ReliefRequest]):
            painter.drawPixmap(self.area, self._picture, QRectF(self._picture.rect()))
            plane, (low, high) = relief.terrain.plane, relief.terrain.ends
            names = plane.names[: 1 if self.frame.run.problem.data.is_line else 2]
            self.draw_relief_axes(painter, relief, plane, names, lambda share: low + share * (high - low))
            self._draw_points(painter, self.frame, relief)
            if self.name_places:
                classes, lit = self.frame.run.problem.data.classes, self.frame.lit_class
                draw_names(painter, self.theme, self.devicePixelRatioF(), classes, self.name_places, lit)
            self._pointing.paint(painter)

    def _draw_points(self, painter: QPainter, frame: Frame, relief: Relief) -> None:
        """A class's points lie on the surface, and a regression's at their own heights."""
        problem, terrain = frame.run.problem, relief.terrain
        data, (low, high) = problem.data, terrain.ends
        self._pointing.forget(data.classes)
        for split in [data.test] * frame.views[MapState].test_points + [data.train]:
            targets = split.targets[drawn(split)]
            unit = terrain.plane.to_unit(terrain.plane.places(split, drawn(split))) * (1, not data.is_line)
            spots = terrain.on_surface(unit) if data.classes else np.c_[unit, (targets - low) / (high - low)]
            seen, radius = ~relief.hides(spots), 0.8 * markers.point_radius(self, len(data.train))
            pixels, test = self.project(relief, spots[seen]), split is data.test
            markers.draw_points(painter, self, problem, pixels, targets[seen], radius, test, frame.lit_class)
            self._pointing.watch(pixels, targets[seen])
