"""A lesson as a PDF: each step's words, question and figure."""

from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path

from PyQt6.QtCore import QMarginsF, QObject, QPointF, pyqtSignal
from PyQt6.QtGui import QFont, QPageSize, QPainter, QPdfWriter

from nnviz.errors import InputError
from nnviz.files import check_destination, write_bytes
from nnviz.lessons import staging
from nnviz.lessons.schema import Lesson, LessonStep
from nnviz.lessons.terms import filled
from nnviz.pages.backprop.page import WorkingCard
from nnviz.pages.lessons.figures import Figure, Figures
from nnviz.pages.lessons.prose import draw_document, typeset
from nnviz.widgets import stills
from nnviz.widgets.offscreen import Exportable, OffscreenView
from nnviz.widgets.painting import RIGHT, draw_text, pen, text_style
from nnviz.widgets.theme import LIGHT

MARGIN, FIGURE = 56, (1200, 680)  # in pixels at 96 to the inch
SHRINK = 0.5
WORKING = Exportable("", WorkingCard, (1000, 566), (1000, 566))  # alone, so that its type is large enough for paper


def _plain(text: str) -> str:
    """As Markdown that reads just so."""
    return "".join(f"\\{each}" if each in "\\`*_[]#<>!-+.|&" else each for each in text)


class Handout(QObject):
    """A job that writes a lesson as a PDF. Without the answers, a step that asks something is shown as it opens."""

    progressed = pyqtSignal(int, int)
    finished = pyqtSignal(str)  # why it failed, if it did

    def __init__(self, lesson: Lesson, answers: bool, pages: Mapping[str, Exportable], path: Path) -> None:
        super().__init__()
        check_destination(path)
        self._lesson, self._answers, self._pages, self._path = lesson, answers, pages, path
        self._buffer = stills.open_buffer()
        self._writer = writer = QPdfWriter(self._buffer)
        writer.setTitle(lesson.title)
        writer.setCreator("nnviz")
        writer.setResolution(stills.DOTS_PER_INCH)
        writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
        writer.setPageMargins(QMarginsF())
        self._painter = QPainter(writer)
        self._y = float(MARGIN)
        self._page = 0
        self._width = writer.width() - 2 * MARGIN
        self._start_page()
        self._write(f"**{_plain(lesson.title)}**", 26)
        self._write(_plain(lesson.summary + " With the answers." * answers), 14, LIGHT.muted)
        self._figures = Figures(LIGHT, self._steps())
        self._figures.finished.connect(self._finish)

    def _steps(self) -> Iterator[Figure]:
        for number, step in enumerate(self._lesson.steps, 1):
            ended = self._answers or not (step.question or step.goal)
            page = WORKING if step.shown_page == "backprop" else self._pages[step.shown_page]
            yield Figure(self._lesson, step, ended, page, FIGURE, partial(self._add, number, step, ended))

    def _start_page(self) -> None:
        if self._page:
            self._writer.newPage()
        self._page, self._y = self._page + 1, MARGIN
        text_style(self._painter, LIGHT.font(11), LIGHT.muted)
        draw_text(
            self._painter, MARGIN + self._width, self._writer.height() - MARGIN / 1.6, f"nnviz · {self._page}", RIGHT
        )

    def _make_room(self, height: float) -> None:
        if self._y > MARGIN and self._y + height > self._writer.height() - MARGIN:
            self._start_page()

    def _write(self, markdown: str, size: int = 14, colour: str = LIGHT.ink) -> None:
        if markdown.strip():
            text_document = typeset(markdown, LIGHT.font(size, QFont.Weight.Normal), self._width)
            self._make_room(text_document.size().height())
            self._painter.save()
            self._painter.translate(MARGIN, self._y)
            draw_document(self._painter, text_document, colour)
            self._painter.restore()
            self._y += text_document.size().height() + 6

    def _add(self, number: int, step: LessonStep, ended: bool, offscreen: OffscreenView) -> None:
        document, playback_target = offscreen.controller.document, staging.playback_target_of(step)
        right = step.answer * self._answers
        choices = (
            f"{'**' * (n == right)}({'abcde'[n - 1]}) {_plain(text)}{'**' * (n == right)}"
            for n, text in enumerate(step.choices, 1)
        )
        goal = f"**Goal:** {_plain(step.goal.text)}" if step.goal else ""
        settings = staging.layered({}, step.goal.solution) if step.goal else {}
        solution = ", ".join(f"`{key} = {value}`" for key, value in settings.items())
        before = [
            filled(step.text, document, playback_target, True),
            f"**{_plain(step.question)}**" * bool(step.question),
            "\u2003".join(choices),
            goal,
        ]
        after = [
            f"One solution: {solution}" * bool(solution),
            filled(step.reveal, document, playback_target, True),
        ] * ended
        words = typeset("\n\n".join(before + after), LIGHT.font(14), self._width).size().height()
        self._y += 10
        self._make_room(34 + words + FIGURE[1] * SHRINK + 50 * (not ended))
        self._write(f"**{number}\\. {_plain(step.title)}**", 17, LIGHT.accent)
        self._write("\n\n".join(before))
        self._make_room(FIGURE[1] * SHRINK)
        self._painter.save()
        self._painter.translate(MARGIN + (self._width - FIGURE[0] * SHRINK) / 2, self._y)
        self._painter.scale(SHRINK, SHRINK)
        stills.paint(offscreen, self._painter)
        self._painter.restore()
        self._y += FIGURE[1] * SHRINK + 8
        self._write("\n\n".join(after))
        for _ in range(0 if ended else 2):  # lines to write on
            self._y += 22
            self._painter.setPen(pen(LIGHT.line))
            self._painter.drawLine(QPointF(MARGIN, self._y), QPointF(MARGIN + self._width, self._y))
        self.progressed.emit(number, len(self._lesson.steps))

    def _finish(self, failure: str) -> None:
        self.cancel()
        try:
            if not failure:
                write_bytes(self._path, self._buffer.data().data())
        except InputError as error:
            failure = str(error)
        self.finished.emit(failure)

    def cancel(self) -> None:
        self._figures.cancel()
        if self._painter.isActive():
            self._painter.end()
