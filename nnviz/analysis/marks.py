"""A run's changes, in words."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

from nnviz.analysis.figures import figure, setting_text
from nnviz.settings import settings_of
from nnviz.training.checkpoint import Change, NewSettings, NewValue


@dataclass(frozen=True)
class Mark:
    position: float  # in epochs
    text: str


@lru_cache(maxsize=2)
def marks_of(changes: tuple[Change, ...]) -> list[Mark]:
    """One mark for each moment of training at which something ended up different."""
    marks = []
    for step, together in groupby(changes, key=lambda change: change.step):
        made = list(together)
        if step and (texts := _settings_texts(made) + _value_texts(made)):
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


def _value_texts(made: list[Change]) -> list[str]:
    edits = {change.index: change.value for change in made if isinstance(change, NewValue)}
    if len(edits) > 1:
        return [f"{len(edits)} parameters set by hand"]
    return [f"A parameter set to {figure(value, 6)}" for value in edits.values()]
