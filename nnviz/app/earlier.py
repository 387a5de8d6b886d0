"""No action loses work: what it takes the place of becomes an earlier run, which is kept aside and can be opened."""

import os
from dataclasses import replace

from nnviz.analysis.document import Document
from nnviz.app.observing import is_on_path
from nnviz.app.state import Earlier, State
from nnviz.storage.archive.asides import Origin
from nnviz.storage.keeping import continues, has_work, lost_from, runs_of, with_earlier, within_budget
from nnviz.training.comparison import Comparison
from nnviz.training.cursor import RunCursor


def _is_the_steps_own(state: State, reached: float) -> bool:
    """Whether a lesson's step would show this again. What the learner changes, or trains on past its end, is theirs."""
    open_lesson = state.open_lesson
    return bool(open_lesson and reached <= open_lesson.step.end + bool(open_lesson.step.steps) and is_on_path(state))


def _tries(state: State) -> tuple[RunCursor, ...]:
    """The learner's own runs in a lesson's step."""
    document = state.document
    if not state.open_lesson:
        return ()
    return tuple(
        t for t in document.cursors if t is not document.cursor or not _is_the_steps_own(state, t.whole.position)
    )


def _own_comparison(state: State) -> Comparison | None:
    open_lesson, comparison = state.open_lesson, state.document.comparison
    if open_lesson and open_lesson.step.compares and comparison and _is_the_steps_own(state, comparison.reached):
        return None
    return comparison


def losing_nothing(before: State, after: State) -> State:
    """The state after an action, with any work that the action did away with among its earlier runs."""
    if after.own.document.identity is not before.own.document.identity:  # all of that is kept aside under its own name
        return replace(after, earlier=Earlier()) if after.earlier is before.earlier else after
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
        in_gesture = after.history.undos and after.history.undos[-1].parts.get("comparison") is earlier.comparison
        if gone and not (in_gesture and earlier.comparison):
            earlier = replace(earlier, comparison=comparison)
    return after if earlier is after.earlier else replace(after, earlier=earlier)


def all_work(state: State) -> Document:
    """The user's document, with every earlier run after its own, the latest first."""
    own = state.own.document
    return with_earlier(own, [*own.filed, *state.earlier.cursors, *_tries(state)])


def origin_of(own: Document, work: Document) -> Origin:
    """What `recovered` needs to tell a document from the earlier runs that were kept with it."""
    runs = list(enumerate(cursor.whole for cursor in work.cursors))
    trained = [cursor.whole for cursor in own.filed if has_work(cursor.whole)]
    filed = tuple(number for number, run in runs if any(continues(run, old) for old in trained))
    return Origin(
        os.fsencode(own.path) if own.path else None, earlier=len(work.cursors) - len(own.cursors), filed=filed
    )


def other_comparison(state: State) -> Document | None:
    """A document has one comparison, so an earlier one, or a learner's in a lesson, is kept aside by itself."""
    learners = _own_comparison(state) if state.open_lesson else None
    comparison = learners if learners and learners.reached else state.earlier.comparison
    if comparison:
        return Document((RunCursor.of(comparison.base or comparison.runs[0]),), comparison=comparison)
    return None
