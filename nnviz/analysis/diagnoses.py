"""What is going wrong with a run, the evidence for it, and what to try.

Dead or saturated neurons are common in networks that learn well, so they count only while learning is poor.
"""

import math
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from nnviz.analysis.fields import Neuron, activity
from nnviz.analysis.figures import figure, round_up
from nnviz.analysis.plane import drawn
from nnviz.arrays import Array, Floats
from nnviz.nn import activations, heads
from nnviz.nn.optimizers import SGD, Momentum
from nnviz.training.config import MAX_WIDTH
from nnviz.training.metrics import computing
from nnviz.training.problem import Problem
from nnviz.training.run import Run

ADAM = {"training.optimizer": "adam", "training.learning_rate": 0.01}


@dataclass(frozen=True)
class Diagnosis:
    kind: str
    message: str
    mend_title: str
    mend: dict[str, Any]  # settings to start again with
    neurons: tuple[Neuron, ...] = field(default=(), repr=False)  # those concerned


def diagnose(run: Run) -> list[Diagnosis]:
    """Causes come before their effects, and underfitting is named only when no cause is found."""
    if run.status == "diverged":
        return [_diverged(run)]
    if run.problem.empty or not math.isfinite(run.recorded_metrics.train_loss):
        return []
    with computing():
        case = _Case(run)
        found = [_symmetric(case), _dead(case), _saturated(case)] if case.poor else []
        if case.poor and not any(found):
            found = [_vanishing(case) or _underfitting(case)]
        # Points that were drawn or erased on the way change the losses by themselves.
        steady = not run.problem.earlier or run.changes[-1].position < run.epoch / 3
        found = [each for each in found if steady or (each and each.kind != "underfitting")]
        return [each for each in (*found, None if run.problem.earlier else _overfitting(case)) if each]


class _Case:
    def __init__(self, run: Run) -> None:
        self.run, self.network, self.training = run, run.problem.network, run.latest.training
        low, high = (0.03, 1) if isinstance(self.training.optimizer, SGD) else (0.001, 0.1)
        rate = math.nan if self.training.optimizer.second_order else self.training.learning_rate
        self.rate_is_low, self.rate_is_high = rate < low, rate > high

    @property
    def held_back(self) -> bool:
        return self.training.l1 > 0.003 or self.training.l2 > 0.01 or self.training.dropout > 0.5

    @cached_property
    def guess(self) -> float:
        """The badness of a network that ignores its inputs."""
        targets, head = self.run.problem.train_targets, self.run.head
        shares = targets.mean(axis=1, dtype=float)
        if isinstance(head, heads.SquaredError):
            return float(targets.var(axis=1, dtype=float).sum() / 2) or 1.0
        shares = np.append(shares, 1 - shares) if len(shares) == 1 else shares
        shares = shares[shares > 0]
        return float(1 - shares.max() if isinstance(head, heads.StepHead) else -shares @ np.log(shares)) or 1.0

    def badness(self, start: float, stop: float, split: str = "train") -> float:
        """The median loss over a part of the run, given as shares of its length. A step's loss says little,
        so there it is the share of mistakes."""
        history, step = self.run.history, isinstance(self.run.head, heads.StepHead)
        values = _part(history[f"{split}_accuracy" if step else f"{split}_loss"], start, stop)
        return float(1 - np.median(values) if step else np.median(values))

    @cached_property
    def poor(self) -> bool:
        return self.badness(0.95, 1) > 0.3 * self.guess

    @cached_property
    def layers(self) -> list[tuple[int, activations.Activation, Floats]]:
        """Each hidden layer's number, function and values on the training points."""
        values = activity(self.run.problem, self.run.latest.parameters).activations
        return [(layer + 1, f, values[layer]) for layer, f in enumerate(self.network.activations)]


