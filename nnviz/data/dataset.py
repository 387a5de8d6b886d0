"""Samples split into training and test points, and encoded for a network."""

from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np

from nnviz.arrays import Array, Floats, Ints, read_only
from nnviz.data.features import Features
from nnviz.data.sketch import Sketch
from nnviz.data.source import Samples

MAX_POINTS = 3000  # of a split, that are shown
CHUNK_VALUES = 100_000  # that are scaled at once, so that a large set is never there whole in 64 bits twice


@dataclass(frozen=True, eq=False)
class Scaling:
    """x′ = (x − mean) / spread, per column."""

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
    """Turns points into what the network sees."""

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

    def in_own_units(self, outputs: Floats) -> Floats:
        """A regression's outputs, on the scale of its data."""
        return self.target.undo(outputs) if self.target else outputs


@dataclass(frozen=True, eq=False)
class Split:
    points: Floats  # in the data's own units
    targets: Array
    inputs: Floats  # encoded

    def __len__(self) -> int:
        return len(self.points)


@dataclass(frozen=True, eq=False)
class Dataset:
    samples: Samples  # before they were split, filled in or drawn on
    held_out: Array  # marks the test points among them
    encoding: Encoding
    train: Split
    test: Split
    plain: "Dataset | None" = None  # the same without what was drawn

    @property
    def classes(self) -> tuple[str, ...]:
        """Empty for a regression."""
        return self.samples.classes

    @property
    def judged_on(self) -> Literal["train", "test"]:
        """The split that a single figure describes: the test points, if there are any."""
        return "test" if len(self.test) else "train"

    @property
    def is_line(self) -> bool:
        """With one column, the map shows that column against the answer."""
        return bool(self.samples.points.shape[1] == 1)

    @property
    def drawable(self) -> bool:
        """Whether a place on the map is all that a point has, and every point is on the map."""
        return self.samples.points.shape[1] == 1 + bool(self.classes) and len((self.plain or self).train) <= MAX_POINTS

    @classmethod
    def of(
        cls, samples: Samples, held_out: Array, features: Features, standardize: bool, dtype: np.dtype[np.floating]
    ) -> Self:
        """Gaps are filled and scaling is fitted from the training points alone, so nothing leaks from the test."""
        parts = [(samples.points, samples.targets), (samples.points[:0], samples.targets[:0])]
        if held_out.any():
            parts = [(samples.points[rows], samples.targets[rows]) for rows in (~held_out, held_out)]
        if np.isnan(samples.points.sum()):
            parts = [(with_gaps_filled(points, parts[0][0]), targets) for points, targets in parts]
        encoding = Encoding(features, None, None)
        if standardize:
            points, targets = parts[0]
            inputs = Scaling.of(encoding.encode(points, np.dtype(np.float64))[:, :-1])
            encoding = Encoding(features, inputs, None if samples.classes else Scaling.of(targets))
        train, test = (encoding.split(points, targets, dtype) for points, targets in parts)
        return cls(samples, held_out, encoding, train, test)

    def with_sketch(self, sketch: Sketch | None) -> "Dataset":
        """The test points and the scaling stay as they are, so the network's answers keep their meaning."""
        plain = self.plain or self
        if not sketch or not plain.drawable:
            return plain
        own = plain.train
        kept = sketch.spares(np.column_stack([own.points, own.targets])[:, :2])
        usable = sketch.classes < max(len(plain.classes), 1)
        places, classes = sketch.places[usable], sketch.classes[usable]
        points, targets = (places, classes) if plain.classes else (places[:, :1], places[:, 1])
        joined = np.vstack([own.points[kept], points]), np.append(own.targets[kept], targets)
        return replace(plain, train=plain.encoding.split(*joined, own.inputs.dtype), plain=plain)


def with_gaps_filled(points: Floats, training: Floats) -> Floats:
    """A missing value gets its column's mean over the training points."""
    if not (gaps := np.isnan(points)).any():
        return points
    known = np.maximum((~np.isnan(training)).sum(axis=0), 1)
    return np.where(gaps, np.nansum(training, axis=0) / known, points)


def hold_out(samples: Samples, share: float, stratified: bool, random: np.random.Generator) -> Array:
    """Marks a random `share` of the samples for testing."""
    count = len(samples.targets)
    groups: Ints = samples.targets if samples.classes else np.zeros(count, int)
    shuffled = random.permutation(count)
    by_group = shuffled[np.argsort(groups[shuffled], kind="stable")] if stratified else shuffled
    taken = np.diff(np.round(np.arange(count + 1) * share)) > 0
    held_out = np.zeros(count, bool)
    held_out[by_group[taken]] = True
    for group in np.flatnonzero(np.bincount(groups)):
        members = by_group[groups[by_group] == group]
        if held_out[members].all():
            held_out[members[0]] = False  # every class needs a point to learn from
    return held_out
