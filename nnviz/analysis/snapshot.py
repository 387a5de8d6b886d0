"""One frame's worth of numbers: everything that the visible views draw."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from nnviz.analysis import fields
from nnviz.analysis.edges import strongest_edges
from nnviz.analysis.fields import Neuron, Regions
from nnviz.analysis.plane import Plane, drawn, is_line, plane_of
from nnviz.arrays import Array, Floats, Ints
from nnviz.nn.heads import winners
from nnviz.training.epochs import next_step
from nnviz.training.metrics import Interrupt, Metrics, Predictor, computing, never
from nnviz.training.run import Run

Quantity = Literal["weights", "gradients", "updates"]

# Seconds to spend on each picture: while training, and at rest.
MAP_TIME = {False: 0.0011, True: 0.04}
TILE_TIME = {False: 0.0003, True: 0.02}


@dataclass(frozen=True)
class Options:
    """What the user has chosen to see. A view that is hidden asks for no pixels."""

    tile_pixels: int = 0
    map_pixels: tuple[int, int] | None = None
    edges: Quantity = "weights"
    inspecting: bool = False  # a parameter's value, gradient and update are on show
    focus: Neuron | None = None  # enlarged on the map
    hard: bool = False
    test_points: bool = False
    mistakes: bool = False
    log_loss: bool = False
    per_batch: bool = False


@dataclass(frozen=True, eq=False)
class Diagram:
    tiles: list[Floats]  # per layer, (neurons, rows, columns)
    quantities: dict[Quantity, Floats]  # flat; the gradient and the update are the next step's
    edges: Ints


@dataclass(frozen=True, eq=False)
class Map:
    plane: Plane
    field: Regions | Floats  # classes, or the values of a regression or of one neuron
    focus: Neuron | None
    wrong: tuple[Array, Array] | None  # among the drawn training and test points


@dataclass(frozen=True, eq=False)
class Snapshot:
    run: Run
    options: Options
    fine: bool
    metrics: Metrics
    diagram: Diagram | None
    map: Map | None


def take_snapshot(
    run: Run, options: Options, fine: bool, shown: Snapshot | None = None, interrupt: Interrupt = never
) -> Snapshot:
    """A `fine` snapshot takes longer: its pictures are sharp, and its metrics are of this very step.

    What still holds of the `shown` one is kept, so that a sharp picture does not blur as the pointer moves.
    """
    same = shown if shown and shown.run.latest is run.latest and (shown.fine or not fine) else None

    def unchanged(*names: str) -> bool:
        return same is not None and all(getattr(same.options, name) == getattr(options, name) for name in names)

    with computing():
        if same:
            metrics = same.metrics
        else:
            metrics = run.metrics(interrupt) if fine or _quick_to_measure(run) else run.recorded_metrics
        diagram = picture = None
        if options.tile_pixels:
            kept = same.diagram if same and unchanged("tile_pixels") else None
            diagram = _diagram(run, options, kept.tiles if kept else _tiles(run, options.tile_pixels, fine))
        if options.map_pixels:
            kept_map = same.map if same and unchanged("map_pixels", "focus", "hard", "mistakes") else None
            picture = kept_map or _map(run, options, options.map_pixels, fine)
    return Snapshot(run, options, fine, metrics, diagram, picture)


def _quick_to_measure(run: Run) -> bool:
    data = run.problem.data
    return len(data.train) + len(data.test) <= fields.affordable_cells(run.problem.network, 0.001)


def _tiles(run: Run, pixels: int, fine: bool) -> list[Floats]:
    problem = run.problem
    cells = fields.affordable_cells(problem.network, TILE_TIME[fine])
    side = max(8, min(pixels, math.isqrt(cells), pixels if fine else 32))
    size = (side, 1 if is_line(problem.data) else side)
    return fields.layer_fields(problem, run.head, run.latest.parameters, plane_of(problem.data), size)


def _diagram(run: Run, options: Options, tiles: list[Floats]) -> Diagram:
    quantities: dict[Quantity, Floats] = {"weights": run.latest.parameters}
    if options.inspecting or options.edges != "weights":
        learner = next_step(run.problem, run.latest)
        quantities |= {"gradients": learner.gradient, "updates": learner.change}
    return Diagram(tiles, quantities, strongest_edges(run.problem.network, quantities[options.edges]))


def _map(run: Run, options: Options, pixels: tuple[int, int], fine: bool) -> Map:
    problem, parameters, focus = run.problem, run.latest.parameters, options.focus
    data, widths = problem.data, problem.network.widths
    plane = plane_of(data).fitted(*pixels)
    cells = fields.affordable_cells(problem.network, MAP_TIME[fine])
    field: Regions | Floats
    if focus and focus.layer < len(widths) and focus.index < widths[focus.layer]:
        size = fields.grid_size(data, pixels, min(cells, 2_000_000 // sum(widths)))  # every layer is kept
        field = fields.layer_fields(problem, run.head, parameters, plane, size)[focus.layer][focus.index].copy()
    else:
        focus, logits = (None, fields.logit_field(problem, parameters, plane, fields.grid_size(data, pixels, cells)))
        field = fields.regions(run.head, logits, options.hard) if data.classes else fields.in_own_units(data, logits[0])
    return Map(plane, field, focus, _wrong(run) if options.mistakes and data.classes else None)


def _wrong(run: Run) -> tuple[Array, Array]:
    """By the network's real answer for each point, whatever the colour behind it."""
    problem = run.problem
    train, test = (
        np.not_equal(
            winners(Predictor(problem.network, run.latest.parameters, split.inputs[drawn(split)])()),
            split.answers[drawn(split)],
        )
        for split in (problem.data.train, problem.data.test)
    )
    return train, test
