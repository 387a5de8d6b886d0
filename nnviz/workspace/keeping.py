"""Which runs must not be lost, and where they go when something takes their place."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

from nnviz.analysis.scene import Scene
from nnviz.training.run import Run
from nnviz.training.tape import Tape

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


def lost_from(old: Iterable[Tape], new: Sequence[Run]) -> tuple[Tape, ...]:
    """The old runs whose work none of the new ones has."""
    return tuple(tape for tape in old if has_work(tape.whole) and not any(continues(run, tape.whole) for run in new))


def runs_of(scene: Scene) -> list[Run]:
    return [*(tape.whole for tape in scene.tapes), *(scene.comparison.runs if scene.comparison else ())]


def within_budget(earlier: Sequence[Tape]) -> tuple[Tape, ...]:
    """The shortest runs go first, so that a dragged slider's many restarts cannot push out a long one."""
    *others, latest = earlier
    kept, size = [latest], latest.whole.nbytes
    for place, tape in enumerate(sorted(others, key=lambda tape: tape.whole.position)[::-1]):
        if not place or (len(kept) < MOST_EARLIER and size + tape.whole.nbytes <= EARLIER_BYTES):
            kept.append(tape)
            size += tape.whole.nbytes
    return tuple(tape for tape in earlier if tape in kept)


def with_earlier(scene: Scene, earlier: Iterable[Tape]) -> Scene:
    """With these runs open beside its own, unless it has them already."""
    tapes = list(scene.tapes)
    for tape in reversed(list(earlier)):
        if lost_from([tape], [each.whole for each in tapes]):
            taken = {each.name for each in tapes}
            name = next(name for number in count(1) if (name := f"Earlier {number}") not in taken)
            tapes.append(replace(tape.holding(tape.whole), name=name, parent=None))
    return replace(scene, tapes=tuple(tapes))


def is_same_file(first: Path, second: Path) -> bool:
    try:
        return first.samefile(second)
    except (OSError, ValueError):
        return False
