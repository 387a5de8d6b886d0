"""What all views share: a card, a widget to paint on, and text that changes every frame."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PyQt6.QtCore import QEasingCurve, QEvent, QObject, QPointF, QRectF, Qt, QTimer, QVariantAnimation
from PyQt6.QtGui import QColor, QFont, QFontMetricsF, QHideEvent, QMouseEvent, QPainter, QPaintEvent, QShowEvent
from PyQt6.QtWidgets import QBoxLayout, QFrame, QLayout, QSizePolicy, QWidget

from nnviz.analysis.frame import Frame, Request, Requests
from nnviz.widgets.controller import Controller
from nnviz.widgets.controls.basics import column, frame
from nnviz.widgets.painting import draw_text, is_vector, smooth, text_style
from nnviz.widgets.theme import LARGE, SMALL, TEXT, TITLE, Theme, tabular

ARROWS = {  # how far each arrow key goes to the right, and down
    Qt.Key.Key_Left.value: (-1, 0),
    Qt.Key.Key_Right.value: (1, 0),
    Qt.Key.Key_Up.value: (0, -1),
    Qt.Key.Key_Down.value: (0, 1),
}


class View(QFrame):
    """A widget that displays each frame while it is visible, and costs nothing while it is not."""

    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__()
        self.theme, self.controller = theme, controller
        controller.shown.connect(self._shown)
        controller.asking.connect(self._ask)

    def requests(self) -> Requests:
        """The numbers that it needs, apart from those that its canvases ask for."""
        return ()

    def _ask(self, requests: list[Request[Any]]) -> None:
        if self.isVisible():
            requests[:0] = self.requests()  # A canvas knows its size, so its request of the same type counts instead.

    def display(self, frame: Frame) -> None:
        """Shows a new frame. A view that only holds other views has nothing to do."""

    def _shown(self, frame: Frame) -> None:
        if self.isVisible():
            self.display(frame)

    def hideEvent(self, event: QHideEvent | None) -> None:
        self.controller.ask_again()

    def showEvent(self, event: QShowEvent | None) -> None:
        self.controller.ask_again()
        if self.controller.frame:
            self.display(self.controller.frame)


class Card(View):
    """One of the panels of a page. With an ID, it can fill the window and be exported by itself."""

    ID = ""  # Files and lessons spell it so, and it must never change.
    TITLE = ""  # This is what people read.

    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__(theme, controller)
        self.setObjectName("card")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)  # the page shares out the room

    def fill(self, *items: QWidget | QLayout, main: QWidget | QLayout, gap: int = 5) -> None:
        """One below the other, with `main` taking the spare room."""
        px = self.theme.px
        layout = column(*items, gap=px(gap), margins=(px(16), px(11), px(16), px(10)))
        layout.setStretch(items.index(main), 1)
        self.setLayout(layout)


def stacked(theme: Theme, upper: QLayout, notice: QWidget, lower: QWidget, share: int, least: int) -> QBoxLayout:
    """A page. The notice takes its room from the lower part's `share` percent, so the upper part never moves."""
    gap = theme.px(14)
    below = frame("", column(notice, lower, gap=theme.px(8)))
    below.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
    below.setMinimumHeight(theme.px(least))
    lower.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
    return column(upper, below, gap=gap, margins=(gap,), stretch=(100 - share, share))


