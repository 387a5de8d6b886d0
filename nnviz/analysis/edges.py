"""Names for neurons and parameters, and which edges of a large network are worth drawing."""

from bisect import bisect_right
from dataclasses import dataclass

import numpy as np

from nnviz.analysis.fields import Neuron
from nnviz.arrays import Floats, Ints
from nnviz.nn.network import Network
from nnviz.training.problem import Problem

MAX_EDGES = 400
MAX_EDGES_OF_NEURON = 48  # on each side


@dataclass(frozen=True)
class Parameter:
    """A weight from neuron `source` of the layer before, or with no source, the bias."""

    neuron: Neuron
    source: int | None

    @classmethod
    def at(cls, network: Network, index: int) -> "Parameter":
        matrix = bisect_right(network.offsets, index) - 1
        columns = network.shapes[matrix][1]
        row, column = divmod(index - network.offsets[matrix], columns)
        return cls(Neuron(matrix + 1, row), None if column == columns - 1 else column)

    def fits(self, network: Network) -> bool:
        return self.neuron.fits(network) and (self.source or 0) < network.widths[self.neuron.layer - 1]

    def index(self, network: Network) -> int:
        """Its place in the flat vector."""
        layer = list(network.dense)[self.neuron.layer - 1]
        if self.source is None:
            return network.index(layer, "biases", (self.neuron.index,))
        return network.index(layer, "weights", (self.neuron.index, self.source))


Target = Neuron | Parameter


def layer_name(network: Network, layer: int) -> str:
    return "inputs" if not layer else "output" if layer == len(network.shapes) else f"hidden {layer}"


def input_labels(problem: Problem, primed: bool = False) -> list[str]:
    """With `primed`, a prime marks a standardized input."""
    labels = problem.data.encoding.features.labels
    if not (primed and problem.data.encoding.inputs):
        return labels
    return [f"{name}′" if name in problem.data.encoding.features.columns else f"({name})′" for name in labels]


def neuron_name(problem: Problem, neuron: Neuron) -> str:
    network = problem.network
    if not neuron.layer:
        return input_labels(problem)[neuron.index]
    if neuron.layer < len(network.shapes):
        return f"hidden {neuron.layer}, neuron {neuron.index + 1}"
    return f"output {problem.data.classes[neuron.index]}" if network.widths[-1] > 1 else "the output"


def parameter_name(problem: Problem, parameter: Parameter) -> str:
    target = neuron_name(problem, parameter.neuron)
    if parameter.source is None:
        return f"Bias of {target}"
    return f"Weight from {neuron_name(problem, Neuron(parameter.neuron.layer - 1, parameter.source))} to {target}"


def _largest(sizes: Floats, count: int) -> Ints:
    if count >= len(sizes):
        return np.arange(len(sizes))
    if len(sizes) > 64 * count:  # whatever is below a sample's own top cannot be in the top of all
        (high,) = np.nonzero(sizes >= np.sort(sizes[::17])[-count])
        if len(high) >= count:
            return high[np.argpartition(sizes[high], -count)[-count:]]
    return np.argpartition(sizes, -count)[-count:]


def strongest_edges(network: Network, values: Floats) -> Ints:
    """Flat indices of the weights to draw. Small layers keep all theirs, and the others share what is left."""
    layers = sorted(
        zip(network.weights_and_biases(values), network.offsets, strict=False), key=lambda layer: layer[0][0].size
    )
    chosen, room = [], MAX_EDGES
    for number, ((weights, _), offset) in enumerate(layers):
        best = _largest(np.abs(weights).ravel(), room // (len(layers) - number))
        chosen.append(offset + best + best // weights.shape[1])  # each earlier row also holds a bias
        room -= len(best)
    return np.concatenate(chosen)


def edges_of(network: Network, values: Floats, neuron: Neuron) -> Ints:
    """Flat indices of the strongest weights into and out of one neuron."""
    sides = []
    if neuron.layer:
        sides.append(Parameter(neuron, 0).index(network) + np.arange(network.widths[neuron.layer - 1]))
    if neuron.layer < len(network.shapes):
        rows, columns = network.shapes[neuron.layer]
        sides.append(network.offsets[neuron.layer] + neuron.index + columns * np.arange(rows))
    return np.concatenate([side[_largest(np.abs(values[side]), MAX_EDGES_OF_NEURON)] for side in sides])
