"""The landscape itself, as contours or in relief, with the paths on it."""

from dataclasses import replace
from functools import cache

import numpy as np
from PyQt6.QtCore import QEvent, QPointF, QRectF, Qt
from PyQt6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPixmap, QWheelEvent

from nnviz.analysis.frame import Requests
from nnviz.analysis.view_state import SharedState
from nnviz.app.playback import Play
from nnviz.arrays import Array, Floats
from nnviz.pages.landscape.actions import StartAt
from nnviz.pages.landscape.compute.contours import BANDS, INKS
from nnviz.pages.landscape.compute.loss_landscape import HeightMap, LossLandscape, Path, Viewpoint
from nnviz.pages.landscape.compute.requests import LandscapeRequest
from nnviz.pages.landscape.state import LandscapeState
from nnviz.widgets import colours
from nnviz.widgets.axes import draw_axes, draw_edge
from nnviz.widgets.controller import Controller
from nnviz.widgets.painting import CENTRE, blank, draw_curve, draw_text, is_vector, pen, polygon, smooth, text_style
from nnviz.widgets.relief import ReliefCanvas, lit_table
from nnviz.widgets.theme import LIGHT, Theme, mix

ARROW = 64
PICKING_CELLS = 120


@cache
def height_table(theme: Theme) -> Array:
    return colours.ramp(replace(theme, card=theme.valley), theme.peak, 1.0)


@cache
def _contour_table(theme: Theme) -> Array:
    bands = [mix(theme.valley, theme.peak, band / (BANDS - 1)).name() for band in range(BANDS)]
    shades = [mix(band, theme.ink, 0.2 * ink / (INKS - 1)).rgb() for band in bands for ink in range(INKS)]
    return np.array(shades, np.uint32)


@cache
def _relief_table(theme: Theme) -> Array:
    tints = replace(theme, valley="#8C8460", peak="#35507A") if theme.name == "dark" else LIGHT
    return lit_table(theme, [height_table(tints)])