class OpaqueWidget(QWidget):
    """A widget that paints every pixel of itself, so that Qt need not paint the card behind it first."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.theme = theme
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def paint(self, painter: QPainter) -> None:
        raise NotImplementedError

    def paintEvent(self, event: QPaintEvent | None) -> None:
        with QPainter(self) as painter:
            if is_vector(painter):  # there Qt does not keep a widget within its bounds
                painter.setClipRect(self.visibleRegion().boundingRect())
            painter.fillRect(self.rect(), QColor(self.theme.card))
            smooth(painter)
            self.paint(painter)

    @property
    def area(self) -> QRectF:
        return QRectF(self.rect())


class Canvas(OpaqueWidget):
    """A widget that takes the room it is given, and asks for numbers to suit its size while it is visible."""

    RESHAPING = (QEvent.Type.Resize, QEvent.Type.Show, QEvent.Type.DevicePixelRatioChange)
    _is_on_view = False

    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__(theme)
        self.controller = controller
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMouseTracking(True)
        controller.asking.connect(self._ask)

    def requests(self) -> Requests:
        """The numbers that it needs. They may depend on its size and on the view states, but not on the document."""
        return ()

    def _ask(self, requests: list[Request[Any]]) -> None:
        if self._is_on_view:
            requests += self.requests()

    def reshape(self) -> None:
        """Its size or its layout has changed, or it has come into view or gone."""
        self.controller.ask_again()

    @property
    def pixels(self) -> tuple[int, int]:
        size = self.size() * self.devicePixelRatioF()
        return max(size.width(), 8), max(size.height(), 8)

    def event(self, event: QEvent | None) -> bool:
        assert event
        if isinstance(event, QMouseEvent) and event.button() == Qt.MouseButton.RightButton:
            return True  # it is for the card's menu
        if event.type() in self.RESHAPING or event.type() == QEvent.Type.Hide:
            self._is_on_view = self.isVisible() and event.type() != QEvent.Type.Hide  # Minimizing hides it too.
            self.reshape()
        return super().event(event)


class PointedCanvas(Canvas):
    """A canvas that draws something at the pointer."""

    pointer: QPointF | None = None

    def mouseMoveEvent(self, event: QMouseEvent | None) -> None:
        has_room = min(self.width(), self.height()) > self.theme.px(50)  # for a plot within its margins
        self.pointer = event.position() if event and has_room else None
        self.update()

    def reshape(self) -> None:
        self.pointer = None
        super().reshape()

    def leaveEvent(self, event: QEvent | None) -> None:
        self.mouseMoveEvent(None)


class Caption(OpaqueWidget):
    """One line of text. Unlike a label, changing it disturbs no layout, and it shortens to fit."""

    def __init__(self, theme: Theme, heading: bool = False, size: int = TEXT, on_page: bool = False) -> None:
        super().__init__(replace(theme, card=theme.page) if on_page else theme)
        self._font = theme.font(TITLE, QFont.Weight.Medium) if heading else theme.font(size)
        self._colour = theme.ink if heading else theme.muted
        self.versions: tuple[str, ...] = ("",)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(theme.px(24))

    def show_text(self, *versions: str) -> None:
        """The first version that fits is shown."""
        if versions != self.versions:
            self.versions = versions
            self.update()

    def paint(self, painter: QPainter) -> None:
        text_style(painter, self._font, self._colour)
        draw_text(
            painter, 0, self.height() / 2, fitting(painter.font(), self.width(), *self.theme.worded(*self.versions))
        )


def fitting(font: QFont, width: float, *versions: str) -> str:
    """The first version that fits, or else the last, cut short."""
    metrics = QFontMetricsF(font)
    text = next((text for text in versions if metrics.horizontalAdvance(text) <= width), None)
    return metrics.elidedText(versions[-1], Qt.TextElideMode.ElideRight, width) if text is None else text


class Readout(OpaqueWidget):
    """A large number under its name. It is at least as wide as `sample`."""

    def __init__(self, theme: Theme, sample: str) -> None:
        super().__init__(theme)
        self.number, self.name = "", ""
        self._font = tabular(theme.font(LARGE, QFont.Weight.Bold))
        self.setMinimumWidth(round(QFontMetricsF(self._font).horizontalAdvance(sample)))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(theme.px(52))

    def show_number(self, number: str, name: str) -> None:
        if (number, name) != (self.number, self.name):
            self.number, self.name = number, name
            self.setAccessibleName(f"{name} {number}")
            self.update()

    def paint(self, painter: QPainter) -> None:
        theme = self.theme
        text_style(painter, theme.font(SMALL), theme.muted)
        shorter = (self.name.split(mark, 1)[-1] for mark in (" · ", ", "))
        draw_text(painter, 0, theme.px(10), fitting(painter.font(), self.width(), self.name, *shorter))
        text_style(painter, self._font, theme.ink)
        draw_text(painter, 0, theme.px(35), self.number)


def single_shot(owner: QObject, act: Callable[[], object]) -> QTimer:
    """A timer that calls `act` once for each start."""
    timer = QTimer(owner)
    timer.setSingleShot(True)
    timer.timeout.connect(act)
    return timer


def tween(owner: QWidget, milliseconds: int, step: Callable[[float], None]) -> QVariantAnimation:
    """Once started, it calls `step` with a share that eases from 0 to 1."""
    animation = QVariantAnimation(owner)
    animation.setStartValue(0.0)
    animation.setEndValue(1.0)
    animation.setDuration(milliseconds)
    animation.setEasingCurve(QEasingCurve.Type.InOutSine)
    animation.valueChanged.connect(step)
    return animation
