"""Changes that a run will undergo when it gets there, as experiment files and lessons write them."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Annotated, Any

import msgspec
import numpy as np
from msgspec import Meta, Struct, field

from nnviz.data.sketch import Sketch
from nnviz.data.source import MAX_CLASSES
from nnviz.errors import InputError
from nnviz.nn.network import Network
from nnviz.settings import assign
from nnviz.training.changes import Change, ExtraStep, NewSettings, NewSketch, NewValue
from nnviz.training.checkpoint import Checkpoint
from nnviz.training.config import Config, Training
from nnviz.training.problem import Problem

Count = Annotated[int, Meta(ge=0, le=2**53)]
Ordinal = Annotated[int, Meta(ge=1, le=2**53)]
Coordinate = Annotated[float, Meta(ge=-1e30, le=1e30)]
DrawnPoint = tuple[Coordinate, Coordinate, Annotated[int, Meta(ge=-1, lt=MAX_CLASSES)]]  # the class −1 erases


class TypedWeight(Struct, frozen=True, forbid_unknown_fields=True):
    """A value for one weight. Layers, neurons and inputs count from 1, and input 0 is the bias."""

    layer: Ordinal
    neuron: Ordinal
    input: Count
    value: Annotated[float, Meta(ge=-1e6, le=1e6)]

    @classmethod
    def at(cls, network: Network, index: int, value: float) -> "TypedWeight":
        layer = int(np.searchsorted(network.offsets, index, "right"))
        columns = network.widths[layer - 1] + 1
        neuron, column = divmod(index - network.offsets[layer - 1], columns)
        return cls(layer, neuron + 1, (column + 1) % columns, float(value))

    def index_in(self, network: Network) -> int:
        widths, layer = network.widths, self.layer
        if layer >= len(widths) or self.neuron > widths[layer] or self.input > widths[layer - 1]:
            shape = "-".join(map(str, widths))
            raise InputError(f"A {shape} network has no input {self.input} of neuron {self.neuron} in layer {layer}.")
        columns = widths[layer - 1] + 1
        return network.offsets[layer - 1] + (self.neuron - 1) * columns + (self.input - 1) % columns


class ScheduledChange(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """What is done to a run at one moment. Its parts are carried out in the order in which they stand here."""

    epoch: Count  # the epochs completed
    step: Count | None = None  # the steps taken in all, for a moment partway through the next epoch
    training: dict[str, Any] = field(default_factory=dict)  # the settings that change
    cleared: bool = False  # all that was drawn or erased is taken back
    drawn: list[DrawnPoint] = field(default_factory=list)
    weights: list[TypedWeight] = field(default_factory=list)
    point: Ordinal | None = None  # a training point, on which one extra step is taken

    @property
    def moment(self) -> tuple[int, int]:
        return self.epoch, self.step or 0

    def is_due(self, now: Checkpoint) -> bool:
        if self.step is None or self.draws:  # points can change only between two epochs
            return now.epoch >= self.epoch and not now.seen
        return now.epoch > self.epoch or (now.epoch == self.epoch and now.step >= self.step)

    def distance(self, now: Checkpoint) -> tuple[int, float]:
        """The most epochs, and the most steps, that can be trained before it has to be asked again."""
        if now.epoch < self.epoch:
            return self.epoch - now.epoch, np.inf
        return 1, np.inf if self.step is None or self.draws else self.step - now.step

    @property
    def draws(self) -> bool:
        return self.cleared or bool(self.drawn)

    def sketch_after(self, sketch: Sketch | None) -> Sketch | None:
        sketch = None if self.cleared else sketch
        return drawn_on(sketch or Sketch(), self.drawn) if self.drawn else sketch

    def changes_at(self, now: Checkpoint) -> Iterator[Change]:
        when, problem = (now.step, now.position), now.problem
        if (training := assign(now.training, self.training, "training.")) != now.training:
            yield NewSettings(*when, now.training, training, scheduled=True)
        if self.draws:
            problem = problem.with_sketch(self.sketch_after(problem.config.data.sketch))
            yield NewSketch(*when, problem.config.data.sketch, 0, scheduled=True)
        for weight in self.weights:
            yield NewValue(*when, weight.index_in(problem.network), weight.value, scheduled=True)
        if self.point and not problem.empty:
            yield ExtraStep(*when, min(self.point, len(problem.data.train)) - 1, scheduled=True)


class End(ScheduledChange, frozen=True):
    """The moment that an experiment ran to. Training pauses there, and can then go on."""


ScheduledChanges = tuple[ScheduledChange, ...]


def drawn_on(sketch: Sketch, points: Sequence[DrawnPoint]) -> Sketch:
    rows = np.array(points, float)
    erased = rows[:, 2] < 0
    return sketch.without(rows[erased, :2]).added(rows[~erased, :2], rows[~erased, 2].astype(int))


def check_order(changes: ScheduledChanges) -> None:
    for first, second in pairwise(changes):
        if second.moment < first.moment:
            raise InputError(f"The change at epoch {second.epoch:,} follows a later one. List the changes in order.")


def with_end(changes: ScheduledChanges, end: End | None) -> ScheduledChanges:
    check_order(changes)
    if not end or end.moment == (0, 0):
        return changes
    return tuple(sorted((*changes, end), key=lambda change: change.moment))


def check_changes(changes: ScheduledChanges, problem: Problem, training: Training) -> None:
    """A mistake is reported before training begins, and not when its epoch comes."""
    sketch = problem.config.data.sketch
    check_order(changes)
    for change in changes:
        try:
            problem.check(training := assign(training, change.training, "training."))
            sketch = change.sketch_after(sketch)
            for weight in change.weights:
                weight.index_in(problem.network)
            if change.drawn and not problem.data.drawable:
                raise InputError("Points can be drawn only on data that has two inputs and classes, or on a curve.")
            most = len(problem.origin.data.train) + len(sketch.places if sketch else ())
            if change.point and change.point > most:
                raise InputError(f"There is no point {change.point:,} among the {most:,} training points.")
        except InputError as error:
            raise InputError(f"The change at epoch {change.epoch:,}: {error}") from None


def without_weights(changes: ScheduledChanges) -> ScheduledChanges:
    return tuple(msgspec.structs.replace(change, weights=[]) for change in changes)


def carried_over(changes: ScheduledChanges, old: Config, new: Config) -> ScheduledChanges:
    """The changes for other settings. Typed weights stay only if the network keeps its shape."""
    if old == new or not any(change.weights for change in changes):
        return changes
    same_shape = Problem.of(old).network.widths == Problem.of(new).network.widths
    return changes if same_shape else without_weights(changes)
