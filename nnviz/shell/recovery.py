"""Unsaved work is saved aside as it goes, and offered back at the next start."""

from functools import partial
from pathlib import Path
from time import perf_counter

from msgspec.structs import replace
from PyQt6.QtCore import QObject

from nnviz.analysis.document import Document
from nnviz.analysis.view_state import ViewStates
from nnviz.app.earlier import all_work, origin_of, other_comparison
from nnviz.app.opening import save
from nnviz.app.playback import Pause
from nnviz.app.state import Notice, State
from nnviz.errors import InputError
from nnviz.shell.workspace_file import WorkspaceFile
from nnviz.storage.archive import asides
from nnviz.storage.archive.asides import Origin, Slot
from nnviz.storage.exports.catalogue import suggested_name
from nnviz.storage.saved_marker import SavedMarker
from nnviz.widgets import preferences
from nnviz.widgets.controller import Controller
from nnviz.widgets.importing import open_file
from nnviz.widgets.view import single_shot

EVERY_SECONDS, TIME_SHARE = 10, 0.01  # a large workspace is saved less often


class _Copy:
    """One of the window's files in the recovery folder, and what was last written to it."""

    def __init__(self, slot: Slot | None = None) -> None:
        self.slot = slot
        self.written: tuple[SavedMarker, Origin] | None = None
        self.is_whole = False  # that write has ended
        self.deleted: SavedMarker | None = None  # the work that the user has had nnviz forget

    def is_up_to_date(self, document: Document, origin: Origin) -> bool:
        if self.is_whole and self.written and self.slot and not self.slot.path.exists():
            self.deleted = self.written[0]  # by another window, or by the command
        if self.deleted and self.deleted.matches(document):
            return True
        return bool(self.written and self.written[0].matches(document) and self.written[1] == origin)


class Recovery(QObject):
    """The autosave. It copies unsaved work to the recovery folder, and offers it back at the next start."""

    def __init__(self, controller: Controller, file: WorkspaceFile) -> None:
        super().__init__(file)
        self._controller, self._file = controller, file
        self._work, self._comparison = _Copy(), _Copy()
        self.failure = ""
        self._offered: list[str] = []
        self._timer = single_shot(self, self.keep)
        self._timer.start(1000 * EVERY_SECONDS)
        controller.leaving.connect(self._turn_over)
        controller.opened.connect(self._adopt)
        file.saved.connect(self.keep)

    def offer(self) -> None:
        """The latest work that has not been offered before. The rest stays in the File menu."""
        unsaved = [each for each in asides.left_behind() if not each.origin.quiet]
        offered = preferences.texts("offered")
        if fresh := [each for each in unsaved if f"{each.time}" not in offered]:
            more = " There is more under Recover, in the File menu." * (len(fresh) > 1)
            text = f"Your unsaved work was kept: {fresh[0].title}.{more}"
            self._controller.notify(
                Notice(text, offer="Bring it back", accept=partial(open_file, self._controller, fresh[0].path))
            )
            self._offered = [f"{each.time}" for each in unsaved]
            self._controller.noticed.connect(self._answered)

    def _answered(self) -> None:
        self._controller.noticed.disconnect(self._answered)
        preferences.remember("offered", self._offered)

    def keep(self) -> None:
        self._timer.stop()
        self._keep(self._controller.state)
        self._file.background.do(int, partial(self._wait, perf_counter()))

    def _wait(self, started: float, _: str) -> None:
        self._timer.start(round(1000 * max(EVERY_SECONDS, (perf_counter() - started) / TIME_SHARE)))

    def _keep(self, state: State) -> None:
        views = state.own.views
        own, work, file = state.own.document, all_work(state), self._file
        name = suggested_name(own) if own.path else f"Untitled ({suggested_name(own)})"
        if comparison := other_comparison(state):
            title = f"{name}, an earlier comparison"
            self._write(self._comparison, comparison, ViewStates(page="compare"), title, Origin(quiet=True))
        if not file.matches(work):
            origin = origin_of(own, work)
            if own.path:
                origin = replace(origin, stamp=file.stamps.get(own.path), quiet=file.matches(own))
            self._write(self._work, work, views, name, origin)
            return
        if slot := self._work.slot:
            file.background.do(slot.empty, str)
        self._work.written, self.failure = None, ""

    def _write(self, copy: _Copy, document: Document, views: ViewStates, name: str, origin: Origin) -> None:
        origin = replace(origin, title=name)
        if not copy.is_up_to_date(document, origin):
            copy.slot, copy.written, copy.deleted = copy.slot or Slot.new(name), (SavedMarker(document), origin), None
            copy.is_whole = False
            write = partial(copy.slot.write, partial(save, document, views), origin)
            self._file.background.do(write, partial(self._written, copy))

    def _written(self, copy: _Copy, failure: str) -> None:
        if failure and not self.failure:
            text = f"Your work cannot be saved aside, so save it yourself. {failure}"
            self._controller.notify(Notice(text, offer="Save", accept=self._file.save))
        copy.is_whole = not failure
        if failure:
            copy.written = None
        if failure or copy is self._work:
            self.failure = failure

    def _turn_over(self, old: State) -> None:
        """What another file takes the place of stays in the File menu."""
        self._keep(old)
        self._let_go()

    def _let_go(self) -> None:
        for slot in filter(None, (self._work.slot, self._comparison.slot)):
            self._file.background.do(slot.release, str)
        self._work, self._comparison = _Copy(), _Copy()

    def _adopt(self, source: Path) -> None:
        """Recovered work goes on in its own file, unless another window has taken that."""
        if source.parent == asides.folder() and (slot := Slot(source)).take():
            self._work = _Copy(slot)

    def forget_all(self) -> None:
        """What is open is not kept aside again until it changes."""
        controller = self._controller
        controller.dispatch(Pause())
        controller.finish_actions()
        self._let_go()
        self._file.background.wait()
        self._work.deleted = SavedMarker(all_work(controller.state))
        if comparison := other_comparison(controller.state):
            self._comparison.deleted = SavedMarker(comparison)
        try:
            asides.forget_all()
            controller.remark(
                "Deleted all that nnviz had kept: unsaved work, lesson drafts, the log and its preferences."
            )
        except InputError as error:
            controller.notify(Notice(str(error)))

    def keep_now(self) -> str:
        """Returns why some work is not safe even then, if that is so."""
        self._file.background.wait()
        self.keep()
        self._file.background.wait()
        if self.failure:
            return f"Your work is not saved, and cannot be kept aside. {self.failure}"
        if self._work.deleted and not self._file.matches(self._controller.state.own.document):
            return "Your work is not saved, and you have deleted the copy that nnviz had kept."
        return ""

    def close(self) -> None:
        self._let_go()
        self._file.background.wait()
        self._timer.stop()
