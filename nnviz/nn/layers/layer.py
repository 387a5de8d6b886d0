"""What every layer has in common.

A `Layer` is a description, which holds no numbers. Binding it to parameters and a batch size gives a `BoundLayer`,
which computes. Samples are the last axis of its arrays. When several runs train as a stack, the runs are an extra
first axis, which is why indices here begin with `...`.
"""

import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from nnviz.arrays import Array, Floats

Shape = tuple[int, ...]


class BoundLayer:
    """A layer at work. It keeps what its forward pass saw, because its backward pass needs that."""

    # A layer may offer an array for the layer before it to write into, which saves a copy.
    input: Floats | None = None

    def forward(self, a: Floats) -> Floats:
        """Returns the layer's output for the input `a`."""
        raise NotImplementedError

    def backward(self, grad: Floats) -> Floats:
        """Applies the chain rule: given ∂L/∂output, it writes ∂L/∂parameters and returns ∂L/∂input."""
        raise NotImplementedError


@dataclass(frozen=True)
class Layer:
    """One stage of a network. It declares the shape of its output, and the names and shapes of its parameters."""

    has_second_derivatives: ClassVar[bool] = False  # nn/hessian.py covers it, so Newton's method can train it
    has_walkthrough: ClassVar[bool] = False  # the Backprop page can write it out number by number

    @property
    def output_shape(self) -> Shape:
        """The shape of the output for one sample."""
        raise NotImplementedError

    @property
    def parameter_shapes(self) -> dict[str, Shape]:
        return {}

    def bind(self, parameters: Floats, gradient: Floats, output: Floats, first: bool) -> BoundLayer:
        """Sets the layer to work on its own part of the flat `parameters` and `gradient`.

        `output` is room for a batch's outputs. The `first` layer receives the data, which end in a row of ones.
        """
        raise NotImplementedError

    @property
    def size(self) -> int:
        return sum(math.prod(shape) for shape in self.parameter_shapes.values())

    def views(self, flat: Array) -> dict[str, Array]:
        """Each named parameter, as a view of the layer's part of a flat vector."""
        views, start = {}, 0
        for name, shape in self.parameter_shapes.items():
            stop = start + math.prod(shape)
            views[name] = flat[..., start:stop].reshape(*flat.shape[:-1], *shape)
            start = stop
        return views

    def position(self, name: str, index: tuple[int, ...]) -> int:
        """Where one number of a named parameter lies in the layer's part of a flat vector."""
        return int(self.views(np.arange(self.size))[name][index])

    def initialize(self, parameters: Floats) -> None:
        """Writes any start values that are not 0 and do not follow from the settings."""
