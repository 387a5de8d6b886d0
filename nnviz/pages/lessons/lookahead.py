"""While a step is being read, the next is set up, since some take a moment of loading or training."""

from functools import partial

from PyQt6.QtCore import QObject

from nnviz.app import teaching
from nnviz.errors import Abandoned
from nnviz.widgets.background import BackgroundJobs
from nnviz.widgets.controller import Controller


class Lookahead(QObject):
    """A background job that prepares the next step of the open lesson."""

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._controller, self._background = controller, BackgroundJobs()
        self._wanted: object = None
        controller.rested.connect(self._prepare)

    def _prepare(self) -> None:
        now = self._controller.state.open_lesson
        place = (now.lesson, now.number + 1) if now and now.number + 1 < len(now.lesson.steps) else None
        if place != self._wanted:
            self._wanted = place
            if place:
                self._background.do(partial(teaching.prepare, *place, partial(self._interrupt, place)), str)

    def _interrupt(self, place: object) -> None:
        if place is not self._wanted:
            raise Abandoned

    def close(self) -> None:
        self._wanted = None
        self._background.close()
