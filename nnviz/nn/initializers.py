"""Start weights. A layer's matrix is shaped (neurons, inputs)."""

import math
from typing import Annotated

import numpy as np

from nnviz.arrays import Floats
from nnviz.nn.activations import Activation
from nnviz.settings import About, Choice

SIZES = (0.01, 0.03, 0.1, 0.3, 0.5, 1, 2, 3, 5, 10)


class Initializer(Choice, frozen=True):
    """Chooses the weights that training starts from."""

    def weights(self, neurons: int, inputs: int, activation: Activation | None, random: np.random.Generator) -> Floats:
        raise NotImplementedError


class Auto(Initializer, frozen=True, tag="auto"):
    """He for ReLU and its relatives, and LeCun for the others."""

    title = "Automatic"

    def weights(self, neurons: int, inputs: int, activation: Activation | None, random: np.random.Generator) -> Floats:
        suitable = He() if activation and activation.rectifier else LeCun()
        return suitable.weights(neurons, inputs, activation, random)


class Scaled(Initializer, frozen=True):
    """Normal weights, whose spread follows the layer's size so that signals neither fade nor swell."""

    gain: Annotated[float, About("Gain", "Multiplies every start weight.", 0, 1000, stops=SIZES, more=True)] = 1.0

    def variance(self, neurons: int, inputs: int) -> float:
        raise NotImplementedError

    def weights(self, neurons: int, inputs: int, activation: Activation | None, random: np.random.Generator) -> Floats:
        return random.normal(0.0, self.gain * math.sqrt(self.variance(neurons, inputs)), (neurons, inputs))


class He(Scaled, frozen=True, tag="he"):
    """Random weights sized for ReLU, which silences half of its inputs.

    variance = 2 / inputs
    """

    title = "He"

    def variance(self, neurons: int, inputs: int) -> float:
        return 2 / inputs


class Xavier(Scaled, frozen=True, tag="xavier"):
    """Random weights sized as a compromise between the forward and the backward pass.

    variance = 2 / (inputs + neurons)
    """

    title = "Xavier"

    def variance(self, neurons: int, inputs: int) -> float:
        return 2 / (inputs + neurons)


class LeCun(Scaled, frozen=True, tag="lecun"):
    """Random weights sized so that a weighted sum spreads as much as its inputs do.

    variance = 1 / inputs
    """

    title = "LeCun"

    def variance(self, neurons: int, inputs: int) -> float:
        return 1 / inputs


class Normal(Initializer, frozen=True, tag="normal"):
    """Random weights from a bell curve of one fixed spread."""

    title = "Normal"

    std: Annotated[float, About("Spread", "The standard deviation of the start weights.", 0, 1000, stops=SIZES)] = 1.0

    def weights(self, neurons: int, inputs: int, activation: Activation | None, random: np.random.Generator) -> Floats:
        return random.normal(0.0, self.std, (neurons, inputs))


class Uniform(Initializer, frozen=True, tag="uniform"):
    """Random weights spread evenly on both sides of zero."""

    title = "Uniform"

    limit: Annotated[float, About("Limit", "No start weight is further from zero than this.", 0, 1000, stops=SIZES)] = (
        0.5
    )

    def weights(self, neurons: int, inputs: int, activation: Activation | None, random: np.random.Generator) -> Floats:
        return random.uniform(-self.limit, self.limit, (neurons, inputs))


class Zeros(Initializer, frozen=True, tag="zeros"):
    """Every weight starts at 0, so no signal reaches the hidden layers."""

    title = "Zeros"

    def weights(self, neurons: int, inputs: int, activation: Activation | None, random: np.random.Generator) -> Floats:
        return np.zeros((neurons, inputs))


class Ones(Initializer, frozen=True, tag="ones"):
    """Every weight starts at 1, so the neurons of a layer are copies of each other."""

    title = "Ones"

    def weights(self, neurons: int, inputs: int, activation: Activation | None, random: np.random.Generator) -> Floats:
        return np.ones((neurons, inputs))
