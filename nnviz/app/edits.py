"""Edits of a run. A training setting applies to the running network, and any other restarts the run."""

import math
import secrets
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

import msgspec

from nnviz.analysis.document import PlaybackTarget
from nnviz.analysis.names import differing, settings_by_key
from nnviz.app.action import Action, Context
from nnviz.app.planning import with_plan
from nnviz.app.runs import with_fork
from nnviz.app.state import Playback, State
from nnviz.app.undo import Gesture
from nnviz.data.playground import Playground
from nnviz.data.source import Source
from nnviz.data.tables.source import Table
from nnviz.errors import InputError
from nnviz.nn.network import Network
from nnviz.settings import assign, flatten
from nnviz.storage.archive.version1 import are_same
from nnviz.storage.links import playground_config, without_playgrounds_defaults
from nnviz.training.adjusting import adjusted
from nnviz.training.config import Config
from nnviz.training.cursor import RunCursor
from nnviz.training.metrics import Interrupt
from nnviz.training.run import Run
from nnviz.training.scheduled import without_weights

PERCEPTRON = {
    "network.hidden": [],
    "network.output": "step",
    "training": {"optimizer": "sgd", "learning_rate": 0.1, "batch_size": 1, "schedule": "constant", "l1": 0, "l2": 0},
}


@dataclass(frozen=True)
class RunEdit(Action):
    """An action that turns the run on view into the next. In the run's past, that makes a fork."""

    title: ClassVar[str] = ""  # for Undo, where what has changed would not tell
    is_shared: ClassVar[bool] = True  # while a comparison is on view, it goes to the settings that its runs share

    def applied_to(self, run: Run, interrupt: Interrupt) -> Run:
        raise NotImplementedError

    @property
    def gesture_key(self) -> Hashable:
        """Edits that share one, and follow each other closely, are one step to undo."""
        return None

    def gesture(self, time: float) -> Gesture | None:
        return None if self.gesture_key is None else Gesture(self.gesture_key, time)

    def apply(self, state: State, context: Context) -> State:
        if self.is_shared and state.edits_comparison:
            return self._on_comparison(state, context)
        cursor, run = context.compute(self._edited, state.document.cursor)
        if run is cursor.now:
            return state
        title, gesture = self.title or change_title(cursor.now, run), self.gesture(context.time)
        if run.problem.origin is not cursor.now.problem.origin:
            return _restarting(state, cursor, run, title, gesture)
        if cursor.in_past:
            return with_fork(state.with_playable(cursor), cursor, run, title, gesture)
        return state.edited(title, gesture, cursors=state.document.with_playable(cursor.holding(run)).cursors)

    def _edited(self, cursor: RunCursor, interrupt: Interrupt) -> tuple[RunCursor, Run]:
        cursor = cursor.settled(math.inf, interrupt)
        run = self.applied_to(cursor.now, interrupt)
        old, new, drawn = cursor.now.config.data, run.config.data, cursor.whole.config.data.sketch
        restarts = run.problem.origin is not cursor.now.problem.origin
        if restarts and drawn is not new.sketch and (old.kind(), old.sketch) == (new.kind(), new.sketch):
            run = self.applied_to(cursor.now.with_sketch(drawn, 0), interrupt)  # what was drawn later stays too
        return cursor, run

    def _on_comparison(self, state: State, context: Context) -> State:
        old = state.document.comparison
        assert old
        assert old.plan
        base = context.compute(self.applied_to, state.settings_run)
        if base is state.settings_run:
            return state
        # A varied parameter goes with the choice that it belongs to.
        axes = tuple(axis for axis in old.plan.axes if axis.setting in settings_by_key(base.config))
        plan, title = replace(old.plan, base=base.config, axes=axes), change_title(state.settings_run, base)
        return replace(
            with_plan(state, context, plan, base, title, self.gesture(context.time)), playback=Playback.PLAYING
        )


def _restarting(state: State, cursor: RunCursor, run: Run, title: str, gesture: Gesture | None) -> State:
    """The old run's curves stay behind faintly. In a gesture, the old run is the one from before that began."""
    if (source := cursor.now.config.data).kind() not in Source.family():
        state = state.showing(shelved=source)
    faint = cursor.whole.history if cursor.whole.epoch and not state.history.continues(gesture) else cursor.faint
    fresh = replace(cursor.holding(run), parent=None, faint=faint if is_same_data(run, cursor.now) else None)
    state = state.edited(title, gesture, cursors=state.document.with_playable(fresh).cursors)
    before = state.history.undos[-1].parts
    return state.remarking(restart_remark(before["cursors"][before["current"]].whole, run))


def change_title(before: Run, after: Run) -> str:
    """What a command did, in a few words."""
    if settings := differing([before.config, after.config])[1]:
        titles = [setting.field.about.title.lower() for setting in settings]
        return f"the change of {' and '.join(titles) if len(titles) < 3 else 'settings'}"
    return "the restart" if after.problem.origin is not before.problem.origin else "the change"


