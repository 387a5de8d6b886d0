"""Telling classes apart."""

import numpy as np

from nnviz.arrays import Array, Floats
from nnviz.data.dataset import Split
from nnviz.data.source import Samples
from nnviz.errors import InputError
from nnviz.nn import losses
from nnviz.training.tasks.task import Task

TANH_IS_UNFIT = "A tanh output tells two classes apart, by squared error. Set network.output to auto."


class Classification(Task):
    """Each sample belongs to one class. Two classes share one output, and more have an output each."""

    name = "classification"
    metrics = ("accuracy",)
    main_metric = "accuracy"

    @classmethod
    def output_count(cls, samples: Samples) -> int:
        return len(samples.classes) if len(samples.classes) > 2 else 1

    @classmethod
    def required_settings(cls, samples: Samples, output: str) -> dict[str, str]:
        return {"network.output": "auto"} if output == "tanh" and len(samples.classes) > 2 else {}

    def targets(self, split: Split) -> Array:
        one_hot = losses.targets_for(split.targets, self.output_count(self.data.samples))
        return np.where(one_hot, 1, -1) if self.output == "tanh" else one_hot

    def loss_function(self, loss: str) -> losses.Loss:
        binary = len(self.data.classes) == 2
        if self.output == "step":
            if loss != "auto":
                raise InputError("A step output learns by the perceptron rule alone. Set training.loss to auto.")
            return losses.PerceptronLoss()
        if self.output == "tanh":
            if not binary or loss == "cross_entropy":
                raise InputError(TANH_IS_UNFIT)
            return losses.TanhSquaredError()
        if loss == "squared_error":
            return losses.SigmoidSquaredError() if binary else losses.SoftmaxSquaredError()
        return losses.SigmoidCrossEntropy() if binary else losses.SoftmaxCrossEntropy()

    def measure(self, logits: Floats, split: Split) -> dict[str, Floats]:
        right = losses.predicted_class(logits) == split.targets.astype(np.int8)
        return {"accuracy": np.add.reduce(right, -1, np.int32) / len(split)}

    def predictions(self, logits: Floats) -> Array:
        return self.data.samples.labels[losses.predicted_class(logits)]

    def probabilities(self, loss_function: losses.Loss, logits: Floats) -> Floats:
        return losses.per_class(loss_function.probabilities(logits)).T

    def observed(self, targets: Floats) -> Floats:
        return np.eye(len(self.data.classes))[losses.predicted_class(targets)]

    expected = probabilities
