"""What is going wrong with a run, the evidence for it, and what to try.

Dead or saturated neurons are common in networks that learn well, so they count only while learning is poor, and
poorer than the noise in the points explains.
"""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from nnviz.analysis.baselines import baselines
from nnviz.analysis.evidence import DECAY, DROPOUT, L1, L2, Evidence, Layers, part
from nnviz.analysis.fields import Neuron
from nnviz.analysis.figures import figure, round_up
from nnviz.arrays import Array, Floats
from nnviz.nn import activations, losses
from nnviz.nn.optimizers import SGD, Momentum
from nnviz.training.config import MAX_WIDTH
from nnviz.training.metrics import computing
from nnviz.training.run import Run

PENALTY_NAMES = {L1: "L1 penalty", L2: "L2 penalty", DROPOUT: "dropout", DECAY: "weight decay"}
ADAM = {"training.optimizer": "adam", "training.learning_rate": 0.01}


@dataclass(frozen=True)
class Diagnosis:
    """One thing that is going wrong with a run, and the settings that may put it right."""

    kind: str
    message: str
    fix_title: str
    fix: dict[str, Any]  # settings to start again with
    neurons: tuple[Neuron, ...] = field(default=(), repr=False)  # those concerned


def diagnose(run: Run) -> list[Diagnosis]:
    """Causes come before their effects, and underfitting is named only when no cause is found."""
    if run.status == "diverged":
        return [_diverged(run)]
    if run.problem.empty or not math.isfinite(run.recorded_metrics.train_loss):
        return []
    with computing():
        case = Evidence(run)
        found = _why_poor(case) if case.poor else []
        # Points that were drawn or erased on the way change the losses by themselves.
        steady = not run.problem.earlier or run.changes[-1].position < run.epoch / 3
        found = [each for each in found if steady or each.kind != "underfitting"]
        return [each for each in (*found, None if run.problem.earlier else _overfitting(case)) if each]


def _why_poor(case: Evidence) -> list[Diagnosis]:
    if case.overshoots and L2 in case.heavy and case.run.epoch and case.failing:
        return [_held_back(case)]
    symmetric, dead = _symmetric(case), _dead(case)
    # A penalty that crushes the weights also kills neurons, so it comes before them.
    crushed = case.heavy.keys() - {DROPOUT} and case.growth < 0.5
    if crushed and not symmetric and (dead or (case.run.epoch >= 20 and case.stalled)) and case.failing:
        return [_held_back(case)]
    found = [each for each in (symmetric, dead, _saturated(case)) if each]
    # Heavy dropout makes the steps so noisy that they kill or saturate neurons, even at an ordinary rate.
    if found and not symmetric and DROPOUT in case.heavy and case.run.epoch >= 20 and not case.rate_is_high:
        return [_held_back(case), *found]
    return found or [each for each in [_vanishing(case) or _underfitting(case)] if each]


def _neurons(layer: int, marked: Array) -> tuple[Neuron, ...]:
    return tuple(Neuron(layer, index) for index in np.flatnonzero(marked).tolist())


def _diverged(run: Run) -> Diagnosis:
    if run.config.training.optimizer.second_order:
        message = (
            f"Training diverged in epoch {run.epoch + 1:,}: undamped, Newton's method jumps far where the loss is "
            "nearly flat, and nothing checks that a jump leads down. The run rests on its last finite state."
        )
        return Diagnosis("diverged", message, "Restart with damping", {"training.optimizer.damped": True})
    rate, l2 = run.config.training.learning_rate, run.config.training.l2
    case = Evidence(run)
    if case.overshoots:
        message = (
            f"Training diverged in epoch {run.epoch + 1:,}: at a learning rate of {figure(rate)}, the L2 penalty of "
            f"{figure(l2)} is so strong that it throws each weight past zero. The run rests on its last finite state."
        )
        return Diagnosis("diverged", message, "Restart without it", {L2: 0})
    if (dropout := case.heavy.get(DROPOUT)) and not case.rate_is_high:
        message = (
            f"Training diverged in epoch {run.epoch + 1:,}: the dropout of {figure(dropout)} is too strong for a "
            f"learning rate of {figure(rate)}, since it magnifies the neurons that it keeps. The run rests on its last "
            "finite state."
        )
        return Diagnosis("diverged", message, "Restart without it", {DROPOUT: 0})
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


