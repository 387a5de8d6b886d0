"""Edits of the hidden layers. Each works on the network as it is when its turn comes, so quick clicks add up."""

from dataclasses import dataclass
from typing import Any

from nnviz.app.edits import ChangeSettings, RunEdit
from nnviz.nn.activations import Activation
from nnviz.training.adjusting import shared_activation
from nnviz.training.metrics import Interrupt
from nnviz.training.run import Run

Layers = list[tuple[int, Activation]]


@dataclass(frozen=True)
class LayerEdit(RunEdit):
    """Replaces one hidden layer, counted from 0, with none, one or more."""

    layer: int

    def replacement(self, old: Layers) -> Layers:
        raise NotImplementedError

    @property
    def gesture_key(self) -> object:
        return type(self), self.layer

    def applied_to(self, run: Run, interrupt: Interrupt) -> Run:
        shape, place = run.config.network, slice(self.layer, self.layer + 1)
        layers = list(zip(shape.hidden, shape.activations, strict=True))
        layers[place] = self.replacement(layers[place])
        first = shape.activation[0] if isinstance(shape.activation, tuple) else shape.activation
        activation = shared_activation(tuple(activation for _, activation in layers), first)
        values = {"network.hidden": [width for width, _ in layers], "network.activation": activation}
        return ChangeSettings(values).applied_to(run, interrupt)


@dataclass(frozen=True)
class WidenLayer(LayerEdit):
    """Adds neurons to a layer or takes some away. A layer that loses its last neuron is removed."""

    by: int

    def replacement(self, old: Layers) -> Layers:
        return [(width + self.by, activation) for width, activation in old if width + self.by > 0]


@dataclass(frozen=True)
class SetWidth(LayerEdit):
    """Sets a layer's number of neurons to what was typed. A width of 0 removes it."""

    width: Any

    def replacement(self, old: Layers) -> Layers:
        return [(self.width, activation) for _, activation in old if self.width != 0]


@dataclass(frozen=True)
class SetActivation(LayerEdit):
    """Sets one layer's activation function."""

    activation: Activation

    def replacement(self, old: Layers) -> Layers:
        return [(width, self.activation) for width, _ in old]


@dataclass(frozen=True)
class RepeatLayer(LayerEdit):
    """Adds a layer like this one after it."""

    def replacement(self, old: Layers) -> Layers:
        return old * 2


@dataclass(frozen=True)
class AddLayer(RunEdit):
    """Adds a hidden layer like the last."""

    def applied_to(self, run: Run, interrupt: Interrupt) -> Run:
        hidden = run.config.network.hidden
        return ChangeSettings({"network.hidden": [*hidden, hidden[-1] if hidden else 4]}).applied_to(run, interrupt)
