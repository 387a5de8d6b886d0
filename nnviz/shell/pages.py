"""The pages, of which one is on view, or else one of its cards by itself."""

from typing import cast

from PyQt6.QtGui import QResizeEvent
from PyQt6.QtWidgets import QSizePolicy, QWidget

from nnviz.analysis.view_state import SharedState
from nnviz.pages.backprop.page import BackpropPage
from nnviz.pages.compare.page import ComparePage
from nnviz.pages.landscape.page import LandscapePage
from nnviz.pages.lessons.gallery import LessonsPage
from nnviz.pages.table.page import PreviewPage
from nnviz.pages.train.page import TrainPage
from nnviz.shell.controls.remark import Remark
from nnviz.widgets.controller import Controller
from nnviz.widgets.controls.basics import column, discard, frame, in_reading_order, row
from nnviz.widgets.controls.notice import NoticeBar
from nnviz.widgets.offscreen import Exportable
from nnviz.widgets.theme import Theme
from nnviz.widgets.view import Card

PAGES = {
    "train": Exportable("Train page", TrainPage, (1600, 940), (900, 600)),
    "backprop": Exportable("Backprop page", BackpropPage, (1600, 940), (1440, 816)),
    "compare": Exportable("Compare page", ComparePage, (1600, 940), (900, 640)),
    "landscape": Exportable("Landscape page", LandscapePage, (1600, 940), (900, 600)),
    "table": Exportable("Table", PreviewPage, (1600, 860), (900, 600)),
    "lessons": Exportable("Lessons page", LessonsPage, (1600, 940), (900, 600)),
}


class Pages(QWidget):
    """The widget that holds the pages and shows one of them, or one of its cards alone."""

    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__()
        self._theme, self._controller = theme, controller
        self._made: dict[str, QWidget] = {}  # each when first needed, to keep the start quick
        self._row = row()
        self._shown: object = None
        self._solo: QWidget | None = None
        self.remark = Remark(theme, controller, self)
        self.setLayout(self._row)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def __getitem__(self, name: str) -> QWidget:
        if name not in self._made:
            self._made[name] = page = PAGES[name].make(self._theme, self._controller)
            page.hide()
            self._row.addWidget(page)
            self.remark.raise_()
        return self._made[name]

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        self.remark.place()

    @property
    def train(self) -> TrainPage:
        return cast(TrainPage, self["train"])

    @property
    def backprop(self) -> BackpropPage:
        return cast(BackpropPage, self["backprop"])

    def enter_diagram(self) -> None:
        if isinstance(page := self[self._controller.views.page], TrainPage | BackpropPage):
            page.diagram.setFocus()

    def cards(self) -> list[Card]:
        """Those of the page that can stand alone, in reading order."""
        page = self[self._controller.views.page]
        return [card for card in in_reading_order(page) if isinstance(card, Card) and card.ID]

    def fill_next(self) -> None:
        """Each card in turn, and then the whole page again."""
        names = ["", *(card.ID for card in self.cards()), ""]
        filled = self._controller.views[SharedState].filled
        self._controller.set_view(filled=names[names.index(filled) + 1] if filled in names else "")

    def arrange(self) -> None:
        page, filled = self._controller.views.page, self._controller.views[SharedState].filled
        if self._shown == (page, filled):
            return
        self._shown = (page, filled)
        card = next((card for card in self.cards() if filled == card.ID), None) if filled else None
        if old := self._solo:
            self._solo = None
            discard(old)
        for name, widget in list(self._made.items()):
            if card or name != page:
                widget.hide()
        if not card:
            self[page].show()
            return
        theme, controller = self._theme, self._controller
        solo, notice = type(card)(theme, controller), NoticeBar(theme, controller, False)
        self._solo = frame("page", column(solo, notice, gap=theme.px(8), margins=(theme.px(14),), stretch=(1, 0)))
        self._row.addWidget(self._solo)
        self.remark.raise_()
