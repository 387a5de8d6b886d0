"""The small window in which a teacher writes a lesson, while setting up each step in the main one."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from msgspec.structs import replace
from PyQt6.QtCore import QSignalBlocker
from PyQt6.QtGui import QHideEvent
from PyQt6.QtWidgets import QDialog, QLineEdit, QListWidget, QPlainTextEdit, QWidget

from nnviz.app.teaching import EnterStep
from nnviz.errors import InputError
from nnviz.files import file_name, write_bytes
from nnviz.lessons.capturing import data_line, self_contained, with_captured
from nnviz.lessons.reading import lesson_text, parse_lesson
from nnviz.lessons.schema import Lesson, LessonStep
from nnviz.pages.lessons.draft import DraftFile, written_in
from nnviz.storage.archive.asides import DRAFT, RecoveryFile, left_behind
from nnviz.storage.experiment import MAX_BYTES
from nnviz.widgets.background import BackgroundJobs
from nnviz.widgets.controller import Controller
from nnviz.widgets.controls.basics import STRETCH, button, column, explained, frame, label, row
from nnviz.widgets.controls.inputs import Picker
from nnviz.widgets.dialogs import ask_where
from nnviz.widgets.theme import Theme
from nnviz.widgets.view import single_shot

BLANK = Lesson("My lesson")
KEEP_AFTER_MS = 500
BACK_TO_WRITING = "To go on writing, choose Teach, Write a lesson."


class LessonEditor(QDialog):
    """The window in which a teacher writes a lesson. It saves a draft after each change."""

    def __init__(self, parent: QWidget, theme: Theme, controller: Controller) -> None:
        super().__init__(parent)
        px, self._main = theme.px, parent
        self._controller, self._background, self._draft = controller, BackgroundJobs(), DraftFile()
        self.lesson = next(filter(None, map(self._draft.resume, left_behind(DRAFT))), BLANK)
        self._failure = ""  # why the draft cannot be kept
        self._earlier: list[Lesson] = []
        self._saved: Lesson | None = None
        self._warning = (
            f"background: {theme.notice}; color: {theme.ink}; border-radius: {px(7)}px; padding: 0 {px(8)}px"
        )
        self._keeper = single_shot(self, self._keep)
        self.setWindowTitle("Write a lesson")
        self.title = self._line("Lesson title", "The lesson's name.", 80, self._retitle)
        self.steps = explained(QListWidget(), "Steps", "The steps, in order.")
        self.steps.setFixedWidth(px(250))
        self.steps.currentRowChanged.connect(self._show_step)
        self.heading = self._line("Step title", "A few words.", 80, lambda text: self._revise(title=text or "Step"))
        self.text = self._box(
            "Text", "What the step opens with. **Bold** is Markdown, and {test_accuracy} a live figure.", "text"
        )
        self.question = self._line(
            "Question", "Asked before the step plays. It is optional.", 300, lambda text: self._revise(question=text)
        )
        self.choices = self._line("Choices", "Such as: Yes; *No, where * marks the right one.", 1000, self._set_choices)
        self.reveal = self._box("Afterwards", "Shown once the step has played.", "reveal")
        self.plays = Picker("Playing", "Whether the class watches it learn.", self._set_playing)
        named = (self.heading, self.text, self.question, self.choices, self.reveal)
        labelled = [part for each in named for part in (label(each.accessibleName(), "note"), each)]
        self._form = frame("", column(*labelled, self.plays, gap=px(4)))
        self.message = label("", "note", wrap=True)
        self.message.setMinimumHeight(px(42))
        self._moves = [
            button("Up", "Moves this step earlier.", partial(self._shift, -1)),
            button("Down", "Moves this step later.", partial(self._shift, 1)),
            button("Remove", "Removes this step.", self._remove),
        ]
        for each in self._moves:
            each.setStyleSheet(f"padding: {px(6)}px 0")
        self.undo = button("Undo", "Takes back the last adding, moving or removing.", self._take_back)
        add = button("Add this as a step", "Captures the main window's page and settings.", self._add, "primary")
        add.setMinimumHeight(px(38))
        self._uses = [
            button("Try it", "Opens this step as a learner sees it.", self._try),
            button("Save…", "Saves it as one file to hand out.", self.ask_to_save),
        ]
        middle = row(column(add, self.steps, row(*self._moves, gap=px(4)), gap=px(8)), self._form, gap=px(16))
        fresh = button("New", "Starts an empty lesson.", partial(self.begin, BLANK))
        close = button("Close", "Closes this. The draft is kept.", self.close)
        header = (label("Lesson title", "note"), self.title)
        footer = row(close, fresh, self.undo, STRETCH, *self._uses, gap=px(8))
        self.setLayout(column(*header, px(6), middle, self.message, footer, gap=px(4), margins=(px(18),)))
        for each in self.findChildren(type(add)):
            each.setAutoDefault(False)  # Enter in a line of text must press nothing
        self.resize(px(820), px(620))
        self._show(0, "Set up an experiment in the main window, train it as far as you want it to play, and add it.")
        self._keep()

    def _line(self, name: str, sentence: str, longest: int, edited: Callable[[str], None]) -> QLineEdit:
        line = explained(QLineEdit(), name, sentence)
        line.setMaxLength(longest)
        line.setPlaceholderText(sentence)
        line.textEdited.connect(edited)
        return line

    def _box(self, name: str, sentence: str, key: str) -> QPlainTextEdit:
        box = explained(QPlainTextEdit(), name, sentence)
        box.setObjectName("writing")
        box.setPlaceholderText(sentence)
        box.setTabChangesFocus(True)
        box.textChanged.connect(lambda: self._revise(**{key: box.toPlainText()}))
        return box

    def _set(self, lesson: Lesson) -> None:
        self.lesson = lesson
        self._tell("")
        self._keeper.start(KEEP_AFTER_MS)

    def _keep(self) -> None:
        self._keeper.stop()
        had_failed, self._failure = self._failure, self._draft.keep(self.lesson, settled=self.lesson is self._saved)
        if self._failure or had_failed:
            self._tell("")

    def keep_now(self) -> str:
        """Returns why closing the window would lose what was written, if it would."""
        self._background.wait()
        if self._keeper.isActive() or self._failure:
            self._keep()
        if not self.lesson.steps or self.lesson is self._saved or self._draft.holds(self.lesson):
            return ""
        return f"The lesson {self.lesson.title!r} is not saved, and nnviz has no copy of it. {self._failure}".strip()

    def let_go(self) -> None:
        """Its file is about to be deleted. The draft stays on show, and is kept again only once it is edited."""
        self._keeper.stop()
        self._draft.release()

    def _set_aside(self, settled: bool) -> None:
        """The draft as it stands goes to File, Recover, and what follows is kept in another file."""
        self._keeper.stop()
        self._draft.keep(self.lesson, settled)
        self._draft.release()

    def _replace(self, lesson: Lesson, number: int, message: str = "") -> None:
        if written_in(self.lesson) - written_in(lesson) and self._draft.is_open:
            self._set_aside(settled=True)
        self._set(lesson)
        self._show(number, message)
        self._keep()

    def _show(self, number: int, message: str = "") -> None:
        self.title.setText(self.lesson.title)
        self.steps.clear()
        self.steps.addItems([f"{number}. {step.title}" for number, step in enumerate(self.lesson.steps, 1)])
        self.steps.setCurrentRow(min(number, len(self.lesson.steps) - 1))
        for each in (self._form, *self._moves, *self._uses):
            each.setEnabled(bool(self.lesson.steps))
        self.undo.setEnabled(bool(self._earlier))
        self._tell(message, bool(self.lesson.steps and self._earlier))

    def _show_step(self, number: int) -> None:
        step = self.lesson.steps[number] if 0 <= number < len(self.lesson.steps) else LessonStep("")
        self.heading.setText(step.title)
        self.question.setText(step.question)
        self.choices.setText("; ".join("*" * (n == step.answer) + each for n, each in enumerate(step.choices, 1)))
        for box, text in ((self.text, step.text), (self.reveal, step.reveal)):
            with QSignalBlocker(box):
                box.setPlainText(text)
        unit = f"{'step' if step.race else 'epoch'} {step.end:,}"
        self.plays.offer([(f"Plays up to {unit}", True), (f"Opens at {unit}", False)], step.plays)
        self.plays.setVisible(bool(step.end))

    def _retitle(self, text: str) -> None:
        self._set(replace(self.lesson, title=text or BLANK.title))

    def _revise(self, **values: Any) -> None:
        steps, number = list(self.lesson.steps), self.steps.currentRow()
        if item := self.steps.currentItem():
            steps[number] = replace(steps[number], **values)
            item.setText(f"{number + 1}. {steps[number].title}")
            self._set(replace(self.lesson, steps=steps))

    def _set_choices(self, text: str) -> None:
        choices = [each.strip() for each in text.split(";") if each.strip()]
        answer = next((number for number, each in enumerate(choices, 1) if each.startswith("*")), 0)
        self._revise(choices=[each.lstrip("* ") for each in choices], answer=answer)

    def _set_playing(self, plays: bool) -> None:
        end = self.lesson.steps[self.steps.currentRow()].end
        self._revise(epochs=end * plays, trained=end * (not plays))

    def _change(self, lesson: Lesson, number: int, message: str = "") -> None:
        self._earlier.append(self.lesson)
        self._replace(replace(lesson, cover=min(lesson.cover, max(len(lesson.steps), 1))), number, message)

    def begin(self, lesson: Lesson) -> None:
        unsaved = bool(self.lesson.steps) and self.lesson is not self._saved
        was_kept = unsaved and self._draft.is_open and not self._failure
        if self._draft.is_open:
            self._set_aside(settled=not unsaved)
        said = f"The draft {self.lesson.title!r} is kept under Recover, in the File menu."
        self._change(self_contained(lesson), 0, said if was_kept else "")

    def resume(self, aside: RecoveryFile) -> None:
        """Goes on with a draft that was kept aside, unless it is the one in hand."""
        if not self._draft.is_at(aside.path):
            self._set_aside(settled=self.lesson is self._saved)
            if lesson := self._draft.resume(aside):
                self._earlier.append(self.lesson)
                self.lesson = lesson
            self._show(0, "" if lesson else "That draft is damaged, or another window has opened it.")
            self._keep()

    def _tell(self, text: str, warning: bool = True) -> None:
        if self._failure and not text and self.lesson is not self._saved:
            text, warning = f"This draft cannot be kept, so press Save to keep it yourself. {self._failure}", True
        self.message.setText(text)
        self.message.setStyleSheet(self._warning * (warning and bool(text)))

    def _add(self) -> None:
        self._controller.when_settled(self.add_step)

    def add_step(self) -> None:
        try:
            lesson, warning = with_captured(self.lesson, self._controller.document, self._controller.views)
        except InputError as error:
            self._tell(str(error))
            return
        self._change(lesson, len(lesson.steps) - 1, warning)
        self.text.setFocus()

    def _shift(self, by: int) -> None:
        steps, number = list(self.lesson.steps), self.steps.currentRow()
        if 0 <= number + by < len(steps):
            steps.insert(number + by, steps.pop(number))
            self._change(replace(self.lesson, steps=steps), number + by)

    def _remove(self) -> None:
        steps, number = list(self.lesson.steps), self.steps.currentRow()
        del steps[number]
        self._change(replace(self.lesson, steps=steps), number)

    def _take_back(self) -> None:
        self._replace(self._earlier.pop(), max(self.steps.currentRow(), 0))

    def _checked(self, use: Callable[[str, Lesson], object], then: Callable[[], object]) -> None:
        """Through the same reader as the learners', so what is handed out opens."""
        text = lesson_text(self.lesson)
        self._background.do(
            lambda: use(text, parse_lesson(text, lines=False)),
            lambda failure: self._tell(failure) if failure else then(),
        )

    def _try(self) -> None:
        self._checked(lambda *_: None, partial(self._open, self.lesson, self.steps.currentRow()))

    def _open(self, lesson: Lesson, number: int) -> None:
        self._controller.dispatch(EnterStep(lesson, number))
        self.hide()  # it would cover the step
        self._controller.when_settled(partial(self._controller.remark, BACK_TO_WRITING))
        self._main.activateWindow()

    def ask_to_save(self) -> None:
        self.show()
        name = f"{file_name(self.lesson.title)}.toml"
        self._checked(lambda *_: None, partial(ask_where, self, "Save the lesson", name, self._save))

    def _save(self, path: Path) -> None:
        said = [f"Saved {path.name}."]

        def write(text: str, lesson: Lesson) -> None:
            if len(data := text.encode(errors="replace")) > MAX_BYTES:
                raise InputError(f"With its tables the lesson is over {MAX_BYTES // 10**6} MB. Split it in two.")
            write_bytes(path, data)
            said.append(data_line(lesson))

        self._checked(write, partial(self._note_saved, self.lesson, said))

    def _note_saved(self, lesson: Lesson, said: list[str]) -> None:
        self._saved = lesson
        self._keep()
        self._tell(" ".join(said), warning=False)

    def finish(self) -> None:
        self.close()
        self._background.close()
        self._draft.release()

    def hideEvent(self, event: QHideEvent | None) -> None:
        if self._keeper.isActive():
            self._keep()
        self._background.wait()
