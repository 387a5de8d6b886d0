"""Watch a neural network learn. `train`, `load` and `show` are the Python interface."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from nnviz.api import Run, load, show, train

__all__ = ["InputError", "Run", "load", "show", "train"]


def __getattr__(name: str) -> Any:
    # On first use only: the launcher reads `nnviz.system` before NumPy is installed.
    if name in __all__:
        return getattr(import_module("nnviz.api"), name)
    raise AttributeError(f"module 'nnviz' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
