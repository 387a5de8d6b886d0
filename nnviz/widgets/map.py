"""The picture of what a network answers across the plane, with the points on top."""

from functools import partial

import numpy as np
from PyQt6.QtCore import QEvent, QPointF, QRectF, Qt
from PyQt6.QtGui import QColor, QFontMetricsF, QMouseEvent, QPainter, QPixmap

from nnviz.analysis.edges import neuron_name
from nnviz.analysis.fields import Neuron, Regions
from nnviz.analysis.figures import figure
from nnviz.analysis.frame import Frame
from nnviz.analysis.naming import NO_CLASS
from nnviz.analysis.outputs import answer_lines
from nnviz.analysis.pictures import Map, MapRequest, ProbeRequest
from nnviz.analysis.plane import Plane, drawn, shown_points
from nnviz.analysis.view_state import MapState
from nnviz.arrays import Array, Floats
from nnviz.data.dataset import MAX_POINTS, Dataset, Split
from nnviz.data.source import FEW_CLASSES
from nnviz.training.problem import Problem
from nnviz.widgets import colours, markers
from nnviz.widgets.axes import draw_axes, draw_edge
from nnviz.widgets.class_names import RegionNames, clear_of_axes, draw_names
from nnviz.widgets.class_pointer import ClassPointer, cell_at
from nnviz.widgets.controller import Controller
from nnviz.widgets.network.tiles import GRAPH_REACH, layer_pixels, layer_scale
from nnviz.widgets.painting import RIGHT, Overlay, draw_callout, draw_curve, draw_lines, draw_text, fill_round, pen
from nnviz.widgets.theme import DIMMED, SMALL, Theme, mix
from nnviz.widgets.view import Canvas, fitting

FIELD_DEPTH = 0.62  # paler than a tile, so that the points stand out


