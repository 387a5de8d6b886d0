"""Activation functions: a = f(z), each with its derivatives below it. Only Newton's method needs the second."""

import math
from functools import lru_cache
from typing import Annotated, ClassVar

import numpy as np

from nnviz.arrays import Floats
from nnviz.settings import About, Choice


def sigmoid(z: Floats, out: Floats | None = None) -> Floats:
    """σ(z) = 1 / (1 + exp(−z)). For very negative z the exponential overflows, and the result is 0."""
    out = np.negative(z, out=out)
    np.exp(out, out=out)
    out += 1.0
    return np.reciprocal(out, out=out)


class Activation(Choice, frozen=True):
    """Bends a neuron's weighted sum."""

    rectifier: ClassVar[bool] = False  # it silences about half of its inputs, which He start weights make up for
    bounded: ClassVar[bool] = False  # its values stay within ±1
    # f and f′ as the Backprop page writes them out, and where z ≤ 0 if they differ there.
    written: ClassVar[tuple[str, str]]
    written_below: ClassVar[tuple[str, str] | None] = None

    def forward(self, z: Floats, out: Floats) -> None:
        """Writes f(z) to `out`."""
        raise NotImplementedError

    def derivative(self, z: Floats, a: Floats, out: Floats) -> None:
        """Writes f′(z) to `out`. `a` is f(z), which often saves work."""
        raise NotImplementedError

    def second_derivative(self, z: Floats, a: Floats) -> Floats:
        """f″(z). It is 0 for a function made of straight pieces."""
        return np.zeros_like(z)


class Sigmoid(Activation, frozen=True, tag="sigmoid"):
    """Squeezes any number into the range 0 to 1.

    a = 1 / (1 + exp(−z))
    """

    title = "sigmoid"
    written = ("1 / (1 + exp(−{z}))", "{a} × (1 − {a})")
    bounded = True

    def forward(self, z: Floats, out: Floats) -> None:
        sigmoid(z, out)

    def derivative(self, z: Floats, a: Floats, out: Floats) -> None:
        """f′ = a (1 − a)"""
        np.subtract(1.0, a, out=out)
        out *= a

    def second_derivative(self, z: Floats, a: Floats) -> Floats:
        """f″ = a (1 − a) (1 − 2a)"""
        return a * (1.0 - a) * (1.0 - 2.0 * a)


class Tanh(Activation, frozen=True, tag="tanh"):
    """Squeezes any number into the range −1 to 1.

    a = tanh(z)
    """

    title = "tanh"
    written = ("tanh({z})", "1 − {a}^2")
    bounded = True

    def forward(self, z: Floats, out: Floats) -> None:
        np.tanh(z, out)

    def derivative(self, z: Floats, a: Floats, out: Floats) -> None:
        """f′ = 1 − a²"""
        np.multiply(a, a, out)
        np.subtract(1.0, out, out)

    def second_derivative(self, z: Floats, a: Floats) -> Floats:
        """f″ = −2a (1 − a²)"""
        return -2.0 * a * (1.0 - a * a)


@lru_cache(maxsize=64)
def _zeros(shape: tuple[int, ...], dtype: np.dtype[np.floating]) -> Floats:
    """NumPy compares two arrays three times faster than an array and a number."""
    return np.zeros(shape, dtype)


class ReLU(Activation, frozen=True, tag="relu"):
    """Passes positive numbers and turns the others to zero.

    a = max(0, z)
    """

    title = "ReLU"
    written = ("max(0, {z})", "1")
    written_below = ("max(0, {z})", "0")
    rectifier = True

    def forward(self, z: Floats, out: Floats) -> None:
        np.maximum(z, _zeros(z.shape, z.dtype), out=out)

    def derivative(self, z: Floats, a: Floats, out: Floats) -> None:
        """f′ = 1 where z > 0, and 0 elsewhere"""
        out[...] = a.astype(bool)  # a is not 0 just where z > 0, and this is faster than comparing


class LeakyReLU(Activation, frozen=True, tag="leaky_relu"):
    """Like ReLU, but a little of a negative number leaks through, so the neuron cannot die.

    a = z if z > 0, else slope · z
    """

    title = "leaky ReLU"
    written = ("{z}", "1")
    written_below = ("{slope} × {z}", "{slope}")
    rectifier = True

    slope: Annotated[
        float,
        About(
            "Slope",
            "The share of a negative input that leaks through.",
            0,
            1,
            stops=(0, 0.01, 0.03, 0.1, 0.2, 0.3, 0.5),
        ),
    ] = 0.01

    def forward(self, z: Floats, out: Floats) -> None:
        np.multiply(z, self.slope, out=out)
        np.maximum(z, out, out=out)

    def derivative(self, z: Floats, a: Floats, out: Floats) -> None:
        """f′ = 1 where z > 0, and the slope elsewhere"""
        out[...] = z > 0.0
        np.maximum(out, self.slope, out=out)


class ELU(Activation, frozen=True, tag="elu"):
    """Passes positive numbers and curves smoothly down to −α for negative ones.

    a = z if z > 0, else α (exp(z) − 1)
    """

    title = "ELU"
    written = ("{z}", "1")
    written_below = ("{alpha} × (exp({z}) − 1)", "{a} + {alpha}")
    rectifier = True

    alpha: Annotated[
        float, About("Depth α", "How far below zero the output can go.", 0, 10, stops=(0.1, 0.3, 0.5, 1, 2, 3))
    ] = 1.0

    def forward(self, z: Floats, out: Floats) -> None:
        np.expm1(np.minimum(z, 0.0), out=out)
        out *= self.alpha
        out += np.maximum(z, 0.0)

    def derivative(self, z: Floats, a: Floats, out: Floats) -> None:
        """f′ = 1 where z > 0, and a + α elsewhere"""
        out[...] = np.where(z > 0.0, 1.0, a + self.alpha)

    def second_derivative(self, z: Floats, a: Floats) -> Floats:
        """f″ = 0 where z > 0, and a + α elsewhere"""
        return np.where(z > 0.0, 0.0, a + self.alpha)


