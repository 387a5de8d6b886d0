"""What simple methods make of a problem's training points: the yardstick for whether a network could do better.

A loss alone cannot tell a network that fails from points that are noisy.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from nnviz.analysis.fields import pushed
from nnviz.analysis.plane import drawn
from nnviz.arrays import Floats
from nnviz.nn.losses import PerceptronLoss
from nnviz.training.problem import Problem
from nnviz.training.run import Run

MOST_POINTS = 800
FEWEST_POINTS = 20  # with fewer, as in a truth table, each is there to be learned
VOTERS = (2, 5, 15)
RIDGE = 10.0


@dataclass(frozen=True)
class Baselines:
    """How well two simple methods do, as their squared error over that of blind guessing.

    Each point is predicted from the others alone.
    """

    linear: float
    neighbours: float

    @property
    def best(self) -> float:
        return min(self.linear, self.neighbours)


def unexplained(run: Run) -> float:
    """The network's own figure, on the same points and scale."""
    problem, train = run.problem, run.problem.data.train
    logits = pushed(problem, run.latest.parameters, train.inputs[drawn(train, MOST_POINTS)]).logits
    return _share(problem.task.expected(run.loss_function, logits), _targets(problem))


@lru_cache(maxsize=2)
def baselines(problem: Problem) -> Baselines:
    train, targets = problem.data.train, _targets(problem)
    if len(train) < FEWEST_POINTS:
        return Baselines(1.0, 0.0)
    inputs = train.inputs[drawn(train, MOST_POINTS)].astype(float)
    found = [_by_a_line(inputs, targets), *_by_neighbours(inputs, targets)]
    if isinstance(problem.loss_function(problem.config.training), PerceptronLoss):  # it cannot hedge, so nor may they
        found = [np.eye(targets.shape[1])[predictions.argmax(axis=1)] for predictions in found]
    linear, *votes = (_share(predictions, targets) for predictions in found)
    return Baselines(linear, min(votes))


def _targets(problem: Problem) -> Floats:
    return problem.task.observed(problem.train_targets[:, drawn(problem.data.train, MOST_POINTS)])


def _share(predictions: Floats, targets: Floats) -> float:
    return float(np.square(predictions - targets).mean() / (targets.var(axis=0).mean() or 1.0))


def _by_a_line(inputs: Floats, targets: Floats) -> Floats:
    """Ridge regression, for which one inverse gives every point's error when it is left out."""
    scaled = (inputs - inputs.mean(axis=0)) / np.where((spread := inputs.std(axis=0)) > 0, spread, 1.0)
    inverse = np.linalg.inv(np.nan_to_num(scaled @ scaled.T) + RIDGE * np.eye(len(inputs)))
    errors: Floats = inverse @ (targets - targets.mean(axis=0)) / np.diag(inverse)[:, None]
    return targets - errors


def _by_neighbours(inputs: Floats, targets: Floats) -> list[Floats]:
    distances = np.square(inputs).sum(axis=1) - 2 * inputs @ inputs.T  # squared, less a constant in each row
    np.fill_diagonal(distances, np.inf)
    nearest = np.argpartition(distances, [count - 1 for count in VOTERS], axis=1)
    return [targets[nearest[:, :count]].mean(axis=1) for count in VOTERS]
