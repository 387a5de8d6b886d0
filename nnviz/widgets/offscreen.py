"""A view built afresh off the screen, at any size, so that the window can go on as it is."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from PyQt6.QtCore import QObject, Qt, pyqtSignal
from PyQt6.QtGui import QIcon, QImage, QRegion
from PyQt6.QtWidgets import QCheckBox, QMainWindow, QPushButton, QSlider, QWidget

from nnviz.analysis.document import Document, PlaybackTarget
from nnviz.analysis.view_state import MOMENTARY, POINTED, ViewStates
from nnviz.app.state import OpenLesson, State
from nnviz.widgets.controller import Controller
from nnviz.widgets.controls.basics import column, frame
from nnviz.widgets.theme import Theme
from nnviz.widgets.view import Caption, single_shot

Size = tuple[int, int]
CONTROLS = ("icon", "link", "chip", "add", "primary", "segments", "dash")  # by their names in the style sheet


@dataclass(frozen=True)
class Exportable:
    """A card, a page or a window that can be exported as a picture: how to build it, and at what size."""

    title: str
    make: Callable[[Theme, Controller], QWidget]
    designed: Size  # at scale 1
    least: Size  # that it can be laid out in. A smaller picture is a larger one, scaled down.


@dataclass(frozen=True)
class ExportSpec:
    """All that decides an exported picture: what it shows, and its theme and size."""

    document: Document
    views: ViewStates
    content: Exportable
    theme: Theme
    size: Size
    open_lesson: OpenLesson | None = None


class OffscreenView(QObject):
    """A card, a page or a window that is built off the screen, with its own controller, to be drawn as a picture."""

    ready = pyqtSignal()  # every picture on it is complete

    def __init__(self, spec: ExportSpec, filming: bool = False) -> None:
        super().__init__()
        self.size, content = spec.size, spec.content
        state = State(spec.document, spec.views.forgetting(POINTED, MOMENTARY), open_lesson=spec.open_lesson)
        self.controller = controller = Controller(state, filming)
        controller.notify(controller.notice if controller.run.status == "diverged" else None)
        fit = min(self.size[0] / content.designed[0], self.size[1] / content.designed[1])
        theme = replace(spec.theme, scale=max(1.0, fit), figure=True)
        self.widget, self.heading = content.make(theme, controller), Caption(theme, heading=True, on_page=True)
        if not isinstance(self.widget, QMainWindow):
            self.widget = frame("page", column(self.heading, self.widget, gap=theme.px(6), margins=(theme.px(10),)))
            self.heading.setVisible(spec.views.page not in ("backprop", "table", "lessons"))
            self.widget.setStyleSheet(theme.stylesheet())
            self.widget.setFont(theme.font())
        enlarged = max(1.0, content.least[0] / self.size[0], content.least[1] / self.size[1])
        self.widget.setFixedSize(round(self.size[0] * enlarged), round(self.size[1] * enlarged))
        self.widget.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.widget.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.widget.show()
        # Layouts come after the pictures that move them, and may ask for others.
        self._check = single_shot(self, self._tell)
        controller.rested.connect(self._check.start)

    def _tell(self) -> None:
        if self.controller.idle:
            unit = "Step" if self.controller.playback_target == PlaybackTarget.RACE else "Epoch"
            self.heading.show_text(f"{unit} {int(self.controller.state.playable.position):,}")
            self._hide_controls()
            self.ready.emit()

    def _hide_controls(self) -> None:
        """A figure has nothing to click. A mask hides them without moving anything else."""
        for child in [] if isinstance(self.widget, QMainWindow) else self.widget.findChildren(QWidget):
            plain = type(child) is QPushButton and not child.objectName()
            if child.objectName() in CONTROLS or isinstance(child, QCheckBox | QSlider) or plain:
                child.setMask(QRegion(-2, -2, 1, 1))
            elif isinstance(child, QPushButton) and child.objectName() == "chooser" and not child.icon().isNull():
                child.setIcon(QIcon())

    def image(self) -> QImage:
        image = self.widget.grab().toImage()
        image.setDevicePixelRatio(1)
        smoothly = Qt.TransformationMode.SmoothTransformation
        return image.scaled(*self.size, transformMode=smoothly).convertToFormat(QImage.Format.Format_RGB32)

    def close(self) -> None:
        self.controller.close()
        self._check.stop()
        self.widget.close()
        self.widget.deleteLater()
