"""Optimizers: how a gradient g becomes a change of the parameters w, at the learning rate η.

An optimizer holds only its settings. What it carries from step to step is its `state`: one array for each of its
`state_names`, shaped like the parameters and zero at the start.
"""

import math
from collections.abc import Callable, Sequence
from typing import Annotated, ClassVar, Protocol

import numpy as np

from nnviz.arrays import Floats
from nnviz.settings import About, Choice

DECAYS = (0, 0.5, 0.8, 0.9, 0.95, 0.99, 0.999, 0.9999)
Epsilon = Annotated[
    float,
    About(
        "Epsilon ε", "Keeps the step from dividing by zero.", 1e-20, 1, stops=(1e-10, 1e-8, 1e-6, 1e-4, 0.01), more=True
    ),
]
Rate = float | Floats  # one per run, where runs are stacked


class Objective(Protocol):
    """The function that an optimizer minimizes, at the present parameters. Most need only its gradient."""

    parameters: Floats
    gradient: Floats
    interrupt: Callable[[], None]  # called during long work, which it may end by raising

    def loss(self, parameters: Floats) -> float:
        """What is being minimized, at any parameters."""

    def hessian(self, gauss_newton: bool = False) -> Floats:
        """The matrix H of second derivatives, here."""

    def blocks(self) -> Sequence[int]:
        """Where each layer's parameters start, and where the last one's end."""


def _blend(average: Floats, value: Floats, decay: float, scratch: Floats) -> None:
    """A running average: average ← decay · average + (1 − decay) · value"""
    np.multiply(value, 1.0 - decay, out=scratch)
    average *= decay
    average += scratch


def _over_root(value: Floats, squares: Floats, epsilon: float, out: Floats) -> None:
    """out = value / (√squares + ε)"""
    np.sqrt(squares, out=out)
    out += epsilon
    np.divide(value, out, out=out)


class Optimizer(Choice, frozen=True):
    """Turns gradients into steps."""

    state_names: ClassVar[tuple[str, ...]] = ()
    second_order: ClassVar[bool] = False  # it finds its own step size, from all the points at once
    # The step as the Backprop page writes it out: each line's symbol, name and formula. `m0` is the old `m`.
    written: ClassVar[tuple[tuple[str, str, str], ...]]

    def step(self, at: Objective, state: Sequence[Floats], rate: Rate, t: int, out: Floats) -> None:
        """Updates `state` and writes the change of w to `out`. `t` counts steps from 1."""
        raise NotImplementedError

    def corrected(self, state: Sequence[float], t: int) -> dict[str, float]:
        """Any values in `written` that are not kept in the state."""
        return {}

    def damping(self, state: Sequence[Floats] | Floats) -> float:
        """The λ of the last step, for a method that has one."""
        return math.nan

    def stalled(self, state: Floats) -> bool:
        """Whether the last step looked for a way down and found none."""
        return False


class SGD(Optimizer, frozen=True, tag="sgd"):
    """Steps straight downhill.

    w ← w − η g
    """

    title = "SGD"
    written = (("Δw", "the step", "−{η} × {g}"),)

    def step(self, at: Objective, state: Sequence[Floats], rate: Rate, t: int, out: Floats) -> None:
        np.multiply(at.gradient, -rate, out=out)


class Momentum(Optimizer, frozen=True, tag="momentum"):
    """Gathers speed like a rolling ball.

    v ← μ v + g
    w ← w − η v
    """

    title = "Momentum"
    written = (("v", "velocity", "{momentum} × {v0} + {g}"), ("Δw", "the step", "−{η} × {v}"))
    state_names = ("v",)

    momentum: Annotated[
        float,
        About(
            "Momentum μ", "The share of its velocity that a weight keeps each step.", low=0, below=1, stops=DECAYS[:-2]
        ),
    ] = 0.9

    def step(self, at: Objective, state: Sequence[Floats], rate: Rate, t: int, out: Floats) -> None:
        g, (v,) = at.gradient, state
        v *= self.momentum
        v += g
        np.multiply(self.direction(g, v), -rate, out=out)

    def direction(self, g: Floats, v: Floats) -> Floats:
        return v


class Nesterov(Momentum, frozen=True, tag="nesterov"):
    """Momentum that looks one step ahead, and so brakes sooner.

    v ← μ v + g
    w ← w − η (g + μ v)
    """

    title = "Nesterov"
    written = (Momentum.written[0], ("Δw", "the step", "−{η} × ({g} + {momentum} × {v})"))

    def direction(self, g: Floats, v: Floats) -> Floats:
        return g + self.momentum * v


