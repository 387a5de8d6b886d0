"""How each layer's weights and gradients are distributed, at moments along the run."""

import math
from dataclasses import dataclass
from itertools import zip_longest
from time import perf_counter

import numpy as np

from nnviz.analysis.frame import FrameMaker, Request
from nnviz.arrays import Floats
from nnviz.training.changes import Change
from nnviz.training.checkpoint import Checkpoint
from nnviz.training.epochs import chunk_epochs, next_gradient
from nnviz.training.problem import Problem
from nnviz.training.run import Run

QUANTILES = np.array([0, 0.1, 0.25, 0.5, 0.75, 0.9, 1])
MOST_MOMENTS = 48


@dataclass(frozen=True, eq=False)
class Spreads:
    """The quantiles of each layer's weights and gradients, at some moments of a run."""

    problem: Problem
    changes: tuple[Change, ...]
    moments: dict[float, Floats]  # by epoch: (weights or gradient sizes, layer, quantile)


def _quantiles(checkpoint: Checkpoint) -> Floats:
    def of(weights: Floats) -> Floats:
        quantiles: Floats = np.sort(weights, axis=None)[np.round(QUANTILES * (weights.size - 1)).astype(int)]
        return quantiles

    parameters, network = checkpoint.parameters, checkpoint.problem.network
    sizes = 0 * parameters if checkpoint.problem.empty else np.abs(next_gradient(checkpoint).gradient)
    found = [[of(weights) for weights, _ in network.weights_and_biases(flat)] for flat in (parameters, sizes)]
    return np.nan_to_num(found, posinf=0, neginf=0)


def _still_true(earlier: Spreads, run: Run) -> dict[float, Floats]:
    """A fork has its parent's past only up to where their changes differ."""
    differing = (pair for pair in zip_longest(earlier.changes, run.changes) if pair[0] != pair[1])
    parting = min((change.position for change in next(differing, ()) if change), default=math.inf)
    return {epoch: moment for epoch, moment in earlier.moments.items() if epoch < parting}


class SpreadsRequest(Request[Spreads], frozen=True):
    """Asks for the spreads along the run. Past moments are replayed as time allows, or if that is slow, left out."""

    def compute(self, maker: FrameMaker, earlier: Spreads | None) -> Spreads:
        run, problem, deadline = maker.run, maker.problem.origin, perf_counter() + (2.0 if maker.fine else 0.001)
        known = _still_true(earlier, run) if earlier else {}
        spacing = 1 << (run.epoch // MOST_MOMENTS).bit_length()
        stored, slow = {kept.epoch for kept in run.checkpoints}, chunk_epochs(problem, run.latest.training) == 1
        wanted = [epoch for epoch in range(0, run.epoch, spacing) if epoch in stored or not slow]
        moments: dict[float, Floats] = {}
        for epoch in wanted:
            maker.interrupt()
            if epoch in known:
                moments[epoch] = known[epoch]
            elif perf_counter() < deadline:
                moments[epoch] = _quantiles(run.at(epoch, maker.interrupt))
        moments[run.position] = _quantiles(run.latest)
        return Spreads(problem, run.changes, moments)
