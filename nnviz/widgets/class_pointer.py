"""Pointing at one of many classes in a picture, to light it up and read its name."""

from collections.abc import Callable

import numpy as np
from PyQt6.QtCore import QPointF, QRectF
from PyQt6.QtGui import QPainter

from nnviz.analysis.naming import NO_CLASS, point_under
from nnviz.arrays import Array, Floats
from nnviz.data.source import FEW_CLASSES
from nnviz.widgets.painting import draw_callout
from nnviz.widgets.view import OpaqueWidget

REACH = 6  # pixels from a point's middle


def cell_at(picture: Array, box: QRectF, at: QPointF) -> int:
    """What a picture that fills the box holds at a place, or nearest to it."""
    shares = np.array([(at.y() - box.top()) / box.height(), (at.x() - box.left()) / box.width()])
    row, column = np.clip(shares * picture.shape, 0, np.array(picture.shape) - 1).astype(int)
    return int(picture[row, column])


class ClassPointer:
    """The part of a canvas that keeps track of which of many classes the pointer is on."""

    def __init__(self, canvas: OpaqueWidget, region_at: Callable[[QPointF], int] = lambda _: NO_CLASS) -> None:
        self._canvas, self._region_at = canvas, region_at
        self._names: tuple[str, ...] = ()
        self._pixels: Floats = np.empty((0, 2))
        self._classes: Array = np.empty(0, int)
        self._at, self._on_point = QPointF(), False
        self.number: int | None = None  # of the class that is pointed at

    def forget(self, names: tuple[str, ...]) -> None:
        """The picture is about to be drawn anew, with these classes."""
        if self.number is not None and self.number >= len(names):
            self.number = None
        self._names, self._pixels, self._classes = names, np.empty((0, 2)), np.empty(0, int)

    def watch(self, pixels: Floats, classes: Array) -> None:
        """Takes note of points that were just drawn."""
        self._pixels, self._classes = np.vstack([self._pixels, pixels]), np.append(self._classes, classes)

    def move(self, at: QPointF | None) -> int | None:
        """The class of the point that is there, or else of the region. A few classes need no pointing out."""
        before, self.number = self.number, None
        if at is not None and len(self._names) > FEW_CLASSES:
            row = point_under(self._pixels, (at.x(), at.y()), self._canvas.theme.px(REACH))
            number = self._region_at(at) if row is None else int(self._classes[row])
            self._at, self._on_point = at, row is not None
            self.number = number if 0 <= number < len(self._names) else None
        if (before, self.number) != (None, None):
            self._canvas.update()
        return self.number

    def lets_go(self) -> bool:
        """Whether the class has moved from under a still pointer. Going on to the next one would flicker."""
        if (before := self.number) is None or self.move(self._at) == before:
            return False
        self.number = None
        return True

    def point_lines(self) -> list[str]:
        """What to say of the point under the pointer, if there is one."""
        return [f"Point of class {self._names[self.number]}"] if self.number is not None and self._on_point else []

    def paint(self, painter: QPainter) -> None:
        if self.number is not None:
            lines = self.point_lines() or [f"Region of class {self._names[self.number]}"]
            draw_callout(painter, self._canvas.theme, self._at, lines, self._canvas.area)
