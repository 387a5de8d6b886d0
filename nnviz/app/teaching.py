"""Moves through a lesson."""

import math
from dataclasses import replace
from itertools import pairwise
from typing import Any

from nnviz.analysis.document import Document
from nnviz.app import commands, moves
from nnviz.app.moves import Move
from nnviz.app.pace import DEFAULT_SPEED
from nnviz.app.state import OpenLesson, Workspace
from nnviz.lessons import staging
from nnviz.lessons.checking import goal_is_met
from nnviz.lessons.reading import course
from nnviz.lessons.schema import Lesson, Step
from nnviz.lessons.terms import filled
from nnviz.training.metrics import Interrupt

SECONDS = 6  # that a step plays for, unless it has a speed of its own
_prepared: dict[tuple[Lesson, int], Document] = {}


def plays(step: Step) -> bool:
    return step.epochs > step.trained


def is_due(open_lesson: OpenLesson) -> bool:
    """Whether the step has something still to show."""
    return open_lesson.reveal is None and bool(
        plays(open_lesson.step) or open_lesson.step.reveal or open_lesson.step.answer
    )


def neighbour(lesson: Lesson, by: int = 1) -> Lesson | None:
    """The next lesson of the course, or the one before."""
    lessons = list(course().values())
    return next((after for before, after in pairwise(lessons[::by]) if before is lesson), None)


def is_untried(workspace: Workspace) -> bool:
    """Whether a goal's step has yet to be played as it stands."""
    open_lesson = workspace.open_lesson
    return bool(
        open_lesson and open_lesson.step.goal and not open_lesson.presses and not workspace.document.cursor.whole.epoch
    )


def _speed(step: Step) -> float:
    return step.speed or (math.ceil((step.epochs - step.trained) / SECONDS) if plays(step) else DEFAULT_SPEED)


def prepare(lesson: Lesson, number: int, interrupt: Interrupt) -> None:
    """So that entering this step takes no time."""
    document = staging.staged(lesson, lesson.steps[number], interrupt=interrupt)
    _prepared.clear()
    _prepared[lesson, number] = document


def enter(lesson: Lesson, number: int = 0, solved: bool = False) -> Move:
    def move(workspace: Workspace, interrupt: Interrupt) -> Workspace:
        step = lesson.steps[number]
        ready, looks = None if solved else _prepared.pop((lesson, number), None), staging.looks_of(lesson, step)
        document = ready or staging.staged(lesson, step, solved, interrupt=interrupt)
        open_lesson = OpenLesson(lesson, number, document, workspace.own.quiet().showing(draft=None))
        return Workspace(
            document, open_lesson=open_lesson, page=looks.pop("page"), looks=looks, speed=_speed(step), plays=False
        )

    return move


def leave() -> Move:
    return lambda workspace, interrupt: workspace.own


def again() -> Move:
    """Back to the start of this step."""

    def move(workspace: Workspace, interrupt: Interrupt) -> Workspace:
        open_lesson = workspace.open_lesson
        return enter(open_lesson.lesson, open_lesson.number)(workspace, interrupt) if open_lesson else workspace

    return move


def back() -> Move:
    def move(workspace: Workspace, interrupt: Interrupt) -> Workspace:
        if not (open_lesson := workspace.open_lesson):
            return workspace
        fresh = not open_lesson.presses and open_lesson.reveal is None and open_lesson.on_path
        if fresh and not open_lesson.number and (before := neighbour(open_lesson.lesson, -1)):
            return enter(before, len(before.steps) - 1)(workspace, interrupt)
        return enter(open_lesson.lesson, max(open_lesson.number - fresh, 0))(workspace, interrupt)

    return move


def forward(chosen: int = 0) -> Move:
    """One key does it all: it plays the step, then hurries it, then goes on."""

    def move(workspace: Workspace, interrupt: Interrupt) -> Workspace:
        if not (open_lesson := workspace.open_lesson):
            return workspace
        lesson, step = open_lesson.lesson, open_lesson.step
        if not is_due(open_lesson) or open_lesson.presses > 1:
            if chosen:
                return workspace
            if open_lesson.number + 1 < len(lesson.steps):
                return enter(lesson, open_lesson.number + 1)(workspace, interrupt)
            after = neighbour(lesson)
            return enter(after)(workspace, interrupt) if after else replace(workspace.own, page="lessons")
        if is_untried(workspace):
            return attempt()(workspace, interrupt)
        if (not open_lesson.on_path and not step.goal) or (step.goal and not open_lesson.presses):
            workspace = enter(lesson, open_lesson.number, solved=True)(workspace, interrupt)
        now = workspace.open_lesson
        assert now
        now = replace(now, presses=now.presses + 1, chosen=open_lesson.chosen or chosen)
        if not plays(step):
            return replace(
                workspace,
                open_lesson=replace(now, reveal=filled(step.reveal, now.start, staging.playback_target_of(step), True)),
            )
        speed = _speed(step) if now.presses == 1 else math.inf
        return replace(workspace, open_lesson=now, page=step.shown_page, speed=speed, plays=True)

    return move


def attempt() -> Move:
    """Plays the learner's own settings from the start."""

    def move(workspace: Workspace, interrupt: Interrupt) -> Workspace:
        speed = _speed(workspace.open_lesson.step) if workspace.open_lesson else None
        return replace(moves.edit(commands.reset())(workspace, interrupt), speed=speed, plays=True, remark="")

    return move


def _experiment(document: Document, step: Step) -> Any:
    if step.race:
        return (
            document.race.name,
            document.race.start,
            {name: document.race.rates[name] for name in document.race.trails},
        )
    if step.compares:
        plan = document.comparison and document.comparison.plan
        return plan and (plan.base, plan.axes, plan.seeds, plan.epochs)
    run = document.cursor.whole
    changes = [vars(change) for change in run.changes if not (change.scheduled and change.step)]
    # A restart or a fork leaves behind the changes that the step makes on its way.
    unbroken = (
        (run.problem.origin, document.cursor.name) if any(each.epoch or each.step for each in step.changes) else None
    )
    return run.problem.origin.config, changes, unbroken


def is_on_path(workspace: Workspace) -> bool:
    """Whether the experiment is still the step's own."""
    open_lesson = workspace.open_lesson
    return bool(
        open_lesson
        and _experiment(workspace.document, open_lesson.step) == _experiment(open_lesson.start, open_lesson.step)
    )


def observed(workspace: Workspace) -> Workspace:
    """With the step's figures, goal and ending brought up to date. What it claims is shown only of its own run."""
    if not (open_lesson := workspace.open_lesson):
        return workspace
    document, step, playback_target = workspace.document, open_lesson.step, staging.playback_target_of(open_lesson.step)
    on_path, reveal = is_on_path(workspace), open_lesson.reveal
    ended = on_path and reveal is None and plays(step) and staging.has_reached(document, step, step.epochs)
    if goal_is_met(step, document) if step.goal else ended:
        reveal = filled(step.reveal, document, playback_target, lenient=True)
    elif step.goal and not document.cursor.whole.epoch:  # another try has begun
        reveal = None
    text = filled(step.text, document if on_path else open_lesson.start, playback_target, lenient=True)
    return replace(workspace, open_lesson=replace(open_lesson, text=text, reveal=reveal, on_path=on_path))
