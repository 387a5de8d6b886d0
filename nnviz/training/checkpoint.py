"""A moment of a run, and the changes that a user can make at one."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from nnviz.arrays import Floats, read_only
from nnviz.training.config import Training
from nnviz.training.problem import Problem

UNPLANNED_EPOCHS = 1000


@dataclass(frozen=True, eq=False)
class Checkpoint:
    """All that training needs in order to go on from here, bit for bit."""

    training: Training  # the settings in force
    parameters: Floats
    memory: Floats  # the optimizer's, one row per array that it remembers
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
        return cls(training, parameters, _empty_memory(training, parameters))

    def rate(self, epoch: int) -> float:
        """The learning rate of the steps that follow `epoch` completed epochs."""
        stop, start = self.training.stop_epoch, self.schedule_start
        planned = stop - start if stop != "never" and stop > start else UNPLANNED_EPOCHS
        return self.training.learning_rate * self.training.schedule.share(epoch - start, planned)

    @property
    def nbytes(self) -> int:
        return self.parameters.nbytes + self.memory.nbytes


def _empty_memory(training: Training, parameters: Floats) -> Floats:
    return read_only(np.zeros((len(training.optimizer.remembers), *parameters.shape), parameters.dtype))


@dataclass(frozen=True)
class Change:
    """Something that the user did, between two steps."""

    step: int
    position: float  # in epochs

    def applied_to(self, checkpoint: Checkpoint) -> Checkpoint:
        return replace(checkpoint, changes=checkpoint.changes + 1)


@dataclass(frozen=True)
class NewSettings(Change):
    before: Training
    after: Training

    def applied_to(self, checkpoint: Checkpoint) -> Checkpoint:
        changed = replace(super().applied_to(checkpoint), training=self.after)
        if type(self.after.optimizer) is not type(self.before.optimizer):
            changed = replace(changed, memory=_empty_memory(self.after, changed.parameters), updates=0)
        if type(self.after.schedule) is not type(self.before.schedule):
            changed = replace(changed, schedule_start=changed.epoch)
        return changed


@dataclass(frozen=True)
class NewValue(Change):
    """One weight or bias, set by hand."""

    index: int  # in the flat vector
    value: float

    def applied_to(self, checkpoint: Checkpoint) -> Checkpoint:
        parameters = checkpoint.parameters.copy()
        parameters[self.index] = self.value
        return replace(super().applied_to(checkpoint), parameters=read_only(parameters))
