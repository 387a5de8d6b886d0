"""A fitted curve as the sum of its neurons."""

import numpy as np
from PyQt6.QtWidgets import QWidget

from nnviz.analysis import curves
from nnviz.analysis.figures import calm_limit, figure
from nnviz.analysis.frame import Frame, Requests
from nnviz.pages.train.compute import contributions
from nnviz.pages.train.compute.contributions import ContributionsRequest
from nnviz.pages.train.state import TrainState
from nnviz.training.run import Run
from nnviz.widgets.plots.card import PlotCard, Series
from nnviz.widgets.plots.plot import Plot, Scale, Stroke


class ContributionsCard(PlotCard):
    """The card that plots a fitted curve as the sum of its neurons' parts."""

    ID, TITLE = "Contributions", "Contributions"
    HELP = "Each neuron of the last hidden layer, times its weight to the output. With its bias, they make the curve."

    @classmethod
    def applies(cls, run: Run) -> bool:
        return contributions.applies(run.problem)

    def make_body(self) -> QWidget:
        self.found: contributions.Contributions | None = None
        self._limit, self.plot = 0.0, Plot(self.theme, self.describe)
        return self.plot

    def requests(self) -> Requests:
        return [ContributionsRequest(self.controller.views[TrainState].switched_off)]

    def display(self, frame: Frame) -> None:
        if not (found := frame[ContributionsRequest]):
            return
        self.found, theme = found, self.theme
        self._limit = calm_limit(self._limit, float(np.nan_to_num(np.abs([*found.parts, found.total])).max()) or 1.0)
        colours = [colour for colour in theme.functions if colour != theme.ink]
        strokes = [
            Stroke((found.x, part), colours[n % len(colours)], True, thin=True) for n, part in enumerate(found.parts)
        ]
        some = f"the {len(strokes)} largest of {found.count}" if len(strokes) < found.count else "each neuron"
        self.show_legend([Series(some, colours[0]), Series("sum", theme.ink)])
        span, name = (float(found.x[0]), float(found.x[-1])), frame.run.problem.data.samples.columns[0]
        strokes.append(Stroke((found.x, found.total), theme.ink))
        self.plot.draw(strokes, span, Scale(-self._limit, self._limit), unit=name)

    def describe(self, position: float) -> tuple[float, list[str]] | None:
        if not (found := self.found):
            return None
        at = curves.nearest(found.x, position)
        return float(found.x[at]), [f"at {figure(found.x[at])}", f"sum  {figure(found.total[at])}"]
