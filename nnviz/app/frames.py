"""A frame is the worker's job between two pictures: some training, and then the numbers that the views draw."""

import math
from dataclasses import dataclass
from time import perf_counter
from typing import Any

from nnviz.analysis.document import Document
from nnviz.analysis.frame import Frame, FrameMaker, Request
from nnviz.app.observing import observed
from nnviz.app.state import OpenLesson, State
from nnviz.training.metrics import Interrupt


@dataclass(frozen=True)
class FrameComputed:
    """The worker's answer to a `FrameJob`. It counts only while the revision that it answers is the latest."""

    revision: int
    document: Document
    open_lesson: OpenLesson | None
    trained: bool
    frame: Frame
    training_seconds: float


@dataclass(frozen=True)
class FrameJob:
    """A request for the next frame."""

    revision: int
    state: State
    shown: Frame | None = None  # what is on the screen now
    epochs: float = 0
    seconds: float = math.inf  # of training or replaying
    fine: bool = False
    requests: frozenset[Request[Any]] = frozenset()

    def run(self, interrupt: Interrupt) -> FrameComputed:
        state, start = self.state, perf_counter()
        if self.epochs:
            state = state.with_playable(state.playable.advanced(self.epochs, start + self.seconds, interrupt))
        if state.document.cursor.goal is not None:
            state = state.with_playable(state.document.cursor.settled(start + self.seconds, interrupt))
        open_lesson, spent = observed(state, interrupt), perf_counter() - start
        frame = FrameMaker(Frame(state.document, state.views, self.requests, self.fine), self.shown, interrupt).make()
        return FrameComputed(self.revision, state.document, open_lesson, bool(self.epochs), frame, spent)
