"""The timeline: how far training has come, what was changed on the way, and a handle to go back with."""

from collections.abc import Callable, Sequence

from PyQt6.QtCore import QLineF, QPointF, QRectF, Qt
from PyQt6.QtGui import QColor, QFontMetricsF, QMouseEvent, QPainter
from PyQt6.QtWidgets import QSizePolicy

from nnviz.analysis.marks import Mark
from nnviz.training.playable import Playable
from nnviz.widgets.painting import RIGHT, draw_text, fill_round, pen, text_style
from nnviz.widgets.theme import SMALL, Theme, mix
from nnviz.widgets.view import OpaqueWidget, fitting


class Timeline(OpaqueWidget):
    """The bar that shows how far training has come. Dragging it goes back to an earlier epoch."""

    def __init__(self, theme: Theme, seek: Callable[[float, bool], None]) -> None:
        super().__init__(theme)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(theme.px(64))
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.marks: Sequence[Mark] = []
        self._seek, self._inset = seek, theme.px(11)
        self._cursor = self._reached = 0.0
        self._limit = 1.0
        self._drawn: object = None

    def display(self, playable: Playable, limit: float, marks: Sequence[Mark]) -> None:
        self._cursor, self._reached, self._limit, self.marks = playable.position, playable.reached, max(limit, 1), marks
        state = (round(self.x_of(self._cursor)), round(self.x_of(self._reached)), limit, marks)
        if state != self._drawn:
            self._drawn = state
            self.update()

    def x_of(self, epoch: float) -> float:
        return self._inset + epoch / self._limit * (self.width() - 2 * self._inset)

    def _drag(self, event: QMouseEvent | None, held: bool) -> None:
        assert event
        share = (event.position().x() - self._inset) / (self.width() - 2 * self._inset)
        self._seek(round(share * self._limit), held)

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        self._drag(event, held=True)

    def mouseMoveEvent(self, event: QMouseEvent | None) -> None:
        self._drag(event, held=True)

    def mouseReleaseEvent(self, event: QMouseEvent | None) -> None:
        self._drag(event, held=False)

    def paint(self, painter: QPainter) -> None:
        theme, px, middle = self.theme, self.theme.px, self.height() / 2 + self.theme.px(3)
        ahead = mix(theme.card, theme.accent, 0.4).name()
        for epoch, colour in ((self._limit, theme.line), (self._reached, ahead), (self._cursor, theme.accent)):
            playable = QRectF(QPointF(self.x_of(0), middle - px(4)), QPointF(self.x_of(epoch), middle + px(4)))
            fill_round(painter, playable, px(4), colour)
        text_style(painter, theme.font(SMALL), theme.muted)
        draw_text(painter, self.x_of(self._limit), middle + px(20), f"{self._limit:,.0f}", RIGHT)
        self._draw_marks(painter, middle)
        painter.setPen(pen(theme.accent, 3 * theme.scale))
        painter.setBrush(QColor(theme.card))
        painter.drawEllipse(QPointF(self.x_of(self._cursor), middle), px(8), px(8))

    def _draw_marks(self, painter: QPainter, middle: float) -> None:
        """The newest change is named first; an older one is named where room is left."""
        theme, px, free = self.theme, self.theme.px, float(self.width())
        for mark in self.marks[::-1]:
            x, text = self.x_of(mark.position), fitting(painter.font(), self.width() - px(16), mark.text)
            width = QFontMetricsF(painter.font()).horizontalAdvance(text)
            left = x + px(7) if x + px(7) + width <= free else x - px(7) - width
            named = x < free and (left >= 0 or mark is self.marks[-1])
            painter.setPen(pen(theme.ink, 2 * theme.scale))
            painter.drawLine(QLineF(x, middle - px(28 if named and left >= 0 else 10), x, middle + px(4)))
            if named:
                painter.setPen(QColor(theme.muted))
                draw_text(painter, max(left, 0), middle - px(21), text)
                free = min(left, x) - px(10)