def _symmetric(case: Evidence) -> Diagnosis | None:
    # A heavy penalty draws neurons together that began apart, and other start weights would not help then.
    moments = [case.run.latest, case.run.checkpoints[0]] if case.heavy else [case.run.latest]
    for layer in range(1, len(case.network.activations) + 1):
        matrices = [case.network.matrices(moment.parameters)[layer - 1] for moment in moments]
        if len(matrix := matrices[0]) > 1 and not any(len(unlike_the_first(each)) for each in matrices):
            message = (
                f"All {len(matrix)} neurons of hidden {layer} have the same weights, so they get the same "
                "gradients and do the work of one."
            )
            neurons = _neurons(layer, np.ones(len(matrix)))
            return Diagnosis("symmetric", message, "Restart from random weights", {"network.init": "auto"}, neurons)
    return None


def _dead(case: Evidence) -> Diagnosis | None:
    rectified = [(layer, np.abs(a).max(axis=1) == 0) for layer, f, a in case.layers if isinstance(f, activations.ReLU)]
    dead = tuple(neuron for layer, silent in rectified for neuron in _neurons(layer, silent))
    total = sum(len(silent) for _, silent in rectified)
    if not dead or not (len(dead) >= 0.6 * total or any(silent.all() for _, silent in rectified)) or not case.failing:
        return None
    message = (
        f"{len(dead):,} of {total:,} ReLU neurons are dead: they give 0 for every point, so no gradient reaches them."
    )
    if case.rate_is_high:
        rate = 0.1 if isinstance(case.training.optimizer, SGD) else 0.01
        return Diagnosis("dead_units", message, f"Restart at rate {rate}", {"training.learning_rate": rate}, dead)
    leaky = {"network.activation": {"kind": "leaky_relu", "slope": 0.1}}
    return Diagnosis("dead_units", message, "Restart with leaky ReLU", leaky, dead)


def _on_flat_ends(layers: Layers) -> dict[int, Array]:
    """For each layer that has such ends, the values at which the slope is under 5% of the steepest."""
    return {
        layer: np.abs(a if isinstance(f, activations.Tanh) else 2 * a - 1) > 0.975
        for layer, f, a in layers
        if isinstance(f, activations.Tanh | activations.Sigmoid)
    }


def _saturated(case: Evidence) -> Diagnosis | None:
    flat = _on_flat_ends(case.layers)
    if not flat or (share := flat[worst := max(flat, key=lambda layer: float(flat[layer].mean()))].mean()) < 0.8:
        return None
    # Neurons also get there by growing sure of what they have learned, and that is no fault.
    from_the_start = _on_flat_ends(case.layers_with(case.run.checkpoints[0].parameters))[worst].mean() > 0.5
    if not (case.clueless or ((from_the_start or case.rate_is_high) and case.behind)):
        return None
    message = (
        f"Hidden {worst} is saturated: {share:.0%} of its values lie on the flat ends of "
        f"{case.network.activations[worst - 1].title}, where almost no gradient passes."
    )
    too_fast = case.rate_is_high or (not from_the_start and case.training.learning_rate > 0.01)
    title = "Restart at rate 0.01" if too_fast else "Restart with small weights"
    fix: dict[str, Any] = {"network.init": "auto", "network.start_bias": 0, "data.standardize": True}
    if too_fast:
        fix["training.learning_rate"] = 0.01
    neurons = tuple(neuron for layer in flat for neuron in _neurons(layer, flat[layer].mean(axis=1) >= 0.8))
    return Diagnosis("saturated", message, title, fix, neurons)


def _vanishing(case: Evidence) -> Diagnosis | None:
    # The adaptive optimizers divide a gradient's size out again, so they get time to prove themselves.
    patience = 5 if isinstance(case.training.optimizer, SGD | Momentum) else 100
    if len(case.network.activations) < 2 or case.run.epoch < patience or case.heavy:
        return None
    sizes = np.median(part(case.run.history["gradient_size"][1:], 0.8, 1), axis=0)
    if not 0 < sizes[0] < 0.003 * sizes[-1] or not case.failing:
        return None
    message = (
        f"The gradient fades on its way back: at hidden 1 it is {figure(sizes[-1] / sizes[0], 2)} times smaller "
        "than at the output, so the early layers hardly learn."
    )
    faint = [layer for layer, size in enumerate(sizes[:-1], 1) if size < 0.01 * sizes[-1]]
    neurons = tuple(Neuron(layer, index) for layer in faint for index in range(case.network.widths[layer]))
    fix = {"network.activation": "relu", "network.init": "auto"}
    return Diagnosis("vanishing_gradients", message, "Restart with ReLU", fix, neurons)


