"""A job is all the work between two frames: moves, some training, a snapshot."""

import math
from dataclasses import dataclass
from time import perf_counter

from nnviz.analysis.options import Options
from nnviz.analysis.snapshot import Snapshot, take_snapshot
from nnviz.errors import InputError
from nnviz.training.metrics import Interrupt
from nnviz.workspace.earlier import losing_nothing
from nnviz.workspace.moves import Move
from nnviz.workspace.state import Workspace
from nnviz.workspace.teaching import observed


class Abandoned(Exception):
    """Unwinds work that is no longer wanted. Runs are values, so nothing is left half changed."""


@dataclass(frozen=True)
class Job:
    workspace: Workspace
    options: Options
    shown: Snapshot | None = None  # what is on the screen now
    moves: tuple[Move, ...] = ()
    epochs: float = 0
    seconds: float = math.inf  # of training or replaying
    fine: bool = False


@dataclass(frozen=True)
class Outcome:
    workspace: Workspace
    snapshot: Snapshot
    refusals: tuple[str, ...]  # why moves were not made
    training_seconds: float
    left: tuple[Workspace, ...]  # each as it was when something else was opened in its place


def carry_out(job: Job, interrupt: Interrupt) -> Outcome:
    workspace, refusals, left = job.workspace.quiet(), [], []
    for move in job.moves:
        try:
            before, workspace = workspace, losing_nothing(workspace, move(workspace, interrupt))
            if workspace.own.scene.sitting is not before.own.scene.sitting:
                left.append(before)
        except InputError as error:
            refusals.append(str(error))
    start, subject = perf_counter(), workspace.scene.subject(job.options)
    if job.epochs:
        track = workspace.scene.track(subject).advanced(job.epochs, start + job.seconds, interrupt)
        workspace = workspace.with_track(subject, track)
    if workspace.scene.tape.goal is not None:
        workspace = workspace.with_track("tape", workspace.scene.tape.settled(start + job.seconds, interrupt))
    workspace, spent = observed(workspace), perf_counter() - start
    snapshot = take_snapshot(workspace.scene, job.options, job.fine, job.shown, interrupt)
    return Outcome(workspace, snapshot, tuple(refusals), spent, tuple(left))
