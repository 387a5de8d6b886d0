"""Which runs a comparison consists of: every combination of some settings' values, times some seeds."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import product
from typing import Any, Self

from nnviz.errors import InputError
from nnviz.settings import Choice, settings_of
from nnviz.settings.typed import parse_values
from nnviz.training.adjusting import adjusted
from nnviz.training.config import Config, unused_keys
from nnviz.training.metrics import Interrupt
from nnviz.training.run import Run, planned
from nnviz.training.scheduled import ScheduledChanges, carried_over

DEFAULT_EPOCHS = 300
MAX_RUNS = 256
# All runs are in memory at once.
MAX_RUN_EPOCHS = 3_000_000
MAX_PARAMETERS = 20_000_000
MAX_DATA_VALUES = 100_000_000


def default_epochs(config: Config) -> int:
    return DEFAULT_EPOCHS if config.training.stop_epoch == "never" else config.training.stop_epoch


@dataclass(frozen=True)
class Axis:
    """A setting that a comparison varies, and the values that it takes."""

    key: str
    values: tuple[Any, ...]

    @classmethod
    def parse(cls, text: str) -> Self:
        key, equals, values = text.partition("=")
        if not equals or not key.strip():
            raise InputError(f"--vary is written KEY=A,B,C, as in training.optimizer=sgd,adam, not {text!r}.")
        return cls(key.strip().lower(), parse_values(values))

    @property
    def setting(self) -> str:
        """The key that the setting is declared under."""
        return self.key.removesuffix(".kind")


@dataclass(frozen=True, eq=False)
class Plan:
    """The description of a comparison: the shared settings, those that vary, and the seeds and epochs."""

    base: Config
    axes: tuple[Axis, ...] = ()
    seeds: int = 1  # the base's own, and those after it
    epochs: int = DEFAULT_EPOCHS
    fixed: Mapping[str, Any] = field(default_factory=dict)  # set with the varied ones, on whose choice they may hang
    changes: ScheduledChanges = ()  # that each run undergoes on its way

    @property
    def size(self) -> int:
        return math.prod(len(axis.values) for axis in self.axes) * self.seeds

    def combinations(self) -> list[dict[str, Any]]:
        """The last axis varies fastest."""
        keys = [axis.key for axis in self.axes]
        return [dict(zip(keys, values, strict=True)) for values in product(*(axis.values for axis in self.axes))]

    def configs(self) -> list[Config]:
        """One for each combination, with the first seed."""
        self._check()
        varied = {axis.setting for axis in self.axes}
        fixed = {key: value for key, value in self.fixed.items() if key.removesuffix(".kind") not in varied}
        configs = [adjusted(self.base, fixed | values) for values in self.combinations()]
        for axis in self.axes:
            if all(axis.key.startswith(unused_keys(config)) for config in configs):
                raise InputError(f"Newton's method does not use {axis.key}, so all its values would give the same run.")
        return configs

    def start(self, interrupt: Interrupt) -> list[Run]:
        """Each combination's runs, seed by seed."""
        configs = [planned(config, self.epochs) for config in self.configs()]
        runs: list[Run] = []
        for config, values in zip(configs, self.combinations(), strict=True):
            changes = carried_over(self.changes, self.base, config)
            for seed in range(config.seed, config.seed + self.seeds):
                try:
                    runs.append(Run.start(adjusted(config, {"seed": seed}), interrupt, runs).expecting(changes))
                    runs[-1].problem.require_points()
                except InputError as error:
                    place = " and ".join(f"{key}={value}" for key, value in values.items())
                    raise InputError(f"With {place}: {error}" if place else str(error)) from None
                _check_memory(runs)
        return runs

    def _check(self) -> None:
        settings = [axis.setting for axis in self.axes]
        for axis in self.axes:
            if not axis.values:
                raise InputError(f"There are no values to compare for {axis.key}. List them with commas between.")
            if settings.count(axis.setting) > 1:
                raise InputError(f"{axis.key} is varied twice. List all its values in one place.")
        if not isinstance(self.seeds, int) or self.seeds < 1:
            raise InputError(f"The number of seeds must be a whole number from 1 to {MAX_RUNS}, not {self.seeds!r}.")
        if "seed" in settings and self.seeds > 1:
            raise InputError("Either list the seeds or give their number, not both.")
        if self.size > MAX_RUNS:
            raise InputError(f"That makes {self.size:,} runs, and the limit is {MAX_RUNS}. Use fewer values or seeds.")
        planned(self.base, self.epochs)
        if self.size * self.epochs > MAX_RUN_EPOCHS:
            raise InputError(f"{self.size} runs can train for up to {MAX_RUN_EPOCHS // self.size:,} epochs.")

    def settings(self, config: Config, combination: Mapping[str, Any]) -> dict[str, Any]:
        """A run's varied values in their standard spelling, and its seed."""
        declared = {setting.key: setting.value for setting in settings_of(config)}
        found = {key: _plain(declared.get(key.removesuffix(".kind")), given) for key, given in combination.items()}
        return found | {"seed": config.seed}


def _plain(value: Any, given: Any) -> Any:
    if value is None or isinstance(given, Mapping):
        return given
    if isinstance(value, tuple) and isinstance(given, list) and len(value) == len(given):
        return list(map(_plain, value, given))
    return value.kind() if isinstance(value, Choice) else value


def _check_memory(runs: Iterable[Run]) -> None:
    problems = [run.problem for run in runs]
    if sum(problem.network.size for problem in problems) > MAX_PARAMETERS:
        raise InputError(f"These runs have over {MAX_PARAMETERS:,} parameters in all. Compare fewer or smaller ones.")
    datasets = {problem.data for problem in problems}
    if sum(split.inputs.size for data in datasets for split in data.splits.values()) > MAX_DATA_VALUES:
        raise InputError(
            f"These runs have over {MAX_DATA_VALUES:,} input values in all. Use fewer seeds, or set data.seed so "
            "that they share their points."
        )
