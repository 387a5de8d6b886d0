"""The Train page: the network, its regions and its curves."""

from PyQt6.QtWidgets import QFrame

from nnviz.gui.controller import Controller
from nnviz.gui.controls.basics import column, row
from nnviz.gui.controls.notice import NoticeBar
from nnviz.gui.theme import Theme
from nnviz.gui.views.curves import Curves
from nnviz.gui.views.network.card import NetworkCard
from nnviz.gui.views.regions import RegionsCard


class TrainPage(QFrame):
    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__()
        self.setObjectName("page")
        gap = theme.px(14)
        self.notice = NoticeBar(theme, controller)
        self.network, self.regions = NetworkCard(theme, controller), RegionsCard(theme, controller)
        self.curves = Curves(theme, controller)
        self.regions.setMinimumWidth(theme.px(404))
        upper = row(self.network, self.regions, gap=gap)
        upper.setStretch(0, 62)
        upper.setStretch(1, 38)
        layout = column(self.notice, upper, self.curves, gap=gap, margins=(gap,))
        layout.setStretch(1, 74)
        layout.setStretch(2, 26)
        self.curves.setMinimumHeight(theme.px(190))
        self.setLayout(layout)
        self.notice.display(controller.notice)
