"""Replaying a lesson through the real trainer, to see whether what it claims is so."""

from collections.abc import Iterator
from dataclasses import dataclass

from nnviz.analysis.document import Document, PlaybackTarget
from nnviz.errors import InputError
from nnviz.lessons import staging
from nnviz.lessons.schema import Lesson, LessonStep
from nnviz.lessons.terms import Claim

NEEDED_SHARE = 0.9  # of the seeds


@dataclass(frozen=True)
class Verdict:
    """The result of testing one claim of a lesson over some seeds."""

    step: int
    claim: str
    passed: bool
    held: int  # in so many seeds
    seeds: int
    values: str  # in the first seed in which it failed, or else in the lesson's own


def goal_is_met(step: LessonStep, document: Document) -> bool:
    try:
        return step.goal is not None and all(
            Claim.parse(check, PlaybackTarget.RUN).judge(document)[0] for check in step.goal.checks
        )
    except InputError:  # the learner's network lacks what it measures
        return False


def _findings(lesson: Lesson, step: LessonStep, shift: int) -> Iterator[tuple[str, bool, str]]:
    """Facts are of the lesson's own seed alone. So is a goal: its solution must meet it, and its start must not."""
    own = [*step.facts, *(step.goal.checks if step.goal else ())] if not shift else []
    if claims := [*step.claims, *own]:
        document = staging.finished(lesson, step, shift)
        for text in dict.fromkeys(claims):
            yield text, *Claim.parse(text, staging.playback_target_of(step)).judge(document)
    if step.goal and not shift:
        idle = staging.played(staging.staged(lesson, step), step, step.end)
        yield "The goal is not met without a change", not goal_is_met(step, idle), ""


def verdicts(lesson: Lesson, seeds: int = 1) -> Iterator[Verdict]:
    for number, step in enumerate(lesson.steps, 1):
        found: dict[str, list[tuple[bool, str]]] = {}
        for shift in range(1 if step.race else seeds):  # a race has nothing random in it
            for text, holds, values in _findings(lesson, step, shift):
                found.setdefault(text, []).append((holds, values))
        for text, results in found.items():
            held, values = sum(holds for holds, _ in results), min(results, key=lambda result: result[0])[1]
            yield Verdict(
                number, text, results[0][0] and held >= NEEDED_SHARE * len(results), held, len(results), values
            )
