"""The actions on the list of open runs, and undo."""

import math
from dataclasses import dataclass, replace
from pathlib import Path

from nnviz.analysis.document import DocumentId, PlaybackTarget
from nnviz.analysis.view_state import MapState
from nnviz.app.action import Action, Context
from nnviz.app.state import State
from nnviz.app.undo import Gesture
from nnviz.errors import InputError
from nnviz.storage.keeping import lost_from, with_earlier
from nnviz.training.cursor import RunCursor
from nnviz.training.run import Run

MAX_OPEN = 24


def with_opened(state: State, cursor: RunCursor, title: str, gesture: Gesture | None = None) -> State:
    cursors = state.document.cursors
    if len(cursors) >= MAX_OPEN:
        raise InputError(f"{MAX_OPEN} runs are open, which is the limit. Close one in the runs menu first.")
    return state.edited(title, gesture, cursors=(*cursors, cursor), current=len(cursors))


def with_fork(state: State, parent: RunCursor, run: Run, title: str, gesture: Gesture | None = None) -> State:
    document = state.document
    pins = document.comparison.pins if document.comparison else ()
    taken = {cursor.name for cursor in document.cursors} | {pin.name for pin in pins}
    name = next(name for number in range(1, len(taken) + 2) if (name := f"Run {number}") not in taken)
    fork = RunCursor(run, run, name, (parent.name, run.position), parent.whole.history, parent.hidden)
    return with_opened(state, fork, title, gesture)


def showing_the_run(state: State) -> State:
    """Paused, and on a page that shows the open run."""
    elsewhere = state.playback_target is not PlaybackTarget.RUN or state.views.page == "compare"
    return (state.on_page("train") if elsewhere else state).paused()


@dataclass(frozen=True)
class Fork(Action):
    """Continues from the moment on view as a new run, and keeps this one."""

    def apply(self, state: State, context: Context) -> State:
        if state.playback_target is not PlaybackTarget.RUN:
            return state
        cursor = context.compute(state.document.cursor.settled, math.inf)
        return with_fork(state.paused(), cursor, cursor.now, "the fork")


@dataclass(frozen=True)
class SwitchRun(Action):
    """Shows another of the open runs."""

    name: str

    def apply(self, state: State, context: Context) -> State:
        names = [cursor.name for cursor in state.document.cursors]
        return showing_the_run(state.showing(current=names.index(self.name))) if self.name in names else state


@dataclass(frozen=True)
class ReopenRun(Action):
    """Opens an earlier run beside the others."""

    cursor: RunCursor

    def apply(self, state: State, context: Context) -> State:
        added = with_earlier(state.document, [self.cursor]).cursors[len(state.document.cursors) :]
        return showing_the_run(with_opened(state, added[0], f"opening {added[0].name}")) if added else state


@dataclass(frozen=True)
class CloseRun(Action):
    """Closes an open run, unless it is the only one."""

    name: str

    def apply(self, state: State, context: Context) -> State:
        document = state.document
        others = tuple(cursor for cursor in document.cursors if cursor.name != self.name)
        if len(others) in (0, len(document.cursors)):
            return state
        filed = lost_from(document.filed, [cursor.whole for cursor in document.cursors if cursor not in others])
        current = others.index(document.cursor) if document.cursor in others else max(document.current - 1, 0)
        return state.edited(f"closing {self.name}", cursors=others, current=current, filed=filed)


@dataclass(frozen=True)
class HideEarlierCurves(Action):
    """Takes the faint curves of the run before off the plots."""

    def apply(self, state: State, context: Context) -> State:
        return state.with_playable(replace(state.document.cursor, faint=None))


@dataclass(frozen=True)
class ShowHiddenControls(Action):
    """Shows the controls that a Playground link has hidden."""

    def apply(self, state: State, context: Context) -> State:
        return state.with_playable(replace(state.document.cursor, hidden=frozenset()))


@dataclass(frozen=True)
class MarkSaved(Action):
    """Notes that a document is now in this file, with any runs that the file kept `beside` the open ones."""

    identity: DocumentId
    path: Path
    filed: tuple[RunCursor, ...]
    beside: tuple[RunCursor, ...]
    clears_notice = False

    def apply(self, state: State, context: Context) -> State:
        if state.document.identity is not self.identity:  # another file has been opened meanwhile
            return state
        cursors = with_earlier(state.document, self.beside[::-1]).cursors
        return state.showing(path=self.path, cursors=cursors, filed=self.filed)


@dataclass(frozen=True)
class Undo(Action):
    """Takes back the last change. It pauses, unless the pen is in hand and the boundary is to follow."""

    def apply(self, state: State, context: Context) -> State:
        state = state if state.views[MapState].pen else state.paused()
        if not state.history.undos:
            return state
        step, history = state.history.undos[-1], state.history.undone(state.document)
        return replace(state.showing(**step.parts), history=history).remarking(f"Undid {step.title}.")


@dataclass(frozen=True)
class Redo(Action):
    """Makes an undone change again."""

    def apply(self, state: State, context: Context) -> State:
        if not (state := state.paused()).history.redos:
            return state
        step, history = state.history.redos[-1], state.history.redone(state.document)
        return replace(state.showing(**step.parts), history=history).remarking(f"Redid {step.title}.")
