"""The built-in data sets. All lie within about ±1."""

import math
from string import ascii_uppercase
from typing import Annotated, Literal

import numpy as np

from nnviz.arrays import Array, Floats, Ints
from nnviz.data.source import FEW_CLASSES, MAX_CLASSES, NO_LABELS, Samples, Source, Standardize
from nnviz.errors import InputError
from nnviz.settings import About

GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))

Classes = Annotated[
    int, About("Classes", "How many kinds of point there are.", 2, MAX_CLASSES, stops=tuple(range(2, FEW_CLASSES + 1)))
]
TwoClasses = Annotated[int, About("Classes", "This set always has two classes.", 2, 2)]
Noise = Annotated[
    float,
    About(
        "Noise",
        "How far points stray from the pattern, as a standard deviation.",
        0,
        10,
        stops=(0, 0.01, 0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.6, 0.8, 1),
    ),
]


def _letters(classes: int) -> Array:
    """Names like a spreadsheet's columns: A to Z, then AA, AB and so on."""
    names = [first + second for first in ("", *ascii_uppercase) for second in ascii_uppercase]
    return np.array(names[:classes])


def _polar(radius: Floats | float, angle: Floats) -> Floats:
    return np.column_stack([radius * np.sin(angle), radius * np.cos(angle)])


def _scattered(points: Floats, noise: float, random: np.random.Generator) -> Floats:
    return points + random.normal(0, noise, points.shape)


class Generated(Source, frozen=True):
    """Points drawn from a pattern."""

    points: Annotated[
        int,
        About(
            "Points",
            "How many points there are, training and test together.",
            FEW_CLASSES,
            200_000,
            stops=(20, 50, 100, 150, 200, 300, 400, 500, 750, 1000, 2000, 5000, 10000),
            more=True,
        ),
    ] = 500


class Pattern(Generated, frozen=True):
    """Classes of equal size, each laid along its own part of a pattern."""

    classes: Classes = 2

    def place(self, k: Ints, u: Floats, random: np.random.Generator) -> Floats:
        """The points of classes `k`, where `u` runs evenly from 0 to 1 within each class."""
        raise NotImplementedError

    def samples(self, random: np.random.Generator) -> Samples:
        if self.points < self.classes:
            raise InputError(
                f"{self.points} points are too few for {self.classes} classes. "
                f"Set data.points to {self.classes} or more."
            )
        k = np.sort(np.arange(self.points) % self.classes)
        u = np.concatenate([np.linspace(0, 1, size) for size in np.bincount(k)])
        return Samples(self.place(k, u, random), k, _letters(self.classes))


class Spiral(Pattern, frozen=True, tag="spiral"):
    """Arms that wind around each other. The noise is in the angle."""

    title = "Spiral"

    classes: Classes = 3
    noise: Noise = 0.15
    turns: Annotated[
        float,
        About(
            "Turns",
            "How often each arm winds around the centre.",
            0,
            10,
            stops=(0.25, 0.5, 0.64, 0.75, 1, 1.25, 1.5, 1.75, 2, 2.5, 3),
            more=True,
        ),
    ] = 1.0

    def place(self, k: Ints, u: Floats, random: np.random.Generator) -> Floats:
        angle = math.tau * (k / self.classes + self.turns * u) + random.normal(0, self.noise, len(u))
        return _polar(0.1 + 0.9 * u, angle)


class Circles(Pattern, frozen=True, tag="circles"):
    """A disc inside a ring, and a further ring for each further class."""

    title = "Circles"

    noise: Noise = 0.07

    def place(self, k: Ints, u: Floats, random: np.random.Generator) -> Floats:
        spacing = 0.8 / (self.classes - 1)
        radius = np.where(k == 0, 0.35 / 0.8 * spacing * np.sqrt(u), k * spacing)
        return _scattered(_polar(radius, random.uniform(0, math.tau, len(u))), self.noise, random)


class Xor(Pattern, frozen=True, tag="xor"):
    """Four squares, of which opposite ones share a class."""

    title = "XOR"

    classes: TwoClasses = 2
    noise: Noise = 0.03

    def place(self, k: Ints, u: Floats, random: np.random.Generator) -> Floats:
        side = np.where(u < 0.5, -1, 1)
        quadrant = np.column_stack([side, np.where(k == 0, side, -side)])
        return _scattered(quadrant * random.uniform(0.06, 1, (len(u), 2)), self.noise, random)


