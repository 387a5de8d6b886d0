"""The table of standings, and the goal that counts as solved."""

import math

from nnviz.analysis.compare.goal import Goal
from nnviz.analysis.compare.standings import Standing, measure_text
from nnviz.analysis.frame import Frame
from nnviz.app.state import Notice, Tone
from nnviz.pages.compare.actions import OpenComparedRun
from nnviz.pages.compare.card import BoardCard
from nnviz.pages.compare.compute.board import Board, BoardRequest
from nnviz.pages.compare.state import CompareState
from nnviz.training.history import COMMON_METRICS
from nnviz.widgets.controller import Controller
from nnviz.widgets.controls.basics import STRETCH, explained, label, row
from nnviz.widgets.controls.fields import typed_number
from nnviz.widgets.controls.inputs import Entry, Picker
from nnviz.widgets.painting import Align
from nnviz.widgets.table import LiveTable
from nnviz.widgets.theme import Theme

TIPS = (
    "Click a row to open its run, and a heading to sort by it.",
    "The median over the seeds that have not diverged.",
    "The median over the seeds that have not diverged.",
    "In how many of the seeds it has met the goal, at any epoch so far.",
    "The epochs that it took to meet the goal: the median over the seeds that did.",
)


def _numbers(standing: Standing, split: str) -> list[float]:
    solved = len(standing.solved) / len(standing.entry.runs)
    return [standing.median(f"{split}_loss"), standing.median(f"{split}_accuracy"), solved, standing.epochs_to_goal]


def _texts(standing: Standing, split: str) -> list[str]:
    seeds, (loss, accuracy, _, epochs) = len(standing.entry.runs), _numbers(standing, split)
    partly = f" ({standing.diverged} diverged)" * (0 < standing.diverged < seeds)
    loss_text = "diverged" if standing.diverged == seeds else measure_text("loss", loss)
    solved = [f"{len(standing.solved)} of {seeds}", f"{epochs:,}" if standing.solved else "–"]
    return [standing.name + partly, loss_text, measure_text("accuracy", accuracy), *solved]


class TableCard(BoardCard):
    """The card with the table of standings, and the controls that set the goal."""

    ID, TITLE = "Standings", "Standings"

    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__(theme, controller)
        self.board: Board | None = None
        self._rows: list[Standing] = []
        self.measure = Picker("Goal", "What a run is judged by.", self._choose_measure)
        self.measure.setFixedWidth(theme.px(160))
        sentence = "A run has solved the task once it gets here."
        self.value = explained(Entry("", Align.AlignRight), "Goal's value", sentence)
        self.value.setFixedWidth(theme.px(72))
        self.value.entered.connect(self._choose_value)
        samples = ["diverged", "Accuracy↓", "00 of 00", "Epochs↓"]
        self.table = explained(LiveTable(theme, samples, [(1,), (4,)]), "Standings", TIPS[0])
        self.table.header.sectionClicked.connect(self._sort)
        self.table.cellClicked.connect(self._open)
        self.table.cellActivated.connect(self._open)
        title = label("Standings", "title")
        header = row(title, STRETCH, label("Goal", "label"), self.measure, self.value, gap=theme.px(6))
        self.fill(header, self.table, main=self.table)

    def _choose_measure(self, measure: str) -> None:
        old = self.board.goal if self.board else None
        usual = Goal(measure, 0.95 if measure.endswith("accuracy") else 0.1)
        goal = Goal(measure, old.value) if old and old.is_accuracy == usual.is_accuracy else usual
        self.controller.set_view(goal=goal)

    def _choose_value(self, text: str) -> None:
        if not self.board:
            return
        goal, value = self.board.goal, typed_number(text.replace("%", ""))
        if isinstance(value, str) or not 0 <= value <= (100 if goal.is_accuracy else 1e300):
            wanted = "a percentage from 0 to 100" if goal.is_accuracy else "a loss of 0 or more"
            self.controller.notify(Notice(f"The goal must be {wanted}, not {text!r}.", Tone.REFUSAL))
            self.value.show_text(goal.value_text)
            return
        percentage = goal.is_accuracy and ("%" in text or value > 1)
        self.controller.set_view(goal=Goal(goal.measure, value / 100 if percentage else value))

    def _sort(self, column: int) -> None:
        """The best come first, and on a second click last. The first column gives the plan's own order."""
        order = (column, column in (2, 3))
        is_second_click = self.controller.views[CompareState].order == order
        self.controller.set_view(order=(column, not order[1]) if is_second_click else order)

    def _open(self, line: int) -> None:
        if self.isVisible():
            self.table.clearSelection()
            self.controller.dispatch(OpenComparedRun(self._rows[line].entry.runs[0]))

    def display(self, frame: Frame) -> None:
        if not (board := frame[BoardRequest]) or not self.is_due(frame, board):
            return
        self.board = board
        column, descending = frame.views[CompareState].order or (0, False)

        def rank(standing: Standing) -> float:
            number = [standing.entry.runs[0], *_numbers(standing, board.split)][column]
            return math.inf if math.isnan(number) else -number if descending else number

        self._rows = sorted(board.standings, key=rank)
        titles = [" · ".join(board.lineup.titles) or "Run", "Loss", "Accuracy", "Solved", "Epochs"]
        if frame.views[CompareState].order:
            titles[column] += "↓" if descending else "↑"
        self.table.show_header(titles, TIPS)
        self.table.without = () if board.has_classes else (2,)
        colours = [self.theme.run_colour(each.entry.colour, each.entry.shade) for each in self._rows]
        self.table.show_rows([_texts(each, board.split) for each in self._rows], colours)
        usable = [name for name in COMMON_METRICS if board.has_test or name.startswith("train")]
        usable = [name for name in usable if board.has_classes or name.endswith("loss")]
        self.measure.offer([(name.replace("_", " "), name) for name in usable], board.goal.measure)
        self.value.show_text(board.goal.value_text)
