"""The loss of each batch, as its step saw it."""

import numpy as np

from nnviz.arrays import Floats, read_only
from nnviz.nn.losses import Loss
from nnviz.training.problem import Problem

NO_BATCHES = read_only(np.empty((2, 0)))


class BatchLog:
    """A record of the logits and targets of some epochs' batches, from which all their losses are found at once."""

    def __init__(self, problem: Problem, room: int) -> None:
        outputs, self._points = problem.train_targets.shape
        self._logits, self._targets = np.empty((2, outputs, room), problem.dtype)
        self._filled = 0
        self._starts: list[int] = []
        self._first_position = 0.0

    def open_epoch(self, targets: Floats) -> Floats:
        """Room for the logits that go with these targets."""
        place = slice(self._filled, self._filled + targets.shape[1])
        self._targets[:, place] = targets
        logits: Floats = self._logits[:, place]
        return logits

    def close_epoch(self, position: float, bounds: list[int]) -> None:
        """`bounds` are where its batches began, and where the last ended."""
        if not self._filled:
            self._first_position = position
        self._starts += [self._filled + start for start in bounds[:-1]]
        self._filled += bounds[-1]

    def losses(self, loss_function: Loss) -> Floats:
        """Two rows: where each step began, in epochs, and its batch's loss."""
        each = loss_function.losses(self._logits[:, : self._filled], self._targets[:, : self._filled])
        bounds = np.array([*self._starts, self._filled])
        starts = bounds[:-1]
        positions = self._first_position + starts / self._points
        return np.array([positions, np.add.reduceat(each, starts) / (bounds[1:] - starts)])
