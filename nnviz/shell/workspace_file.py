"""The window's workspace as a file: saving it, and knowing whether it has changed since."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from weakref import WeakKeyDictionary

from PyQt6.QtCore import QObject, pyqtSignal
from PyQt6.QtGui import QGuiApplication
from PyQt6.QtWidgets import QWidget

from nnviz.analysis.document import Document, DocumentId
from nnviz.app.runs import MarkSaved
from nnviz.app.saving import Saved, save_workspace
from nnviz.app.state import Notice, Tone
from nnviz.storage.archive import asides
from nnviz.storage.archive.schema import SUFFIX
from nnviz.storage.experiment import ExperimentText, experiment_text
from nnviz.storage.exports.catalogue import Export, suggested_name
from nnviz.storage.saved_marker import SavedMarker
from nnviz.storage.sources import check_is_no_source, sources_of
from nnviz.widgets import preferences
from nnviz.widgets.background import BackgroundJobs
from nnviz.widgets.controller import Controller
from nnviz.widgets.dialogs import ask_where


def _stamp(path: Path) -> int | None:
    with suppress(OSError):
        return path.stat().st_mtime_ns
    return None


class WorkspaceFile(QObject):
    """The window's link to its file. It saves and exports, and knows whether there are unsaved changes."""

    saved = pyqtSignal()

    def __init__(self, window: QWidget, controller: Controller) -> None:
        super().__init__(window)
        self._window, self._controller, self.background = window, controller, BackgroundJobs()
        self._kept = WeakKeyDictionary[DocumentId, SavedMarker | None]()  # as each was opened, or last saved
        self.matches(controller.document)
        self.stamps: dict[Path, int | None] = {}  # when each file had last been written, as far as this window knows
        if path := controller.document.path:
            self.stamps[path] = _stamp(path)
        controller.shown.connect(self._show_title)
        controller.opened.connect(self._opened)

    def matches(self, document: Document) -> bool:
        """Whether that is what was last saved or opened."""
        if document.identity not in self._kept:
            self._kept[document.identity] = SavedMarker(document)
        return bool((kept := self._kept[document.identity]) and kept.matches(document))

    def _show_title(self) -> None:
        path, open_lesson = self._controller.document.path, self._controller.state.open_lesson
        name = path.stem if path else open_lesson.lesson.title if open_lesson else "Untitled"
        # Qt marks a change where "[*]" stands, and a pair of them is itself.
        self._window.setWindowTitle(f"{name.replace('[*]', '[*][*]')}[*] – nnviz")
        self._window.setWindowModified(not open_lesson and not self.matches(self._controller.document))

    def _opened(self, source: Path) -> None:
        document = self._controller.document
        if source.parent != asides.folder():
            preferences.note_recent(source)
            self.stamps[source] = _stamp(source)
            return
        self._kept[document.identity] = None  # recovered work has yet to be saved
        if document.path:
            self.stamps[document.path] = asides.origin_of(source).stamp

    def save(self) -> None:
        self.background.wait()
        self._controller.when_settled(self._save)

    def _save(self) -> None:
        if not (path := self._controller.document.path):
            self.save_as()
        elif _stamp(path) not in (None, self.stamps.get(path)):
            text = f"Not saved: another window or program has changed {path.name} since this one opened or saved it."
            self._controller.notify(Notice(text, offer="Save as…", accept=self.save_as))
        else:
            self.save_to(path)

    def save_as(self) -> None:
        name = suggested_name(self._controller.document) + SUFFIX
        ask_where(self._window, "Save the workspace", name, self._settled(self.save_to))

    def _settled(self, act: Callable[[Path], object]) -> Callable[[Path], None]:
        return lambda path: self._controller.when_settled(partial(act, path))

    def save_to(self, path: Path) -> None:
        document, views, done = self._controller.document, self._controller.views, list[Saved]()
        self.background.do(lambda: done.append(save_workspace(document, views, path)), partial(self._saved, done, path))

    def _saved(self, done: list[Saved], path: Path, failure: str) -> None:
        controller = self._controller
        if failure:
            controller.notify(Notice(f"Not saved. {failure}", offer="Save as…", accept=self.save_as))
            return
        (saved,) = done

        def tell() -> None:
            # Data that the user may not expect in the file is told of until they have seen it.
            controller.notify(Notice(saved.said, Tone.WARNING if saved.has_other_data else Tone.PASSING))
            self.saved.emit()

        self._kept[saved.document.identity], self.stamps[path] = SavedMarker(saved.document), _stamp(path)
        preferences.note_recent(path)
        controller.dispatch(MarkSaved(saved.document.identity, path, saved.document.cursors, saved.beside))
        controller.when_settled(tell)

    def export(self, kind: Export) -> None:
        def write(path: Path) -> None:
            state, said = self._controller.state, [f"Exported {path.name}."]
            earlier = [cursor.whole.config.data for cursor in state.earlier.cursors]

            def work() -> None:
                check_is_no_source(path, [*sources_of(state.document), *sources_of(state.own.document), *earlier])
                said.append(kind.write(state.document, path) or "")

            self.background.do(work, partial(self._tell, said))

        name = f"{suggested_name(self._controller.document)} {kind.title.lower()}{kind.suffix}"
        ask_where(self._window, f"Export the {kind.title.lower()}", name, self._settled(write))

    def _tell(self, said: list[str], failure: str) -> None:
        self._controller.remark(" ".join(said).strip(), failure)

    def copy_experiment(self) -> None:
        controller, made = self._controller, list[ExperimentText]()

        def make() -> None:
            run = controller.document.settings_run(controller.playback_target)
            self.background.do(lambda: made.append(experiment_text(run)), put)

        def put(failure: str) -> None:
            if not failure and (clipboard := QGuiApplication.clipboard()):
                clipboard.setText(made[0].text)
            said = "Copied the experiment as text. Paste it into a message, or into nnviz."
            self._tell([said, *(each.data for each in made)], failure)

        controller.when_settled(make)
