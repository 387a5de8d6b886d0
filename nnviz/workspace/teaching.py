"""Moves through a lesson."""

import math
from dataclasses import replace
from itertools import pairwise
from typing import Any

from nnviz.analysis.scene import Scene
from nnviz.lessons import staging
from nnviz.lessons.checking import goal_is_met
from nnviz.lessons.reading import course
from nnviz.lessons.schema import Lesson, Step
from nnviz.lessons.terms import filled
from nnviz.training.metrics import Interrupt
from nnviz.workspace import commands, moves
from nnviz.workspace.moves import Move
from nnviz.workspace.pace import DEFAULT_SPEED
from nnviz.workspace.state import Visit, Workspace

SECONDS = 6  # that a step plays for, unless it has a speed of its own
_prepared: dict[tuple[Lesson, int], Scene] = {}


def plays(step: Step) -> bool:
    return step.epochs > step.trained


def is_due(visit: Visit) -> bool:
    """Whether the step has something still to show."""
    return visit.reveal is None and bool(plays(visit.step) or visit.step.reveal or visit.step.answer)


def neighbour(lesson: Lesson, by: int = 1) -> Lesson | None:
    """The next lesson of the course, or the one before."""
    lessons = list(course().values())
    return next((after for before, after in pairwise(lessons[::by]) if before is lesson), None)


def is_untried(workspace: Workspace) -> bool:
    """Whether a goal's step has yet to be played as it stands."""
    visit = workspace.visit
    return bool(visit and visit.step.goal and not visit.presses and not workspace.scene.tape.whole.epoch)


def _speed(step: Step) -> float:
    return step.speed or (math.ceil((step.epochs - step.trained) / SECONDS) if plays(step) else DEFAULT_SPEED)


def prepare(lesson: Lesson, number: int, interrupt: Interrupt) -> None:
    """So that entering this step takes no time."""
    scene = staging.staged(lesson, lesson.steps[number], interrupt=interrupt)
    _prepared.clear()
    _prepared[lesson, number] = scene


def enter(lesson: Lesson, number: int = 0, solved: bool = False) -> Move:
    def move(workspace: Workspace, interrupt: Interrupt) -> Workspace:
        step = lesson.steps[number]
        ready, looks = None if solved else _prepared.pop((lesson, number), None), staging.looks_of(lesson, step)
        scene = ready or staging.staged(lesson, step, solved, interrupt=interrupt)
        visit = Visit(lesson, number, scene, workspace.own.quiet().showing(draft=None))
        return Workspace(scene, visit=visit, page=looks.pop("page"), looks=looks, speed=_speed(step), plays=False)

    return move


def leave() -> Move:
    return lambda workspace, interrupt: workspace.own


def again() -> Move:
    """Back to the start of this step."""

    def move(workspace: Workspace, interrupt: Interrupt) -> Workspace:
        visit = workspace.visit
        return enter(visit.lesson, visit.number)(workspace, interrupt) if visit else workspace

    return move


def back() -> Move:
    def move(workspace: Workspace, interrupt: Interrupt) -> Workspace:
        if not (visit := workspace.visit):
            return workspace
        fresh = not visit.presses and visit.reveal is None and visit.on_path
        if fresh and not visit.number and (before := neighbour(visit.lesson, -1)):
            return enter(before, len(before.steps) - 1)(workspace, interrupt)
        return enter(visit.lesson, max(visit.number - fresh, 0))(workspace, interrupt)

    return move


def forward(chosen: int = 0) -> Move:
    """One key does it all: it plays the step, then hurries it, then goes on."""

    def move(workspace: Workspace, interrupt: Interrupt) -> Workspace:
        if not (visit := workspace.visit):
            return workspace
        lesson, step = visit.lesson, visit.step
        if not is_due(visit) or visit.presses > 1:
            if chosen:
                return workspace
            if visit.number + 1 < len(lesson.steps):
                return enter(lesson, visit.number + 1)(workspace, interrupt)
            after = neighbour(lesson)
            return enter(after)(workspace, interrupt) if after else replace(workspace.own, page="lessons")
        if is_untried(workspace):
            return attempt()(workspace, interrupt)
        if (not visit.on_path and not step.goal) or (step.goal and not visit.presses):
            workspace = enter(lesson, visit.number, solved=True)(workspace, interrupt)
        now = workspace.visit
        assert now
        now = replace(now, presses=now.presses + 1, chosen=visit.chosen or chosen)
        if not plays(step):
            return replace(
                workspace, visit=replace(now, reveal=filled(step.reveal, now.start, staging.subject_of(step), True))
            )
        speed = _speed(step) if now.presses == 1 else math.inf
        return replace(workspace, visit=now, page=step.shown_page, speed=speed, plays=True)

    return move


def attempt() -> Move:
    """Plays the learner's own settings from the start."""

    def move(workspace: Workspace, interrupt: Interrupt) -> Workspace:
        speed = _speed(workspace.visit.step) if workspace.visit else None
        return replace(moves.edit(commands.reset())(workspace, interrupt), speed=speed, plays=True, remark="")

    return move


def _experiment(scene: Scene, step: Step) -> Any:
    if step.race:
        return scene.race.name, scene.race.start, {name: scene.race.rates[name] for name in scene.race.trails}
    if step.compares:
        plan = scene.comparison and scene.comparison.plan
        return plan and (plan.base, plan.axes, plan.seeds, plan.epochs)
    run = scene.tape.whole
    changes = [vars(change) for change in run.changes if not (change.scheduled and change.step)]
    # A restart or a fork leaves behind the changes that the step makes on its way.
    unbroken = (run.problem.origin, scene.tape.name) if any(each.epoch or each.step for each in step.changes) else None
    return run.problem.origin.config, changes, unbroken


def is_on_path(workspace: Workspace) -> bool:
    """Whether the experiment is still the step's own."""
    visit = workspace.visit
    return bool(visit and _experiment(workspace.scene, visit.step) == _experiment(visit.start, visit.step))


def observed(workspace: Workspace) -> Workspace:
    """With the step's figures, goal and ending brought up to date. What it claims is shown only of its own run."""
    if not (visit := workspace.visit):
        return workspace
    scene, step, subject = workspace.scene, visit.step, staging.subject_of(visit.step)
    on_path, reveal = is_on_path(workspace), visit.reveal
    ended = on_path and reveal is None and plays(step) and staging.has_reached(scene, step, step.epochs)
    if goal_is_met(step, scene) if step.goal else ended:
        reveal = filled(step.reveal, scene, subject, lenient=True)
    elif step.goal and not scene.tape.whole.epoch:  # another try has begun
        reveal = None
    text = filled(step.text, scene if on_path else visit.start, subject, lenient=True)
    return replace(workspace, visit=replace(visit, text=text, reveal=reveal, on_path=on_path))
