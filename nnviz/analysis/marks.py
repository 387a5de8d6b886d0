"""A run's changes, in words."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

from nnviz.analysis.edges import Parameter, parameter_name
from nnviz.analysis.figures import figure, setting_text
from nnviz.settings import settings_of
from nnviz.training.changes import Change, ExtraStep, NewSettings, NewSketch, NewValue
from nnviz.training.cursor import RunCursor
from nnviz.training.problem import Problem


@dataclass(frozen=True)
class Mark:
    """A label on the timeline that says what was changed at one moment."""

    position: float  # in epochs
    text: str


def marks_of(cursor: RunCursor) -> list[Mark]:
    marks = _marks(cursor.whole.problem.origin, cursor.whole.changes)
    if not cursor.parent:
        return marks
    name, position = cursor.parent
    changed = "".join(f": {mark.text}" for mark in marks if mark.position == position)
    fork = Mark(position, f"Fork of {name}{changed}")
    return sorted([fork, *(mark for mark in marks if mark.position != position)], key=lambda mark: mark.position)


@lru_cache(maxsize=2)
def _marks(problem: Problem, changes: tuple[Change, ...]) -> list[Mark]:
    """One mark for each moment of training at which something ended up different."""
    marks, strokes = [], set[int]()
    for step, together in groupby(changes, key=lambda change: change.step):
        made = list(together)
        fresh = {change.stroke for change in made if isinstance(change, NewSketch)} - strokes
        strokes |= fresh
        texts = _settings_texts(made) + _value_texts(problem, made) + _step_texts(made) + ["Drawing"] * bool(fresh)
        if step and texts:
            marks.append(Mark(made[0].position, "; ".join(texts)))
    return marks


def _settings_texts(made: list[Change]) -> list[str]:
    changes = [change for change in made if isinstance(change, NewSettings)]
    if not changes:
        return []
    before = {setting.key: setting_text(setting.value) for setting in settings_of(changes[0].before)}
    return [
        f"{setting.field.about.title} {before[setting.key]} → {text}"
        for setting in settings_of(changes[-1].after)
        if before.get(setting.key, text := setting_text(setting.value)) != text
    ]


def _value_texts(problem: Problem, made: list[Change]) -> list[str]:
    edits = {change.index: change.value for change in made if isinstance(change, NewValue)}
    if len(edits) > 1:
        return [f"{len(edits)} parameters set by hand"]
    return [
        f"{parameter_name(problem, Parameter.at(problem.network, index))} set to {figure(value, 6)}"
        for index, value in edits.items()
    ]


def _step_texts(made: list[Change]) -> list[str]:
    rows = [change.row for change in made if isinstance(change, ExtraStep)]
    return [f"{len(rows)} steps on picked points"] if len(rows) > 1 else [f"A step on point {row + 1}" for row in rows]
