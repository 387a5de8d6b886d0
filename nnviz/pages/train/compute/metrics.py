"""How good the network is at the moment on view."""

import numpy as np

from nnviz.analysis.curves import recent_span
from nnviz.analysis.fields import Neuron
from nnviz.analysis.frame import FrameMaker, Request
from nnviz.arrays import Floats, Ints
from nnviz.nn.losses import predicted_class
from nnviz.training.history import Metrics
from nnviz.training.metrics import Predictor, measure


class MetricsRequest(Request[Metrics], frozen=True):
    """Asks for the metrics of this very step, unless they are too slow to measure while training."""

    needs_points = False

    def compute(self, maker: FrameMaker, earlier: object) -> Metrics | None:
        if maker.run.just_measured:
            return maker.run.recorded_metrics
        return maker.run.metrics(maker.interrupt) if maker.can_measure and not maker.problem.empty else None


class SilencedMetricsRequest(Request[Metrics], frozen=True):
    """Asks for the same without one hidden neuron."""

    without: Neuron | None

    def compute(self, maker: FrameMaker, earlier: object) -> Metrics | None:
        moment = maker.moment(self.without)
        return measure(moment, maker.interrupt) if moment is not maker.run.latest and maker.can_measure else None


class ConfusionRequest(Request[Ints], frozen=True):
    """Asks for counts by true and predicted class, over the split that the network is judged on."""

    without: Neuron | None = None

    def compute(self, maker: FrameMaker, earlier: Ints | None) -> Ints | None:
        data, parameters = maker.problem.data, maker.moment(self.without).parameters
        if earlier is not None and maker.shown and maker.shown.run.epoch == maker.run.epoch and not maker.can_measure:
            return earlier
        split, classes = data.splits[data.judged_on], len(data.classes)
        if not classes:
            return None
        predicted = predicted_class(Predictor(maker.problem.network, parameters, split.inputs, maker.interrupt)())
        return np.bincount(split.targets.astype(int) * classes + predicted, minlength=classes**2).reshape(classes, -1)


class BatchLossesRequest(Request[Floats], frozen=True):
    """Asks for the loss of each batch in the plotted span. A run keeps only its latest, so the past takes a replay."""

    def compute(self, maker: FrameMaker, earlier: object) -> Floats:
        run = maker.run
        first, losses = recent_span(run)[0], run.batch_losses
        if maker.fine and run.latest.step and (not losses.size or losses[0, 0] > first + 1e-7):
            start = run.stored(max(int(first), 0))
            losses = run.replay(start, run.epoch + 1, run.latest.step, interrupt=maker.interrupt)[1]
        return losses[:, np.searchsorted(losses[0], first) :]
