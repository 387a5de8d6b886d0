"""Lines against the epoch: loss, accuracy, gradient size and, under a schedule, the learning rate."""

from typing import ClassVar

from PyQt6.QtWidgets import QWidget

from nnviz.analysis import curves
from nnviz.analysis.edges import layer_name
from nnviz.analysis.figures import figure, percent
from nnviz.analysis.frame import Frame, Requests
from nnviz.analysis.marks import marks_of
from nnviz.analysis.view_state import SharedState
from nnviz.nn.schedules import Constant
from nnviz.pages.train.compute.metrics import BatchLossesRequest
from nnviz.pages.train.state import TrainState
from nnviz.training.batches import NO_BATCHES
from nnviz.training.cursor import RunCursor
from nnviz.training.history import gradient_column
from nnviz.training.run import Run
from nnviz.widgets.controls.view_controls import option_chip
from nnviz.widgets.plots.card import PlotCard, Series
from nnviz.widgets.plots.plot import Plot, Scale, Stroke
from nnviz.widgets.theme import mix

FAINT, AHEAD = 0.36, 0.2  # how deep the earlier run's curves are coloured, and those after the moment on view
LONGEST_EARLIER = 500  # epochs of the earlier run that the axis makes room for


class LineCard(PlotCard):
    """A card that plots some columns of the run's history against the epoch."""

    SHOWS_EARLIER: ClassVar[bool] = False

    def make_body(self) -> QWidget:
        self._kinds: object = None
        self._series: list[Series] = []
        self.frame: Frame | None = None
        self.scale, self.plot = Scale(), Plot(self.theme, self.describe)
        return self.plot

    def series(self, frame: Frame) -> list[Series]:
        raise NotImplementedError

    def scaled(self, frame: Frame, lines: list[curves.Line]) -> Scale:
        return self.scale.covering(lines, log=False)

    def value_text(self, value: float) -> str:
        return figure(value, 5, zeros=True)

    def splits(self, frame: Frame, measure: str) -> list[Series]:
        both = [Series("train", self.theme.ink, f"train_{measure}"), Series("test", self.theme.test, f"test_{measure}")]
        return both if len(frame.run.problem.data.test) else both[:1]

    def display(self, frame: Frame) -> None:
        cursor, series = frame.document.cursor, self.series(frame)
        kinds = (cursor.whole.problem.origin, cursor.faint, [each.column for each in series])
        if kinds != self._kinds:
            self._kinds, self.scale = kinds, Scale()
        self.frame, self._series = frame, series
        if series[0].column is None:
            span, strokes = curves.recent_span(cursor.now), self._recent(frame, series)
        else:
            span, strokes = self._whole(cursor, series)
        faint = [Series("earlier run", self._paler(self.theme.ink, FAINT))]
        self.show_legend(series + faint * bool(self.SHOWS_EARLIER and cursor.faint is not None and series[0].column))
        self.scale = self.scaled(frame, [stroke.line for stroke in strokes])
        self.plot.draw(strokes, span, self.scale, [mark.position for mark in marks_of(cursor)])

    def _paler(self, colour: str, depth: float) -> str:
        return mix(self.theme.card, colour, depth).name()

    def _recent(self, frame: Frame, series: list[Series]) -> list[Stroke]:
        run, losses = frame.run, frame[BatchLossesRequest]
        span, batches = curves.recent_span(run), NO_BATCHES if losses is None else losses
        lines = [curves.recent_line(run.history, each.column, span) if each.column else batches for each in series]
        return [Stroke((line[0], line[1]), each.colour) for line, each in zip(lines, series, strict=True)]

    def _whole(self, cursor: RunCursor, series: list[Series]) -> tuple[tuple[float, float], list[Stroke]]:
        """Up to the moment on view; paler, what came after it; and faintly, the run before this one."""
        limit, history = curves.epoch_limit(cursor.whole), cursor.whole.history
        columns = [(each.column, each.colour) for each in series if each.column]
        strokes = [Stroke(curves.line_up_to(history, cursor.now.history, column), colour) for column, colour in columns]
        backdrops = [(history.outline, AHEAD)] * cursor.in_past
        if self.SHOWS_EARLIER and cursor.faint is not None:
            limit = max(limit, min(curves.round_limit(cursor.faint["epoch"][-1]), LONGEST_EARLIER))
            backdrops.insert(0, (curves.outline_until(cursor.faint, limit), FAINT))
        for outline, depth in backdrops:
            strokes += [
                Stroke(curves.line(outline, column), self._paler(colour, depth), True) for column, colour in columns
            ]
        return (0.0, limit), strokes

    def describe(self, position: float) -> tuple[float, list[str]] | None:
        if not self.frame:
            return None
        cursor, series, batches = self.frame.document.cursor, self._series, self.frame[BatchLossesRequest]
        run = cursor.whole
        if series[0].column is None and batches is not None and batches.size:
            position, loss = batches[:, curves.nearest(batches[0], position)].tolist()
            return position, [f"Epoch {position:,.2f}", f"batch  {self.value_text(loss)}"]
        index = curves.nearest(run.history["epoch"], position)
        values = {name: float(run.history[name][index]) for name in run.history.names}
        near = [mark.text for mark in marks_of(cursor) if abs(mark.position - position) < curves.epoch_limit(run) / 80]
        parts = [f"{each.name}  {self.value_text(values[each.column])}" for each in series if each.column]
        per_line = -(-len(parts) // 5)
        lines = ["    ".join(parts[start : start + per_line]) for start in range(0, len(parts), per_line)]
        return values["epoch"], [f"Epoch {values['epoch']:,.0f}", *lines, *near[-1:]]


class LossCard(LineCard):
    """The plot of the loss."""

    ID, TITLE = "Loss", "Loss"
    SHOWS_EARLIER = True
    HELP = "How wrong the network is, on average, after each epoch. A dashed line marks a change that you made."

    def switches(self) -> list[QWidget]:
        sentence = "Shows the loss of each recent batch, as its step saw it."
        batches = option_chip(self.controller, "per_batch", "batches", sentence)
        return [batches, option_chip(self.controller, "log_loss", "log", "Makes each tenfold fall look the same size.")]

    def requests(self) -> Requests:
        return [BatchLossesRequest()] if self.controller.views[TrainState].per_batch else []

    def series(self, frame: Frame) -> list[Series]:
        batches = [Series("batch", mix(self.theme.card, self.theme.muted, 0.55).name(), None)]
        return batches * frame.views[TrainState].per_batch + self.splits(frame, "loss")

    def scaled(self, frame: Frame, lines: list[curves.Line]) -> Scale:
        return self.scale.covering(lines, frame.views[SharedState].log_loss)


class AccuracyCard(LineCard):
    """The plot of the accuracy."""

    ID, TITLE = "Accuracy", "Accuracy"
    SHOWS_EARLIER = True
    HELP = "The share of points that the network gets right after each epoch."

    @classmethod
    def applies(cls, run: Run) -> bool:
        return "accuracy" in run.problem.task.metrics

    def series(self, frame: Frame) -> list[Series]:
        return self.splits(frame, "accuracy")

    def scaled(self, frame: Frame, lines: list[curves.Line]) -> Scale:
        return Scale(0, 1, percent=True)

    def value_text(self, value: float) -> str:
        return percent(value)


class GradientCard(LineCard):
    """The plot of the size of each layer's gradient."""

    ID, TITLE = "Gradient size", "Gradient size"
    HELP = "The length of each layer's weight gradient, as a root mean square over the epoch's batches.\n\n√(Σ g²)"

    def series(self, frame: Frame) -> list[Series]:
        network = frame.run.problem.network
        last = len(network.shapes) - 1
        return [
            Series(layer_name(network, layer + 1), self._shade(layer / last if last else 0.5), gradient_column(layer))
            for layer in range(last + 1)
        ]

    def _shade(self, depth: float) -> str:
        theme = self.theme
        shade = mix(theme.ink, theme.accent, 2 * depth) if depth < 0.5 else mix(theme.accent, theme.card, depth - 0.5)
        return shade.name()

    def scaled(self, frame: Frame, lines: list[curves.Line]) -> Scale:
        return self.scale.covering(lines, log=True)


class RateCard(LineCard):
    """The plot of the learning rate under a schedule."""

    ID, TITLE = "Learning rate", "Learning rate"
    HELP = "The rate that the schedule set for each epoch."

    @classmethod
    def applies(cls, run: Run) -> bool:
        training = run.latest.training
        return not isinstance(training.schedule, Constant) and not training.optimizer.second_order

    def series(self, frame: Frame) -> list[Series]:
        return [Series("η", self.theme.ink, "learning_rate")]
