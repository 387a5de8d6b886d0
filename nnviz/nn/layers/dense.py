"""The dense layer, in which every neuron takes a weighted sum of all the inputs.

    forward     z = W a + b
    backward    ∂L/∂W = δ aᵀ        ∂L/∂b = Σ δ        ∂L/∂a = Wᵀ δ

L is the batch's mean loss, δ (delta) is ∂L/∂z, and Σ runs over the samples. a is shaped (inputs, samples), W is
(neurons, inputs), and z and δ are (neurons, samples). A bias is a weight whose input is always 1. So the layer keeps
one matrix [W | b] and puts a row of ones under a. One product then gives z, and one gives both gradients.
"""

from dataclasses import dataclass

import numpy as np

from nnviz.arrays import Array, Floats
from nnviz.nn.layers.layer import BoundLayer, Layer, Shape


class BoundDense(BoundLayer):
    """A dense layer together with the arrays that it works in. `product(A, B, out)` writes A B to `out`."""

    input: Floats
    a_and_ones: Floats

    def forward(self, a: Floats) -> Floats:
        """z = W a + b"""
        if a is not self.input:  # usually the layer before has written its output straight into it
            self.receive(a)
        self.product(self.matrix, self.a_and_ones, self.z)
        return self.z

    def backward(self, delta: Floats) -> Floats:
        """Given δ = ∂L/∂z, it writes ∂L/∂[W | b] and returns ∂L/∂a."""
        self.delta = delta
        self.product(delta, self.a_and_ones_T, self.gradient)  # ∂L/∂W = δ aᵀ, and ∂L/∂b = Σ δ
        if not self.first:  # nothing is learned from the gradient of the data
            self.product(self.matrix_T, delta, self.grad_a_and_ones)  # ∂L/∂a = Wᵀ δ
        return self.grad_a

    def receive(self, a: Floats) -> None:
        """Puts a above the row of ones. The first layer needs no copy, since the data come with such a row."""
        if self.first:
            self.input = self.a_and_ones = a
            self.a_and_ones_T = a.swapaxes(-1, -2)
        else:
            self.input[...] = a

    def __init__(self, matrix: Floats, gradient: Floats, z: Floats, first: bool) -> None:
        self.matrix, self.gradient, self.z, self.first = matrix, gradient, z, first
        *runs, _, samples = z.shape
        # dot is the faster one, but it cannot handle several runs that train at once along a leading axis.
        self.product = np.matmul if runs else np.ndarray.dot
        shape = (*runs, 0 if first else matrix.shape[-1], samples)
        self.a_and_ones = np.empty(shape, z.dtype)
        self.a_and_ones[..., -1:, :] = 1.0
        self.grad_a_and_ones = np.empty(shape, z.dtype)
        # The rest are views, which follow the arrays above as those change. T means transposed.
        self.input = self.a_and_ones[..., :-1, :]
        self.grad_a = self.grad_a_and_ones[..., :-1, :]
        self.a_and_ones_T = self.a_and_ones.swapaxes(-1, -2)
        self.matrix_T = matrix.swapaxes(-1, -2)


@dataclass(frozen=True)
class Dense(Layer):
    """A layer of neurons that each have a weight for every input, and a bias."""

    inputs: int
    neurons: int

    has_second_derivatives = has_walkthrough = True

    @property
    def output_shape(self) -> Shape:
        return (self.neurons,)

    @property
    def parameter_shapes(self) -> dict[str, Shape]:
        return {"weights": (self.neurons, self.inputs), "biases": (self.neurons,)}

    def bind(self, parameters: Floats, gradient: Floats, output: Floats, first: bool) -> BoundDense:
        return BoundDense(self.matrix(parameters), self.matrix(gradient), output, first)

    def matrix(self, flat: Array) -> Array:
        """[W | b] has a row for each neuron: its weights, and then its bias."""
        return flat.reshape(*flat.shape[:-1], self.neurons, self.inputs + 1)

    def views(self, flat: Array) -> dict[str, Array]:
        matrix = self.matrix(flat)
        return {"weights": matrix[..., :-1], "biases": matrix[..., -1]}

    def position(self, name: str, index: tuple[int, ...]) -> int:
        column = index[1] if name == "weights" else self.inputs
        return index[0] * (self.inputs + 1) + column
