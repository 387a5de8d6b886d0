"""What a lesson can measure on a run or a racer. Each docstring is its entry in the docs."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from nnviz.analysis import fields
from nnviz.analysis.diagnoses import unlike_the_first
from nnviz.analysis.figures import figure, percent
from nnviz.arrays import Array, Floats
from nnviz.nn.surfaces import TestSurface
from nnviz.training.epochs import next_gradient
from nnviz.training.history import Metrics
from nnviz.training.run import Run

F = TypeVar("F", bound=Callable[..., Any])


@dataclass(frozen=True, eq=False)
class Racer:
    """One optimizer on a test surface, with the path that it has taken."""

    surface: TestSurface
    places: Floats  # so far
    diverged: bool


@dataclass(frozen=True)
class Measure:
    """A figure that a lesson can quote: how it is taken, and how it is written."""

    take: Callable[..., Any]
    written: Callable[[float], str]


OF_RUNS: dict[str, Measure] = {}
OF_RACERS: dict[str, Measure] = {}


def _count(value: float) -> str:
    return f"{value:,.0f}" if math.isfinite(value) else "never" if value > 0 else "–"


def _amount(value: float) -> str:
    return "∞" if value == math.inf else figure(value)


def _precise(value: float) -> str:
    return figure(value, 6)


def _among(family: dict[str, Measure], written: Callable[[float], str] = _amount) -> Callable[[F], F]:
    def register(take: F) -> F:
        family[take.__name__.rstrip("_")] = Measure(take, written)
        return take

    return register


def _first(epochs: Floats, met: Array) -> float:
    return float(epochs[met.argmax()]) if met.any() else math.inf


def _metrics(run: Run) -> Metrics:
    """Those of the moment at which it stops. While it plays, the last epoch's: measuring each frame would be slow."""
    return run.metrics() if run.halt == "epoch" else run.recorded_metrics


def _nth(values: Any, ordinal: float) -> Any:
    if not 1 <= ordinal <= len(values):
        raise IndexError
    return values[int(ordinal) - 1]


@_among(OF_RUNS)
def train_loss(run: Run) -> float:
    """The loss on the training points. Of a run that has diverged, it is infinite."""
    return math.inf if diverged(run) else _metrics(run).train_loss


@_among(OF_RUNS)
def test_loss(run: Run) -> float:
    """The loss on the test points"""
    return math.inf if diverged(run) else _metrics(run).test_loss


@_among(OF_RUNS, percent)
def train_accuracy(run: Run) -> float:
    """The share of the training points that it gets right"""
    return _metrics(run).train_accuracy


@_among(OF_RUNS, percent)
def test_accuracy(run: Run) -> float:
    """The same of the test points"""
    return _metrics(run).test_accuracy


@_among(OF_RUNS, _count)
def epoch(run: Run) -> float:
    """The epochs completed"""
    return run.epoch


@_among(OF_RUNS, _count)
def steps(run: Run) -> float:
    """The steps taken"""
    return run.latest.step


@_among(OF_RUNS, _count)
def parameters(run: Run) -> float:
    """The number of weights and biases"""
    return run.problem.network.size


@_among(OF_RUNS)
def learning_rate(run: Run) -> float:
    """The rate now, after any schedule"""
    return run.latest.rate(run.epoch)


@_among(OF_RUNS, _count)
def diverged(run: Run) -> float:
    """1 if it has diverged, and else 0"""
    return run.status == "diverged"


@_among(OF_RUNS, _count)
def epochs_to_loss(run: Run, loss: float) -> float:
    """The first epoch with a training loss that low. If there is none it is infinite, and reads "never"."""
    return _first(run.history["epoch"], run.history["train_loss"] <= loss)


@_among(OF_RUNS, _count)
def epochs_to_accuracy(run: Run, share: float) -> float:
    """The same for a training accuracy"""
    return _first(run.history["epoch"], run.history["train_accuracy"] >= share)


@_among(OF_RUNS, percent)
def best_train_accuracy(run: Run) -> float:
    """The highest so far"""
    return float(run.history["train_accuracy"].max())


@_among(OF_RUNS)
def best_test_loss(run: Run) -> float:
    """The lowest so far"""
    return float(run.history["test_loss"].min())


@_among(OF_RUNS, _count)
def best_test_epoch(run: Run) -> float:
    """The epoch of that"""
    return float(run.history["epoch"][run.history["test_loss"].argmin()])


@_among(OF_RUNS, percent)
def rises(run: Run) -> float:
    """The share of the latest 50 epochs in which the training loss rose"""
    return float((np.diff(run.history["train_loss"][-51:]) > 0).sum() / max(min(run.epoch, 50), 1))


@_among(OF_RUNS)
def batch_scatter(run: Run) -> float:
    """The standard deviation of the latest 50 batches' losses, over their mean"""
    losses = run.batch_losses[1, -50:]
    return float(losses.std() / losses.mean()) if len(losses) else math.nan


