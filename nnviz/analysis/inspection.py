"""One hidden neuron up close, and the network's verdicts class by class."""

from dataclasses import dataclass, replace

import numpy as np

from nnviz.analysis.edges import Parameter
from nnviz.analysis.fields import Neuron, activity
from nnviz.analysis.figures import round_up
from nnviz.arrays import Floats, Ints
from nnviz.nn.activations import Activation
from nnviz.nn.losses import predicted_class
from nnviz.training.checkpoint import Checkpoint
from nnviz.training.metrics import Interrupt, Predictor
from nnviz.training.problem import Problem

BINS = 40
FLAT = 0.05  # of the steepest slope


@dataclass(frozen=True, eq=False)
class Inspection:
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


def is_hidden(problem: Problem, neuron: Neuron | None) -> bool:
    return neuron is not None and neuron.fits(problem.network) and 0 < neuron.layer < len(problem.network.shapes)


def inspect(problem: Problem, parameters: Floats, neuron: Neuron) -> Inspection:
    layer, activation = neuron.layer - 1, problem.network.activations[neuron.layer - 1]
    sums = np.nan_to_num(activity(problem, parameters).sums[layer][neuron.index].astype(float), posinf=0, neginf=0)
    reach = round_up(max(float(np.abs(sums).max()), 3.0), (1, 2, 3, 5, 10))
    steepest = np.abs(graphs(activation, np.linspace(-3, 3, 61))[1]).max()
    flat = np.abs(graphs(activation, sums)[1]) < FLAT * steepest
    incoming = problem.network.matrices(parameters)[layer][neuron.index]
    return Inspection(
        neuron, activation, reach, np.histogram(sums, BINS, (-reach, reach))[0], float(flat.mean()), incoming
    )


def without(problem: Problem, checkpoint: Checkpoint, neuron: Neuron) -> Checkpoint:
    """The same moment, but nothing listens to this neuron."""
    parameters, network = checkpoint.parameters.copy(), problem.network
    for listener in range(network.widths[neuron.layer + 1]):
        parameters[Parameter(Neuron(neuron.layer + 1, listener), neuron.index).index(network)] = 0.0
    return replace(checkpoint, parameters=parameters)


def confusion(problem: Problem, parameters: Floats, interrupt: Interrupt) -> Ints:
    """Counts by true class and by answer, over the test points, or the training points if there are none."""
    data = problem.data
    split, classes = data.splits[data.judged_on], len(data.classes)
    predictions = predicted_class(Predictor(problem.network, parameters, split.inputs, interrupt)())
    return np.bincount(split.targets.astype(int) * classes + predictions, minlength=classes**2).reshape(
        classes, classes
    )
