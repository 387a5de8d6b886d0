"""A run's history as lines to plot, in a number of points that does not grow with the run."""

import math
from functools import lru_cache

import numpy as np

from nnviz.analysis.figures import round_up
from nnviz.arrays import Floats
from nnviz.training.history import History, Outline
from nnviz.training.run import Run

Line = tuple[Floats, Floats]
RECENT_BATCHES = 200


def line(outline: Outline, column: str) -> Line:
    """One of the history's columns against the epoch, passing through the extremes of every span."""
    if outline.span == 1:
        return outline.low["epoch"], outline.low[column]
    low, high = outline.low[column], outline.high[column]
    # Meeting each span's extremes in the order of the trend keeps a smooth curve smooth.
    rising = np.diff(low + high, append=2 * (low[-1] + high[-1]) - (low[-2] + high[-2])) > 0
    x, y = np.empty((2, 2 * len(low)))
    x[::2], x[1::2] = outline.low["epoch"], outline.high["epoch"]
    y[::2], y[1::2] = np.where(rising, low, high), np.where(rising, high, low)
    return x, y


def tamed(lines: list[Line], factor: float) -> list[Line]:
    """No higher than so many times the highest start, so that one that runs away does not flatten the others."""
    highest = factor * max((float(np.nan_to_num(y[0])) for _, y in lines), default=0) or np.inf
    return [(x, np.minimum(y, highest)) for x, y in lines]


def until(whole: Line, epoch: float) -> Line:
    count = int(np.searchsorted(whole[0], epoch, "right"))
    return whole[0][:count], whole[1][:count]


def line_up_to(whole: History, now: History, column: str) -> Line:
    """The part of a run's line that is behind the moment on view, ending on that moment's own value."""
    x, y = line(whole.outline, column)
    if now is whole:
        return x, y
    epoch = now["epoch"][-1]
    count = int(np.searchsorted(x, epoch // whole.outline.span * whole.outline.span))
    return np.append(x[:count], epoch), np.append(y[:count], now[column][-1])


@lru_cache(maxsize=1)
def outline_until(history: History, epoch: float) -> Outline:
    return history.outline if epoch >= history["epoch"][-1] else history.until(int(epoch)).outline


def nearest(positions: Floats, position: float) -> int:
    """The index of the closest of these rising positions."""
    after = min(int(np.searchsorted(positions, position)), len(positions) - 1)
    return after - 1 if after and position - positions[after - 1] < positions[after] - position else after


def round_limit(epochs: float) -> float:
    return round_up(max(epochs, 20), (1, 2, 3, 5, 10))


def epoch_limit(run: Run) -> float:
    """Where the epoch axis ends: at the next round number, or at the planned stop if that comes first."""
    stop, limit = run.latest.training.stop_epoch, round_limit(run.position)
    return min(max(stop, 10), limit) if stop != "never" and run.position <= stop else limit


def recent_span(run: Run) -> tuple[float, float]:
    """The epochs whose batches are plotted: a few hundred steps' worth, moving on by a quarter at a time."""
    problem = run.problem
    batches = len(problem.batch_starts(run.latest.training))
    width = round_up(RECENT_BATCHES / batches, (1, 2, 4, 10))
    last = max(math.ceil(run.position / (width / 4)) * width / 4, width)
    return last - width, last


def recent_line(history: History, column: str, span: tuple[float, float]) -> Line:
    first = max(int(np.searchsorted(history["epoch"], span[0])) - 1, 0)
    return history["epoch"][first:], history[column][first:]
