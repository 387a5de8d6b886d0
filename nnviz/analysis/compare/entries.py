"""A comparison's runs in groups: one entry per combination of settings, with its seeds, and one per pin."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from typing import Any

from nnviz.analysis.names import described, named_value, settings_by_key, value_text
from nnviz.settings import Setting, flatten
from nnviz.training.comparison import Comparison
from nnviz.training.config import Config
from nnviz.training.plan import Axis, Plan


@dataclass(frozen=True)
class Entry:
    """One line of the standings: a combination of settings with all its seeds, or one pinned run."""

    name: str
    runs: range  # their numbers in the comparison
    colour: int  # the first setting's value picks the colour
    shade: float = 0.0  # and the second's how pale it is
    values: tuple[str, ...] = ()  # one per varied setting; none for a pin
    cell: tuple[int, ...] = ()  # the places of those values in their lists

    @property
    def short(self) -> str:
        """For where the settings' titles stand nearby."""
        return " · ".join(self.values) or self.name


@dataclass(frozen=True)
class Lineup:
    """The entries of a comparison, and the titles of the settings that vary between them."""

    titles: tuple[str, ...]  # of the varied settings
    entries: tuple[Entry, ...]

    def entry_of(self, run: int) -> Entry:
        return next(entry for entry in self.entries if run in entry.runs)


def lineup_of(comparison: Comparison) -> Lineup:
    return _lineup(comparison.plan, tuple((pin.name, pin.run.config) for pin in comparison.pins))


def _text(setting: Setting, given: Any, named: bool) -> str:
    """A choice that was given with parameters of its own is named with them."""
    text = named_value(setting) if named else value_text(setting)
    own = [f"{key} {value}" for key, value in given.items() if key != "kind"] if isinstance(given, Mapping) else []
    return " ".join([text, *own])


def _together(config: Config, key: str, given: Any) -> str:
    """For several settings that vary as one, such as an optimizer with a rate of its own."""
    known = settings_by_key(config)
    return " ".join(value_text(known[name]) for name in flatten({key: given}) if name in known) or str(given)


def _setting(config: Config, axis: Axis) -> Setting | None:
    return settings_by_key(config).get(axis.setting)


@lru_cache(maxsize=2)
def _lineup(plan: Plan | None, pins: tuple[tuple[str, Config], ...]) -> Lineup:
    entries, titles = [], tuple[str, ...]()
    if plan:
        cells = product(*(range(len(axis.values)) for axis in plan.axes))
        for number, (values, config, cell) in enumerate(zip(plan.combinations(), plan.configs(), cells, strict=True)):
            found = [(_setting(config, axis), axis.key, values[axis.key]) for axis in plan.axes]
            titles = tuple(setting.field.about.title if setting else key for setting, key, _ in found)
            plain, named = (
                tuple(
                    _text(setting, given, named) if setting else _together(config, key, given)
                    for setting, key, given in found
                )
                for named in (False, True)
            )
            name = " · ".join(named if len(named) < 2 else plain) or "These settings"
            shade = cell[1] / len(plan.axes[1].values) if len(cell) > 1 else 0.0
            runs = range(number * plan.seeds, (number + 1) * plan.seeds)
            entries.append(Entry(name, runs, cell[0] if cell else 0, shade, plain, cell))
    first, colour = (plan.size, entries[-1].colour + 1) if plan else (0, 0)
    configs = [config for _, config in pins] + ([plan.base] if plan else [])
    names = described([name for name, _ in pins] + [""] * bool(plan), configs)
    entries += [Entry(names[k], range(first + k, first + k + 1), colour + k) for k in range(len(pins))]
    return Lineup(titles, tuple(entries))
