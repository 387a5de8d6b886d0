"""Moves of the pen on the map. Each changes the points of the running network."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from nnviz.analysis.plane import plane_of
from nnviz.app.moves import Move, edit
from nnviz.arrays import Array, Floats
from nnviz.data.dataset import Dataset
from nnviz.data.sketch import Sketch
from nnviz.training.metrics import Interrupt
from nnviz.training.run import Run


@dataclass(frozen=True)
class Nib:
    """An ellipse on the map, which is a circle on the screen."""

    place: tuple[float, float]
    reach: tuple[float, float]

    def distances(self, places: Floats) -> Floats:
        distances: Floats = np.hypot(*((places - self.place) / self.reach).T)
        return distances


def _sketching(stroke: int, change: Callable[[Sketch, Dataset, Floats], Sketch]) -> Move:
    """All the moves of one stroke are one step to undo."""

    def command(run: Run, interrupt: Interrupt) -> Run:
        data, old = run.problem.data, run.config.data.sketch or Sketch()
        new = change(old, data, plane_of(data).places(data.train)) if data.drawable else old
        return run if new is old else run.with_sketch(new, stroke)

    return edit(command, "the drawing", stroke)


def add(stroke: int, places: Floats, of_class: int) -> Move:
    return _sketching(
        stroke, lambda sketch, data, _: sketch.added(places, np.full(len(places), of_class * bool(data.classes)))
    )


def erase(stroke: int, nib: Nib) -> Move:
    def change(sketch: Sketch, data: Dataset, places: Floats) -> Sketch:
        under = nib.distances(places) <= 1
        return sketch.without(places[under]) if under.any() else sketch

    return _sketching(stroke, change)


def shift(stroke: int, nib: Nib, to: tuple[float, float]) -> Move:
    """Moves the nearest point under the nib."""

    def change(sketch: Sketch, data: Dataset, places: Floats) -> Sketch:
        if not len(places) or (distances := nib.distances(places)).min() > 1:
            return sketch
        row = [int(distances.argmin())]
        classes: Array = data.train.targets[row] if data.classes else np.zeros(1, int)
        return sketch.without(places[row]).added(np.array([to]), classes)

    return _sketching(stroke, change)


def clear(stroke: int) -> Move:
    return edit(
        lambda run, interrupt: run.with_sketch(None, stroke) if run.config.data.sketch else run, "the drawing", stroke
    )
