"""Presenter mode: the full screen, a blank one, and a spotlight on the pointer."""

from PyQt6.QtCore import QEvent, QObject, QPoint, QPointF, QRect, Qt, QTimer, pyqtSignal
from PyQt6.QtGui import (
    QColor,
    QCursor,
    QGuiApplication,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QRadialGradient,
    QRegion,
    QScreen,
)
from PyQt6.QtWidgets import QWidget

from nnviz.widgets import preferences

SHADE = QColor(0, 0, 0, 150)


class _Cover(QWidget):
    """Over the whole window."""

    def __init__(self, window: QWidget, name: str) -> None:
        super().__init__(window)
        self._window = window
        self.setAccessibleName(name)
        window.installEventFilter(self)
        self.hide()

    def toggle(self) -> None:
        self.setGeometry(self._window.rect())
        self.setVisible(not self.isVisible())
        self.raise_()

    def eventFilter(self, watched: QObject | None, event: QEvent | None) -> bool:
        if event and event.type() == QEvent.Type.Resize:
            self.setGeometry(self._window.rect())
        return False


class Blank(_Cover):
    """A black cover that hides the whole window until a key or a click."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window, "Blank screen")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setCursor(Qt.CursorShape.BlankCursor)

    def paintEvent(self, event: QPaintEvent | None) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), Qt.GlobalColor.black)

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        self.hide()


class Spotlight(_Cover):
    """A cover that darkens the window except for a disc around the pointer."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window, "Spotlight")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._centre, self._timer = QPoint(), QTimer(self)
        self._timer.timeout.connect(self._follow)

    def toggle(self) -> None:
        super().toggle()
        self._timer.start(16) if self.isVisible() else self._timer.stop()

    @property
    def _disc(self) -> QRect:
        radius = self.height() // 7
        return QRect(self._centre - QPoint(radius, radius), self._centre + QPoint(radius, radius))

    def _follow(self) -> None:
        if (centre := self.mapFromGlobal(QCursor.pos())) != self._centre:
            self.update(self._disc)
            self._centre = centre
            self.update(self._disc)

    def paintEvent(self, event: QPaintEvent | None) -> None:
        disc = self._disc
        light = QRadialGradient(QPointF(self._centre), disc.width() / 2 - 1)
        light.setColorAt(0.9, QColor(0, 0, 0, 0))
        light.setColorAt(1.0, SHADE)
        with QPainter(self) as painter:
            painter.fillRect(disc, light)
            painter.setClipRegion(QRegion(self.rect()) - QRegion(disc))
            painter.fillRect(self.rect(), SHADE)


class Presenter(QObject):
    """Presenter mode: it puts the window on a full screen, and owns the blank screen and the spotlight."""

    changed = pyqtSignal()  # `on` or `zoom`

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window, self.on, self.zoom = window, False, 0
        self.blank, self.spotlight = Blank(window), Spotlight(window)
        self.geometry = window.saveGeometry()  # from before it began

    def start(self, screen: QScreen | None = None) -> None:
        """On the display that was last chosen if it is still there, and else where the window is."""
        window, chosen = self._window, preferences.text("display")
        if screen:
            preferences.remember("display", screen.name())
        screen = screen or next((each for each in QGuiApplication.screens() if each.name() == chosen), window.screen())
        if not self.on:
            self.on, self.zoom, self.geometry = True, 0, window.saveGeometry()
        if screen and screen is not window.screen():
            window.showNormal()
            window.setScreen(screen)
            window.setGeometry(screen.geometry())
        window.showFullScreen()
        self.changed.emit()

    def stop(self) -> None:
        if self.on:
            self.on, self.zoom = False, 0
            self.blank.hide()
            self._window.showNormal()
            self._window.restoreGeometry(self.geometry)
            self.changed.emit()

    def toggle(self) -> None:
        self.stop() if self.on else self.start()

    def raise_covers(self) -> None:
        self.spotlight.raise_()
        self.blank.raise_()
