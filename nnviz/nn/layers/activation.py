"""The activation layer, which passes each number through a function f from nn/activations.py.

    forward     a = f(z)
    backward    δ = ∂L/∂z = f′(z) ⊙ ∂L/∂a

The sign ⊙ multiplies two arrays element by element.
"""

from dataclasses import dataclass

import numpy as np

from nnviz.arrays import Floats
from nnviz.nn import activations
from nnviz.nn.layers.layer import BoundLayer, Layer, Shape


class BoundActivation(BoundLayer):
    """An activation layer at work."""

    def forward(self, z: Floats) -> Floats:
        """a = f(z)"""
        self.z = z
        self.function.forward(z, self.a)
        return self.a

    def backward(self, grad_a: Floats) -> Floats:
        """Given ∂L/∂a, it returns δ = ∂L/∂z."""
        self.grad_a = grad_a
        delta = self.delta
        self.function.derivative(self.z, self.a, delta)  # writes f′(z) to delta
        delta *= grad_a  # δ = f′(z) ⊙ ∂L/∂a
        return delta

    def derivatives(self) -> tuple[Floats, Floats]:
        """The first and second derivatives of the output with respect to z, for Newton's method."""
        derivative = np.empty_like(self.z)
        self.function.derivative(self.z, self.a, derivative)
        return derivative, self.function.second_derivative(self.z, self.a)

    def __init__(self, function: activations.Activation, a: Floats) -> None:
        self.function, self.a = function, a
        self.delta = np.empty(a.shape, a.dtype)


@dataclass(frozen=True)
class Activation(Layer):
    """A layer that applies one function to each of its inputs. It has no parameters."""

    function: activations.Activation
    shape: Shape

    has_second_derivatives = has_walkthrough = True

    @property
    def output_shape(self) -> Shape:
        return self.shape

    def bind(self, parameters: Floats, gradient: Floats, output: Floats, first: bool) -> BoundActivation:
        return BoundActivation(self.function, output)
