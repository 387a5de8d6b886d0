"""The view options that a workspace file keeps."""

from contextlib import suppress
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from nnviz.analysis.compare.goal import Goal
from nnviz.analysis.options import Options, Quantity
from nnviz.analysis.relief import Camera
from nnviz.errors import InputError
from nnviz.training.history import COMMON_METRICS

Index = Annotated[int, Meta(ge=0, le=10**9)]
KEPT: dict[str, Any] = {
    "page": Literal["train", "backprop", "compare", "landscape"],
    "edges": Quantity,
    "picture": Literal["map", "surface", "hidden"],
    "images": Literal["predictions", "mistakes", "pad", "hidden"],
    "axes": tuple[Index, Index] | None,
    "mistakes": bool | None,
    "camera": Camera,
    "plots": tuple[str, ...],
    "cards": Annotated[tuple[Literal["network", "regions", "plots"], ...], Meta(min_length=1)],
    "gallery": frozenset[str],
    "space_layer": Index | None,
    "relief_class": Index | None,
    "against": Literal["epoch", "step", "second"],
    "split": Literal["train", "test"],
    "goal": Goal | None,
    "landscape": Literal["surface", "weights", "paths"],
    "land_weights": tuple[Index, Index],
    **dict.fromkeys(
        ("hard", "test_points", "log_loss", "per_batch", "heat_map", "land_in_3d", "arrows", "derivatives"), bool
    ),
}


def view_of(options: Options) -> dict[str, Any]:
    return {name: msgspec.to_builtins(getattr(options, name)) for name in KEPT}


def looks_from(view: dict[str, Any]) -> dict[str, Any]:
    """What is missing or makes no sense is as it would be by default: a view is never worth refusing a file for."""
    looks = {name: getattr(Options(), name) for name in KEPT}
    for name in KEPT.keys() & view.keys():
        with suppress(msgspec.ValidationError):
            looks[name] = msgspec.convert(view[name], KEPT[name])
    goal = looks["goal"] if looks["goal"] and looks["goal"].measure in COMMON_METRICS else None
    return looks | {"camera": looks["camera"].moved(), "goal": goal}


def strict_looks(view: dict[str, Any]) -> dict[str, Any]:
    """For a view that someone has written by hand, and would want to hear about."""
    for name, value in view.items():
        if name not in KEPT:
            raise InputError(f"view has no {name!r}. It has: {', '.join(KEPT)}.")
        try:
            msgspec.convert(value, KEPT[name])
        except msgspec.ValidationError as error:
            raise InputError(f"view.{name} cannot be {value!r}: {str(error).replace('`', '')}.") from None
    return looks_from(view)
