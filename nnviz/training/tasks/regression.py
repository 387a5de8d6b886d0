"""Predicting an amount."""

from nnviz.arrays import Array, Floats
from nnviz.data.dataset import Split
from nnviz.data.source import Samples
from nnviz.errors import InputError
from nnviz.nn.losses import LinearSquaredError, Loss
from nnviz.training.tasks.classification import TANH_IS_UNFIT
from nnviz.training.tasks.task import Task


class Regression(Task):
    """Each sample has one number, which a linear output learns by squared error."""

    name = "regression"
    standardizes_targets = True

    @classmethod
    def output_count(cls, samples: Samples) -> int:
        return 1

    def targets(self, split: Split) -> Array:
        scaling = self.data.encoding.target
        return (scaling.apply(split.targets) if scaling else split.targets)[None]

    def loss_function(self, loss: str) -> Loss:
        if self.output == "step":
            raise InputError("A step output picks a class, but this data is a regression. Set network.output to auto.")
        if loss == "cross_entropy":
            raise InputError("Cross-entropy judges classes, but this data is a regression. Set training.loss to auto.")
        if self.output == "tanh":
            raise InputError(TANH_IS_UNFIT)
        return LinearSquaredError()

    def predictions(self, logits: Floats) -> Array:
        return self.in_own_units(logits[0])

    def in_own_units(self, outputs: Floats) -> Floats:
        scaling = self.data.encoding.target
        return scaling.undo(outputs) if scaling else outputs