@_among(OF_RUNS)
def gradient_fade(run: Run) -> float:
    """How many times smaller the first layer's gradient is than the last's, over the latest 10 epochs"""
    sizes = run.history["gradient_size"][1:][-10:]
    return float(np.median(sizes[:, -1] / sizes[:, 0])) if len(sizes) else math.nan


def _hidden(run: Run) -> list[Floats]:
    return list(fields.activity(run.problem, run.latest.parameters).activations)


@_among(OF_RUNS, percent)
def dead_share(run: Run) -> float:
    """The share of the hidden neurons that give 0 for every training point"""
    silent = [dead for layer in _hidden(run) for dead in np.abs(layer).max(axis=1) == 0]
    return sum(silent) / max(len(silent), 1)


@_among(OF_RUNS, percent)
def flat_share(run: Run) -> float:
    """The share of the hidden neurons' values at which their function's slope is under 0.05"""
    forward, flat = fields.activity(run.problem, run.latest.parameters), []
    for layer, activation in enumerate(run.problem.network.activations):
        activation.derivative(
            forward.sums[layer], forward.activations[layer], slopes := np.empty_like(forward.sums[layer])
        )
        flat.append(np.abs(slopes).ravel() < 0.05)
    return float(np.concatenate(flat).mean()) if flat else math.nan


@_among(OF_RUNS, _count)
def different_neurons(run: Run) -> float:
    """How many neurons of the first layer are not copies of one another"""
    left, count = run.problem.network.matrices(run.latest.parameters)[0], 0
    while len(left):
        left, count = unlike_the_first(left), count + 1
    return count


@_among(OF_RUNS)
def largest_weight(run: Run) -> float:
    """By size"""
    return max(float(np.abs(weights).max()) for weights, _ in run.weights())


@_among(OF_RUNS)
def bend(run: Run) -> float:
    """How far the output's sums are from those of any network without hidden layers: 0 if they are linear"""
    inputs = run.problem.data.train.inputs[:1000]
    logits = fields.pushed(run.problem, run.latest.parameters, inputs).logits.T
    return float(np.abs(logits - inputs @ np.linalg.lstsq(inputs, logits)[0]).max())


@_among(OF_RUNS, _precise)
def weight(run: Run, number: float) -> float:
    """A parameter, counted from 1 neuron by neuron: its weights, then its bias"""
    return float(_nth(run.latest.parameters, number))


@_among(OF_RUNS, _precise)
def gradient(run: Run, number: float) -> float:
    """The next step's gradient for that parameter"""
    return float(_nth(next_gradient(run.latest, None, lambda: None).gradient, number))


@_among(OF_RUNS, _precise)
def value(run: Run, layer: float, neuron: float, point: float) -> float:
    """What a neuron gives for a training point. The first hidden layer is 1, and the last layer is the output."""
    inputs = _nth(run.problem.data.train.inputs, point)[None]
    layers = fields.layer_values(run.problem, run.loss_function, run.latest.parameters, inputs)
    return float(_nth(_nth(layers[1:], layer), neuron)[0])


@_among(OF_RUNS, _count)
def improved_points(run: Run) -> float:
    """How many training points have a lower loss than at the start"""
    problem = run.problem
    before, after = (
        run.loss_function.losses(fields.pushed(problem, own, problem.data.train.inputs).logits, problem.train_targets)
        for own in (run.at(0).parameters, run.latest.parameters)
    )
    return float((after < before).sum())


@_among(OF_RACERS)
def x(racer: Racer) -> float:
    """Where it is"""
    return float(racer.places[-1, 0])


@_among(OF_RACERS)
def y(racer: Racer) -> float:
    """The same"""
    return float(racer.places[-1, 1])


@_among(OF_RACERS)
def height(racer: Racer) -> float:
    """The loss there"""
    return float(racer.surface.height(*racer.places[-1]))


@_among(OF_RACERS, _count)
def steps_to_height(racer: Racer, loss: float) -> float:
    """The first step that is that low"""
    return _first(np.arange(len(racer.places), dtype=float), racer.surface.height(*racer.places.T) <= loss)


@_among(OF_RACERS, percent)
def rises_(racer: Racer) -> float:
    """The share of its steps that led uphill"""
    return float((np.diff(racer.surface.height(*racer.places.T)) > 0).sum() / max(len(racer.places) - 1, 1))


@_among(OF_RACERS, _count)
def zigzags(racer: Racer) -> float:
    """How often it has changed direction along x"""
    moves = np.sign(np.diff(racer.places[:, 0]))
    return float((moves[1:] * moves[:-1] < 0).sum())


@_among(OF_RACERS, _count)
def diverged_(racer: Racer) -> float:
    """1 if it has diverged, and else 0"""
    return racer.diverged
