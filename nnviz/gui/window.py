"""The window: its theme and scale, and the events that reach it from outside."""

from dataclasses import replace

from PyQt6.QtCore import QEvent, Qt
from PyQt6.QtGui import (
    QCloseEvent,
    QContextMenuEvent,
    QDragEnterEvent,
    QDropEvent,
    QGuiApplication,
    QKeyEvent,
    QMouseEvent,
    QResizeEvent,
    QShowEvent,
)
from PyQt6.QtWidgets import QMainWindow

from nnviz.gui.body import Body
from nnviz.gui.classroom.presenter import Presenter
from nnviz.gui.classroom.teacher import Teacher
from nnviz.gui.controller import Controller
from nnviz.gui.controls.inputs import commit_typing
from nnviz.gui.controls.sidebar import Folds
from nnviz.gui.desk import preferences
from nnviz.gui.desk.dialogs import may_discard
from nnviz.gui.desk.document import Document
from nnviz.gui.desk.recovery import Recovery
from nnviz.gui.export.offers import Exports
from nnviz.gui.export.stage import Subject
from nnviz.gui.importing import take
from nnviz.gui.keys import Keys
from nnviz.gui.pages import PAGES
from nnviz.gui.theme import DARK, LIGHT, THEMES, Theme, icon, scale_for
from nnviz.workspace import teaching

SMALLEST = (960, 640)
WHOLE_WINDOW = Subject("Window", lambda theme, controller: Window(controller, theme.name), (1920, 1080), SMALLEST)


class Window(QMainWindow):
    """Widgets hold no state of their own, so a new theme or scale simply builds them anew."""

    body: Body

    def __init__(self, controller: Controller, theme: str = "system") -> None:
        super().__init__()
        self.controller, self.chosen_theme, self._folds = controller, theme or "system", Folds()
        self.theme: Theme | None = None
        self.presenter, self.teacher, self.document = Presenter(self), Teacher(self, PAGES), Document(self, controller)
        self.exports = Exports(self, controller, lambda: (PAGES[controller.options.page], WHOLE_WINDOW))
        self.keys = Keys(self)
        self._recovery: Recovery | None = None
        self.setWindowTitle("Untitled[*] – nnviz")
        self.setWindowIcon(icon("nnviz"))
        self.setMinimumSize(*SMALLEST)
        self.setAcceptDrops(True)
        self.presenter.changed.connect(self._tuck_away)
        hints = QGuiApplication.styleHints()
        assert hints
        self._scheme = hints.colorScheme()
        hints.colorSchemeChanged.connect(self._follow)

    def keep_track(self) -> Recovery:
        """From now on it remembers its layout and its unsaved work. One that is only drawn for a picture does not."""
        self._folds.sidebar = {"shown": True, "hidden": False}.get(preferences.text("sidebar"))
        self._folds.more = set(preferences.texts("more"))
        self._recovery = Recovery(self.controller, self.document)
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
            self.body = Body(theme, self.controller, self.keys.menu_bar(), self._folds, self.presenter)
            self.setCentralWidget(self.body)
            self.body.show_page(self.controller.options.page)
            self.body.show()
            self.presenter.raise_covers()
        self.body.arrange()

    def dragEnterEvent(self, event: QDragEnterEvent | None) -> None:
        if event and (data := event.mimeData()) and (data.hasUrls() or data.hasText()):
            event.setDropAction(Qt.DropAction.CopyAction)  # a move would have the source delete its file
            event.accept()

    def dropEvent(self, event: QDropEvent | None) -> None:
        assert event
        take(self.controller, event.mimeData())
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()

    def focusNextPrevChild(self, next: bool) -> bool:
        return self.keys.tab(next)

    def event(self, event: QEvent | None) -> bool:
        if (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.ShortcutOverride
            and self.keys.is_for_the_control(event)
        ):
            event.accept()
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        self.setFocus()

    def contextMenuEvent(self, event: QContextMenuEvent | None) -> None:
        assert event
        self.exports.offer_for(
            self.childAt(event.pos()), event.globalPos(), self.presenter.stop if self.presenter.on else None
        )

    def showEvent(self, event: QShowEvent | None) -> None:
        self._restyle()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        self._restyle()

    def closeEvent(self, event: QCloseEvent | None) -> None:
        assert event
        if self._recovery:
            commit_typing()
            self.controller.pause()
            self.controller.finish_moves()
            if not self._may_close(self._recovery):
                event.ignore()
                return
            self._recovery.close()
            preferences.remember("geometry", self.presenter.geometry if self.presenter.on else self.saveGeometry())
            preferences.remember("sidebar", {True: "shown", False: "hidden", None: ""}[self._folds.sidebar])
            preferences.remember("more", sorted(self._folds.more))
        self.exports.close()
        self.teacher.close()
        self.document.chores.close()
        self.controller.close()

    def _may_close(self, recovery: Recovery) -> bool:
        """All work is kept aside first. Only what cannot be is asked about."""
        editor = self.teacher.editor
        if editor and (why := editor.keep_now()) and not may_discard(self, why, editor.ask_to_save):
            return False
        return not (why := recovery.keep_now()) or may_discard(self, why, self._save_own_work)

    def _save_own_work(self) -> None:
        self.controller.move(teaching.leave())
        self.document.save()

    def forget_all(self) -> None:
        if self.teacher.editor:
            self.teacher.editor.let_go()
        if self._recovery:
            self._recovery.forget_all()
