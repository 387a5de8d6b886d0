"""Changing some settings, and with them the others that would no longer fit."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from nnviz.data.playground import Playground
from nnviz.data.source import Source
from nnviz.data.tables.source import FEW_ROWS, Table
from nnviz.nn.activations import Activation
from nnviz.settings import Choice, assign, fields_of, flatten, settings_of
from nnviz.training.config import Architecture, Config
from nnviz.training.tasks.task import task_for


def adjusted(config: Config, values: Mapping[str, Any]) -> Config:
    """With these values. Settings that were not given give way to those that were."""
    values = flatten(values)
    if given := {key: value for key, value in values.items() if key.split(".")[0] == "data"}:
        if "data" in given or "data.kind" in given:
            config = _with_usual_share(config)
        source = assign(config, given).data
        # A choice's own parameters, or one activation per layer, can be given only for the choice that there is.
        suited = {key: value for key, value in _suited(config, source).items() if not _is_given(key, values)}
        config = assign(config, _with_activations(config, suited | _fitted(config, source, values)))
    implied = {"training.loss": "auto"} if values.get("network.output") in ("step", "tanh") else {}
    return assign(config, implied | _with_activations(config, values))


def _with_usual_share(config: Config) -> Config:
    """That a short table has no test points was nnviz's choice for it, and must not stick to the next data."""
    source = config.data
    if isinstance(source, Table) and not source.test_share and len(source.grid().row_numbers) <= FEW_ROWS:
        return assign(config, {"data.test_share": fields_of(Table)["test_share"].default})
    return config


def _is_given(key: str, values: Mapping[str, Any]) -> bool:
    return any(given == key or given.startswith(key + ".") for given in values)


def _with_activations(config: Config, values: dict[str, Any]) -> dict[str, Any]:
    """Layers that are added get the last one's activation."""
    hidden, own = values.get("network.hidden"), config.network.activation
    if not isinstance(hidden, list | tuple) or not isinstance(own, tuple):
        return values
    return {"network.activation": shared_activation((own + own[-1:] * len(hidden))[: len(hidden)], own[0])} | values


def shared_activation(
    activations: tuple[Activation, ...], otherwise: Activation
) -> Activation | tuple[Activation, ...]:
    return activations if len(set(activations)) > 1 else next(iter(activations), otherwise)


def _values(config: Config) -> dict[str, Any]:
    return {
        each.key: each.value.kind() if isinstance(each.value, Choice) else each.value for each in settings_of(config)
    }


def _suited(config: Config, source: Source) -> dict[str, Any]:
    """What is still at the default of the old data moves to the default of the new."""
    old, new = dict(config.data.suits), dict(source.suits)
    if old == new:
        return {}
    now, usual = _values(config), _values(Config())
    return {key: new.get(key, usual[key]) for key in old | new if now[key] == old.get(key, usual[key])}


def _fitted(config: Config, source: Source, values: Mapping[str, Any]) -> dict[str, Any]:
    """An output, a loss and inputs that the new data can have."""
    samples, shape = source.samples(np.random.default_rng(0)), config.network
    columns = samples.points.shape[1]
    fitted: dict[str, Any] = task_for(source, samples).required_settings(samples, shape.output)
    was_regression = isinstance(config.data, Playground) and config.data.pattern in ("plane", "cones")
    if not fitted and isinstance(source, Playground) and was_regression:
        fitted["network.output"] = "tanh"
    if columns > 2 and (type(source) is not type(config.data) or "data" in values):
        fitted["network.features"] = Architecture().features
    elif columns == 1 and all("x2" in name for name in shape.features):
        fitted["network.features"] = ["x1", *shape.features]
    return {key: value for key, value in fitted.items() if key not in values}
