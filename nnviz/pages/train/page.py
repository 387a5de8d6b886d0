"""The Train page: the network and its answers above, and the plots or the inspector below."""

from PyQt6.QtWidgets import QSizePolicy

from nnviz.analysis.frame import Frame, Requests
from nnviz.pages.train.compute.inspection import InspectionRequest
from nnviz.pages.train.network.card import NetworkCard
from nnviz.pages.train.plots.inspector import Inspector
from nnviz.pages.train.plots.row import Plots
from nnviz.pages.train.regions import RegionsCard
from nnviz.pages.train.state import TrainState
from nnviz.widgets.controller import Controller
from nnviz.widgets.controls.basics import frame, row
from nnviz.widgets.controls.notice import NoticeBar
from nnviz.widgets.theme import Theme
from nnviz.widgets.view import View, stacked


class TrainPage(View):
    """The page on which the user watches one network learn."""

    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__(theme, controller)
        self.setObjectName("page")
        self.notice = NoticeBar(theme, controller, diagnosing=True)
        self.network, self.regions = NetworkCard(theme, controller), RegionsCard(theme, controller)
        self.diagram, self.plots = self.network.canvas, Plots(theme, controller)
        self.inspector: Inspector | None = None  # made when first needed
        self.regions.setMinimumWidth(theme.px(444))
        upper = row(self.network, self.regions, gap=theme.px(14), stretch=(62, 38))
        self._lower = row(self.plots)
        self._under = frame("", self._lower)
        self._layout = stacked(theme, upper, self.notice, self._under, share=27, least=220)
        self._cards: object = None
        self.setLayout(self._layout)
        controller.view_changed.connect(self._arrange)
        self._arrange()

    def _arrange(self) -> None:
        if self._cards == (cards := self.controller.views[TrainState].cards):
            return
        self._cards, below = cards, self.notice.parentWidget()
        self.network.setVisible("network" in cards)
        self.regions.setVisible("regions" in cards)
        assert below
        # Without plots, only a notice needs room below.
        self._under.setVisible("plots" in cards)
        below.setMinimumHeight(self.theme.px(220) * ("plots" in cards))
        upright = QSizePolicy.Policy.Ignored if "plots" in cards else QSizePolicy.Policy.Maximum
        below.setSizePolicy(QSizePolicy.Policy.Ignored, upright)
        share = {1: 100, 2: 45}.get(len(cards), 27) * ("plots" in cards)
        self._layout.setStretch(0, 100 - share)
        self._layout.setStretch(1, share)

    def requests(self) -> Requests:
        return [InspectionRequest(self.controller.views[TrainState].selected)]

    def display(self, frame: Frame) -> None:
        if frame[InspectionRequest] and not self.inspector:
            self.inspector = Inspector(self.theme, self.controller)
            self._lower.addWidget(self.inspector)
        self.plots.setVisible(not frame[InspectionRequest])
        if self.inspector:
            self.inspector.setVisible(bool(frame[InspectionRequest]))
