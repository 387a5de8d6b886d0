"""A point's numbers under their textbook names: w⁽ˡ⁾ⱼᵢ is the weight into neuron j of layer l from neuron i."""

from nnviz.analysis.edges import Parameter, input_labels
from nnviz.analysis.fields import Neuron
from nnviz.arrays import Floats
from nnviz.pages.backprop.compute.notation import Value, named
from nnviz.pages.backprop.compute.trace import Point


class Symbols:
    """Gives each number of one point its symbol and its place in the diagram."""

    def __init__(self, point: Point) -> None:
        self.point = point

    def of_neuron(self, letter: str, neuron: Neuron, layers: list[Floats]) -> Value:
        return named(letter, layers[neuron.layer][neuron.index], f"{neuron.index + 1}", f"({neuron.layer})", (neuron,))

    def of_parameter(self, prefix: str, parameter: Parameter, number: float) -> Value:
        neuron, source = parameter.neuron, parameter.source
        letter, sub = ("b", f"{neuron.index + 1}") if source is None else ("w", f"{neuron.index + 1},{source + 1}")
        return named(prefix + letter, number, sub, f"({neuron.layer})", (parameter,))

    def parameter(self, neuron: Neuron, source: int | None) -> Value:
        number = self.point.matrices[neuron.layer][neuron.index, -1 if source is None else source]
        return self.of_parameter("", Parameter(neuron, source), number)

    def z(self, neuron: Neuron) -> Value:
        return self.of_neuron("z", neuron, self.point.sums)

    def a(self, neuron: Neuron) -> Value:
        point, problem = self.point, self.point.trace.problem
        number = point.activations[neuron.layer][neuron.index]
        if not neuron.layer:
            return named(input_labels(problem, primed=True)[neuron.index], number, places=(neuron,))
        if neuron.layer == point.depth:
            return named("ŷ", number, self._output(neuron), places=(neuron,))
        return self.of_neuron("a", neuron, point.activations)

    def y(self, neuron: Neuron) -> Value:
        return named("y", self.point.targets[neuron.index], self._output(neuron), places=(neuron,))

    def _output(self, neuron: Neuron) -> str:
        return f"{neuron.index + 1}" if len(self.point.targets) > 1 else ""

    def dropping(self, layer: int) -> bool:
        return bool(self.point.trace.learner.dropout) and 0 < layer < self.point.depth

    def mask(self, neuron: Neuron) -> Value:
        return self.of_neuron("m", neuron, self.point.masks)

    def passed_on(self, neuron: Neuron) -> Value:
        return self.of_neuron("ã", neuron, self.point.passed_on) if self.dropping(neuron.layer) else self.a(neuron)

    def slope(self, neuron: Neuron) -> Value:
        return self.of_neuron("f′", neuron, self.point.slopes)

    def gates(self, neuron: Neuron) -> list[Value]:
        """What an error is multiplied by on its way back through a hidden neuron."""
        if self.dropping(neuron.layer):
            return [self.mask(neuron), self.slope(neuron)]
        return [self.slope(neuron)]

    def delta(self, neuron: Neuron) -> Value:
        return self.of_neuron("δ", neuron, self.point.deltas)

    def grad_a(self, neuron: Neuron) -> Value:
        return self.of_neuron("∂ℓ/∂ã" if self.dropping(neuron.layer) else "∂ℓ/∂a", neuron, self.point.grad_a)

    def neurons(self, layer: int) -> list[Neuron]:
        return [Neuron(layer, index) for index in range(len(self.point.activations[layer]))]

    def shown(self, layer: int, chosen: int, terms_each: int) -> list[Neuron]:
        """A small layer's neurons are all written out; of a larger one, the chosen one."""
        neurons = self.neurons(layer)
        return neurons if len(neurons) * terms_each <= 16 else [neurons[min(chosen, len(neurons) - 1)]]

    def outputs_shown(self, chosen: int) -> list[Neuron]:
        """Of many outputs, the true class's is written out too, since the loss needs it."""
        depth = self.point.depth
        wanted = {*self.shown(depth, chosen, 3), Neuron(depth, int(self.point.targets.argmax()))}
        return sorted(wanted, key=lambda neuron: neuron.index)
