"""The working of one stage: its formula, its sentence, and the same again in numbers."""

from dataclasses import replace

from PyQt6.QtCore import QEvent, Qt
from PyQt6.QtGui import QFontMetricsF, QMouseEvent, QPainter, QResizeEvent
from PyQt6.QtWidgets import QFrame, QScrollArea, QSizePolicy

from nnviz.analysis.edges import Parameter, Target
from nnviz.pages.backprop.actions import choose
from nnviz.pages.backprop.compute.notation import Sheet
from nnviz.pages.backprop.state import BackpropState
from nnviz.pages.backprop.typeset import Page, Word
from nnviz.widgets.controller import Controller
from nnviz.widgets.painting import draw_text, fill_round, text_style
from nnviz.widgets.theme import TITLE, Theme, mix
from nnviz.widgets.view import OpaqueWidget, fitting

SIZES = (32, 29, 26, 24, 22, 20, 18, 17, 16)  # the largest that fits is used


class Headline(OpaqueWidget):
    """The formula in symbols with its arrays' shapes, and one sentence."""

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.sheet: Sheet | None = None
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(theme.px(86))

    def display(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.setAccessibleName(sheet.sentence)
        self.update()

    def paint(self, painter: QPainter) -> None:
        if not self.sheet:
            return
        theme, x = self.theme, 4.0
        versions = [[Word(piece, theme, size, theme.ink) for piece in self.sheet.formula] for size in SIZES]
        for word in next(
            (words for words in versions if sum(word.width for word in words) < 0.8 * self.width()), versions[-1]
        ):
            replace(word, x=x, y=theme.px(37)).draw(painter)
            x += word.width
        text_style(painter, theme.font(TITLE), theme.muted)
        left = x + theme.px(28)
        draw_text(painter, left, theme.px(29), fitting(painter.font(), self.width() - left, self.sheet.shapes, ""))
        sentence, room = self.sheet.sentence, self.width() - 4
        fits = (n for n in range(20, 13, -1) if QFontMetricsF(theme.font(n)).horizontalAdvance(sentence) < room)
        painter.setFont(theme.font(next(fits, 14)))
        draw_text(painter, 4, theme.px(65), fitting(painter.font(), self.width() - 4, self.sheet.sentence))


class Working(OpaqueWidget):
    """The widget that draws the equations. Pointing at a term lights it in the diagram, and a click follows it."""

    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__(theme)
        self._controller = controller
        self.setAccessibleName("The working")
        self.setMouseTracking(True)
        self.page: Page | None = None
        self.lit: tuple[Target, ...] = ()

    def paint(self, painter: QPainter) -> None:
        for word in self.page.words if self.page else ():
            places = word.piece.places
            if places and (places == self.lit or (len(places) == 1 and places[0] in self.lit)):
                fill_round(painter, word.box, self.theme.px(6), mix(self.theme.card, self.theme.accent, 0.2))
            word.draw(painter)

    def _places(self, event: QMouseEvent | None) -> tuple[Target, ...]:
        assert event
        words = self.page.words if self.page else []
        under = (word.piece.places for word in words if word.piece.places and word.box.contains(event.position()))
        return next(under, ())

    def mouseMoveEvent(self, event: QMouseEvent | None) -> None:
        self._controller.set_view(lit=self._places(event))

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        places = self._places(event)
        if len(places) == 1 and isinstance(places[0], Parameter):
            walk = self._controller.views[BackpropState].walk
            self._controller.set_view(walk=choose(self._controller.run, walk, places[0]), lit=())

    def leaveEvent(self, event: QEvent | None) -> None:
        self._controller.set_view(lit=())


class WorkingArea(QScrollArea):
    """The area around the equations. It picks the largest type that fits, and scrolls if none does."""

    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__()
        self._theme, self.working = theme, Working(theme, controller)
        self._sheet: Sheet | None = None
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setWidgetResizable(True)
        self.setWidget(self.working)

    def display(self, sheet: Sheet, lit: tuple[Target, ...]) -> None:
        if sheet is not self._sheet:
            self._sheet = sheet
            self._typeset()
        self.working.lit = lit
        self.working.update()

    def _typeset(self) -> None:
        if self._sheet:
            for size in SIZES:
                page = Page(self._theme, self._sheet, self.width() - self._theme.px(14), size)
                if page.height <= self.height():
                    break
            self.working.page = page
            self.working.setMinimumHeight(int(page.height))

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        self._typeset()
