"""What the diagram says about the thing pointed at, and how the keys move from one to the next."""

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QKeyEvent

from nnviz.analysis.edges import Parameter, Target, parameter_name
from nnviz.analysis.fields import Neuron
from nnviz.analysis.figures import figure
from nnviz.analysis.pictures import Wiring
from nnviz.nn.network import Network
from nnviz.training.problem import Problem
from nnviz.widgets.view import ARROWS

NAMES = {"weights": "weight", "gradients": "next gradient", "updates": "next update"}
LINES = NAMES | {"weights": "value"}


def describe_parameter(problem: Problem, wiring: Wiring, parameter: Parameter) -> list[str]:
    index = parameter.index(problem.network)
    lines = (f"{LINES[name]}  {figure(float(flat[index]), 6, zeros=True)}" for name, flat in wiring.quantities.items())
    return [parameter_name(problem, parameter), *lines]


def moved_by_key(network: Network, target: Target, event: QKeyEvent) -> Target | None:
    """Arrows move between neurons. With Shift, up and down go through a neuron's bias and incoming weights."""
    across, down = ARROWS.get(event.key(), (0, 0))
    if not across and not down:
        return None
    neuron = target if isinstance(target, Neuron) else target.neuron
    if down and neuron.layer and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
        sources = (None, *range(network.widths[neuron.layer - 1]))
        ring: list[Target] = [neuron, *(Parameter(neuron, source) for source in sources)]
        return ring[(ring.index(target) + down) % len(ring)]
    layer = min(max(neuron.layer + across, 0), len(network.widths) - 1)
    return Neuron(layer, min(max(neuron.index + down, 0), network.widths[layer] - 1))
