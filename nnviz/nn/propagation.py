"""The forward pass and backpropagation.

    forward     z = W a + b                   a′ = f(z)
    backward    δ = (W′ᵀ δ′) ⊙ f′(z)          ∂L/∂W = δ aᵀ,  ∂L/∂b = Σ δ

A prime marks the next layer. Each layer's input carries an extra row of ones, so one product with
[W | b] adds the bias, and one product gives both gradients.

A pass owns the arrays that it fills and reuses them for every batch. It reads the parameters in place,
so it follows an optimizer's updates. Leading axes on the parameters are several networks at once.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from nnviz.arrays import Floats
from nnviz.nn.losses import Loss
from nnviz.nn.network import Network


def _product(parameters: Floats) -> Callable[[Floats, Floats, Floats], Any]:
    """The matrix product. `dot` costs half as much per call, but cannot run over leading axes."""
    return np.ndarray.dot if parameters.ndim == 1 else np.matmul


class Forward:
    """Pushes batches of `count` samples through the network.

    With `dropout`, each hidden layer's output is multiplied by its array in `masks`.
    """

    def __init__(self, network: Network, parameters: Floats, count: int, dropout: bool = False) -> None:
        self.network, self.parameters, self.count = network, parameters, count
        self.matrices = network.matrices(parameters)
        hidden = network.widths[1:-1]
        self.sums = [self.rows(width) for width in network.widths[1:]]  # z
        self.passed_on = [self.rows(width + 1) for width in hidden]  # what the next layer receives
        for signal in self.passed_on:
            signal[..., -1, :] = 1.0
        outputs = [signal[..., :-1, :] for signal in self.passed_on]
        self.activations = [self.rows(width) for width in hidden] if dropout else outputs  # a
        self.masks = [self.rows(width) if dropout else None for width in hidden]
        self.logits = self.sums[-1]
        self._product = _product(parameters)
        functions = [activation.forward for activation in network.activations]
        self._hidden = list(
            zip(
                self.matrices, functions, self.sums, self.activations, self.masks, outputs, self.passed_on, strict=False
            )
        )

    def rows(self, width: int) -> Floats:
        """Room for one value per neuron and sample."""
        return np.empty((*self.parameters.shape[:-1], width, self.count), self.parameters.dtype)

    def __call__(self, inputs: Floats) -> Floats:
        """The logits for `inputs`, which are shaped (features + 1, samples) with a last row of ones."""
        product, signal = self._product, inputs
        for matrix, f, z, a, mask, output, passed_on in self._hidden:
            product(matrix, signal, z)  # z = W a + b
            f(z, a)
            if mask is not None:
                np.multiply(a, mask, out=output)
            signal = passed_on
        product(self.matrices[-1], signal, self.logits)
        return self.logits


class Backward:
    """Fills `gradient` with the gradient of the mean loss of the batch that `forward` saw last."""

    def __init__(self, forward: Forward, loss_function: Loss, gradient: Floats) -> None:
        network = forward.network
        self.forward, self.loss_function = forward, loss_function
        self.gradients = network.matrices(gradient)
        self.errors = [forward.rows(width) for width in network.widths[1:]]  # δ = ∂L/∂z
        self.blames: list[Floats] = []  # ∂L/∂a, for what each hidden layer passed on
        self._product = _product(gradient)
        self._share = np.array(1.0 / forward.count, gradient.dtype)
        self._hidden = []
        for layer in reversed(range(len(network.activations))):
            returned = forward.rows(network.widths[layer + 1] + 1)  # ∂L/∂a, and a spare row for the ones
            self.blames.insert(0, returned[..., :-1, :])
            self._hidden.append(
                (
                    (self.gradients[layer + 1], forward.passed_on[layer].mT, forward.matrices[layer + 1].mT),
                    (network.activations[layer].derivative, forward.sums[layer], forward.activations[layer]),
                    (returned, self.blames[0], forward.masks[layer], self.errors[layer]),
                )
            )

    def __call__(self, inputs: Floats, targets: Floats) -> None:
        product, error = self._product, self.errors[-1]
        self.loss_function.gradient(self.forward.logits, targets, error)
        error *= self._share  # the loss is a mean, so each sample counts 1/n
        for (gradient, a_t, w_t), (derivative, z, a), (returned, blame, mask, earlier) in self._hidden:
            product(error, a_t, gradient)  # ∂L/∂W = δ aᵀ
            product(w_t, error, returned)  # ∂L/∂a = Wᵀ δ
            derivative(z, a, earlier)
            earlier *= blame  # δ = ∂L/∂a ⊙ f′(z)
            if mask is not None:
                earlier *= mask
            error = earlier
        product(error, inputs.mT, self.gradients[0])
