"""Reading and writing a lesson's file. A mistake is reported with its place."""

import difflib
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import msgspec
import tomli_w

from nnviz.analysis.document import PlaybackTarget
from nnviz.analysis.names import settings_by_key
from nnviz.assets import resources
from nnviz.errors import InputError
from nnviz.lessons import staging
from nnviz.lessons.schema import LONGEST_TEXT, WATCHABLE, Lesson, LessonStep
from nnviz.lessons.terms import Claim, filled
from nnviz.storage.experiment import STEP_HEADING, parse_toml, toml_item
from nnviz.training.metrics import Interrupt, never


@cache
def course() -> dict[str, Lesson]:
    """The lessons that come with nnviz, in order, by name."""
    paths = sorted((resources() / "lessons").glob("*.toml"))
    return {path.stem.partition("-")[2]: unchecked_lesson(path.read_text("utf-8")) for path in paths}


def of_course(name: str) -> Lesson | None:
    """By its name or its number."""
    return (course() | {f"{number}": each for number, each in enumerate(course().values(), 1)}).get(name.lower())


def name_of(lesson: Lesson) -> str:
    return next((name for name, each in course().items() if each is lesson), lesson.title)


def _place(text: str, number: int) -> str:
    starts = [match.start() for match in STEP_HEADING.finditer(text)]
    return f"Step {number + 1}" + "".join(
        f" (from line {text.count(chr(10), 0, at) + 1})" for at in starts[number:][:1]
    )


def unchecked_lesson(text: str, lines: bool = True) -> Lesson:
    try:
        return msgspec.convert(parse_toml(text), Lesson)
    except msgspec.ValidationError as error:
        what, _, path = str(error).partition(" - at `$")
        match = re.match(r"\.step\[(\d+)\]", path)
        key = path[match.end() if match else 0 :].strip(".`")
        where = ", ".join(filter(None, (_place(text * lines, int(match[1])) if match else "The lesson", key)))
        what = what.replace("Object contains unknown field", "there is no key").replace(
            "Object missing required field", "it needs the key"
        )
        unknown = re.search(r"no key `(\w+)`", what)
        near = difflib.get_close_matches(unknown[1], LessonStep.__struct_fields__, 1) if unknown else []
        hint = f" Did you mean {near[0]}?" if near else ""
        hint += {"step": " Each step begins with [[step]].", "answer": " It is the right choice's number."}.get(key, "")
        raise InputError(f"{where}: {what[0].lower()}{what[1:].replace('`', '')}.{hint}") from None


@contextmanager
def _at(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def parse_lesson(text: str, interrupt: Interrupt = never, lines: bool = True) -> Lesson:
    """Without `lines`, a mistake's place is just its step."""
    lesson = unchecked_lesson(text, lines)
    if not 1 <= lesson.cover <= len(lesson.steps):
        raise InputError(f"cover must be a step's number, from 1 to {len(lesson.steps)}.")
    for number, step in enumerate(lesson.steps):
        with _at(_place(text * lines, number)):
            check_step(lesson, step, interrupt)
    return lesson


def check_step(lesson: Lesson, step: LessonStep, interrupt: Interrupt = never) -> None:
    """All that can be told without training."""
    document, playback_target = staging.untrained(lesson, step, interrupt=interrupt), staging.playback_target_of(step)
    view = staging.view_of(lesson, step)
    pages = {PlaybackTarget.RACE: ("landscape",), PlaybackTarget.COMPARISON: ("compare", "landscape")}
    if step.shown_page not in pages.get(playback_target, ("train", "backprop", "landscape")):
        raise InputError(
            "page does not fit. A race needs landscape; vary needs compare or landscape; compare needs vary."
        )
    if step.steps and (playback_target != PlaybackTarget.RUN or step.goal):
        raise InputError("steps goes with a single run that has no goal.")
    if len(step.choices) > 5 or max(map(len, step.choices), default=0) > 200:
        raise InputError("There can be five choices, of up to 200 characters.")
    if step.choices and not step.question:
        raise InputError("Its choices need a question.")
    if step.answer > len(step.choices):
        raise InputError("answer must be the number of one of the choices.")
    known = settings_by_key(document.cursor.now.config)
    if unknown := [key for key in step.controls if key not in known or not known[key].field.offered or key == "data"]:
        raise InputError(f"controls has {unknown[0]!r}, which is not a setting of this experiment that has a control.")
    if step.watch and step.watch not in (cards := WATCHABLE[step.shown_page]):
        raise InputError(f"On this page, watch must be one of {', '.join(cards)}, not {step.watch!r}.")
    if (selected := view["selected"]) and not selected.is_hidden(document.cursor.now.problem.network):
        raise InputError("neuron must be the numbers of a hidden layer and of a neuron in it.")
    for epoch in re.findall(r"[\w)\]]@(\d{1,7})\b", " ".join([step.text, step.reveal, *step.claims, *step.facts])):
        if int(epoch) > step.end:
            raise InputError(f"@{epoch} lies past the step's end, which is {step.end}.")
    for key, own in (("text", step.text), ("reveal", step.reveal)):
        with _at(key):
            if len(own) > LONGEST_TEXT:
                raise InputError(f"It has {len(own):,} characters, and the limit is {LONGEST_TEXT:,}. Split the step.")
            if "![" in own:
                raise InputError("A lesson cannot load pictures.")
            filled(own, document, playback_target)
    for claim in (*step.claims, *step.facts, *(step.goal.checks if step.goal else ())):
        with _at(claim):
            Claim.parse(claim, playback_target).judge(document)
    if step.goal:
        with _at("goal"):
            if playback_target != PlaybackTarget.RUN or not step.epochs:
                raise InputError("It needs a single run, and epochs to play.")
            if any(change.epoch or change.step for change in step.changes):
                raise InputError("Each try starts the run afresh, so the step cannot make changes on the way.")
            staging.untrained(lesson, step, solved=True, interrupt=interrupt)


def lesson_text(lesson: Lesson) -> str:
    whole: dict[str, Any] = msgspec.to_builtins(lesson)
    steps, tables = whole.pop("step", []), whole.pop("tables", {})
    parts = [tomli_w.dumps(whole, multiline_strings=True)]
    parts += [toml_item("step", step) for step in steps]
    used = {name: text for name, text in tables.items() if any(step.table == name for step in lesson.steps)}
    return "\n".join([*parts, tomli_w.dumps({"tables": used} if used else {}, multiline_strings=True)])
