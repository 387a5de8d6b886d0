"""Test surfaces: losses of just two weights, x and y, whose whole shape can be drawn."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

Formula = Callable[[Any, Any], Any]


@dataclass(frozen=True, eq=False)
class TestSurface:
    """A loss of two weights that is given by a formula, with its derivatives and the part of it to draw."""

    title: str
    formula: str
    remark: str
    height: Formula
    gradient: Formula
    hessian: Formula
    minima: tuple[tuple[float, float], ...]  # where it is lowest
    start: tuple[float, float]
    centre: tuple[float, float]  # of the part that is drawn
    reach: float
    rates: Mapping[str, float]  # for the optimizers that need another than 0.01

    @property
    def lowest(self) -> float:
        return float(self.height(*self.minima[0]))


SURFACES = {
    "rosenbrock": TestSurface(
        "Rosenbrock",
        "(1 − x)² + 100 (y − x²)²",
        "A narrow, curved valley with a nearly level floor.",
        lambda x, y: (1 - x) ** 2 + 100 * (y - x * x) ** 2,
        lambda x, y: (-2 * (1 - x) - 400 * x * (y - x * x), 200 * (y - x * x)),
        lambda x, y: ((2 - 400 * y + 1200 * x * x, -400 * x), (-400 * x, 200)),
        minima=((1.0, 1.0),),
        start=(-1.0, 1.0),
        centre=(0.0, 0.6),
        reach=1.4,
        rates={"sgd": 0.001, "momentum": 0.001, "nesterov": 0.0003, "adagrad": 0.3},
    ),
    "bumpy": TestSurface(
        "Bumpy bowl",
        "x²/2 + 0.1 sin 10x + y²/2",
        "A bowl with small dips along x, in which a slow descent is trapped.",
        lambda x, y: x * x / 2 + 0.1 * np.sin(10 * x) + y * y / 2,
        lambda x, y: (x + np.cos(10 * x), y),
        lambda x, y: ((1 - 10 * np.sin(10 * x), 0), (0, 1)),
        minima=((-0.14275517787645942, 0.0),),
        start=(3.0, 1.5),
        centre=(0.7, 0.0),
        reach=2.7,
        rates={"adagrad": 0.3, "adam": 0.03, "adamw": 0.03},
    ),
    "ill_scaled": TestSurface(
        "Ill-scaled bowl",
        "5 x² + 0.05 y²",
        "A hundred times steeper across than along, so no one rate suits both.",
        lambda x, y: 5 * x * x + 0.05 * y * y,
        lambda x, y: (10 * x, 0.1 * y),
        lambda x, y: ((10, 0), (0, 0.1)),
        minima=((0.0, 0.0),),
        start=(5.0, 5.0),
        centre=(0.0, 1.0),
        reach=5.8,
        rates={"sgd": 0.18, "adagrad": 1, "rmsprop": 0.1, "adam": 0.1, "adamw": 0.1},
    ),
    "saddle": TestSurface(
        "Saddle",
        "x² − y² + y⁴/4",
        "Level at the origin, which is a minimum along x and a maximum along y.",
        lambda x, y: x * x - y * y + y**4 / 4,
        lambda x, y: (2 * x, y**3 - 2 * y),
        lambda x, y: ((2, 0), (0, 3 * y * y - 2)),
        minima=((0.0, 2**0.5), (0.0, -(2**0.5))),
        start=(1.8, 0.001),
        centre=(0.0, 0.0),
        reach=2.2,
        rates={"adagrad": 0.1, "adam": 0.03, "adamw": 0.03},
    ),
    "himmelblau": TestSurface(
        "Four minima",
        "(x² + y − 11)² + (x + y² − 7)²",
        "Himmelblau's function. Where a descent ends depends on its start and its method.",
        lambda x, y: (x * x + y - 11) ** 2 + (x + y * y - 7) ** 2,
        lambda x, y: (4 * x * (x * x + y - 11) + 2 * (x + y * y - 7), 2 * (x * x + y - 11) + 4 * y * (x + y * y - 7)),
        lambda x, y: ((12 * x * x + 4 * y - 42, 4 * (x + y)), (4 * (x + y), 12 * y * y + 4 * x - 26)),
        minima=((3.0, 2.0), (-2.805118, 3.131313), (-3.77931, -3.283186), (3.584428, -1.848127)),
        start=(-0.4, -0.6),
        centre=(0.0, 0.0),
        reach=5.2,
        rates={"sgd": 0.003, "momentum": 0.002, "nesterov": 0.002, "adagrad": 0.3, "rmsprop": 0.03, "adam": 0.1},
    ),
}
