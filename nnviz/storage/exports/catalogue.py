"""What can be exported, for the menu and the command alike."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from nnviz.analysis.document import Document
from nnviz.data.given import Given
from nnviz.data.tables.source import Table
from nnviz.errors import InputError
from nnviz.files import file_name, write_bytes
from nnviz.storage.experiment import MAX_BYTES, experiment_text, is_lesson
from nnviz.storage.exports import numbers
from nnviz.storage.exports.script import write_script
from nnviz.training.run import Run

STILLS, FILMS = (".png", ".svg", ".pdf"), (".gif", ".webp", ".mp4")
FRAMES, MOST_FRAMES = 150, 1000
SMALLEST, LARGEST, MOST_FILM_PIXELS = 240, 8192, 3840 * 2160


def size_of(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{1,5})\s*[x×*, ]\s*(\d{1,5})", text.strip().lower())
    if not match or not all(SMALLEST <= int(side) <= LARGEST for side in match.groups()):
        raise InputError(
            f"The size {text!r} is not WIDTHxHEIGHT with each from {SMALLEST} to {LARGEST}, like 1280x720."
        )
    return int(match[1]), int(match[2])


def film_epochs(last: int, frames: int) -> list[int]:
    """From 0 to `last`, closest together at the start, where a network changes fastest."""
    gaps = min(frames - 1, last)
    return [frame + round((last - gaps) * (frame / gaps) ** 2) for frame in range(gaps + 1)]


def suggested_name(document: Document) -> str:
    return file_name(document.path.stem if document.path else Path(document.cursor.now.config.data.name).stem.lower())


@dataclass(frozen=True)
class Export:
    """One kind of file that a run can be exported as, and the function that writes it."""

    title: str
    suffix: str
    help: str
    write: Callable[[Document, Path], str | None]  # the moment on view. It may say what data went in.


def _write_experiment(document: Document, path: Path) -> str:
    with suppress(OSError):
        if path.stat().st_size <= MAX_BYTES and is_lesson(path.read_text("utf-8", "replace")):
            raise InputError(f"{path} is a lesson, so nnviz will not write an experiment over it. Choose another name.")
    experiment = experiment_text(document.cursor.now, path.parent)
    write_bytes(path, experiment.text.encode())
    return experiment.data


def _write_script(document: Document, path: Path) -> str:
    write_script(run := document.cursor.now, path)
    own = isinstance(run.config.data, Table | Given)
    if own:
        return f"It holds the inputs and labels of {len(run.problem.data.samples.points):,} rows of your data."
    return ""


def _of_run(write: Callable[[Run, Path], None]) -> Callable[[Document, Path], None]:
    return lambda document, path: write(document.cursor.now, path)


def _write_comparison(document: Document, path: Path) -> None:
    numbers.write_sweep(document.comparison, path)


EXPORTS = {
    "metrics": Export(
        "Metrics", ".csv", "Losses, accuracies and gradient sizes, epoch by epoch.", _of_run(numbers.write_metrics)
    ),
    "data": Export("Data", ".csv", "The training and test points.", _of_run(numbers.write_data)),
    "comparison": Export("Comparison", ".csv", "A row for each compared run.", _write_comparison),
    "weights": Export("Weights", ".npz", "Each layer's W and b, for NumPy.", _of_run(numbers.write_weights)),
    "script": Export("Script", ".py", "A short NumPy program that repeats this run.", _write_script),
    "experiment": Export("Experiment", ".toml", "A few lines of text that repeat this run.", _write_experiment),
}
