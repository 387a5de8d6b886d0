"""What every source of data provides."""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, ClassVar, Literal

import msgspec
import numpy as np

from nnviz.arrays import Array, Floats
from nnviz.data.sketch import Sketch
from nnviz.settings import About, Choice

MAX_CLASSES = 100
FEW_CLASSES = 10  # each of so many has a colour and a shape of its own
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


@dataclass(frozen=True)
class Picture:
    """A description of how a data set's square images were made from handwriting. Sizes are shares of the side."""

    side: int
    height: float  # of the box that the writing was fitted into
    width: float
    stroke: float
    by_mass: bool  # it was centred by its ink, rather than by its box


Role = Literal["label", "number", "category", "unused"]


class Heading(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """One column of the table that samples were made from, with all that it takes to read further cells of it."""

    name: str
    role: Role
    levels: tuple[str, ...] = ()  # a category's values, in the order of its inputs
    mark: Annotated[str, msgspec.Meta(pattern=r"^[.,]$")] = "."  # the decimal mark of its numbers
    unit: str = ""
    gaps: tuple[str, ...] = ()  # codes that stood for a missing value in it, such as -999
    has_strays: bool = False  # words stood among its numbers, and counted as gaps. They are private, so none is kept.


@dataclass(frozen=True, eq=False)
class Samples:
    """Points in their own units, with the target of each."""

    points: Floats  # (samples, columns), with NaN where a value is missing
    targets: Array  # class numbers from 0, or the values of a regression
    labels: Array  # what each class number stands for; empty for a regression
    names: tuple[str, ...] = ()  # of the columns
    target_name: str = "y"
    one_hot: int = 0  # how many of the last columns stand for categories
    picture: Picture | None = None  # if the columns are an image's pixels, row by row
    reach: float = 0.0  # of the map around the origin, if it is not to follow the points
    headings: tuple[Heading, ...] = ()  # of all the table's columns, in its order, if they came from one

    @cached_property
    def classes(self) -> tuple[str, ...]:
        return tuple(f"{label:g}" if isinstance(label, float) else str(label) for label in self.labels.tolist())

    @property
    def columns(self) -> tuple[str, ...]:
        subscripts = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
        return self.names or tuple(f"x{column + 1}".translate(subscripts) for column in range(self.points.shape[1]))


class Source(Choice, frozen=True):
    """A data set as a setting: it makes the points to learn, and says how they are split."""

    suits: ClassVar[tuple[tuple[str, Any], ...]] = ()  # settings whose usual defaults would learn it badly
    stratified: ClassVar[bool] = True  # the test points are taken evenly from the classes

    sketch: Sketch | None = None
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

    @property
    def name(self) -> str:
        return self.title

    def samples(self, random: np.random.Generator) -> Samples:
        raise NotImplementedError

    def task_name(self, samples: Samples) -> str:
        """Which of the tasks in nnviz/training/tasks its samples pose."""
        return "classification" if samples.classes else "regression"

    def held_out_shares(self) -> dict[str, float]:
        """The splits that are kept from training. Each takes its share of the points that those before it leave."""
        return {"test": self.test_share}
