"""A run is a value: a problem, the changes made along the way, checkpoints and measurements.

Nothing here alters a run; training returns a longer one. All randomness derives from the seed and the
position, so any past epoch is "the nearest checkpoint, replayed".
"""

import math
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile
from time import perf_counter
from typing import Any, Literal, Self

import msgspec
import numpy as np

from nnviz.arrays import Array, Floats, read_only
from nnviz.data.dataset import with_gaps_filled
from nnviz.data.new_rows import points_for
from nnviz.data.sketch import Sketch
from nnviz.errors import InputError
from nnviz.nn.losses import Loss
from nnviz.nn.schedules import Decay
from nnviz.settings import assign
from nnviz.training.batches import NO_BATCHES
from nnviz.training.changes import Change, ExtraStep, NewSettings, NewSketch, NewValue
from nnviz.training.checkpoint import Checkpoint
from nnviz.training.config import Config, Training
from nnviz.training.epochs import alone, chunk_epochs
from nnviz.training.history import MAX_EPOCHS, Columns, History, Metrics
from nnviz.training.metrics import Interrupt, Predictor, computing, measure, never
from nnviz.training.problem import Problem
from nnviz.training.progress import CHECKPOINT_BYTES, Halt, Progress, train
from nnviz.training.scheduled import End, ScheduledChanges, check_changes


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    """A network and all of its training so far."""

    latest: Checkpoint
    history: History
    checkpoints: tuple[Checkpoint, ...]
    changes: tuple[Change, ...] = ()
    batch_losses: Floats = field(default_factory=lambda: NO_BATCHES)  # the latest steps' positions, and losses
    halt: Halt | None = None  # why the last training ended before it was told to
    upcoming: ScheduledChanges = ()  # that it will undergo as it trains on

    @classmethod
    def start(cls, config: Config, interrupt: Interrupt = never, beside: Iterable["Run"] = ()) -> Self:
        """It shares its data with any run `beside` it that has the same."""
        with computing():
            problem = Problem.of(config, (run.problem for run in beside))
            problem.check(config.training)
            first = Checkpoint.first(problem)
            history = _first_history(first, interrupt)
        if not (problem.empty or math.isfinite(history["train_loss"][0])):
            raise InputError(
                "The loss overflows before the first step. Use smaller start weights, or standardize the data."
            )
        return cls(first, history, (first,))

    def __repr__(self) -> str:
        shape = "-".join(map(str, self.problem.network.widths))
        return f"<Run of {shape} at epoch {self.epoch}, train loss {self.history['train_loss'][-1]:.4g}, {self.status}>"

    @property
    def problem(self) -> Problem:
        return self.latest.problem

    @property
    def config(self) -> Config:
        """The settings now in force."""
        return msgspec.structs.replace(self.problem.config, training=self.latest.training)

    @property
    def epoch(self) -> int:
        return self.latest.epoch

    @property
    def position(self) -> float:
        return self.latest.position

    @property
    def status(self) -> Literal["ok", "diverged"]:
        return "diverged" if self.halt == "diverged" else "ok"

    @property
    def loss_function(self) -> Loss:
        return self.problem.loss_function(self.latest.training)

    @property
    def nbytes(self) -> int:
        """About how much memory it keeps in use."""
        data = self.problem.data
        points = sum(split.points.nbytes + split.inputs.nbytes for split in data.splits.values())
        return points + self.history.rows.nbytes + (len(self.checkpoints) + 1) * self.latest.nbytes

    @property
    def typed_start(self) -> list[NewValue]:
        """The start values that were set by hand."""
        before = takewhile(lambda change: not change.step and not isinstance(change, ExtraStep), self.changes)
        return [change for change in before if isinstance(change, NewValue)]

    @property
    def recorded_metrics(self) -> Metrics:
        """As measured when the last epoch ended."""
        return self.history.metrics_at(-1)

    @property
    def just_measured(self) -> bool:
        """Whether the network is still the one that the history's last row describes."""
        edited = self.changes and self.changes[-1].step == self.latest.step
        return not self.latest.seen and not edited and bool(self.history["epoch"][-1] == self.epoch)

    def metrics(self, interrupt: Interrupt = never) -> Metrics:
        """Of the network as it is now, which may be partway through an epoch or just edited."""
        if self.just_measured:
            return self.recorded_metrics
        with computing():
            return measure(self.latest, interrupt)

    def trained(
        self,
        epochs: float = math.inf,
        steps: float = math.inf,
        deadline: float = math.inf,
        interrupt: Interrupt = never,
    ) -> "Run":
        """This run, on by `epochs` or `steps`, or until `perf_counter` reaches `deadline`, or it halts."""
        return trained_together([self], epochs, steps, deadline, interrupt)[0]

    def with_training(self, training: Training) -> "Run":
        """The same network, going on under other settings."""
        if training == self.latest.training:
            return self
        self.problem.check(training)
        return self.with_change(NewSettings(self.latest.step, self.position, self.latest.training, training))

    def with_parameter(self, index: int, value: float) -> "Run":
        if not abs(value) <= 1e6:
            raise InputError(f"A weight or bias must be a number from −1,000,000 to 1,000,000, not {value:g}.")
        return self.with_change(NewValue(self.latest.step, self.position, index, value))

    def with_sketch(self, sketch: Sketch | None, stroke: int) -> "Run":
        """The same network, going on with these points drawn. An epoch that is under way is finished first."""
        run = self.trained(1) if self.latest.seen else self
        if run.latest.seen:
            raise InputError("This run diverged partway through an epoch. Reset it, or rewind it, to draw on it.")
        if run.changes and isinstance(last := run.changes[-1], NewSketch) and last.step == run.latest.step:
            run = replace(run, changes=run.changes[:-1], latest=replace(run.latest, changes=run.latest.changes - 1))
        return run.with_change(NewSketch(run.latest.step, run.position, sketch, stroke))

    def with_step_on(self, row: int) -> "Run":
        run = self.with_change(ExtraStep(self.latest.step, self.position, row))
        if not (run.latest.finite and math.isfinite(run.metrics().train_loss)):
            raise InputError("That step would overflow the weights, so it was not taken. Lower the learning rate.")
        return run

    def expecting(self, changes: ScheduledChanges) -> "Run":
        """The same run, which will make these changes as it reaches them."""
        check_changes(changes, self.problem, self.latest.training)
        return replace(self, upcoming=changes)._caught_up() if changes else self

    def _caught_up(self) -> "Run":
        """With the upcoming changes made whose moment has come."""
        run, halt = self, self.halt
        while run.upcoming and halt != "diverged" and (due := run.upcoming[0]).is_due(run.latest):
            run = replace(run, upcoming=run.upcoming[1:])
            for change in due.changes_at(run.latest):
                run = run.with_change(change)
            halt = "epoch" if isinstance(due, End) else halt
        return replace(run, halt=halt)

    def with_change(self, change: Change) -> "Run":
        with computing():
            latest = change.applied_to(self.latest)
            history = self.history if change.step else _first_history(latest, never)
        return replace(self, latest=latest, history=history, changes=(*self.changes, change), halt=None)

    def at(self, epoch: int, interrupt: Interrupt = never) -> Checkpoint:
        """The run as it stood after `epoch` epochs, with any change made at that moment."""
        if not isinstance(epoch, int | np.integer) or not 0 <= epoch <= self.epoch:
            raise InputError(f"epoch must be a whole number from 0 to {self.epoch:,}, not {epoch!r}.")
        if epoch == self.epoch and not self.latest.seen:
            return self.latest
        return self.replay(self.stored(epoch), int(epoch), interrupt=interrupt)[0]

    def stored(self, epoch: int) -> Checkpoint:
        """The last checkpoint that is not after this epoch."""
        return self.checkpoints[bisect_right(self.checkpoints, epoch, key=lambda kept: kept.epoch) - 1]

    def replay(
        self,
        now: Checkpoint,
        epoch: int,
        step: float = math.inf,
        deadline: float = math.inf,
        interrupt: Interrupt = never,
    ) -> tuple[Checkpoint, Floats]:
        """From one of its own moments up to an epoch, a step or a time, and the batches' losses on the way."""
        losses = [NO_BATCHES]
        with computing():
            while True:
                due = self.changes[now.changes].step if now.changes < len(self.changes) else math.inf
                if due == now.step:
                    now = self.changes[now.changes].applied_to(now)
                elif now.epoch == epoch or now.step == step or (len(losses) > 1 and perf_counter() >= deadline):
                    return now, np.hstack(losses)
                else:
                    count = min(epoch - now.epoch, chunk_epochs(now.problem, now.training))
                    (chunk,) = alone(now, interrupt).train(count, min(due, step), deadline)
                    now = chunk.end
                    losses.append(chunk.batch_losses)

    def as_of(self, moment: Checkpoint) -> "Run":
        """The run that this one was at one of its own moments. Training that on makes a fork."""
        if moment.step == self.latest.step:
            return self
        return Run(
            moment,
            self.history.until(moment.epoch),
            self.checkpoints[: bisect_right(self.checkpoints, moment.epoch, key=lambda kept: kept.epoch)],
            self.changes[: moment.changes],
            self.batch_losses[:, : np.searchsorted(self.batch_losses[0], moment.position - 1e-7)],
        )

    def weights(self, epoch: int | None = None) -> list[tuple[Floats, Floats]]:
        """Each layer's (W, b), with W shaped (outputs, inputs), after `epoch` epochs or now."""
        checkpoint = self.latest if epoch is None else self.at(epoch)
        return [(w.copy(), b.copy()) for w, b in self.problem.network.weights_and_biases(checkpoint.parameters)]

    def predict(self, X: Any) -> Array:
        """Each row's class, or for a regression its value."""
        return self.problem.task.predictions(self._logits(X))

    def predict_proba(self, X: Any) -> Floats:
        """Each row's probability of each class, shaped (samples, classes)."""
        with computing():
            return self.problem.task.probabilities(self.loss_function, self._logits(X))

    def _logits(self, values: Any) -> Floats:
        problem, data = self.problem, self.problem.data
        points = with_gaps_filled(points_for(data.samples, values), (data.plain or data).train.points)
        with computing():
            inputs = problem.data.encoding.encode(points, problem.dtype)
            return Predictor(problem.network, self.latest.parameters, inputs)()


