"""What a step sets up. Each step stands on its own, so steps can be taken in any order."""

import math
from dataclasses import replace
from functools import lru_cache
from typing import Any

import msgspec

from nnviz.analysis.document import Document, PlaybackTarget
from nnviz.analysis.edges import Parameter
from nnviz.analysis.fields import Neuron
from nnviz.analysis.view_state import read_view
from nnviz.analysis.walk import Walk
from nnviz.data.sketch import Sketch
from nnviz.data.tables.embedded import EmbeddedTable
from nnviz.data.tables.source import Table
from nnviz.data.tables.workbook import pasted_workbook
from nnviz.errors import InputError
from nnviz.lessons.schema import PLOTS, Lesson, LessonStep, RaceSetup, Settings
from nnviz.nn.surfaces import SURFACES
from nnviz.settings import flatten
from nnviz.training.adjusting import adjusted
from nnviz.training.comparison import Comparison
from nnviz.training.config import Config
from nnviz.training.cursor import RunCursor
from nnviz.training.metrics import Interrupt, never
from nnviz.training.plan import Axis, Plan
from nnviz.training.problem import Problem
from nnviz.training.race import MAX_STEPS, RACERS, Race
from nnviz.training.recipe import Recipe
from nnviz.training.run import Run
from nnviz.training.scheduled import End, ScheduledChange, TypedWeight, carried_over, drawn_on, with_end


def playback_target_of(step: LessonStep) -> PlaybackTarget:
    return PlaybackTarget.RACE if step.race else PlaybackTarget.COMPARISON if step.compares else PlaybackTarget.RUN


@lru_cache(maxsize=2)
def _table(name: str, table: str | EmbeddedTable) -> Table:
    return Table.of(replace(pasted_workbook(table), name=name)) if isinstance(table, str) else table.source(name)


def layered(below: Settings, above: Settings) -> Settings:
    """A choice that is made anew, such as another data.kind, leaves the earlier one's parameters behind."""
    above = flatten(above)
    replaced = tuple(f"{key.removesuffix('.kind')}." for key in above)
    return {key: value for key, value in flatten(below).items() if not f"{key}.".startswith(replaced)} | above


def config_of(lesson: Lesson, step: LessonStep, solved: bool = False) -> Config:
    values = layered(layered(lesson.settings, step.settings), step.goal.solution if solved and step.goal else {})
    if "data.file" in values:
        raise InputError("A lesson cannot read other files. Put the table's text under [tables].")
    if step.table:
        if step.table not in lesson.tables:
            raise InputError(f"There is no table {step.table!r} under [tables].")
        values["data"] = _table(step.table, lesson.tables[step.table])
    if step.end and not (step.race or step.steps):
        values["training.stop_epoch"] = step.end
    config = adjusted(Config(), values)
    if not step.drawn:
        return config
    sketch = drawn_on(Sketch(), step.drawn)
    return msgspec.structs.replace(config, data=msgspec.structs.replace(config.data, sketch=sketch))


def recipe_for(lesson: Lesson, step: LessonStep) -> Recipe:
    """The step's run, for the commands that have no window to show a lesson in."""
    config, changes = config_of(lesson, step), step.changes
    if step.weights:
        network = Problem.of(config).network
        weights = [TypedWeight.at(network, index, value) for index, value in enumerate(step.weights)]
        changes = (ScheduledChange(0, weights=weights), *changes)
    return Recipe(config, changes, _end_of(step))


def _end_of(step: LessonStep) -> End | None:
    """A step that ends with an epoch stops by `training.stop_epoch` instead."""
    return End(step.end, step.steps) if step.steps else None


def _race(setup: RaceSetup, length: int) -> Race:
    if setup.surface not in SURFACES:
        raise InputError(f"race.surface must be one of {', '.join(SURFACES)}, not {setup.surface!r}.")
    if unknown := [name for name in setup.rates if name not in RACERS]:
        raise InputError(f"race.rates has {unknown[0]!r}, but the racers are {', '.join(RACERS)}.")
    if length > MAX_STEPS:
        raise InputError(f"A race takes up to {MAX_STEPS:,} steps.")
    race = Race.on(setup.surface, [name for name in RACERS if name in setup.rates])
    race = replace(race, rates={**race.rates, **setup.rates}).from_start(setup.start or race.start)
    return replace(race, length=length or race.length)