class GELU(Activation, frozen=True, tag="gelu"):
    """A smooth ReLU with a small dip below zero, in its usual tanh form.

    a = ½ z (1 + tanh(√(2/π) (z + 0.044715 z³)))
    """

    title = "GELU"
    written = (
        "0.5 × {z} × (1 + tanh(0.7978846 × ({z} + 0.044715 × {z}^3)))",
        "0.5 × (1 + tanh(0.7978846 × ({z} + 0.044715 × {z}^3))) + 0.5 × {z} × "
        "(1 − tanh(0.7978846 × ({z} + 0.044715 × {z}^3))^2) × 0.7978846 × (1 + 0.134145 × {z}^2)",
    )
    rectifier = True

    C: ClassVar[float] = math.sqrt(2 / math.pi)
    K: ClassVar[float] = 0.044715

    def _tanh(self, z: Floats) -> Floats:
        return np.tanh(z * (self.C + self.C * self.K * z * z))

    def forward(self, z: Floats, out: Floats) -> None:
        np.multiply(0.5 * z, 1.0 + self._tanh(z), out=out)

    def derivative(self, z: Floats, a: Floats, out: Floats) -> None:
        """With t for the tanh, f′ = ½ (1 + t) + ½ z (1 − t²) √(2/π) (1 + 3 · 0.044715 z²)"""
        t = self._tanh(z)
        inner_slope = self.C + 3 * self.C * self.K * z * z
        np.multiply(0.5, 1.0 + t + z * (1.0 - t * t) * inner_slope, out=out)

    def second_derivative(self, z: Floats, a: Floats) -> Floats:
        """With u for what the tanh is taken of, f″ = (1 − t²) (u′ + z (½ u″ − t u′²))"""
        t, slope = self._tanh(z), self.C + 3 * self.C * self.K * z * z
        return (1.0 - t * t) * (slope + z * (3 * self.C * self.K * z - t * slope * slope))


class SiLU(Activation, frozen=True, tag="silu"):
    """Lets a number through in proportion to its own sigmoid.

    a = z σ(z)
    """

    title = "SiLU"
    written = ("{z} / (1 + exp(−{z}))", "{a} + (1 − {a}) / (1 + exp(−{z}))")
    rectifier = True

    def forward(self, z: Floats, out: Floats) -> None:
        sigmoid(z, out)
        out *= z

    def derivative(self, z: Floats, a: Floats, out: Floats) -> None:
        """f′ = σ(z) (1 − a) + a"""
        sigmoid(z, out)
        out *= 1.0 - a
        out += a

    def second_derivative(self, z: Floats, a: Floats) -> Floats:
        """f″ = σ (1 − σ) (2 + z − 2a)"""
        s = sigmoid(z)
        return s * (1.0 - s) * (2.0 + z - 2.0 * a)


def softplus(z: Floats) -> Floats:
    """ln(1 + exp(z)), rearranged so that it cannot overflow."""
    return np.maximum(z, 0.0) + np.log1p(np.exp(-np.abs(z)))


class Softplus(Activation, frozen=True, tag="softplus"):
    """A ReLU with its corner rounded off.

    a = ln(1 + exp(β z)) / β
    """

    title = "softplus"
    written = ("ln(1 + exp({beta} × {z})) / {beta}", "1 / (1 + exp(−{beta} × {z}))")
    rectifier = True

    beta: Annotated[
        float,
        About("Sharpness β", "The larger it is, the sharper the corner.", 0.01, 100, stops=(0.3, 0.5, 1, 2, 5, 10)),
    ] = 1.0

    def forward(self, z: Floats, out: Floats) -> None:
        np.divide(softplus(self.beta * z), self.beta, out=out)

    def derivative(self, z: Floats, a: Floats, out: Floats) -> None:
        """f′ = σ(β z)"""
        sigmoid(self.beta * z, out)

    def second_derivative(self, z: Floats, a: Floats) -> Floats:
        """f″ = β σ(β z) (1 − σ(β z))"""
        s = sigmoid(self.beta * z)
        return self.beta * s * (1.0 - s)


class Sine(Activation, frozen=True, tag="sine"):
    """A wave, which suits patterns that repeat.

    a = sin(ω z)
    """

    title = "sine"
    written = ("sin({frequency} × {z})", "{frequency} × cos({frequency} × {z})")
    bounded = True

    frequency: Annotated[
        float, About("Frequency ω", "How fast the wave repeats.", 0.01, 100, stops=(0.5, 1, 2, 3, 5, 10, 30))
    ] = 1.0

    def forward(self, z: Floats, out: Floats) -> None:
        np.sin(self.frequency * z, out=out)

    def derivative(self, z: Floats, a: Floats, out: Floats) -> None:
        """f′ = ω cos(ω z)"""
        np.cos(self.frequency * z, out=out)
        out *= self.frequency

    def second_derivative(self, z: Floats, a: Floats) -> Floats:
        """f″ = −ω² a"""
        return -self.frequency * self.frequency * a


class Linear(Activation, frozen=True, tag="linear"):
    """Changes nothing, so any number of such layers can only draw straight boundaries.

    a = z
    """

    title = "linear"
    written = ("{z}", "1")

    def forward(self, z: Floats, out: Floats) -> None:
        out[...] = z

    def derivative(self, z: Floats, a: Floats, out: Floats) -> None:
        """f′ = 1"""
        out.fill(1.0)
