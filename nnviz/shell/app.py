"""Runs the window as an application."""

import gc
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from pathlib import Path

from PyQt6.QtCore import QEvent, QEventLoop, QSettings, QSize, Qt, QTimer, pyqtSignal
from PyQt6.QtGui import QFileOpenEvent
from PyQt6.QtWidgets import QApplication
from pyqtgraph.util.garbage_collector import GarbageCollector

from nnviz.app.playback import Play
from nnviz.app.state import State
from nnviz.app.teaching import EnterStep
from nnviz.pages.lessons.lookahead import Lookahead
from nnviz.pages.lessons.progress import Progress
from nnviz.private import own_folder
from nnviz.shell.interruption import Interruption
from nnviz.shell.recovery import Recovery
from nnviz.shell.start import Start
from nnviz.shell.stops import heeding_ctrl_c, putting_off_stops
from nnviz.shell.window import Window
from nnviz.training.blas import ONE_BLAS_THREAD
from nnviz.widgets import preferences
from nnviz.widgets.controller import Controller
from nnviz.widgets.faults import Faults
from nnviz.widgets.importing import open_file
from nnviz.widgets.theme import load_fonts

LARGEST_START = QSize(1920, 1080)


class _Application(QApplication):
    """On macOS, a file that is double-clicked arrives as an event."""

    file_opened = pyqtSignal(object)

    def event(self, event: QEvent | None) -> bool:
        if isinstance(event, QFileOpenEvent):
            self.file_opened.emit(Path(event.file()))
        return super().event(event)


@cache
def application(*arguments: str) -> QApplication:
    """The program's own application if it has one, or else a new one that lives until the program ends."""
    app = QApplication.instance()
    if not isinstance(app, QApplication):
        app = _Application(["nnviz", *arguments])
        app.setApplicationName("nnviz")
        app.setDesktopFileName("nnviz")
        app.setStyle("Fusion")
        # Qt's file dialog remembers the folders that it has shown. There they are private, and deleted with the rest.
        QSettings.setPath(QSettings.Format.NativeFormat, QSettings.Scope.UserScope, str(own_folder()))
    load_fonts()
    return app


def run_window(start: Start) -> None:
    """Returns when the window is closed, with the interpreter as it was found. Ctrl+C closes it, and then raises."""
    with heeding_ctrl_c(), in_charge() as (app, interruption), ExitStack() as cleanup:
        controller = Controller(State(start.document, start.views, speed=start.speed))
        cleanup.callback(controller.close)
        cleanup.callback(setattr, sys, "excepthook", sys.excepthook)
        sys.excepthook = Faults(controller).report
        window = Window(controller, start.theme or preferences.text("theme"))
        window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        recovery = window.keep_track()
        _show(window, start.size)
        gc.freeze()  # what exists now stays, and looking through it again would drop a frame
        cleanup.callback(gc.unfreeze)
        progress = Progress(controller)
        cleanup.callback(Lookahead(controller).close)
        if start.present:
            window.presenter.start()
        if start.lesson:
            controller.dispatch(EnterStep(start.lesson, start.step))
        if isinstance(app, _Application):
            cleanup.callback(app.file_opened.disconnect, app.file_opened.connect(partial(open_file, controller)))
        if start.path and not start.opened:
            open_file(controller, start.path)
        elif start.path:
            preferences.note_recent(start.path)
        if start.play:
            controller.dispatch(Play())
        elif not (start.lesson or start.present):
            greet = partial(_greet, controller, recovery, None if start.path else progress)
            QTimer.singleShot(0, partial(controller.when_settled, greet))
        loop = QEventLoop()
        window.destroyed.connect(loop.quit)
        interruption.arrived.connect(partial(_close, window, interruption))
        window.destroyed.connect(lambda: interruption.blockSignals(True))
        loop.exec()
        app.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def _close(window: Window, interruption: Interruption) -> None:
    """In the ordinary way, which keeps unsaved work aside, or else asks."""
    interruption.blockSignals(True)  # a second Ctrl+C must not close it again halfway
    while popup := QApplication.activePopupWidget():
        popup.close()
    if not window.close():  # the user would rather go on
        interruption.noted.clear()
        interruption.blockSignals(False)


def _greet(controller: Controller, recovery: Recovery, progress: Progress | None) -> None:
    """Once any file has been read, and if there is nothing else to say."""
    if not controller.notice:
        recovery.offer()
    if progress and not controller.notice:
        progress.offer_tour()


@contextmanager
def in_charge(*arguments: str) -> Iterator[tuple[QApplication, Interruption]]:
    """What must hold for as long as Qt's events are being handled. Views multiply matrices too."""
    with putting_off_stops() as noted, ONE_BLAS_THREAD:
        app, interruption = application(*arguments), Interruption(noted)
        with interruption.waking(), collecting_on_this_thread():
            yield app, interruption


@contextmanager
def collecting_on_this_thread() -> Iterator[None]:
    """Python's collector could otherwise finalize a widget on the training thread."""
    restore, collector = gc.enable if gc.isenabled() else gc.disable, GarbageCollector(interval=2.0)
    try:
        yield
    finally:
        collector.timer.stop()
        restore()


def _show(window: Window, size: tuple[int, int] | None) -> None:
    screen = window.screen()
    room = screen.availableSize() if screen else LARGEST_START
    window.resize(QSize(*size) if size else room.boundedTo(LARGEST_START))
    remembered = not size and window.restoreGeometry(preferences.geometry())  # Qt moves it onto a present screen
    if size or remembered or room.boundedTo(LARGEST_START) != room:
        window.show()
    else:
        window.showMaximized()
    window.activateWindow()
