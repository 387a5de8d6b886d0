"""Saving a workspace so that no trained run is lost with the file that was there, and saying what went into it."""

from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

from nnviz.analysis.options import Options
from nnviz.analysis.scene import Scene
from nnviz.data.given import Given
from nnviz.data.tables.saved import contents_text
from nnviz.data.tables.source import Table
from nnviz.training.archive.asides import keeping_copy
from nnviz.training.run import Run
from nnviz.training.tape import Tape
from nnviz.workspace.keeping import is_same_file, runs_of, with_earlier
from nnviz.workspace.opening import save


@dataclass(frozen=True)
class Saved:
    scene: Scene  # as the file has it
    beside: tuple[Tape, ...]  # the file's own runs that stayed in it, though they had been restarted
    said: str
    has_other_data: bool  # it holds data that the run on view does not use


def save_workspace(scene: Scene, options: Options, path: Path) -> Saved:
    """The scene's own file keeps its trained runs in it. Of any other file, a copy is kept aside."""
    is_own_file = bool(scene.path and is_same_file(scene.path, path))
    whole = with_earlier(scene, scene.filed) if is_own_file else scene
    with nullcontext("") if is_own_file else keeping_copy(path) as copied:
        save(whole, options, path)
    beside, others = whole.tapes[len(scene.tapes) :], _other_data(whole)
    own = [_data_of(scene.tape.whole), "the points that you drew" * any(r.config.data.sketch for r in runs_of(whole))]
    holds = " and ".join(filter(None, own)) or ("" if others else "no data of your own")
    kept = (
        f"It keeps its run from before the restart, at epoch {tape.whole.epoch:,}, as {tape.name}." for tape in beside
    )
    sentences = [f"Saved {path.name}.", f"It holds {holds}." if holds else "", *kept, *others, copied]
    return Saved(whole, beside, " ".join(filter(None, sentences)), bool(others))


def _data_of(run: Run) -> str:
    source = run.config.data
    return contents_text(source.name, run.problem.data.samples) if isinstance(source, Table | Given) else ""


def _other_data(scene: Scene) -> list[str]:
    """A sentence for any data that is in the file only for the sake of a run that is not on view."""
    owners = [(tape.name, "close that run", tape.whole) for tape in scene.tapes]
    owners += [("The comparison", "clear it", run) for run in (scene.comparison.runs if scene.comparison else ())]
    told, sentences = {"", _data_of(scene.tape.whole)}, []
    for name, mend, run in owners:
        if (data := _data_of(run)) not in told:
            told.add(data)
            sentences.append(f"{name} brings {data} into the file. To take that out, {mend} and save again.")
    return sentences
