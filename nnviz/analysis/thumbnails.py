"""Small pictures of what networks answer, a few at a time so that any number of them holds up no frame."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from time import perf_counter

from nnviz.analysis import fields
from nnviz.analysis.fields import Regions
from nnviz.analysis.plane import Plane, plane_of
from nnviz.arrays import Floats
from nnviz.nn.losses import Loss
from nnviz.training.checkpoint import Checkpoint
from nnviz.training.metrics import Interrupt
from nnviz.training.problem import Problem
from nnviz.training.run import Run

# Seconds for all the pictures of a frame, while training and at rest.
TIME = {False: 0.0012, True: 0.03}
LEAST_CELLS = 24 * 24


@dataclass(frozen=True, eq=False)
class Thumbnail:
    problem: Problem
    plane: Plane
    field: Regions | Floats


@dataclass(frozen=True, eq=False)
class Tile:
    picture: Thumbnail
    moment: Checkpoint
    made: float  # when
    sharp: int  # the pixels for which it is as good as it can be, or 0


def thumbnail_of(problem: Problem, loss_function: Loss, parameters: Floats, pixels: int, seconds: float) -> Thumbnail:
    plane, cells = plane_of(problem.data), max(fields.affordable_cells(problem.network, seconds), LEAST_CELLS)
    size = fields.grid_size(problem.data, (pixels, pixels), cells)
    return Thumbnail(problem, plane, fields.predictions(problem, loss_function, parameters, plane, size, hard=False))


def tiles_of(
    runs: Sequence[Run], epoch: int, pixels: int, fine: bool, earlier: Sequence[Tile | None], interrupt: Interrupt
) -> tuple[list[Tile | None], bool]:
    """Renews the oldest of the outdated tiles for as long as there is time, and says whether any are left."""
    same = len(earlier) == len(runs)
    tiles = [
        tile if same and (tile := earlier[number]) and tile.picture.problem.origin is run.problem.origin else None
        for number, run in enumerate(runs)
    ]
    outdated = [number for number, run in enumerate(runs) if not _holds(tiles[number], run, epoch, pixels * fine)]
    outdated.sort(key=lambda number: tile.made if (tile := tiles[number]) else -math.inf)
    deadline = perf_counter() + (0.05 if fine else 0.002 + 0.0003 * min(len(runs), 24))
    while outdated and perf_counter() < deadline:
        run = runs[number := outdated.pop(0)]
        tile, wanted = tiles[number], min(epoch, run.epoch)
        moment = tile.moment if tile and _holds(tile, run, epoch, 0) else _moment(run, wanted, fine, interrupt)
        seconds = TIME[fine] / (1 if fine else len(runs))
        picture = thumbnail_of(
            moment.problem, run.problem.loss_function(moment.training), moment.parameters, pixels, seconds
        )
        tiles[number] = Tile(picture, moment, perf_counter(), pixels * fine)
    return tiles, bool(outdated)


def _moment(run: Run, epoch: int, exact: bool, interrupt: Interrupt) -> Checkpoint:
    """While the timeline is dragged, the last checkpoint stands in where a replay would take long."""
    if exact or epoch == run.epoch:
        return run.at(epoch, interrupt)
    return run.replay(run.stored(epoch), epoch, deadline=perf_counter() + 0.0004, interrupt=interrupt)[0]


def _holds(tile: Tile | None, run: Run, epoch: int, sharp: int) -> bool:
    if not tile or (sharp and tile.sharp != sharp):
        return False
    return tile.moment.epoch == min(epoch, run.epoch) and not tile.moment.seen
