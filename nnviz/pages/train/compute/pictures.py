"""The numbers behind the diagram and the 3D surface."""

import math

import numpy as np

from nnviz.analysis import fields
from nnviz.analysis.edges import strongest_edges
from nnviz.analysis.fields import Neuron
from nnviz.analysis.frame import FrameMaker, Request
from nnviz.analysis.outputs import gives_probabilities, output_ends
from nnviz.analysis.pictures import MAP_TIME, Quantity, Wiring
from nnviz.analysis.plane import Axes, plane_of
from nnviz.analysis.relief import Camera, Relief, Terrain, drawn_for
from nnviz.arrays import Floats
from nnviz.nn.losses import per_class
from nnviz.training.epochs import next_step
from nnviz.training.problem import Problem

TILE_TIME = {False: 0.0003, True: 0.02}  # seconds: while training, and at rest


class WiringRequest(Request[Wiring], frozen=True):
    """Asks for the weights, and for the next step's gradients and updates if those are on show."""

    shown: Quantity = "weights"
    inspecting: bool = False
    is_exact, needs_points = True, False

    def compute(self, maker: FrameMaker, earlier: object) -> Wiring:
        quantities: dict[Quantity, Floats] = {"weights": maker.run.latest.parameters}
        if maker.problem.empty:
            quantities["gradients"] = quantities["updates"] = np.zeros_like(quantities["weights"])
        elif self.inspecting or self.shown != "weights":
            learner = next_step(maker.run.latest, None, maker.interrupt)
            quantities |= {"gradients": learner.gradient, "updates": learner.change}
        return Wiring(quantities, self.shown, strongest_edges(maker.problem.network, quantities[self.shown]))


class TilesRequest(Request[list[Floats]], frozen=True):
    """Asks for each neuron's values across the plane: per layer, an array shaped (neurons, rows, columns)."""

    pixels: int
    axes: Axes = None
    without: Neuron | None = None
    needs_points = False

    def compute(self, maker: FrameMaker, earlier: object) -> list[Floats] | None:
        problem, fine, parameters = maker.problem, maker.fine, maker.moment(self.without).parameters
        if problem.data.samples.picture:
            return None
        cells = fields.affordable_cells(problem.network, TILE_TIME[fine], live=not fine)
        side = max(8, min(self.pixels, math.isqrt(cells), self.pixels if fine else 32))
        plane, size = plane_of(problem.data, self.axes), (side, 1 if problem.data.is_line else side)
        return fields.layer_fields(problem, maker.run.loss_function, parameters, plane, size)


class TerrainRequest(Request[Terrain], frozen=True):
    """Asks for the heights of the 3D surface: class `only`'s output, the predicted class's, or a regression's value."""

    only: int | None = None
    axes: Axes = None
    without: Neuron | None = None
    needs_points = False

    def compute(self, maker: FrameMaker, earlier: object) -> Terrain | None:
        problem, data, loss_function, only = maker.problem, maker.problem.data, maker.run.loss_function, self.only
        if data.samples.picture:
            return None
        cells = fields.affordable_cells(problem.network, MAP_TIME[maker.fine], live=not maker.fine)
        plane, side = plane_of(data, self.axes), int(np.clip(math.isqrt(cells), 12, 400))
        parameters = maker.moment(self.without).parameters
        logits = fields.logit_field(problem, parameters, plane, (side, 1 if data.is_line else side))
        logits = np.nan_to_num(np.broadcast_to(logits, (len(logits), side, side)))
        outputs = loss_function.probabilities(logits.reshape(len(logits), -1)).reshape(logits.shape)
        same = np.zeros((side, side), int)
        if not data.classes:
            middle, reach = fields.colour_ranges(problem)[-1]
            values = problem.task.in_own_units(outputs[0])
            height = np.clip((values - middle) / (2 * reach) + 0.5, 0, 1).astype(np.float32)
            return Terrain(height, height, same, (middle - reach, middle + reach), "ŷ", plane)
        outputs = np.nan_to_num(per_class(outputs))
        ends = output_ends(problem)
        if only is not None and only < len(outputs):
            return Terrain(outputs[only], outputs[only], same + only, ends, _height_name(problem, only), plane)
        regions = fields.regions(loss_function, logits, hard=False)
        # A lone tanh or step is no class's probability, so its height is ŷ itself.
        height = outputs[1] if len(logits) == 1 and not gives_probabilities(problem) else outputs.max(axis=0)
        tone = np.nan_to_num(regions.strength)
        return Terrain(height, tone, regions.classes, ends, _height_name(problem, None), plane)


def _height_name(problem: Problem, only: int | None) -> str:
    whose = "winner" if only is None else problem.data.classes[only]
    if gives_probabilities(problem):
        return f"P({whose})"
    if problem.network.widths[-1] > 1:
        return f"ŷ({whose})"
    if only == 0:  # the first class is at the low end of ŷ
        return "−ŷ" if output_ends(problem)[0] < 0 else "1 − ŷ"
    return "ŷ"


class ReliefRequest(Request[Relief], frozen=True):
    """Asks for a picture of the terrain. That is a request of its own, so that it is kept while the camera moves."""

    terrain: TerrainRequest
    camera: Camera
    pixels: tuple[int, int]
    needs_points = False

    def compute(self, maker: FrameMaker, earlier: object) -> Relief | None:
        terrain = maker.answer_to(TerrainRequest)
        return drawn_for(terrain, self.camera, self.pixels, maker.fine) if terrain else None
