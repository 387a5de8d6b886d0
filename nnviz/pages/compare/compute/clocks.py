"""A run's epochs as steps, or as seconds."""

from collections.abc import Hashable
from dataclasses import replace
from itertools import pairwise
from statistics import median
from time import perf_counter

import numpy as np

from nnviz.arrays import Floats, Ints
from nnviz.training.changes import NewSettings
from nnviz.training.checkpoint import empty_state
from nnviz.training.config import Training
from nnviz.training.epochs import next_step
from nnviz.training.metrics import Interrupt
from nnviz.training.run import Run

TIMED_STEPS, TIMING_SECONDS = 200, 0.02


class Clock:
    """A converter of epochs to steps or to seconds. It times a step once, with its run training alone.

    The time that a run really got would depend on how many shared its stack, and on what else was drawn.
    """

    def __init__(self, unit: str, earlier: "Clock | None", interrupt: Interrupt) -> None:
        self.unit, self._interrupt = unit, interrupt
        self._timed: dict[Hashable, float] = earlier._timed if earlier else {}

    def times(self, run: Run, epochs: Ints) -> Floats:
        if self.unit == "epoch":
            return epochs.astype(float)
        changes = [change for change in run.changes if isinstance(change, NewSettings)]
        settings = [run.problem.config.training, *(change.after for change in changes)]
        positions = [0.0, *(change.position for change in changes)]
        positions.append(max(positions[-1], float(epochs.max())))
        lengths = [
            (stop - start) * self._per_epoch(run, training)
            for (start, stop), training in zip(pairwise(positions), settings, strict=True)
        ]
        times: Floats = np.interp(epochs, positions, np.cumsum([0.0, *lengths]))
        return times

    def _per_epoch(self, run: Run, training: Training) -> float:
        problem = run.problem
        size = problem.batch_size(training)
        steps = len(problem.batch_starts(training))
        if self.unit == "step":
            return steps
        extras = (bool(training.dropout), bool(training.l1), bool(training.l2))
        work = (problem.network, problem.dtype, problem.loss_function(training), training.optimizer, size, extras)
        if work not in self._timed:
            self._timed[work] = self._time_step(run, training)
        return steps * self._timed[work]

    def _time_step(self, run: Run, training: Training) -> float:
        first = replace(run.checkpoints[0], problem=run.problem)
        start = replace(first, training=training, optimizer_state=empty_state(training, first.parameters))
        learner = next_step(start, None, self._interrupt)
        rows, targets, times = np.arange(learner.network.count), learner.targets, [perf_counter()]
        while len(times) <= TIMED_STEPS and (len(times) < 2 or times[-1] - times[0] < TIMING_SECONDS):
            learner.train_step(rows, targets, 1e-9)  # a rate so small that no setting runs away meanwhile
            times.append(perf_counter())
        return median(after - before for before, after in pairwise(times))
