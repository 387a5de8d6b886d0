"""A ring around what a lesson's step says to watch."""

from PyQt6.QtCore import QEvent, QObject, QRectF, Qt
from PyQt6.QtGui import QPainter, QPaintEvent, QRegion
from PyQt6.QtWidgets import QWidget

from nnviz.widgets.painting import pen, smooth
from nnviz.widgets.theme import Theme


class Ring(QWidget):
    """A ring around a widget. It covers only the edge, so it costs nothing when the inside is painted."""

    def __init__(self, theme: Theme, target: QWidget) -> None:
        super().__init__(target)
        self._theme, self.target = theme, target
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        target.installEventFilter(self)
        self._fit()
        self.show()

    def _fit(self) -> None:
        edge, area = self._theme.px(8), self.target.rect()
        self.setGeometry(area)
        self.setMask(QRegion(area) - QRegion(area.adjusted(edge, edge, -edge, -edge)))

    def eventFilter(self, watched: QObject | None, event: QEvent | None) -> bool:
        if event and event.type() == QEvent.Type.Resize:
            self._fit()
        return False

    def paintEvent(self, event: QPaintEvent | None) -> None:
        width, radius = 3 * self._theme.scale, self._theme.px(11)
        with QPainter(self) as painter:
            smooth(painter)
            painter.setPen(pen(self._theme.accent, width))
            painter.drawRoundedRect(
                QRectF(self.rect()).adjusted(width / 2, width / 2, -width / 2, -width / 2), radius, radius
            )
