"""Dropout, which silences a random share of an activation layer's neurons in each training step.

    forward     ã = f(z) ⊙ m
    backward    δ = ∂L/∂z = f′(z) ⊙ ∂L/∂ã ⊙ m

The mask m is 0 for a silenced neuron. For the others it is 1 / (1 − share), which keeps the mean as it was.

Dropout takes the activation layer's place, rather than following it, so that m is the last factor of δ.
Another order would round differently, and saved runs would no longer replay exactly.
"""

from dataclasses import dataclass

import numpy as np

from nnviz.arrays import Floats
from nnviz.nn import activations
from nnviz.nn.layers.activation import Activation, BoundActivation


class BoundDropout(BoundActivation):
    """An activation layer with dropout, at work. Its mask m must be drawn before each forward pass."""

    def forward(self, z: Floats) -> Floats:
        """ã = f(z) ⊙ m"""
        a = super().forward(z)
        np.multiply(a, self.mask, out=self.output)
        return self.output

    def backward(self, grad_a: Floats) -> Floats:
        """Given ∂L/∂ã, it returns δ = ∂L/∂z. A silenced neuron had no effect on the loss, so its δ is 0."""
        delta = super().backward(grad_a)
        delta *= self.mask
        return delta

    def derivatives(self) -> tuple[Floats, Floats]:
        derivative, second_derivative = super().derivatives()
        return derivative * self.mask, second_derivative * self.mask

    def draw(self, random: np.random.Generator, run: int | None = None) -> None:
        """Draws a new mask. In a stack, each run draws its own."""
        mask = self.mask if run is None else self.mask[run]
        mask[...] = random.random(mask.shape, np.float32) >= self.share
        mask *= 1.0 / (1.0 - self.share)

    def __init__(self, function: activations.Activation, share: float, output: Floats) -> None:
        super().__init__(function, np.empty(output.shape, output.dtype))
        self.share, self.output = share, output
        self.mask = np.empty(output.shape, output.dtype)


@dataclass(frozen=True)
class Dropout(Activation):
    """An activation layer in which each neuron is silenced with the probability `share`."""

    share: float

    def bind(self, parameters: Floats, gradient: Floats, output: Floats, first: bool) -> BoundDropout:
        return BoundDropout(self.function, self.share, output)