def restart_remark(old: Run, new: Run) -> str:
    sentences = []
    if old.latest.step:
        sentences.append(f"The run restarts from epoch 0. Undo brings it back as it was, at epoch {old.epoch:,}.")
    if new.typed_start and old.typed_start:
        sentences.append("The start weights that you typed stay.")
    elif old.typed_start:
        sentences.append(
            "The start weights that you typed are set aside" + ("." if sentences else ". Undo brings them back.")
        )
    return " ".join([*sentences, rereading_remark(old, new)]).strip()


def rereading_remark(old: Run, new: Run) -> str:
    """A run from a version 1 file may have been trained on cells that were misread."""
    before, after = (run.problem.data.samples for run in (old, new))
    if not isinstance(source := old.config.data, Table) or before.headings or source != new.config.data:
        return ""
    if are_same(before, after):
        return ""
    return f"The earlier nnviz that saved this run had misread {source.name}. Now it has {source.reading().outline}"


@dataclass(frozen=True)
class ChangeSettings(RunEdit):
    """Sets some settings, by their keys."""

    values: Mapping[str, Any]
    restart: bool = False  # even if they could apply to the running network

    @property
    def gesture_key(self) -> Hashable:
        return tuple(self.values)

    def applied_to(self, run: Run, interrupt: Interrupt) -> Run:
        config = adjusted(_base_for(run.config, self.values), self.values)
        if self.restart or msgspec.structs.replace(config, training=run.config.training) != run.config:
            # A diagnosis that finds fault with the start weights must be able to replace typed ones too.
            return _restarted(run, config, interrupt, keep_typed=not (self.restart and "network.init" in self.values))
        return run.with_training(config.training)


def _base_for(config: Config, values: Mapping[str, Any]) -> Config:
    """Playground's data comes with Playground's own settings, which leave with it."""
    flat = flatten(values)
    if (chosen := flat.get("data.kind", flat.get("data"))) is None:
        return config
    was, will_be = isinstance(config.data, Playground), isinstance(assign(config, {"data": chosen}).data, Playground)
    if was == will_be:
        return config
    return playground_config(config.seed) if will_be else without_playgrounds_defaults(config)


def _restarted(run: Run, config: Config, interrupt: Interrupt, keep_typed: bool = True) -> Run:
    """Typed start values stay while the network keeps its shape, and changes to come while the data's settings do."""
    fresh = Run.start(config, interrupt)
    same_shape = fresh.problem.network.widths == run.problem.network.widths
    for edit in run.typed_start if same_shape and keep_typed else ():
        fresh = fresh.with_change(edit)
    upcoming = run.upcoming if fresh.config.data == run.config.data else ()
    return fresh.expecting(upcoming if same_shape else without_weights(upcoming))


def is_same_data(first: Run, second: Run) -> bool:
    """Whether both learn the same thing, though perhaps from other points or with more noise."""

    def task(run: Run) -> object:
        source, samples = run.config.data, run.problem.data.samples
        pattern = [value for key in ("pattern", "gate") if (value := getattr(source, key, None))]
        return source.name, pattern, samples.target_name, samples.classes

    return task(first) == task(second)


@dataclass(frozen=True)
class RestoreDefaults(RunEdit):
    """Starts the default experiment afresh."""

    def applied_to(self, run: Run, interrupt: Interrupt) -> Run:
        return Run.start(Config(), interrupt)


@dataclass(frozen=True)
class RestartRun(RunEdit):
    """Goes back to epoch 0, with the same seed and the settings now in force."""

    keep_typed: bool = True  # the start values that were set by hand
    is_shared = False

    def applied_to(self, run: Run, interrupt: Interrupt) -> Run:
        return _restarted(run, run.config, interrupt, self.keep_typed)


@dataclass(frozen=True)
class NewSeed(RunEdit):
    """Restarts with another seed. A race has nothing random in it."""

    shift: int = field(default_factory=lambda: 1 + secrets.randbelow(9998))
    gesture_key = "seed"

    def apply(self, state: State, context: Context) -> State:
        return state if state.playback_target is PlaybackTarget.RACE else super().apply(state, context)

    def applied_to(self, run: Run, interrupt: Interrupt) -> Run:
        return ChangeSettings({"seed": (run.config.seed + self.shift) % 10_000}).applied_to(run, interrupt)


@dataclass(frozen=True)
class SetParameter(RunEdit):
    """Sets one weight or bias of the network that it was chosen in."""

    network: Network
    index: int
    value: float
    is_shared = False

    def applied_to(self, run: Run, interrupt: Interrupt) -> Run:
        if run.problem.network != self.network:
            raise InputError("The network has changed since that weight was chosen, so it was not set.")
        return run.with_parameter(self.index, self.value)
