"""The Hessian of the loss, by backpropagating curvature as the gradient's pass backpropagates slopes.

For one sample, with D = diag(f′(z)) and a prime for the next layer, a layer's curvature B = ∂²L/∂z² is

    B = D W′ᵀ B′ W′ D + diag(f″(z) ⊙ ∂L/∂a)

For a weight from j to i in one layer, and a weight from q to p in the same or an earlier one,

    ∂²L / ∂wᵢⱼ ∂wₚq = (∂²L/∂zᵢ∂zₚ · aⱼ + δᵢ · ∂aⱼ/∂zₚ) a_q

The Gauss-Newton matrix leaves out the terms with f″ and δ, and so is never negative in any direction.
Arrays here are shaped (samples, neurons, ...), so that `@` multiplies sample by sample.
"""

import numpy as np

from nnviz.arrays import Floats
from nnviz.nn.losses import Loss
from nnviz.nn.network import Network
from nnviz.nn.propagation import BoundNetwork


def chunk_length(network: Network) -> int:
    """How many samples to take at once: each needs a few matrices as wide as the widest layer."""
    return max(4, 1_000_000 // (max(network.widths) + 1) ** 2)


def add_hessian(network: Network, bound: BoundNetwork, loss: Loss, targets: Floats, exact: bool, out: Floats) -> None:
    """Adds the Hessian of each sample that `bound` has just passed forward and backward to `out`."""
    weights = [layer.matrix[:, :-1] for layer in bound.dense]
    received = [layer.a_and_ones.T for layer in bound.dense]
    slopes, bends = [], []  # each hidden layer's f′(z), and its f″(z) ⊙ ∂L/∂a
    for activation in bound.hidden:
        derivative, second_derivative = activation.derivatives()
        slopes.append(derivative.T)
        bends.append((second_derivative * activation.grad_a * bound.count).T)  # without the mean's 1/n
    curvature = loss.curvature(bound.logits, targets, exact)
    for layer in reversed(range(len(weights))):
        rows = slice(*network.offsets[layer : layer + 2])
        out[rows, rows] += _summed(curvature, received[layer], received[layer])
        if not layer:
            break
        mixed = _back(curvature, weights[layer], slopes[layer - 1])  # ∂²L / ∂z ∂z of the earlier layer
        moved = _diagonal(slopes[layer - 1], received[layer].shape[1])  # ∂a / ∂z of the earlier layer
        curvature = _back(mixed.mT, weights[layer], slopes[layer - 1])
        if exact:
            curvature += _diagonal(bends[layer - 1], curvature.shape[1])
        for earlier in reversed(range(layer)):
            block = _summed(mixed, received[layer], received[earlier])
            if exact:
                delta = bound.dense[layer].delta.T * bound.count
                block += _summed(moved, delta, received[earlier], swapped=True)
            columns = slice(*network.offsets[earlier : earlier + 2])
            out[rows, columns] += block
            out[columns, rows] += block.T
            if earlier:
                mixed, moved = (_back(each, weights[earlier], slopes[earlier - 1]) for each in (mixed, moved))


def _back(matrices: Floats, weights: Floats, slopes: Floats) -> Floats:
    """M W D: a derivative by one layer's sums becomes a derivative by those of the layer before."""
    product: Floats = (matrices.reshape(-1, len(weights)) @ weights).reshape(*matrices.shape[:2], -1)
    product *= slopes[:, None, :]
    return product


def _diagonal(values: Floats, rows: int) -> Floats:
    count, width = values.shape
    matrices = np.zeros((count, rows, width), values.dtype)
    matrices[:, range(width), range(width)] = values
    return matrices


def _summed(matrices: Floats, first: Floats, second: Floats, swapped: bool = False) -> Floats:
    """Σ over the samples of M[i, p] · first[j] · second[q], at row (i, j) or else (j, i), and column (p, q)."""
    count, rows, columns = matrices.shape
    pairs = (first[:, :, None] * second[:, None, :]).reshape(count, -1)
    sums: Floats = (matrices.reshape(count, -1).T @ pairs).reshape(rows, columns, first.shape[1], second.shape[1])
    return sums.transpose((2, 0, 1, 3) if swapped else (0, 2, 1, 3)).reshape(rows * first.shape[1], -1)
