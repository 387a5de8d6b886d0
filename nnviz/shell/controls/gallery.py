"""The data sets, each shown by a thumbnail of its real points, and the way in for the user's own."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from PyQt6.QtCore import QSize
from PyQt6.QtGui import QIcon, QPainter
from PyQt6.QtWidgets import QGridLayout, QMenu, QPushButton

from nnviz.data.real import Images
from nnviz.data.source import Samples, Source
from nnviz.training.run import Run
from nnviz.widgets import colours
from nnviz.widgets.controls.basics import attach_menu, button, explained
from nnviz.widgets.controls.fields import Control
from nnviz.widgets.markers import VALUE_LEVELS, class_stamps, value_stamps
from nnviz.widgets.painting import Align, blank, smooth
from nnviz.widgets.theme import Theme, icon

COLUMNS = 6
SIDE = 46
RATIO = 2.0


class Gallery(Control):
    """The control that chooses the data set, from a grid of thumbnails."""

    def build(self) -> None:
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(self.theme.px(3))
        self.buttons: dict[str, QPushButton] = {}
        for name, kind in Source.family().items():
            self.buttons[name] = self._add(kind.title, f"{kind.title}. {kind.help()}", _own_icon(self.theme, kind))
            self.buttons[name].clicked.connect(lambda _, name=name: self.send(name))
        self._source: Source | None = None
        self.opener = self._add("Your own data", "Opens or pastes a table or a link.", icon("plus", self.theme.accent))
        self.opener.setCheckable(False)
        self.opener.setIconSize(self.opener.size() * 0.5)
        self.own = self._add("", "", QIcon())
        self.own.clicked.connect(lambda: self.send(self._source))
        self.own.hide()
        self._grid.addWidget(self.compare, *divmod(self._grid.count(), COLUMNS), Align.AlignRight)

    def _add(self, name: str, sentence: str, picture: QIcon) -> QPushButton:
        side, each = self.theme.px(SIDE), button("", sentence, style="thumbnail")
        each.setAccessibleName(name)
        each.setCheckable(True)
        each.setFixedSize(side, side)
        each.setIconSize(_icon_size(self.theme))
        each.setIcon(picture)
        self._grid.addWidget(each, *divmod(self._grid.count(), COLUMNS))
        return each

    def offer(self, own: Source | None, fill: Callable[[QMenu], None]) -> None:
        """The way back to the user's own data, and the menu that brings in more."""
        if not self.opener.menu():
            attach_menu(self.opener, fill)
        if own and own != self._source:
            self._source = own
            explained(self.own, own.name, f"Your own data: {own.name}.")
            self.own.setIcon(_points_icon(self.theme, own.samples(np.random.default_rng(0))))
        self.own.setVisible(bool(own))

    def display(self, value: Any, run: Run) -> None:
        for name, each in self.buttons.items():
            each.setChecked(value.kind() == name)
        self.own.setChecked(value.kind() not in self.buttons)


def _icon_size(theme: Theme) -> QSize:
    return QSize(theme.px(SIDE), theme.px(SIDE)) * 0.86


@lru_cache(maxsize=64)
def _own_icon(theme: Theme, kind: type[Source]) -> QIcon:
    if issubclass(kind, Images):
        pixmap = colours.as_pixmap(colours.ink_pixels(theme, kind().first_image()))
        return QIcon(pixmap.scaled(_icon_size(theme) * RATIO))
    samples = kind().samples(np.random.default_rng(0))
    return _points_icon(theme, samples) if len(samples.points) else icon("point", theme.muted)


def _points_icon(theme: Theme, samples: Samples) -> QIcon:
    size, few, columns = _icon_size(theme), len(samples.points) < 10, samples.points.shape[1]
    every = slice(None, None, max(1, len(samples.points) // (125 if columns == 1 or samples.classes else 500)))
    points, targets = samples.points[every], samples.targets[every]
    places = np.column_stack([points, targets]) if columns == 1 else points[:, [0, min(2, columns - 1)]]
    known = np.isfinite(places).all(axis=1)
    places, targets = places[known], targets[known]
    low, high = places.min(axis=0, initial=np.inf), places.max(axis=0, initial=-np.inf)
    pixmap = blank(size, RATIO)
    if not len(places):
        return QIcon(pixmap)
    extent = np.where(high > low, high - low if samples.names else (high - low).max(), 1)
    unit = (places - (low + high) / 2) / extent * (0.56 if few else 0.9)
    centres, radius = (unit * (1, -1) + 0.5) * size.width(), theme.scale * (4 if few else 1.4)
    with QPainter(pixmap) as painter:
        smooth(painter)
        if samples.classes:
            class_stamps(theme, radius, RATIO, rim=False).stamp(painter, centres, targets)
        else:
            signed = np.ones_like(targets) if columns == 1 else (targets - targets.mean()) / (targets.std() or 1)
            shades = colours.levels(signed, -1.4 if columns > 1 else -1, 1.4 if columns > 1 else 1, VALUE_LEVELS)
            value_stamps(theme, radius, RATIO, "").stamp(painter, centres, shades)
    return QIcon(pixmap)
