"""Input features: what the network is told about a point."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from nnviz.arrays import Floats

FeatureName = Literal["x1", "x2", "x1_squared", "x2_squared", "x1_x2", "sin_x1", "sin_x2"]


@dataclass(frozen=True)
class Feature:
    """One input that is computed from a point's first two columns, such as x₁²."""

    label: str  # {0} and {1} are the first two columns' names, {k} the sines' frequency
    written: str  # as the Backprop page writes it out
    columns: int  # how many columns the data must have
    of: Callable[[Floats, float], Floats]


FEATURES: dict[str, Feature] = {
    "x1": Feature("{0}", "{x1}", 1, lambda x, k: x[:, 0]),
    "x2": Feature("{1}", "{x2}", 2, lambda x, k: x[:, 1]),
    "x1_squared": Feature("{0}²", "{x1}^2", 1, lambda x, k: x[:, 0] ** 2),
    "x2_squared": Feature("{1}²", "{x2}^2", 2, lambda x, k: x[:, 1] ** 2),
    "x1_x2": Feature("{0}{1}", "{x1} × {x2}", 2, lambda x, k: x[:, 0] * x[:, 1]),
    "sin_x1": Feature("sin {k}{0}", "sin({k} × {x1})", 1, lambda x, k: np.sin(k * x[:, 0])),
    "sin_x2": Feature("sin {k}{1}", "sin({k} × {x2})", 2, lambda x, k: np.sin(k * x[:, 1])),
}


@dataclass(frozen=True)
class Features:
    """The network's inputs: the chosen features of the first two columns, then any further columns as they are."""

    chosen: tuple[str, ...]
    frequency: float
    columns: tuple[str, ...]

    @property
    def used(self) -> list[Feature]:
        return [f for name, f in FEATURES.items() if name in self.chosen and f.columns <= len(self.columns)]

    @cached_property
    def labels(self) -> list[str]:
        return [*map(self.label, self.used), *self.columns[2:]]

    def label(self, feature: Feature) -> str:
        alone = feature.label in ("{0}", "{1}")
        names = [name if alone or len(name) <= 2 else f"({name})" for name in self.columns[:2]]
        return feature.label.format(*names, "", k="" if self.frequency == 1 else f"{self.frequency:g}")

    def write(self, points: Floats, out: Floats) -> None:
        """Fills `out`, shaped (samples, features)."""
        used = self.used
        for column, feature in enumerate(used):
            out[:, column] = feature.of(points, self.frequency)
        out[:, len(used) :] = points[:, 2:]