def untrained(
    lesson: Lesson, step: LessonStep, solved: bool = False, shift: int = 0, interrupt: Interrupt = never
) -> Document:
    """`shift` gives it other seeds."""
    config = config_of(lesson, step, solved)
    config = adjusted(config, {"seed": config.seed + shift * step.seeds}) if shift else config
    run = Run.start(config, interrupt)
    if step.weights and len(step.weights) != run.problem.network.size:
        raise InputError(f"weights has {len(step.weights)} numbers, but the network has {run.problem.network.size}.")
    for index, value in enumerate(step.weights):
        run = run if value == run.latest.parameters[index] else run.with_parameter(index, value)
    changes = carried_over(step.changes, config_of(lesson, step), config) if solved else step.changes
    run = run.expecting(with_end(changes, _end_of(step)))
    document = Document((replace(RunCursor.of(run), name="Lesson"),))
    if step.race:
        return replace(document, race=_race(step.race, step.end))
    if step.end or step.steps:
        run.problem.require_points()
    if not step.compares:
        return document
    listed = flatten(step.vary)
    if wrong := [key for key, values in listed.items() if not isinstance(values, list)] or list(listed)[2:]:
        raise InputError(f"vary takes one or two settings, each with a list of values. Correct {wrong[0]}.")
    axes = tuple(Axis(key, tuple(values)) for key, values in listed.items())
    plan = Plan(config, axes, step.seeds, step.end or 300, changes=step.changes)
    return replace(document, comparison=Comparison.of(plan, run, interrupt=interrupt))


def has_reached(document: Document, step: LessonStep, epoch: int) -> bool:
    """Or has ended before it."""
    playback_target = playback_target_of(step)
    if playback_target == PlaybackTarget.COMPARISON:
        return bool(document.comparison and (document.comparison.position >= epoch or document.comparison.finished))
    halted = playback_target == PlaybackTarget.RUN and document.cursor.now.halt in ("diverged", "loss")
    if step.steps and epoch == step.end and not halted:
        return document.cursor.now.latest.step >= step.steps or document.cursor.position >= epoch + 1
    return halted or document.playable(playback_target).position >= epoch


def played(document: Document, step: LessonStep, epoch: int, interrupt: Interrupt = never) -> Document:
    playback_target = playback_target_of(step)
    while not has_reached(document, step, epoch):
        playable = document.playable(playback_target)
        document = document.with_playable(
            playable.advanced(max(epoch - int(playable.position), 1), math.inf, interrupt)
        )
    return document


def staged(
    lesson: Lesson, step: LessonStep, solved: bool = False, shift: int = 0, interrupt: Interrupt = never
) -> Document:
    """As the step opens."""
    return played(untrained(lesson, step, solved, shift, interrupt), step, step.trained, interrupt)


def finished(lesson: Lesson, step: LessonStep, shift: int = 0, interrupt: Interrupt = never) -> Document:
    """As the step ends, with any goal met by its solution."""
    return played(staged(lesson, step, True, shift, interrupt), step, step.end, interrupt)


def view_of(lesson: Lesson, step: LessonStep) -> dict[str, Any]:
    """Values for fields of the view states. A card's ID is its name in `watch`, with a capital."""
    walk = Walk()
    if own := step.walk:
        layer, neuron, source = own.parameter
        parameter = Parameter(Neuron(layer, neuron - 1), source - 1 if source else None)
        walk = Walk(own.stage - 1, not own.alone, own.point - 1, neuron - 1, parameter)
    implied: Settings = {"landscape": "paths" if step.compares else "weights"} if not step.race else {}
    if not ("plots" in lesson.view | step.view or step.neuron):  # only what the step is about
        implied |= {"cards": ["network", "regions"]} if step.watch in ("network", "regions") else {}
        implied |= {"plots": [step.watch.capitalize()]} if step.watch in PLOTS else {}
    selected = Neuron(step.neuron[0], step.neuron[1] - 1) if step.neuron else None
    return read_view(implied | lesson.view | step.view | {"page": step.shown_page}, strict=True) | {
        "walk": walk,
        "selected": selected,
        "pen": "",
        "strokes": (),
        "order": None,
        "filled": step.watch.capitalize() * step.fill,
    }
