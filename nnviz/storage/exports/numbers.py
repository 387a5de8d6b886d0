"""A run's measurements, data and weights, for spreadsheets and programs."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from nnviz.analysis import reports
from nnviz.errors import InputError
from nnviz.files import write_csv, writing
from nnviz.training.comparison import Comparison
from nnviz.training.run import Run

CHUNK = 5000


def write_metrics(run: Run, path: Path) -> None:
    def rows() -> Iterator[list[Any]]:
        values = run.history.rows.T
        yield list(run.history.names)
        for start in range(0, len(values), CHUNK):
            yield from ([int(epoch), *rest] for epoch, *rest in values[start : start + CHUNK].tolist())

    write_csv(path, rows())


def write_data(run: Run, path: Path) -> None:
    """In its own units, as the network got it: with gaps filled, categories as 0 and 1, and any drawn points."""
    data = run.problem.data

    def rows() -> Iterator[list[Any]]:
        names = data.samples.names or [f"x{column + 1}" for column in range(len(data.samples.columns))]
        yield ["split", *names, data.samples.target_name if data.samples.names or not data.classes else "class"]
        labels = data.samples.labels.tolist()
        for name, split in data.splits.items():
            for part in (slice(start, start + CHUNK) for start in range(0, len(split), CHUNK)):
                for point, target in zip(split.points[part].tolist(), split.targets[part].tolist(), strict=True):
                    yield [name, *point, labels[target] if labels else target]

    write_csv(path, rows())


def write_sweep(comparison: Comparison | None, path: Path) -> None:
    if not comparison:
        raise InputError("There is no comparison to export. Start one on the Compare page, or use nnviz sweep --csv.")
    write_csv(path, reports.sweep_rows(reports.sweep_results(comparison)))


def write_weights(run: Run, path: Path) -> None:
    arrays: dict[str, Any] = {}
    for layer, (weights, biases) in enumerate(run.weights(), 1):
        arrays |= {f"W{layer}": weights, f"b{layer}": biases}
    encoding = run.problem.data.encoding
    for name, scaling in (("input", encoding.inputs), ("target", encoding.target)):
        arrays |= {f"{name}_mean": scaling.mean, f"{name}_spread": scaling.spread} if scaling else {}
    if run.problem.data.samples.names:
        arrays["input_names"] = np.array(encoding.features.labels)
    with writing(path) as file:
        np.savez(file, **arrays)
