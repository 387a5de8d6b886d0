"""What can be exported, for the menu and the command alike."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from nnviz.analysis.scene import Scene
from nnviz.data.given import Given
from nnviz.data.tables.source import Table
from nnviz.errors import InputError
from nnviz.files import file_name, write_bytes
from nnviz.lessons.reading import is_lesson
from nnviz.lessons.schema import MAX_BYTES
from nnviz.training.experiment import experiment_text
from nnviz.workspace.exports import numbers
from nnviz.workspace.exports.script import write_script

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


def suggested_name(scene: Scene) -> str:
    return file_name(scene.path.stem if scene.path else Path(scene.tape.now.config.data.name).stem.lower())


@dataclass(frozen=True)
class Export:
    title: str
    suffix: str
    help: str
    write: Callable[[Scene, Path], str | None]  # the moment on view. It may say what data went in.


def _write_experiment(scene: Scene, path: Path) -> str:
    with suppress(OSError):
        if path.stat().st_size <= MAX_BYTES and is_lesson(path.read_text("utf-8", "replace")):
            raise InputError(f"{path} is a lesson, so nnviz will not write an experiment over it. Choose another name.")
    experiment = experiment_text(scene.tape.now, path.parent)
    write_bytes(path, experiment.text.encode())
    return experiment.data


def _write_script(scene: Scene, path: Path) -> str:
    write_script(run := scene.tape.now, path)
    own = isinstance(run.config.data, Table | Given)
    return (
        f"It holds the inputs and labels of {len(run.problem.data.samples.points):,} rows of your data." if own else ""
    )


EXPORTS = {
    "metrics": Export(
        "Metrics",
        ".csv",
        "Losses, accuracies and gradient sizes, epoch by epoch.",
        lambda scene, path: numbers.write_metrics(scene.tape.now, path),
    ),
    "data": Export(
        "Data", ".csv", "The training and test points.", lambda scene, path: numbers.write_data(scene.tape.now, path)
    ),
    "comparison": Export(
        "Comparison",
        ".csv",
        "A row for each compared run.",
        lambda scene, path: numbers.write_sweep(scene.comparison, path),
    ),
    "weights": Export(
        "Weights",
        ".npz",
        "Each layer's W and b, for NumPy.",
        lambda scene, path: numbers.write_weights(scene.tape.now, path),
    ),
    "script": Export(
        "Script",
        ".py",
        "A short NumPy program that repeats this run.",
        _write_script,
    ),
    "experiment": Export("Experiment", ".toml", "A few lines of text that repeat this run.", _write_experiment),
}
