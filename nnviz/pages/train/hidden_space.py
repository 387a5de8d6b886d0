"""The points and the input plane's grid as a layer sees them, and the morph from the one to the other."""

import numpy as np
from PyQt6.QtCore import QEvent
from PyQt6.QtGui import QMouseEvent, QPainter

from nnviz.analysis.figures import calm_limit, figure, ticks
from nnviz.analysis.frame import Frame, Requests
from nnviz.analysis.plane import Plane
from nnviz.analysis.view_state import MapState
from nnviz.arrays import Floats
from nnviz.data.source import FEW_CLASSES
from nnviz.pages.train.compute.hidden_space import ALONG, Space, SpaceRequest
from nnviz.pages.train.state import TrainState
from nnviz.widgets import markers
from nnviz.widgets.class_names import cloud_places, draw_names
from nnviz.widgets.class_pointer import ClassPointer
from nnviz.widgets.controller import Controller
from nnviz.widgets.painting import CENTRE, RIGHT, draw_lines, draw_text, fill_round, pen, text_style
from nnviz.widgets.theme import SMALL, Theme, mix
from nnviz.widgets.view import Canvas, fitting


class SpaceCanvas(Canvas):
    """A picture of the points and of the input plane's grid as one layer sees them."""

    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__(theme, controller)
        self.setAccessibleName("Hidden space")
        self.space: Space | None = None
        self.morph = 1.0  # 0 is the input plane, and 1 the layer
        self._reach, self._pointing = 0.0, ClassPointer(self)
        self._lit: int | None = None

    def requests(self) -> Requests:
        state, axes = self.controller.views[TrainState], self.controller.views[MapState].axes
        return [SpaceRequest(state.space_layer, state.space_neurons, axes, state.switched_off)]

    def display(self, frame: Frame) -> None:
        if space := frame[SpaceRequest]:
            old, self.space, self._lit = self.space, space, frame.lit_class
            kind = (space.problem.origin, space.layer, space.neurons)
            same = old and (old.problem.origin, old.layer, old.neurons) == kind
            needed = float(np.abs(space.after[: len(space.targets)]).max()) or 1.0
            self._reach = calm_limit(self._reach if same and needed > self._reach / 2 else 0.0, needed)
            if self._pointing.lets_go():
                self.controller.set_view(lit_class=None)
            self.update()
        elif frame.run.problem.empty:
            self.space = None
            self.update()

    def set_morph(self, share: float) -> None:
        self.morph = share
        self.update()

    def paint(self, painter: QPainter) -> None:
        if not (space := self.space):
            return
        theme, count, size = self.theme, len(space.targets), (self.width(), self.height())
        fill_round(painter, self.area, theme.px(8), theme.page)
        view = Plane((0, 0), (1.14, 1.14), True).fitted(*size)
        between = (1 - self.morph) * space.before + self.morph * np.clip(space.after / self._reach, -20, 20)
        pixels = view.to_pixels(between, *size)
        lines = pixels[count:].reshape(-1, ALONG, 2)
        ends = np.concatenate([lines[:, :-1], lines[:, 1:]], axis=2).reshape(-1, 4)
        pens = [pen(mix(theme.page, colour, 0.42)) for colour in (theme.muted, theme.accent)]
        draw_lines(painter, ends, np.arange(len(ends)) * 2 // len(ends), pens)
        self._draw_points(painter, space, pixels[:count])
        self._draw_axes(painter, space, view)
        self._pointing.paint(painter)

    def _draw_points(self, painter: QPainter, space: Space, pixels: Floats) -> None:
        """Names are written only at rest, since they would come and go as the clouds pass through each other."""
        theme, names, radius = self.theme, space.problem.data.classes, markers.point_radius(self, len(pixels))
        markers.draw_points(painter, self, space.problem, pixels, space.targets, radius, lit=self._lit)
        self._pointing.forget(names)
        self._pointing.watch(pixels, space.targets)
        if len(names) > FEW_CLASSES and self.morph == 1 and not (self.controller.playing or self.controller.filming):
            places = cloud_places(theme, names, pixels, space.targets, self.area)
            draw_names(painter, theme, self.devicePixelRatioF(), names, places, self._lit)

    def mouseMoveEvent(self, event: QMouseEvent | None) -> None:
        self.controller.set_view(lit_class=self._pointing.move(event.position() if event else None))

    def leaveEvent(self, event: QEvent | None) -> None:
        self.mouseMoveEvent(None)

    def _draw_axes(self, painter: QPainter, space: Space, view: Plane) -> None:
        px, width, height = self.theme.px, self.width(), self.height()
        text_style(painter, self.theme.font(SMALL), self.theme.ink)
        if self.morph < 1:
            draw_text(painter, px(8), px(14), "on the way from the input plane" if self.morph else "the input plane")
            return
        names = ["direction 1", f"direction 2 · together {space.captured:.0%} of the variance"]
        if space.neurons:
            names = [f"neuron {index + 1}" for index in space.neurons]
        taken = draw_text(painter, width - px(8), height - px(14), names[0], RIGHT)
        flat = space.problem.network.widths[space.layer] == 1
        if not flat:
            draw_text(painter, px(8), px(14), fitting(painter.font(), width - px(16), names[1], "direction 2"))
        for value in ticks(-self._reach, self._reach, 4):
            x, y = view.to_pixels(np.array([value, value]) / self._reach, width, height).tolist()
            if x < width - taken - px(28):
                draw_text(painter, x, height - px(14), figure(value), CENTRE)
            if px(30) < y < height - px(32) and not flat:
                draw_text(painter, px(8), y, figure(value))
