"""How each entry stands at the epoch on view."""

import math
from dataclasses import dataclass
from statistics import median, median_low

import numpy as np

from nnviz.analysis.compare.entries import Entry, Lineup
from nnviz.analysis.compare.goal import Goal
from nnviz.analysis.figures import loss_text, percent
from nnviz.training.comparison import Comparison
from nnviz.training.run import Run


@dataclass(frozen=True)
class Standing:
    """The results of one entry's runs at the epoch on view."""

    entry: Entry
    values: dict[str, list[float]]  # by measure, one for each run that has it and has not diverged
    diverged: int
    solved: list[int]  # the epoch at which each run that met the goal first did
    behind: int | None = None  # its own epoch, if it has yet to reach the one on view

    @property
    def name(self) -> str:
        first, mark, rest = self.entry.short.partition(" · ")
        return self.entry.short if self.behind is None else f"{first}, epoch {self.behind:,}{mark}{rest}"

    def median(self, measure: str) -> float:
        return median(self.values[measure] or [math.nan])

    @property
    def epochs_to_goal(self) -> float:
        return median_low(self.solved) if self.solved else math.nan


def measure_text(measure: str, value: float) -> str:
    return percent(value) if measure.endswith("accuracy") else loss_text(value)


def has_diverged(run: Run, epoch: int) -> bool:
    return run.halt == "diverged" and epoch > run.epoch


def row_at(run: Run, epoch: int) -> int:
    """The history's row for this epoch, or its last."""
    return int(run.history["epoch"].searchsorted(epoch, "right")) - 1


def default_goal(comparison: Comparison) -> Goal:
    problem = comparison.runs[0].problem
    metric = problem.task.main_metric
    return Goal(f"{problem.data.judged_on}_{metric}", 0.95 if metric == "accuracy" else 0.05)


def _first_at(run: Run, goal: Goal, epoch: int) -> int | None:
    values = run.history[goal.measure][: row_at(run, epoch) + 1]
    met = values >= goal.value if goal.is_accuracy else values <= goal.value
    first = int(np.argmax(met))
    return int(run.history["epoch"][first]) if met[first] else None


def standings_of(comparison: Comparison, lineup: Lineup, goal: Goal) -> list[Standing]:
    standings, everyone, epoch = [], comparison.runs, comparison.position
    names = dict.fromkeys(name for run in everyone for name in run.problem.metric_keys)
    for entry in lineup.entries:
        sound = [run for number in entry.runs if not has_diverged(run := everyone[number], epoch)]
        rows = [run.history.metrics_at(row_at(run, epoch)) for run in sound]
        values = {name: [row[name] for row in rows if not math.isnan(row.get(name, math.nan))] for name in names}
        solved = [first for run in sound if (first := _first_at(run, goal, epoch)) is not None]
        behind = [run.epoch for run in sound if run.epoch < epoch and not comparison.has_ended(run)]
        standings.append(Standing(entry, values, len(entry.runs) - len(sound), solved, min(behind, default=None)))
    return standings
