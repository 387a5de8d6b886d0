"""The stages of a step in order, and the working of the one that the user has reached."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from nnviz.analysis.edges import Parameter, layer_name, parameter_name
from nnviz.analysis.walk import FIRST_WEIGHT, Walk
from nnviz.nn.losses import PerceptronLoss
from nnviz.nn.optimizers import SGD
from nnviz.pages.backprop.compute import backward, forward, update
from nnviz.pages.backprop.compute.notation import Sheet
from nnviz.pages.backprop.compute.symbols import Symbols
from nnviz.pages.backprop.compute.trace import Point, Trace
from nnviz.training.metrics import Interrupt, never
from nnviz.training.run import Run

Kind = Literal["inputs", "sums", "activations", "loss", "error", "chain", "gradient", "update", "rule"]


@dataclass(frozen=True)
class Stage:
    """One page of the walk through a step, such as a layer's weighted sums."""

    kind: Kind
    layer: int
    title: str

    @property
    def of_parameter(self) -> bool:
        """Whether it follows one weight or bias, rather than a layer."""
        return self.kind in ("chain", "gradient", "update")


@dataclass(frozen=True, eq=False)
class Worked:
    """The stage that the user has reached, with its arithmetic written out."""

    point: Point
    stages: list[Stage]
    number: int
    parameter: Parameter
    title: str
    sheet: Sheet

    @property
    def stage(self) -> Stage:
        return self.stages[self.number]


def is_perceptron(run: Run) -> bool:
    """One neuron with a step output, whose boundary is a line."""
    return isinstance(run.loss_function, PerceptronLoss) and run.problem.network.widths[1:] == (1,)


def stages_of(run: Run, batch: bool) -> list[Stage]:
    network, training = run.problem.network, run.latest.training
    depth = len(network.shapes)
    names = [layer_name(network, layer).capitalize() for layer in range(depth + 1)]
    stages = [Stage("inputs", 0, "The inputs")]
    for layer in range(1, depth + 1):
        result = "activations" if layer < depth else "the answer"
        stages.append(Stage("sums", layer, f"{names[layer]}: weighted sums"))
        stages.append(Stage("activations", layer, f"{names[layer]}: {result}"))
    alone = not batch or run.problem.batch_size(training) == 1
    if is_perceptron(run) and alone and isinstance(training.optimizer, SGD) and not (training.l1 or training.l2):
        return [*stages, Stage("rule", depth, "The perceptron rule")]
    stages += [Stage("loss", depth, "The loss"), Stage("error", depth, "The output error")]
    stages += [Stage("error", layer, f"{names[layer]}: backward step") for layer in range(depth - 1, 0, -1)]
    stages += [Stage("chain", 0, "The chain rule"), Stage("gradient", 0, "The gradient")]
    return [*stages, Stage("update", 0, "The update")]


def work_out(run: Run, walk: Walk, earlier: Worked | None, interrupt: Interrupt = never) -> Worked:
    row = min(walk.row, len(run.problem.data.train) - 1)
    picked = None if walk.batch else row
    trace = earlier.point.trace if earlier else None
    if not trace or trace.before is not run.latest or trace.picked != picked:
        trace = Trace(run, picked, interrupt)
    point, stages = Point(trace, int(np.argmax(trace.rows == row))), stages_of(run, walk.batch)
    number = min(walk.stage, len(stages) - 1)
    stage, parameter = stages[number], walk.parameter if walk.parameter.fits(run.problem.network) else FIRST_WEIGHT
    title = stage.title
    if stage.of_parameter:
        name = parameter_name(run.problem, parameter)
        title += f": {name[0].lower()}{name[1:]}"
    return Worked(point, stages, number, parameter, title, _sheet(Symbols(point), stage, walk.neuron, parameter))


def _sheet(s: Symbols, stage: Stage, neuron: int, parameter: Parameter) -> Sheet:
    last = stage.layer == s.point.depth
    match stage.kind:
        case "inputs":
            return forward.inputs(s, neuron)
        case "sums":
            return forward.sums(s, stage.layer, neuron)
        case "activations":
            return forward.outputs(s, neuron) if last else forward.activations(s, stage.layer, neuron)
        case "loss":
            return forward.loss(s)
        case "error":
            return backward.output_error(s, neuron) if last else backward.hidden_error(s, stage.layer, neuron)
        case "chain":
            return backward.chain_rule(s, parameter)
        case "gradient":
            return backward.gradient(s, parameter)
        case "update":
            return update.update(s, parameter)
        case "rule":
            return update.perceptron_rule(s)
