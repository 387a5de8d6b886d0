"""No move loses work: what it takes the place of becomes an earlier run, which is kept aside and can be opened."""

from dataclasses import replace

from nnviz.analysis.scene import Scene
from nnviz.training.comparison import Comparison
from nnviz.training.metrics import Interrupt
from nnviz.training.tape import Tape
from nnviz.workspace import teaching
from nnviz.workspace.keeping import has_work, lost_from, runs_of, with_earlier, within_budget
from nnviz.workspace.moves import Move, with_opened
from nnviz.workspace.state import Earlier, Workspace


def _tries(workspace: Workspace) -> tuple[Tape, ...]:
    """The learner's own runs in a lesson's step. The step's own run can be had again at any time."""
    if not workspace.visit:
        return ()
    scene = workspace.scene
    return tuple(tape for tape in scene.tapes if tape is not scene.tape or not teaching.is_on_path(workspace))


def _own_comparison(workspace: Workspace) -> Comparison | None:
    visit, comparison = workspace.visit, workspace.scene.comparison
    return None if visit and visit.step.compares and teaching.is_on_path(workspace) else comparison


def losing_nothing(before: Workspace, after: Workspace) -> Workspace:
    """The workspace after a move, with any work that the move did away with among its earlier runs."""
    if after.own.scene.sitting is not before.own.scene.sitting:  # all of that is kept aside under its own name
        return replace(after, earlier=Earlier())
    old, new, earlier = before.scene, after.scene, before.earlier
    if old.tapes is not new.tapes:
        held = [*runs_of(after.own.scene), *runs_of(new)]
        tapes = lost_from([*earlier.tapes, *before.own.scene.tapes, *_tries(before)], held)
        earlier = replace(earlier, tapes=within_budget(tapes) if tapes else ())
    if old.comparison is not new.comparison and (comparison := _own_comparison(before)) and comparison.reached:
        remaining = [*runs_of(after.own.scene), *runs_of(new)]
        gone = lost_from(map(Tape.of, comparison.runs), remaining)
        # A dragged slider's restarts must not push out the comparison that the gesture began with.
        in_gesture = len(after.undos) == len(before.undos) and after.undos and not after.redos and earlier.comparison
        if gone and not in_gesture:
            earlier = replace(earlier, comparison=comparison)
    return replace(after, earlier=earlier)


def reopen(tape: Tape) -> Move:
    """Opens an earlier run beside the others."""

    def move(workspace: Workspace, interrupt: Interrupt) -> Workspace:
        tapes = with_earlier(workspace.scene, [tape]).tapes
        if len(tapes) == len(workspace.scene.tapes):
            return workspace
        return with_opened(workspace, tapes[-1], f"opening {tapes[-1].name}")

    return move


def all_work(workspace: Workspace) -> Scene:
    """The user's scene with every earlier run in it. If its open run is untouched, the last trained one is open."""
    own = workspace.own.scene
    scene = with_earlier(own, [*own.filed, *workspace.earlier.tapes, *_tries(workspace)])
    if len(scene.tapes) > len(own.tapes) and not has_work(own.tape.whole):
        return replace(scene, current=len(own.tapes))
    return scene


def other_comparison(workspace: Workspace) -> Scene | None:
    """A scene has one comparison, so an earlier one, or a learner's in a lesson, is kept aside by itself."""
    learners = _own_comparison(workspace) if workspace.visit else None
    comparison = learners if learners and learners.reached else workspace.earlier.comparison
    return Scene((Tape.of(comparison.base or comparison.runs[0]),), comparison=comparison) if comparison else None
