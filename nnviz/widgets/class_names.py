"""Classes' names, written on a picture or under it. Past ten classes, colours and shapes no longer tell them apart."""

import math
from collections.abc import Mapping
from functools import lru_cache
from time import perf_counter

import numpy as np
from PyQt6.QtCore import QPointF, QRectF, QSize, Qt
from PyQt6.QtGui import QColor, QFontMetricsF, QPainter, QPixmap, QResizeEvent
from PyQt6.QtWidgets import QSizePolicy

from nnviz.analysis.fields import Regions
from nnviz.analysis.naming import NO_CLASS, apart, cloud_centres, region_cells
from nnviz.arrays import Array, Floats, Ints
from nnviz.data.source import FEW_CLASSES
from nnviz.widgets import markers
from nnviz.widgets.controller import Controller
from nnviz.widgets.painting import CENTRE, blank, draw_text, is_vector, pen, smooth, text_style
from nnviz.widgets.theme import DIMMED, SMALL, Theme
from nnviz.widgets.view import OpaqueWidget

NAME_SIZE, LONGEST_NAME, PLATE_HEIGHT = 14, 150, 17
PALEST_NAMED = 0.1
PATIENCE = 0.9  # while training, the seconds that a new place must hold before its name appears
SAMPLING = 6  # pixels between the places at which a picture's classes are looked up


def shortened(metrics: QFontMetricsF, name: str, width: float) -> str:
    """Long names often differ only in their ends, so it is the middle that goes."""
    if metrics.horizontalAdvance(name) <= width:
        return name
    return metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, width)


@lru_cache(maxsize=1024)
def _plate(theme: Theme, name: str) -> tuple[str, QSize]:
    metrics = QFontMetricsF(theme.font(NAME_SIZE))
    text = shortened(metrics, name, theme.px(LONGEST_NAME))
    return text, QSize(math.ceil(metrics.horizontalAdvance(text)) + theme.px(6), theme.px(PLATE_HEIGHT))


@lru_cache(maxsize=8)
def plate_sizes(theme: Theme, names: tuple[str, ...]) -> Floats:
    """A width and a height for each name."""
    return np.array([(size.width(), size.height()) for _, size in (_plate(theme, name) for name in names)], float)


def _draw_plate(painter: QPainter, theme: Theme, name: str, number: int, corner: QPointF) -> None:
    """Its rim has the class's colour, so that it is not taken for a neighbour's."""
    (text, size), veil = _plate(theme, name), QColor(theme.card)
    box = QRectF(corner, size.toSizeF())
    veil.setAlphaF(0.72)
    painter.setPen(pen(theme.class_colour(number)))
    painter.setBrush(veil)
    painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), theme.px(4), theme.px(4))
    text_style(painter, theme.font(NAME_SIZE), theme.ink)
    draw_text(painter, box.center().x(), box.center().y(), text, CENTRE)


@lru_cache(maxsize=512)
def _plate_pixmap(theme: Theme, name: str, number: int, ratio: float) -> QPixmap:
    pixmap = blank(_plate(theme, name)[1], ratio)
    with QPainter(pixmap) as painter:
        smooth(painter)
        _draw_plate(painter, theme, name, number, QPointF())
    return pixmap


def draw_names(
    painter: QPainter, theme: Theme, ratio: float, names: tuple[str, ...], places: Mapping[int, Floats], lit: int | None
) -> None:
    """Each name is centred on its class's place, unless it would overlap the lit one or an earlier one."""
    numbers, vector = sorted(places, key=lambda number: number != lit), is_vector(painter)
    centres, sizes = np.array([places[number] for number in numbers]).reshape(-1, 2), plate_sizes(theme, names)[numbers]
    corners = np.round(centres - sizes / 2).tolist()
    for row in apart(centres, sizes):
        name, corner = names[numbers[row]], QPointF(*corners[row])
        painter.setOpacity(1.0 if lit in (None, numbers[row]) else 2 * DIMMED)
        if vector:
            _draw_plate(painter, theme, name, numbers[row], corner)
        else:
            painter.drawPixmap(corner, _plate_pixmap(theme, name, numbers[row], ratio))
    painter.setOpacity(1.0)


def clear_of_axes(theme: Theme, area: QRectF) -> QRectF:
    return area.adjusted(theme.px(36), theme.px(26), 0, -theme.px(26))


