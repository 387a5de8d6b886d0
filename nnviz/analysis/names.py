"""Runs are named by what differs between them."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from nnviz.analysis.figures import setting_text
from nnviz.data.source import Source
from nnviz.settings import Setting, settings_of
from nnviz.training.config import Config, unused_keys
from nnviz.training.cursor import RunCursor


def value_text(setting: Setting) -> str:
    if setting.key == "network.hidden":
        widths = setting.value
        repeated = len(widths) > 2 and len(set(widths)) == 1
        return f"{widths[0]} × {len(widths)}" if repeated else "-".join(map(str, widths)) or "none"
    if isinstance(setting.value, Source):
        return setting.value.name
    if isinstance(setting.value, bool):
        return "on" if setting.value else "off"
    labels = setting.field.about.labels
    return labels.get(setting.value, setting.value) if isinstance(setting.value, str) else setting_text(setting.value)


def named_value(setting: Setting) -> str:
    """A choice speaks for itself, and a number needs its setting's name."""
    text, title = value_text(setting), setting.field.about.title
    if setting.key == "network.hidden":
        return f"{text} neuron{'s' * (text != '1')}" if setting.value else "no hidden layer"
    return text if setting.field.family else f"{title if title[1:2].isdigit() else title.lower()} {text}"


@lru_cache(maxsize=512)
def settings_by_key(config: Config) -> dict[str, Setting]:
    return {setting.key: setting for setting in settings_of(config)}


def differing(configs: Sequence[Config]) -> list[list[Setting]]:
    """For each config, its settings that not all agree on. Stopping rules change no step, and do not count."""
    tables = [
        {key: each for key, each in settings_by_key(config).items() if key not in unused_keys(config)}
        for config in configs
    ]
    keys = [
        key
        for key in dict.fromkeys(key for table in tables for key in table)
        if len({value_text(table[key]) for table in tables if key in table}) > 1 and ".stop_" not in key
    ]
    return [[table[key] for key in keys if key in table and not _follows(key, keys)] for table in tables]


def _follows(key: str, keys: list[str]) -> bool:
    """A choice's own parameters differ with it."""
    return key.rpartition(".")[0] in keys


def described(names: Sequence[str], configs: Sequence[Config]) -> list[str]:
    return [
        " · ".join(dict.fromkeys([name, *(text for text in map(named_value, own[:3]) if text not in name)]))
        for name, own in zip(names, differing(configs), strict=True)
    ]


def cursor_names(cursors: Sequence[RunCursor]) -> list[str]:
    return described([cursor.name for cursor in cursors], [cursor.whole.config for cursor in cursors])


def literal(value: Any) -> str:
    """As a user would type it."""
    if isinstance(value, list):
        return "[" + ",".join(map(literal, value)) + "]"
    if isinstance(value, dict):
        items = (
            f'{key}="{item}"' if isinstance(item, str) else f"{key}={literal(item)}" for key, item in value.items()
        )
        return "{" + ",".join(items) + "}"
    return f"{value:.12g}" if isinstance(value, float) else str(value).lower()
