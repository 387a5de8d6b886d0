"""Each entry's curve: the median of its seeds, in a band from the lowest to the highest."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nnviz.analysis.compare.entries import Lineup
from nnviz.analysis.figures import round_up
from nnviz.arrays import Floats, Ints
from nnviz.pages.compare.compute.clocks import Clock
from nnviz.training.comparison import Comparison
from nnviz.training.run import Run

POINTS_IN_ALL = 2000


@dataclass(frozen=True, eq=False)
class Band:
    """One entry's curve: the median of its seeds, between their lowest and their highest."""

    x: Floats
    median: Floats
    low: Floats | None  # for more than one seed
    high: Floats | None


@dataclass(frozen=True, eq=False)
class Curves:
    """The loss and accuracy curves of all the entries of a comparison."""

    epochs: Ints  # at which all were sampled
    limit: float  # of the x axis
    loss: list[Band]
    accuracy: list[Band]


def _sampled(comparison: Comparison, run: Run, measure: str, epochs: Ints) -> Floats:
    """A run that stopped by its own rule stays as it is. One that diverged, or is behind, has no values."""
    values: Floats = run.history[measure].take(run.history["epoch"].searchsorted(epochs, "right") - 1)
    if run.halt == "diverged" or not comparison.has_ended(run):
        values[epochs > run.epoch] = np.nan
    return values


def _band(x: Floats, seeds: Sequence[Floats]) -> Band:
    if len(seeds) == 1:
        return Band(x, seeds[0], None, None)
    ordered, columns = np.sort(seeds, axis=0), np.arange(len(x))  # NaN sorts last
    last = np.maximum(np.isfinite(ordered).sum(axis=0) - 1, 0)
    middle = (ordered[last // 2, columns] + ordered[(last + 1) // 2, columns]) / 2
    return Band(x, middle, ordered[0], ordered[last, columns])


def curves_of(comparison: Comparison, lineup: Lineup, split: str, clock: Clock) -> Curves:
    end, runs = max(comparison.length, 1), comparison.runs
    most = min(max(POINTS_IN_ALL // len(lineup.entries), 24), 320)
    epochs = np.append(np.arange(0, comparison.position, -(-end // most)), comparison.position)
    loss, accuracy, limit = list[Band](), list[Band](), 0.0
    for entry in lineup.entries:
        x = clock.times(runs[entry.runs[0]], np.append(epochs, end))
        limit = max(limit, float(x[-1]))
        for bands, measure in ((loss, f"{split}_loss"), (accuracy, f"{split}_accuracy")):
            bands.append(_band(x[:-1], [_sampled(comparison, runs[number], measure, epochs) for number in entry.runs]))
    return Curves(epochs, limit if clock.unit == "epoch" else round_up(limit), loss, accuracy)
