"""A lesson that is being written is kept aside as it goes, in a file of its own for each window."""

from contextlib import suppress
from pathlib import Path

from nnviz.errors import InputError
from nnviz.files import write_bytes
from nnviz.lessons.capturing import self_contained
from nnviz.lessons.reading import lesson_text, unchecked_lesson
from nnviz.lessons.schema import Lesson
from nnviz.storage.archive.asides import DRAFT, Origin, RecoveryFile, Slot


def written_in(lesson: Lesson) -> set[str]:
    """All the text that its author has typed into its steps."""
    parts = (
        part for step in lesson.steps for part in (step.title, step.text, step.question, step.reveal, *step.choices)
    )
    return set(parts) - {"", "Untitled"}


class DraftFile:
    """The file in the recovery folder that holds the lesson which is being written."""

    def __init__(self) -> None:
        self._slot: Slot | None = None
        self._kept: Lesson | None = None

    def resume(self, aside: RecoveryFile) -> Lesson | None:
        """The draft in a file that no other window has. This one then goes on in it."""
        if (slot := Slot(aside.path)).take():
            with suppress(OSError, ValueError):
                lesson = self_contained(unchecked_lesson(aside.path.read_text("utf-8")))
                self.release()
                self._slot, self._kept = slot, None
                return lesson
            slot.release()
        return None

    def keep(self, lesson: Lesson, settled: bool = False) -> str:
        """Returns why it failed, if it did. A `settled` draft has been saved, or has a later version."""
        if not lesson.steps:
            if self._slot:
                self._slot.empty()
            return ""
        self._slot, text = self._slot or Slot.new("Lesson draft", DRAFT), lesson_text(lesson).encode(errors="replace")
        steps = f"{len(lesson.steps)} step{'s' * (len(lesson.steps) > 1)}"
        try:
            origin = Origin(quiet=settled, title=f"Lesson draft: {lesson.title} ({steps})")
            self._slot.write(lambda path: write_bytes(path, text), origin)
        except InputError as error:
            return str(error)
        self._kept = lesson
        return ""

    @property
    def is_open(self) -> bool:
        return bool(self._slot)

    def is_at(self, path: Path) -> bool:
        return bool(self._slot and self._slot.path == path)

    def holds(self, lesson: Lesson) -> bool:
        return bool(self._slot and self._kept is lesson and self._slot.path.exists())

    def release(self) -> None:
        """The file stays, under Recover in the File menu, and the next draft gets another."""
        if slot := self._slot:
            self._slot = self._kept = None
            slot.release()
