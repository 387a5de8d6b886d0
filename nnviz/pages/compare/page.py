"""The Compare page: the plan above, then the regions and the table, then the curves and the results."""

from functools import partial

from PyQt6.QtWidgets import QGridLayout

from nnviz.analysis.frame import Frame
from nnviz.pages.compare.actions import CompareSetting
from nnviz.pages.compare.card import BoardCard
from nnviz.pages.compare.curves import CurvesCard
from nnviz.pages.compare.grid import GridCard
from nnviz.pages.compare.plan import PlanCard
from nnviz.pages.compare.results import ResultsCard
from nnviz.pages.compare.table import TableCard
from nnviz.widgets.controller import Controller
from nnviz.widgets.controls.basics import STRETCH, button, column, frame, label, row
from nnviz.widgets.controls.notice import NoticeBar
from nnviz.widgets.painting import Align
from nnviz.widgets.theme import Theme
from nnviz.widgets.view import View, stacked

OFFERS = {
    "training.optimizer": "Optimizers",
    "training.learning_rate": "Learning rates",
    "network.init": "Start weights",
    "training.batch_size": "Batch sizes",
    "network.activation": "Activations",
    "network.hidden": "Depths",
}


class Invitation(BoardCard):
    """The card that offers comparisons until there is one. It asks for the board, so that the first frame has it."""

    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__(theme, controller)
        offers = QGridLayout()
        offers.setSpacing(theme.px(12))
        for number, (key, title) in enumerate(OFFERS.items()):
            race = partial(controller.dispatch, CompareSetting(key))
            offer = button(title, f"Races the usual {title.lower()}.", race, "offer")
            offer.setFixedWidth(theme.px(200))
            offers.addWidget(offer, *divmod(number, 3))
        heading = label("What would you like to race?", "logo")
        sentences = "All runs get the same points, start weights and batches.\nAny setting has its own Compare button."
        note = label(sentences, "label")
        for text in (heading, note):
            text.setAlignment(Align.AlignCenter)
        centred = row(STRETCH, offers, STRETCH)
        self.setLayout(column(STRETCH, heading, note, theme.px(8), centred, STRETCH, gap=theme.px(12)))


class ComparePage(View):
    """The page on which several runs train side by side."""

    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__(theme, controller)
        self.setObjectName("page")
        gap = theme.px(14)
        self.notice, self.plan = NoticeBar(theme, controller, diagnosing=False), PlanCard(theme, controller)
        self.grid, self.table = GridCard(theme, controller), TableCard(theme, controller)
        self.curves, self.results = CurvesCard(theme, controller), ResultsCard(theme, controller)
        self.invitation = Invitation(theme, controller)
        self.table.setMinimumWidth(theme.px(450))
        middle = row(self.grid, self.table, gap=gap, stretch=(64, 36))
        lower = row(self.curves, self.results, gap=gap, stretch=(64, 36))
        upper = column(self.plan, middle, gap=gap, stretch=(0, 1))
        self._race = frame("", stacked(theme, upper, self.notice, frame("", lower), share=35, least=250))
        notice = NoticeBar(theme, controller, diagnosing=False)
        self._waiting = frame("", column(self.invitation, notice, gap=gap, margins=(gap,), stretch=(1, 0)))
        self.setLayout(column(self._race, self._waiting))
        self._arrange(bool(controller.document.comparison))

    def _arrange(self, comparing: bool) -> None:
        self._race.setVisible(comparing)
        self._waiting.setVisible(not comparing)
        open_lesson = self.controller.state.open_lesson
        guided = open_lesson is not None and open_lesson.step.compares and open_lesson.on_path
        self.plan.setVisible(not (guided or self.theme.figure))
        self.table.setVisible(not guided or bool(open_lesson and open_lesson.step.watch == "standings"))

    def display(self, frame: Frame) -> None:
        self._arrange(bool(frame.document.comparison))
