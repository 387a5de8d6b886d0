"""The compared runs' loss and accuracy, overlaid."""

from functools import partial

import numpy as np

from nnviz.analysis import curves
from nnviz.analysis.compare.standings import measure_text
from nnviz.analysis.figures import figure
from nnviz.analysis.frame import Frame
from nnviz.analysis.view_state import SharedState
from nnviz.pages.compare.card import BoardCard
from nnviz.pages.compare.compute.bands import Band
from nnviz.pages.compare.compute.board import Board, BoardRequest
from nnviz.widgets.controller import Controller
from nnviz.widgets.controls.basics import column, explained, frame, row
from nnviz.widgets.controls.view_controls import option_chip, option_segments
from nnviz.widgets.plots.plot import Plot, Scale, Stroke
from nnviz.widgets.theme import Theme
from nnviz.widgets.view import Caption

SPLITS = {
    "train": ("Train", "Shows results on the training points."),
    "test": ("Test", "Shows results on the test points."),
}
UNITS = {
    "epoch": ("Epochs", "Against passes through the points."),
    "step": ("Steps", "Against updates of the weights, of which small batches make more."),
    "second": ("Seconds", "Against computing time: each run's steps, times what one takes alone on this computer."),
}
MOST_LISTED = 8


class CurvesCard(BoardCard):
    """The card that overlays the compared runs' loss and accuracy curves."""

    ID, TITLE = "Curves", "Curves"

    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__(theme, controller)
        px = theme.px
        self.board: Board | None = None
        self._scale = Scale()
        self.plots = {name: Plot(theme, partial(self.describe, name)) for name in ("loss", "accuracy")}
        self._names = {name: Caption(theme) for name in self.plots}
        self._panels = {name: frame("", column(self._names[name], plot)) for name, plot in self.plots.items()}
        for name, plot in self.plots.items():
            plot.setAccessibleName(f"Compared {name}")
        self.splits = option_segments(controller, "split", SPLITS)
        log = option_chip(controller, "log_loss", "log", "Makes each tenfold fall look the same size.")
        sentence = "Each line is the median of its seeds, in a band from their lowest to their highest."
        title = explained(Caption(theme, heading=True), "Curves", sentence)
        title.show_text("Curves", "")
        header = row(title, log, self.splits, option_segments(controller, "against", UNITS), gap=px(8))
        body = row(*self._panels.values(), gap=px(16), stretch=(1, 1))
        self.fill(header, body, main=body, gap=2)

    def _strokes(self, board: Board, bands: list[Band]) -> list[Stroke]:
        return [
            Stroke(
                (band.x, band.median),
                self.theme.run_colour(entry.colour, entry.shade),
                band=None if band.low is None or band.high is None else (band.low, band.high),
            )
            for band, entry in zip(bands, board.lineup.entries, strict=True)
        ]

    def display(self, frame: Frame) -> None:
        if not (board := frame[BoardRequest]):
            return
        if not self.board or self.board.lineup is not board.lineup:
            self._scale = Scale()
        self.board, losses, log = board, self._strokes(board, board.curves.loss), frame.views[SharedState].log_loss
        self._scale = self._scale.covering(curves.tamed([stroke.line for stroke in losses], 300 if log else 3), log)
        span, unit = (0.0, board.curves.limit), board.clock.unit + "s" * (board.clock.unit == "second")
        self.plots["loss"].draw(losses, span, self._scale, unit=unit)
        accuracies = self._strokes(board, board.curves.accuracy)
        self.plots["accuracy"].draw(accuracies, span, Scale(0, 1, percent=True), unit=unit)
        self._panels["accuracy"].setVisible(board.has_classes)
        self.splits.setVisible(board.has_test)
        for name, caption in self._names.items():
            caption.show_text(f"{board.split} {name}")

    def describe(self, measure: str, position: float) -> tuple[float, list[str]] | None:
        if not (board := self.board):
            return None
        bands: list[Band] = getattr(board.curves, measure)
        if board.clock.unit == "epoch":
            position = float(bands[0].x[curves.nearest(bands[0].x, position)])
        values = [
            (float(band.median[curves.nearest(band.x, position)]), entry.name)
            for band, entry in zip(bands, board.lineup.entries, strict=True)
            if position <= band.x[-1]
        ]
        best = sorted((each for each in values if np.isfinite(each[0])), reverse=measure == "accuracy")
        lines = [f"{measure_text(measure, value)}  {name}" for value, name in best[:MOST_LISTED]]
        return position, [f"{board.clock.unit.capitalize()} {figure(position, 4)}", *lines]
