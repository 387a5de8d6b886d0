"""The points, and a grid of the input plane, as one layer sees them."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from nnviz.analysis.fields import pushed
from nnviz.analysis.plane import drawn, inputs_at, is_line, places, plane_of
from nnviz.arrays import Array, Floats
from nnviz.data.dataset import Dataset
from nnviz.training.problem import Problem

LINES = 11  # in each direction
ALONG = 56  # places on a line
MOST_POINTS = 1000


@dataclass(frozen=True, eq=False)
class Space:
    """Rows are the points and then the grid lines' places, line by line."""

    problem: Problem
    layer: int
    neurons: tuple[int, int] | None
    answers: Array
    before: Floats  # on the input plane, from −1 to 1
    after: Floats  # in the layer
    basis: Floats | None  # of a projection: (neurons, 2)
    captured: float  # the share of the points' variance that a projection keeps


@lru_cache(maxsize=2)
def _material(data: Dataset) -> tuple[Array, Floats, Floats]:
    """The points' answers, and everything's place on the plane and inputs."""
    plane, rows = plane_of(data), drawn(data.train, MOST_POINTS)
    fixed, moving = (
        grid.ravel() for grid in np.meshgrid(np.linspace(-1, 1, LINES), np.linspace(-1, 1, ALONG), indexing="ij")
    )
    grid = np.vstack([np.column_stack([moving, fixed]), np.column_stack([fixed, moving])]) * 0.9
    before = np.vstack([plane.to_unit(places(data, data.train, rows)), grid])
    if is_line(data):
        before[:, 1] = 0.0
    x, y = (grid * plane.reach + plane.centre).T
    return (
        data.train.answers[rows],
        before,
        np.vstack([data.train.inputs[rows], inputs_at(data, x, y)]).astype(np.float32),
    )


def space_of(
    problem: Problem, parameters: Floats, layer: int | None, neurons: tuple[int, int] | None, earlier: Space | None
) -> Space:
    """Layers count from 1, and the last is the output's sums. `earlier` keeps a projection from jumping."""
    depth = len(problem.network.shapes)
    layer = layer if layer and layer <= depth else max(depth - 1, 1)
    answers, before, inputs = _material(problem.data)
    forward = pushed(problem, parameters, inputs)
    values = np.nan_to_num([*forward.activations, forward.logits][layer - 1].T.astype(float), posinf=0, neginf=0)
    width = values.shape[1]
    if width <= 2 or (neurons and max(neurons) < width):
        neurons = neurons if neurons and max(neurons) < width else (0, width - 1)
        after = values[:, neurons] * (1, width > 1)
        return Space(problem, layer, neurons, answers, before, after, None, 1.0)
    values -= values[: len(answers)].mean(axis=0)
    points = values[: len(answers)]
    basis = earlier.basis if earlier and (earlier.problem, earlier.layer) == (problem, layer) else None
    if basis is None:
        basis = _main_plane(points, _orthonormal(points.T @ before[: len(answers)]), 40)
    after = values @ (basis := _main_plane(points, basis, 1))
    captured = np.square(after[: len(answers)]).sum() / (np.square(points).sum() or 1.0)
    return Space(problem, layer, None, answers, before, after, basis, float(captured))


def _orthonormal(basis: Floats) -> Floats:
    """The nearest pair of unit directions at right angles: it neither turns nor mirrors them."""
    left, _, right = np.linalg.svd(basis, full_matrices=False)
    nearest: Floats = left @ right
    return nearest


def _main_plane(points: Floats, basis: Floats, rounds: int) -> Floats:
    """Leans the basis towards the plane in which the points spread most, by power iteration."""
    for _ in range(rounds):
        pulled = points.T @ (points @ basis)
        basis = _orthonormal(pulled + basis * (1e-6 * np.abs(pulled).max() or 1.0))
    return basis
