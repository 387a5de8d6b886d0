"""Moves: each turns the workspace into the next. They run on the training thread, in order."""

import math
from collections.abc import Callable
from dataclasses import replace

from nnviz.analysis.names import differing
from nnviz.analysis.scene import Subject
from nnviz.data.source import Source
from nnviz.data.tables.source import Table
from nnviz.errors import InputError
from nnviz.training.archive.version1 import are_same
from nnviz.training.metrics import Interrupt
from nnviz.training.run import Run
from nnviz.training.tape import Tape
from nnviz.workspace.commands import Command, is_same_data
from nnviz.workspace.keeping import lost_from
from nnviz.workspace.state import Workspace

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
        tape = workspace.scene.tape.settled(math.inf, interrupt)
        run = command(tape.now, interrupt)
        if run is tape.now:
            return workspace
        title, restarts = named or change_title(tape.now, run), run.problem.origin is not tape.now.problem.origin
        if tape.in_past and not restarts:
            return _with_fork(workspace, tape, run, title, stroke)
        if restarts:
            drawn = tape.whole.config.data.sketch
            if drawn is not run.config.data.sketch and _same_points(run, tape.now):
                run = command(tape.now.with_sketch(drawn, 0), interrupt)  # what was drawn later stays too
            if (old := tape.now.config.data).kind() not in Source.family():
                workspace = workspace.showing(shelved=old)
            replaces = tape.whole.epoch and not workspace.continues(title)
            faint = tape.whole.history if replaces else tape.faint
            tape = replace(tape, parent=None, faint=faint if is_same_data(run, tape.now) else None)
        edited = workspace.edited(title, stroke, tapes=workspace.tapes_with(tape.holding(run)))
        if not restarts:
            return edited
        # In a gesture, such as a slider's, the run that matters is the one from before it began.
        before = edited.undos[-1].parts
        return replace(edited, remark=restart_remark(before["tapes"][before["current"]].whole, run))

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
        tape = workspace.scene.tape.settled(math.inf, interrupt)
        return _with_fork(workspace, tape, tape.now, "the fork")

    return move


def _with_fork(workspace: Workspace, parent: Tape, run: Run, title: str, stroke: int | None = None) -> Workspace:
    tape = Tape(run, run, next_name(workspace), (parent.name, run.position), parent.whole.history, parent.hidden)
    return with_opened(workspace, tape, title, stroke)


def next_name(workspace: Workspace) -> str:
    scene = workspace.scene
    taken = {tape.name for tape in scene.tapes} | {
        pin.name for pin in (scene.comparison.pins if scene.comparison else ())
    }
    return next(name for number in range(1, len(taken) + 2) if (name := f"Run {number}") not in taken)


def with_opened(workspace: Workspace, tape: Tape, title: str, stroke: int | None = None) -> Workspace:
    tapes = workspace.scene.tapes
    if len(tapes) >= MAX_OPEN:
        raise InputError(f"{MAX_OPEN} runs are open, which is the limit. Close one in the runs menu first.")
    return workspace.edited(title, stroke, tapes=(*tapes, tape), current=len(tapes))


def switch_to(number: int) -> Move:
    return lambda workspace, interrupt: workspace.showing(current=min(number, len(workspace.scene.tapes) - 1))


def close_run() -> Move:
    def move(workspace: Workspace, interrupt: Interrupt) -> Workspace:
        scene = workspace.scene
        others = tuple(tape for tape in scene.tapes if tape is not scene.tape)
        if not others:
            return workspace
        title, filed = f"closing {scene.tape.name}", lost_from(scene.filed, [scene.tape.whole])
        return workspace.edited(title, tapes=others, current=max(scene.current - 1, 0), filed=filed)

    return move


def hide_faint() -> Move:
    return lambda workspace, interrupt: workspace.with_track("tape", replace(workspace.scene.tape, faint=None))


def seek(subject: Subject, epoch: Callable[[float], float]) -> Move:
    """`epoch` turns where the cursor is into where it should be."""

    def move(workspace: Workspace, interrupt: Interrupt) -> Workspace:
        track = workspace.scene.track(subject)
        return workspace.with_track(subject, track.sought(epoch(track.cursor))) if track else workspace

    return move


def step_batch() -> Move:
    return lambda workspace, interrupt: workspace.with_track("tape", workspace.scene.tape.stepped(interrupt))


def undo() -> Move:
    return lambda workspace, interrupt: workspace.undone() if workspace.undos else workspace


def redo() -> Move:
    return lambda workspace, interrupt: workspace.redone() if workspace.redos else workspace
