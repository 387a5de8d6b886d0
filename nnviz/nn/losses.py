"""The end of the network: an output function, and the loss that judges it.

`z` is the last layer's weighted sums (the logits), `y` the targets and ŷ the outputs. All are shaped
(outputs, samples), after any leading axes. A class's target is 1, and the others' are 0. Here L is one sample's loss.

Three pairs of output and loss are called natural, because the chain rule gives ∂L/∂z = ŷ − y for each:

    sigmoid, cross-entropy    ∂L/∂ŷ = (ŷ − y) / (ŷ (1 − ŷ)) and ∂ŷ/∂z = ŷ (1 − ŷ), which cancel
    softmax, cross-entropy    L = ln Σ exp(z) − Σ y z, and the derivative of the first term is ŷ
    linear, squared error     L = ½ (ŷ − y)² and ŷ = z
"""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from nnviz.arrays import Array, Floats, Ints
from nnviz.nn.activations import sigmoid, softplus

OUTPUTS = -2  # the axis that runs over output neurons


def predicted_class(z: Floats) -> Ints:
    """The class that each sample is given: the largest logit's, or for one output, 1 where z > 0."""
    if z.shape[OUTPUTS] == 1:
        return (z[..., 0, :] > 0).view(np.int8)
    # The same as argmax, which is several times slower along a short axis.
    best, predicted = z[..., 0, :], np.zeros(z[..., 0, :].shape, np.int8)
    for k in range(1, z.shape[OUTPUTS]):
        np.maximum(predicted, (z[..., k, :] > best).view(np.int8) * np.int8(k), out=predicted)
        best = np.maximum(best, z[..., k, :])
    return predicted


def _total(values: Floats) -> Floats:
    """The sum over the outputs, kept as an axis."""
    return np.add.reduce(values, OUTPUTS, keepdims=True)


def _shifted(z: Floats, out: Floats | None = None) -> Floats:
    """Logits less each sample's largest: softmax is the same, and exp cannot overflow."""
    return np.subtract(z, np.maximum.reduce(z, OUTPUTS, keepdims=True), out=out)


def _diagonal(values: Floats) -> Floats:
    """One diagonal matrix per sample, shaped (samples, outputs, outputs)."""
    return values.T[:, :, None] * np.eye(len(values), dtype=values.dtype)


def _outer(first: Floats, second: Floats) -> Floats:
    return first.T[:, :, None] * second.T[:, None, :]


@dataclass(frozen=True)
class Loss:
    """An output function together with its loss. For a natural pair, the gradient ∂L/∂z is simply ŷ − y."""

    output_name: ClassVar[str]
    loss_name: ClassVar[str]
    least: ClassVar[float] = 0.0  # that an output for classes can be; the most is 1

    def output(self, z: Floats, out: Floats | None = None) -> Floats:
        """ŷ, written to `out` if that is given."""
        raise NotImplementedError

    def probabilities(self, z: Floats) -> Floats:
        """For classes, ŷ brought to the range from 0 to 1."""
        return self.output(z)

    def losses(self, z: Floats, y: Floats) -> Floats:
        """Each sample's loss L."""
        raise NotImplementedError

    def gradient(self, z: Floats, y: Floats, out: Floats) -> None:
        """Writes each sample's ∂L/∂z to `out`."""
        self.output(z, out)
        out -= y

    def slopes(self, z: Floats) -> Floats:
        """Each sample's matrix ∂ŷ/∂z. For the sigmoid and softmax alike it is diag(ŷ) − ŷ ŷᵀ."""
        p = self.output(z)
        return _diagonal(p) - _outer(p, p)

    def curvature(self, z: Floats, y: Floats, exact: bool) -> Floats:
        """Each sample's matrix ∂²L/∂z². Unless `exact`, it leaves out what could make it negative."""
        return self.slopes(z)


class SigmoidCrossEntropy(Loss):
    """The loss for two classes. ŷ = σ(z) is the second's probability, and L = −y ln ŷ − (1 − y) ln(1 − ŷ)."""

    output_name = "sigmoid"
    loss_name = "cross-entropy"

    def output(self, z: Floats, out: Floats | None = None) -> Floats:
        return sigmoid(z, out)

    def losses(self, z: Floats, y: Floats) -> Floats:
        # The same L, from the logit: ln ŷ would be −∞ once ŷ rounds to 0.
        return softplus((1.0 - 2.0 * y) * z)[..., 0, :]


