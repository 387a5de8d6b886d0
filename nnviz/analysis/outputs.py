"""What a network's outputs mean. Only the sigmoid's and softmax's are probabilities, and tanh runs from −1 to 1."""

import numpy as np

from nnviz.analysis.figures import figure, percent
from nnviz.arrays import Floats
from nnviz.nn.losses import Loss, SigmoidCrossEntropy, SoftmaxCrossEntropy, per_class
from nnviz.training.problem import Problem

LIKELIEST = 4  # so many classes are listed for one place


def _first_loss(problem: Problem) -> Loss:
    """The loss may change during a run, but the output function stays."""
    return problem.loss_function(problem.config.training)


def gives_probabilities(problem: Problem) -> bool:
    return isinstance(_first_loss(problem), SigmoidCrossEntropy | SoftmaxCrossEntropy)


def output_ends(problem: Problem) -> tuple[float, float]:
    """The least and the most that an output for classes can be."""
    return _first_loss(problem).least, 1.0


def class_probabilities(problem: Problem, outputs: Floats) -> Floats:
    """How strongly the outputs speak for each class, from 0 to 1."""
    low, high = output_ends(problem)
    return per_class((outputs - low) / (high - low))


def answer_lines(problem: Problem, outputs: Floats) -> list[str]:
    """The answer for one place, in words."""
    classes, value = problem.data.classes, f"ŷ = {figure(float(outputs[0]), 4, zeros=True)}"
    if not classes:
        return [value]
    probabilities = class_probabilities(problem, outputs)
    if gives_probabilities(problem):
        ranked = sorted(zip(probabilities.tolist(), classes, strict=True), reverse=True)
        return [f"{name}  {percent(share)}" for share, name in ranked[:LIKELIEST]]
    predicted = f"class {classes[int(np.argmax(probabilities))]}"
    return [value, predicted] if len(outputs) == 1 else [f"ŷ = 1 for {predicted}"]
