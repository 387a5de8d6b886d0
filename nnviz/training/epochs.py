"""Epochs: shuffle, step through the batches, measure.

The loop only keeps logits. They become metrics afterwards, for a whole chunk of epochs
in a few NumPy calls, which gives the same numbers as measuring after each epoch.
"""

import math
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from time import perf_counter

import numpy as np

from nnviz.arrays import Floats, Ints, read_only
from nnviz.nn.optimizers import Rate
from nnviz.training.batches import NO_BATCHES, BatchLog
from nnviz.training.checkpoint import Checkpoint
from nnviz.training.config import Training
from nnviz.training.history import Columns
from nnviz.training.metrics import Interrupt, SplitPredictor, never, score
from nnviz.training.problem import Problem
from nnviz.training.randomness import Purpose, Stream
from nnviz.training.stack import Stack
from nnviz.training.step import Learner

LONG_ORDER, MOST_BATCHES = 5000, 1000


@lru_cache(maxsize=2)
def _long_order(seed: int, epoch: int, points: int) -> Ints:
    """A long epoch is trained over many frames, which would each shuffle it anew."""
    return Stream(seed, Purpose.ORDER).at(epoch).permutation(points)


def chunk_epochs(problem: Problem, training: Training) -> int:
    """How many epochs make a few milliseconds of work: a power of two, up to 64."""
    if training.optimizer.second_order:
        return 1
    points = max(problem.data.size, 1)
    return int(2 ** min(max(math.floor(math.log2(5e6 / (points * problem.network.size))), 0), 6))


@dataclass(frozen=True, eq=False)
class EpochChunk:
    """A few epochs of one run that were trained in one go, with their checkpoints and measurements."""

    end: Checkpoint
    kept: list[Checkpoint]  # along the way
    measured: Columns  # for each epoch that was completed
    batch_losses: Floats  # two rows: where each step began, in epochs, and its batch's loss