class SoftmaxCrossEntropy(Loss):
    """The loss for several classes. ŷₖ = exp(zₖ) / Σ exp(z), and L = −ln ŷ of the true class."""

    output_name = "softmax"
    loss_name = "cross-entropy"

    def output(self, z: Floats, out: Floats | None = None) -> Floats:
        out = _shifted(z, out)
        np.exp(out, out=out)
        out /= _total(out)
        return out

    def losses(self, z: Floats, y: Floats) -> Floats:
        z = _shifted(z)
        true_logit = _total(y * z)
        losses: Floats = np.log(_total(np.exp(z, out=z))) - true_logit
        return losses[..., 0, :]


class SquaredError(Loss):
    """The squared error of any output function: L = ½ Σ (ŷ − y)²."""

    loss_name = "squared error"

    def losses(self, z: Floats, y: Floats) -> Floats:
        return 0.5 * _total(np.square(self.output(z) - y))[..., 0, :]

    def curvature(self, z: Floats, y: Floats, exact: bool) -> Floats:
        """The slopes squared, and the bend of the output function itself, weighted by the gradient."""
        slopes, p, gradient = self.slopes(z), self.output(z), np.empty_like(z)
        self.gradient(z, y, gradient)
        return slopes @ slopes + exact * (_diagonal(gradient) - _outer(gradient, p) - _outer(p, gradient))


class LinearSquaredError(SquaredError):
    """The loss for a regression, where ŷ = z."""

    output_name = "linear"

    def output(self, z: Floats, out: Floats | None = None) -> Floats:
        return np.positive(z, out=out)

    def curvature(self, z: Floats, y: Floats, exact: bool) -> Floats:
        return _diagonal(np.ones_like(z))


class SigmoidSquaredError(SquaredError, SigmoidCrossEntropy):
    """The squared error of a sigmoid. ∂L/∂z = (ŷ − y) ŷ (1 − ŷ) fades just where the network is sure and wrong."""

    def gradient(self, z: Floats, y: Floats, out: Floats) -> None:
        p = self.output(z)
        np.multiply(p - y, p * (1.0 - p), out=out)


class SoftmaxSquaredError(SquaredError, SoftmaxCrossEntropy):
    """The squared error of a softmax. Every logit moves every output, so ∂L/∂zₖ = ŷₖ ((ŷₖ − yₖ) − Σ ŷ (ŷ − y))."""

    def gradient(self, z: Floats, y: Floats, out: Floats) -> None:
        p = self.output(z)
        miss = p - y
        np.multiply(p, miss - _total(p * miss), out=out)


class TanhSquaredError(SquaredError):
    """TensorFlow Playground's loss, for the targets −1 and +1. ŷ = tanh(z), so ∂L/∂z = (ŷ − y) (1 − ŷ²)."""

    output_name = "tanh"
    least = -1.0

    def output(self, z: Floats, out: Floats | None = None) -> Floats:
        return np.tanh(z, out=out)

    def probabilities(self, z: Floats) -> Floats:
        return (self.output(z) + 1.0) / 2.0

    def gradient(self, z: Floats, y: Floats, out: Floats) -> None:
        p = self.output(z)
        np.multiply(p - y, 1.0 - p * p, out=out)

    def curvature(self, z: Floats, y: Floats, exact: bool) -> Floats:
        p = self.output(z)
        slope = 1.0 - p * p
        return _diagonal(slope * (slope - exact * 2.0 * p * (p - y)))


class PerceptronLoss(Loss):
    """The perceptron's loss. ŷ is 1 where z > 0 and 0 elsewhere; of several outputs, only the largest is 1.

    L = Σ (ŷ − y) z is zero for a right answer, and grows with a wrong one's distance from the boundary.
    Plain SGD on it, one point at a time, is the perceptron rule: w ← w + η (y − ŷ) x.
    """

    output_name = "step"
    loss_name = "perceptron loss"

    def output(self, z: Floats, out: Floats | None = None) -> Floats:
        out = np.empty_like(z) if out is None else out
        out[...] = targets_for(predicted_class(z), z.shape[OUTPUTS])
        return out

    def losses(self, z: Floats, y: Floats) -> Floats:
        return np.abs(_total((self.output(z) - y) * z))[..., 0, :]

    def slopes(self, z: Floats) -> Floats:
        return _diagonal(np.zeros_like(z))


def targets_for(labels: Ints, outputs: int) -> Array:
    """Class numbers as targets: one-hot, or for one output, true for class 1."""
    classes = np.arange(outputs) if outputs > 1 else np.array([1])
    matches: Array = labels[..., None, :] == classes[:, None]
    return matches


def per_class(outputs: Floats) -> Floats:
    """One row per class. A single output is the second class's probability, and the first has the rest."""
    return np.concatenate([1.0 - outputs, outputs]) if len(outputs) == 1 else outputs
