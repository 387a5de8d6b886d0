"""What the Lesson menu does."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from PyQt6.QtCore import QObject
from PyQt6.QtWidgets import QWidget

from nnviz.app.state import Notice
from nnviz.errors import InputError
from nnviz.files import file_name
from nnviz.lessons.schema import Lesson
from nnviz.pages.lessons.editor import LessonEditor
from nnviz.pages.lessons.handout import Handout
from nnviz.storage.archive.asides import RecoveryFile
from nnviz.widgets.controller import Controller
from nnviz.widgets.dialogs import ask_where
from nnviz.widgets.offscreen import Exportable
from nnviz.widgets.theme import Theme


class Teacher(QObject):
    """The commands of the Teach menu that write a lesson or export a handout."""

    def __init__(
        self, window: QWidget, controller: Controller, theme: Callable[[], Theme], pages: Mapping[str, Exportable]
    ) -> None:
        super().__init__(window)
        self._window, self._controller, self._pages, self._theme = window, controller, pages, theme
        self.editor: LessonEditor | None = None
        self._handout: Handout | None = None
        controller.editor_wanted.connect(self.write)

    def write(self) -> LessonEditor:
        self.editor = self.editor or LessonEditor(self._window, self._theme(), self._controller)
        self.editor.show()
        self.editor.activateWindow()
        return self.editor

    def add_step(self) -> None:
        self.write().add_step()

    def resume(self, draft: RecoveryFile) -> None:
        self.write().resume(draft)

    def edit_this(self) -> None:
        if open_lesson := self._controller.state.open_lesson:
            self.write().begin(open_lesson.lesson)

    def hand_out(self, answers: bool) -> None:
        if open_lesson := self._controller.state.open_lesson:
            name = f"{file_name(open_lesson.lesson.title)}{' answers' * answers}.pdf"
            ask_where(self._window, "Export a handout", name, partial(self._start, open_lesson.lesson, answers))

    def _start(self, lesson: Lesson, answers: bool, path: Path) -> None:
        self._cancel()
        try:
            self._handout = Handout(lesson, answers, self._pages, path)
        except InputError as error:
            self._controller.notify(Notice(str(error)))
            return
        self._handout.progressed.connect(self._tell)
        self._handout.finished.connect(lambda failure: self._controller.remark(f"Exported {path.name}.", failure))
        self._tell(0, len(lesson.steps))

    def _tell(self, done: int, count: int) -> None:
        self._controller.notify(
            Notice(f"Making the handout: {done} of {count} steps are done.", offer="Cancel", accept=self._cancel)
        )

    def _cancel(self) -> None:
        if handout := self._handout:
            self._handout = None
            handout.cancel()
            self._controller.notify(None)

    def close(self) -> None:
        self._cancel()
        if self.editor:
            self.editor.finish()
