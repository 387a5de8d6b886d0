"""No move loses work: what it takes the place of becomes an earlier run, which is kept aside and can be opened."""

import os
from dataclasses import replace
from pathlib import Path

from nnviz.analysis.scene import Scene
from nnviz.training.archive.asides import Origin
from nnviz.training.comparison import Comparison
from nnviz.training.metrics import Interrupt
from nnviz.training.tape import Tape
from nnviz.workspace import teaching
from nnviz.workspace.keeping import continues, has_work, lost_from, runs_of, with_earlier, within_budget
from nnviz.workspace.moves import Move, with_opened
from nnviz.workspace.opening import Opening
from nnviz.workspace.state import Workspace


def _is_the_steps_own(workspace: Workspace, reached: float) -> bool:
    """Whether a lesson's step would show this again. What the learner changes, or trains on past its end, is theirs."""
    visit = workspace.visit
    return bool(visit and reached <= visit.step.end + bool(visit.step.steps) and teaching.is_on_path(workspace))


def _tries(workspace: Workspace) -> tuple[Tape, ...]:
    """The learner's own runs in a lesson's step."""
    scene = workspace.scene
    if not workspace.visit:
        return ()
    return tuple(t for t in scene.tapes if t is not scene.tape or not _is_the_steps_own(workspace, t.whole.position))


def _own_comparison(workspace: Workspace) -> Comparison | None:
    visit, comparison = workspace.visit, workspace.scene.comparison
    return (
        None
        if visit and visit.step.compares and comparison and _is_the_steps_own(workspace, comparison.reached)
        else comparison
    )


def losing_nothing(before: Workspace, after: Workspace) -> Workspace:
    """The workspace after a move, with any work that the move did away with among its earlier runs."""
    if after.own.scene.sitting is not before.own.scene.sitting:  # all of that is kept aside under its own name
        return after
    old, new, earlier = before.scene, after.scene, before.earlier
    if old.tapes is not new.tapes:
        compared = new.comparison.varied if new.comparison else ()  # a run that was only looked at is still there
        candidates = (*earlier.tapes, *before.own.scene.tapes, *_tries(before))
        held = [tape.whole for tape in (*after.own.scene.tapes, *new.tapes)]
        tapes = lost_from((tape for tape in candidates if tape.whole not in compared), held)
        earlier = replace(earlier, tapes=within_budget(tapes) if tapes else ())
    if old.comparison is not new.comparison and (comparison := _own_comparison(before)) and comparison.reached:
        gone = lost_from(map(Tape.of, comparison.runs), [*runs_of(after.own.scene), *runs_of(new)])
        # A dragged slider's restarts must not push out the comparison that the gesture began with.
        in_gesture = after.undos and before.undos and after.undos[-1].parts.get("comparison") is earlier.comparison
        if gone and not (in_gesture and earlier.comparison):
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
    """The user's scene, with every earlier run after its own, the latest first."""
    own = workspace.own.scene
    return with_earlier(own, [*own.filed, *workspace.earlier.tapes, *_tries(workspace)])


def recovered(found: Opening, origin: Origin) -> Opening:
    """Work that was kept aside, as it was: under its own name, and with its earlier runs out of the way again.

    If the run on view was untouched, the last trained one is opened beside it.
    """
    if not (scene := found.saved):
        return found
    count = max(len(scene.tapes) - origin.earlier, scene.current + 1)
    if count < len(scene.tapes) and not has_work(scene.tape.whole):
        scene, count = replace(scene, current=count), count + 1
    filed = tuple(tape for number, tape in enumerate(scene.tapes) if number in origin.filed)
    path = Path(os.fsdecode(origin.path)) if origin.path else None
    remark = f"Brought back {scene.tape.name}, at epoch {scene.tape.whole.epoch:,}."
    remark += " The menu of runs at the top has the others." * (len(scene.tapes) > 1)
    saved = replace(scene, tapes=scene.tapes[:count], path=path, filed=filed)
    return replace(found, saved=saved, earlier=scene.tapes[count:][::-1], remark=remark)


def origin_of(own: Scene, work: Scene) -> Origin:
    """What `recovered` needs to tell a scene from the earlier runs that were kept with it."""
    runs = list(enumerate(tape.whole for tape in work.tapes))
    filed = tuple(number for number, run in runs if any(continues(run, tape.whole) for tape in own.filed))
    return Origin(os.fsencode(own.path) if own.path else None, earlier=len(work.tapes) - len(own.tapes), filed=filed)


def other_comparison(workspace: Workspace) -> Scene | None:
    """A scene has one comparison, so an earlier one, or a learner's in a lesson, is kept aside by itself."""
    learners = _own_comparison(workspace) if workspace.visit else None
    comparison = learners if learners and learners.reached else workspace.earlier.comparison
    return Scene((Tape.of(comparison.base or comparison.runs[0]),), comparison=comparison) if comparison else None
