"""The Train page: the network and its answers above, and the plots or the inspector below."""

from nnviz.analysis.snapshot import Snapshot
from nnviz.gui.controller import Controller
from nnviz.gui.controls.basics import frame, row
from nnviz.gui.controls.notice import NoticeBar
from nnviz.gui.theme import Theme
from nnviz.gui.views.base import View, stacked
from nnviz.gui.views.network.card import NetworkCard
from nnviz.gui.views.plots.inspector import Inspector
from nnviz.gui.views.plots.row import Plots
from nnviz.gui.views.regions import RegionsCard


class TrainPage(View):
    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__(theme, controller)
        self.setObjectName("page")
        self.notice = NoticeBar(theme, controller, diagnosing=True)
        self.network, self.regions = NetworkCard(theme, controller), RegionsCard(theme, controller)
        self.diagram, self.plots = self.network.canvas, Plots(theme, controller)
        self.inspector: Inspector | None = None  # made when first needed
        self.regions.setMinimumWidth(theme.px(444))
        upper = row(self.network, self.regions, gap=theme.px(14))
        upper.setStretch(0, 62)
        upper.setStretch(1, 38)
        self._lower = row(self.plots)
        self.setLayout(stacked(theme, upper, self.notice, frame("", self._lower), share=27, least=220))

    def display(self, snapshot: Snapshot) -> None:
        if snapshot.inspection and not self.inspector:
            self.inspector = Inspector(self.theme, self.controller)
            self._lower.addWidget(self.inspector)
        self.plots.setVisible(not snapshot.inspection)
        if self.inspector:
            self.inspector.setVisible(bool(snapshot.inspection))
