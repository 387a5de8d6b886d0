"""The actions of the Backprop page, and the user's next place in the walk."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from nnviz.analysis.edges import Parameter, Target
from nnviz.analysis.walk import Walk
from nnviz.app.action import Action, Composite, Context
from nnviz.app.edits import RunEdit
from nnviz.app.playback import Pause, SetView, StepBatch
from nnviz.app.state import State
from nnviz.pages.backprop.compute.walk import Worked, stages_of
from nnviz.pages.backprop.state import BackpropState
from nnviz.settings import assign
from nnviz.training.config import Config
from nnviz.training.metrics import Interrupt
from nnviz.training.run import Run

# Neuron by neuron: its weights, then its bias.
WORKED_START = (
    *(0.248357, 0.761515, 0),
    *(-0.069132, -0.117077, 0),
    *(0.323844, -0.117068, 0),
    *(0.789606, 0.383717, -0.234737, 0),
)


@dataclass(frozen=True)
class StartWorkedExample(RunEdit):
    """Starts 2-3-1 on XOR, which is small enough to follow by hand."""

    def applied_to(self, run: Run, interrupt: Interrupt) -> Run:
        training = {"optimizer": "sgd", "learning_rate": 1, "batch_size": "full"}
        settings = {"data.kind": "gate", "network": {"hidden": [3], "activation": "sigmoid"}, "training": training}
        run = Run.start(assign(Config(), settings), interrupt)
        for index, value in enumerate(WORKED_START):
            run = run.with_parameter(index, value)
        return run


@dataclass(frozen=True)
class StepOnPoint(RunEdit):
    """Takes one extra step, on one training point."""

    row: int
    is_shared = False

    def applied_to(self, run: Run, interrupt: Interrupt) -> Run:
        run.problem.require_points()
        return run.with_step_on(min(self.row, len(run.problem.data.train) - 1))


@dataclass(frozen=True)
class ApplyStep(Composite):
    """Makes the step that is worked out on the page a real step of the run."""

    def parts(self, state: State) -> Iterable[Action]:
        walk = state.views[BackpropState].walk
        return Pause(), StepBatch() if walk.batch else StepOnPoint(walk.row), SetView({"walk": replace(walk, stage=0)})


@dataclass(frozen=True)
class ShiftStage(Action):
    """Goes on to a later stage of the step, or back to an earlier one."""

    by: int
    clears_notice = False
    continuous = True

    def apply(self, state: State, context: Context) -> State:
        walk = state.views[BackpropState].walk
        last = len(stages_of(state.run, walk.batch)) - 1
        return state.viewing(walk=replace(walk, stage=min(max(min(walk.stage, last) + self.by, 0), last)))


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
    kinds = ("inputs", "sums", "activations", "error")
    own = [number for number, stage in enumerate(stages) if stage.layer == target.layer and stage.kind in kinds]
    same_kind = [number for number in own if stages[number].kind == now.kind]
    return replace(walk, neuron=target.index, stage=(same_kind or own)[-1 if now.of_parameter else 0])
