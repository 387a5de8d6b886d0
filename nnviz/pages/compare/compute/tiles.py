"""A small picture of each compared run, a few at a time so that any number of them holds up no frame."""

import math
from dataclasses import dataclass
from time import perf_counter

from nnviz.analysis.frame import FrameMaker, Request
from nnviz.analysis.thumbnails import Thumbnail, thumbnail_of
from nnviz.training.checkpoint import Checkpoint
from nnviz.training.run import Run

TIME = {False: 0.0012, True: 0.03}  # seconds for all the pictures of a frame: while training, and at rest


@dataclass(frozen=True, eq=False)
class Tile:
    """One run's picture, and the moment that it is of."""

    picture: Thumbnail
    moment: Checkpoint
    made: float  # when
    sharp: int  # the pixels for which it is as good as it can be, or 0


Tiles = tuple[list[Tile | None], bool]  # one tile for each run, and whether any is outdated


class GridRequest(Request[Tiles], frozen=True):
    """Asks for the tiles. The oldest of the outdated ones are renewed for as long as there is time."""

    pixels: int
    is_cached = False

    def is_unfinished(self, answer: Tiles) -> bool:
        return answer[1]

    def compute(self, maker: FrameMaker, earlier: Tiles | None) -> Tiles | None:
        if not (comparison := maker.document.comparison):
            return None
        runs, epoch, fine, sharp = comparison.runs, comparison.position, maker.fine, self.pixels * maker.fine
        old = earlier[0] if earlier and len(earlier[0]) == len(runs) else [None] * len(runs)
        tiles = [
            tile if tile and tile.picture.problem.origin is run.problem.origin else None
            for tile, run in zip(old, runs, strict=True)
        ]
        outdated = [number for number, run in enumerate(runs) if not _holds(tiles[number], run, epoch, sharp)]
        outdated.sort(key=lambda number: tile.made if (tile := tiles[number]) else -math.inf)
        deadline = perf_counter() + (0.05 if fine else 0.002 + 0.0003 * min(len(runs), 24))
        while outdated and perf_counter() < deadline:
            run = runs[number := outdated.pop(0)]
            tile, wanted = tiles[number], min(epoch, run.epoch)
            moment = tile.moment if tile and _holds(tile, run, epoch, 0) else _moment(run, wanted, maker)
            loss_function, seconds = run.problem.loss_function(moment.training), TIME[fine] / (1 if fine else len(runs))
            picture = thumbnail_of(moment.problem, loss_function, moment.parameters, self.pixels, seconds)
            tiles[number] = Tile(picture, moment, perf_counter(), sharp)
        return tiles, bool(outdated)


def _moment(run: Run, epoch: int, maker: FrameMaker) -> Checkpoint:
    """While the timeline is dragged, the last checkpoint stands in where a replay would take long."""
    if maker.fine or epoch == run.epoch:
        return run.at(epoch, maker.interrupt)
    return run.replay(run.stored(epoch), epoch, deadline=perf_counter() + 0.0004, interrupt=maker.interrupt)[0]


def _holds(tile: Tile | None, run: Run, epoch: int, sharp: int) -> bool:
    if not tile or (sharp and tile.sharp != sharp):
        return False
    return tile.moment.epoch == min(epoch, run.epoch) and not tile.moment.seen
