"""The picture inside each neuron: its value across the plane."""

import math

import numpy as np

from nnviz.analysis.fields import colour_ranges
from nnviz.analysis.outputs import output_ends
from nnviz.arrays import Array, Floats
from nnviz.training.problem import Problem
from nnviz.widgets import colours
from nnviz.widgets.theme import Theme

GRAPH_REACH = 1.15  # a graph leaves a margin above and below its scale


def layer_scale(
    theme: Theme, problem: Problem, layer: int, neuron: int, depth: float
) -> tuple[Array, tuple[float, float]]:
    """A neuron's colours, and the values at their two ends. A class's output has that class's colour."""
    network = problem.network
    if layer < len(network.shapes) or not problem.data.classes:
        middle, reach = colour_ranges(problem)[layer]
        unbounded = 0 < layer < len(network.shapes) and not network.activations[layer - 1].bounded
        table = colours.size_table if unbounded else colours.signed_table
        return table(theme, depth), (middle - reach, middle + reach)
    if network.widths[-1] == 1:
        return colours.diverging(theme, theme.classes[0], theme.classes[1], depth), output_ends(problem)
    return colours.ramp(theme, theme.class_colour(neuron), depth), (0.0, 1.0)


def layer_pixels(
    theme: Theme, problem: Problem, layer: int, values: Floats, first: int, depth: float, rows: int
) -> Array:
    """Colours for `values`, shaped (neurons, rows, columns), of the neurons from `first` on."""
    table, (low, high) = layer_scale(theme, problem, layer, first, depth)
    if problem.data.is_line:
        values = _graphs(values, low, high, rows)
    if layer == len(problem.network.shapes) and problem.network.widths[-1] > 1:
        return colours.class_pixels(theme, np.arange(first, first + len(values))[:, None, None], values, depth)
    return table.take(colours.levels(values, low, high, len(table)))


def weight_pixels(theme: Theme, problem: Problem, values: Floats, neurons: slice = slice(None)) -> Array:
    """Each is scaled to its own largest value, since it is the pattern that tells what the neuron looks for."""
    weights, table = problem.network.weights_and_biases(values)[0][0][neurons], colours.signed_table(theme, 1.0)
    largest = np.fmax(np.abs(weights).max(axis=1, keepdims=True), 1e-3 * np.abs(weights).max() + 1e-30)
    side = math.isqrt(weights.shape[1])
    return table.take(colours.levels(weights / largest, -1, 1, len(table))).reshape(-1, side, side)


def _graphs(values: Floats, low: float, high: float, rows: int) -> Floats:
    """With one input, a neuron is a curve: the area between it and the middle of the scale is filled."""
    middle, reach = (low + high) / 2, (high - low) / 2
    heights = np.linspace(GRAPH_REACH, -GRAPH_REACH, rows, dtype=np.float32)[:, None]
    side, pixel = np.sign(heights), 2 * GRAPH_REACH / rows
    with np.errstate(all="ignore"):
        covered = np.clip(((values - middle) / reach - heights) * side / pixel + 0.5, 0, 1)
    filled: Floats = middle + reach * side * covered
    return filled
