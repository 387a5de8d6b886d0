"""What is shown of a network that reads images: its answers to some, and its insides for one."""

from dataclasses import dataclass
from functools import lru_cache
from time import perf_counter

import numpy as np

from nnviz.analysis.fields import Neuron, layer_values
from nnviz.analysis.frame import FrameMaker, Request
from nnviz.arrays import Floats, Ints
from nnviz.data.dataset import Dataset, Split
from nnviz.nn.losses import per_class, predicted_class
from nnviz.pages.train.compute.handwriting import image_of
from nnviz.pages.train.state import TrainState
from nnviz.training.metrics import Predictor

# While training: their share of the time, and the seconds that it takes to read them.
TIME_SHARE, READABLE = 0.08, 0.12


@dataclass(frozen=True, eq=False)
class Predictions:
    """The network's answers to some images of the split that the network is judged on."""

    rows: Ints
    classes: Ints
    confidence: Floats
    wrong: int | None  # in the whole split, if these are its worst mistakes
    due: float  # while training, when they are worth renewing


@dataclass(frozen=True, eq=False)
class ForwardPass:
    """One image, and the values that it gives each layer of the network."""

    image: Floats
    layers: list[Floats]
    row: int | None  # none if it was drawn


def judged(data: Dataset) -> Split:
    return data.splits[data.judged_on]


@lru_cache(maxsize=1)
def _by_turns(data: Dataset) -> Ints:
    """The rows with the classes taking turns."""
    targets = judged(data).targets
    ranks = np.zeros(len(targets), int)
    for each in range(len(data.classes)):
        ranks[targets == each] = np.arange((targets == each).sum())
    return np.lexsort((targets, ranks))


class PredictionsRequest(Request[Predictions], frozen=True):
    """Asks for the answers to so many images: the worst mistakes, or else some of each class."""

    count: int
    worst: bool = False
    without: Neuron | None = None

    def compute(self, maker: FrameMaker, earlier: Predictions | None) -> Predictions | None:
        problem, start, worst = maker.problem, perf_counter(), self.worst
        if not problem.data.samples.picture:
            return None
        if earlier and maker.shown and self in maker.shown.requests and not maker.fine and start < earlier.due:
            return earlier
        split, parameters = judged(problem.data), maker.moment(self.without).parameters
        rows = np.arange(len(split)) if worst else _by_turns(problem.data)[: self.count]
        inputs = split.inputs if worst else split.inputs[rows]
        logits = Predictor(problem.network, parameters, inputs, maker.interrupt)()
        predictions, probabilities = predicted_class(logits), per_class(maker.run.loss_function.probabilities(logits))
        confidence = probabilities.max(axis=0)
        due = start + max((perf_counter() - start) / TIME_SHARE, READABLE)
        if not worst:
            return Predictions(rows, predictions, confidence, None, due)
        wrong = np.flatnonzero(predictions != split.targets)
        rows = wrong[np.argsort(probabilities[split.targets[wrong], wrong], kind="stable")][: self.count]
        return Predictions(rows, predictions[rows], confidence[rows], len(wrong), due)


class ForwardPassRequest(Request[ForwardPass], frozen=True):
    """Asks to push one image through: the drawing, the one that was pointed at last, or else the first one on show."""

    state: TrainState
    is_cached = False

    def compute(self, maker: FrameMaker, earlier: object) -> ForwardPass | None:
        problem, data, state, row = maker.problem, maker.problem.data, self.state, None
        if not data.samples.picture:
            return None
        if state.images == "pad":
            image = image_of(state.strokes, data.samples.picture)
        else:
            gallery = maker.answer_to(PredictionsRequest)
            first = gallery.rows[0] if gallery and len(gallery.rows) else _by_turns(data)[0]
            row = state.image if state.image is not None and state.image < len(judged(data)) else int(first)
            image = judged(data).points[row]
        parameters = maker.moment(state.switched_off).parameters
        inputs = data.encoding.encode(image[None], problem.dtype)
        layers = layer_values(problem, maker.run.loss_function, parameters, inputs)
        return ForwardPass(image, [layer[:, 0] for layer in layers], row)
