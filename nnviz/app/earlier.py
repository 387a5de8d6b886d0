"""No move loses work: what it takes the place of becomes an earlier run, which is kept aside and can be opened."""

import os
from dataclasses import replace
from pathlib import Path

from nnviz.analysis.document import Document
from nnviz.app import teaching
from nnviz.app.moves import Move, with_opened
from nnviz.app.opening import Opening
from nnviz.app.state import Workspace
from nnviz.storage.archive.asides import Origin
from nnviz.storage.keeping import continues, has_work, lost_from, runs_of, with_earlier, within_budget
from nnviz.training.comparison import Comparison
from nnviz.training.cursor import RunCursor
from nnviz.training.metrics import Interrupt


def _is_the_steps_own(workspace: Workspace, reached: float) -> bool:
    """Whether a lesson's step would show this again. What the learner changes, or trains on past its end, is theirs."""
    open_lesson = workspace.open_lesson
    return bool(
        open_lesson
        and reached <= open_lesson.step.end + bool(open_lesson.step.steps)
        and teaching.is_on_path(workspace)
    )


def _tries(workspace: Workspace) -> tuple[RunCursor, ...]:
    """The learner's own runs in a lesson's step."""
    document = workspace.document
    if not workspace.open_lesson:
        return ()
    return tuple(
        t for t in document.cursors if t is not document.cursor or not _is_the_steps_own(workspace, t.whole.position)
    )


def _own_comparison(workspace: Workspace) -> Comparison | None:
    open_lesson, comparison = workspace.open_lesson, workspace.document.comparison
    return (
        None
        if open_lesson and open_lesson.step.compares and comparison and _is_the_steps_own(workspace, comparison.reached)
        else comparison
    )


def losing_nothing(before: Workspace, after: Workspace) -> Workspace:
    """The workspace after a move, with any work that the move did away with among its earlier runs."""
    if after.own.document.identity is not before.own.document.identity:  # all of that is kept aside under its own name
        return after
    old, new, earlier = before.document, after.document, before.earlier
    if old.cursors is not new.cursors:
        compared = new.comparison.varied if new.comparison else ()  # a run that was only looked at is still there
        candidates = (*earlier.cursors, *before.own.document.cursors, *_tries(before))
        held = [cursor.whole for cursor in (*after.own.document.cursors, *new.cursors)]
        cursors = lost_from((cursor for cursor in candidates if cursor.whole not in compared), held)
        earlier = replace(earlier, cursors=within_budget(cursors) if cursors else ())
    if old.comparison is not new.comparison and (comparison := _own_comparison(before)) and comparison.reached:
        gone = lost_from(map(RunCursor.of, comparison.runs), [*runs_of(after.own.document), *runs_of(new)])
        # A dragged slider's restarts must not push out the comparison that the gesture began with.
        in_gesture = after.undos and before.undos and after.undos[-1].parts.get("comparison") is earlier.comparison
        if gone and not (in_gesture and earlier.comparison):
            earlier = replace(earlier, comparison=comparison)
    return replace(after, earlier=earlier)


def reopen(cursor: RunCursor) -> Move:
    """Opens an earlier run beside the others."""

    def move(workspace: Workspace, interrupt: Interrupt) -> Workspace:
        cursors = with_earlier(workspace.document, [cursor]).cursors
        if len(cursors) == len(workspace.document.cursors):
            return workspace
        return with_opened(workspace, cursors[-1], f"opening {cursors[-1].name}")

    return move


def all_work(workspace: Workspace) -> Document:
    """The user's document, with every earlier run after its own, the latest first."""
    own = workspace.own.document
    return with_earlier(own, [*own.filed, *workspace.earlier.cursors, *_tries(workspace)])


def recovered(found: Opening, origin: Origin) -> Opening:
    """Work that was kept aside, as it was: under its own name, and with its earlier runs out of the way again.

    If the run on view was untouched, the last trained one is opened beside it.
    """
    if not (document := found.saved):
        return found
    count = max(len(document.cursors) - origin.earlier, document.current + 1)
    if count < len(document.cursors) and not has_work(document.cursor.whole):
        document, count = replace(document, current=count), count + 1
    filed = tuple(cursor for number, cursor in enumerate(document.cursors) if number in origin.filed)
    path = Path(os.fsdecode(origin.path)) if origin.path else None
    remark = f"Brought back {document.cursor.name}, at epoch {document.cursor.whole.epoch:,}."
    remark += " The menu of runs at the top has the others." * (len(document.cursors) > 1)
    saved = replace(document, cursors=document.cursors[:count], path=path, filed=filed)
    return replace(found, saved=saved, earlier=document.cursors[count:][::-1], remark=remark)


def origin_of(own: Document, work: Document) -> Origin:
    """What `recovered` needs to tell a document from the earlier runs that were kept with it."""
    runs = list(enumerate(cursor.whole for cursor in work.cursors))
    trained = [cursor.whole for cursor in own.filed if has_work(cursor.whole)]
    filed = tuple(number for number, run in runs if any(continues(run, old) for old in trained))
    return Origin(
        os.fsencode(own.path) if own.path else None, earlier=len(work.cursors) - len(own.cursors), filed=filed
    )


def other_comparison(workspace: Workspace) -> Document | None:
    """A document has one comparison, so an earlier one, or a learner's in a lesson, is kept aside by itself."""
    learners = _own_comparison(workspace) if workspace.open_lesson else None
    comparison = learners if learners and learners.reached else workspace.earlier.comparison
    return (
        Document((RunCursor.of(comparison.base or comparison.runs[0]),), comparison=comparison) if comparison else None
    )
