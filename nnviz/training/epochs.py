"""Epochs: shuffle, step through the batches, measure.

The loop only keeps logits. They become losses and accuracies afterwards, for a whole stretch of epochs
in a few NumPy calls, which gives the same numbers as measuring after each epoch.
"""

import math
from dataclasses import dataclass, replace
from time import perf_counter

import numpy as np

from nnviz.arrays import Floats, Ints, read_only
from nnviz.training.checkpoint import Checkpoint
from nnviz.training.metrics import Interrupt, Predictor, never, score
from nnviz.training.problem import Problem
from nnviz.training.randomness import Purpose, Stream
from nnviz.training.step import Learner


def stretch_length(problem: Problem) -> int:
    """How many epochs make a few milliseconds of work: a power of two, up to 64."""
    points = len(problem.data.train) + len(problem.data.test)
    return int(2 ** np.clip(math.floor(math.log2(5e6 / (points * problem.network.size))), 0, 6))


@dataclass(frozen=True, eq=False)
class Stretch:
    end: Checkpoint
    rows: Floats  # history's columns by completed epochs
    batch_losses: Floats  # two rows: where each step began, in epochs, and its batch's loss


class Epochs:
    """Trains on from a checkpoint, stretch by stretch."""

    def __init__(self, problem: Problem, start: Checkpoint, interrupt: Interrupt = never) -> None:
        self.problem, self.last, self.learner = problem, start, Learner(problem, start)
        self._points, self._batch_size = len(problem.data.train), problem.batch_size(start.training)
        self._epoch, self._batch, self._seen = start.epoch, start.batch, start.seen
        self._squares = np.zeros_like(start.parameters) if start.squares is None else start.squares.copy()
        self._orders = Stream(problem.config.seed, Purpose.ORDER)
        self._on_train, self._on_test = (
            Predictor(problem.network, self.learner.parameters, split.inputs, interrupt)
            for split in (problem.data.train, problem.data.test)
        )
        self._all_predicted = False

    def order(self) -> Ints:
        """The training points in this epoch's order. A full batch has no need to shuffle."""
        if self._batch_size == self._points and not self._seen:
            return np.arange(self._points)
        return self._orders.at(self._epoch).permutation(self._points)

    def next_rows(self) -> Ints:
        return self.order()[self._seen : self._seen + self._batch_size]

    def train(self, epochs: int, until_step: float = math.inf, deadline: float = math.inf) -> Stretch:
        """Completes `epochs` epochs, or ends early at a step count or a time."""
        problem, first = self.problem, self._epoch
        whole = self._batch_size == self._points and not self._seen and not self.learner.dropout
        outputs, tests = problem.network.widths[-1], len(problem.data.test)
        on_train = np.empty((epochs + 1, outputs, self._points), problem.dtype)  # [0] is before the stretch
        on_test = np.empty((epochs, outputs, tests), problem.dtype)
        squares = np.empty((epochs, problem.network.size), problem.dtype)
        batches = _Batches(problem, 0 if whole else epochs * self._points)
        rates: list[float] = []
        for done in range(epochs):
            rate = self.last.rate(self._epoch)
            if whole:
                self._whole_batch(rate, on_train, done, squares[done])
            elif self._batches(rate, batches, squares[done], until_step, deadline if epochs == 1 else math.inf):
                self._on_train(on_train[done + 1])
            else:
                break
            if tests:
                self._on_test(on_test[done])
            rates.append(rate)
            self._epoch += 1
            if self.learner.step >= until_step or perf_counter() >= deadline:
                break
        done, head = len(rates), self.learner.head
        train_loss, train_accuracy = score(problem, head, on_train[0 if whole else 1 : done + 1], test=False)
        test_loss, test_accuracy = score(problem, head, on_test[:done], test=True)
        numbers = np.arange(first, self._epoch)
        batch_losses = np.array([numbers, train_loss[:-1]]) if whole else batches.losses(self.learner)
        last = slice(len(train_loss) - done, None)
        measured = [numbers + 1, train_loss[last], test_loss, train_accuracy[last], test_accuracy, rates]
        return Stretch(self._checkpoint(), np.array(measured + self._sizes(squares[:done])), batch_losses)

    def _whole_batch(self, rate: float, on_train: Floats, done: int, squares: Floats) -> None:
        """The forward pass that measures one full-batch epoch is also the one that the next learns from."""
        learner = self.learner
        if not done:
            on_train[0] = learner.forward.logits if self._all_predicted else learner.predict(None)
        learner.learn(self.problem.train_targets, rate)
        np.square(learner.gradient, out=squares)
        on_train[done + 1] = learner.predict(None)
        self._all_predicted = True

    def _batches(self, rate: float, log: "_Batches", mean_squares: Floats, until_step: float, deadline: float) -> bool:
        """Steps through the rest of this epoch, and says whether it got to the end."""
        learner, squares, points = self.learner, self._squares, self._points
        order = self.order()[self._seen :]
        logits, targets = log.open_epoch(order)
        first, count = learner.step, 0
        for start in range(0, len(order), self._batch_size):
            count = start + self._batch_size
            logits[:, start:count] = learner.predict(order[start:count])
            learner.learn(targets[:, start:count], rate)
            squares += np.square(learner.gradient, out=learner.gradient)  # in place: the step is done with it
            if learner.step >= until_step or perf_counter() >= deadline:
                break
        count = min(count, len(order))
        log.close_epoch(self._epoch + self._seen / points, count, self._batch_size)
        self._batch += learner.step - first
        self._seen += count
        if self._seen < points:
            return False
        np.divide(squares, self._batch, out=mean_squares)
        squares.fill(0.0)
        self._batch = self._seen = 0
        return True

    def _sizes(self, squares: Floats) -> list[Floats]:
        """The length of each layer's weight gradient, as a root mean square over each epoch's batches."""
        return [np.sqrt(weights.sum(-1).sum(-1)) for weights, _ in self.problem.network.layers(squares)]

    def _checkpoint(self) -> Checkpoint:
        learner = self.learner
        self.last = replace(
            self.last,
            parameters=read_only(learner.parameters.copy()),
            memory=read_only(learner.memory.copy()),
            squares=read_only(self._squares.copy()) if self._seen else None,
            step=learner.step,
            updates=learner.updates,
            epoch=self._epoch,
            batch=self._batch,
            seen=self._seen,
        )
        return self.last


