"""The actions of the pen on the map."""

import math
from dataclasses import dataclass

import numpy as np

from nnviz.analysis.plane import plane_of
from nnviz.app.edits import RunEdit
from nnviz.app.undo import Gesture
from nnviz.arrays import Array, Floats
from nnviz.data.dataset import Dataset
from nnviz.data.sketch import Sketch
from nnviz.training.metrics import Interrupt
from nnviz.training.run import Run


@dataclass(frozen=True)
class PenTip:
    """The area that the pen touches: an ellipse on the map, which is a circle on the screen."""

    place: tuple[float, float]
    reach: tuple[float, float]

    def distances(self, places: Floats) -> Floats:
        distances: Floats = np.hypot(*((places - self.place) / self.reach).T)
        return distances


@dataclass(frozen=True)
class PenEdit(RunEdit):
    """A change of the running network's points. All those of one stroke are one step to undo."""

    stroke: int
    title = "the drawing"
    is_shared = False
    continuous = True

    def drawn_on(self, sketch: Sketch, data: Dataset, places: Floats) -> Sketch:
        raise NotImplementedError

    def gesture(self, time: float) -> Gesture:
        return Gesture((PenEdit, self.stroke), time, math.inf)

    def applied_to(self, run: Run, interrupt: Interrupt) -> Run:
        data, old = run.problem.data, run.config.data.sketch or Sketch()
        new = self.drawn_on(old, data, plane_of(data).places(data.train)) if data.drawable else old
        return run if new is old else run.with_sketch(new, self.stroke)


@dataclass(frozen=True)
class AddPoints(PenEdit):
    """Places points of one class."""

    places: Floats
    of_class: int

    def drawn_on(self, sketch: Sketch, data: Dataset, places: Floats) -> Sketch:
        return sketch.added(self.places, np.full(len(self.places), self.of_class if data.classes else 0))


@dataclass(frozen=True)
class ErasePoints(PenEdit):
    """Erases the points under the pen."""

    tip: PenTip

    def drawn_on(self, sketch: Sketch, data: Dataset, places: Floats) -> Sketch:
        under = self.tip.distances(places) <= 1
        return sketch.without(places[under]) if under.any() else sketch


@dataclass(frozen=True)
class MovePoint(PenEdit):
    """Moves the nearest point under the pen."""

    tip: PenTip
    to: tuple[float, float]

    def drawn_on(self, sketch: Sketch, data: Dataset, places: Floats) -> Sketch:
        if not len(places) or (distances := self.tip.distances(places)).min() > 1:
            return sketch
        row = [int(distances.argmin())]
        classes: Array = data.train.targets[row] if data.classes else np.zeros(1, int)
        return sketch.without(places[row]).added(np.array([self.to]), classes)


@dataclass(frozen=True)
class ClearDrawing(PenEdit):
    """Takes back all that was drawn or erased."""

    continuous = False

    def applied_to(self, run: Run, interrupt: Interrupt) -> Run:
        return run.with_sketch(None, self.stroke) if run.config.data.sketch else run
