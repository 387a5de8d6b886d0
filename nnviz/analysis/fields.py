"""What each neuron, and the whole network, answers across the plane. Pictures need only float32."""

import math
from dataclasses import dataclass
from functools import lru_cache
from time import perf_counter

import numpy as np

from nnviz.analysis.figures import round_up
from nnviz.analysis.outputs import output_ends
from nnviz.analysis.plane import Plane, drawn, grid_inputs, plane_of
from nnviz.arrays import Floats, Ints
from nnviz.data.dataset import Dataset
from nnviz.data.source import FEW_CLASSES
from nnviz.nn.activations import Activation
from nnviz.nn.losses import Loss, PerceptronLoss, predicted_class
from nnviz.nn.network import Network
from nnviz.nn.propagation import BoundNetwork
from nnviz.training.metrics import Predictor
from nnviz.training.problem import Problem

UNBOUNDED_LIMIT = 3.0
NEURON_NANOSECONDS = 0.8
OUTPUT_NANOSECONDS = 2.5  # for softmax and for finding the predicted class, which count only among many classes


@dataclass(frozen=True)
class Neuron:
    """A neuron, by its layer and its place in that layer."""

    layer: int  # 0 is the inputs
    index: int

    def fits(self, network: Network) -> bool:
        return self.layer < len(network.widths) and self.index < network.widths[self.layer]

    def is_hidden(self, network: Network) -> bool:
        return self.fits(network) and 0 < self.layer < len(network.shapes)


@dataclass(frozen=True, eq=False)
class Regions:
    """The decision regions: the predicted class of each cell of a grid, and how clearly it is ahead."""

    classes: Ints  # (rows, columns)
    strength: Floats  # from 0 on a boundary to 1


def affordable_cells(network: Network, seconds: float, live: bool = False) -> int:
    """About how many cells can be computed and coloured in this time.

    A `live` picture must keep up on this very processor. Any other is the same on all of them.
    """
    nanoseconds = 20 + NEURON_NANOSECONDS * sum(network.widths) + network.size / 35
    nanoseconds += OUTPUT_NANOSECONDS * max(network.widths[-1] - FEW_CLASSES, 0)
    if live:
        nanoseconds += sum(width * _delay(f) for width, f in zip(network.widths[1:], network.activations, strict=False))
    return int(seconds * 1e9 / nanoseconds)


@lru_cache(maxsize=64)
def _delay(activation: Activation) -> float:
    """The nanoseconds that a neuron takes here beyond the usual. Without AVX-512, tanh takes several times as long."""
    z, a = np.linspace(-3, 3, 10_000, dtype=np.float32), np.empty(10_000, np.float32)
    times = [perf_counter()]
    for _ in range(5):
        activation.forward(z, a)
        times.append(perf_counter())
    return max(float(np.diff(times).min()) * 1e9 / len(z) - NEURON_NANOSECONDS, 0.0)


def grid_size(data: Dataset, pixels: tuple[int, int], cells: int) -> tuple[int, int]:
    """Columns and rows for a picture: one per pixel, or as near as `cells` allows."""
    width, height = pixels
    if data.is_line:
        return max(16, min(width, cells)), 1
    shrink = min(1.0, math.sqrt(max(cells, 100) / (width * height)))
    return max(4, int(width * shrink)), max(4, int(height * shrink))


def layer_fields(
    problem: Problem, loss_function: Loss, parameters: Floats, plane: Plane, size: tuple[int, int]
) -> list[Floats]:
    """Each layer's values, inputs first, shaped (neurons, rows, columns)."""
    layers = layer_values(problem, loss_function, parameters, grid_inputs(plane, *size))
    return [layer.reshape(-1, size[1], size[0]) for layer in layers]


def layer_values(problem: Problem, loss_function: Loss, parameters: Floats, inputs: Floats) -> list[Floats]:
    """Each layer's values for these encoded rows, inputs first, shaped (neurons, rows)."""
    forward = pushed(problem, parameters, inputs)
    return [inputs.T[:-1], *forward.activations, problem.task.in_own_units(loss_function.output(forward.logits))]


