"""A run is a value: a problem, the changes made along the way, checkpoints and measurements.

Nothing here alters a run; training returns a longer one. All randomness derives from the seed and the
position, so any past epoch is "the nearest checkpoint, replayed".
"""

import math
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import astuple, dataclass, field, replace
from time import perf_counter
from typing import Any, Literal, Self

import msgspec
import numpy as np

from nnviz.arrays import Array, Floats, read_only
from nnviz.data.given import as_points
from nnviz.errors import InputError
from nnviz.nn.heads import Head, per_class, winners
from nnviz.settings import assign
from nnviz.training.changes import Change, ExtraStep, NewSettings, NewValue
from nnviz.training.checkpoint import Checkpoint
from nnviz.training.config import Config, Training
from nnviz.training.epochs import Epochs, stretch_length
from nnviz.training.history import MAX_EPOCHS, History
from nnviz.training.metrics import Interrupt, Metrics, Predictor, computing, measure, never
from nnviz.training.problem import Problem
from nnviz.training.progress import Halt, Progress


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    problem: Problem
    latest: Checkpoint
    history: History
    checkpoints: tuple[Checkpoint, ...]
    changes: tuple[Change, ...] = ()
    batch_losses: Floats = field(default_factory=lambda: np.empty((2, 0)))  # positions, and losses
    halt: Halt | None = None  # why the last training ended before it was told to

    @classmethod
    def start(cls, config: Config, interrupt: Interrupt = never) -> Self:
        with computing():
            problem = Problem.of(config)
            problem.check(config.training)
            first = Checkpoint.first(problem)
            history = _first_history(problem, first, interrupt)
        if not math.isfinite(history["train_loss"][0]):
            raise InputError(
                "The loss overflows before the first step. Use smaller start weights, or standardize the data."
            )
        return cls(problem, first, history, (first,))

    def __repr__(self) -> str:
        shape = "-".join(map(str, self.problem.network.widths))
        return f"<Run of {shape} at epoch {self.epoch}, train loss {self.history['train_loss'][-1]:.4g}, {self.status}>"

    @property
    def config(self) -> Config:
        """The settings now in force."""
        return msgspec.structs.replace(self.problem.config, training=self.latest.training)

    @property
    def epoch(self) -> int:
        return self.latest.epoch

    @property
    def position(self) -> float:
        """The epoch, and the share of the next one that is done."""
        return self.epoch + self.latest.seen / len(self.problem.data.train)

    @property
    def status(self) -> Literal["ok", "diverged"]:
        return "diverged" if self.halt == "diverged" else "ok"

    @property
    def head(self) -> Head:
        return self.problem.head(self.latest.training)

    @property
    def recorded_metrics(self) -> Metrics:
        """As measured when the last epoch ended."""
        return Metrics(*self.history.rows[1:5, -1].tolist())

    @property
    def just_measured(self) -> bool:
        """Whether the network is still the one that the history's last row describes."""
        return not self.latest.seen and not (self.changes and self.changes[-1].step == self.latest.step)

    def metrics(self, interrupt: Interrupt = never) -> Metrics:
        """Of the network as it is now, which may be partway through an epoch or just edited."""
        if self.just_measured:
            return self.recorded_metrics
        with computing():
            return measure(self.problem, self.latest, interrupt)

    def trained(
        self,
        epochs: float = math.inf,
        steps: float = math.inf,
        deadline: float = math.inf,
        interrupt: Interrupt = never,
    ) -> "Run":
        """This run, on by `epochs` or `steps`, or until `perf_counter` reaches `deadline`, or it halts."""
        last_epoch, last_step = self.epoch + epochs, self.latest.step + steps
        progress = Progress(self.problem, self.latest, self.history, self.checkpoints, self.batch_losses, interrupt)
        with computing():
            while progress.latest.epoch < last_epoch and progress.latest.step < last_step and not progress.halt:
                progress.train_stretch(last_epoch, last_step, deadline)
                if perf_counter() >= deadline:
                    break
        return replace(
            self,
            latest=progress.latest,
            history=progress.history(),
            checkpoints=tuple(progress.checkpoints),
            batch_losses=read_only(progress.batch_losses),
            halt=progress.halt,
        )

    def with_training(self, training: Training) -> "Run":
        """The same network, going on under other settings."""
        if training == self.latest.training:
            return self
        self.problem.check(training)
        return self._changed(NewSettings(self.latest.step, self.position, self.latest.training, training))

    def with_parameter(self, index: int, value: float) -> "Run":
        if not abs(value) <= 1e6:
            raise InputError(f"A weight or bias must be a number from −1,000,000 to 1,000,000, not {value:g}.")
        return self._changed(NewValue(self.latest.step, self.position, index, value))

    def with_step_on(self, row: int) -> "Run":
        run = self._changed(ExtraStep(self.latest.step, self.position, row))
        if not (run.latest.finite and math.isfinite(run.metrics().train_loss)):
            raise InputError("That step would overflow the weights, so it was not taken. Lower the learning rate.")
        return run

    def _changed(self, change: Change) -> "Run":
        with computing():
            latest = change.applied_to(self.latest, self.problem)
            history = self.history if change.step else _first_history(self.problem, latest, never)
        return replace(self, latest=latest, history=history, changes=(*self.changes, change), halt=None)

    def at(self, epoch: int) -> Checkpoint:
        """The run as it stood after `epoch` epochs, with any change made at that moment."""
        if not isinstance(epoch, int | np.integer) or not 0 <= epoch <= self.epoch:
            raise InputError(f"epoch must be a whole number from 0 to {self.epoch:,}, not {epoch!r}.")
        if epoch == self.epoch and not self.latest.seen:
            return self.latest
        now = self.checkpoints[bisect_right(self.checkpoints, epoch, key=lambda kept: kept.epoch) - 1]
        with computing():
            while True:
                due = self.changes[now.changes].step if now.changes < len(self.changes) else math.inf
                if due == now.step:
                    now = self.changes[now.changes].applied_to(now, self.problem)
                elif now.epoch == epoch:
                    return now
                else:
                    count = min(int(epoch) - now.epoch, stretch_length(self.problem))
                    now = Epochs(self.problem, now).train(count, due).end

    def weights(self, epoch: int | None = None) -> list[tuple[Floats, Floats]]:
        """Each layer's (W, b), with W shaped (outputs, inputs), after `epoch` epochs or now."""
        checkpoint = self.latest if epoch is None else self.at(epoch)
        return [(w.copy(), b.copy()) for w, b in self.problem.network.layers(checkpoint.parameters)]

    def predict(self, X: Any) -> Array:
        """Each row's class, or for a regression its value."""
        data, logits = self.problem.data, self._logits(X)
        return data.labels[winners(logits)] if data.classes else data.encoding.in_own_units(logits[0])

    def predict_proba(self, X: Any) -> Floats:
        """Each row's probability of each class, shaped (samples, classes)."""
        if not self.problem.data.classes:
            raise InputError("A regression has no class probabilities. Use predict.")
        with computing():
            outputs = self.head.output(self._logits(X))
        return per_class(outputs).T

    def _logits(self, values: Any) -> Floats:
        problem, points = self.problem, as_points(values)
        if points.shape[1] != (columns := problem.data.train.points.shape[1]):
            raise InputError(f"X has {points.shape[1]} columns, but this network was trained on {columns}.")
        with computing():
            inputs = problem.data.encoding.encode(points, problem.dtype)
            return Predictor(problem.network, self.latest.parameters, inputs)()


def train_for(config: Config, epochs: int, report: Callable[[Run], None] | None = None) -> Run:
    """A new run of `epochs` epochs, or fewer if it halts. `report` is told of it a few times a second."""
    if isinstance(epochs, bool) or not isinstance(epochs, int | np.integer) or not 0 <= epochs <= MAX_EPOCHS:
        raise InputError(f"epochs must be a whole number from 0 to {MAX_EPOCHS:,}, not {epochs!r}.")
    if epochs and config.training.stop_epoch == "never":
        config = assign(config, {"training.stop_epoch": epochs})  # schedules take their length from it
    run = Run.start(config)
    while run.epoch < epochs and not run.halt:
        run = run.trained(int(epochs) - run.epoch, deadline=perf_counter() + 0.2 if report else math.inf)
        if report:
            report(run)
    return run


def _first_history(problem: Problem, first: Checkpoint, interrupt: Interrupt) -> History:
    no_gradients = [math.nan] * len(problem.network.shapes)
    return History.starting(np.array([0, *astuple(measure(problem, first, interrupt)), first.rate(0), *no_gradients]))
