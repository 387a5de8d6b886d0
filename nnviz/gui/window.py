"""The window: its frame, its keys and its theme."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PyQt6.QtCore import QEvent, QSize, Qt
from PyQt6.QtGui import (
    QCloseEvent,
    QGuiApplication,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QResizeEvent,
    QShortcut,
    QShowEvent,
)
from PyQt6.QtWidgets import QAbstractButton, QLineEdit, QMainWindow

from nnviz.gui.actions import ACTIONS
from nnviz.gui.controller import Controller
from nnviz.gui.controls.basics import column, frame, row
from nnviz.gui.controls.sidebar import Folds, Sidebar
from nnviz.gui.controls.top_bar import TopBar
from nnviz.gui.controls.transport import Transport
from nnviz.gui.page import TrainPage
from nnviz.gui.theme import DARK, LIGHT, THEMES, Theme, icon, scale_for
from nnviz.workspace import commands

SMALLEST = QSize(960, 640)
ROOM_FOR_SETTINGS = 1200  # in a narrower window they start folded away
ARROWS = (Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Up, Qt.Key.Key_Down)


class Window(QMainWindow):
    """Widgets hold no state of their own, so a new theme or scale simply builds them anew."""

    def __init__(self, controller: Controller, theme: str = "system") -> None:
        super().__init__()
        self.controller, self._chosen, self._folds = controller, theme, Folds()
        self.theme: Theme | None = None
        self.setWindowTitle("nnviz")
        self.setWindowIcon(icon("nnviz"))
        self.setMinimumSize(SMALLEST)
        keys: list[tuple[tuple[str, ...], str, Callable[[], object]]] = [
            *((action.keys, action.title, partial(action.perform, controller)) for action in ACTIONS),
            (("S",), "Show or hide the settings", self._fold),
            (("Ctrl+O",), "Open an experiment", lambda: self.top.choose_file()),
            (("?",), "List the keys", lambda: self.top.show_keys()),
            (("Esc",), "Dismiss a notice, and leave a control", self._escape),
            (("Ctrl+Q", "Ctrl+W"), "Quit", self.close),
        ]
        for sequences, _, perform in keys:
            shortcut = QShortcut(self)
            shortcut.setKeys([QKeySequence(sequence) for sequence in sequences])
            shortcut.activated.connect(perform)
        self._key_list = [(sequences[0], title) for sequences, title, _ in keys]
        hints = QGuiApplication.styleHints()
        assert hints
        self._scheme = hints.colorScheme()
        hints.colorSchemeChanged.connect(self._follow)

    def _follow(self, scheme: Qt.ColorScheme) -> None:
        self._scheme = scheme
        self._restyle()

    def set_theme(self, name: str) -> None:
        self._chosen, self.theme = name, None
        self._restyle()

    def _restyle(self) -> None:
        system = DARK if self._scheme == Qt.ColorScheme.Dark else LIGHT
        theme = replace(THEMES.get(self._chosen, system), scale=scale_for(self.width(), self.height()))
        if theme != self.theme:
            self.theme = theme
            self._build(theme)
        self.sidebar.setVisible(
            self.width() >= ROOM_FOR_SETTINGS if self._folds.sidebar is None else self._folds.sidebar
        )

    def _build(self, theme: Theme) -> None:
        if old := self.takeCentralWidget():
            old.hide()
            old.deleteLater()
        self.setStyleSheet(theme.stylesheet())
        self.top = TopBar(theme, self._chosen, self._fold, self._key_list)
        self.top.theme_chosen.connect(self.set_theme, Qt.ConnectionType.QueuedConnection)
        self.top.file_chosen.connect(self._open)
        self.sidebar = Sidebar(theme, self.controller, self._folds)
        self.page, self.transport = TrainPage(theme, self.controller), Transport(theme, self.controller)
        content = frame("", column(self.top, row(self.sidebar, self.page), self.transport))
        content.setFont(theme.font())
        self.setCentralWidget(content)
        content.show()
        self.setFocus()

    def _open(self, path: Path) -> None:
        self.controller.set_playing(False)
        self.controller.submit(commands.open_experiment(path))

    def _fold(self) -> None:
        self._folds.sidebar = not self.sidebar.isVisible()
        self._restyle()

    def _escape(self) -> None:
        self.controller.notify(None)
        self.setFocus()

    def event(self, event: QEvent | None) -> bool:
        """A control that was reached with Tab gets the keys that work it, in place of the transport."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            focused = self.focusWidget()
            presses = event.key() == Qt.Key.Key_Space and isinstance(focused, QAbstractButton)
            edits = event.key() == Qt.Key.Key_Escape and isinstance(focused, QLineEdit)
            if presses or edits or (event.key() in ARROWS and focused not in (None, self)):
                event.accept()
                return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        self.setFocus()

    def showEvent(self, event: QShowEvent | None) -> None:
        self._restyle()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        self._restyle()

    def closeEvent(self, event: QCloseEvent | None) -> None:
        self.controller.close()
