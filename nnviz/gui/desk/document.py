"""The window's workspace as a file: saving it, and knowing whether it has changed since."""

from contextlib import suppress
from dataclasses import replace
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
from nnviz.training.archive.schema import SUFFIX
from nnviz.training.experiment import experiment_text
from nnviz.workspace.exports.catalogue import Export, suggested_name
from nnviz.workspace.imprint import Imprint
from nnviz.workspace.notices import Notice
from nnviz.workspace.opening import save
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
        self._stamps: dict[Path, int | None] = {}  # when each file had last been written, as far as this window knows
        if path := controller.scene.path:
            self._stamps[path] = _stamp(path)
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
        if source.parent.parent == preferences.own_folder():  # recovered work has yet to be saved
            self._kept[self._controller.scene.sitting] = None
        else:
            preferences.note_recent(source)
            self._stamps[source] = _stamp(source)

    def save(self) -> None:
        self.chores.wait()
        if not (path := self._controller.scene.path):
            self.save_as()
        elif _stamp(path) not in (None, self._stamps.get(path)):
            text = f"Not saved: another window or program has changed {path.name} since this one opened or saved it."
            self._controller.notify(Notice(text, "Save as…", action=self.save_as))
        else:
            self.save_to(path)

    def save_as(self) -> None:
        ask_where(self._window, "Save the workspace", suggested_name(self._controller.scene) + SUFFIX, self.save_to)

    def save_to(self, path: Path) -> None:
        scene = self._controller.scene
        self.chores.do(partial(save, scene, self._controller.options, path), partial(self._saved, scene, path))

    def _saved(self, scene: Scene, path: Path, failure: str) -> None:
        if failure:
            self._controller.notify(Notice(f"Not saved. {failure}", "Save as…", action=self.save_as))
            return

        def named(workspace: Workspace, _: object) -> Workspace:
            same = workspace.scene.sitting is scene.sitting  # another file may have been opened meanwhile
            return replace(workspace.showing(path=path) if same else workspace, remark=f"Saved {path.name}.")

        self._kept[scene.sitting], self._stamps[path] = Imprint(scene), _stamp(path)
        preferences.note_recent(path)
        self._controller.move(named, quiet=True)
        self.saved.emit()

    def export(self, kind: Export) -> None:
        def write(path: Path) -> None:
            self.chores.do(partial(kind.write, self._controller.scene, path), partial(tell, path))

        def tell(path: Path, failure: str) -> None:
            self._controller.notify(Notice(failure or f"Exported {path.name}.", passing=not failure))

        name = f"{suggested_name(self._controller.scene)} {kind.title.lower()}{kind.suffix}"
        ask_where(self._window, f"Export the {kind.title.lower()}", name, write)

    def copy_experiment(self) -> None:
        clipboard, controller = QGuiApplication.clipboard(), self._controller
        assert clipboard
        clipboard.setText(experiment_text(controller.scene.settings_run(controller.subject).config))
        controller.remark("Copied the settings as text. Paste them into a message, or into nnviz.")