class LandscapeCanvas(ReliefCanvas):
    """The picture of a loss landscape, as contours or in 3D, with the optimizers' paths on it."""

    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__(theme, controller)
        self.setAccessibleName("Landscape")
        self.landscape: LossLandscape | None = None
        self._backdrop, self._trails = QPixmap(), QPixmap()
        self._backdrop_of: object = None
        self._traced: list[Path] = []  # what the trails' layer holds
        self._pressed: QPointF | None = None

    def requests(self) -> Requests:
        views = self.controller.views
        viewpoint = Viewpoint(self.pixels, views[SharedState].camera if self._turnable else None)
        return [LandscapeRequest(views[LandscapeState], viewpoint)]

    def display(self, landscape: LossLandscape) -> None:
        self.landscape = landscape
        self.setCursor(Qt.CursorShape.OpenHandCursor if self._turnable else Qt.CursorShape.CrossCursor)
        self.update()

    @property
    def _turnable(self) -> bool:
        return self.controller.views[LandscapeState].land_in_3d

    def to_pixels(self, ground: HeightMap, places: Floats) -> Floats:
        """In relief, what lies off the plane has no place, and gets NaN."""
        if not (relief := ground.relief):
            return ground.plane.to_pixels(places, self.width(), self.height())
        unit = ground.plane.to_unit(places)
        pixels = self.project(relief, relief.terrain.on_surface(unit))
        return np.where((np.abs(unit) <= 1).all(axis=1, keepdims=True), pixels, np.nan)

    def place_at(self, ground: HeightMap, pointer: QPointF) -> tuple[float, float] | None:
        if not (relief := ground.relief):
            return ground.plane.at_pixel(pointer.x(), pointer.y(), self.width(), self.height())
        unit = np.dstack(np.meshgrid(*[np.linspace(-1, 1, PICKING_CELLS)] * 2)).reshape(-1, 2)
        spots = relief.terrain.on_surface(unit)
        misses = np.hypot(*(self.project(relief, spots) - (pointer.x(), pointer.y())).T) + 1e6 * relief.hides(spots)
        x, y = (unit[misses.argmin()] * ground.plane.reach + ground.plane.centre).tolist()
        return (x, y) if misses.min() < self.theme.px(14) else None

    def paint(self, painter: QPainter) -> None:
        if not (landscape := self.landscape) or not (ground := landscape.ground):
            text_style(painter, self.theme.font(), self.theme.muted)
            draw_text(painter, self.width() / 2, self.height() / 2, "Working out the losses…", CENTRE)
            return
        if is_vector(painter):
            self._draw_backdrop(painter, landscape, ground)
            self._draw_trails(painter, landscape, ground, grown=False)
        else:
            self._extend_trails(landscape, ground)
            painter.drawPixmap(0, 0, self._trails)
        for path in landscape.paths:
            self._draw_end(painter, ground, path)
        if (probe := self.controller.views[LandscapeState].spot) and landscape.study:
            self._draw_dot(painter, self.to_pixels(ground, np.array([probe]))[0], 5, self.theme.card, self.theme.ink)

    def _draw_backdrop(self, painter: QPainter, landscape: LossLandscape, ground: HeightMap) -> None:
        theme = self.theme
        codes, table = (ground.relief.codes, _relief_table) if ground.relief else (ground.contours, _contour_table)
        assert codes is not None
        picture = colours.as_pixmap(table(theme).take(codes))
        painter.drawPixmap(self.area, picture, QRectF(picture.rect()))
        if ground.relief:
            self.draw_relief_axes(painter, ground.relief, ground.plane, landscape.axes, ground.levels.height)
        else:
            draw_axes(painter, theme, self.area, ground.plane, landscape.axes)
            draw_edge(painter, theme, self.area, theme.px(8))
        painter.setPen(pen(theme.ink, 2 * theme.scale))
        reach = theme.px(6)
        for x, y in self.to_pixels(ground, np.reshape(landscape.minima, (-1, 2))).tolist():
            for side in (reach, -reach):
                painter.drawLine(QPointF(x - reach, y - side), QPointF(x + reach, y + side))

    def _extend_trails(self, landscape: LossLandscape, ground: HeightMap) -> None:
        """Onto a copy of the backdrop. Where paths have only grown, only their new parts are drawn."""
        grown = len(landscape.paths) == len(self._traced) and all(
            old.colour == new.colour and np.array_equal(old.places, new.places[: len(old.places)])
            for old, new in zip(self._traced, landscape.paths, strict=True)
        )
        if self._backdrop_of != (state := (ground, landscape.axes, self.size(), self.devicePixelRatioF())):
            self._backdrop_of, self._backdrop, grown = state, blank(self.size(), self.devicePixelRatioF()), False
            self._backdrop.fill(QColor(self.theme.card))
            with QPainter(self._backdrop) as painter:
                smooth(painter)
                self._draw_backdrop(painter, landscape, ground)
        if not grown:
            self._trails = self._backdrop.copy()
        with QPainter(self._trails) as painter:
            smooth(painter)
            self._draw_trails(painter, landscape, ground, grown)
        self._traced = landscape.paths

    def _draw_trails(self, painter: QPainter, landscape: LossLandscape, ground: HeightMap, grown: bool) -> None:
        for number, path in enumerate(landscape.paths):
            pixels = self.to_pixels(ground, path.places[len(self._traced[number].places) - 1 if grown else 0 :])
            stroke = pen(self.theme.run_colour(path.colour, path.shade), 2.6 * self.theme.scale)
            # Swings from one side of the picture to beyond the other would paint it over.
            outside = np.abs(2 * pixels / (self.width(), self.height()) - 1).max(axis=1) > 1
            pixels[1:-1][outside[:-2] & outside[1:-1]] = np.nan
            draw_curve(painter, _thinned(pixels), stroke)
        for path in landscape.paths:
            self._draw_dot(painter, self.to_pixels(ground, path.places[:1])[0], 6, self.theme.card, self.theme.ink)

    def _draw_dot(self, painter: QPainter, at: Floats, radius: float, fill: str, rim: str) -> None:
        if np.abs(at).max() < 1e5:
            painter.setPen(pen(rim, 2 * self.theme.scale))
            painter.setBrush(QColor(fill))
            painter.drawEllipse(QPointF(*at.tolist()), self.theme.px(radius), self.theme.px(radius))

    def _draw_end(self, painter: QPainter, ground: HeightMap, path: Path) -> None:
        colour, (at,) = self.theme.run_colour(path.colour, path.shade), self.to_pixels(ground, path.places[-1:])
        arrows = ((path.momentum, False), (path.gradient, True))
        for uphill, solid in arrows if self.controller.views[LandscapeState].arrows else ():
            if uphill is not None and (size := np.hypot(*uphill)) > 1e-9:
                ahead = path.places[-1:] - uphill / size * 0.03 * ground.plane.reach[1]
                self._draw_arrow(painter, at, self.to_pixels(ground, ahead)[0] - at, colour, solid)
        self._draw_dot(painter, at, 8, colour, self.theme.card)

    def _draw_arrow(self, painter: QPainter, start: Floats, way: Floats, colour: str, solid: bool) -> None:
        px, size = self.theme.px, np.hypot(*way)
        if not (size > 0 and np.abs(start).max() < 1e5):
            return
        along = way / size
        neck, across = start + along * px(ARROW - 13 if solid else ARROW + 8), along[::-1] * (px(6), -px(6))
        painter.setPen(pen(colour, 2 * self.theme.scale, Qt.PenStyle.SolidLine if solid else Qt.PenStyle.DotLine))
        painter.drawLine(QPointF(*start.tolist()), QPointF(*neck.tolist()))
        painter.setPen(pen(colour, 1.6 * self.theme.scale))
        painter.setBrush(QColor(colour if solid else self.theme.card))
        painter.drawPolygon(polygon(np.array([neck + across, neck + along * px(13), neck - across])))

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        assert event
        self._pressed = event.position()
        super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent | None) -> None:
        assert event
        if self._pressed and (event.position() - self._pressed).manhattanLength() > self.theme.px(5) and self._turnable:
            self._pressed = None
        if event.buttons() and self._turnable:
            super().mouseMoveEvent(event)
        elif self.landscape and self.landscape.study and self.landscape.ground:
            self.controller.set_view(spot=self.place_at(self.landscape.ground, event.position()))

    def mouseReleaseEvent(self, event: QMouseEvent | None) -> None:
        landscape, clicked, self._pressed = self.landscape, self._pressed, None
        ground = landscape.ground if landscape and not landscape.study else None
        if event and clicked and ground and (place := self.place_at(ground, event.position())):
            self.controller.dispatch(StartAt(*(round(value, 2) for value in place)), Play())

    def leaveEvent(self, event: QEvent | None) -> None:
        self.controller.set_view(spot=None)

    def wheelEvent(self, event: QWheelEvent | None) -> None:
        if self._turnable:
            super().wheelEvent(event)

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        if self._turnable:
            super().keyPressEvent(event)
        elif event:
            event.ignore()


def _thinned(pixels: Floats) -> Floats:
    """Without the points that fall in the same few pixels as the one before."""
    cells = np.floor(pixels / 4)
    moved = np.append(True, (cells[1:] != cells[:-1]).any(axis=1))
    moved[-1] = True
    kept: Floats = pixels[moved]
    return kept
