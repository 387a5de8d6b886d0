"""One step of learning: forward, backward, update."""

import numpy as np

from nnviz.arrays import Floats, Ints
from nnviz.nn.penalties import Penalty, draw_dropout
from nnviz.nn.propagation import Backward, Forward
from nnviz.training.checkpoint import Checkpoint
from nnviz.training.problem import Problem
from nnviz.training.randomness import Purpose, Stream

FLUSH_EVERY = 256


class Learner:
    """A working copy of a checkpoint's parameters and optimizer memory, which steps change in place."""

    def __init__(self, problem: Problem, start: Checkpoint) -> None:
        training = start.training
        self.problem, self.head, self.optimizer = problem, problem.head(training), training.optimizer
        self.parameters, self.memory = start.parameters.copy(), start.memory.copy()
        self.gradient, self.change = np.empty_like(self.parameters), np.empty_like(self.parameters)
        self.step, self.updates = start.step, start.updates
        self.dropout = training.dropout if problem.network.activations else 0.0
        self._remembered = list(self.memory)
        self._penalty = Penalty(problem.network, training.l1, training.l2, problem.dtype)
        self._dropped = Stream(problem.config.seed, Purpose.DROPOUT) if self.dropout else None
        self._inputs = problem.data.train.inputs
        self._passes: dict[int, tuple[Floats, Floats, Forward, Backward]] = {}

    def predict(self, rows: Ints | None) -> Floats:
        """The forward pass on these training points, or on all of them. Returns the logits."""
        count = len(self._inputs if rows is None else rows)
        batch, self.inputs, self.forward, self.backward = self._passes.get(count) or self._prepare(count)
        if rows is None:
            self.inputs = self._inputs.T
        else:
            self._inputs.take(rows, 0, batch, "clip")  # "clip" spares a copy; the rows are in range
        if self._dropped:
            random = self._dropped.at(self.step)
            for mask in self.forward.masks:
                assert mask is not None
                draw_dropout(mask, self.dropout, random)
        return self.forward(self.inputs)

    def learn(self, targets: Floats, rate: float) -> None:
        """The backward pass and the update, for the batch that was predicted last."""
        self.backward(self.inputs, targets)
        self._penalty.add_gradient(self.parameters, self.gradient)
        self.step += 1
        self.updates += 1
        self.optimizer.step(self.parameters, self.gradient, self._remembered, rate, self.updates, self.change)
        self.parameters += self.change
        if self.step % FLUSH_EVERY == 0:
            self._flush()

    def _prepare(self, count: int) -> tuple[Floats, Floats, Forward, Backward]:
        batch = np.empty((count, self._inputs.shape[1]), self._inputs.dtype)
        forward = Forward(self.problem.network, self.parameters, count, bool(self.dropout))
        self._passes[count] = batch, batch.T, forward, Backward(forward, self.head, self.gradient)
        return self._passes[count]

    def _flush(self) -> None:
        """A dead neuron's numbers decay until they are denormal, which slows processors severalfold."""
        negligible = np.finfo(self.parameters.dtype).tiny * 1e13
        for values in (self.parameters, self.memory):
            values[np.abs(values) < negligible] = 0.0
