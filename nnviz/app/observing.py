"""Following a lesson's step as it plays: its live figures, its goal and its ending."""

from dataclasses import replace
from typing import Any

from nnviz.analysis.document import Document
from nnviz.app.state import OpenLesson, State
from nnviz.lessons import staging
from nnviz.lessons.checking import goal_is_met
from nnviz.lessons.schema import LessonStep
from nnviz.lessons.terms import filled
from nnviz.training.metrics import Interrupt, never


def _experiment(document: Document, step: LessonStep) -> Any:
    if step.race:
        race = document.race
        return race.name, race.start, {name: race.rates[name] for name in race.trails}
    if step.compares:
        plan = document.comparison and document.comparison.plan
        return plan and (plan.base, plan.axes, plan.seeds, plan.epochs)
    run = document.cursor.whole
    changes = [vars(change) for change in run.changes if not (change.scheduled and change.step)]
    # A restart or a fork leaves behind the changes that the step makes on its way.
    changes_on_the_way = any(each.epoch or each.step for each in step.changes)
    unbroken = (run.problem.origin, document.cursor.name) if changes_on_the_way else None
    return run.problem.origin.config, changes, unbroken


def is_on_path(state: State) -> bool:
    """Whether the experiment is still the step's own."""
    open_lesson = state.open_lesson
    return bool(
        open_lesson
        and _experiment(state.document, open_lesson.step) == _experiment(open_lesson.start, open_lesson.step)
    )


def observed(state: State, interrupt: Interrupt = never) -> OpenLesson | None:
    """The open lesson with its figures, goal and ending up to date. A claim is shown only of the step's own run."""
    if not (open_lesson := state.open_lesson):
        return None
    document, step, playback_target = state.document, open_lesson.step, staging.playback_target_of(open_lesson.step)
    on_path, reveal = is_on_path(state), open_lesson.reveal
    ended = on_path and reveal is None and step.plays and staging.has_reached(document, step, step.epochs)
    if goal_is_met(step, document) if step.goal else ended:
        reveal = filled(step.reveal, document, playback_target, lenient=True)
    elif step.goal and not document.cursor.whole.epoch:  # another try has begun
        reveal = None
    text = filled(step.text, document if on_path else open_lesson.start, playback_target, lenient=True)
    return replace(open_lesson, text=text, reveal=reveal, on_path=on_path)
