"""What a user can do to a run between two of its steps."""

from dataclasses import dataclass, field, replace

import numpy as np

from nnviz.arrays import read_only
from nnviz.data.sketch import Sketch
from nnviz.training.checkpoint import Checkpoint, empty_state
from nnviz.training.config import Training
from nnviz.training.epochs import next_step


@dataclass(frozen=True, eq=False)
class Change:
    """Something that the user did, between two steps."""

    step: int
    position: float  # in epochs
    scheduled: bool = field(default=False, kw_only=True)  # an experiment or a lesson made it, in the user's place

    def applied_to(self, checkpoint: Checkpoint) -> Checkpoint:
        return replace(checkpoint, changes=checkpoint.changes + 1)


@dataclass(frozen=True, eq=False)
class NewSettings(Change):
    """A change of the training settings."""

    before: Training
    after: Training

    def applied_to(self, checkpoint: Checkpoint) -> Checkpoint:
        changed = replace(super().applied_to(checkpoint), training=self.after)
        if type(self.after.optimizer) is not type(self.before.optimizer):
            changed = replace(changed, optimizer_state=empty_state(self.after, changed.parameters), updates=0)
        if type(self.after.schedule) is not type(self.before.schedule):
            changed = replace(changed, schedule_start=changed.epoch)
        return changed


@dataclass(frozen=True, eq=False)
class NewValue(Change):
    """One weight or bias, set by hand."""

    index: int  # in the flat vector
    value: float

    def applied_to(self, checkpoint: Checkpoint) -> Checkpoint:
        parameters = checkpoint.parameters.copy()
        parameters[self.index] = self.value
        return replace(super().applied_to(checkpoint), parameters=read_only(parameters))


@dataclass(frozen=True, eq=False)
class ExtraStep(Change):
    """A step on one training point that the user picked. The epoch's own batches still follow."""

    row: int

    def applied_to(self, checkpoint: Checkpoint) -> Checkpoint:
        learner = next_step(checkpoint, np.array([self.row]))
        return replace(
            super().applied_to(checkpoint),
            parameters=read_only(learner.parameters),
            optimizer_state=read_only(learner.optimizer_state),
            updates=learner.updates,
        )


@dataclass(frozen=True, eq=False)
class NewSketch(Change):
    """A change of the drawn points. It comes between two epochs, since it changes what an epoch is."""

    sketch: Sketch | None
    stroke: int  # the same for all the changes that one movement of the pen made

    def applied_to(self, checkpoint: Checkpoint) -> Checkpoint:
        return replace(super().applied_to(checkpoint), problem=checkpoint.problem.with_sketch(self.sketch))
