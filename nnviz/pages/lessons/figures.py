"""Pictures of lessons' steps, one after another: each is trained on another thread, and then drawn off the screen."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from PyQt6.QtCore import QObject, pyqtSignal

from nnviz.analysis.document import Document
from nnviz.analysis.view_state import ViewStates
from nnviz.errors import Abandoned
from nnviz.lessons import staging
from nnviz.lessons.schema import Lesson, LessonStep
from nnviz.widgets.background import BackgroundJobs
from nnviz.widgets.faults import noting_faults
from nnviz.widgets.offscreen import Exportable, ExportSpec, OffscreenView, Size
from nnviz.widgets.theme import Theme

NOT_DRAWN = "A picture could not be drawn."


@dataclass(frozen=True)
class Figure:
    """A request for a picture of one step of a lesson, and the function that uses it."""

    lesson: Lesson
    step: LessonStep
    ended: bool  # or else as the step opens
    content: Exportable
    size: Size
    use: Callable[[OffscreenView], None]


class Figures(QObject):
    """A job that trains and draws some figures in turn, while the window goes on."""

    finished = pyqtSignal(str)  # why they stopped early, if they did

    def __init__(self, theme: Theme, figures: Iterator[Figure]) -> None:
        super().__init__()
        self._theme, self._figures, self._background, self._over = theme, figures, BackgroundJobs(), False
        self._document: Document | None = None
        self._offscreen: OffscreenView | None = None
        self._background.do(int, self._next)

    def _next(self, failure: str) -> None:
        if failure or not (figure := next(self._figures, None)):
            self.cancel()
            self.finished.emit(failure)
        elif not self._over:
            self._background.do(partial(self._train, figure), partial(self._draw, figure))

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
        self._offscreen = OffscreenView(ExportSpec(self._document, views, figure.content, self._theme, figure.size))
        self._offscreen.ready.connect(partial(self._use, figure))
        self._offscreen.controller.failed.connect(partial(self._next, NOT_DRAWN))

    def _use(self, figure: Figure) -> None:
        if offscreen := self._offscreen:
            self._offscreen = None
            with noting_faults() as faults:
                figure.use(offscreen)
            offscreen.close()
            self._next(NOT_DRAWN if faults else "")

    def cancel(self) -> None:
        self._over = True
        self._background.close()
        if offscreen := self._offscreen:
            self._offscreen = None
            offscreen.close()
