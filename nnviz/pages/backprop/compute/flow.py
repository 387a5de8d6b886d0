"""What the diagram shows at each stage: the numbers in the neurons, and the terms that cross the edges."""

from dataclasses import dataclass

import numpy as np

from nnviz.analysis.edges import Parameter
from nnviz.analysis.fields import Neuron
from nnviz.arrays import Array, Floats, Ints
from nnviz.pages.backprop.compute.backward import paths_shown
from nnviz.pages.backprop.compute.notation import largest
from nnviz.pages.backprop.compute.walk import Worked, is_perceptron
from nnviz.training.run import Run


def layer_contents(worked: Worked) -> list[tuple[str, Floats | None]]:
    """For each layer, what its neurons hold by now, if anything."""
    point, stage = worked.point, worked.stage
    contents: list[tuple[str, Floats | None]] = []
    for layer, values in enumerate(point.passed_on):
        if layer and stage.kind in ("error", "chain", "gradient", "update") and layer >= stage.layer:
            contents.append(("δ", point.deltas[layer]))
        elif stage.kind in ("inputs", "sums", "activations") and layer > stage.layer:
            contents.append(("", None))
        elif stage.kind == "sums" and layer == stage.layer:
            contents.append(("z", point.sums[layer]))
        else:
            dropping = point.trace.learner.dropout and layer
            contents.append(("ŷ" if layer == point.depth else "ã" if dropping else "a", values))
    return contents


@dataclass(frozen=True, eq=False)
class Travel:
    """The numbers that move along the diagram's edges in one stage."""

    edges: Ints
    values: Floats  # weight × activation going forwards, and weight × error going back
    backwards: bool
    legs: Ints  # in which turn each edge is crossed
    labelled: Array
    neuron: Neuron | None  # whose terms are labelled


def travel(worked: Worked, drawn: Ints, chosen: int) -> Travel | None:
    point, stage = worked.point, worked.stage
    if stage.kind == "chain":
        return _along_paths(worked)
    backwards = stage.kind == "error"
    if stage.kind != "sums" and not (backwards and stage.layer < point.depth):
        return None
    network, layer = point.trace.problem.network, stage.layer + backwards
    neuron = Neuron(stage.layer, min(chosen, network.widths[stage.layer] - 1))
    terms = point.matrices[layer][:, :-1] * (point.deltas[layer][:, None] if backwards else point.passed_on[layer - 1])
    start, columns = network.offsets[layer - 1], terms.shape[1] + 1
    others = np.array(largest((terms[:, neuron.index] if backwards else terms[neuron.index]).tolist()))
    own = others * columns + neuron.index if backwards else neuron.index * columns + others
    local = np.union1d(drawn[(drawn >= start) & (drawn < network.offsets[layer])] - start, own)
    values, legs = terms[np.divmod(local, columns)], np.zeros(len(local), int)
    return Travel(local + start, values, backwards, legs, np.isin(local, own), neuron)


def _along_paths(worked: Worked) -> Travel | None:
    point, start, network = worked.point, worked.parameter.neuron, worked.point.trace.problem.network
    crossings = []
    for path in paths_shown(point, start)[0]:
        carried = float(point.deltas[-1][path[-1]])
        for leg, layer in enumerate(range(point.depth, start.layer, -1)):
            later, earlier = path[layer - start.layer], path[layer - start.layer - 1]
            carried *= float(point.matrices[layer][later, earlier])
            crossings.append((Parameter(Neuron(layer, later), earlier).index(network), carried, leg))
            carried *= float(point.slopes[layer - 1][earlier] * point.masks[layer - 1][earlier])
    if not crossings:
        return None
    edges, values, legs = map(np.array, zip(*crossings, strict=True))
    return Travel(edges, values, True, legs, np.zeros(len(edges), bool), None)


def perceptron_line(run: Run, parameters: Floats) -> Floats | None:
    """a, b and c of the boundary a x₁ + b x₂ + c = 0 in the data's own units, if it is such a line."""
    encoding = run.problem.data.encoding
    columns = encoding.features.columns
    if not is_perceptron(run) or len(columns) != 2 or tuple(encoding.features.labels) != columns:
        return None
    if not (scaling := encoding.inputs):
        return parameters
    weights = parameters[:2] / scaling.spread
    return np.append(weights, parameters[2] - weights @ scaling.mean)