class Adagrad(Optimizer, frozen=True, tag="adagrad"):
    """Slows each weight by all the gradient that it has ever had.

    s ← s + g²
    w ← w − η g / (√s + ε)
    """

    title = "Adagrad"
    written = (("s", "sum of squares", "{s0} + {g}^2"), ("Δw", "the step", "−{η} × {g} / (√({s}) + {epsilon})"))
    state_names = ("s",)

    epsilon: Epsilon = 1e-8

    def step(self, at: Objective, state: Sequence[Floats], rate: Rate, t: int, out: Floats) -> None:
        g, (s,) = at.gradient, state
        s += np.multiply(g, g, out=out)
        _over_root(g, s, self.epsilon, out)
        out *= -rate


class RMSprop(Optimizer, frozen=True, tag="rmsprop"):
    """Divides each weight's gradient by its recent size, so that all move at a similar pace.

    s ← ρ s + (1 − ρ) g²
    w ← w − η g / (√s + ε)
    """

    title = "RMSprop"
    written = (("s", "mean square", "{decay} × {s0} + (1 − {decay}) × {g}^2"), Adagrad.written[1])
    state_names = ("s",)

    decay: Annotated[
        float, About("Decay ρ", "How slowly old gradient sizes are forgotten.", low=0, below=1, stops=DECAYS, more=True)
    ] = 0.9
    epsilon: Epsilon = 1e-8

    def step(self, at: Objective, state: Sequence[Floats], rate: Rate, t: int, out: Floats) -> None:
        g, (s,) = at.gradient, state
        _blend(s, np.multiply(g, g, out=out), self.decay, out)
        _over_root(g, s, self.epsilon, out)
        out *= -rate


class Adam(Optimizer, frozen=True, tag="adam"):
    """Momentum and RMSprop together, each corrected for starting from zero.

    m ← β₁ m + (1 − β₁) g
    s ← β₂ s + (1 − β₂) g²
    w ← w − η (m / (1 − β₁ᵗ)) / (√(s / (1 − β₂ᵗ)) + ε)
    """

    title = "Adam"
    written = (
        ("m", "first moment", "{beta1} × {m0} + (1 − {beta1}) × {g}"),
        ("s", "second moment", "{beta2} × {s0} + (1 − {beta2}) × {g}^2"),
        ("m̂", "bias correction", "{m} / (1 − {beta1}^{t})"),
        ("ŝ", "bias correction", "{s} / (1 − {beta2}^{t})"),
        ("Δw", "the step", "−{η} × {m̂} / (√({ŝ}) + {epsilon})"),
    )
    state_names = ("m", "s")

    beta1: Annotated[
        float, About("Decay β₁", "How slowly old gradients are forgotten.", low=0, below=1, stops=DECAYS, more=True)
    ] = 0.9
    beta2: Annotated[
        float,
        About("Decay β₂", "How slowly old gradient sizes are forgotten.", low=0, below=1, stops=DECAYS, more=True),
    ] = 0.999
    epsilon: Epsilon = 1e-8

    def step(self, at: Objective, state: Sequence[Floats], rate: Rate, t: int, out: Floats) -> None:
        g, (m, s) = at.gradient, state
        _blend(m, g, self.beta1, out)
        _blend(s, np.multiply(g, g, out=out), self.beta2, out)
        # Both corrections are moved onto η and ε, which are single numbers.
        root = math.sqrt(1.0 - self.beta2**t)
        _over_root(m, s, self.epsilon * root, out)
        out *= -rate * root / (1.0 - self.beta1**t)

    def corrected(self, state: Sequence[float], t: int) -> dict[str, float]:
        m, s = state
        return {"m̂": m / (1.0 - self.beta1**t), "ŝ": s / (1.0 - self.beta2**t)}


class AdamW(Adam, frozen=True, tag="adamw"):
    """Adam that also shrinks every parameter a little each step, whatever its gradient.

    w ← w − η λ w + Adam's step
    """

    title = "AdamW"
    written = (*Adam.written[:-1], ("Δw", "the step", Adam.written[-1][2] + " − {η} × {weight_decay} × {w}"))

    weight_decay: Annotated[
        float,
        About(
            "Weight decay λ",
            "How strongly parameters shrink.",
            0,
            100,
            stops=(0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1),
        ),
    ] = 0.01

    def step(self, at: Objective, state: Sequence[Floats], rate: Rate, t: int, out: Floats) -> None:
        super().step(at, state, rate, t, out)
        out -= rate * self.weight_decay * at.parameters
