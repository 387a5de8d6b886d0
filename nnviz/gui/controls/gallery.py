"""The data sets, each shown by a thumbnail of its real points."""

from typing import Any

import numpy as np
from PyQt6.QtCore import QSize
from PyQt6.QtGui import QIcon, QPainter, QPixmap
from PyQt6.QtWidgets import QGridLayout

from nnviz.data.source import Source
from nnviz.gui.colours import levels
from nnviz.gui.controls.basics import button
from nnviz.gui.controls.fields import Control
from nnviz.gui.markers import VALUE_LEVELS, class_stamps, value_stamps
from nnviz.gui.painting import blank, smooth
from nnviz.gui.theme import Theme
from nnviz.training.run import Run

COLUMNS = 5
SIDE = 50


class Gallery(Control):
    def build(self) -> None:
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(self.theme.px(4))
        side = self.theme.px(SIDE)
        self.buttons = {}
        for number, (name, kind) in enumerate(Source.family().items()):
            each = self.buttons[name] = button("", f"{kind.title}. {kind.help()}", style="thumbnail")
            each.setAccessibleName(kind.title)
            each.setCheckable(True)
            each.setFixedSize(side, side)
            each.setIconSize(QSize(side, side) * 0.86)
            each.setIcon(QIcon(_thumbnail(self.theme, kind(), each.iconSize())))
            each.clicked.connect(lambda _, name=name: self.send(name))
            grid.addWidget(each, *divmod(number, COLUMNS))

    def display(self, value: Any, run: Run) -> None:
        for name, each in self.buttons.items():
            each.setChecked(name == value.kind())


def _thumbnail(theme: Theme, source: Source, size: QSize) -> QPixmap:
    samples = source.samples(np.random.default_rng(0))
    few, line = len(samples.points) < 10, samples.points.shape[1] == 1
    every = slice(None, None, 1 if few or not (line or samples.classes) else 4)
    points, answers = samples.points[every], samples.answers[every]
    places = np.column_stack([points, answers]) if line else points
    low, high = places.min(axis=0), places.max(axis=0)
    unit = (places - (low + high) / 2) / (high - low).max() * (0.56 if few else 0.9)
    centres, radius, ratio = (unit * (1, -1) + 0.5) * size.width(), theme.scale * (4 if few else 1.4), 2.0
    pixmap = blank(size, ratio)
    with QPainter(pixmap) as painter:
        smooth(painter)
        if samples.classes:
            class_stamps(theme, radius, ratio, rim=False).stamp(painter, centres, answers)
        else:
            shades = levels(np.ones_like(answers) if line else answers, -0.7, 0.7, VALUE_LEVELS)
            value_stamps(theme, radius, ratio, "").stamp(painter, centres, shades)
    return pixmap