def trained_together(
    runs: Sequence[Run],
    epochs: float,
    steps: float = math.inf,
    deadline: float = math.inf,
    interrupt: Interrupt = never,
    budget: int = CHECKPOINT_BYTES,
) -> list[Run]:
    """Runs with one stack key, trained on as a stack. `budget` is the bytes that each may spend on checkpoints."""
    if not any(run.upcoming for run in runs):
        return _trained_as_stack(runs, epochs, steps, deadline, interrupt, budget)
    trained = []
    for run in runs:  # each on its own, from one of its changes to the next
        last_epoch, last_step = run.epoch + epochs, run.latest.step + steps
        while True:
            most_epochs, most_steps = run.upcoming[0].distance(run.latest) if run.upcoming else (math.inf, math.inf)
            left = min(last_epoch - run.epoch, most_epochs), min(last_step - run.latest.step, most_steps)
            run = _trained_as_stack([run], *left, deadline, interrupt, budget)[0]._caught_up()
            arrived = run.epoch >= last_epoch or run.latest.step >= last_step
            if arrived or run.halt or run.problem.empty or perf_counter() >= deadline:
                break
        trained.append(run)
    return trained


def _trained_as_stack(
    runs: Sequence[Run], epochs: float, steps: float, deadline: float, interrupt: Interrupt, budget: int
) -> list[Run]:
    records = [Progress(r.latest, r.history, r.checkpoints, r.batch_losses, budget) for r in runs]
    with computing():
        train(records, runs[0].epoch + epochs, runs[0].latest.step + steps, deadline, interrupt)
    return [
        Run(
            record.latest,
            record.history(),
            tuple(record.checkpoints),
            run.changes,
            read_only(record.batch_losses),
            record.halt,
            run.upcoming,
        )
        for run, record in zip(runs, records, strict=True)
    ]


