"""The standings and the curves of a comparison."""

from dataclasses import dataclass, field
from time import perf_counter

from nnviz.analysis.compare.entries import Lineup, lineup_of
from nnviz.analysis.compare.goal import Goal
from nnviz.analysis.compare.standings import Standing, default_goal, standings_of
from nnviz.analysis.frame import FrameMaker, Request
from nnviz.pages.compare.compute.bands import Curves, curves_of
from nnviz.pages.compare.compute.clocks import Clock
from nnviz.pages.compare.state import CompareState
from nnviz.training.comparison import Comparison


@dataclass(frozen=True, eq=False)
class Board:
    """The standings and the curves of the compared runs, at the epoch on view."""

    comparison: Comparison
    lineup: Lineup
    split: str  # that the curves and bars are of
    goal: Goal
    clock: Clock
    standings: list[Standing]
    curves: Curves
    made: float = field(default_factory=perf_counter)

    @property
    def has_classes(self) -> bool:
        return any("accuracy" in run.problem.task.metrics for run in self.comparison.runs)

    @property
    def has_test(self) -> bool:
        return _all_tested(self.comparison)

    @property
    def score(self) -> str:
        """The measure that stands for a run's result."""
        return f"{self.split}_{'accuracy' if self.has_classes else 'loss'}"


def _all_tested(comparison: Comparison) -> bool:
    return all(len(run.problem.data.test) for run in comparison.runs)


class BoardRequest(Request[Board], frozen=True):
    """Asks for the board, if there is a comparison."""

    state: CompareState
    is_cached = False

    def compute(self, maker: FrameMaker, earlier: Board | None) -> Board | None:
        if not (comparison := maker.document.comparison):
            return None
        lineup, runs = lineup_of(comparison), comparison.runs
        split, goal = self.state.split if _all_tested(comparison) else "train", self.state.goal
        # A goal that these runs cannot be measured by was chosen for others.
        unmeasured = goal and (
            (goal.is_accuracy and "accuracy" not in runs[0].problem.task.metrics)
            or (goal.measure.startswith("test") and not len(runs[0].problem.data.test))
        )
        goal = default_goal(comparison) if not goal or unmeasured else goal
        clock = Clock(self.state.against, earlier.clock if earlier else None, maker.interrupt)
        same = (comparison, split, goal, clock.unit)
        if earlier and (earlier.comparison, earlier.split, earlier.goal, earlier.clock.unit) == same:
            standings, curves = earlier.standings, earlier.curves
        else:
            standings, curves = standings_of(comparison, lineup, goal), curves_of(comparison, lineup, split, clock)
        return Board(comparison, lineup, split, goal, clock, standings, curves)
