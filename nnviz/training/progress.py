"""Training in progress: it gathers chunks, keeps checkpoints, and finds the exact epoch of a halt."""

import math
from collections.abc import Sequence
from time import perf_counter
from typing import Literal

import numpy as np

from nnviz.arrays import Array, Floats
from nnviz.nn.losses import PerceptronLoss
from nnviz.training.checkpoint import Checkpoint
from nnviz.training.epochs import EpochChunk, Epochs, chunk_epochs
from nnviz.training.history import Columns, History
from nnviz.training.metrics import Interrupt
from nnviz.training.stack import Stack

MAX_CHECKPOINTS = 2048
CHECKPOINT_BYTES = 48 * 2**20
QUICK_REPLAY = 64  # steps, which take about a millisecond in a small network
RECENT_STEPS = 2000  # whose batch losses are kept
RUNAWAY = 1e5  # a loss this many times the first one has diverged, though it is still finite

Halt = Literal["epoch", "loss", "diverged"]


class Progress:
    """The checkpoints and measurements of one run while it trains. The checkpoints may take `budget` bytes."""

    def __init__(
        self,
        latest: Checkpoint,
        history: History,
        checkpoints: Sequence[Checkpoint],
        batch_losses: Floats,
        budget: int,
    ) -> None:
        problem = latest.problem
        self.latest, self.checkpoints = latest, list(checkpoints)
        self.halt: Halt | None = None
        self.length = chunk_epochs(problem, latest.training)
        self.batch_losses, self._history = batch_losses, history
        self._added: list[Columns] = []
        self._runaway = RUNAWAY * max(1.0, history["train_loss"][0])
        self._room = min(MAX_CHECKPOINTS, max(budget // latest.nbytes, 2))
        batches = len(problem.batch_starts(latest.training))
        self._quick = min(self.length, 1 << (QUICK_REPLAY // batches // 2).bit_length())

    def next_chunk(self, last_epoch: float) -> int:
        """Its number of epochs."""
        epoch, stop = self.latest.epoch, self.latest.training.stop_epoch
        if stop != "never" and stop > epoch:
            last_epoch = min(last_epoch, stop)
        return int(min(self.length - epoch % self.length, last_epoch - epoch))

    @property
    def spacing(self) -> int:
        """Checkpoints are close at first, where the weights move fast. The spacing doubles when the budget is full."""
        epoch = self.latest.epoch | (self.length - 1)  # the same for a whole chunk, wherever it is entered
        return max(min(self._quick, 2 << (epoch // 64).bit_length()), 1 << (epoch // self._room).bit_length())

    def halt_in(self, chunk: EpochChunk) -> Halt | None:
        losses, end = chunk.measured["train_loss"], chunk.end
        sound = (losses < self._runaway).all() and np.isfinite(chunk.batch_losses).all()
        if not (sound and end.finite):
            return "diverged"
        target = end.training.stop_loss
        if target == "never":
            return None
        # Only falling through the target halts, so that training can go on afterwards.
        newest = self._added[-1] if self._added else self._history
        before = self.latest.epoch > 0 and self._reached(newest, target, slice(-1, None)).item()
        reached = np.append(before, self._reached(chunk.measured, target, slice(None)))
        return "loss" if (reached[1:] & ~reached[:-1]).any() else None

    def _reached(self, measured: Columns, target: float, epochs: slice) -> Array:
        """A perceptron's loss is also 0 when its weights are, so it must be right about every point as well."""
        reached: Array = measured["train_loss"][epochs] <= target
        if isinstance(self.latest.problem.loss_function(self.latest.training), PerceptronLoss):
            reached &= measured["train_accuracy"][epochs] == 1
        return reached

    def accept(self, chunk: EpochChunk, halt: Halt | None) -> None:
        end = chunk.end
        self.halt = halt or ("epoch" if self.latest.epoch != end.training.stop_epoch == end.epoch else None)
        if halt == "diverged":
            return
        self.latest = end
        # The record has no gaps: it ends at the latest step, or is empty.
        recorded = [self.batch_losses] * bool(chunk.batch_losses.size) + [chunk.batch_losses]
        self.batch_losses = np.hstack(recorded)[:, -RECENT_STEPS:]
        if len(chunk.measured["epoch"]):
            self._added.append(chunk.measured)
        self.checkpoints += chunk.kept
        if len(self.checkpoints) > self._room:
            spacing = 1 << (end.epoch // self._room).bit_length()
            self.checkpoints = [kept for kept in self.checkpoints if kept.epoch % spacing == 0]

    def history(self) -> History:
        return self._history.extended(self._added)


def train(runs: Sequence[Progress], last_epoch: float, last_step: float, deadline: float, interrupt: Interrupt) -> None:
    """Trains runs with one stack key as a stack, which each leaves when it halts."""
    epochs, runs = None, [run for run in runs if not run.latest.problem.empty]
    while runs and runs[0].latest.epoch < last_epoch and runs[0].latest.step < last_step:
        epochs = epochs or Epochs(Stack([run.latest for run in runs]), interrupt)
        count = min(run.next_chunk(last_epoch) for run in runs)
        interrupt()
        for run, chunk in zip(runs, epochs.train(count, last_step, deadline, runs[0].spacing), strict=True):
            if (halt := run.halt_in(chunk)) and count > 1:
                # Go over the chunk again an epoch at a time, to find where in it the halt lies.
                run.length = 1
                train([run], last_epoch, chunk.end.step, math.inf, interrupt)
            else:
                run.accept(chunk, halt)
            if halt or run.halt:
                epochs = None
        runs = [run for run in runs if not run.halt]
        if perf_counter() >= deadline:
            break
