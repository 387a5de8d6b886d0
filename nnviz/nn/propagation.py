"""The forward pass and backpropagation through a whole network."""

import numpy as np

from nnviz.arrays import Floats
from nnviz.nn.layers.activation import BoundActivation
from nnviz.nn.layers.dense import BoundDense
from nnviz.nn.layers.dropout import BoundDropout
from nnviz.nn.layers.layer import BoundLayer
from nnviz.nn.losses import Loss
from nnviz.nn.network import Network


class BoundNetwork:
    """A network at work on batches of `count` samples.

    It reads `parameters` in place, so it follows an optimizer's updates. Its backward pass fills `gradient`.
    """

    def forward(self, inputs: Floats) -> Floats:
        """Returns the last layer's output, the logits. `inputs` has a column for each sample, which ends in a 1."""
        a = inputs
        for layer in self.layers:
            a = layer.forward(a)
        return a

    def backward(self, grad: Floats) -> None:
        """Carries ∂L/∂logits back through the layers, for the batch that `forward` saw last."""
        for layer in reversed(self.layers):
            grad = layer.backward(grad)

    def loss_gradient(self, loss: Loss, targets: Floats) -> Floats:
        """∂L/∂logits, where L is the mean loss of the batch that `forward` saw last."""
        grad = self._grad_logits
        loss.gradient(self.logits, targets, grad)
        if self.count > 1:
            grad *= self._one_over_count  # in a mean, each sample counts 1/n
        return grad

    def __init__(self, network: Network, parameters: Floats, count: int, gradient: Floats | None = None) -> None:
        self.count, runs, dtype = count, parameters.shape[:-1], parameters.dtype
        gradient = np.empty_like(parameters) if gradient is None else gradient
        self.logits = np.empty((*runs, *network.layers[-1].output_shape, count), dtype)
        self._grad_logits, self._one_over_count = np.empty_like(self.logits), np.array(1.0 / max(count, 1), dtype)
        self.layers: list[BoundLayer] = []
        # The last layer is bound first, so that each can write its output straight into the next one's input.
        for place in reversed(range(len(network.layers))):
            layer, part = network.layers[place], network.parts[place]
            output = self.layers[0].input if self.layers else self.logits
            if output is None:
                output = np.empty((*runs, *layer.output_shape, count), dtype)
            self.layers.insert(0, layer.bind(parameters[..., part], gradient[..., part], output, first=place == 0))
        self.dense = [layer for layer in self.layers if isinstance(layer, BoundDense)]
        self.hidden = [layer for layer in self.layers if isinstance(layer, BoundActivation)]
        self.dropouts = [layer for layer in self.hidden if isinstance(layer, BoundDropout)]

    @property
    def sums(self) -> list[Floats]:
        """Each dense layer's z."""
        return [layer.z for layer in self.dense]

    @property
    def activations(self) -> list[Floats]:
        """Each hidden layer's a, before any dropout."""
        return [layer.a for layer in self.hidden]

    @property
    def masks(self) -> list[Floats]:
        """Each hidden layer's dropout mask, if there is dropout."""
        return [layer.mask for layer in self.dropouts]
