"""Training in progress: it gathers stretches, keeps checkpoints, and finds the exact epoch of a halt."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from nnviz.arrays import Array, Floats
from nnviz.nn.heads import StepHead
from nnviz.training.checkpoint import Checkpoint
from nnviz.training.epochs import Epochs, Stretch, stretch_length
from nnviz.training.history import History
from nnviz.training.metrics import Interrupt
from nnviz.training.problem import Problem

MAX_CHECKPOINTS = 1024
CHECKPOINT_BYTES = 48 * 2**20
RECENT_STEPS = 2000  # whose batch losses are kept
RUNAWAY = 1e5  # a loss this many times the first one has diverged, though it is still finite

Halt = Literal["epoch", "loss", "diverged"]


class Progress:
    def __init__(
        self,
        problem: Problem,
        latest: Checkpoint,
        history: History,
        checkpoints: Sequence[Checkpoint],
        batch_losses: Floats,
        interrupt: Interrupt,
    ) -> None:
        self.latest, self.checkpoints, self.batch_losses = latest, list(checkpoints), batch_losses
        self.halt: Halt | None = None
        self._problem, self._history, self._interrupt = problem, history, interrupt
        self._epochs, self._length = Epochs(problem, latest, interrupt), stretch_length(problem)
        self._rows = [history.rows[:, -1:]]
        self._runaway = RUNAWAY * max(1.0, history["train_loss"][0])

    def train_stretch(self, last_epoch: float, last_step: float, deadline: float) -> None:
        epoch, stop = self.latest.epoch, self.latest.training.stop_epoch
        if stop != "never" and stop > epoch:
            last_epoch = min(last_epoch, stop)
        count = int(min(self._length - epoch % self._length, last_epoch - epoch))
        stretch = self._epochs.train(count, last_step, deadline)
        halt = self._halt_in(stretch)
        if halt and count > 1:
            # Go over the stretch again an epoch at a time, to find where in it the halt lies.
            self._epochs, self._length = Epochs(self._problem, self.latest, self._interrupt), 1
            return
        self.halt = halt or ("epoch" if epoch != stop == stretch.end.epoch else None)
        if halt != "diverged":
            self._accept(stretch)

    def _halt_in(self, stretch: Stretch) -> Halt | None:
        losses, end = stretch.rows[1], stretch.end
        sound = (losses < self._runaway).all() and np.isfinite(stretch.batch_losses).all()
        if not (sound and end.finite):
            return "diverged"
        target = end.training.stop_loss
        if target == "never":
            return None
        # Only falling through the target halts, so that training can go on afterwards.
        reached = self._reached(np.hstack([self._rows[-1][:, -1:], stretch.rows]), target)
        reached[0] &= self.latest.epoch > 0
        return "loss" if (reached[1:] & ~reached[:-1]).any() else None

    def _reached(self, rows: Floats, target: float) -> Array:
        """A perceptron's loss is also 0 when its weights are, so it must be right about every point as well."""
        reached: Array = rows[1] <= target
        return reached & (rows[3] == 1) if isinstance(self._epochs.learner.head, StepHead) else reached

    def _accept(self, stretch: Stretch) -> None:
        self.latest = end = stretch.end
        self.batch_losses = np.hstack([self.batch_losses, stretch.batch_losses])[:, -RECENT_STEPS:]
        if stretch.rows.size:
            self._rows.append(stretch.rows)
        # Checkpoints stay evenly spaced: when the budget is full, the spacing doubles.
        room = min(MAX_CHECKPOINTS, max(CHECKPOINT_BYTES // end.nbytes, 2))
        spacing = max(self._length, 1 << (end.epoch // room).bit_length())
        if not end.seen and end.epoch % spacing == 0:
            self.checkpoints.append(end)
            if len(self.checkpoints) > room:
                self.checkpoints = [kept for kept in self.checkpoints if kept.epoch % spacing == 0]

    def history(self) -> History:
        return self._history.extended(np.hstack(self._rows)[:, 1:])
