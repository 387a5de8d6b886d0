"""Which runs must not be lost, and where they go when something takes their place."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

from nnviz.analysis.document import Document
from nnviz.training.cursor import RunCursor
from nnviz.training.run import Run

MOST_EARLIER, EARLIER_BYTES = 8, 120 * 2**20


def has_work(run: Run) -> bool:
    """Whether it would take more than its settings to have it again."""
    return bool(run.latest.step or run.typed_start or run.config.data.sketch)


def _typed(run: Run) -> dict[int, float]:
    return {edit.index: edit.value for edit in run.typed_start}


def continues(new: Run, old: Run) -> bool:
    """Whether all the work in the old run is in the new one too."""
    if new is old:
        return True
    step, began_alike = old.latest.step, new.problem.origin.config == old.problem.origin.config
    if not step and new.problem.origin is not old.problem.origin:
        return _typed(new) == _typed(old) and new.config.data.sketch is old.config.data.sketch
    new_past, old_past = ([vars(change) for change in run.changes if change.step < step] for run in (new, old))
    return began_alike and new.latest.step >= step and new_past == old_past


def lost_from(old: Iterable[RunCursor], new: Sequence[Run]) -> tuple[RunCursor, ...]:
    """The old runs whose work none of the new ones has."""
    return tuple(
        cursor for cursor in old if has_work(cursor.whole) and not any(continues(run, cursor.whole) for run in new)
    )


def runs_of(document: Document) -> list[Run]:
    return [*(cursor.whole for cursor in document.cursors), *(document.comparison.runs if document.comparison else ())]


def within_budget(earlier: Sequence[RunCursor]) -> tuple[RunCursor, ...]:
    """The shortest runs go first, so that a dragged slider's many restarts cannot push out a long one."""
    *others, latest = earlier
    kept, size = [latest], latest.whole.nbytes
    for place, cursor in enumerate(sorted(others, key=lambda cursor: cursor.whole.position)[::-1]):
        if not place or (len(kept) < MOST_EARLIER and size + cursor.whole.nbytes <= EARLIER_BYTES):
            kept.append(cursor)
            size += cursor.whole.nbytes
    return tuple(cursor for cursor in earlier if cursor in kept)


def with_earlier(document: Document, earlier: Iterable[RunCursor]) -> Document:
    """With these runs open beside its own, unless it has them already."""
    cursors = list(document.cursors)
    for cursor in reversed(list(earlier)):
        if lost_from([cursor], [each.whole for each in cursors]):
            taken = {each.name for each in cursors}
            name = next(name for number in count(1) if (name := f"Earlier {number}") not in taken)
            cursors.append(replace(cursor.holding(cursor.whole), name=name, parent=None))
    return replace(document, cursors=tuple(cursors))


def is_same_file(first: Path, second: Path) -> bool:
    try:
        return first.samefile(second)
    except (OSError, ValueError):
        return False
