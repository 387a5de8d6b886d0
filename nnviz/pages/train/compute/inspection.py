"""One hidden neuron up close."""

from dataclasses import dataclass

import numpy as np

from nnviz.analysis.fields import Neuron, activity
from nnviz.analysis.figures import round_up
from nnviz.analysis.frame import FrameMaker, Request
from nnviz.arrays import Floats, Ints
from nnviz.nn.activations import Activation

BINS = 40
FLAT = 0.05  # of the steepest slope


@dataclass(frozen=True, eq=False)
class Inspection:
    """A hidden neuron's function and weights, and how its weighted sums are spread."""

    neuron: Neuron
    activation: Activation
    reach: float  # the histogram runs from −reach to reach
    counts: Ints  # of the training points' weighted sums
    flat_share: float  # of those sums, where the function is all but flat
    incoming: Floats  # its weights, then its bias


def graphs(activation: Activation, z: Floats) -> tuple[Floats, Floats]:
    """f(z) and f′(z)."""
    values, slopes = np.empty((2, len(z)))
    with np.errstate(all="ignore"):
        activation.forward(z, values)
        activation.derivative(z, values, slopes)
    return values, slopes


class InspectionRequest(Request[Inspection], frozen=True):
    """Asks about the selected neuron, if it is a hidden one."""

    neuron: Neuron | None
    is_exact = True

    def compute(self, maker: FrameMaker, earlier: object) -> Inspection | None:
        problem, parameters, neuron = maker.problem, maker.run.latest.parameters, self.neuron
        if not neuron or not neuron.is_hidden(problem.network):
            return None
        layer, activation = neuron.layer - 1, problem.network.activations[neuron.layer - 1]
        sums = np.nan_to_num(activity(problem, parameters).sums[layer][neuron.index].astype(float), posinf=0, neginf=0)
        reach = round_up(max(float(np.abs(sums).max()), 3.0), (1, 2, 3, 5, 10))
        steepest = np.abs(graphs(activation, np.linspace(-3, 3, 61))[1]).max()
        flat = np.abs(graphs(activation, sums)[1]) < FLAT * steepest
        counts, incoming = np.histogram(sums, BINS, (-reach, reach))[0], problem.network.matrices(parameters)[layer]
        return Inspection(neuron, activation, reach, counts, float(flat.mean()), incoming[neuron.index])
