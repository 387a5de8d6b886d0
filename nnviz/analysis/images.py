"""What is shown of a network that reads images: its answers to some, and its insides for one."""

from dataclasses import dataclass
from functools import lru_cache
from time import perf_counter

import numpy as np

from nnviz.analysis.fields import layer_values
from nnviz.analysis.handwriting import image_of
from nnviz.analysis.options import Options
from nnviz.arrays import Floats, Ints
from nnviz.data.dataset import Dataset, Split
from nnviz.nn.losses import per_class, predicted_class
from nnviz.training.metrics import Interrupt, Predictor
from nnviz.training.run import Run

# While training: their share of the time, and the seconds that it takes to read them.
TIME_SHARE, READABLE = 0.08, 0.12


@dataclass(frozen=True, eq=False)
class Verdicts:
    """On some images of the split that the network is judged on."""

    rows: Ints
    predictions: Ints
    sureness: Floats
    wrong: int | None  # in the whole split, if these are its worst mistakes
    look: tuple[str, int]
    due: float  # while training, when they are worth renewing


@dataclass(frozen=True, eq=False)
class Sight:
    """One image, pushed through the network."""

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


def verdicts_of(
    run: Run, parameters: Floats, options: Options, fine: bool, earlier: Verdicts | None, interrupt: Interrupt
) -> Verdicts:
    problem, start, worst = run.problem, perf_counter(), options.images == "mistakes"
    if earlier and earlier.look == (options.images, options.image_count) and not fine and start < earlier.due:
        return earlier
    split = judged(problem.data)
    rows = np.arange(len(split)) if worst else _by_turns(problem.data)[: options.image_count]
    logits = Predictor(problem.network, parameters, split.inputs if worst else split.inputs[rows], interrupt)()
    predictions, probabilities = predicted_class(logits), per_class(run.loss_function.probabilities(logits))
    sureness = probabilities.max(axis=0)
    look, due = (options.images, options.image_count), start + max((perf_counter() - start) / TIME_SHARE, READABLE)
    if not worst:
        return Verdicts(rows, predictions, sureness, None, look, due)
    wrong = np.flatnonzero(predictions != split.targets)
    rows = wrong[np.argsort(probabilities[split.targets[wrong], wrong], kind="stable")][: options.image_count]
    return Verdicts(rows, predictions[rows], sureness[rows], len(wrong), look, due)


def sight_of(run: Run, parameters: Floats, options: Options, verdicts: Verdicts | None) -> Sight:
    """Of the drawing, of the image that was pointed at last, or else of the first one on show."""
    problem, data = run.problem, run.problem.data
    assert data.samples.picture
    row: int | None = None
    if options.images == "pad":
        image = image_of(options.strokes, data.samples.picture)
    else:
        first = verdicts.rows[0] if verdicts and len(verdicts.rows) else _by_turns(data)[0]
        row = options.image if options.image is not None and options.image < len(judged(data)) else int(first)
        image = judged(data).points[row]
    layers = layer_values(problem, run.loss_function, parameters, data.encoding.encode(image[None], problem.dtype))
    return Sight(image, [layer[:, 0] for layer in layers], row)
