"""What the diagram says about the thing pointed at, and how the keys move from one to the next."""

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QKeyEvent

from nnviz.analysis.edges import Parameter, Target, neuron_name, parameter_name
from nnviz.analysis.fields import Neuron
from nnviz.analysis.figures import figure
from nnviz.analysis.snapshot import Snapshot
from nnviz.nn.network import Network

NAMES = {"weights": "weight", "gradients": "next gradient", "updates": "next update"}
LINES = NAMES | {"weights": "value"}


def describe(snapshot: Snapshot, target: Target) -> list[str]:
    problem = snapshot.run.problem
    assert snapshot.wiring
    if isinstance(target, Parameter):
        index = target.index(problem.network)
        values = {LINES[name]: float(flat[index]) for name, flat in snapshot.wiring.quantities.items()}
        return [parameter_name(problem, target), *(f"{name}  {figure(v, 6, zeros=True)}" for name, v in values.items())]
    name = neuron_name(problem, target)
    if not target.layer:
        if snapshot.sight:
            return [name.capitalize(), f"ink  {figure(float(snapshot.sight.image[target.index]))}"]
        if not (scaling := problem.data.encoding.inputs):
            return [f"Input {name}, as it is"]
        mean, spread = float(scaling.mean[target.index]), float(scaling.spread[target.index])
        return [
            f"Input {name}, standardized",
            f"({name} {'−' if mean >= 0 else '+'} {figure(abs(mean), 6)}) / {figure(spread, 6)}",
        ]
    bias = float(snapshot.run.latest.parameters[Parameter(target, None).index(problem.network)])
    lines = [name[0].upper() + name[1:], f"bias  {figure(bias, 6, zeros=True)}"]
    if sight := snapshot.sight:
        lines.append(f"for this image  {figure(float(sight.layers[target.layer][target.index]), 4, zeros=True)}")
        what, values = (
            f"{NAMES[snapshot.wiring.shown]}s",
            problem.network.weights_and_biases(snapshot.wiring.values)[target.layer - 1][0][target.index],
        )
    else:
        assert snapshot.tiles
        what, values = "values", snapshot.tiles[target.layer][target.index]
    lines.append(f"{what}  {figure(float(values.min()), zeros=True)} to {figure(float(values.max()), zeros=True)}")
    if target.layer == len(problem.network.shapes) and (scaling := problem.data.encoding.target):
        mean, spread = scaling.mean.item(), scaling.spread.item()
        lines.append(f"in own units: sum × {figure(spread, 6)} {'+' if mean >= 0 else '−'} {figure(abs(mean), 6)}")
    return lines


def moved_by_key(network: Network, target: Target, event: QKeyEvent) -> Target | None:
    """Arrows move between neurons. With Shift, up and down go through a neuron's bias and incoming weights."""
    across = {Qt.Key.Key_Left.value: -1, Qt.Key.Key_Right.value: 1}.get(event.key(), 0)
    down = {Qt.Key.Key_Up.value: -1, Qt.Key.Key_Down.value: 1}.get(event.key(), 0)
    if not across and not down:
        return None
    neuron = target if isinstance(target, Neuron) else target.neuron
    if down and neuron.layer and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
        ring: list[Target] = [
            neuron,
            *(Parameter(neuron, source) for source in (None, *range(network.widths[neuron.layer - 1]))),
        ]
        return ring[(ring.index(target) + down) % len(ring)]
    layer = min(max(neuron.layer + across, 0), len(network.widths) - 1)
    return Neuron(layer, min(max(neuron.index + down, 0), network.widths[layer] - 1))
