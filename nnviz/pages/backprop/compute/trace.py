"""The arrays of one real step, and what can be read from them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nnviz.analysis.edges import Parameter
from nnviz.analysis.fields import Neuron
from nnviz.arrays import Floats, Ints
from nnviz.errors import InputError
from nnviz.nn.newton import Newton, inverse
from nnviz.training.epochs import alone, next_gradient
from nnviz.training.metrics import Interrupt, never
from nnviz.training.run import Run

NUDGE = 1e-5  # the h of the finite-difference check


class Trace:
    """The step that would follow the run's latest moment, on its next batch or on one picked point."""

    def __init__(self, run: Run, row: int | None, interrupt: Interrupt = never) -> None:
        if not all(layer.has_walkthrough for layer in run.problem.network.layers):
            raise InputError("This network has a layer whose step cannot be written out number by number.")
        self.run, self.picked = run, row
        self.problem, self.before = run.problem, run.latest
        self.rows: Ints = alone(run.latest).next_rows() if row is None else np.array([row])
        self.learner = learner = next_gradient(self.before, self.rows, interrupt)
        self.hessian = learner.optimizer.matrix(learner) if isinstance(learner.optimizer, Newton) else None
        learner.update(self.before.rate(self.before.epoch))
        self.targets = self.problem.train_targets[:, self.rows]
        self.losses = self.learner.loss_function.losses(self.learner.network.logits, self.targets)

    @cached_property
    def losses_after(self) -> Floats:
        return self.losses_with(self.learner.parameters)

    def losses_with(self, parameters: Floats) -> Floats:
        """Each point's loss under other parameters, with the same neurons dropped, in 64 bits."""
        return self.learner.loss_function.losses(self.learner.again(parameters.astype(float)).logits, self.targets)

    @cached_property
    def inverse(self) -> Floats:
        """(H + λI)⁻¹, for a step of Newton's method."""
        assert self.hessian is not None
        return inverse(np.nan_to_num(self.hessian), float(self.learner.optimizer_state[0, 0]))

    def nudged(self, parameter: Parameter, by: float) -> tuple[Floats, float]:
        """Each point's loss with one parameter moved a little, and that parameter's own penalty."""
        parameters, index = self.before.parameters.astype(float), parameter.index(self.problem.network)
        parameters[index] += by
        w, training = float(parameters[index]), self.before.training
        penalty = 0.0 if parameter.source is None else training.l1 * abs(w) + training.l2 * w * w / 2
        return self.losses_with(parameters), penalty

    def point_gradients(self, parameter: Parameter) -> Floats:
        """Each point's own ∂ℓ/∂w."""
        layer = self.learner.network.dense[parameter.neuron.layer - 1]
        delta = layer.delta[parameter.neuron.index] * len(self.rows)
        gradients: Floats = delta * layer.a_and_ones[-1 if parameter.source is None else parameter.source]
        return gradients


@dataclass(frozen=True, eq=False)
class Point:
    """One point's column of a trace. Lists run over layers, inputs first; what a layer lacks is empty."""

    trace: Trace
    column: int

    @property
    def row(self) -> int:
        return int(self.trace.rows[self.column])

    @property
    def depth(self) -> int:
        """The output layer's number."""
        return len(self.trace.problem.network.shapes)

    def _column(self, arrays: list[Floats], factor: float = 1.0) -> list[Floats]:
        return [np.empty(0), *(array[:, self.column].astype(float) * factor for array in arrays)]

    @cached_property
    def matrices(self) -> list[Floats]:
        return [np.empty(0), *self.trace.problem.network.matrices(self.trace.before.parameters)]

    @cached_property
    def sums(self) -> list[Floats]:
        return self._column(self.trace.learner.network.sums)

    @cached_property
    def activations(self) -> list[Floats]:
        learner = self.trace.learner
        outputs = learner.loss_function.output(learner.network.logits)
        return self._column([learner.inputs[:-1], *learner.network.activations, outputs])[1:]

    @cached_property
    def masks(self) -> list[Floats]:
        """Dropout's factor for each neuron, which is 1 without dropout."""
        masks: list[Floats] = [np.ones(len(a)) for a in self.activations]
        for layer, mask in enumerate(self.trace.learner.network.masks, 1):
            masks[layer] = mask[:, self.column]
        return masks

    @cached_property
    def passed_on(self) -> list[Floats]:
        return [a * mask for a, mask in zip(self.activations, self.masks, strict=True)]

    @cached_property
    def slopes(self) -> list[Floats]:
        slopes = [np.empty_like(z) for z in self.sums[:-1]]
        for layer, activation in enumerate(self.trace.problem.network.activations, 1):
            activation.derivative(self.sums[layer], self.activations[layer], slopes[layer])
        return slopes

    # The backward pass carries each point's 1/n from the start. Here the mean is taken last instead.
    @cached_property
    def deltas(self) -> list[Floats]:
        return self._column([layer.delta for layer in self.trace.learner.network.dense], len(self.trace.rows))

    @cached_property
    def grad_a(self) -> list[Floats]:
        return self._column([layer.grad_a for layer in self.trace.learner.network.hidden], len(self.trace.rows))

    @property
    def targets(self) -> Floats:
        return self.trace.targets[:, self.column]

    def strongest_paths(self, start: Neuron, count: int) -> list[tuple[int, ...]]:
        """The routes from a neuron to an output that carry the most gradient, as one index per layer."""
        sizes = np.abs(self.deltas[-1])[:, None]  # per neuron, its best routes onwards
        choices = []
        for layer in range(self.depth - 1, start.layer - 1, -1):
            rows = slice(start.index, start.index + 1) if layer == start.layer else slice(None)
            gates = np.abs(
                self.matrices[layer + 1][:, :-1].T[rows] * (self.slopes[layer] * self.masks[layer])[rows, None]
            )
            routes = (gates[:, :, None] * sizes).reshape(len(gates), -1)
            best = np.argpartition(-routes, min(count, routes.shape[1]) - 1, axis=1)[:, :count]
            choices.append((best, sizes.shape[1]))
            sizes = np.take_along_axis(routes, best, axis=1)
        if not choices:
            return [(start.index,)]
        paths = []
        for rank in np.argsort(-sizes[0], kind="stable").tolist():
            path, neuron = [start.index], 0
            for best, onwards in reversed(choices):
                neuron, rank = divmod(int(best[neuron, rank]), onwards)
                path.append(neuron)
            paths.append(tuple(path))
        return paths
