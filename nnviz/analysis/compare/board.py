"""All that the Compare page shows."""

from dataclasses import dataclass, field
from time import perf_counter

from nnviz.analysis.compare.bands import Curves, curves_of
from nnviz.analysis.compare.clocks import Clock
from nnviz.analysis.compare.entries import Lineup, lineup_of
from nnviz.analysis.compare.goal import Goal
from nnviz.analysis.compare.standings import Standing, default_goal, standings_of
from nnviz.analysis.options import Options
from nnviz.analysis.thumbnails import Tile, tiles_of
from nnviz.training.comparison import Comparison
from nnviz.training.metrics import Interrupt


@dataclass(frozen=True, eq=False)
class Board:
    comparison: Comparison
    lineup: Lineup
    split: str  # that the curves and bars are of
    goal: Goal
    clock: Clock
    standings: list[Standing]
    curves: Curves
    tiles: list[Tile | None]
    unfinished: bool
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


def board_of(
    comparison: Comparison, options: Options, fine: bool, earlier: Board | None, interrupt: Interrupt
) -> Board:
    lineup, runs = lineup_of(comparison), comparison.runs
    split, goal = options.split if _all_tested(comparison) else "train", options.goal
    # A goal that these runs cannot be measured by was chosen for others.
    unmeasured = goal and (
        (goal.is_accuracy and "accuracy" not in runs[0].problem.task.metrics)
        or (goal.measure.startswith("test") and not len(runs[0].problem.data.test))
    )
    goal = default_goal(comparison) if not goal or unmeasured else goal
    clock = Clock(options.against, earlier.clock if earlier else None, interrupt)
    same = (comparison, split, goal, clock.unit)
    if earlier and (earlier.comparison, earlier.split, earlier.goal, earlier.clock.unit) == same:
        standings, curves = earlier.standings, earlier.curves
    else:
        standings, curves = standings_of(comparison, lineup, goal), curves_of(comparison, lineup, split, clock)
    tiles, unfinished = earlier.tiles if earlier else [], False
    if options.grid_pixels:
        tiles, unfinished = tiles_of(runs, comparison.position, options.grid_pixels, fine, tiles, interrupt)
    return Board(comparison, lineup, split, goal, clock, standings, curves, tiles, unfinished)