def pushed(problem: Problem, parameters: Floats, inputs: Floats) -> BoundNetwork:
    """The forward pass of these encoded rows, with every layer's values in place."""
    network = BoundNetwork(problem.network, parameters.astype(inputs.dtype, copy=False), len(inputs))
    network.forward(inputs.T)
    return network


def activity(problem: Problem, parameters: Floats) -> BoundNetwork:
    """The forward pass of the training points that are drawn."""
    return pushed(problem, parameters, problem.data.train.inputs[drawn(problem.data.train)])


def logit_field(problem: Problem, parameters: Floats, plane: Plane, size: tuple[int, int]) -> Floats:
    inputs = grid_inputs(plane, *size)
    return Predictor(problem.network, parameters.astype(np.float32, copy=False), inputs)().reshape(-1, size[1], size[0])


def predictions(
    problem: Problem, loss_function: Loss, parameters: Floats, plane: Plane, size: tuple[int, int], hard: bool
) -> Regions | Floats:
    """The decision regions, or a regression's values."""
    logits = logit_field(problem, parameters, plane, size)
    return regions(loss_function, logits, hard) if problem.data.classes else problem.task.in_own_units(logits[0])


def regions(loss_function: Loss, logits: Floats, hard: bool) -> Regions:
    """The predicted class of each cell. Soft strength is its probability's lead over the runner-up's."""
    flat, shape = logits.reshape(len(logits), -1), logits.shape[1:]
    # Fading over the last cell or so before a boundary keeps its edge from looking like a staircase.
    lead = _lead(flat, 0.0).reshape(shape)
    strength = np.minimum((lead + 1e-30) / (1.1 * _steepness(lead) + 1e-30), 1.0)
    if not hard and not isinstance(loss_function, PerceptronLoss):
        outputs = loss_function.probabilities(flat)
        soft = _lead(outputs, 0.5) * (2 if len(outputs) == 1 else 1)
        if len(outputs) > FEW_CLASSES:  # leads are small among so many, and would leave the map blank
            soft = np.sqrt(soft)
        strength = np.minimum(strength, soft.reshape(shape))
    return Regions(predicted_class(flat).reshape(shape), strength)


def _lead(values: Floats, threshold: float) -> Floats:
    """The largest value less the second largest; for one output, its distance from the threshold."""
    if len(values) == 1:
        distance: Floats = np.abs(values[0] - threshold)
        return distance
    first, second = np.maximum(values[0], values[1]), np.minimum(values[0], values[1])
    for other in values[2:]:
        second = np.maximum(second, np.minimum(first, other))
        first = np.maximum(first, other)
    lead: Floats = first - second
    return lead


def _steepness(field: Floats) -> Floats:
    """The change per cell, taking the steeper side along each axis since the field has creases."""
    squares = np.zeros_like(field)
    for values, total in ((field, squares), (field.T, squares.T)):
        if len(values) > 1:
            steps = np.square(values[1:] - values[:-1])
            total[1:-1] += np.maximum(steps[1:], steps[:-1])
            total[0] += steps[0]
            total[-1] += steps[-1]
    return np.sqrt(squares)


def colour_ranges(problem: Problem) -> list[tuple[float, float]]:
    return _colour_ranges(problem.origin)


@lru_cache(maxsize=2)
def _colour_ranges(problem: Problem) -> list[tuple[float, float]]:
    """For each layer, the value shown as white and the distance from it to full colour.

    They are fixed for a run: scales that followed the values would make an untrained network look sure.
    """
    data = problem.data.plain or problem.data
    # Finding the plane of a set of images is slow, and this runs while the window paints.
    shown = data.train.inputs[:64] if data.samples.picture else grid_inputs(plane_of(data), 8, 1 if data.is_line else 8)
    hidden = [(0.0, 1.0 if activation.bounded else UNBOUNDED_LIMIT) for activation in problem.network.activations]
    targets = data.train.targets
    low, high = output_ends(problem) if data.classes else (float(targets.min()), float(targets.max()))
    output = (0.0, round_up(max(-low, high))) if low < 0 < high else ((low + high) / 2, (high - low) / 2 or 1.0)
    return [(0.0, round_up(0.8 * (float(np.median(np.abs(shown[:, :-1]).max(axis=0))) or 1.0))), *hidden, output]
