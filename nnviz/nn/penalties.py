"""Regularization: what holds a network back from fitting the noise."""

import numpy as np

from nnviz.arrays import Array, Floats
from nnviz.nn.network import Network
from nnviz.nn.optimizers import Rate


class Penalty:
    """The term that is added to the loss to keep weights small: λ₁ Σ |w| + ½ λ₂ Σ w². Biases are left out."""

    def __init__(self, network: Network, l1: Rate, l2: Rate, dtype: np.dtype[np.floating]) -> None:
        self._l1 = network.on_weights(dtype) * l1 if np.any(l1) else None
        self._l2 = network.on_weights(dtype) * l2 if np.any(l2) else None

    def value(self, parameters: Floats) -> float:
        l1 = 0.0 if self._l1 is None else self._l1 @ np.abs(parameters)
        return float(l1 + (0.0 if self._l2 is None else self._l2 @ np.square(parameters) / 2))

    def pruned(self, parameters: Floats, change: Floats, rate: Rate) -> Array | None:
        """The weights that are pruned already, or that L1's own share of this step carries across zero."""
        if self._l1 is None:
            return None
        after = parameters + change
        crossed = after * (after + rate * self._l1 * np.sign(parameters)) < 0.0
        pruned: Array = crossed | (is_pruned(parameters) & (self._l1 > 0.0))
        return pruned

    def add_curvature(self, hessian: Floats) -> None:
        if self._l2 is not None:
            hessian[np.diag_indices_from(hessian)] += self._l2

    def add_gradient(self, parameters: Floats, gradient: Floats) -> None:
        """g ← g + λ₁ sign(w) + λ₂ w"""
        if self._l1 is not None:
            gradient += self._l1 * np.sign(parameters)
        if self._l2 is not None:
            gradient += self._l2 * parameters


def is_pruned(parameters: Floats) -> Array:
    """A pruned weight is kept as −0.0, which computes as 0 and so needs no mask beside it."""
    pruned: Array = (parameters == 0.0) & np.signbit(parameters)
    return pruned
