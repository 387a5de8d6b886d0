"""The workspace: a document, and the steps that undo and redo take through its earlier states."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from time import monotonic
from typing import Any, Self

from nnviz.analysis.document import Document, PlaybackTarget
from nnviz.lessons import schema
from nnviz.lessons.schema import Lesson
from nnviz.training.comparison import Comparison
from nnviz.training.cursor import RunCursor
from nnviz.training.run import Run

MOST_STEPS = 200
UNDO_BYTES = 120 * 2**20
ONE_GESTURE = 0.7  # seconds: changes of one setting that are this close, as from a slider, are one step


@dataclass(frozen=True, eq=False)
class Step:
    title: str
    parts: Mapping[str, Any]  # of the document, to put back
    time: float = 0.0
    progress: float = 0.0  # the training in what took their place
    stroke: int | None = None  # of the pen

    @property
    def runs(self) -> Iterator[Run]:
        yield from (cursor.whole for cursor in self.parts.get("cursors", ()))
        yield from comparison.runs if (comparison := self.parts.get("comparison")) else ()

    @property
    def training(self) -> float:
        return sum(run.position for run in self.runs)


@dataclass(frozen=True, eq=False)
class OpenLesson:
    """Where the user is in a lesson. Their own workspace waits at `home`."""

    lesson: Lesson
    number: int  # of the step
    start: Document
    home: "Workspace"
    presses: int = 0  # of the way forward, in this step
    chosen: int = 0  # among the question's choices, from 1
    text: str = ""  # with its figures
    reveal: str | None = None  # the same, once it is due
    on_path: bool = True

    @property
    def step(self) -> schema.Step:
        return self.lesson.steps[self.number]


@dataclass(frozen=True, eq=False)
class Earlier:
    """Work that something else has taken the place of. It is kept aside with the rest, and can be opened again."""

    cursors: tuple[RunCursor, ...] = ()
    comparison: Comparison | None = None


@dataclass(frozen=True, eq=False)
class Workspace:
    document: Document
    undos: tuple[Step, ...] = ()
    redos: tuple[Step, ...] = ()
    open_lesson: OpenLesson | None = None
    earlier: Earlier = field(default_factory=Earlier)
    # What the latest moves ask of the window.
    looks: Mapping[str, Any] = field(default_factory=dict)
    remark: str = ""
    page: str = ""
    source: Path | None = None  # the file that they read
    speed: float | None = None
    plays: bool | None = None

    @property
    def own(self) -> "Workspace":
        """The user's, and not a lesson's."""
        return self.open_lesson.home if self.open_lesson else self

    def quiet(self) -> Self:
        """Asking nothing of the window."""
        return type(self)(self.document, self.undos, self.redos, self.open_lesson, self.earlier)

    def showing(self, **parts: Any) -> Self:
        """With parts of the document replaced, in a way that there is no need to undo."""
        return replace(self, document=replace(self.document, **parts))

    def cursors_with(self, cursor: RunCursor) -> tuple[RunCursor, ...]:
        document = self.document
        return (*document.cursors[: document.current], cursor, *document.cursors[document.current + 1 :])

    def with_playable(self, playback_target: PlaybackTarget, playable: Any) -> Self:
        return replace(self, document=self.document.with_playable(playable))

    def continues(self, title: str, stroke: int | None = None) -> bool:
        """Whether a change with this title is part of the last one."""
        last = self.undos[-1] if self.undos and not self.redos else None
        if last and stroke is not None:
            return last.stroke == stroke
        return bool(last and last.title == title and monotonic() - last.time < ONE_GESTURE)

    def edited(self, title: str, stroke: int | None = None, **parts: Any) -> Self:
        """With parts of the document replaced, as a step that can be undone."""
        if "cursors" in parts:
            parts = {"current": self.document.current} | parts
        undos, step = self.undos, self._step(title, parts)
        if self.continues(title, stroke):
            undos, step = undos[:-1], replace(step, parts={**step.parts, **undos[-1].parts})
        step = replace(step, time=monotonic(), progress=Step(title, parts).training, stroke=stroke)
        # Redo cannot follow a new change. What was trained in the undone steps moves here, so as not to be lost.
        trained = tuple(undone for undone in self.redos if undone.training > undone.progress)
        return type(self)(
            replace(self.document, **parts), _within_budget((*undos, *trained, step)), open_lesson=self.open_lesson
        )

    def undone(self) -> Self:
        *undos, step = self.undos
        back = replace(self._step(step.title, step.parts), progress=step.progress)
        return type(self)(
            replace(self.document, **step.parts),
            tuple(undos),
            (*self.redos, back),
            self.open_lesson,
            remark=f"Undid {step.title}.",
        )

    def redone(self) -> Self:
        *redos, step = self.redos
        back = replace(self._step(step.title, step.parts), progress=step.progress)
        return type(self)(
            replace(self.document, **step.parts),
            (*self.undos, back),
            tuple(redos),
            self.open_lesson,
            remark=f"Redid {step.title}.",
        )

    def _step(self, title: str, parts: Mapping[str, Any]) -> Step:
        return Step(title, {name: getattr(self.document, name) for name in parts})


def _within_budget(steps: tuple[Step, ...]) -> tuple[Step, ...]:
    """The oldest go first, but never the last of all, nor the last that holds a trained network."""
    sizes: dict[object, int] = {}  # runs that grew from one another share their memory
    kept, trained = list[Step](), False
    for step in reversed(steps):
        for run in step.runs:
            sizes[run.problem.origin] = max(sizes.get(run.problem.origin, 0), run.nbytes)
        if (
            (len(kept) < MOST_STEPS and sum(sizes.values()) <= UNDO_BYTES)
            or not kept
            or (step.training and not trained)
        ):
            kept.append(step)
            trained |= step.training > 0
    return tuple(kept[::-1])