class MapCanvas(Canvas):
    """The map of the network's predictions across a plane, with the points on it and the values at the pointer."""

    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__(theme, controller)
        self.frame: Frame | None = None  # the last one that had a map
        self.map: Map | None = None
        self._picture, self._overlay = QPixmap(), Overlay(self)
        self._pointing, self._names = ClassPointer(self, self._region_at), RegionNames(theme, controller)
        self.name_places: dict[int, Floats] = {}
        self.setCursor(Qt.CursorShape.CrossCursor)

    def map_request(self, without: Neuron | None = None, of_images: bool = True) -> MapRequest:
        state, filming = self.controller.views[MapState], self.controller.filming
        return MapRequest(self.pixels, state.focus, state.hard, state.mistakes, state.axes, without, filming, of_images)

    def display(self, frame: Frame) -> None:
        old, shown = self.frame, frame[MapRequest]
        if shown:
            self.frame, self.map = frame, shown
        if shown and not (old and old[MapRequest] is shown and old.lit_class == frame.lit_class):
            pixels = self._pixels(frame.run.problem, shown, frame.lit_class)
            self._picture = QPixmap() if pixels is None else colours.as_pixmap(pixels)
            classes, within = frame.run.problem.data.classes, clear_of_axes(self.theme, self.area)
            self.name_places = self._names.on_map(classes, shown.field, self.area, within)
        if self._pointing.lets_go():
            self.controller.set_view(lit_class=None)
        self.update()

    def _pixels(self, problem: Problem, shown: Map, lit: int | None) -> Array | None:
        if isinstance(shown.field, Regions):
            predicted, strength = shown.field.classes, shown.field.strength
            if lit is not None:
                strength = np.where(predicted == lit, np.sqrt(strength), DIMMED * strength)
            return colours.class_pixels(self.theme, predicted, strength, self.theme.region)
        if self._is_curve(problem, shown):
            return None
        layer = shown.focus.layer if shown.focus else len(problem.network.shapes)
        first = shown.focus.index if shown.focus else 0
        (pixels,) = layer_pixels(self.theme, problem, layer, shown.field[None], first, FIELD_DEPTH, self.height())
        return np.asarray(pixels)

    @staticmethod
    def _is_curve(problem: Problem, shown: Map) -> bool:
        return problem.data.is_line and not problem.data.classes and not shown.focus

    def paint(self, painter: QPainter) -> None:
        if not (frame := self.frame) or not (shown := self.map):
            return
        problem, state = frame.run.problem, frame.views[MapState]
        if self._picture.isNull():
            painter.fillRect(self.rect(), QColor(self.theme.page))
        else:
            painter.drawPixmap(self.area, self._picture, QRectF(self._picture.rect()))
        if self.theme.hatched and isinstance(shown.field, Regions):
            self._draw_hatching(painter, shown.field, len(problem.data.classes))
        # A neuron's curve has a scale of its own, on which the points have no place.
        with_points = not (shown.focus and problem.data.is_line)
        still = (problem, shown.plane, state.test_points, with_points, frame.lit_class)
        self._overlay.paint(painter, still, partial(self._draw_overlay, *still))
        if self._is_curve(problem, shown) and not isinstance(shown.field, Regions):
            self._draw_curve(painter, shown.plane, shown.field[0])
        if shown.wrong and with_points:
            self._draw_mistakes(painter, problem.data, shown, state.test_points, frame.lit_class)
        if self.name_places:
            ratio = self.devicePixelRatioF()
            draw_names(painter, self.theme, ratio, problem.data.classes, self.name_places, frame.lit_class)
        self._draw_key(painter, problem, shown)
        if (layers := frame[ProbeRequest]) and state.probe:
            self._draw_probe(painter, problem, shown.plane, state.probe, layers[-1])

    def _draw_hatching(self, painter: QPainter, regions: Regions, classes: int) -> None:
        """Each class's region has dashes at an angle of its own, for those who cannot tell its colour.

        Past ten classes the angles come round again, since finer ones would look alike.
        """
        gap, (rows, columns) = self.theme.px(24), regions.classes.shape
        centres = np.mgrid[gap / 2 : self.width() : gap, gap / 2 : self.height() : gap].reshape(2, -1).T
        column, row = (centres * (columns / self.width(), rows / self.height())).astype(int).T
        angles = regions.classes[row, column] * (np.pi / min(classes, FEW_CLASSES))
        reach = np.column_stack([np.cos(angles), np.sin(angles)]) * (gap / 4 * regions.strength[row, column])[:, None]
        ink = pen(mix(self.theme.card, self.theme.ink, 0.55), 1.0 if self.theme.scale < 1.3 else 2.0)
        draw_lines(painter, np.hstack([centres - reach, centres + reach]), np.zeros(len(centres), int), [ink])

    def _draw_probe(
        self, painter: QPainter, problem: Problem, plane: Plane, place: tuple[float, float], outputs: Floats
    ) -> None:
        named = zip(plane.names[: 2 - problem.data.is_line], place, strict=False)
        lines = ["   ".join(f"{name} = {figure(value, 3, zeros=True)}" for name, value in named)]
        lines += answer_lines(problem, outputs) + self._pointing.point_lines()
        at = QPointF(*plane.to_pixels(np.array(place), self.width(), self.height()).tolist())
        draw_callout(painter, self.theme, at, lines, self.area)

    def mouseMoveEvent(self, event: QMouseEvent | None) -> None:
        assert event
        if self.map:
            at = event.position()
            place = self.map.plane.at_pixel(at.x(), at.y(), self.width(), self.height())
            self.controller.set_view(probe=place, lit_class=self._pointing.move(at))

    def _region_at(self, at: QPointF) -> int:
        field = self.map.field if self.map else None
        return cell_at(field.classes, self.area, at) if isinstance(field, Regions) else NO_CLASS

    def leaveEvent(self, event: QEvent | None) -> None:
        self.controller.set_view(probe=None, lit_class=self._pointing.move(None))

    def _pixels_of(self, data: Dataset, split: Split, plane: Plane) -> Floats:
        return plane.to_pixels(plane.places(split, shown_points(split, data)), self.width(), self.height())

    def _draw_overlay(
        self, problem: Problem, plane: Plane, test_points: bool, with_points: bool, lit: int | None, painter: QPainter
    ) -> None:
        data, theme, radius = problem.data, self.theme, markers.point_radius(self, len(problem.data.train))
        self._pointing.forget(data.classes)
        for split in ([data.test] * test_points + [data.train]) * with_points:
            pixels, targets = self._pixels_of(data, split, plane), split.targets[shown_points(split, data)]
            markers.draw_points(painter, self, problem, pixels, targets, radius, split is data.test, lit)
            self._pointing.watch(pixels, targets)
        draw_axes(painter, theme, self.area, plane, plane.names[: 1 + with_points])
        draw_edge(painter, theme, self.area, theme.px(8))

    def _draw_curve(self, painter: QPainter, plane: Plane, values: Floats) -> None:
        low, high = plane.bounds(1)
        values = np.clip(np.nan_to_num(values), 2 * low - high, 2 * high - low)
        curve = np.column_stack([plane.cells(0, len(values)), values])[::2]
        points = plane.to_pixels(curve, self.width(), self.height())
        draw_curve(painter, points, pen(self.theme.ink, 3.2 * self.theme.scale))

    def _draw_mistakes(self, painter: QPainter, data: Dataset, shown: Map, test_points: bool, lit: int | None) -> None:
        assert shown.wrong
        ring = markers.ring_stamp(
            self.theme, markers.point_radius(self, len(data.train)) * 1.4 + 2.5, self.devicePixelRatioF()
        )
        for split, wrong in zip([data.train] + [data.test] * test_points, shown.wrong, strict=False):
            ringed = wrong if lit is None else wrong & (split.targets[shown_points(split, data)] == lit)
            ring.stamp(painter, self._pixels_of(data, split, shown.plane)[ringed], np.zeros(ringed.sum()))

    def _draw_key(self, painter: QPainter, problem: Problem, shown: Map) -> None:
        """Says what the picture is when it is not the plain regions, with a scale for its colours."""
        theme, px, data = self.theme, self.theme.px, problem.data
        notes = [neuron_name(problem, shown.focus)] if shown.focus else []
        if len(data.train) > MAX_POINTS and not data.drawable:
            notes.append(f"1 point in {drawn(data.train).step}")
        scaled = not isinstance(shown.field, Regions) and not self._is_curve(problem, shown)
        painter.setFont(theme.font(SMALL))
        right, y = self.width() - px(16), px(22 if len(shown.plane.names[1]) < 4 else 46)  # clear of the axis's name
        if notes:
            text = fitting(painter.font(), self.width() - px(84), " · ".join(notes), notes[0])
            self._draw_plate(painter, right, y, QFontMetricsF(painter.font()).horizontalAdvance(text))
            painter.setPen(QColor(theme.ink))
            draw_text(painter, right, y, text, RIGHT)
            y += px(32)
        if scaled:
            layer, index = (shown.focus.layer, shown.focus.index) if shown.focus else (len(problem.network.shapes), 0)
            table, ends = layer_scale(theme, problem, layer, index, FIELD_DEPTH)
            if data.is_line:  # a graph has an axis instead
                for share, value in ((1, ends[1]), (0, sum(ends) / 2), (-1, ends[0])):
                    draw_text(painter, px(8), self.height() / 2 * (1 - share / GRAPH_REACH), figure(value))
                return
            labels = sum(
                QFontMetricsF(painter.font()).horizontalAdvance(figure(end, signed=ends[0] < 0)) for end in ends
            )
            self._draw_plate(painter, right, y, labels + px(104))
            colours.draw_scale(painter, theme, right, y, "", table, ends, px(90))

    def _draw_plate(self, painter: QPainter, right: float, y: float, width: float) -> None:
        px = self.theme.px
        plate = QRectF(QPointF(right - width - px(9), y - px(14)), QPointF(right + px(9), y + px(14)))
        fill_round(painter, plate, px(7), self.theme.card)
