"""A recipe is all that it takes to repeat a run: its first settings, and what was changed on the way."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from msgspec.structs import replace

from nnviz.data.sketch import Sketch
from nnviz.nn.schedules import Decay
from nnviz.settings import as_table, assign
from nnviz.training.changes import ExtraStep, NewSettings, NewSketch, NewValue
from nnviz.training.checkpoint import planned_epochs
from nnviz.training.config import Config, Training
from nnviz.training.run import Run
from nnviz.training.scheduled import DrawnPoint, End, ScheduledChange, ScheduledChanges, TypedWeight, drawn_on


@dataclass(frozen=True)
class Recipe:
    """All that it takes to repeat a run: its first settings, the changes on the way, and where it ended."""

    config: Config
    changes: ScheduledChanges = ()
    end: End | None = None  # how far the run went, if it was trained
    remark: str = ""  # why it may not repeat its run after all


def with_fixed_schedule(training: Training, start: int = 0) -> Training:
    """A schedule of automatic length, written out. It then keeps its pace however long the repeat is told to be."""
    if isinstance(training.schedule, Decay) and training.schedule.epochs == "auto":
        return replace(training, schedule=replace(training.schedule, epochs=planned_epochs(training, start)))
    return training


def drawn_points(sketch: Sketch) -> list[DrawnPoint]:
    drawn = [(x, y, int(kind)) for (x, y), kind in zip(sketch.places.tolist(), sketch.classes, strict=True)]
    return drawn + [(x, y, -1) for x, y in sketch.erased.tolist()]


def recipe_of(run: Run) -> Recipe:
    """What was changed before the first step counts as a first setting, where there is a setting for it."""
    config, changes, stops = run.problem.origin.config, list[ScheduledChange](), _stopping_rules(run)

    def repeatable(training: Training, schedule_start: int) -> Training:
        return assign(with_fixed_schedule(training, schedule_start), stops) if run.latest.step else training

    training, sketch, schedule_start, begun = repeatable(config.training, 0), config.data.sketch, 0, False
    config = replace(config, training=training)
    for change in run.changes:
        begun |= bool(change.step) or isinstance(change, ExtraStep)
        moment = ScheduledChange(int(change.position), change.step if change.position % 1 else None)
        if isinstance(change, NewSettings):
            if type(change.after.schedule) is not type(change.before.schedule):
                schedule_start = moment.epoch
            before, training = training, repeatable(change.after, schedule_start)
            if not begun:
                config = replace(config, training=training)
            elif differences := _differences(before, training):
                _add(changes, replace(moment, training=differences))
        elif isinstance(change, NewSketch):
            if begun:
                changes.append(replace(moment, **_redrawing(sketch, change.sketch)))
            else:
                config = replace(config, data=replace(config.data, sketch=change.sketch))
            sketch = change.sketch
        elif isinstance(change, NewValue):
            _add(changes, replace(moment, weights=[TypedWeight.at(run.problem.network, change.index, change.value)]))
        elif isinstance(change, ExtraStep):
            changes.append(replace(moment, point=change.row + 1))
    changes += [each for each in run.upcoming if not isinstance(each, End)]
    return Recipe(config, tuple(changes), _end_of(run))


def _end_of(run: Run) -> End | None:
    if run.status == "diverged":  # it rests on its last finite state, and the repeat must go past that
        return End(run.epoch + 1)
    if not run.latest.step:
        return next((each for each in run.upcoming if isinstance(each, End)), None)
    return End(run.epoch, run.latest.step if run.latest.seen else None)


def _stopping_rules(run: Run) -> dict[str, Any]:
    """Those now in force, unless the run has played on past them. They would stop the repeat too early."""
    epoch, loss = run.latest.training.stop_epoch, run.latest.training.stop_loss
    earlier = run.history["train_loss"][: None if run.latest.seen else -1]
    return {
        "stop_epoch": "never" if epoch != "never" and epoch < run.position else epoch,
        "stop_loss": "never" if loss != "never" and (earlier <= loss).any() else loss,
    }


def _differences(before: Training, after: Training) -> dict[str, Any]:
    """A choice is written by its name alone where that is enough."""
    old, found = as_table(before), dict[str, Any]()
    for name, value in as_table(after).items():
        if value != old[name]:
            by_name = isinstance(value, dict) and as_table(assign(before, {name: value["kind"]}))[name] == value
            found[name] = value["kind"] if by_name else value
    return found


def _add(changes: list[ScheduledChange], new: ScheduledChange) -> None:
    """Changes of one moment are joined, but for a new optimizer or schedule: each of those starts something afresh."""
    last = changes[-1] if changes else None
    if (
        not last
        or (last.epoch, last.step) != (new.epoch, new.step)
        or last.point
        or {"optimizer", "schedule"} & last.training.keys() & new.training.keys()
    ):
        changes.append(new)
    else:
        changes[-1] = replace(last, training=last.training | new.training, weights=last.weights + new.weights)


def _redrawing(old: Sketch | None, new: Sketch | None) -> dict[str, Any]:
    """Just the points that were added and erased, so that a long stroke makes no more text than it has points."""
    if not new:
        return {"cleared": True}
    old = old or Sketch()
    remaining = set(drawn_points(new))
    gone = [(x, y, -1) for x, y, kind in drawn_points(old) if (x, y, kind) not in remaining]
    stayed = len(old.places) - len(gone)
    added = Sketch(new.places[stayed:], new.classes[stayed:], new.erased[len(old.erased) :])
    if points := gone + drawn_points(added):
        again = drawn_on(old, points)
        if all(np.array_equal(vars(again)[name], value) for name, value in vars(new).items()):
            return {"drawn": points}
    return {"cleared": True, "drawn": drawn_points(new)}
