"""What each neuron of the last hidden layer adds to a fitted curve."""

from dataclasses import dataclass

import numpy as np

from nnviz.analysis.fields import Neuron, pushed
from nnviz.analysis.frame import FrameMaker, Request
from nnviz.analysis.plane import grid_inputs, plane_of
from nnviz.arrays import Floats
from nnviz.training.problem import Problem

SAMPLES, MOST_DRAWN = 96, 24


@dataclass(frozen=True, eq=False)
class Contributions:
    """What each neuron adds to a fitted curve, in the target's units. With the output's bias, all make `total`."""

    x: Floats
    parts: Floats  # (neurons, samples), of those that vary most
    total: Floats
    count: int


def applies(problem: Problem) -> bool:
    return problem.data.is_line and not problem.data.classes and bool(problem.network.activations)


class ContributionsRequest(Request[Contributions], frozen=True):
    """Asks for the parts of a fitted curve."""

    without: Neuron | None = None

    def compute(self, maker: FrameMaker, earlier: object) -> Contributions | None:
        problem, parameters = maker.problem, maker.moment(self.without).parameters
        if not applies(problem):
            return None
        plane, encoding = plane_of(problem.data), problem.data.encoding
        forward = pushed(problem, parameters, grid_inputs(plane, SAMPLES, 1))
        weights = problem.network.matrices(parameters)[-1][0, :-1, None]
        parts = weights * forward.activations[-1] * (encoding.target.spread if encoding.target else 1)
        drawn = np.sort(np.argsort(-np.ptp(parts, axis=1))[:MOST_DRAWN])
        total = problem.task.in_own_units(forward.logits[0])
        return Contributions(plane.cells(0, SAMPLES), parts[drawn], total, len(parts))
