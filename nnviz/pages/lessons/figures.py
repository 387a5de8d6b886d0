"""Pictures of lessons' steps, one after another: each is trained on another thread, and then drawn on a stage."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from PyQt6.QtCore import QObject, pyqtSignal

from nnviz.analysis.document import Document
from nnviz.analysis.view_state import ViewStates
from nnviz.errors import Abandoned
from nnviz.lessons import staging
from nnviz.lessons.schema import Lesson, LessonStep
from nnviz.widgets.chores import Chores
from nnviz.widgets.faults import noting_faults
from nnviz.widgets.stage import Motif, Shot, Size, Stage
from nnviz.widgets.theme import Theme

NOT_DRAWN = "A picture could not be drawn."


@dataclass(frozen=True)
class Figure:
    lesson: Lesson
    step: LessonStep
    ended: bool  # or else as the step opens
    motif: Motif
    size: Size
    use: Callable[[Stage], None]


class Figures(QObject):
    finished = pyqtSignal(str)  # why they stopped early, if they did

    def __init__(self, theme: Theme, figures: Iterator[Figure]) -> None:
        super().__init__()
        self._theme, self._figures, self._chores, self._over = theme, figures, Chores(), False
        self._document: Document | None = None
        self._stage: Stage | None = None
        self._chores.do(int, self._next)

    def _next(self, failure: str) -> None:
        if failure or not (figure := next(self._figures, None)):
            self.cancel()
            self.finished.emit(failure)
        elif not self._over:
            self._chores.do(partial(self._train, figure), partial(self._draw, figure))

    def _interrupt(self) -> None:
        if self._over:
            raise Abandoned

    def _train(self, figure: Figure) -> None:
        make = staging.finished if figure.ended else staging.staged
        self._document = make(figure.lesson, figure.step, interrupt=self._interrupt)

    def _draw(self, figure: Figure, failure: str) -> None:
        if self._over:
            return
        if failure or not self._document:
            self._next(failure)
            return
        views = ViewStates(**staging.view_of(figure.lesson, figure.step))
        self._stage = Stage(Shot(self._document, views, figure.motif, self._theme, figure.size))
        self._stage.ready.connect(partial(self._use, figure))
        self._stage.controller.failed.connect(partial(self._next, NOT_DRAWN))

    def _use(self, figure: Figure) -> None:
        if stage := self._stage:
            self._stage = None
            with noting_faults() as faults:
                figure.use(stage)
            stage.close()
            self._next(NOT_DRAWN if faults else "")

    def cancel(self) -> None:
        self._over = True
        self._chores.close()
        if stage := self._stage:
            self._stage = None
            stage.close()
