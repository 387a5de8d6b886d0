"""Real data that comes with nnviz. resources/data/README.md gives the credits and licences."""

import gzip
from functools import cache
from itertools import islice
from typing import ClassVar

import numpy as np

from nnviz.arrays import Floats, Ints, read_only
from nnviz.assets import resources
from nnviz.data.source import Picture, Samples, Source, Standardize, TestShare
from nnviz.data.tables.sheet import sheet_of, unheard
from nnviz.data.tables.source import Tabular
from nnviz.data.tables.workbook import Workbook, pasted_workbook


@cache
def _iris() -> Workbook:
    """Its first line gives the table's size and the species' names, for which the rows have numbers."""
    first, *rows = (line.split(",") for line in (resources() / "data" / "iris.csv").read_text("utf-8").split())
    header = ["sepal length", "sepal width", "petal length", "petal width", "species"]
    cells = [header, *([*row[:-1], first[2 + int(row[-1])]] for row in rows)]
    return Workbook("Iris", {"": sheet_of(enumerate(cells, 1), ",", len(cells), unheard)})


@cache
def _penguins() -> Workbook:
    return Workbook("Penguins", pasted_workbook((resources() / "data" / "penguins.csv").read_text("utf-8")).sheets)


def _image_rows(file: str, most: int | None = None) -> Ints:
    """Each row is an image's pixels, and then its digit."""
    with gzip.open(resources() / "data" / file, "rt") as lines:
        rows = list(islice(lines, most))
    # A part at a time, since the window has to wait while NumPy reads.
    return np.vstack(
        [np.loadtxt(rows[at : at + 200], np.uint8, delimiter=",", ndmin=2) for at in range(0, len(rows), 200)]
    )


@cache
def _images(source: type["Images"]) -> Samples:
    rows, side = _image_rows(source.file), source.picture.side
    names = tuple(f"pixel {y + 1},{x + 1}" for y in range(side) for x in range(side))
    points, digits = read_only(rows[:, :-1] / np.float32(source.darkest)), read_only(rows[:, -1].astype(int))
    return Samples(points, digits, np.arange(10), names, "digit", picture=source.picture)


class Iris(Tabular, frozen=True, tag="iris"):
    """Four measurements, in cm, of 150 flowers of three species. Edgar Anderson's, as published by R. A. Fisher."""

    title = "Iris"

    def workbook(self) -> Workbook:
        return _iris()


class Penguins(Tabular, frozen=True, tag="penguins"):
    """344 penguins of three species, measured by Kristen Gorman and the Palmer Station LTER."""

    title = "Penguins"

    def workbook(self) -> Workbook:
        return _penguins()


class Images(Source, frozen=True):
    """Pictures of handwritten digits, with ink from 0 to 1."""

    file: ClassVar[str]
    darkest: ClassVar[int]
    picture: ClassVar[Picture]

    test_share: TestShare = 0.2
    standardize: Standardize = False

    def samples(self, random: np.random.Generator) -> Samples:
        return _images(type(self))

    def first_image(self) -> Floats:
        """One for a thumbnail, without reading them all."""
        return _image_rows(self.file, 4)[3, :-1] / self.darkest


class Digits(Images, frozen=True, tag="digits"):
    """1,797 handwritten digits of 8 × 8 pixels, collected by E. Alpaydin and C. Kaynak."""

    title = "Small digits"
    suits = (
        ("network.hidden", (16,)),
        ("network.activation", "relu"),
        ("training.learning_rate", 0.003),
        ("training.l2", 1e-3),
    )

    file, darkest = "digits.csv.gz", 16
    picture = Picture(8, height=1.0, width=0.72, stroke=0.17, by_mass=False)


class MNIST(Images, frozen=True, tag="mnist"):
    """5,000 handwritten digits of 28 × 28 pixels, from the database of Yann LeCun and Corinna Cortes."""

    title = "MNIST"
    suits = (
        ("network.hidden", (128, 64)),
        ("network.activation", "relu"),
        ("training.learning_rate", 0.001),
        ("training.batch_size", 64),
        ("training.l2", 1e-3),
    )
    file, darkest = "mnist_5k.csv.gz", 255
    picture = Picture(28, height=20 / 28, width=20 / 28, stroke=0.09, by_mass=True)
