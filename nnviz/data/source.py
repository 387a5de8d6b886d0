"""What every source of data provides."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np

from nnviz.arrays import Array, Floats
from nnviz.settings import About, Choice

MAX_CLASSES = 10
MAX_SEED = 2**32 - 1
NO_LABELS = np.empty(0)

TestShare = Annotated[
    float,
    About(
        "Test share",
        "The share of the points that is kept from training, to test the network on.",
        0,
        0.95,
        stops=(0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9),
        more=True,
    ),
]
Standardize = Annotated[
    bool,
    About(
        "Standardize",
        "Shifts and scales each input, and a regression's target, to mean 0 and spread 1 on the training points."
        "\n\nx′ = (x − mean) / standard deviation",
    ),
]


@dataclass(frozen=True, eq=False)
class Samples:
    """Points in their own units, with the right answer for each."""

    points: Floats  # (samples, columns)
    answers: Array  # class numbers from 0, or the values of a regression
    labels: Array  # what each class number stands for; empty for a regression

    @property
    def classes(self) -> tuple[str, ...]:
        return tuple(f"{label:g}" if isinstance(label, float) else str(label) for label in self.labels.tolist())

    @property
    def columns(self) -> tuple[str, ...]:
        subscripts = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
        return tuple(f"x{column + 1}".translate(subscripts) for column in range(self.points.shape[1]))


class Source(Choice, frozen=True):
    """The points to learn."""

    test_share: TestShare = 0.4
    standardize: Standardize = True
    seed: Annotated[
        int | Literal["auto"],
        About(
            "Data seed",
            "Fixes the points and their split; if automatic, they follow the run's seed.",
            0,
            MAX_SEED,
            more=True,
        ),
    ] = "auto"

    def samples(self, random: np.random.Generator) -> Samples:
        raise NotImplementedError
