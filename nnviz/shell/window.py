"""The window, and the events that reach it from outside."""

from PyQt6.QtCore import QEvent, Qt
from PyQt6.QtGui import QCloseEvent, QContextMenuEvent, QDragEnterEvent, QDropEvent, QKeyEvent, QMouseEvent
from PyQt6.QtWidgets import QMenuBar

from nnviz.app.playback import Pause
from nnviz.app.teaching import LeaveLesson
from nnviz.shell.frame import SMALLEST, Shell
from nnviz.shell.keys import Keys
from nnviz.shell.recovery import Recovery
from nnviz.widgets import preferences
from nnviz.widgets.controller import Controller
from nnviz.widgets.controls.inputs import commit_typing
from nnviz.widgets.dialogs import may_discard
from nnviz.widgets.importing import take
from nnviz.widgets.offscreen import Exportable

WHOLE_WINDOW = Exportable("Window", lambda theme, controller: Window(controller, theme.name), (1920, 1080), SMALLEST)


class Window(Shell):
    """The main window. It adds keys, drops and safe closing to its frame."""

    def __init__(self, controller: Controller, theme: str = "system") -> None:
        super().__init__(controller, theme, WHOLE_WINDOW)
        self.keys = Keys(self)
        self.setAcceptDrops(True)

    def menu_bar(self) -> QMenuBar:
        return self.keys.menu_bar()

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

    def closeEvent(self, event: QCloseEvent | None) -> None:
        assert event
        if self._recovery:
            commit_typing()
            self.controller.dispatch(Pause())
            self.controller.finish_actions()
            if not self._may_close(self._recovery):
                event.ignore()
                return
            self._recovery.close()
            preferences.remember("geometry", self.presenter.geometry if self.presenter.on else self.saveGeometry())
            preferences.remember("sidebar", {True: "shown", False: "hidden", None: ""}[self._folds.sidebar])
            preferences.remember("more", sorted(self._folds.more))
        self.exports.close()
        self.teacher.close()
        self.file.background.close()
        self.controller.close()

    def _may_close(self, recovery: Recovery) -> bool:
        """All work is kept aside first. Only what cannot be is asked about."""
        editor = self.teacher.editor
        if editor and (why := editor.keep_now()) and not may_discard(self, why, editor.ask_to_save):
            return False
        return not (why := recovery.keep_now()) or may_discard(self, why, self._save_own_work)

    def _save_own_work(self) -> None:
        self.controller.dispatch(LeaveLesson())
        self.file.save()