class Epochs:
    """The training loop, which takes a stack of runs on from their checkpoints, chunk by chunk."""

    def __init__(self, stack: Stack, interrupt: Interrupt = never) -> None:
        self.stack, self.learner = stack, Learner(stack, interrupt)
        problem, start = stack.problem, stack.start
        self._points, self._batch_size = len(problem.data.train), problem.batch_size(start.training)
        self._epoch, self._batch, self._seen = start.epoch, start.batch, start.seen
        self._squares = np.zeros_like(self.learner.parameters)
        if start.seen:
            self._squares += stack.joined([np.asarray(each.squares) for each in stack.starts])
        self._orders = [Stream(each.config.seed, Purpose.ORDER) for each in stack.problems]
        self._predictors = {
            split: SplitPredictor(stack, self.learner.parameters, split, interrupt) for split in problem.data.splits
        }
        self._all_predicted, self._all_starts = False, problem.batch_starts(start.training)

    def order(self) -> Ints:
        """The training points in this epoch's order. A full batch has no need to shuffle."""
        if self._batch_size == self._points and not self._seen:
            return self.stack.rows([np.arange(self._points)] * len(self._orders))
        epoch = self._epoch * self.stack.start.training.shuffle
        if self._points > LONG_ORDER:
            return self.stack.rows([_long_order(each.config.seed, epoch, self._points) for each in self.stack.problems])
        return self.stack.rows([stream.at(epoch).permutation(self._points) for stream in self._orders])

    def _starts(self) -> range:
        if self._seen:
            return self.stack.problem.batch_starts(self.stack.start.training, self._seen)
        return self._all_starts

    def next_rows(self) -> Ints:
        return self.order()[..., self._seen : next(iter(self._starts()[1:]), self._points)]

    def train(
        self, epochs: int, until_step: float = math.inf, deadline: float = math.inf, spacing: int = 0
    ) -> list[EpochChunk]:
        """Completes `epochs` epochs, or ends early at a step count or a time.

        With `spacing`, it keeps a checkpoint at each multiple of that many epochs.
        """
        stack, learner, first = self.stack, self.learner, self._epoch
        whole = self._batch_size == self._points and not self._seen and not learner.dropout
        shape, dtype = stack.targets.shape[:-1], stack.problem.dtype
        on_train = np.empty((epochs + 1, *shape, self._points), dtype)  # [0] is before the chunk
        held_out = {
            name: np.empty((epochs, *shape, len(stack.problem.data.splits[name])), dtype)
            for name in stack.problem.data.held_out
        }
        squares = np.empty((epochs, *learner.parameters.shape), dtype)
        # A stack saves itself the time: a replay can find any batch's loss.
        log = BatchLog(stack.problem, epochs * self._points) if stack.alone and not whole else None
        numbers, kept = [], []
        for done in range(epochs):
            rates = [start.rate(self._epoch) for start in stack.starts]
            if whole:
                self._whole_batch(stack.numbers(rates), on_train, done, squares[done])
            elif self._batches(stack.numbers(rates), log, squares[done], until_step, deadline if epochs == 1 else None):
                self._predictors["train"](on_train[done + 1])
            else:
                break
            for name, logits in held_out.items():
                self._predictors[name](logits[done])
            numbers.append([*rates, learner.optimizer.damping(learner.optimizer_state)])
            self._epoch += 1
            if spacing and self._epoch % spacing == 0:
                kept.append(self._checkpoints())
            if learner.step >= until_step or perf_counter() >= deadline:
                break
        done, chunks = len(numbers), []
        passed, settings = np.arange(first, self._epoch), np.reshape(numbers, (done, len(stack.starts) + 1)).T
        by_run = {name: stack.each(logits[:done], 1) for name, logits in held_out.items()}
        by_run["train"] = stack.each(on_train[0 if whole else 1 : done + 1], 1)
        sizes = stack.each(self._sizes(squares[:done]), 2)
        for run, (problem, end) in enumerate(zip(stack.problems, self._checkpoints(), strict=True)):
            scores = score(problem, learner.loss_function, {name: logits[run] for name, logits in by_run.items()})
            if whole:
                # Each step saw the loss that the epoch before it had left.
                batch_losses = np.array([passed, scores["train_loss"][:-1]])
                scores = {key: values[len(values) - done :] for key, values in scores.items()}
            else:
                batch_losses = log.losses(learner.loss_function) if log else NO_BATCHES
            measured = Columns.gather(passed + 1, scores, settings[run], settings[-1], sizes[run])
            chunks.append(EpochChunk(end, [each[run] for each in kept], measured, batch_losses))
        return chunks

    def _whole_batch(self, rate: Rate, on_train: Floats, done: int, squares: Floats) -> None:
        """The forward pass that measures one full-batch epoch is also the one that the next learns from."""
        learner = self.learner
        if not done:
            on_train[0] = learner.network.logits if self._all_predicted else learner.predict(None)
        learner.differentiate(self.stack.targets)
        learner.update(rate)
        np.square(learner.gradient, out=squares)
        on_train[done + 1] = learner.predict(None)
        self._all_predicted = True

    def _batches(
        self, rate: Rate, log: BatchLog | None, mean_squares: Floats, until_step: float, deadline: float | None
    ) -> bool:
        """Steps through the rest of this epoch, and says whether it got to the end."""
        learner, squares, points = self.learner, self._squares, self._points
        seen, starts = self._seen, self._starts()
        # Only so much of a long epoch is prepared, since a deadline will cut it short anyway.
        bounds = [start - seen for start in starts[: MOST_BATCHES + 1]]
        if len(starts) <= MOST_BATCHES:
            bounds.append(points - seen)
        order = self.order()[..., seen : seen + bounds[-1]]
        targets = self.stack.targets_at(order)
        logits = log.open_epoch(targets) if log else None
        first = learner.step
        for start, stop in pairwise(bounds):
            predicted = learner.train_step(order[..., start:stop], targets[..., start:stop], rate)
            if logits is not None:
                logits[:, start:stop] = predicted
            squares += np.square(learner.gradient, out=learner.gradient)  # in place: the step is done with it
            if learner.step >= until_step or (deadline is not None and self._is_late(deadline)):
                break
        taken = learner.step - first
        if log:
            log.close_epoch(self._epoch + seen / points, bounds[: taken + 1])
        self._batch += taken
        self._seen += bounds[taken]
        if self._seen < points:
            return False
        np.divide(squares, self._batch, out=mean_squares)
        squares.fill(0.0)
        self._batch = self._seen = 0
        return True

    def _is_late(self, deadline: float) -> bool:
        """Asked after each step only where one epoch may be long."""
        self.learner.interrupt()
        return perf_counter() >= deadline

    def _sizes(self, squares: Floats) -> Floats:
        """The length of each layer's weight gradient, as a root mean square over each epoch's batches."""
        return np.sqrt(
            [weights.sum(-1).sum(-1) for weights, _ in self.stack.problem.network.weights_and_biases(squares)]
        )

    def _checkpoints(self) -> list[Checkpoint]:
        stack, learner = self.stack, self.learner
        arrays = (stack.each(learner.parameters), stack.each(learner.optimizer_state, 1), stack.each(self._squares))
        return [
            Checkpoint(
                start.problem,
                start.training,
                read_only(parameters.copy()),
                read_only(state.copy()),
                updates=learner.updates,
                step=learner.step,
                epoch=self._epoch,
                batch=self._batch,
                seen=self._seen,
                squares=read_only(squares.copy()) if self._seen else None,
                schedule_start=start.schedule_start,
                changes=start.changes,
            )
            for start, parameters, state, squares in zip(stack.starts, *arrays, strict=True)
        ]


def alone(checkpoint: Checkpoint, interrupt: Interrupt = never) -> Epochs:
    return Epochs(Stack([checkpoint]), interrupt)


def next_gradient(checkpoint: Checkpoint, rows: Ints | None = None, interrupt: Interrupt = never) -> Learner:
    """A learner that has made both passes of the step that follows `checkpoint`, but not its update."""
    epochs = alone(checkpoint, interrupt)
    rows = epochs.next_rows() if rows is None else rows
    epochs.learner.predict(rows)
    epochs.learner.differentiate(checkpoint.problem.train_targets[:, rows])
    return epochs.learner


def next_step(checkpoint: Checkpoint, rows: Ints | None = None, interrupt: Interrupt = never) -> Learner:
    """A learner that has just taken the step that follows `checkpoint`, with all its workings in place."""
    learner = next_gradient(checkpoint, rows, interrupt)
    learner.update(checkpoint.rate(checkpoint.epoch))
    return learner
