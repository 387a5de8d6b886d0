"""The Lessons page: a card for each lesson, with a picture of one of its runs and how far the user has come."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from pathlib import Path

import msgspec
from PyQt6.QtCore import QRectF, Qt
from PyQt6.QtGui import QFont, QHideEvent, QPainter, QPaintEvent, QPixmap, QResizeEvent, QShowEvent
from PyQt6.QtWidgets import QGridLayout, QPushButton, QScrollArea, QSizePolicy, QWidget

from nnviz.analysis.frame import Frame
from nnviz.app.teaching import EnterStep, LeaveLesson
from nnviz.lessons.reading import course
from nnviz.lessons.schema import Lesson, LessonStep
from nnviz.pages.backprop.page import FlowCard
from nnviz.pages.compare.curves import CurvesCard
from nnviz.pages.compare.grid import GridCard
from nnviz.pages.landscape.page import LandscapeCard
from nnviz.pages.lessons import progress
from nnviz.pages.lessons.figures import Figure, Figures
from nnviz.pages.train.network.card import NetworkCard
from nnviz.pages.train.plots.contributions import ContributionsCard
from nnviz.pages.train.plots.functions import GalleryCard
from nnviz.pages.train.regions import RegionsCard
from nnviz.private import make_private, own_folder
from nnviz.widgets.controller import Controller
from nnviz.widgets.controls.basics import STRETCH, button, column, explained, frame, label, row
from nnviz.widgets.controls.notice import NoticeBar
from nnviz.widgets.importing import choose_file
from nnviz.widgets.offscreen import Exportable, OffscreenView
from nnviz.widgets.painting import draw_text, fill_round, smooth, text_style
from nnviz.widgets.plots.plot import Plot
from nnviz.widgets.theme import SMALL, Theme
from nnviz.widgets.view import Canvas, View, fitting

NARROWEST, PICTURE, WORDS = 270, 170, 98  # a card's width, and the heights of its two parts


def _content(step: LessonStep) -> Exportable:
    """The card that the step is about, in a size that makes its picture wide."""
    compared = CurvesCard if step.watch == "curves" else GridCard
    by_page = {"backprop": FlowCard, "landscape": LandscapeCard, "compare": compared}
    by_watch = {"network": NetworkCard, "gradient size": NetworkCard, "contributions": ContributionsCard}
    card = by_page.get(step.shown_page) or by_watch.get(step.watch, RegionsCard)
    if step.view.get("plots") == ["Activations"]:
        card = GalleryCard
    size = {CurvesCard: (900, 350), ContributionsCard: (560, 370), GalleryCard: (560, 370)}.get(card, (850, 580))
    return Exportable("", card, size, size)


class LessonCard(QPushButton):
    """The button that opens a lesson. It shows a picture, the title, and how far the user has come."""

    def __init__(self, theme: Theme, number: int, lesson: Lesson) -> None:
        super().__init__()
        self._theme, self._number, self.lesson, self.picture = theme, number, lesson, QPixmap()
        explained(self, lesson.title, lesson.summary)
        self.setObjectName("lesson")
        self.setAutoDefault(True)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(theme.px(PICTURE + WORDS))
        self.place = (0, 0)

    @property
    def cached(self) -> Path:
        key = hashlib.sha256(msgspec.json.encode([self.lesson, self._theme.name, version("nnviz")])).hexdigest()
        return own_folder() / "thumbnails" / f"{key[:16]}.png"

    def take_picture(self, offscreen: OffscreenView) -> None:
        canvases = [
            each
            for each in offscreen.widget.findChildren(QWidget)
            if isinstance(each, Canvas | Plot) and each.isVisible()
        ]
        self.picture = max(canvases, key=lambda each: each.width() * each.height()).grab()
        self.update()
        self.picture.save(str(make_private(self.cached)))
        make_private(self.cached)

    def paintEvent(self, event: QPaintEvent | None) -> None:
        super().paintEvent(event)
        theme, px, count = self._theme, self._theme.px, len(self.lesson.steps)
        box = QRectF(px(10), px(10), self.width() - px(20), px(PICTURE - 10))
        with QPainter(self) as painter:
            smooth(painter)
            if self.picture.isNull():
                fill_round(painter, box, px(8), theme.well)
            else:
                size = self.picture.size().scaled(
                    box.size().toSize() * self.devicePixelRatioF(), Qt.AspectRatioMode.KeepAspectRatio
                )
                small = self.picture.scaled(size, transformMode=Qt.TransformationMode.SmoothTransformation)
                small.setDevicePixelRatio(self.devicePixelRatioF())
                place = QRectF(box.topLeft(), small.deviceIndependentSize())
                place.moveCenter(box.center())
                painter.drawPixmap(place.topLeft(), small)
            for text, y, font, colour in (
                (f"{self._number}. {self.lesson.title}", 22, theme.font(weight=QFont.Weight.Bold), theme.ink),
                (self.lesson.summary, 46, theme.font(SMALL), theme.muted),
            ):
                text_style(painter, font, colour)
                draw_text(painter, px(14), px(PICTURE + y), fitting(font, self.width() - px(28), text))
            seen, y = self.place[1], px(PICTURE + 74)
            words = "Done" if seen >= count else f"{seen} of {count}" if seen else f"{count} steps"
            left = px(24) + draw_text(painter, px(14), y, words)
            bar = QRectF(left, y - px(3), self.width() - left - px(14), px(6))
            fill_round(painter, bar, px(3), theme.well)
            bar.setWidth(bar.width() * min(seen / count, 1))
            fill_round(painter, bar, px(3), theme.accent)


class LessonsPage(View):
    """The page that lists the lessons of the course."""

    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__(theme, controller)
        self.setObjectName("page")
        px = theme.px
        self.cards = [LessonCard(theme, number, lesson) for number, lesson in enumerate(course().values(), 1)]
        for card in self.cards:
            card.clicked.connect(partial(self._enter, card))
        self._grid, self._columns = QGridLayout(), 0
        self._grid.setSpacing(px(14))
        self._figures: Figures | None = None
        self.leave = button("Back to my own work", "Leaves the lesson.", lambda: controller.dispatch(LeaveLesson()))
        header = row(
            label("A first course on neural networks", "logo"),
            STRETCH,
            self.leave,
            button("Open a lesson…", "Opens a lesson's file.", partial(choose_file, controller, self)),
            button("Write a lesson…", "Makes your own, step by step.", controller.editor_wanted.emit),
            gap=px(8),
        )
        self.area = QScrollArea()
        self.area.setFrameShape(QScrollArea.Shape.NoFrame)
        self.area.setWidgetResizable(True)
        self.area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.area.setWidget(frame("page", column(header, self._grid, STRETCH, gap=px(14), margins=(px(20), px(16)))))
        self.notice = NoticeBar(theme, controller, diagnosing=False)
        self.setLayout(column(self.area, row(self.notice, margins=(px(20), 0))))

    def _enter(self, card: LessonCard) -> None:
        last = card.place[0]
        self.controller.dispatch(EnterStep(card.lesson, last if last + 1 < len(card.lesson.steps) else 0))

    def _missing(self) -> Iterator[Figure]:
        for card in self.cards:
            if card.picture.isNull():
                step = card.lesson.steps[card.lesson.cover - 1]
                yield Figure(card.lesson, step, True, _content(step), _content(step).designed, card.take_picture)

    def showEvent(self, event: QShowEvent | None) -> None:
        super().showEvent(event)
        for card in self.cards:
            card.place = progress.place_in(card.lesson)
            if card.picture.isNull():
                card.picture.load(str(card.cached))
        self._figures = self._figures or Figures(replace(self.theme, scale=1.0), self._missing())

    def hideEvent(self, event: QHideEvent | None) -> None:
        if figures := self._figures:
            self._figures = None
            figures.cancel()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        columns = max(min((self.width() - self.theme.px(40)) // self.theme.px(NARROWEST + 74), 5), 3)
        if columns != self._columns:
            for place in range(max(columns, self._columns)):
                self._grid.setColumnStretch(place, place < columns)
            self._columns = columns
            for number, card in enumerate(self.cards):
                self._grid.addWidget(card, *divmod(number, columns))

    def display(self, frame: Frame) -> None:
        self.leave.setVisible(bool(self.controller.state.open_lesson))
