"""The facts about a run that its diagnoses rest on. Each is worked out only if it is asked for."""

import math
from functools import cached_property

import numpy as np

from nnviz.analysis.baselines import MOST_POINTS, baselines, unexplained
from nnviz.analysis.fields import activity
from nnviz.arrays import Floats
from nnviz.nn import activations, losses
from nnviz.nn.optimizers import SGD, AdamW, Momentum
from nnviz.training.run import Run

Layers = list[tuple[int, activations.Activation, Floats]]  # each hidden layer's number, function and values

L1, L2, DROPOUT, DECAY = "training.l1", "training.l2", "training.dropout", "training.optimizer.weight_decay"
HEAVY = {L1: 0.003, L2: 0.01, DROPOUT: 0.5, DECAY: 0.5}  # more is seldom of any use
NOTICEABLE_DROPOUT = 0.2


class Evidence:
    """The evidence about one run that a diagnosis can ask for."""

    def __init__(self, run: Run) -> None:
        self.run, self.network, self.training = run, run.problem.network, run.latest.training
        low, high = (0.03, 1) if isinstance(self.training.optimizer, SGD) else (0.001, 0.1)
        rate = math.nan if self.training.optimizer.second_order else self.training.learning_rate
        self.rate_is_low, self.rate_is_high = rate < low, rate > high

    @cached_property
    def guess(self) -> float:
        """The badness of a network that ignores its inputs."""
        targets, loss_function = self.run.problem.train_targets, self.run.loss_function
        shares = targets.mean(axis=1, dtype=float)
        if isinstance(loss_function, losses.SquaredError):
            return float(targets.var(axis=1, dtype=float).sum() / 2) or 1.0
        shares = np.append(shares, 1 - shares) if len(shares) == 1 else shares
        shares = shares[shares > 0]
        if isinstance(loss_function, losses.PerceptronLoss):
            return float(1 - shares.max()) or 1.0
        return float(-shares @ np.log(shares)) or 1.0

    def badness(self, start: float, stop: float, split: str = "train") -> float:
        """The median loss over a part of the run, given as shares of its length. A step's loss says little,
        so there it is the share of mistakes."""
        history, step = self.run.history, isinstance(self.run.loss_function, losses.PerceptronLoss)
        values = part(history[f"{split}_accuracy" if step else f"{split}_loss"], start, stop)
        return float(1 - np.median(values) if step else np.median(values))

    @cached_property
    def poor(self) -> bool:
        return self.badness(0.95, 1) > 0.3 * self.guess

    @cached_property
    def stalled(self) -> bool:
        return self.badness(0.9, 1) > 0.93 * self.badness(0.45, 0.55)

    @cached_property
    def _unexplained(self) -> float:
        return unexplained(self.run)

    def is_behind(self, baseline: float) -> bool:
        """By more than the luck of so few points."""
        luck = 1 / math.sqrt(min(len(self.run.problem.data.train), MOST_POINTS))
        return self._unexplained > baseline + 0.05 + luck

    @cached_property
    def behind(self) -> bool:
        """Whether a simple method does clearly better, so that noise is no excuse."""
        return self.is_behind(baselines(self.run.problem).best)

    @property
    def clueless(self) -> bool:
        return self._unexplained > 0.9

    @property
    def failing(self) -> bool:
        return self.clueless or self.behind

    @cached_property
    def growth(self) -> float:
        """The length of all the weights, as a multiple of what it was at the start."""
        weights = self.network.on_weights(self.run.problem.dtype)
        first, now = (np.linalg.norm(each.parameters * weights) for each in (self.run.checkpoints[0], self.run.latest))
        return float(now / first) if first else math.inf

    @cached_property
    def penalties(self) -> dict[str, float]:
        """The regularization that is in force, by its keys."""
        training = self.training
        values = {L1: training.l1, L2: training.l2}
        if self.network.activations:
            values[DROPOUT] = training.dropout
        if isinstance(training.optimizer, AdamW):
            values[DECAY] = training.optimizer.weight_decay
        return {key: value for key, value in values.items() if value}

    @cached_property
    def heavy(self) -> dict[str, float]:
        return {key: value for key, value in self.penalties.items() if value > HEAVY[key]}

    @property
    def overshoots(self) -> bool:
        """Whether the L2 penalty's own share of a step carries a weight past zero."""
        training = self.training
        return isinstance(training.optimizer, SGD | Momentum) and training.learning_rate * training.l2 > 1

    @property
    def felt(self) -> dict[str, float]:
        """The penalties that may hold this network back. Weights grow as it learns, unless a penalty outpulls them."""
        return self.heavy or {
            key: value
            for key, value in self.penalties.items()
            if (value >= NOTICEABLE_DROPOUT if key == DROPOUT else self.growth < 0.9)
        }

    @cached_property
    def layers(self) -> Layers:
        return self.layers_with(self.run.latest.parameters)

    def layers_with(self, parameters: Floats) -> Layers:
        """On the training points."""
        values = activity(self.run.problem, parameters).activations
        return [(layer + 1, f, values[layer]) for layer, f in enumerate(self.network.activations)]


def part(values: Floats, start: float, stop: float) -> Floats:
    part = values[min(int(start * len(values)), len(values) - 1) : math.ceil(stop * len(values))]
    return part[:: max(1, len(part) // 200)]
