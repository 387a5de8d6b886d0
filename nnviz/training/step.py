"""One step of learning: forward, backward, update."""

from collections.abc import Sequence

import numpy as np

from nnviz.arrays import Floats, Ints
from nnviz.nn.hessian import add_hessian, chunk_length
from nnviz.nn.optimizers import Rate
from nnviz.nn.penalties import Penalty
from nnviz.nn.propagation import BoundNetwork
from nnviz.training.metrics import Interrupt, never
from nnviz.training.randomness import Purpose, Stream
from nnviz.training.stack import Stack

FLUSH_EVERY = 256


class Learner:
    """A working copy of parameters and optimizer state, which steps change in place.

    It is also the optimizer's objective: the mean loss of the batch in hand, plus the penalty.
    """

    def train_step(self, rows: Ints, targets: Floats, rate: Rate) -> Floats:
        """One whole step on the training points `rows`. It returns the logits from before the update.

        Arrays have a row for each neuron and a column for each sample. The logits are the last layer's weighted sums.
        """
        a = self._load_batch(rows)
        self.targets = targets
        network = self.network

        # 1. The forward pass: each layer's output is the next one's input.
        for layer in network.layers:
            a = layer.forward(a)

        # 2. ∂L/∂z of the logits, which the network has kept. L is the mean of the samples' losses, so each sample's
        # gradient is divided by the batch size here, once.
        grad = network.loss_gradient(self.loss_function, targets)

        # 3. The backward pass: each layer hands ∂L/∂input to the one before, and writes its parameters' gradient to
        # a view of self.gradient.
        for layer in reversed(network.layers):
            grad = layer.backward(grad)
        self._penalty.add_gradient(self.parameters, self.gradient)

        # 4. The update: the optimizer turns self.gradient into a change of self.parameters.
        self.update(rate)
        return a

    def __init__(self, stack: Stack, interrupt: Interrupt = never) -> None:
        problem, starts, training = stack.problem, stack.starts, stack.start.training
        self.problem, self.loss_function, self.optimizer = problem, problem.loss_function(training), training.optimizer
        self.parameters = stack.joined([start.parameters for start in starts]).copy()
        self.optimizer_state = stack.joined([start.optimizer_state for start in starts], axis=1).copy()
        self.gradient, self.change = np.empty_like(self.parameters), np.empty_like(self.parameters)
        self.step, self.updates, self.interrupt = stack.start.step, stack.start.updates, interrupt
        self.dropout = training.dropout if problem.network.activations else 0.0
        self._with_dropout = problem.network.with_dropout(self.dropout)
        self._stack, self._state_rows, self._prunes = stack, list(self.optimizer_state), training.l1_prunes
        l1, l2 = (stack.numbers([getattr(start.training, name) for start in starts]) for name in ("l1", "l2"))
        self._penalty = Penalty(problem.network, l1, l2, problem.dtype)
        self._dropout_streams = [Stream(each.config.seed, Purpose.DROPOUT) for each in stack.problems if self.dropout]
        # One run copies a batch's points fastest as rows. A stack's product is faster with them as columns.
        self._inputs: Floats = stack.inputs if stack.alone else np.hstack(list(stack.inputs.mT)).copy()
        self._axis = 0 if stack.alone else 1
        self._by_batch_size: dict[int, tuple[Floats, Floats, BoundNetwork]] = {}

    def predict(self, rows: Ints | None) -> Floats:
        """Part 1 of a step alone, on these training points or on all of them. It returns the logits."""
        inputs = self._load_batch(rows)
        return self.network.forward(inputs)

    def differentiate(self, targets: Floats) -> None:
        """Parts 2 and 3 of a step alone, for the batch that was predicted last."""
        self.targets = targets
        self.network.backward(self.network.loss_gradient(self.loss_function, targets))
        self._penalty.add_gradient(self.parameters, self.gradient)

    def update(self, rate: Rate) -> None:
        """Part 4 of a step: w ← w + Δw, where the optimizer chooses the change Δw."""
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

    def again(self, parameters: Floats, points: slice = slice(None)) -> BoundNetwork:
        """The batch's forward pass once more, under these parameters and with the same neurons dropped."""
        inputs = self.inputs[:, points].astype(parameters.dtype, copy=False)
        network = BoundNetwork(self._with_dropout, parameters, inputs.shape[1])
        for mask, drawn in zip(network.masks, self.network.masks, strict=True):
            mask[...] = drawn[:, points]
        network.forward(inputs)
        return network

    def loss(self, parameters: Floats) -> float:
        self.interrupt()
        losses = self.loss_function.losses(self.again(parameters).logits, self.targets)
        return float(losses.mean(dtype=float)) + self._penalty.value(parameters)

    def hessian(self, gauss_newton: bool = False) -> Floats:
        network, count = self.problem.network, self.network.count
        total, length = np.zeros((network.size, network.size), self.problem.dtype), chunk_length(network)
        for points in (slice(start, start + length) for start in range(0, count, length)):
            self.interrupt()
            bound, targets = self.again(self.parameters, points), self.targets[:, points]
            bound.backward(bound.loss_gradient(self.loss_function, targets))
            add_hessian(network, bound, self.loss_function, targets, not gauss_newton, total)
        total /= count
        self._penalty.add_curvature(total)
        return total

    def blocks(self) -> Sequence[int]:
        return self.problem.network.offsets

    def _load_batch(self, rows: Ints | None) -> Floats:
        """Returns these points' inputs, and makes `self.network` ready for them, with new dropout masks."""
        count = self._stack.inputs.shape[-2] if rows is None else rows.shape[-1]
        batch, self.inputs, self.network = self._by_batch_size.get(count) or self._bind(count)
        if rows is None:
            self.inputs = self._stack.inputs.mT
        else:
            self._inputs.take(rows, self._axis, batch, "clip")  # "clip" spares a copy; the rows are in range
        if self.dropout:
            self._draw_masks()
        return self.inputs

    def _bind(self, count: int) -> tuple[Floats, Floats, BoundNetwork]:
        """Room to copy a batch into, the same as the first layer reads it, and the layers for a batch of this size."""
        batch = self._inputs.take(np.zeros((*self.parameters.shape[:-1], count), int), self._axis)
        network = BoundNetwork(self._with_dropout, self.parameters, count, self.gradient)
        self._by_batch_size[count] = batch, batch.swapaxes(0, 1), network
        return self._by_batch_size[count]

    def _draw_masks(self) -> None:
        for run, stream in enumerate(self._dropout_streams):
            random = stream.at(self.step)
            for layer in self.network.dropouts:
                layer.draw(random, None if self._stack.alone else run)

    def _flush(self) -> None:
        """A dead neuron's numbers decay until they are denormal, which slows processors severalfold."""
        negligible = np.finfo(self.parameters.dtype).tiny * 1e13
        for values in (self.parameters, self.optimizer_state):
            values[(np.abs(values) < negligible) & (values != 0.0)] = 0.0