class _Batches:
    """The logits and targets of a stretch's batches, end to end."""

    def __init__(self, problem: Problem, room: int) -> None:
        self._all_targets = problem.train_targets
        self._logits, self._targets = np.empty((2, len(self._all_targets), room), problem.dtype)
        self._filled = 0
        self._starts: list[int] = []
        self._first_position = 0.0

    def open_epoch(self, order: Ints) -> tuple[Floats, Floats]:
        place = slice(self._filled, self._filled + len(order))
        self._targets[:, place] = self._all_targets.take(order, 1)
        return self._logits[:, place], self._targets[:, place]

    def close_epoch(self, position: float, count: int, batch_size: int) -> None:
        if not self._filled:
            self._first_position = position
        self._starts += range(self._filled, self._filled + count, batch_size)
        self._filled += count

    def losses(self, learner: Learner) -> Floats:
        each = learner.head.losses(self._logits[:, : self._filled], self._targets[:, : self._filled])
        bounds = np.array([*self._starts, self._filled])
        starts = bounds[:-1]
        positions = self._first_position + starts / self._all_targets.shape[1]
        return np.array([positions, np.add.reduceat(each, starts) / (bounds[1:] - starts)])


def next_step(problem: Problem, checkpoint: Checkpoint, rows: Ints | None = None) -> Learner:
    """A learner that has just taken the step that follows `checkpoint`, with all its workings in place."""
    epochs = Epochs(problem, checkpoint)
    rows = epochs.next_rows() if rows is None else rows
    epochs.learner.predict(rows)
    epochs.learner.learn(problem.train_targets[:, rows], checkpoint.rate(checkpoint.epoch))
    return epochs.learner
