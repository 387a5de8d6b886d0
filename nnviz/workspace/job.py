"""A job is all the work between two frames: commands, some training, a snapshot."""

import math
from dataclasses import dataclass
from time import perf_counter

from nnviz.analysis.options import Options
from nnviz.analysis.snapshot import Snapshot, take_snapshot
from nnviz.errors import InputError
from nnviz.training.metrics import Interrupt
from nnviz.training.run import Run
from nnviz.workspace.commands import Command


@dataclass(frozen=True)
class Job:
    run: Run
    options: Options
    shown: Snapshot | None = None  # what is on the screen now
    commands: tuple[Command, ...] = ()
    epochs: float = 0
    seconds: float = math.inf  # of training
    fine: bool = False


@dataclass(frozen=True)
class Outcome:
    snapshot: Snapshot
    refusals: tuple[str, ...]  # why commands were not carried out
    training_seconds: float


def carry_out(job: Job, interrupt: Interrupt) -> Outcome:
    run, refusals = job.run, []
    for command in job.commands:
        try:
            run = command(run, interrupt)
        except InputError as error:
            refusals.append(str(error))
    start = perf_counter()
    if job.epochs:
        run = run.trained(job.epochs, deadline=start + job.seconds, interrupt=interrupt)
    spent = perf_counter() - start
    return Outcome(take_snapshot(run, job.options, job.fine, job.shown, interrupt), tuple(refusals), spent)
