"""A job is all the work between two frames: moves, some training, a snapshot."""

import math
from dataclasses import dataclass
from time import perf_counter

from nnviz.analysis.document import PlaybackTarget
from nnviz.analysis.options import Options
from nnviz.analysis.snapshot import Snapshot, take_snapshot
from nnviz.app.earlier import losing_nothing
from nnviz.app.moves import Move
from nnviz.app.state import Workspace
from nnviz.app.teaching import observed
from nnviz.errors import InputError
from nnviz.training.metrics import Interrupt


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
            if workspace.own.document.identity is not before.own.document.identity:
                left.append(before)
        except InputError as error:
            refusals.append(str(error))
    start, playback_target = perf_counter(), workspace.document.playback_target(job.options)
    if job.epochs:
        playable = workspace.document.playable(playback_target).advanced(job.epochs, start + job.seconds, interrupt)
        workspace = workspace.with_playable(playback_target, playable)
    if workspace.document.cursor.goal is not None:
        workspace = workspace.with_playable(
            PlaybackTarget.RUN, workspace.document.cursor.settled(start + job.seconds, interrupt)
        )
    workspace, spent = observed(workspace), perf_counter() - start
    snapshot = take_snapshot(workspace.document, job.options, job.fine, job.shown, interrupt)
    return Outcome(workspace, snapshot, tuple(refusals), spent, tuple(left))
