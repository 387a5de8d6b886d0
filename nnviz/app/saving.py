"""Saving a workspace so that no trained run is lost with the file that was there, and saying what went into it."""

from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

from nnviz.analysis.document import Document
from nnviz.analysis.view_state import ViewStates
from nnviz.app.opening import save
from nnviz.data.given import Given
from nnviz.data.tables.saved import contents_text
from nnviz.data.tables.source import Table
from nnviz.storage.archive.asides import keeping_copy
from nnviz.storage.keeping import is_same_file, runs_of, with_earlier
from nnviz.training.cursor import RunCursor
from nnviz.training.run import Run


@dataclass(frozen=True)
class Saved:
    """The outcome of saving a workspace: what went into the file, and what to tell the user."""

    document: Document  # as the file has it
    beside: tuple[RunCursor, ...]  # the file's own runs that stayed in it, though they had been restarted
    said: str
    has_other_data: bool  # it holds data that the run on view does not use


def save_workspace(document: Document, views: ViewStates, path: Path) -> Saved:
    """The document's own file keeps its trained runs in it. Of any other file, a copy is kept aside."""
    is_own_file = bool(document.path and is_same_file(document.path, path))
    whole = with_earlier(document, document.filed) if is_own_file else document
    with nullcontext("") if is_own_file else keeping_copy(path) as copied:
        save(whole, views, path)
    beside, others = whole.cursors[len(document.cursors) :], _other_data(whole)
    has_drawing = any(run.config.data.sketch for run in runs_of(whole))
    own = [_data_of(document.cursor.whole), "the points that you drew" if has_drawing else ""]
    holds = " and ".join(filter(None, own)) or ("the open run" if others else "no data of your own")
    kept = (
        f"It keeps its run from before the restart, at epoch {cursor.whole.epoch:,}, as {cursor.name}."
        for cursor in beside
    )
    sentences = [f"Saved {path.name}.", f"It holds {holds}." if holds else "", *kept, *others, copied]
    return Saved(whole, beside, " ".join(filter(None, sentences)), bool(others))


def _data_of(run: Run) -> str:
    source = run.config.data
    return contents_text(source.name, run.problem.data.samples) if isinstance(source, Table | Given) else ""


def _other_data(document: Document) -> list[str]:
    """A sentence for any data that is in the file only for the sake of a run that is not on view."""
    owners = [(cursor.name, f"close {cursor.name}", cursor.whole) for cursor in document.cursors]
    if document.comparison:
        owners += [("the comparison", "clear the comparison", run) for run in document.comparison.runs]
    bringers: dict[str, dict[str, str]] = {}
    for name, fix, run in owners:
        if (data := _data_of(run)) not in ("", _data_of(document.cursor.whole)):
            bringers.setdefault(data, {})[name] = fix
    return [
        f"For {' and '.join(names)}, it also holds {data}. "
        f"To take that out, {' and '.join(names.values())}, and save again."
        for data, names in bringers.items()
    ]
