"""Undo and redo. A step holds the parts of the document that an action replaced."""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from nnviz.analysis.document import Document
from nnviz.training.run import Run

MOST_STEPS = 200
UNDO_BYTES = 120 * 2**20
ONE_GESTURE = 0.7  # seconds: changes of one setting that are this close, as from a slider, are one step


@dataclass(frozen=True)
class Gesture:
    """One movement of the user's, such as dragging a slider. All its actions are one step to undo."""

    key: Hashable
    time: float
    patience: float = ONE_GESTURE

    def continues(self, earlier: "Gesture | None") -> bool:
        return bool(earlier and earlier.key == self.key and self.time - earlier.time < self.patience)


@dataclass(frozen=True, eq=False)
class UndoStep:
    """One step that Undo or Redo can take."""

    title: str
    parts: Mapping[str, Any]  # of the document, to put back
    gesture: Gesture | None = None
    epochs_after: float = 0.0  # that had been trained in what took their place

    @property
    def runs(self) -> Iterator[Run]:
        yield from (cursor.whole for cursor in self.parts.get("cursors", ()))
        yield from comparison.runs if (comparison := self.parts.get("comparison")) else ()

    @property
    def epochs(self) -> float:
        return sum(run.position for run in self.runs)

    def reversed_in(self, document: Document) -> "UndoStep":
        """The step that takes this one back."""
        return UndoStep(self.title, {name: getattr(document, name) for name in self.parts}, None, self.epochs_after)


@dataclass(frozen=True, eq=False)
class UndoHistory:
    """The steps back and the steps forward, each with the nearest last."""

    undos: tuple[UndoStep, ...] = ()
    redos: tuple[UndoStep, ...] = ()

    def continues(self, gesture: Gesture | None) -> bool:
        return bool(gesture and self.undos and not self.redos and gesture.continues(self.undos[-1].gesture))

    def recording(self, document: Document, change: UndoStep) -> "UndoHistory":
        """With a step that takes back a change, which has yet to be made to this document."""
        undos = self.undos
        step = replace(change.reversed_in(document), gesture=change.gesture, epochs_after=change.epochs)
        if self.continues(change.gesture):
            undos, step = undos[:-1], replace(step, parts={**step.parts, **undos[-1].parts})
        # Redo cannot follow a new change. What was trained in the undone steps moves here, so as not to be lost.
        trained = (undone for undone in self.redos if undone.epochs > undone.epochs_after)
        return UndoHistory(_within_budget((*undos, *trained, step)))

    def undone(self, document: Document) -> "UndoHistory":
        return UndoHistory(self.undos[:-1], (*self.redos, self.undos[-1].reversed_in(document)))

    def redone(self, document: Document) -> "UndoHistory":
        return UndoHistory((*self.undos, self.redos[-1].reversed_in(document)), self.redos[:-1])


def _within_budget(steps: tuple[UndoStep, ...]) -> tuple[UndoStep, ...]:
    """The oldest go first, but never the last of all, nor the last that holds a trained network."""
    sizes: dict[object, int] = {}  # runs that grew from one another share their memory
    kept, has_trained = list[UndoStep](), False
    for step in reversed(steps):
        for run in step.runs:
            sizes[run.problem.origin] = max(sizes.get(run.problem.origin, 0), run.nbytes)
        fits = len(kept) < MOST_STEPS and sum(sizes.values()) <= UNDO_BYTES
        if fits or not kept or (step.epochs and not has_trained):
            kept.append(step)
            has_trained |= step.epochs > 0
    return tuple(kept[::-1])