def planned(config: Config, epochs: int) -> Config:
    """The settings for a run of this length, which a schedule spans unless it is told otherwise."""
    if isinstance(epochs, bool) or not isinstance(epochs, int | np.integer) or not 0 <= epochs <= MAX_EPOCHS:
        raise InputError(f"epochs must be a whole number from 0 to {MAX_EPOCHS:,}, not {epochs!r}.")
    schedule = config.training.schedule
    open_ended = isinstance(schedule, Decay) and schedule.epochs == "auto" and config.training.stop_epoch == "never"
    return assign(config, {"training.schedule.epochs": epochs}) if epochs and open_ended else config


def train_on(run: Run, epochs: int, report: Callable[[int], None] | None = None) -> Run:
    """By `epochs` epochs, or fewer if it halts. `report` is told how many are done a few times a second."""
    first = run.epoch
    while run.epoch < first + epochs:
        run.problem.require_points()
        run = run.trained(first + int(epochs) - run.epoch, deadline=perf_counter() + 0.2 if report else math.inf)
        if report:
            report(run.epoch - first)
        if run.halt:
            break
    return run


def train_for(config: Config, epochs: int) -> Run:
    return train_on(Run.start(planned(config, epochs)), epochs)


def _first_history(first: Checkpoint, interrupt: Interrupt) -> History:
    metrics = {key: np.array([value]) for key, value in measure(first, interrupt).items()}
    sizes = np.full((len(first.problem.network.shapes), 1), math.nan)  # There has been no gradient yet.
    return History.of(Columns.gather([0], metrics, [first.rate(0)], [math.nan], sizes))
