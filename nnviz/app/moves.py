"""Moves: each turns the workspace into the next. They run on the training thread, in order."""

import math
from collections.abc import Callable
from dataclasses import replace

from nnviz.analysis.document import PlaybackTarget
from nnviz.analysis.names import differing
from nnviz.app.commands import Command, is_same_data
from nnviz.app.state import Workspace
from nnviz.data.source import Source
from nnviz.data.tables.source import Table
from nnviz.errors import InputError
from nnviz.storage.archive.version1 import are_same
from nnviz.storage.keeping import lost_from
from nnviz.training.cursor import RunCursor
from nnviz.training.metrics import Interrupt
from nnviz.training.run import Run

Move = Callable[[Workspace, Interrupt], Workspace]
MAX_OPEN = 24


def change_title(before: Run, after: Run) -> str:
    """What a command did, in a few words."""
    if settings := differing([before.config, after.config])[1]:
        titles = [setting.field.about.title.lower() for setting in settings]
        return f"the change of {' and '.join(titles) if len(titles) < 3 else 'settings'}"
    return "the restart" if after.problem.origin is not before.problem.origin else "the change"


def edit(command: Command, named: str = "", stroke: int | None = None) -> Move:
    """Carries out a command on the moment on view. In the past, that makes a fork."""

    def move(workspace: Workspace, interrupt: Interrupt) -> Workspace:
        cursor = workspace.document.cursor.settled(math.inf, interrupt)
        run = command(cursor.now, interrupt)
        if run is cursor.now:
            return workspace
        title, restarts = named or change_title(cursor.now, run), run.problem.origin is not cursor.now.problem.origin
        if cursor.in_past and not restarts:
            return _with_fork(workspace, cursor, run, title, stroke)
        if restarts:
            drawn = cursor.whole.config.data.sketch
            if drawn is not run.config.data.sketch and _same_points(run, cursor.now):
                run = command(cursor.now.with_sketch(drawn, 0), interrupt)  # what was drawn later stays too
            if (old := cursor.now.config.data).kind() not in Source.family():
                workspace = workspace.showing(shelved=old)
            replaces = cursor.whole.epoch and not workspace.continues(title)
            faint = cursor.whole.history if replaces else cursor.faint
            cursor = replace(cursor, parent=None, faint=faint if is_same_data(run, cursor.now) else None)
        edited = workspace.edited(title, stroke, cursors=workspace.cursors_with(cursor.holding(run)))
        if not restarts:
            return edited
        # In a gesture, such as a slider's, the run that matters is the one from before it began.
        before = edited.undos[-1].parts
        return replace(edited, remark=restart_remark(before["cursors"][before["current"]].whole, run))

    return move


def restart_remark(old: Run, new: Run) -> str:
    sentences = []
    if old.latest.step:
        sentences.append(f"The run restarts from epoch 0. Undo brings it back as it was, at epoch {old.epoch:,}.")
    if new.typed_start and old.typed_start:
        sentences.append("The start weights that you typed stay.")
    elif old.typed_start:
        sentences.append(
            "The start weights that you typed are set aside" + ("." if sentences else ". Undo brings them back.")
        )
    return " ".join([*sentences, rereading_remark(old, new)]).strip()


def rereading_remark(old: Run, new: Run) -> str:
    """A run from a version 1 file may have been trained on cells that were misread."""
    before, after = (run.problem.data.samples for run in (old, new))
    if not isinstance(source := old.config.data, Table) or before.headings or source != new.config.data:
        return ""
    if are_same(before, after):
        return ""
    return f"The earlier nnviz that saved this run had misread {source.name}. Now it has {source.reading().outline}"


def _same_points(first: Run, second: Run) -> bool:
    return (
        first.config.data.kind() == second.config.data.kind() and first.config.data.sketch is second.config.data.sketch
    )


def fork() -> Move:
    def move(workspace: Workspace, interrupt: Interrupt) -> Workspace:
        cursor = workspace.document.cursor.settled(math.inf, interrupt)
        return _with_fork(workspace, cursor, cursor.now, "the fork")

    return move


def _with_fork(workspace: Workspace, parent: RunCursor, run: Run, title: str, stroke: int | None = None) -> Workspace:
    cursor = RunCursor(run, run, next_name(workspace), (parent.name, run.position), parent.whole.history, parent.hidden)
    return with_opened(workspace, cursor, title, stroke)


def next_name(workspace: Workspace) -> str:
    document = workspace.document
    taken = {cursor.name for cursor in document.cursors} | {
        pin.name for pin in (document.comparison.pins if document.comparison else ())
    }
    return next(name for number in range(1, len(taken) + 2) if (name := f"Run {number}") not in taken)


def with_opened(workspace: Workspace, cursor: RunCursor, title: str, stroke: int | None = None) -> Workspace:
    cursors = workspace.document.cursors
    if len(cursors) >= MAX_OPEN:
        raise InputError(f"{MAX_OPEN} runs are open, which is the limit. Close one in the runs menu first.")
    return workspace.edited(title, stroke, cursors=(*cursors, cursor), current=len(cursors))


def switch_to(number: int) -> Move:
    return lambda workspace, interrupt: workspace.showing(current=min(number, len(workspace.document.cursors) - 1))


def close_run() -> Move:
    def move(workspace: Workspace, interrupt: Interrupt) -> Workspace:
        document = workspace.document
        others = tuple(cursor for cursor in document.cursors if cursor is not document.cursor)
        if not others:
            return workspace
        title, filed = f"closing {document.cursor.name}", lost_from(document.filed, [document.cursor.whole])
        return workspace.edited(title, cursors=others, current=max(document.current - 1, 0), filed=filed)

    return move


def hide_faint() -> Move:
    return lambda workspace, interrupt: workspace.with_playable(
        PlaybackTarget.RUN, replace(workspace.document.cursor, faint=None)
    )


def seek(playback_target: PlaybackTarget, epoch: Callable[[float], float]) -> Move:
    """`epoch` turns where the cursor is into where it should be."""

    def move(workspace: Workspace, interrupt: Interrupt) -> Workspace:
        playable = workspace.document.playable(playback_target)
        return (
            workspace.with_playable(playback_target, playable.sought(epoch(playable.position)))
            if playable
            else workspace
        )

    return move


def step_batch() -> Move:
    return lambda workspace, interrupt: workspace.with_playable(
        PlaybackTarget.RUN, workspace.document.cursor.stepped(interrupt)
    )


def undo() -> Move:
    return lambda workspace, interrupt: workspace.undone() if workspace.undos else workspace


def redo() -> Move:
    return lambda workspace, interrupt: workspace.redone() if workspace.redos else workspace
