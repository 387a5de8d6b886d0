"""A moment of a run."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from nnviz.arrays import Floats, read_only
from nnviz.training.config import Training
from nnviz.training.problem import Problem

UNPLANNED_EPOCHS = 1000


@dataclass(frozen=True, eq=False)
class Checkpoint:
    """One moment of a run, with all that training needs in order to go on from there, bit for bit."""

    problem: Problem  # with the points in force
    training: Training  # the settings in force
    parameters: Floats
    optimizer_state: Floats  # one row for each of the optimizer's state_names
    updates: int = 0  # steps since the optimizer was chosen
    step: int = 0
    epoch: int = 0  # epochs completed
    batch: int = 0  # batches completed in the epoch under way
    seen: int = 0  # points in those batches
    squares: Floats | None = None  # the sum of those batches' squared gradients
    schedule_start: int = 0  # the epoch at which the schedule was chosen
    changes: int = 0  # how many of the run's changes it includes

    @classmethod
    def first(cls, problem: Problem) -> Self:
        training, parameters = problem.config.training, read_only(problem.start_parameters())
        return cls(problem, training, parameters, empty_state(training, parameters))

    def rate(self, epoch: int) -> float:
        """The learning rate of the steps that follow `epoch` completed epochs, if the optimizer has one."""
        if self.training.optimizer.second_order:
            return math.nan
        training, start = self.training, self.schedule_start
        return training.learning_rate * training.schedule.share(epoch - start, planned_epochs(training, start))

    @property
    def position(self) -> float:
        """The epoch, and the share of the next one that is done."""
        return self.epoch + (self.seen / len(self.problem.data.train) if self.seen else 0.0)

    @property
    def finite(self) -> bool:
        return bool(np.isfinite(self.parameters).all() and np.isfinite(self.optimizer_state).all())

    @property
    def nbytes(self) -> int:
        drawn = 4 * self.problem.data.train.inputs.nbytes if self.problem.earlier else 0
        return self.parameters.nbytes + self.optimizer_state.nbytes + drawn + 800  # and the objects that hold them


def planned_epochs(training: Training, start: int) -> int:
    """How long a schedule is that begins at this epoch and has no length of its own."""
    stop = training.stop_epoch
    return stop - start if stop != "never" and stop > start else UNPLANNED_EPOCHS


def empty_state(training: Training, parameters: Floats) -> Floats:
    return read_only(np.zeros((len(training.optimizer.state_names), *parameters.shape), parameters.dtype))
