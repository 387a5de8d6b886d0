"""A plane through the space of a network's parameters, and the loss on it, which fills in by stages."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from time import perf_counter

import numpy as np

from nnviz.analysis.fields import affordable_cells
from nnviz.analysis.plane import Plane
from nnviz.analysis.projection import captured
from nnviz.arrays import Floats
from nnviz.nn.losses import Loss
from nnviz.training.metrics import Interrupt, Predictor, mean_loss
from nnviz.training.problem import Problem

SIDES = (5, 9, 17, 33, 65, 129)  # each grid has the one before in its even rows and columns
MOST_SECONDS = 6.0
MARGIN = 1.35


@dataclass(frozen=True, eq=False)
class Slice:
    """A plane through the space of a network's parameters."""

    problem: Problem
    loss_function: Loss
    origin: Floats  # the parameters at (0, 0)
    directions: Floats  # two rows, of length 1 and at right angles
    plane: Plane  # the part that is drawn

    def parameters(self, places: Floats) -> Floats:
        return (self.origin + places @ self.directions).astype(self.problem.dtype)

    def places(self, path: Floats) -> Floats:
        return (path - self.origin) @ self.directions.T

    def captured(self, paths: Sequence[Floats]) -> float:
        """The share of the paths' variance that lies along the plane."""
        points = np.vstack(paths)
        points = points - points.mean(axis=0)
        return captured(points, self.directions.T) if np.abs(points).max() > 1e-12 else np.nan

    def losses(self, places: Floats, interrupt: Interrupt) -> Floats:
        """The training loss of the network at each place."""
        problem, parameters = self.problem, np.empty(self.problem.network.size, self.problem.dtype)
        predict = Predictor(problem.network, parameters, problem.data.train.inputs, interrupt)
        logits = np.empty((len(places), *problem.train_targets.shape), problem.dtype)
        for each, out in zip(self.parameters(places), logits, strict=True):
            parameters[...] = each
            predict(out)
        return mean_loss(self.loss_function, logits, problem.train_targets)


def _framing(places: Floats, least: float) -> Plane:
    low, high = places.min(axis=0), places.max(axis=0)
    reach = (high - low) / 2 * MARGIN
    reach = np.maximum(reach, max(least, reach.max() / 5))
    return Plane(tuple(((low + high) / 2).tolist()), tuple(reach.tolist()), same_units=False)


def weight_slice(problem: Problem, loss_function: Loss, path: Floats, indices: tuple[int, int]) -> Slice:
    """Two parameters vary, and all the others stay as they are at the end of the path."""
    origin, directions = path[-1].astype(float), np.zeros((2, path.shape[1]))
    origin[list(indices)], directions[(0, 1), indices] = 0.0, 1.0
    places = path[:, list(indices)]
    plane = _framing(np.vstack([places, places[-1] - 1.5, places[-1] + 1.5]), 0)
    return Slice(problem, loss_function, origin, directions, plane)


def main_slice(problem: Problem, loss_function: Loss, paths: Sequence[Floats], earlier: Slice | None) -> Slice:
    """The plane along which the paths spread most: that of their first two principal components."""
    points = np.vstack(paths).astype(float)
    origin = points.mean(axis=0)
    points -= origin
    if len(points) < points.shape[1]:  # the smaller of the two squares has the same leading eigenvalues
        found = np.linalg.eigh(points @ points.T)[1][:, :-3:-1].T @ points
    else:
        found = np.linalg.eigh(points.T @ points)[1][:, :-3:-1].T
    # Where the paths span less than a plane, fixed directions complete it.
    sizes = np.linalg.norm(found, axis=1)
    spare = np.random.default_rng(0).normal(size=(2, len(origin)))
    directions = np.linalg.qr(np.vstack([found[sizes > 1e-7 * sizes.max() + 1e-12], spare])[:2].T)[0].T
    # Each keeps pointing the way that it did, so that the picture never flips.
    before = earlier.directions if earlier and earlier.origin.shape == origin.shape else points[[-1, -1]]
    directions *= np.where((directions * before).sum(axis=1, keepdims=True) < 0, -1, 1)
    return Slice(problem, loss_function, origin, directions, _framing(points @ directions.T, 0.3))


@dataclass(frozen=True, eq=False)
class Survey:
    """The loss on a slice: a complete grid, and the next finer one in the making."""

    slice: Slice
    grid: Floats | None = None  # top row first
    finer: Floats | None = None  # −1 where it is yet to be computed

    @property
    def side(self) -> int:
        return 0 if self.grid is None else len(self.grid)

    @property
    def _per_second(self) -> float:
        problem = self.slice.problem
        return affordable_cells(problem.network, 1.0) / len(problem.data.train) / 2

    @property
    def last_side(self) -> int:
        return max(side for side in SIDES if side <= SIDES[1] or side**2 <= self._per_second * MOST_SECONDS)

    @property
    def progress(self) -> float:
        done = self.side**2 if self.finer is None else int((self.finer != -1).sum())
        return done / self.last_side**2

    def filled(self, seconds: float, most: int, interrupt: Interrupt) -> "Survey":
        """On towards a grid of side `most`, for about this long."""
        survey, deadline = self, perf_counter() + seconds
        while survey.side < min(most, self.last_side):
            survey = survey._further(int(min(max(self._per_second * 0.001, 1), 64)), deadline, interrupt)
            if perf_counter() >= deadline:
                break
        return survey

    def _further(self, chunk: int, deadline: float, interrupt: Interrupt) -> "Survey":
        side, plane = next(side for side in SIDES if side > self.side), self.slice.plane
        finer = np.full((side, side), -1.0) if self.finer is None else self.finer.copy()
        if self.grid is not None:
            finer[::2, ::2] = self.grid
        rows, columns = np.nonzero(finer == -1)
        places = (np.column_stack([columns, side - 1 - rows]) * (2 / (side - 1)) - 1) * plane.reach + plane.centre
        for part in (slice(start, start + chunk) for start in range(0, len(rows), chunk)):
            finer[rows[part], columns[part]] = self.slice.losses(places[part], interrupt)
            if part.stop < len(rows) and perf_counter() >= deadline:
                return replace(self, finer=finer)
        return Survey(self.slice, finer)
