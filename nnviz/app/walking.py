"""Moves on the Backprop page. Each gives the user's next place in the walk."""

from dataclasses import replace

from nnviz.analysis.backprop.walk import Walk, Worked, stages_of
from nnviz.analysis.edges import Parameter, Target
from nnviz.training.run import Run


def next_stage(run: Run, walk: Walk, by: int) -> Walk:
    last = len(stages_of(run, walk.batch)) - 1
    return replace(walk, stage=min(max(min(walk.stage, last) + by, 0), last))


def next_point(worked: Worked, walk: Walk, by: int) -> Walk:
    """Within the batch, or else through all the training points."""
    point = worked.point
    if walk.batch:
        return replace(walk, row=int(point.trace.rows[(point.column + by) % len(point.trace.rows)]))
    return replace(walk, row=(point.row + by) % len(point.trace.problem.data.train))


def follow(worked: Worked, walk: Walk, row: int) -> Walk:
    """A point outside the batch is taken alone."""
    return replace(walk, row=row, batch=walk.batch and row in worked.point.trace.rows)


def choose(run: Run, walk: Walk, target: Target) -> Walk:
    """Goes to the stage that writes this neuron or parameter out, unless the present one can."""
    if not target.fits(run.problem.network):  # clicked in the picture of a network that has just been replaced
        return walk
    stages = stages_of(run, walk.batch)
    now = stages[min(walk.stage, len(stages) - 1)]
    if isinstance(target, Parameter):
        walk = replace(walk, parameter=target)
        if now.of_parameter:
            return walk
        return replace(walk, stage=next(n for n, stage in enumerate(stages) if stage.kind in ("chain", "rule")))
    own = [
        number
        for number, stage in enumerate(stages)
        if stage.layer == target.layer and stage.kind in ("inputs", "sums", "activations", "error")
    ]
    same_kind = [number for number in own if stages[number].kind == now.kind]
    return replace(walk, neuron=target.index, stage=(same_kind or own)[-1 if now.of_parameter else 0])