def _part(values: Floats, start: float, stop: float) -> Floats:
    part = values[min(int(start * len(values)), len(values) - 1) : math.ceil(stop * len(values))]
    return part[:: max(1, len(part) // 200)]


@lru_cache(maxsize=2)
def _noise_floor(problem: Problem) -> float:
    """How wrong a vote of each point's five nearest neighbours is. No network can do much better than that."""
    train, rows = problem.data.train, drawn(problem.data.train, 800)
    if len(train) < 20:
        return 0.0
    inputs, targets = train.inputs[rows].astype(float), problem.train_targets[:, rows]
    distances = np.square(inputs).sum(axis=1) - 2 * inputs @ inputs.T  # squared, less a constant in each row
    np.fill_diagonal(distances, np.inf)
    votes = targets[:, np.argpartition(distances, 5, axis=1)[:, :5]].mean(axis=2)
    if problem.data.classes:
        return float(np.mean(heads.winners(votes - (targets.min() + 1) / 2) != train.answers[rows]))
    return float(np.square(votes - targets).mean() / 2)


def _neurons(layer: int, marked: Array) -> tuple[Neuron, ...]:
    return tuple(Neuron(layer, index) for index in np.flatnonzero(marked).tolist())


def _diverged(run: Run) -> Diagnosis:
    if run.config.training.optimizer.second_order:
        message = (
            f"Training diverged in epoch {run.epoch + 1:,}: undamped, Newton's method jumps far where the loss is "
            "nearly flat, and nothing checks that a jump leads down. The run rests on its last finite state."
        )
        return Diagnosis("diverged", message, "Restart with damping", {"training.optimizer.damped": True})
    rate = run.config.training.learning_rate
    lower = float(f"{min(rate / 10, 0.1):.3g}")
    raw = "" if run.config.data.standardize else ", or standardize the data"
    message = (
        f"Training diverged in epoch {run.epoch + 1:,}: the steps overshot until the numbers ran away, so the run "
        f"rests on its last finite state. Try a learning rate below {figure(rate)}{raw}."
    )
    return Diagnosis("diverged", message, f"Restart at rate {figure(lower)}", {"training.learning_rate": lower})


def unlike_the_first(matrix: Floats) -> Floats:
    """The rows of a layer's [W | b] that are not copies of its first neuron, to a thousandth of that one's weights.

    Some processors round a product's last rows differently, and training magnifies the difference.
    """
    first, others = matrix[0], matrix[1:]
    alike = np.abs(others - first).max(axis=1) <= 1e-3 * np.abs(first[:-1]).max() + 1e-12
    return np.compress(~alike, others, axis=0)


def _symmetric(case: _Case) -> Diagnosis | None:
    for layer, matrix in enumerate(case.network.matrices(case.run.latest.parameters)[:-1], 1):
        if len(matrix) > 1 and not len(unlike_the_first(matrix)):
            message = (
                f"All {len(matrix)} neurons of hidden {layer} have the same weights, so they get the same "
                "gradients and do the work of one."
            )
            neurons = _neurons(layer, np.ones(len(matrix)))
            return Diagnosis("symmetric", message, "Restart from random weights", {"network.init": "auto"}, neurons)
    return None


def _dead(case: _Case) -> Diagnosis | None:
    rectified = [(layer, np.abs(a).max(axis=1) == 0) for layer, f, a in case.layers if isinstance(f, activations.ReLU)]
    dead = tuple(neuron for layer, silent in rectified for neuron in _neurons(layer, silent))
    total = sum(len(silent) for _, silent in rectified)
    if not dead or not (len(dead) >= 0.6 * total or any(silent.all() for _, silent in rectified)):
        return None
    message = (
        f"{len(dead):,} of {total:,} ReLU neurons are dead: they give 0 for every point, so no gradient reaches them."
    )
    if case.rate_is_high:
        rate = 0.1 if isinstance(case.training.optimizer, SGD) else 0.01
        return Diagnosis("dead_units", message, f"Restart at rate {rate}", {"training.learning_rate": rate}, dead)
    leaky = {"network.activation": {"kind": "leaky_relu", "slope": 0.1}}
    return Diagnosis("dead_units", message, "Restart with leaky ReLU", leaky, dead)


def _saturated(case: _Case) -> Diagnosis | None:
    flat = {  # under 5% of the steepest slope
        layer: np.abs(a if isinstance(f, activations.Tanh) else 2 * a - 1) > 0.975
        for layer, f, a in case.layers
        if isinstance(f, activations.Tanh | activations.Sigmoid)
    }
    if not flat or (share := flat[worst := max(flat, key=lambda layer: float(flat[layer].mean()))].mean()) < 0.8:
        return None
    message = (
        f"Hidden {worst} is saturated: {share:.0%} of its values lie on the flat ends of "
        f"{case.network.activations[worst - 1].title}, where almost no gradient passes."
    )
    title = "Restart at rate 0.01" if case.rate_is_high else "Restart with small weights"
    mend: dict[str, Any] = {"network.init": "auto", "network.start_bias": 0, "data.standardize": True}
    if case.rate_is_high:
        mend["training.learning_rate"] = 0.01
    neurons = tuple(neuron for layer in flat for neuron in _neurons(layer, flat[layer].mean(axis=1) >= 0.8))
    return Diagnosis("saturated", message, title, mend, neurons)


def _vanishing(case: _Case) -> Diagnosis | None:
    # The adaptive optimizers divide a gradient's size out again, so they get time to prove themselves.
    patience = 5 if isinstance(case.training.optimizer, SGD | Momentum) else 100
    if len(case.network.activations) < 2 or case.run.epoch < patience or case.held_back:
        return None
    sizes = np.median(_part(case.run.history["gradient_size"][1:], 0.8, 1), axis=0)
    if not 0 < sizes[0] < 0.003 * sizes[-1]:
        return None
    message = (
        f"The gradient fades on its way back: at hidden 1 it is {figure(sizes[-1] / sizes[0], 2)} times smaller "
        "than at the output, so the early layers hardly learn."
    )
    faint = [layer for layer, size in enumerate(sizes[:-1], 1) if size < 0.01 * sizes[-1]]
    neurons = tuple(Neuron(layer, index) for layer in faint for index in range(case.network.widths[layer]))
    return Diagnosis(
        "vanishing_gradients",
        message,
        "Restart with ReLU",
        {"network.activation": "relu", "network.init": "auto"},
        neurons,
    )


def _underfitting(case: _Case) -> Diagnosis | None:
    run, step = case.run, isinstance(case.run.head, heads.StepHead)
    straight = all(isinstance(f, activations.Linear) for f in case.network.activations)
    # A network that can bend often idles before it learns, so it gets more time.
    if run.epoch < 50 or (not straight and (run.epoch < 150 or run.latest.step < 500)):
        return None
    now = case.badness(0.9, 1)
    stalled = now > 0.93 * case.badness(0.45, 0.55) and now > (0.45 if step else 0.6) * case.guess
    creeping = now > 0.75 * case.guess and case.rate_is_low
    wrong = 1 - float(np.median(_part(run.history["train_accuracy"], 0.9, 1))) if run.problem.data.classes else now
    if not (stalled or creeping) or _noise_floor(run.problem) > 0.6 * wrong:
        return None
    evidence = f"the training loss is still about {figure(now, 2)}, where blind guessing gets {figure(case.guess, 2)}"
    if step:
        evidence = f"{now:.0%} of the training points stay wrong"
    shape = run.config.network
    if straight:
        cause, title = "Without a bent hidden layer it can only draw straight lines", "Restart with tanh layers"
        mend = {"network.hidden": [8, 8], "network.activation": "tanh", "network.output": "auto"} | ADAM
    elif case.held_back:
        cause, title = "The regularization may be too strong", "Restart without it"
        mend = {"training.l1": 0, "training.l2": 0, "training.dropout": 0}
    elif case.rate_is_high or case.rate_is_low:
        cause, title, mend = (
            f"The learning rate may be too {'high' if case.rate_is_high else 'low'}",
            "Restart with Adam at 0.01",
            dict(ADAM),
        )
    else:
        width = min(max(2 * max(shape.hidden), 16), MAX_WIDTH)
        cause, title = "The network may be too small", "Restart with more neurons"
        mend = {
            "network.hidden": [width] * max(len(shape.hidden), 3),
            "network.activation": shape.activations[0],
        } | ADAM
    return Diagnosis("underfitting", f"Underfitting: {evidence}. {cause}.", title, mend)


def _overfitting(case: _Case) -> Diagnosis | None:
    run = case.run
    if run.epoch < 10 or not len(run.problem.data.test) or isinstance(run.head, heads.StepHead):
        return None
    outline = run.history.outline
    best = int(outline.high[2].argmin())  # the span in which even the worst test loss was lowest
    lowest, test, train = float(outline.high[2, best]), case.badness(0.9, 1, "test"), case.badness(0.9, 1)
    # A few confident slips raise the test loss of a good network too, so its mistakes must have grown as well.
    metrics = run.recorded_metrics
    if metrics.train_accuracy - metrics.test_accuracy < 0.06 or train > outline.low[1, best]:
        return None
    if test < 1.5 * lowest or test - lowest < (0.3 if run.problem.data.classes else 0.1) * case.guess:
        return None
    message = (
        f"Overfitting: since epoch {outline.low[0, best]:,.0f} the test loss has risen from "
        f"{figure(lowest, 2)} to about "
        f"{figure(test, 2)}, while the training loss kept falling. The network is learning the noise."
    )
    fitting = round_up(min(3 / len(run.problem.data.train), 0.1), (1, 2, 5, 10))  # the fewer points, the more
    l2 = max(0.01, fitting, 3 * case.training.l2)
    return Diagnosis("overfitting", message, f"Restart with L2 {figure(l2)}", {"training.l2": l2})
