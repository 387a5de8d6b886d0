"""The plot cards: loss, accuracy, gradient size and, under a schedule, the learning rate."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

from PyQt6.QtCore import QRectF
from PyQt6.QtGui import QColor, QFontMetricsF, QPainter, QResizeEvent
from PyQt6.QtWidgets import QSizePolicy, QWidget

from nnviz.analysis import curves
from nnviz.analysis.edges import layer_name
from nnviz.analysis.figures import figure, percent
from nnviz.analysis.marks import marks_of
from nnviz.analysis.snapshot import Snapshot
from nnviz.gui.controller import Controller
from nnviz.gui.controls.basics import STRETCH, chip, explained, label, row
from nnviz.gui.painting import RIGHT, draw_text, fill_round
from nnviz.gui.theme import SMALL, Theme, mix
from nnviz.gui.views.base import Card, Surface, View
from nnviz.gui.views.plot import Plot, Scale
from nnviz.nn.schedules import Constant
from nnviz.training.history import COLUMNS
from nnviz.training.run import Run


@dataclass(frozen=True)
class Series:
    name: str
    colour: str
    row: int | None  # of the history; None for the loss of each batch


class Legend(Surface):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.series: list[Series] = []
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(theme.px(22))

    def needs(self, series: list[Series]) -> float:
        metrics = QFontMetricsF(self.theme.font(SMALL))
        return sum(metrics.horizontalAdvance(each.name) + self.theme.px(34) for each in series)

    @property
    def ends(self) -> list[Series]:
        """Layers' colours run in order, so the first and the last explain the rest."""
        return self.series if len(self.series) < 3 else [self.series[0], self.series[-1]]

    def paint(self, painter: QPainter) -> None:
        px, x, y = self.theme.px, float(self.width()), self.height() / 2
        painter.setFont(self.theme.font(SMALL))
        for each in reversed(self.series if self.needs(self.series) <= self.width() + px(12) else self.ends):
            painter.setPen(QColor(self.theme.muted))
            x -= draw_text(painter, x, y, each.name, RIGHT) + px(22)
            fill_round(painter, QRectF(x, y - 1.5 * self.theme.scale, px(16), 3 * self.theme.scale), 1.5, each.colour)
            x -= px(12)


class PlotCard(Card):
    TITLE: ClassVar[str]
    HELP: ClassVar[str]

    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__(theme, controller)
        self.snapshot: Snapshot | None = None
        self.scale = Scale()
        self.plot, self.legend = Plot(theme, self.describe), Legend(theme)
        self.plot.setAccessibleName(self.TITLE)
        self._fixed = [explained(label(self.TITLE, "title"), self.TITLE, self.HELP), *self.switches()]
        self._header, self._second_line = (
            row(self._fixed[0], theme.px(4), *self._fixed[1:], STRETCH, gap=theme.px(5)),
            row(),
        )
        self._header.addStrut(theme.px(28))
        self._header.addWidget(self.legend, 100)
        self.fill(self._header, self._second_line, self.plot, main=self.plot)

    def switches(self) -> list[QWidget]:
        return []

    def applies(self, run: Run) -> bool:
        return True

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
        if not self.snapshot or (self.snapshot.run.problem, self.snapshot.options) != (run.problem, snapshot.options):
            self.scale = Scale()
        self.snapshot = snapshot
        if series != self.legend.series:
            self.legend.series = series
            self.legend.update()
            self._place_legend()
        if series[0].row is None:
            span = curves.recent_span(run)
            lines = [
                curves.batch_line(run, span) if each.row is None else curves.recent_line(run.history, each.row, span)
                for each in series
            ]
        else:
            span = (0.0, curves.epoch_limit(run))
            lines = [curves.line(run.history, each.row) for each in series if each.row]
        self.scale = self.scaled(snapshot, lines)
        self.plot.draw(
            lines, [each.colour for each in series], span, self.scale, [mark.position for mark in marks_of(run.changes)]
        )

    def describe(self, position: float) -> tuple[float, list[str]] | None:
        if not self.snapshot:
            return None
        run, series = self.snapshot.run, self.legend.series
        if series[0].row is None and run.batch_losses.size:
            position, loss = run.batch_losses[:, curves.nearest(run.batch_losses[0], position)].tolist()
            return position, [f"Epoch {position:,.2f}", f"batch  {self.value_text(loss)}"]
        values = run.history.rows[:, curves.nearest(run.history["epoch"], position)].tolist()
        near = [
            mark.text for mark in marks_of(run.changes) if abs(mark.position - position) < curves.epoch_limit(run) / 80
        ]
        parts = [f"{each.name}  {self.value_text(values[each.row])}" for each in series if each.row]
        per_line = -(-len(parts) // 5)
        lines = ["    ".join(parts[start : start + per_line]) for start in range(0, len(parts), per_line)]
        return values[0], [f"Epoch {values[0]:,.0f}", *lines, *near[-1:]]

    def _place_legend(self) -> None:
        """Beside the title where it fits, and else below it."""
        px = self.theme.px
        room = self.width() - px(40) - sum(widget.sizeHint().width() + px(5) for widget in self._fixed)
        wanted, other = self._header, self._second_line
        if self.legend.needs(self.legend.ends) - px(12) > room:
            wanted, other = other, wanted
        if wanted.indexOf(self.legend) < 0:
            other.removeWidget(self.legend)
            wanted.addWidget(self.legend, 100)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        self._place_legend()


class LossCard(PlotCard):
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


class AccuracyCard(PlotCard):
    TITLE = "Accuracy"
    HELP = "The share of points that the network gets right after each epoch."

    def applies(self, run: Run) -> bool:
        return bool(run.problem.data.classes)

    def series(self, snapshot: Snapshot) -> list[Series]:
        return self.splits(snapshot, "accuracy")

    def scaled(self, snapshot: Snapshot, lines: list[curves.Line]) -> Scale:
        return Scale(0, 1, percent=True)

    def value_text(self, value: float) -> str:
        return percent(value)


class GradientCard(PlotCard):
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


class RateCard(PlotCard):
    TITLE = "Learning rate"
    HELP = "The rate that the schedule set for each epoch."

    def applies(self, run: Run) -> bool:
        return not isinstance(run.latest.training.schedule, Constant)

    def series(self, snapshot: Snapshot) -> list[Series]:
        return [Series("η", self.theme.ink, COLUMNS.index("learning_rate"))]


class Curves(View):
    """The plot cards that apply to the run, side by side."""

    CARDS: tuple[Callable[[Theme, Controller], PlotCard], ...] = (LossCard, AccuracyCard, GradientCard, RateCard)

    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__(theme, controller)
        self.cards = [card(theme, controller) for card in self.CARDS]
        self.setLayout(row(*self.cards, gap=theme.px(14)))
        self._choose(controller.run)

    def display(self, snapshot: Snapshot) -> None:
        self._choose(snapshot.run)

    def _choose(self, run: Run) -> None:
        for card in self.cards:
            card.setVisible(card.applies(run))
