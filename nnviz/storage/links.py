"""A TensorFlow Playground link as ordinary settings. A link is only parsed, and never fetched."""

import math
import re
import zlib
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote

from msgspec.structs import replace

from nnviz.errors import InputError
from nnviz.training.adjusting import adjusted
from nnviz.training.config import Config

FEATURES = {
    "x": "x1",
    "y": "x2",
    "xSquared": "x1_squared",
    "ySquared": "x2_squared",
    "xTimesY": "x1_x2",
    "sinX": "sin_x1",
    "sinY": "sin_x2",
}
# What stands for each of Playground's controls here.
CONTROLS = {
    "problem": (),
    "dataset": ("data", "data.pattern"),
    "regDataset": (),
    "noise": ("data.noise",),
    "percTrainData": ("data.test_share",),
    "batchSize": ("training.batch_size",),
    "learningRate": ("training.learning_rate",),
    "activation": ("network.activation",),
    "numHiddenLayers": ("network.hidden",),
    "regularizationRate": ("training.l1", "training.l2"),
    "regularization": (),
    "showTestData": ("test_points",),
    "discretize": ("hard",),
    "playButton": ("play",),
    "stepButton": ("step",),
    "resetButton": ("reset",),
    **{key: (f"network.features.{name}",) for key, name in FEATURES.items()},
}
KEYS = {*CONTROLS, "networkShape", "initZero", "seed"}


@dataclass(frozen=True)
class Link:
    """The settings and the view that a TensorFlow Playground link describes."""

    config: Config
    hidden: frozenset[str]  # controls
    test_points: bool
    hard: bool


def is_link(text: str) -> bool:
    return bool(
        re.fullmatch(
            r"\s*<?(?:https?://\S*|(?:www\.)?playground\.tensorflow\.org\S*|\S*#\w+=\S*)\s*", text, re.IGNORECASE
        )
    )


class _Pairs(dict[str, str]):
    def switch(self, key: str, default: bool = False) -> bool:
        return self[key] != "false" if key in self else default

    def choice(self, key: str, *choices: str) -> str:
        return self[key] if self.get(key) in choices else choices[0]

    def number(self, key: str, default: float) -> float:
        try:
            value = float(self.get(key) or default)
        except ValueError:
            value = math.nan
        if not math.isfinite(value):
            raise InputError(f"Its {key} must be a number, not {self[key][:30]!r}.")
        return value


def read_link(text: str) -> Link:
    address, _, fragment = text.strip().strip("<>").partition("#")
    # Only "&amp;" is undone: a general unescape would read the "&reg" of "&regDataset" as a symbol.
    parts = (unquote(part).strip().partition("=") for part in re.split(r"&(?:amp;)*", fragment))
    pairs = _Pairs((key, value) for key, _, value in parts)
    if "playground" not in address.lower() and not KEYS & {key.removesuffix("_hide") for key in pairs}:
        raise InputError(
            "That is not a TensorFlow Playground link. nnviz fetches nothing: for a table, download "
            "it and open the file."
        )
    try:
        config = adjusted(Config(), _settings(pairs))
    except InputError as error:
        raise InputError(f"Cannot use this Playground link. {error}") from None
    return Link(config, _hidden(pairs), pairs.switch("showTestData"), pairs.switch("discretize"))


def playground_config(seed: int) -> Config:
    """The experiment that Playground itself opens with."""
    return adjusted(Config(), _settings(_Pairs()) | {"seed": seed})


def without_playgrounds_defaults(config: Config) -> Config:
    """What is still as Playground has it goes back to nnviz's own default. The user's changes stay."""
    theirs, ours, sections = playground_config(config.seed), Config(), {}
    for name in ("network", "training"):
        own, their, our = (getattr(each, name) for each in (config, theirs, ours))
        untouched = [key for key in own.__struct_fields__ if getattr(own, key) == getattr(their, key)]
        sections[name] = replace(own, **{key: getattr(our, key) for key in untouched})
    return replace(config, **sections)


def _settings(pairs: _Pairs) -> dict[str, Any]:
    regression = pairs.get("problem") == "regression"
    pattern = pairs.choice("dataset", "circle", "xor", "gauss", "spiral")
    if regression:
        pattern = "cones" if pairs.get("regDataset") == "reg-gauss" else "plane"
    noise, zero = pairs.number("noise", 0), pairs.switch("initZero")
    features = [
        name for key, name in FEATURES.items() if pairs.switch(key, key in "xy") and not pairs.switch(f"{key}_hide")
    ]
    penalty = pairs.choice("regularization", "none", "L1", "L2").lower()
    return {
        "seed": zlib.crc32(pairs.get("seed", "").encode(errors="replace")) % 100_000,
        "data": {
            "kind": "playground",
            "pattern": pattern,
            "noise": (50 if noise > 80 else max(noise, 0)) / 100,
            "test_share": (100 - pairs.number("percTrainData", 50)) / 100,
        },
        "network": {
            "features": features,
            "hidden": pairs.get("networkShape", "4,2"),
            "activation": pairs.choice("activation", "tanh", "relu", "sigmoid", "linear"),
            "init": "zeros" if zero else {"kind": "uniform", "limit": 0.5},
            "start_bias": 0.0 if zero else 0.1,
            "start_output_bias": 0.0 if zero else 0.1,
            "output": "auto" if regression else "tanh",
            "sine_frequency": 1,
        },
        "training": {
            "optimizer": "sgd",
            "learning_rate": pairs.number("learningRate", 0.03),
            "batch_size": pairs.number("batchSize", 10),
            "shuffle": False,
            "last_batch": "joined",
            "l1_prunes": True,
            **({} if penalty == "none" else {penalty: pairs.number("regularizationRate", 0)}),
        },
    }


def _hidden(pairs: _Pairs) -> frozenset[str]:
    hidden = {control for key, controls in CONTROLS.items() if pairs.switch(f"{key}_hide") for control in controls}
    if pairs.switch("regularization_hide"):  # the kind stays as it is
        hidden |= {f"training.{kind.lower()}" for kind in ("L1", "L2") if kind != pairs.get("regularization")}
    if pairs.switch("problem_hide"):
        hidden.add("data")
    return frozenset(hidden)
