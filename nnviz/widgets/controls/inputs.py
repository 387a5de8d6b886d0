"""A slider, a dropdown and a text box that behave well in a scrolling panel beside a live window."""

from collections.abc import Callable, Sequence
from typing import Any

from PyQt6.QtCore import QCoreApplication, QEvent, QObject, Qt, pyqtSignal
from PyQt6.QtGui import QHideEvent, QKeyEvent, QMouseEvent, QWheelEvent
from PyQt6.QtWidgets import QApplication, QComboBox, QLineEdit, QSlider, QStyle, QStyledItemDelegate

from nnviz.widgets.controls.basics import explained
from nnviz.widgets.controls.refusals import Refusals
from nnviz.widgets.painting import Align

ACTS = {QEvent.Type.MouseButtonPress, QEvent.Type.Shortcut, QEvent.Type.Drop, QEvent.Type.FileOpen}


class Slider(QSlider):
    """A slider that jumps to where it is clicked, and leaves the mouse wheel to the panel that it is in."""

    def __init__(self, stops: int) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setRange(0, stops - 1)
        self.setPageStep(1)

    def wheelEvent(self, event: QWheelEvent | None) -> None:
        assert event
        event.ignore()

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        assert event
        if event.buttons() & Qt.MouseButton.LeftButton:
            handle = self.height()
            x = round(event.position().x() - handle / 2)
            self.setValue(QStyle.sliderValueFromPosition(0, self.maximum(), x, self.width() - handle))

    def mouseMoveEvent(self, event: QMouseEvent | None) -> None:
        self.mousePressEvent(event)

    def show_stop(self, stop: int) -> None:
        """Moves the handle without telling anyone."""
        self.blockSignals(True)
        self.setValue(stop)
        self.blockSignals(False)


class Dropdown(QComboBox):
    """A combo box that leaves the mouse wheel to the panel that it is in."""

    def __init__(self) -> None:
        super().__init__()
        self.setItemDelegate(QStyledItemDelegate(self))  # the default one ignores the style sheet
        self.setMaxVisibleItems(16)

    def wheelEvent(self, event: QWheelEvent | None) -> None:
        assert event
        event.ignore()


class Picker(Dropdown):
    """A dropdown whose choices follow the run."""

    def __init__(self, name: str, sentence: str, chosen: Callable[[Any], None]) -> None:
        super().__init__()
        self._choices: Sequence[tuple[str, Any]] = ()
        self.setSizeAdjustPolicy(Dropdown.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(5)
        explained(self, name, sentence)
        self.activated.connect(lambda index: chosen(self._choices[index][1]))

    def offer(self, choices: Sequence[tuple[str, Any]], current: Any) -> None:
        if choices != self._choices:
            self._choices = choices
            self.clear()
            self.addItems([title for title, _ in choices])
        self.setCurrentIndex(next((index for index, (_, value) in enumerate(choices) if value == current), 0))


class Entry(QLineEdit):
    """A text box whose text counts on Enter, or as soon as the user does anything else. Escape takes an edit back.

    Buttons and shortcuts leave the focus where it is, so during an edit it watches the whole application for them.
    """

    entered = pyqtSignal(str)

    def __init__(self, style: str = "", align: Qt.AlignmentFlag = Align.AlignLeft) -> None:
        super().__init__()
        self.setObjectName(style)
        self.setAlignment(align)
        self._shown = ""
        self.setAcceptDrops(False)  # the window takes them
        self.textEdited.connect(self._watch)
        self.editingFinished.connect(self._finish)

    def show_text(self, text: str) -> None:
        self._shown = text
        if not (self.hasFocus() and self.isModified()):
            self.setText(text)
            self.setCursorPosition(0)

    def _watch(self) -> None:
        _application().installEventFilter(self)

    def _finish(self) -> None:
        _application().removeEventFilter(self)  # it would slow every frame
        if self.isModified():
            self.setModified(False)
            window = self.window()
            if refusals := window and window.findChild(Refusals):
                refusals.expect()
            self.entered.emit(self.text())

    def commit(self) -> None:
        """Does what Enter does."""
        self._finish()
        if self.hasFocus() and (window := self.window()):
            window.setFocus()  # with none at all, Qt would later hand it to the first button

    def eventFilter(self, target: QObject | None, event: QEvent | None) -> bool:
        if event and event.type() in ACTS and target and not self._owns(target):
            self.commit()
        return False

    def _owns(self, target: QObject) -> bool:
        """Its own menu is part of the edit. A native window only passes the event on to a widget."""
        return target is self or target.parent() is self or target.isWindowType()

    def hideEvent(self, event: QHideEvent | None) -> None:
        self._finish()

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        if self.hasSelectedText():
            super().mousePressEvent(event)
        else:
            self.selectAll()

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        assert event
        if event.key() == Qt.Key.Key_Escape:
            self.setText(self._shown)
        if event.key() in (Qt.Key.Key_Escape, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.commit()
        else:
            super().keyPressEvent(event)


def commit_typing() -> None:
    """Enters any text that is still being typed. Its action may then still be waiting in the queue."""
    for window in QApplication.topLevelWidgets():
        if isinstance(entry := window.focusWidget(), Entry) and entry.isModified():
            entry.commit()


def _application() -> QCoreApplication:
    application = QCoreApplication.instance()
    assert application
    return application
