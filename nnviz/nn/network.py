"""A network's layers, and where their parameters lie.

All parameters lie in one flat vector, layer after layer, so an optimizer's step costs the same few calls at any depth.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise

import numpy as np

from nnviz.arrays import Array, Floats
from nnviz.nn import activations
from nnviz.nn.layers.activation import Activation
from nnviz.nn.layers.dense import Dense
from nnviz.nn.layers.dropout import Dropout
from nnviz.nn.layers.layer import Layer


@dataclass(frozen=True)
class Network:
    """A sequence of layers, each of which feeds the next. It is a description, and holds no numbers."""

    layers: tuple[Layer, ...]

    @staticmethod
    @lru_cache(maxsize=64)  # compared runs then share one network, and all that it has worked out
    def fully_connected(widths: tuple[int, ...], functions: tuple[activations.Activation, ...]) -> "Network":
        """Dense layers with an activation between each two. `widths` runs from the inputs to the outputs."""
        layers: list[Layer] = [Dense(widths[0], widths[1])]
        for function, (inputs, neurons) in zip(functions, pairwise(widths[1:]), strict=True):
            layers += [Activation(function, (inputs,)), Dense(inputs, neurons)]
        return Network(tuple(layers))

    def with_dropout(self, share: float) -> "Network":
        """The network as it trains. Its parameters lie in the same places."""
        if not share:
            return self
        layers = (
            Dropout(each.function, each.shape, share) if isinstance(each, Activation) else each for each in self.layers
        )
        return Network(tuple(layers))

    @cached_property
    def parts(self) -> tuple[slice, ...]:
        """Each layer's part of the flat vector."""
        bounds = accumulate((layer.size for layer in self.layers), initial=0)
        return tuple(slice(start, stop) for start, stop in pairwise(bounds))

    @property
    def size(self) -> int:
        return int(self.parts[-1].stop)

    def index(self, layer: int, name: str, index: tuple[int, ...]) -> int:
        """A parameter's place in the flat vector. For example, (0, "biases", (2,)) is the first layer's third bias."""
        return int(self.parts[layer].start) + self.layers[layer].position(name, index)

    def blank_parameters(self, dtype: np.dtype[np.floating]) -> Floats:
        """A flat vector with the start values that the layers choose themselves, and 0 elsewhere."""
        parameters = np.zeros(self.size, dtype)
        for layer, part in zip(self.layers, self.parts, strict=True):
            layer.initialize(parameters[part])
        return parameters

    # The settings and the diagram count only the dense layers, as columns of neurons. The rest is for them.

    @cached_property
    def dense(self) -> dict[int, Dense]:
        """The dense layers, by their places in `layers`."""
        return {place: layer for place, layer in enumerate(self.layers) if isinstance(layer, Dense)}

    @cached_property
    def activations(self) -> tuple[activations.Activation, ...]:
        return tuple(layer.function for layer in self.layers if isinstance(layer, Activation))

    @cached_property
    def shapes(self) -> tuple[tuple[int, int], ...]:
        """The shape of each dense layer's [W | b]."""
        return tuple((layer.neurons, layer.inputs + 1) for layer in self.dense.values())

    @cached_property
    def widths(self) -> tuple[int, ...]:
        """The number of inputs, and then of each dense layer's neurons."""
        return (self.shapes[0][1] - 1, *(neurons for neurons, _ in self.shapes))

    @cached_property
    def offsets(self) -> tuple[int, ...]:
        """Where each dense layer starts in the flat vector, and where the vector ends."""
        return (*(self.parts[place].start for place in self.dense), self.size)

    def matrices(self, flat: Array) -> list[Array]:
        """Each dense layer's [W | b] as a view of `flat`, which may have leading axes."""
        return [layer.matrix(flat[..., self.parts[place]]) for place, layer in self.dense.items()]

    def weights_and_biases(self, flat: Floats) -> list[tuple[Floats, Floats]]:
        """Each dense layer's (W, b) as views of `flat`."""
        return [(matrix[..., :-1], matrix[..., -1]) for matrix in self.matrices(flat)]

    def on_weights(self, dtype: np.dtype[np.floating]) -> Floats:
        """A flat vector with 1 at every parameter that a layer names "weights", and 0 elsewhere."""
        flat = np.zeros(self.size, dtype)
        for layer, part in zip(self.layers, self.parts, strict=True):
            if "weights" in layer.parameter_shapes:
                layer.views(flat[part])["weights"].fill(1.0)
        return flat
