"""How far the user has come in each lesson, between starts."""

from PyQt6.QtCore import QObject

from nnviz.app.state import Notice
from nnviz.app.teaching import EnterStep
from nnviz.lessons.reading import course, name_of
from nnviz.lessons.schema import Lesson
from nnviz.widgets import preferences
from nnviz.widgets.controller import Controller


def place_in(lesson: Lesson) -> tuple[int, int]:
    """The step that was last open, from 0, and how many have been reached."""
    numbers = [int(each) for each in preferences.texts(f"lessons/{name_of(lesson)}") if each.isdecimal()]
    return (numbers[0], numbers[1]) if len(numbers) == 2 else (0, 0)


class Progress(QObject):
    """An observer that saves how far the user has come in each lesson of the course."""

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._controller = controller
        self._noted: object = None
        controller.configured.connect(self._note)

    def _note(self) -> None:
        if not (open_lesson := self._controller.state.open_lesson):
            return
        lesson, number = open_lesson.lesson, open_lesson.number
        if self._noted != (lesson, number) and lesson in course().values():
            self._noted, reached = (lesson, number), max(place_in(lesson)[1], number + 1)
            preferences.remember(f"lessons/{name_of(lesson)}", [f"{number}", f"{reached}"])

    def offer_tour(self) -> None:
        """Once."""
        if not preferences.text("welcomed"):
            preferences.remember("welcomed", "yes")
            text = "New here? Just press Play, or let a short tour show you around."
            self._controller.notify(Notice(text, offer="Take the tour", accept=self._tour))

    def _tour(self) -> None:
        self._controller.dispatch(EnterStep(course()["tour"]))
