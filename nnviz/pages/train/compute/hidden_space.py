"""The points, and a grid of the input plane, as one layer sees them."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from nnviz.analysis.fields import Neuron, pushed
from nnviz.analysis.frame import FrameMaker, Request
from nnviz.analysis.plane import Axes, Plane, drawn, plane_of
from nnviz.analysis.projection import captured, leaned, orthonormal
from nnviz.arrays import Array, Floats
from nnviz.data.dataset import Dataset
from nnviz.training.problem import Problem

LINES = 11  # in each direction
ALONG = 56  # places on a line
MOST_POINTS = 1000


@dataclass(frozen=True, eq=False)
class Space:
    """The points and a grid as one layer sees them. Rows are the points, and then the grid's places line by line."""

    problem: Problem
    layer: int
    neurons: tuple[int, int] | None
    targets: Array
    before: Floats  # on the input plane, from −1 to 1
    after: Floats  # in the layer
    basis: Floats | None  # of a projection: (neurons, 2)
    captured: float  # the share of the points' variance that a projection keeps


@lru_cache(maxsize=2)
def _material(data: Dataset, plane: Plane) -> tuple[Array, Floats, Floats]:
    """The points' targets, and everything's place on the plane and inputs."""
    rows = drawn(data.train, MOST_POINTS)
    fixed, moving = np.repeat(np.linspace(-1, 1, LINES), ALONG), np.tile(np.linspace(-1, 1, ALONG), LINES)
    grid = np.vstack([np.column_stack([moving, fixed]), np.column_stack([fixed, moving])]) * 0.9
    before = np.vstack([plane.to_unit(plane.places(data.train, rows)), grid])
    if data.is_line:
        before[:, 1] = 0.0
    x, y = (grid * plane.reach + plane.centre).T
    inputs = np.vstack([data.train.inputs[rows], plane.inputs_at(x, y)]).astype(np.float32)
    return data.train.targets[rows], before, inputs


class SpaceRequest(Request[Space], frozen=True):
    """Asks for one layer's view. Layers count from 1, and the last is the output's sums."""

    layer: int | None = None
    neurons: tuple[int, int] | None = None
    axes: Axes = None
    without: Neuron | None = None

    def compute(self, maker: FrameMaker, earlier: Space | None) -> Space:
        problem, neurons = maker.problem, self.neurons
        depth = len(problem.network.shapes)
        layer = self.layer if self.layer and self.layer <= depth else max(depth - 1, 1)
        targets, before, inputs = _material(problem.data, plane_of(problem.data, self.axes))
        forward = pushed(problem, maker.moment(self.without).parameters, inputs)
        values = np.nan_to_num([*forward.activations, forward.logits][layer - 1].T.astype(float), posinf=0, neginf=0)
        width = values.shape[1]
        if width <= 2 or (neurons and max(neurons) < width):
            neurons = neurons if neurons and max(neurons) < width else (0, width - 1)
            after = values[:, neurons] * (1, width > 1)
            return Space(problem, layer, neurons, targets, before, after, None, 1.0)
        values -= values[: len(targets)].mean(axis=0)
        points = values[: len(targets)]
        basis = earlier.basis if earlier and earlier.layer == layer else None  # so that a projection does not jump
        if basis is None:
            basis = leaned(points, orthonormal(points.T @ before[: len(targets)]), 40)
        basis = leaned(points, basis, 1)
        return Space(problem, layer, None, targets, before, values @ basis, basis, captured(points, basis))
