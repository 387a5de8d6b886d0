"""The data sets of TensorFlow Playground, on its own scale of about ±6."""

import math
from typing import Annotated, Literal

import numpy as np

from nnviz.arrays import Array, Floats
from nnviz.data.source import NO_LABELS, Samples, Source, Standardize, TestShare
from nnviz.settings import About

CONES = np.array([(x, y) for y in (2.5, -2.5) for x in (-4, 0, 4)])
CONE_SIGNS = np.array([1, -1, 1, -1, 1, -1])


class Playground(Source, frozen=True, tag="playground"):
    """The patterns of TensorFlow Playground. Paste one of its links to get its network and settings too."""

    title = "Playground"
    stratified = False

    test_share: TestShare = 0.5
    standardize: Standardize = False
    pattern: Annotated[
        Literal["circle", "xor", "gauss", "spiral", "plane", "cones"],
        About(
            "Pattern",
            "Four with two classes, and two regressions.",
            labels={
                "circle": "Circle",
                "xor": "XOR",
                "gauss": "Gaussian",
                "spiral": "Spiral",
                "plane": "Plane",
                "cones": "Cones",
            },
        ),
    ] = "circle"
    noise: Annotated[
        float,
        About("Noise", "Playground's noise of 35 is 0.35 here.", 0, 0.8, stops=tuple(n / 100 for n in range(0, 55, 5))),
    ] = 0.0
    points: Annotated[
        int | Literal["auto"],
        About(
            "Points",
            "How many points there are, training and test together: if automatic, 500, or 1,200 for a regression.",
            10,
            200_000,
            stops=("auto", 100, 200, 500, 1000, 2000, 5000),
            more=True,
        ),
    ] = "auto"

    def samples(self, random: np.random.Generator) -> Samples:
        regression = self.pattern in ("plane", "cones")
        count = self.points if self.points != "auto" else 1200 if regression else 500
        if not regression:
            points, positive = self._classes(count, random)
            return Samples(points, positive.astype(int), np.array(["−1", "+1"]), reach=6.0)
        points = random.uniform(-6, 6, (count, 2))
        shifted = self._shifted(points, 6, random)
        heights = np.maximum(1 - np.linalg.norm(shifted[:, None] - CONES, axis=2) / 2, 0) @ CONE_SIGNS
        return Samples(points, shifted.sum(axis=1) / 10 if self.pattern == "plane" else heights, NO_LABELS, reach=6.0)

    def _shifted(self, points: Floats, reach: float, random: np.random.Generator) -> Floats:
        return points + self.noise * random.uniform(-reach, reach, points.shape)

    def _classes(self, count: int, random: np.random.Generator) -> tuple[Floats, Array]:
        """On the circle and XOR, noise moves no point: it changes labels near the boundary."""
        first = np.arange(count) < count / 2
        if self.pattern == "gauss":
            return random.normal(np.where(first, 2, -2)[:, None], math.sqrt(0.5 + 7 * self.noise), (count, 2)), first
        if self.pattern == "xor":
            points = random.uniform(-5, 5, (count, 2))
            points += 0.3 * np.sign(points)
            return points, self._shifted(points, 5, random).prod(axis=1) >= 0
        if self.pattern == "spiral":
            along = np.arange(count) % first.sum() / first.sum()
            angle = 3.5 * math.pi * along + math.pi * ~first
            return self._shifted(5 * along[:, None] * np.column_stack([np.sin(angle), np.cos(angle)]), 1, random), first
        radius = random.uniform(np.where(first, 0, 3.5), np.where(first, 2.5, 5))
        angle = random.uniform(0, math.tau, count)
        points = radius[:, None] * np.column_stack([np.sin(angle), np.cos(angle)])
        return points, np.hypot(*self._shifted(points, 5, random).T) < 2.5
