"""The plots that the user has chosen, side by side."""

from functools import partial

from PyQt6.QtGui import QResizeEvent
from PyQt6.QtWidgets import QMenu

from nnviz.analysis.frame import Frame
from nnviz.pages.train.plots.confusion import ConfusionCard
from nnviz.pages.train.plots.contributions import ContributionsCard
from nnviz.pages.train.plots.functions import GalleryCard
from nnviz.pages.train.plots.lines import AccuracyCard, GradientCard, LossCard, RateCard
from nnviz.pages.train.plots.newton import DampingCard, SpectrumCard
from nnviz.pages.train.plots.spreads import GradientSpreadCard, WeightSpreadCard
from nnviz.pages.train.state import TrainState
from nnviz.training.run import Run
from nnviz.widgets.controller import Controller
from nnviz.widgets.controls.basics import add_choice, attach_menu, row
from nnviz.widgets.plots.card import PlotCard
from nnviz.widgets.theme import Theme, icon
from nnviz.widgets.view import View

CHOICES: dict[str, type[PlotCard]] = {
    kind.ID: kind
    for kind in (
        LossCard,
        AccuracyCard,
        GradientCard,
        WeightSpreadCard,
        GradientSpreadCard,
        ConfusionCard,
        GalleryCard,
        ContributionsCard,
    )
}


OF_TRAINING: tuple[type[PlotCard], ...] = (RateCard, DampingCard, SpectrumCard)  # appear when they apply
NARROWEST = 250


class Plots(View):
    """The row of plots under the diagram."""

    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__(theme, controller)
        self.cards: dict[str, PlotCard] = {}  # made when first shown
        self._row, self._order = row(gap=theme.px(14)), list[type[PlotCard]]()
        self.setLayout(self._row)
        self._arrange(controller.run, controller.views[TrainState].plots)

    def display(self, frame: Frame) -> None:
        self._arrange(frame.run, frame.views[TrainState].plots)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        self._arrange(self.controller.run, self.controller.views[TrainState].plots)

    def _arrange(self, run: Run, ids: tuple[str, ...]) -> None:
        chosen = [CHOICES[each] for each in ids if each in CHOICES and CHOICES[each].applies(run)] or [LossCard]
        own = [kind for kind in OF_TRAINING if kind.applies(run)]
        room = 4 if self.width() >= 4 * self.theme.px(NARROWEST) else 3
        order = chosen[: room - len(own)] + own
        if order == self._order:
            return
        self._order = order
        for kind in order:
            card = self.cards.get(kind.ID) or self._make(kind)
            self._row.removeWidget(card)
            self._row.addWidget(card)
        # Showing a card can resize the row, which then arranges itself anew in the middle of this.
        for card in list(self.cards.values()):
            card.setVisible(type(card) in self._order)

    def _make(self, kind: type[PlotCard]) -> PlotCard:
        card = self.cards[kind.ID] = kind(self.theme, self.controller)
        if kind.ID in CHOICES:
            card.title.setIcon(icon("chevron"))
            attach_menu(card.title, partial(self._fill_menu, kind.ID))
        return card

    def _fill_menu(self, current: str, menu: QMenu) -> None:
        for kind in CHOICES.values():
            if kind.applies(self.controller.run):
                add_choice(menu, kind.TITLE, partial(self._swap, current, kind.ID), kind.HELP, current == kind.ID)

    def _swap(self, old: str, new: str) -> None:
        plots = self.controller.views[TrainState].plots
        plots = plots if old in plots else (old, *plots[1:])
        self.controller.set_view(plots=tuple({old: new, new: old}.get(each, each) for each in plots))
