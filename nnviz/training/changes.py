"""What a user can do to a run between two of its steps."""

from dataclasses import dataclass, replace

import numpy as np

from nnviz.arrays import read_only
from nnviz.training.checkpoint import Checkpoint, empty_memory
from nnviz.training.config import Training
from nnviz.training.epochs import next_step
from nnviz.training.problem import Problem


@dataclass(frozen=True)
class Change:
    """Something that the user did, between two steps."""

    step: int
    position: float  # in epochs

    def applied_to(self, checkpoint: Checkpoint, problem: Problem) -> Checkpoint:
        return replace(checkpoint, changes=checkpoint.changes + 1)


@dataclass(frozen=True)
class NewSettings(Change):
    before: Training
    after: Training

    def applied_to(self, checkpoint: Checkpoint, problem: Problem) -> Checkpoint:
        changed = replace(super().applied_to(checkpoint, problem), training=self.after)
        if type(self.after.optimizer) is not type(self.before.optimizer):
            changed = replace(changed, memory=empty_memory(self.after, changed.parameters), updates=0)
        if type(self.after.schedule) is not type(self.before.schedule):
            changed = replace(changed, schedule_start=changed.epoch)
        return changed


@dataclass(frozen=True)
class NewValue(Change):
    """One weight or bias, set by hand."""

    index: int  # in the flat vector
    value: float

    def applied_to(self, checkpoint: Checkpoint, problem: Problem) -> Checkpoint:
        parameters = checkpoint.parameters.copy()
        parameters[self.index] = self.value
        return replace(super().applied_to(checkpoint, problem), parameters=read_only(parameters))


@dataclass(frozen=True)
class ExtraStep(Change):
    """A step on one training point that the user picked. The epoch's own batches still follow."""

    row: int

    def applied_to(self, checkpoint: Checkpoint, problem: Problem) -> Checkpoint:
        learner = next_step(problem, checkpoint, np.array([self.row]))
        return replace(
            super().applied_to(checkpoint, problem),
            parameters=read_only(learner.parameters),
            memory=read_only(learner.memory),
            updates=learner.updates,
        )
