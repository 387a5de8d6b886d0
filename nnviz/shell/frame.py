"""The parts of the window, and their theme and scale."""

from dataclasses import replace

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QGuiApplication, QResizeEvent, QShowEvent
from PyQt6.QtWidgets import QMainWindow, QMenuBar

from nnviz.shell.body import Body
from nnviz.shell.controls.sidebar import Folds
from nnviz.shell.export.offers import Exports
from nnviz.shell.pages import PAGES
from nnviz.shell.presenter import Presenter
from nnviz.shell.recovery import Recovery
from nnviz.shell.teacher import Teacher
from nnviz.shell.workspace_file import WorkspaceFile
from nnviz.widgets import preferences
from nnviz.widgets.controller import Controller
from nnviz.widgets.offscreen import Exportable
from nnviz.widgets.theme import DARK, LIGHT, THEMES, Theme, icon, scale_for

SMALLEST = (960, 640)


class Shell(QMainWindow):
    """The window's parts, which the menus and the keys work on.

    Widgets hold no state of their own, so a new theme or scale simply builds them anew.
    """

    body: Body

    def __init__(self, controller: Controller, theme: str, whole_window: Exportable) -> None:
        super().__init__()
        self.controller, self.chosen_theme, self._folds = controller, theme or "system", Folds()
        self.theme: Theme | None = None
        self.presenter, self.file = Presenter(self), WorkspaceFile(self, controller)
        self.teacher = Teacher(self, controller, lambda: self.theme or LIGHT, PAGES)
        self.exports = Exports(self, controller, lambda: (PAGES[controller.views.page], whole_window))
        self._recovery: Recovery | None = None
        self.setWindowTitle("Untitled[*] – nnviz")
        self.setWindowIcon(icon("nnviz"))
        self.setMinimumSize(*SMALLEST)
        self.presenter.changed.connect(self._tuck_away)
        hints = QGuiApplication.styleHints()
        assert hints
        self._scheme = hints.colorScheme()
        hints.colorSchemeChanged.connect(self._follow)

    def keep_track(self) -> Recovery:
        """From now on it remembers its layout and its unsaved work. One that is only drawn for a picture does not."""
        self._folds.sidebar = {"shown": True, "hidden": False}.get(preferences.text("sidebar"))
        self._folds.more = set(preferences.texts("more"))
        self._recovery = Recovery(self.controller, self.file)
        return self._recovery

    def _follow(self, scheme: Qt.ColorScheme) -> None:
        self._scheme = scheme
        self._restyle()

    def _tuck_away(self) -> None:
        self._folds.asked = False
        self._restyle()

    def set_theme(self, name: str) -> None:
        self.chosen_theme = name
        preferences.remember("theme", name)
        self._restyle()

    def _scale(self, zoom: int) -> float:
        return scale_for(self.width(), self.height(), self.presenter.on, zoom)

    def zoom(self, by: int) -> None:
        """By 0, back to the usual size."""
        if not by or self._scale(self.presenter.zoom + by) != self._scale(self.presenter.zoom):
            self.presenter.zoom = self.presenter.zoom + by if by else 0
            self._restyle()

    def _restyle(self) -> None:
        system = DARK if self._scheme == Qt.ColorScheme.Dark else LIGHT
        theme = replace(THEMES.get(self.chosen_theme, system), scale=self._scale(self.presenter.zoom))
        if theme != self.theme:
            self.theme = theme
            if isinstance(old := self.takeCentralWidget(), Body):
                old.retire()
            self.setStyleSheet(theme.stylesheet())
            self.body = Body(theme, self.controller, self.menu_bar(), self._folds, self.presenter)
            self.setCentralWidget(self.body)
            self.body.show_page()
            self.body.show()
            self.presenter.raise_covers()
        self.body.arrange()

    def menu_bar(self) -> QMenuBar:
        raise NotImplementedError

    def showEvent(self, event: QShowEvent | None) -> None:
        self._restyle()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        self._restyle()

    def forget_all(self) -> None:
        if self.teacher.editor:
            self.teacher.editor.let_go()
        if self._recovery:
            self._recovery.forget_all()
