"""How good a network is, on a whole split."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

import numpy as np

from nnviz.arrays import Floats
from nnviz.nn.losses import Loss
from nnviz.nn.network import Network
from nnviz.nn.propagation import BoundNetwork
from nnviz.training.blas import ONE_BLAS_THREAD
from nnviz.training.checkpoint import Checkpoint
from nnviz.training.history import Metrics
from nnviz.training.problem import Problem
from nnviz.training.stack import Stack

Interrupt = Callable[[], None]  # called during long work, which it may end by raising


def never() -> None:
    """The interrupt of work that runs to its end."""


@contextmanager
def computing() -> Iterator[None]:
    """One BLAS thread, so that results repeat exactly, and no warnings: the run reports divergence."""
    with ONE_BLAS_THREAD, np.errstate(all="ignore"):
        yield


class Predictor:
    """A forward pass over any number of points, which takes them in chunks that fit the processor's cache."""

    def __init__(self, network: Network, parameters: Floats, inputs: Floats, interrupt: Interrupt = never) -> None:
        self._interrupt, self._inputs = interrupt, inputs
        # BLAS repacks the weights for every chunk, which wide inputs make worth doing less often.
        size = min(max(64_000 // sum(network.widths[1:]), min(2 * network.widths[0], 1280), 256), 4096)
        places = [slice(start, min(start + size, len(inputs))) for start in range(0, len(inputs), size)]
        counts = {place.stop - place.start for place in places}
        bound = {count: BoundNetwork(network, parameters, count) for count in counts}
        self._chunks = [(place, bound[place.stop - place.start]) for place in places]
        self._shape, self._dtype = (network.widths[-1], len(inputs)), parameters.dtype

    def __call__(self, out: Floats | None = None, inputs: Floats | None = None) -> Floats:
        """Other `inputs` of the same shape may stand in for its own."""
        out = np.empty(self._shape, self._dtype) if out is None else out
        inputs = self._inputs if inputs is None else inputs
        for place, network in self._chunks:
            self._interrupt()
            out[:, place] = network.forward(inputs[place].T)
        return out


class SplitPredictor:
    """A stack's forward pass over a whole split. Its runs take turns at one pass, which so stays in the cache."""

    def __init__(self, stack: Stack, parameters: Floats, split: str, interrupt: Interrupt) -> None:
        self._inputs = [problem.data.splits[split].inputs for problem in stack.problems]
        self._stacked, self._own = parameters, parameters if stack.alone else np.empty_like(parameters[0])
        self._predictor = Predictor(stack.problem.network, self._own, self._inputs[0], interrupt)

    def __call__(self, out: Floats) -> None:
        if not out.size:
            return
        if self._own is self._stacked:
            self._predictor(out)
            return
        for parameters, inputs, logits in zip(self._stacked, self._inputs, out, strict=True):
            self._own[...] = parameters
            self._predictor(logits, inputs)


def mean_loss(loss_function: Loss, logits: Floats, targets: Floats) -> Floats:
    """The mean over the samples, for logits shaped (moments, outputs, samples)."""
    mean: Floats = np.add.reduce(loss_function.losses(logits, targets), -1, float) / targets.shape[-1]
    return mean


def score(problem: Problem, loss_function: Loss, logits: Mapping[str, Floats]) -> dict[str, Floats]:
    """Every metric of every split, from each split's logits at some moments. It is NaN where it does not apply."""
    found: dict[str, dict[str, Floats]] = {}
    for name, split in problem.data.splits.items():
        found[name] = {}
        if len(split):
            found[name] = problem.task.measure(logits[name], split)
            found[name]["loss"] = mean_loss(loss_function, logits[name], problem.targets[name])
    return {
        key: found[split][metric] if metric in found[split] else np.full(len(logits[split]), np.nan)
        for key, (split, metric) in problem.metric_keys.items()
    }


def measure(checkpoint: Checkpoint, interrupt: Interrupt = never) -> Metrics:
    problem = checkpoint.problem
    logits = {
        name: Predictor(problem.network, checkpoint.parameters, split.inputs, interrupt)()[None]
        for name, split in problem.data.splits.items()
    }
    scores = score(problem, problem.loss_function(checkpoint.training), logits)
    return Metrics({key: values.item() for key, values in scores.items()})
