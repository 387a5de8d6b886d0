"""The actions that move through a lesson."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise

from nnviz.analysis.document import Document
from nnviz.analysis.view_state import PER_RUN
from nnviz.app.action import Action, Composite, Context
from nnviz.app.edits import RestartRun
from nnviz.app.pace import DEFAULT_SPEED
from nnviz.app.playback import Notify, Play, SetSpeed, ShowPage
from nnviz.app.state import OpenLesson, State, Tone
from nnviz.lessons import staging
from nnviz.lessons.reading import course
from nnviz.lessons.schema import Lesson, LessonStep
from nnviz.lessons.terms import filled
from nnviz.training.metrics import Interrupt

SECONDS = 6  # that a step plays for, unless it has a speed of its own
_prepared: dict[tuple[Lesson, int], Document] = {}


def is_due(open_lesson: OpenLesson) -> bool:
    """Whether the step has something still to show."""
    return open_lesson.reveal is None and bool(
        open_lesson.step.plays or open_lesson.step.reveal or open_lesson.step.answer
    )


def neighbour(lesson: Lesson, by: int = 1) -> Lesson | None:
    """The next lesson of the course, or the one before."""
    lessons = list(course().values())
    return next((after for before, after in pairwise(lessons[::by]) if before is lesson), None)


def is_untried(state: State) -> bool:
    """Whether a goal's step has yet to be played as it stands."""
    open_lesson = state.open_lesson
    return bool(
        open_lesson and open_lesson.step.goal and not open_lesson.presses and not state.document.cursor.whole.epoch
    )


def _speed(step: LessonStep) -> float:
    return step.speed or (math.ceil((step.epochs - step.trained) / SECONDS) if step.plays else DEFAULT_SPEED)


def prepare(lesson: Lesson, number: int, interrupt: Interrupt) -> None:
    """So that entering this step takes no time."""
    document = staging.staged(lesson, lesson.steps[number], interrupt=interrupt)
    _prepared.clear()
    _prepared[lesson, number] = document


def _staged(lesson: Lesson, number: int, solved: bool, interrupt: Interrupt) -> Document:
    ready = None if solved else _prepared.pop((lesson, number), None)
    return ready or staging.staged(lesson, lesson.steps[number], solved, interrupt=interrupt)


@dataclass(frozen=True)
class EnterStep(Action):
    """Sets a lesson's step up. The user's own work waits until they leave."""

    lesson: Lesson
    number: int = 0
    solved: bool = False  # with the settings that meet its goal

    def apply(self, state: State, context: Context) -> State:
        step, home = self.lesson.steps[self.number], state.own
        document = context.compute(_staged, self.lesson, self.number, self.solved)
        open_lesson = OpenLesson(
            self.lesson, self.number, document, home.on_page("train") if home.document.draft else home
        )
        entered = State(document, state.views, speed=_speed(step), notice=state.notice, open_lesson=open_lesson)
        return entered.on_page(step.shown_page).forgetting(PER_RUN).viewing(**staging.view_of(self.lesson, step))


@dataclass(frozen=True)
class LeaveLesson(Action):
    """Goes back to the user's own work."""

    def apply(self, state: State, context: Context) -> State:
        return state.out_of_lesson()


@dataclass(frozen=True)
class RestartStep(Composite):
    """Sets this step up again."""

    def parts(self, state: State) -> Iterable[Action]:
        return [EnterStep(place.lesson, place.number)] if (place := state.open_lesson) else []


@dataclass(frozen=True)
class GoBack(Composite):
    """Goes to the start of this step, or from there to the step before."""

    def parts(self, state: State) -> Iterable[Action]:
        if not (place := state.open_lesson):
            return []
        untouched = not place.presses and place.reveal is None and place.on_path
        if untouched and not place.number and (before := neighbour(place.lesson, -1)):
            return [EnterStep(before, len(before.steps) - 1)]
        return [EnterStep(place.lesson, max(place.number - untouched, 0))]


@dataclass(frozen=True)
class TryGoal(Composite):
    """Plays the learner's own settings from the start."""

    def parts(self, state: State) -> Iterable[Action]:
        if not (place := state.open_lesson):
            return []
        refusal = state.notice if state.notice and state.notice.tone is Tone.REFUSAL else None
        # The button says that it restarts, so the restart's own remark is taken away.
        return [RestartRun(), Notify(refusal), SetSpeed(_speed(place.step)), Play()]


@dataclass(frozen=True)
class GoOn(Composite):
    """Plays the step. A second press plays it at top speed, and the press after that goes to the next step."""

    chosen: int = 0  # among the question's choices, from 1

    def parts(self, state: State) -> Iterable[Action]:
        if not (place := state.open_lesson):
            return []
        lesson, step = place.lesson, place.step
        if not is_due(place) or place.presses > 1:
            return [] if self.chosen else _after(lesson, place.number)
        if is_untried(state):
            return [TryGoal()]
        afresh = not place.presses if step.goal else not place.on_path
        actions: list[Action] = [EnterStep(lesson, place.number, solved=True)] if afresh else []
        actions.append(_Press(place.chosen or self.chosen))
        if step.plays:
            speed = math.inf if place.presses and not afresh else _speed(step)
            actions += [ShowPage(step.shown_page), SetSpeed(speed), Play()]
        return actions


def _after(lesson: Lesson, number: int) -> list[Action]:
    if number + 1 < len(lesson.steps):
        return [EnterStep(lesson, number + 1)]
    return [EnterStep(following)] if (following := neighbour(lesson)) else [LeaveLesson(), ShowPage("lessons")]


def _reveal_of(place: OpenLesson, interrupt: Interrupt) -> str:
    return filled(place.step.reveal, place.start, staging.playback_target_of(place.step), lenient=True)


@dataclass(frozen=True)
class _Press(Action):
    """Counts a press of the way forward. A step that has nothing to play shows its ending at once."""

    chosen: int

    def apply(self, state: State, context: Context) -> State:
        place = state.open_lesson
        assert place
        reveal = place.reveal if place.step.plays else context.compute(_reveal_of, place)
        return replace(state, open_lesson=replace(place, presses=place.presses + 1, chosen=self.chosen, reveal=reveal))
