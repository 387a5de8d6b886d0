"""Where classes' names can be written in a picture, and which point is under the pointer."""

from collections.abc import Mapping

import numpy as np

from nnviz.arrays import Array, Floats, Ints

NO_CLASS = -1
NEIGHBOURS = 5
STILL_GOOD = 0.1  # a name stays while its place is this deep beside the deepest one
AROUND = np.array([(row, column) for row in (-1, 0, 1) for column in (-1, 0, 1)])


def _run_so_far(classes: Ints) -> Ints:
    """For each cell, how many cells of the same class come straight before it in its row."""
    columns, starts = np.arange(classes.shape[1]), np.zeros(classes.shape, int)
    starts[:, 1:] = (classes[:, 1:] != classes[:, :-1]) * columns[1:]
    return columns - np.maximum.accumulate(starts, axis=1)


def _room(classes: Ints) -> Floats:
    """How wide a thing can be that is centred on each cell and stays within its class."""
    return 2.0 * np.minimum(_run_so_far(classes), _run_so_far(classes[:, ::-1])[:, ::-1]) + 1


def region_cells(classes: Ints, sizes: Floats, earlier: Mapping[int, int]) -> dict[int, int]:
    """For each class whose region has room for its name, the flat index of a cell deep inside it.

    `sizes` are the names' widths and heights in cells. The `earlier` cells are kept while they will do, and come
    first, so that names stand still as the regions move.
    """
    across, up, flat = _room(classes).ravel(), _room(classes.T).T.ravel(), classes.ravel()
    fit = np.minimum(across / sizes[:, 0].take(flat), up / sizes[:, 1].take(flat))
    depth = across * up
    (fitting,) = np.nonzero((fit >= 1) & (flat != NO_CLASS))
    deepest = np.zeros(len(sizes))
    np.maximum.at(deepest, flat[fitting], depth[fitting])
    best = fitting[depth[fitting] == deepest[flat[fitting]]]
    # A small region trembles from step to step, so it is enough that it lies under some of its name.
    numbers, held = np.array(list(earlier), int), np.array(list(earlier.values()), int)
    rows, columns = np.divmod(held[:, None], classes.shape[1])
    under = np.ravel_multi_index((rows + AROUND[:, 0], columns + AROUND[:, 1]), classes.shape, mode="clip")
    own_depth = (depth[under] * (flat[under] == numbers[:, None])).max(axis=1)
    stays = own_depth > STILL_GOOD * deepest[numbers]
    cells = dict(zip(numbers[stays].tolist(), held[stays].tolist(), strict=True))
    for number, cell in zip(flat[best].tolist(), best.tolist(), strict=True):
        cells.setdefault(number, cell)
    return cells


def cloud_centres(places: Floats, classes: Array) -> dict[int, Floats]:
    """The middle of each class's points, unless it is mostly other classes' points that lie there."""
    centres = {}
    for number in np.unique(classes).tolist():
        own = classes == number
        centre = places[own].mean(axis=0)
        count = min(NEIGHBOURS, int(own.sum()))
        nearest = np.argpartition(np.hypot(*(places - centre).T), count - 1)[:count]
        if own[nearest].mean() > 0.5:
            centres[number] = centre
    return centres


def apart(centres: Floats, sizes: Floats) -> list[int]:
    """Which boxes to keep so that none overlaps another. Earlier ones have the right of way."""
    overlaps = np.ones((len(centres), len(centres)), bool)
    for middles, lengths in zip(centres.T, sizes.T, strict=True):
        overlaps &= np.abs(middles[:, None] - middles) < (lengths[:, None] + lengths) / 2
    kept, covered = [], np.zeros(len(centres), bool)
    for box in range(len(centres)):
        if not covered[box]:
            kept.append(box)
            covered |= overlaps[box]
    return kept


def point_under(places: Floats, pointer: tuple[float, float], reach: float) -> int | None:
    """The row of the nearest place, if it is within reach."""
    distances = np.hypot(*(places - pointer).T)
    return int(distances.argmin()) if len(places) and distances.min() <= reach else None
