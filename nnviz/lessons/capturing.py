"""The page and the settings that are on view, as a step."""

from contextlib import suppress
from typing import Any

import numpy as np
from msgspec.structs import replace

from nnviz.analysis.document import Document, PlaybackTarget
from nnviz.analysis.view_state import ViewStates
from nnviz.data.given import Given
from nnviz.data.source import Samples
from nnviz.data.tables.embedded import MAX_CHARACTERS, EmbeddedTable
from nnviz.data.tables.saved import CELL_SETTINGS, ROLE_SETTINGS, contents_text
from nnviz.data.tables.source import Table
from nnviz.errors import InputError
from nnviz.lessons import staging
from nnviz.lessons.schema import MAX_STEPS, Lesson, LessonStep, RaceSetup, Walk
from nnviz.settings import flatten
from nnviz.storage.experiment import differing_settings, embedded_settings
from nnviz.training.recipe import Recipe, drawn_points, recipe_of, with_fixed_schedule

Tables = dict[str, str | EmbeddedTable]
TABLE_KEYS = {f"data.{name}" for name in (*ROLE_SETTINGS, *CELL_SETTINGS)}


def _embed(name: str, samples: Samples, tables: Tables) -> str:
    """Adds the samples to `tables` unless they are there, and returns their name."""
    if not (table := EmbeddedTable.of(samples)):
        most = MAX_CHARACTERS // 10**6
        raise InputError(f"A lesson can hold a table of up to {most} MB. Hand out a workspace instead.")
    names = (f"{name} {number}" if number > 1 else name for number in range(1, len(tables) + 2))
    return next(each for each in names if tables.setdefault(each, table) == table)


def _of_recipe(recipe: Recipe, samples: Samples, tables: Tables) -> dict[str, Any]:
    """A schedule keeps its length, wherever the step stops."""
    config = replace(recipe.config, training=with_fixed_schedule(recipe.config.training))
    source, parts = config.data, dict[str, Any](changes=recipe.changes)
    if own := isinstance(source, Table | Given):
        parts["table"] = _embed(source.name, samples, tables)
    if source.sketch:
        parts["drawn"] = drawn_points(source.sketch)
    settings = flatten(embedded_settings(config) if own else differing_settings(config))
    return parts | {"settings": {key: value for key, value in settings.items() if key != "training.stop_epoch"}}


def _of_view(views: ViewStates) -> dict[str, Any]:
    usual, walk, selected = ViewStates().saved(), views.value("walk"), views.value("selected")
    view = {name: value for name, value in views.saved().items() if value not in (usual[name], None) and name != "page"}
    parts: dict[str, Any] = {"page": views.page, "view": view}
    if views.page == "backprop":
        neuron, source = walk.parameter.neuron, walk.parameter.source
        parameter = (neuron.layer, neuron.index + 1, 0 if source is None else source + 1)
        parts["walk"] = Walk(walk.stage + 1, walk.row + 1, not walk.batch, parameter)
    if selected and selected.layer:
        parts["neuron"] = (selected.layer, selected.index + 1)
    return parts


def with_captured(lesson: Lesson, document: Document, views: ViewStates) -> tuple[Lesson, str]:
    """With one more step, which plays up to the epoch on view; and a warning if something on view is not in it."""
    playback_target, tables, warning = views.playback_target(document), dict(lesson.tables), ""
    if len(lesson.steps) >= MAX_STEPS:
        raise InputError(f"A lesson can have {MAX_STEPS} steps.")
    if views.page not in ("train", "backprop", "landscape") and playback_target != PlaybackTarget.COMPARISON:
        raise InputError("There is no experiment on this page to make a step of.")
    parts, run, epoch = _of_view(views), document.cursor.now, int(document.playable(playback_target).position)
    samples = document.settings_run(playback_target).problem.data.samples
    if playback_target == PlaybackTarget.RACE:
        race = document.race
        parts["race"] = RaceSetup(race.name, {name: race.rates[name] for name in race.trails}, race.start)
    elif playback_target == PlaybackTarget.COMPARISON and (comparison := document.comparison):
        if not (plan := comparison.plan) or plan.size < 2:
            raise InputError("A step can compare settings or seeds, but not pinned runs.")
        vary = {axis.key: list(axis.values) for axis in plan.axes}
        if isinstance(plan.base.data, Table) and TABLE_KEYS & vary.keys():
            raise InputError("A step holds its table as it was read, so it cannot compare ways of reading it.")
        parts |= _of_recipe(Recipe(plan.base, plan.changes), samples, tables) | {"vary": vary, "seeds": plan.seeds}
        epoch, warning = epoch or plan.epochs, "The pinned runs are not in it." * bool(comparison.pins)
    else:
        recipe = recipe_of(run)
        parts |= _of_recipe(recipe, samples, tables)
        if recipe.end and run.latest.step:
            epoch, parts["steps"] = recipe.end.epoch, recipe.end.step or 0
    parts["trained" if views.page == "backprop" else "epochs"] = epoch
    return replace(lesson, steps=[*lesson.steps, LessonStep("Untitled", **parts)], tables=tables), warning


def self_contained(lesson: Lesson) -> Lesson:
    """With what its steps share written into each, so that a step which is added to it inherits nothing.

    A table that was written out whole keeps only the columns that its steps use.
    """
    tables: Tables = {name: table for name, table in lesson.tables.items() if not isinstance(table, str)}
    steps = []
    for original in lesson.steps:
        settings = staging.layered(lesson.settings, original.settings)
        step = replace(original, settings=settings, view=lesson.view | original.view)
        steps.append(_trimmed(lesson, step, tables) if isinstance(lesson.tables.get(step.table), str) else step)
    return replace(lesson, settings={}, view={}, steps=steps, tables=tables)


def _trimmed(lesson: Lesson, step: LessonStep, tables: Tables) -> LessonStep:
    """A step that reads its table in several ways, or cannot read it at all, needs the whole of it."""
    if not TABLE_KEYS & flatten(step.vary | (step.goal.solution if step.goal else {})).keys():
        with suppress(InputError):
            source = staging.config_of(lesson, step).data
            settings = {key: value for key, value in step.settings.items() if key not in TABLE_KEYS}
            name = _embed(step.table, source.samples(np.random.default_rng(0)), tables)
            return replace(step, table=name, settings=settings | {"data.test_share": source.test_share})
    tables[name := f"{step.table.removesuffix(' (whole)')} (whole)"] = lesson.tables[step.table]
    return replace(step, table=name)


def data_line(lesson: Lesson) -> str:
    """What data goes into the lesson's file."""
    used = ((name, table) for name, table in lesson.tables.items() if any(step.table == name for step in lesson.steps))
    parts = [
        f"all of {name}" if isinstance(table, str) else contents_text(name, table.samples()) for name, table in used
    ]
    return f"It holds {'; '.join(parts)}." if parts else "It holds no table."
