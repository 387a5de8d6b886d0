"""One step of learning: forward, backward, update."""

from collections.abc import Sequence

import numpy as np

from nnviz.arrays import Floats, Ints
from nnviz.nn.hessian import add_hessian, chunk_length
from nnviz.nn.optimizers import Rate
from nnviz.nn.penalties import Penalty, draw_dropout
from nnviz.nn.propagation import Backward, Forward
from nnviz.training.metrics import Interrupt, never
from nnviz.training.randomness import Purpose, Stream
from nnviz.training.stack import Stack

FLUSH_EVERY = 256


class Learner:
    """A working copy of parameters and optimizer state, which steps change in place.

    It is also the optimizer's objective: the mean loss of the batch in hand, plus the penalty.
    """

    def __init__(self, stack: Stack, interrupt: Interrupt = never) -> None:
        problem, starts, training = stack.problem, stack.starts, stack.start.training
        self.problem, self.loss_function, self.optimizer = problem, problem.loss_function(training), training.optimizer
        self.parameters = stack.joined([start.parameters for start in starts]).copy()
        self.optimizer_state = stack.joined([start.optimizer_state for start in starts], axis=1).copy()
        self.gradient, self.change = np.empty_like(self.parameters), np.empty_like(self.parameters)
        self.step, self.updates, self.interrupt = stack.start.step, stack.start.updates, interrupt
        self.dropout = training.dropout if problem.network.activations else 0.0
        self._stack, self._state_rows, self._prunes = stack, list(self.optimizer_state), training.l1_prunes
        l1, l2 = (stack.numbers([getattr(start.training, name) for start in starts]) for name in ("l1", "l2"))
        self._penalty = Penalty(problem.network, l1, l2, problem.dtype)
        self._dropped = [Stream(each.config.seed, Purpose.DROPOUT) for each in stack.problems if self.dropout]
        # One run copies a batch's points fastest as rows. A stack's product is faster with them as columns.
        self._inputs: Floats = stack.inputs if stack.alone else np.hstack(list(stack.inputs.mT)).copy()
        self._axis = 0 if stack.alone else 1
        self._passes: dict[int, tuple[Floats, Floats, Forward, Backward]] = {}

    def predict(self, rows: Ints | None) -> Floats:
        """The forward pass on these training points, or on all of them. Returns the logits."""
        count = self._stack.inputs.shape[-2] if rows is None else rows.shape[-1]
        batch, self.inputs, self.forward, self.backward = self._passes.get(count) or self._prepare(count)
        if rows is None:
            self.inputs = self._stack.inputs.mT
        else:
            self._inputs.take(rows, self._axis, batch, "clip")  # "clip" spares a copy; the rows are in range
        if self._dropped:
            self._drop()
        return self.forward(self.inputs)

    def differentiate(self, targets: Floats) -> None:
        """The backward pass, for the batch that was predicted last."""
        self.targets = targets
        self.backward(self.inputs, targets)
        self._penalty.add_gradient(self.parameters, self.gradient)

    def update(self, rate: Rate) -> None:
        self.step += 1
        self.updates += 1
        self.optimizer.step(self, self._state_rows, rate, self.updates, self.change)
        if self._prunes and (pruned := self._penalty.pruned(self.parameters, self.change, rate)) is not None:
            self.change[pruned] = -self.parameters[pruned]
            self.parameters += self.change
            self.parameters[pruned] = -0.0
        else:
            self.parameters += self.change
        if self.step % FLUSH_EVERY == 0:
            self._flush()

    def again(self, parameters: Floats, points: slice = slice(None)) -> Forward:
        """The batch's forward pass once more, under these parameters and with the same neurons dropped."""
        inputs = self.inputs[:, points].astype(parameters.dtype, copy=False)
        forward = Forward(self.problem.network, parameters, inputs.shape[1], bool(self.dropout))
        for mask, drawn in zip(forward.masks, self.forward.masks, strict=True):
            if mask is not None and drawn is not None:
                mask[...] = drawn[:, points]
        forward(inputs)
        return forward

    def loss(self, parameters: Floats) -> float:
        self.interrupt()
        losses = self.loss_function.losses(self.again(parameters).logits, self.targets)
        return float(losses.mean(dtype=float)) + self._penalty.value(parameters)

    def hessian(self, gauss_newton: bool = False) -> Floats:
        network, count = self.problem.network, self.forward.count
        total, length = np.zeros((network.size, network.size), self.problem.dtype), chunk_length(network)
        for points in (slice(start, start + length) for start in range(0, count, length)):
            self.interrupt()
            inputs, targets = self.inputs[:, points], self.targets[:, points]
            backward = Backward(self.again(self.parameters, points), self.loss_function, np.empty_like(self.gradient))
            backward(inputs, targets)
            add_hessian(backward, inputs, targets, not gauss_newton, total)
        total /= count
        self._penalty.add_curvature(total)
        return total

    def blocks(self) -> Sequence[int]:
        return self.problem.network.offsets

    def _prepare(self, count: int) -> tuple[Floats, Floats, Forward, Backward]:
        batch = self._inputs.take(np.zeros((*self.parameters.shape[:-1], count), int), self._axis)
        forward = Forward(self.problem.network, self.parameters, count, bool(self.dropout))
        self._passes[count] = batch, batch.swapaxes(0, 1), forward, Backward(forward, self.loss_function, self.gradient)
        return self._passes[count]

    def _drop(self) -> None:
        masks = [self._stack.each(mask) for mask in self.forward.masks if mask is not None]
        for run, stream in enumerate(self._dropped):
            random = stream.at(self.step)
            for mask in masks:
                draw_dropout(mask[run], self.dropout, random)

    def _flush(self) -> None:
        """A dead neuron's numbers decay until they are denormal, which slows processors severalfold."""
        negligible = np.finfo(self.parameters.dtype).tiny * 1e13
        for values in (self.parameters, self.optimizer_state):
            values[(np.abs(values) < negligible) & (values != 0.0)] = 0.0
