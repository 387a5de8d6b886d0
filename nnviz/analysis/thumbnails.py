"""Small pictures of what networks answer."""

from dataclasses import dataclass

from nnviz.analysis import fields
from nnviz.analysis.fields import Regions
from nnviz.analysis.plane import Plane, plane_of
from nnviz.arrays import Floats
from nnviz.nn.losses import Loss
from nnviz.training.problem import Problem

LEAST_CELLS = 24 * 24


@dataclass(frozen=True, eq=False)
class Thumbnail:
    """The numbers for a small picture of a network's predictions."""

    problem: Problem
    plane: Plane
    field: Regions | Floats


def thumbnail_of(problem: Problem, loss_function: Loss, parameters: Floats, pixels: int, seconds: float) -> Thumbnail:
    plane, cells = plane_of(problem.data), max(fields.affordable_cells(problem.network, seconds), LEAST_CELLS)
    size = fields.grid_size(problem.data, (pixels, pixels), cells)
    return Thumbnail(problem, plane, fields.predictions(problem, loss_function, parameters, plane, size, hard=False))
