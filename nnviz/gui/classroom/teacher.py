"""What the Lesson menu does."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PyQt6.QtCore import QObject

from nnviz.errors import InputError
from nnviz.files import file_name
from nnviz.gui.classroom.editor import LessonEditor
from nnviz.gui.classroom.handout import Handout
from nnviz.gui.desk.dialogs import ask_where
from nnviz.gui.export.stage import Subject
from nnviz.gui.theme import LIGHT
from nnviz.lessons.schema import Lesson
from nnviz.training.archive.asides import Aside
from nnviz.workspace.notices import Notice

if TYPE_CHECKING:
    from nnviz.gui.window import Window


class Teacher(QObject):
    def __init__(self, window: "Window", pages: Mapping[str, Subject]) -> None:
        super().__init__(window)
        self._window, self._controller, self._pages = window, window.controller, pages
        self.editor: LessonEditor | None = None
        self._handout: Handout | None = None
        window.controller.editor_wanted.connect(self.write)

    def write(self) -> LessonEditor:
        self.editor = self.editor or LessonEditor(self._window, self._window.theme or LIGHT, self._controller)
        self.editor.show()
        self.editor.activateWindow()
        return self.editor

    def add_step(self) -> None:
        self.write().add_step()

    def resume(self, draft: Aside) -> None:
        self.write().resume(draft)

    def edit_this(self) -> None:
        if visit := self._controller.workspace.visit:
            self.write().begin(visit.lesson)

    def hand_out(self, answers: bool) -> None:
        if visit := self._controller.workspace.visit:
            name = f"{file_name(visit.lesson.title)}{' answers' * answers}.pdf"
            ask_where(self._window, "Export a handout", name, partial(self._start, visit.lesson, answers))

    def _start(self, lesson: Lesson, answers: bool, path: Path) -> None:
        self._cancel()
        try:
            self._handout = Handout(lesson, answers, self._pages, path)
        except InputError as error:
            self._controller.notify(Notice(str(error)))
            return
        self._handout.progressed.connect(self._tell)
        self._handout.finished.connect(
            lambda failure: self._controller.notify(Notice(failure or f"Exported {path.name}.", passing=not failure))
        )
        self._tell(0, len(lesson.steps))

    def _tell(self, done: int, count: int) -> None:
        self._controller.notify(
            Notice(f"Making the handout: {done} of {count} steps are done.", "Cancel", action=self._cancel)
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
