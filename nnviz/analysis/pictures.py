"""The numbers behind the diagram and the map."""

import math
from dataclasses import dataclass

import numpy as np

from nnviz.analysis import fields
from nnviz.analysis.backprop.walk import Worked
from nnviz.analysis.edges import strongest_edges
from nnviz.analysis.fields import Neuron, Regions
from nnviz.analysis.options import Options, Quantity
from nnviz.analysis.plane import Plane, plane_of, shown_points
from nnviz.arrays import Array, Floats, Ints
from nnviz.data.dataset import Dataset
from nnviz.nn.losses import predicted_class
from nnviz.training.epochs import next_step
from nnviz.training.metrics import Interrupt, Predictor
from nnviz.training.run import Run

# Seconds to spend on each picture: while training, and at rest.
MAP_TIME = {False: 0.0011, True: 0.03}
FILM_MAP_TIME = 0.005
TILE_TIME = {False: 0.0003, True: 0.02}


@dataclass(frozen=True, eq=False)
class Wiring:
    quantities: dict[Quantity, Floats]  # flat; the gradient and the update are the next step's
    shown: Quantity
    edges: Ints

    @property
    def values(self) -> Floats:
        return self.quantities[self.shown]


@dataclass(frozen=True, eq=False)
class Map:
    plane: Plane
    field: Regions | Floats  # classes, or the values of a regression or of one neuron
    focus: Neuron | None
    wrong: tuple[Array, Array] | None  # among the drawn training and test points


def tiles_of(run: Run, parameters: Floats, plane: Plane, pixels: int, fine: bool) -> list[Floats]:
    """Per layer, (neurons, rows, columns)."""
    problem = run.problem
    cells = fields.affordable_cells(problem.network, TILE_TIME[fine], live=not fine)
    side = max(8, min(pixels, math.isqrt(cells), pixels if fine else 32))
    size = (side, 1 if problem.data.is_line else side)
    return fields.layer_fields(problem, run.loss_function, parameters, plane, size)


def wiring_of(run: Run, options: Options, worked: Worked | None, interrupt: Interrupt) -> Wiring:
    quantities: dict[Quantity, Floats] = {"weights": run.latest.parameters}
    by_stage: dict[str, Quantity] = {"gradient": "gradients", "update": "updates", "rule": "updates"}
    shown = by_stage.get(worked.stage.kind, "weights") if worked else options.edges
    if run.problem.empty:
        quantities["gradients"] = quantities["updates"] = np.zeros_like(run.latest.parameters)
    elif worked or options.inspecting or shown != "weights":
        learner = worked.point.trace.learner if worked else next_step(run.latest, None, interrupt)
        quantities |= {"gradients": learner.gradient, "updates": learner.change}
    return Wiring(quantities, shown, strongest_edges(run.problem.network, quantities[shown]))


def probe_of(run: Run, parameters: Floats, plane: Plane, place: tuple[float, float]) -> list[Floats]:
    """Every layer's values for one place on the map."""
    inputs = plane.inputs_at(np.array(place[:1]), np.array(place[1:]), run.problem.dtype)
    return [layer[:, 0] for layer in fields.layer_values(run.problem, run.loss_function, parameters, inputs)]


def shows_mistakes(data: Dataset, options: Options) -> bool:
    """By default where the map is only a slice, since the colour behind a point then says little about it."""
    return len(data.samples.columns) > 2 if options.mistakes is None else options.mistakes


def map_of(run: Run, parameters: Floats, options: Options, fine: bool) -> Map:
    pixels = options.map_pixels
    assert pixels
    problem, focus = run.problem, options.focus
    data, widths = problem.data, problem.network.widths
    plane = plane_of(data, options.axes).fitted(*pixels)
    cells = fields.affordable_cells(problem.network, FILM_MAP_TIME if options.filming else MAP_TIME[fine], not fine)
    field: Regions | Floats
    if focus and focus.fits(problem.network):
        size = fields.grid_size(data, pixels, min(cells, 2_000_000 // sum(widths)))  # every layer is kept
        field = fields.layer_fields(problem, run.loss_function, parameters, plane, size)[focus.layer][
            focus.index
        ].copy()
    else:
        size = fields.grid_size(data, pixels, cells)
        focus, field = None, fields.predictions(problem, run.loss_function, parameters, plane, size, options.hard)
    return Map(plane, field, focus, _wrong(run, parameters) if shows_mistakes(data, options) and data.classes else None)


def _wrong(run: Run, parameters: Floats) -> tuple[Array, Array]:
    """By the network's real answer for each point, whatever the colour behind it."""
    problem = run.problem
    train, test = (
        np.not_equal(
            predicted_class(Predictor(problem.network, parameters, split.inputs[shown_points(split, problem.data)])()),
            split.targets[shown_points(split, problem.data)],
        )
        for split in (problem.data.train, problem.data.test)
    )
    return train, test