def _underfitting(case: Evidence) -> Diagnosis | None:
    run, shape = case.run, case.run.config.network
    straight = all(isinstance(f, activations.Linear) for f in case.network.activations)
    # A network that can bend often idles before it learns, so it gets more time.
    if run.epoch < (50 if straight else 150) or not (straight or case.heavy or run.latest.step >= 500):
        return None
    left = case.badness(0.9, 1) / case.guess
    creeping = left > 0.75 and case.rate_is_low
    settled = case.stalled or DROPOUT in case.heavy  # under which the loss jumps about too much to tell
    if case.heavy and settled and case.failing and not (creeping and case.growth > 0.9):
        return _held_back(case)
    # Without a setting to suspect, it takes a worse loss to speak up.
    stuck = case.stalled and (
        case.rate_is_high or left > (0.45 if isinstance(run.loss_function, losses.PerceptronLoss) else 0.6)
    )
    if not (stuck or creeping) or not case.behind:
        return None
    simple = baselines(run.problem)
    if straight and (simple.neighbours < 0.8 * simple.linear or not case.is_behind(simple.linear)):
        fix = {"network.hidden": [8, 8], "network.activation": "tanh", "network.output": "auto"} | ADAM
        cause = "Without a bent hidden layer it can only draw straight lines"
        return _underfit(case, cause, "Restart with tanh layers", fix)
    if case.rate_is_high or case.rate_is_low:
        cause = f"The learning rate may be too {'high' if case.rate_is_high else 'low'}"
        return _underfit(case, cause, "Restart with Adam at 0.01", dict(ADAM))
    if case.felt:
        return _held_back(case)
    if straight:  # a line would do, and nothing shows why this one has not found it
        return None
    cause = "The network may be too small"
    if isinstance(case.training.optimizer, SGD):  # it can take hundreds of epochs to cross flat ground
        cause = "Plain gradient descent may be too slow here, or the network too small"
    width = min(max(2 * max(shape.hidden), 16), MAX_WIDTH)
    fix = {"network.hidden": [width] * max(len(shape.hidden), 3), "network.activation": shape.activations[0]} | ADAM
    return _underfit(case, cause, "Restart with more neurons", fix)


def _held_back(case: Evidence) -> Diagnosis:
    named = " and ".join(f"the {PENALTY_NAMES[key]} of {figure(value)}" for key, value in case.felt.items())
    several = len(case.felt) > 1
    verb = "may be" if not case.heavy else "are" if several else "is"
    cause = f"T{named[1:]} {verb} too strong"
    if case.growth < 0.5:
        size = f"{case.growth:.0%}" if case.growth >= 0.01 else "under 1%"
        cause += f": the weights have shrunk to {size} of their first size"
    return _underfit(case, cause, f"Restart without {'them' if several else 'it'}", dict.fromkeys(case.felt, 0))


def _underfit(case: Evidence, cause: str, fix_title: str, fix: dict[str, Any]) -> Diagnosis:
    now = case.badness(0.9, 1)
    evidence = f"the training loss is still about {figure(now, 2)}, where blind guessing gets {figure(case.guess, 2)}"
    if isinstance(case.run.loss_function, losses.PerceptronLoss):
        evidence = f"{now:.0%} of the training points stay wrong"
    return Diagnosis("underfitting", f"Underfitting: {evidence}. {cause}.", fix_title, fix)


def _overfitting(case: Evidence) -> Diagnosis | None:
    run = case.run
    if run.epoch < 10 or not len(run.problem.data.test) or isinstance(run.loss_function, losses.PerceptronLoss):
        return None
    outline = run.history.outline
    best = int(outline.high["test_loss"].argmin())  # the span in which even the worst test loss was lowest
    lowest, test, train = float(outline.high["test_loss"][best]), case.badness(0.9, 1, "test"), case.badness(0.9, 1)
    # A few confident slips raise the test loss of a good network too, so its mistakes must have grown as well.
    metrics = run.recorded_metrics
    if metrics.train_accuracy - metrics.test_accuracy < 0.06 or train > outline.low["train_loss"][best]:
        return None
    if test < 1.5 * lowest or test - lowest < (0.3 if "accuracy" in run.problem.task.metrics else 0.1) * case.guess:
        return None
    message = (
        f"Overfitting: since epoch {outline.low['epoch'][best]:,.0f} the test loss has risen from "
        f"{figure(lowest, 2)} to about "
        f"{figure(test, 2)}, while the training loss kept falling. The network is learning the noise."
    )
    fitting = round_up(min(1 / len(run.problem.data.train), 0.1), (1, 2, 5, 10))  # the fewer points, the more
    l2 = max(0.01, fitting, 3 * case.training.l2)
    return Diagnosis("overfitting", message, f"Restart with L2 {figure(l2)}", {"training.l2": l2})