def cloud_places(
    theme: Theme, names: tuple[str, ...], pixels: Floats, classes: Array, area: QRectF
) -> dict[int, Floats]:
    """Just above the middle of each class's points, where they keep together and the name stays in the picture."""
    places, sizes = {}, plate_sizes(theme, names)
    within = clear_of_axes(theme, area)
    for number, centre in cloud_centres(pixels, classes).items():
        place = centre - (0, theme.px(PLATE_HEIGHT) * 0.8)
        if within.contains(QRectF(*(place - sizes[number] / 2).tolist(), *sizes[number].tolist())):
            places[number] = place
    return places


class RegionNames:
    """The places of the classes' names inside their regions, which are remembered so that the names stand still."""

    def __init__(self, theme: Theme, controller: Controller) -> None:
        self._theme, self._controller, self._cells = theme, controller, dict[int, int]()
        self._due: dict[tuple[int, int], float] = {}  # when each name may be shown at its cell
        self._setting: object = None

    def on_map(self, names: tuple[str, ...], field: Regions | Floats, box: QRectF, within: QRectF) -> dict[int, Floats]:
        """A few classes need no names, and a place that is too pale to show a region gets none."""
        if len(names) <= FEW_CLASSES or not isinstance(field, Regions):
            return {}
        seen = self.sample(field.strength, box, within) > PALEST_NAMED
        return self.places(names, np.where(seen, self.sample(field.classes, box, within), NO_CLASS), within)

    def sample(self, picture: Array, box: QRectF, within: QRectF) -> Array:
        """A picture that fills the box, at evenly spaced places in a part of it."""
        (xs, ys), whole = self._lattice(within), box.toRect()
        rows = (ys - whole.top()) * len(picture) // whole.height()
        columns = (xs - whole.left()) * picture.shape[1] // whole.width()
        sampled: Array = picture[rows[:, None], columns]
        return sampled

    def _lattice(self, within: QRectF) -> tuple[Ints, Ints]:
        step, box = self._theme.px(SAMPLING), within.toRect()
        return np.arange(box.left(), box.right(), step), np.arange(box.top(), box.bottom(), step)

    def places(self, names: tuple[str, ...], classes: Ints, within: QRectF) -> dict[int, Floats]:
        """`classes` are sampled in that part of the picture."""
        theme, (xs, ys) = self._theme, self._lattice(within)
        if not classes.size:
            return {}
        earlier = self._cells if self._setting == (names, within) else {}
        self._setting = (names, within)
        self._cells = region_cells(classes, plate_sizes(theme, names) / theme.px(SAMPLING), earlier)
        now, playing = perf_counter(), self._controller.playing
        self._due = {pair: self._due.get(pair, now + PATIENCE) if playing else now for pair in self._cells.items()}
        shown = dict(pair for pair, due in self._due.items() if due <= now)
        rows, columns = np.divmod(np.array(list(shown.values()), int), len(xs))
        return dict(zip(shown, np.column_stack([xs[columns], ys[rows]]), strict=True))


class ClassKey(OpaqueWidget):
    """A legend of a few classes' marks and names, in as many rows as they need."""

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.names: tuple[str, ...] = ()
        self._metrics = QFontMetricsF(theme.font(SMALL))
        self.setAccessibleName("Classes' key")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.hide()

    def show_names(self, names: tuple[str, ...]) -> None:
        """Only in a figure. In the window, the diagram is the key, and many classes are named in the picture."""
        if self.theme.figure:
            self.names = names if len(names) <= FEW_CLASSES else ()
            self.setVisible(bool(self.names))
            self.setFixedHeight(math.ceil(len(self.names) / self._columns()[0]) * self.theme.px(22))
            self.update()

    def _columns(self) -> tuple[int, float]:
        """How many there are, and how wide."""
        longest = max(map(self._metrics.horizontalAdvance, self.names), default=0)
        width = min(longest + self.theme.px(40), max(self.width(), 2) / 2)
        return int(max(self.width(), 2) // width), width

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        self.show_names(self.names)

    def paint(self, painter: QPainter) -> None:
        theme, px, (columns, width) = self.theme, self.theme.px, self._columns()
        numbers = np.arange(len(self.names))
        centres = np.column_stack([numbers % columns * width + px(10), (numbers // columns + 0.5) * px(22)])
        markers.class_stamps(theme, 6 * theme.scale, self.devicePixelRatioF()).stamp(painter, centres, numbers)
        text_style(painter, theme.font(SMALL), theme.ink)
        for name, (x, y) in zip(self.names, centres.tolist(), strict=True):
            draw_text(painter, x + px(13), y, shortened(self._metrics, name, width - px(30)))
