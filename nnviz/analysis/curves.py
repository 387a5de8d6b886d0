"""A run's history as lines to plot, in a number of points that does not grow with the run."""

import math

import numpy as np

from nnviz.analysis.figures import round_up
from nnviz.arrays import Floats
from nnviz.training.history import History, Outline
from nnviz.training.run import Run

Line = tuple[Floats, Floats]
RECENT_BATCHES = 200


def line(outline: Outline, row: int) -> Line:
    """One of the history's rows against the epoch, passing through the extremes of every span."""
    if outline.span == 1:
        return outline.low[0], outline.low[row]
    low, high = outline.low[row], outline.high[row]
    # Meeting each span's extremes in the order of the trend keeps a smooth curve smooth.
    rising = np.diff(low + high, append=2 * (low[-1] + high[-1]) - (low[-2] + high[-2])) > 0
    x, y = np.empty((2, 2 * len(low)))
    x[::2], x[1::2] = outline.low[0], outline.high[0]
    y[::2], y[1::2] = np.where(rising, low, high), np.where(rising, high, low)
    return x, y


def nearest(positions: Floats, position: float) -> int:
    """The index of the closest of these rising positions."""
    after = min(int(np.searchsorted(positions, position)), len(positions) - 1)
    return after - 1 if after and position - positions[after - 1] < positions[after] - position else after


def epoch_limit(run: Run) -> float:
    """Where the epoch axis ends: at the next round number, or at the planned stop if that comes first."""
    stop, limit = run.latest.training.stop_epoch, round_up(max(run.position, 20), (1, 2, 3, 5, 10))
    return min(max(stop, 10), limit) if stop != "never" and run.position <= stop else limit


def recent_span(run: Run) -> tuple[float, float]:
    """The epochs whose batches are plotted: a few hundred steps' worth, moving on by a quarter at a time."""
    problem = run.problem
    batches = math.ceil(len(problem.data.train) / problem.batch_size(run.latest.training))
    width = round_up(RECENT_BATCHES / batches, (1, 2, 4, 10))
    last = max(math.ceil(run.position / (width / 4)) * width / 4, width)
    return last - width, last


def batch_line(run: Run, span: tuple[float, float]) -> Line:
    positions, losses = run.batch_losses[:, np.searchsorted(run.batch_losses[0], span[0]) :]
    return positions, losses


def recent_line(history: History, row: int, span: tuple[float, float]) -> Line:
    rows = history.rows[:, max(int(np.searchsorted(history["epoch"], span[0])) - 1, 0) :]
    return rows[0], rows[row]
