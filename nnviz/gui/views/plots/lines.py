"""Lines against the epoch: loss, accuracy, gradient size and, under a schedule, the learning rate."""

from PyQt6.QtWidgets import QWidget

from nnviz.analysis import curves
from nnviz.analysis.edges import layer_name
from nnviz.analysis.figures import figure, percent
from nnviz.analysis.marks import marks_of
from nnviz.analysis.snapshot import Snapshot
from nnviz.gui.controls.basics import chip
from nnviz.gui.theme import mix
from nnviz.gui.views.plots.card import PlotCard, Series
from nnviz.gui.views.plots.plot import Plot, Scale
from nnviz.nn.schedules import Constant
from nnviz.training.history import COLUMNS
from nnviz.training.run import Run


class LineCard(PlotCard):
    def make_body(self) -> QWidget:
        self.snapshot: Snapshot | None = None
        self.scale, self.plot = Scale(), Plot(self.theme, self.describe)
        return self.plot

    def series(self, snapshot: Snapshot) -> list[Series]:
        raise NotImplementedError

    def scaled(self, snapshot: Snapshot, lines: list[curves.Line]) -> Scale:
        return self.scale.covering(lines, log=False)

    def value_text(self, value: float) -> str:
        return figure(value, 5, zeros=True)

    def splits(self, snapshot: Snapshot, measure: str) -> list[Series]:
        both = [
            Series(name, colour, COLUMNS.index(f"{name}_{measure}"))
            for name, colour in (("train", self.theme.ink), ("test", self.theme.test))
        ]
        return both if len(snapshot.run.problem.data.test) else both[:1]

    def display(self, snapshot: Snapshot) -> None:
        run, series = snapshot.run, self.series(snapshot)
        if not self.snapshot or self.snapshot.run.problem is not run.problem or series != self.legend.series:
            self.scale = Scale()
        self.snapshot = snapshot
        self.show_legend(series)
        if series[0].row is None:
            span = curves.recent_span(run)
            lines = [
                curves.batch_line(run, span) if each.row is None else curves.recent_line(run.history, each.row, span)
                for each in series
            ]
        else:
            span = (0.0, curves.epoch_limit(run))
            lines = [curves.line(run.history.outline, each.row) for each in series if each.row]
        self.scale = self.scaled(snapshot, lines)
        self.plot.draw(
            lines, [each.colour for each in series], span, self.scale, [mark.position for mark in marks_of(run)]
        )

    def describe(self, position: float) -> tuple[float, list[str]] | None:
        if not self.snapshot:
            return None
        run, series = self.snapshot.run, self.legend.series
        if series[0].row is None and run.batch_losses.size:
            position, loss = run.batch_losses[:, curves.nearest(run.batch_losses[0], position)].tolist()
            return position, [f"Epoch {position:,.2f}", f"batch  {self.value_text(loss)}"]
        values = run.history.rows[:, curves.nearest(run.history["epoch"], position)].tolist()
        near = [mark.text for mark in marks_of(run) if abs(mark.position - position) < curves.epoch_limit(run) / 80]
        parts = [f"{each.name}  {self.value_text(values[each.row])}" for each in series if each.row]
        per_line = -(-len(parts) // 5)
        lines = ["    ".join(parts[start : start + per_line]) for start in range(0, len(parts), per_line)]
        return values[0], [f"Epoch {values[0]:,.0f}", *lines, *near[-1:]]


class LossCard(LineCard):
    TITLE = "Loss"
    HELP = "How wrong the network is, on average, after each epoch. A dashed line marks a change that you made."

    def switches(self) -> list[QWidget]:
        options, look = self.controller.options, self.controller.look
        return [
            chip(
                "batches",
                "Shows the loss of each recent batch, as its step saw it.",
                options.per_batch,
                lambda on: look(per_batch=on),
            ),
            chip("log", "Makes each tenfold fall look the same size.", options.log_loss, lambda on: look(log_loss=on)),
        ]

    def series(self, snapshot: Snapshot) -> list[Series]:
        batches = [Series("batch", mix(self.theme.card, self.theme.muted, 0.55).name(), None)]
        return batches * snapshot.options.per_batch + self.splits(snapshot, "loss")

    def scaled(self, snapshot: Snapshot, lines: list[curves.Line]) -> Scale:
        return self.scale.covering(lines, snapshot.options.log_loss)


class AccuracyCard(LineCard):
    TITLE = "Accuracy"
    HELP = "The share of points that the network gets right after each epoch."

    @classmethod
    def applies(cls, run: Run) -> bool:
        return bool(run.problem.data.classes)

    def series(self, snapshot: Snapshot) -> list[Series]:
        return self.splits(snapshot, "accuracy")

    def scaled(self, snapshot: Snapshot, lines: list[curves.Line]) -> Scale:
        return Scale(0, 1, percent=True)

    def value_text(self, value: float) -> str:
        return percent(value)


class GradientCard(LineCard):
    TITLE = "Gradient size"
    HELP = "The length of each layer's weight gradient, as a root mean square over the epoch's batches.\n\n√(Σ g²)"

    def series(self, snapshot: Snapshot) -> list[Series]:
        network = snapshot.run.problem.network
        last = len(network.shapes) - 1
        return [
            Series(layer_name(network, layer + 1), self._shade(layer / last if last else 0.5), len(COLUMNS) + layer)
            for layer in range(last + 1)
        ]

    def _shade(self, depth: float) -> str:
        theme = self.theme
        return (
            mix(theme.ink, theme.accent, 2 * depth) if depth < 0.5 else mix(theme.accent, theme.card, depth - 0.5)
        ).name()

    def scaled(self, snapshot: Snapshot, lines: list[curves.Line]) -> Scale:
        return self.scale.covering(lines, log=True)


class RateCard(LineCard):
    TITLE = "Learning rate"
    HELP = "The rate that the schedule set for each epoch."

    @classmethod
    def applies(cls, run: Run) -> bool:
        return not isinstance(run.latest.training.schedule, Constant)

    def series(self, snapshot: Snapshot) -> list[Series]:
        return [Series("η", self.theme.ink, COLUMNS.index("learning_rate"))]