class Moons(Pattern, frozen=True, tag="moons"):
    """Half circles that reach into each other."""

    title = "Moons"

    noise: Noise = 0.07

    def place(self, k: Ints, u: Floats, random: np.random.Generator) -> Floats:
        up = 1 - 2 * (k % 2)
        x1 = np.cos(math.pi * u) + 1.15 * (k - (self.classes - 1) / 2)
        x2 = up * (np.sin(math.pi * u) - 0.25)
        return _scattered(np.column_stack([x1, x2]) / np.abs(x1).max(), self.noise, random)


class Blobs(Pattern, frozen=True, tag="blobs"):
    """One round cloud of points per class."""

    title = "Blobs"

    classes: Classes = 3
    noise: Noise = 0.2

    def place(self, k: Ints, u: Floats, random: np.random.Generator) -> Floats:
        if self.classes > FEW_CLASSES:  # a ring has no room for them, so they fill a disc like a sunflower's seeds
            return _scattered(_polar(np.sqrt((k + 0.5) / self.classes), GOLDEN_ANGLE * k), self.noise, random)
        return _scattered(_polar(0.6, math.tau * k / self.classes), self.noise, random)


class TangledSpiral(Pattern, frozen=True, tag="tangled_spiral"):
    """The spiral of many tutorials. Its arms overlap, so no network can get every fresh point right."""

    title = "Tangled spiral"

    standardize: Standardize = False
    classes: Classes = 3
    noise: Noise = 0.2

    def place(self, k: Ints, u: Floats, random: np.random.Generator) -> Floats:
        return _polar(u, 2.5 * (4 * k + 4 * u + random.normal(0, self.noise, len(u))))


class Gate(Source, frozen=True, tag="gate"):
    """The four rows of a logic gate's truth table."""

    title = "Logic gate"

    test_share: Annotated[float, About("Test share", "All four rows are needed for training.", 0, 0)] = 0.0
    standardize: Standardize = False
    classes: TwoClasses = 2
    gate: Annotated[
        Literal["and", "or", "xor"],
        About("Gate", "Which truth table to learn.", labels={"and": "AND", "or": "OR", "xor": "XOR"}),
    ] = "xor"

    def samples(self, random: np.random.Generator) -> Samples:
        a, b = np.array([0, 0, 1, 1]), np.array([0, 1, 0, 1])
        targets = {"and": a & b, "or": a | b, "xor": a ^ b}[self.gate]
        return Samples(np.column_stack([a, b]).astype(float), targets, np.array([0, 1]))


class Function(Generated, frozen=True):
    """A regression: noisy readings of a smooth function."""

    noise: Noise = 0.1

    def readings(self, points: Floats, values: Array, random: np.random.Generator) -> Samples:
        return Samples(points, values + random.normal(0, self.noise, self.points), NO_LABELS)


class Curve(Function, frozen=True, tag="curve"):
    """A regression with one input.

    y = sin(2π x₁)
    """

    title = "Curve"

    def samples(self, random: np.random.Generator) -> Samples:
        points = random.uniform(-1, 1, (self.points, 1))
        return self.readings(points, np.sin(math.tau * points[:, 0]), random)


class SurfaceFunction(Function, frozen=True, tag="surface"):
    """A regression with two inputs.

    y = sin(π x₁) cos(π x₂)
    """

    title = "Surface"

    def samples(self, random: np.random.Generator) -> Samples:
        points = random.uniform(-1, 1, (self.points, 2))
        return self.readings(points, np.sin(math.pi * points[:, 0]) * np.cos(math.pi * points[:, 1]), random)


class Blank(Source, frozen=True, tag="drawn"):
    """An empty plane, to draw your own points on in the window."""

    title = "Blank"

    test_share: Annotated[float, About("Test share", "Drawn points are all for training.", 0, 0)] = 0.0
    standardize: Annotated[bool, About("Standardize", "The plane is on the right scale already.", 0, 0)] = False
    classes: Classes = 3

    def samples(self, random: np.random.Generator) -> Samples:
        return Samples(np.empty((0, 2)), np.empty(0, int), _letters(self.classes), reach=1.2)
