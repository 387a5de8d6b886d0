"""The numbers behind the diagram and the map."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from nnviz.analysis import fields
from nnviz.analysis.fields import Neuron, Regions
from nnviz.analysis.frame import FrameMaker, Request
from nnviz.analysis.plane import Axes, Plane, plane_of, shown_points
from nnviz.arrays import Array, Floats, Ints
from nnviz.data.dataset import Dataset
from nnviz.nn.losses import predicted_class
from nnviz.training.metrics import Predictor
from nnviz.training.run import Run

# Seconds to spend on each picture: while training, and at rest.
MAP_TIME = {False: 0.0011, True: 0.03}
FILM_MAP_TIME = 0.005
Quantity = Literal["weights", "gradients", "updates"]


@dataclass(frozen=True, eq=False)
class Wiring:
    """The values that a diagram's edges show, and which edges are drawn."""

    quantities: dict[Quantity, Floats]  # flat; the gradient and the update are the next step's
    shown: Quantity
    edges: Ints

    @property
    def values(self) -> Floats:
        return self.quantities[self.shown]


@dataclass(frozen=True, eq=False)
class Map:
    """The values of the network, or of one neuron, across a plane."""

    plane: Plane
    field: Regions | Floats  # classes, or the values of a regression or of one neuron
    focus: Neuron | None
    wrong: tuple[Array, Array] | None  # among the drawn training and test points


class ProbeRequest(Request[list[Floats]], frozen=True):
    """Asks for every layer's values at one place on the map."""

    place: tuple[float, float] | None
    axes: Axes = None
    without: Neuron | None = None
    needs_points = False

    def compute(self, maker: FrameMaker, earlier: object) -> list[Floats] | None:
        problem, parameters = maker.problem, maker.moment(self.without).parameters
        if not self.place or problem.data.samples.picture:
            return None
        x, y = np.array(self.place)[:, None]
        inputs = plane_of(problem.data, self.axes).inputs_at(x, y, problem.dtype)
        return [layer[:, 0] for layer in fields.layer_values(problem, maker.run.loss_function, parameters, inputs)]


def shows_mistakes(data: Dataset, chosen: bool | None) -> bool:
    """By default where the map is only a slice, since the colour behind a point then says little about it."""
    return len(data.samples.columns) > 2 if chosen is None else chosen


class MapRequest(Request[Map], frozen=True):
    """Asks for the map, at a size in pixels."""

    pixels: tuple[int, int]
    focus: Neuron | None = None
    hard: bool = False
    mistakes: bool | None = None
    axes: Axes = None
    without: Neuron | None = None
    filming: bool = False  # It is worth more time than in a live frame, and less than at rest.
    of_images: bool = True  # Their plane is slow to find, so a view that will give way to a gallery does without.
    needs_points = False

    def compute(self, maker: FrameMaker, earlier: object) -> Map | None:
        run, problem, focus, parameters = maker.run, maker.problem, self.focus, maker.moment(self.without).parameters
        data, network = problem.data, problem.network
        if data.samples.picture and not self.of_images:
            return None
        plane = plane_of(data, self.axes).fitted(*self.pixels)
        cells = fields.affordable_cells(
            network, FILM_MAP_TIME if self.filming else MAP_TIME[maker.fine], not maker.fine
        )
        wrong = _wrong(run, parameters) if shows_mistakes(data, self.mistakes) and data.classes else None
        if focus and focus.fits(network):
            size = fields.grid_size(data, self.pixels, min(cells, 2_000_000 // sum(network.widths)))  # of every layer
            layers = fields.layer_fields(problem, run.loss_function, parameters, plane, size)
            return Map(plane, layers[focus.layer][focus.index].copy(), focus, wrong)
        size = fields.grid_size(data, self.pixels, cells)
        return Map(
            plane, fields.predictions(problem, run.loss_function, parameters, plane, size, self.hard), None, wrong
        )


def _wrong(run: Run, parameters: Floats) -> tuple[Array, Array]:
    """By the network's real answer for each point, whatever the colour behind it."""
    data, wrong = run.problem.data, []
    for split in (data.train, data.test):
        rows = shown_points(split, data)
        logits = Predictor(run.problem.network, parameters, split.inputs[rows])()
        wrong.append(predicted_class(logits) != split.targets[rows])
    return wrong[0], wrong[1]
