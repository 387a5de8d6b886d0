"""Samples divided into named splits, and encoded for a network."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from nnviz.arrays import Array, Floats, Ints, read_only
from nnviz.data.features import Features
from nnviz.data.sketch import Sketch
from nnviz.data.source import Samples, Source

MAX_POINTS = 3000  # of a split, that are shown
CHUNK_VALUES = 100_000  # that are scaled at once, so that a large set is never there whole in 64 bits twice


@dataclass(frozen=True, eq=False)
class Scaling:
    """The mean and spread that standardize each column: x′ = (x − mean) / spread."""

    mean: Floats
    spread: Floats

    @classmethod
    def of(cls, values: Floats) -> Self:
        mean, spread = values.mean(axis=0, dtype=float), values.std(axis=0, dtype=float)
        # A constant column has no spread to divide by, and rounding must not pass for one.
        constant = values.min(axis=0) == values.max(axis=0)
        return cls(mean, np.where(constant, 1.0, spread))

    def apply(self, values: Floats) -> Floats:
        return (values - self.mean) / self.spread

    def undo(self, values: Floats) -> Floats:
        return values * self.spread + self.mean


@dataclass(frozen=True, eq=False)
class Encoding:
    """The features and scalings that turn points into the network's inputs and targets."""

    features: Features
    inputs: Scaling | None
    target: Scaling | None

    def encode(self, points: Floats, dtype: np.dtype[np.floating]) -> Floats:
        """One row per sample: its features and then a 1, which the bias multiplies."""
        rows = np.empty((len(points), len(self.features.labels) + 1), dtype)
        rows[:, -1] = 1.0
        if not self.inputs:
            self.features.write(points, rows[:, :-1])
            return rows
        # Scaling comes before any loss of precision, since a column may be large but vary little.
        length = max(CHUNK_VALUES // rows.shape[1], 1)
        for start in range(0, len(points), length):
            part = points[start : start + length]
            self.features.write(part, unscaled := np.empty((len(part), rows.shape[1] - 1)))
            rows[start : start + length, :-1] = self.inputs.apply(unscaled)
        return rows

    def split(self, points: Floats, targets: Array, dtype: np.dtype[np.floating]) -> "Split":
        return Split(read_only(points), read_only(targets), read_only(self.encode(points, dtype)))


@dataclass(frozen=True, eq=False)
class Split:
    """The samples that serve one purpose, such as training or testing."""

    points: Floats  # in the data's own units
    targets: Array
    inputs: Floats  # encoded

    def __len__(self) -> int:
        return len(self.points)


@dataclass(frozen=True, eq=False)
class Dataset:
    """Samples that are divided into splits and encoded. There is always a "train" and a "test", which may be empty."""

    samples: Samples  # before they were split, filled in or drawn on
    held_out: dict[str, Array]  # marks the samples of each split but "train"
    encoding: Encoding
    splits: dict[str, Split]
    plain: "Dataset | None" = None  # the same without what was drawn

    @property
    def train(self) -> Split:
        return self.splits["train"]

    @property
    def test(self) -> Split:
        return self.splits["test"]

    @property
    def size(self) -> int:
        """The number of points in all its splits."""
        return sum(map(len, self.splits.values()))

    @property
    def classes(self) -> tuple[str, ...]:
        """Empty for a regression."""
        return self.samples.classes

    @property
    def judged_on(self) -> str:
        """The split that a single figure describes: the test points, if there are any."""
        return "test" if len(self.test) else "train"

    @property
    def is_line(self) -> bool:
        """With one column, the map shows that column against the target."""
        return bool(self.samples.points.shape[1] == 1)

    @property
    def drawable(self) -> bool:
        """Whether a place on the map is all that a point has, and every point is on the map."""
        return self.samples.points.shape[1] == 1 + bool(self.classes) and len((self.plain or self).train) <= MAX_POINTS

    @classmethod
    def of(
        cls,
        samples: Samples,
        held_out: dict[str, Array],
        features: Features,
        dtype: np.dtype[np.floating],
        scale_inputs: bool,
        scale_targets: bool,
    ) -> Self:
        """Gaps are filled and scaling is fitted from the training points alone, so nothing leaks from the others."""
        unseen = np.any(list(held_out.values()), axis=0)
        rows = {"train": ~unseen if unseen.any() else slice(None), **held_out}  # A slice spares a copy.
        points = {name: samples.points[own] for name, own in rows.items()}
        targets = {name: samples.targets[own] for name, own in rows.items()}
        if np.isnan(samples.points.sum()):
            points = {name: with_gaps_filled(own, points["train"]) for name, own in points.items()}
        encoding = Encoding(features, None, Scaling.of(targets["train"]) if scale_targets else None)
        if scale_inputs:
            inputs = Scaling.of(encoding.encode(points["train"], np.dtype(np.float64))[:, :-1])
            encoding = replace(encoding, inputs=inputs)
        splits = {name: encoding.split(points[name], targets[name], dtype) for name in rows}
        return cls(samples, held_out, encoding, splits)

    def with_sketch(self, sketch: Sketch | None) -> "Dataset":
        """The other splits and the scaling stay as they are, so the network's predictions keep their meaning."""
        plain = self.plain or self
        if not sketch or not plain.drawable:
            return plain
        own = plain.train
        kept = sketch.spares(np.column_stack([own.points, own.targets])[:, :2])
        usable = sketch.classes < max(len(plain.classes), 1)
        places, classes = sketch.places[usable], sketch.classes[usable]
        points, targets = (places, classes) if plain.classes else (places[:, :1], places[:, 1])
        joined = np.vstack([own.points[kept], points]), np.append(own.targets[kept], targets)
        train = plain.encoding.split(*joined, own.inputs.dtype)
        return replace(plain, splits=plain.splits | {"train": train}, plain=plain)


def with_gaps_filled(points: Floats, training: Floats) -> Floats:
    """A missing value gets its column's mean over the training points."""
    if not (gaps := np.isnan(points)).any():
        return points
    known = np.maximum((~np.isnan(training)).sum(axis=0), 1)
    return np.where(gaps, np.nansum(training, axis=0) / known, points)


def hold_out(samples: Samples, source: Source, random: np.random.Generator) -> dict[str, Array]:
    """Marks a random share of the samples for each split that the source keeps from training."""
    count = len(samples.targets)
    groups: Ints = samples.targets if samples.classes else np.zeros(count, int)
    shuffled = random.permutation(count)
    left = shuffled[np.argsort(groups[shuffled], kind="stable")] if source.stratified else shuffled
    held_out = {}
    for name, share in source.held_out_shares().items():
        taken = np.diff(np.round(np.arange(len(left) + 1) * share)) > 0
        held_out[name] = marked = np.zeros(count, bool)
        marked[left[taken]] = True
        for group in np.flatnonzero(np.bincount(groups)):
            members = left[groups[left] == group]
            if marked[members].all():
                marked[members[0]] = False  # Every class needs a point to learn from.
        left = left[~marked[left]]
    return held_out
