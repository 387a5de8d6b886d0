"""The window's workspace as a file: saving it, and knowing whether it has changed since."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from weakref import WeakKeyDictionary

from PyQt6.QtCore import QObject, pyqtSignal
from PyQt6.QtGui import QGuiApplication
from PyQt6.QtWidgets import QWidget

from nnviz.analysis.scene import Scene, Sitting
from nnviz.gui.chores import Chores
from nnviz.gui.controller import Controller
from nnviz.gui.desk import preferences
from nnviz.gui.desk.dialogs import ask_where
from nnviz.training.archive import asides
from nnviz.training.archive.schema import SUFFIX
from nnviz.training.experiment import ExperimentText, experiment_text
from nnviz.workspace.exports.catalogue import Export, suggested_name
from nnviz.workspace.imprint import Imprint
from nnviz.workspace.keeping import with_earlier
from nnviz.workspace.notices import Notice
from nnviz.workspace.saving import Saved, save_workspace
from nnviz.workspace.sources import check_is_no_source, sources_of
from nnviz.workspace.state import Workspace


def _stamp(path: Path) -> int | None:
    with suppress(OSError):
        return path.stat().st_mtime_ns
    return None


class Document(QObject):
    saved = pyqtSignal()

    def __init__(self, window: QWidget, controller: Controller) -> None:
        super().__init__(window)
        self._window, self._controller, self.chores = window, controller, Chores()
        self._kept = WeakKeyDictionary[Sitting, Imprint | None]()  # as each was opened, or last saved
        self.matches(controller.scene)
        self.stamps: dict[Path, int | None] = {}  # when each file had last been written, as far as this window knows
        if path := controller.scene.path:
            self.stamps[path] = _stamp(path)
        controller.shown.connect(self._show_title)
        controller.opened.connect(self._opened)

    def matches(self, scene: Scene) -> bool:
        """Whether that is what was last saved or opened."""
        if scene.sitting not in self._kept:
            self._kept[scene.sitting] = Imprint(scene)
        return bool((kept := self._kept[scene.sitting]) and kept.matches(scene))

    def _show_title(self) -> None:
        path, visit = self._controller.scene.path, self._controller.workspace.visit
        name = path.stem if path else visit.lesson.title if visit else "Untitled"
        # Qt marks a change where "[*]" stands, and a pair of them is itself.
        self._window.setWindowTitle(f"{name.replace('[*]', '[*][*]')}[*] – nnviz")
        self._window.setWindowModified(not visit and not self.matches(self._controller.scene))

    def _opened(self, source: Path) -> None:
        scene = self._controller.scene
        if source.parent != asides.folder():
            preferences.note_recent(source)
            self.stamps[source] = _stamp(source)
            return
        self._kept[scene.sitting] = None  # recovered work has yet to be saved
        if scene.path:
            self.stamps[scene.path] = asides.origin_of(source).stamp

    def save(self) -> None:
        self.chores.wait()
        self._controller.when_settled(self._save)

    def _save(self) -> None:
        if not (path := self._controller.scene.path):
            self.save_as()
        elif _stamp(path) not in (None, self.stamps.get(path)):
            text = f"Not saved: another window or program has changed {path.name} since this one opened or saved it."
            self._controller.notify(Notice(text, "Save as…", action=self.save_as))
        else:
            self.save_to(path)

    def save_as(self) -> None:
        name = suggested_name(self._controller.scene) + SUFFIX
        ask_where(self._window, "Save the workspace", name, self._settled(self.save_to))

    def _settled(self, act: Callable[[Path], object]) -> Callable[[Path], None]:
        return lambda path: self._controller.when_settled(partial(act, path))

    def save_to(self, path: Path) -> None:
        scene, options, done = self._controller.scene, self._controller.options, list[Saved]()
        self.chores.do(lambda: done.append(save_workspace(scene, options, path)), partial(self._saved, done, path))

    def _saved(self, done: list[Saved], path: Path, failure: str) -> None:
        controller = self._controller
        if failure:
            controller.notify(Notice(f"Not saved. {failure}", "Save as…", action=self.save_as))
            return
        (saved,) = done

        def named(workspace: Workspace, _: object) -> Workspace:
            if workspace.scene.sitting is not saved.scene.sitting:  # another file has been opened meanwhile
                return workspace
            tapes = with_earlier(workspace.scene, saved.beside[::-1]).tapes
            return workspace.showing(path=path, tapes=tapes, filed=saved.scene.tapes)

        def tell() -> None:
            # Data that the user may not expect in the file is told of until they have seen it.
            controller.notify(Notice(saved.said, passing=not saved.has_other_data))
            self.saved.emit()

        self._kept[saved.scene.sitting], self.stamps[path] = Imprint(saved.scene), _stamp(path)
        preferences.note_recent(path)
        controller.move(named, quiet=True)
        controller.when_settled(tell)

    def export(self, kind: Export) -> None:
        def write(path: Path) -> None:
            workspace, said = self._controller.workspace, [f"Exported {path.name}."]
            earlier = [tape.whole.config.data for tape in workspace.earlier.tapes]

            def work() -> None:
                check_is_no_source(path, [*sources_of(workspace.scene), *sources_of(workspace.own.scene), *earlier])
                said.append(kind.write(workspace.scene, path) or "")

            self.chores.do(work, partial(self._tell, said))

        name = f"{suggested_name(self._controller.scene)} {kind.title.lower()}{kind.suffix}"
        ask_where(self._window, f"Export the {kind.title.lower()}", name, self._settled(write))

    def _tell(self, said: list[str], failure: str) -> None:
        self._controller.notify(Notice(failure or " ".join(said).strip(), passing=not failure))

    def copy_experiment(self) -> None:
        controller, made = self._controller, list[ExperimentText]()

        def make() -> None:
            run = controller.scene.settings_run(controller.subject)
            self.chores.do(lambda: made.append(experiment_text(run)), put)

        def put(failure: str) -> None:
            if not failure and (clipboard := QGuiApplication.clipboard()):
                clipboard.setText(made[0].text)
            said = "Copied the experiment as text. Paste it into a message, or into nnviz."
            self._tell([said, *(each.data for each in made)], failure)

        controller.when_settled(make)
