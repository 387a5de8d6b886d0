"""The Python interface."""

import logging
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from nnviz.data.given import TABLE_SETTINGS, Given, Task, samples_from
from nnviz.data.tables.source import Tabular
from nnviz.errors import InputError
from nnviz.settings import assign, flatten
from nnviz.training import run as training
from nnviz.training.config import Config

__all__ = ["InputError", "Run", "load", "show", "train"]


class Run(training.Run):
    """A trained network, with its data and its whole history."""

    def save(self, path: str | PathLike[str]) -> None:
        """Writes a workspace file, with the data and all the checkpoints."""
        from nnviz.storage.archive.writer import write_run

        write_run(self, Path(path))


def train(
    X: Any,
    y: Any,
    *,
    hidden: Sequence[int] = (16, 8),
    activation: str | Sequence[str] = "relu",
    init: str = "auto",
    optimizer: str = "adam",
    learning_rate: float = 0.01,
    batch_size: int | str = "full",
    schedule: str = "constant",
    l1: float = 0.0,
    l2: float = 0.0,
    dropout: float = 0.0,
    epochs: int = 500,
    seed: int = 0,
    test_share: float = 0.0,
    standardize: bool = True,
    task: Task = "auto",
    settings: Mapping[str, Any] | None = None,
) -> Run:
    """Trains a network on `X` to give `y`: class labels, numbers to fit, or the name of one of the columns.

    `X` is an array shaped (samples, features), or a table with names, categories and gaps, such as a DataFrame.
    `settings` takes any other setting by its dotted key, such as `{"training.optimizer.beta1": 0.8}`.
    """
    keywords = {
        "seed": seed,
        "data": {"test_share": test_share, "standardize": standardize},
        "network": {"hidden": hidden, "activation": activation, "init": init},
        "training": {
            "optimizer": optimizer,
            "learning_rate": learning_rate,
            "batch_size": batch_size,
            "schedule": schedule,
            "l1": l1,
            "l2": l2,
            "dropout": dropout,
        },
    }
    others = flatten(settings or {})
    choices = {name: others.pop(f"data.{name}") for name in TABLE_SETTINGS if f"data.{name}" in others}
    samples, notes = samples_from(X, y, task, assign(Tabular(), choices, "data."))
    for note in notes:  # what was left out or filled in is never left unsaid
        logging.getLogger("nnviz").warning("nnviz: %s", note)
    config = assign(assign(Config(data=Given(given=samples)), keywords), others)
    return Run(**vars(training.train_for(config, epochs)))


def load(path: str | PathLike[str]) -> Run:
    """The open run of a workspace file, with all its epochs."""
    from nnviz.storage.archive.reader import read_workspace

    contents = read_workspace(Path(path))
    return Run(**vars(contents.cursors[contents.current].whole))


def show(run: Run) -> None:
    """Opens the window on `run`, and returns when it is closed. The run itself is not changed."""
    if not isinstance(run, training.Run):
        raise InputError(f"show takes the run that nnviz.train or nnviz.load returns, not a {type(run).__name__}.")
    from nnviz.analysis.document import Document
    from nnviz.shell.launch import open_window  # Qt loads only for those who ask for a window
    from nnviz.shell.start import Start

    open_window(Start(Document.of(run)))
