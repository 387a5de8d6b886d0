"""Moves on the Compare page. A new plan starts all its runs afresh, and pinned runs stay."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from nnviz.analysis.compare.entries import lineup_of
from nnviz.analysis.compare.rivals import rivals
from nnviz.analysis.document import PlaybackTarget
from nnviz.analysis.names import settings_by_key
from nnviz.app.commands import Command
from nnviz.app.moves import Move, change_title, with_opened
from nnviz.app.state import Workspace
from nnviz.errors import InputError
from nnviz.training.comparison import Comparison, Pin
from nnviz.training.cursor import RunCursor
from nnviz.training.metrics import Interrupt
from nnviz.training.plan import MAX_RUNS, Axis, Plan, default_epochs
from nnviz.training.run import Run


def _planned(workspace: Workspace, plan: Plan, base: Run, title: str, interrupt: Interrupt) -> Workspace:
    old = workspace.document.comparison
    comparison = Comparison.of(plan, base, old.pins if old else (), interrupt)
    _check_room(comparison)
    edited = workspace.edited(title, comparison=comparison)
    if (before := edited.undos[-1].parts["comparison"]) and before.plan and before.reached:
        remark = f"The comparison restarts from epoch 0. Undo brings it back as it was, at epoch {before.reached:,}."
        return replace(edited, remark=remark)
    return edited


def _check_room(comparison: Comparison) -> None:
    if (count := len(comparison.runs)) > MAX_RUNS:
        raise InputError(f"With the pinned ones that makes {count} runs, and the limit is {MAX_RUNS}.")


def _replan(changes: Callable[[Plan], dict[str, Any]], afresh: bool = False) -> Move:
    """Where there is no plan yet, or `afresh`, it begins with the open run's settings."""

    def move(workspace: Workspace, interrupt: Interrupt) -> Workspace:
        old, run = workspace.document.comparison, workspace.document.cursor.now
        if old and old.plan and old.base and not afresh:
            plan, base = old.plan, old.base
        else:
            plan, base = Plan(run.config, epochs=default_epochs(run.config)), Run.start(run.config, interrupt, [run])
        return _planned(workspace, replace(plan, **changes(plan)), base, "the new comparison", interrupt)

    return move


def vary(key: str, place: int = 0, afresh: bool = False) -> Move:
    """Races a setting's usual values, as the first or the second that varies."""

    def changes(plan: Plan) -> dict[str, Any]:
        if not (setting := settings_by_key(plan.base).get(key)) or setting.field.fixed:
            raise InputError(f"These settings have no {key} to compare.")
        axis = Axis(key, rivals(setting, plan.base))
        others = [each for number, each in enumerate(plan.axes) if number != place and each.key != key]
        return {"axes": (*others[:place], axis, *others[place:]), "seeds": 1 if key == "seed" else plan.seeds}

    return _replan(changes, afresh)


def set_values(place: int, values: tuple[Any, ...]) -> Move:
    return _replan(
        lambda plan: {"axes": tuple(Axis(a.key, values) if n == place else a for n, a in enumerate(plan.axes))}
    )


def stop_varying(place: int) -> Move:
    return _replan(lambda plan: {"axes": plan.axes[:place] + plan.axes[place + 1 :]})


def set_plan(**values: Any) -> Move:
    return _replan(lambda plan: values)


def edit_base(command: Command) -> Move:
    """A change of the settings that all the varied runs share."""

    def move(workspace: Workspace, interrupt: Interrupt) -> Workspace:
        old = workspace.document.comparison
        if not (old and old.plan and old.base):
            return workspace
        changed = command(old.base, interrupt)
        if changed is old.base:
            return workspace
        # A varied parameter goes with the choice that it belongs to.
        axes = tuple(axis for axis in old.plan.axes if axis.setting in settings_by_key(changed.config))
        plan = replace(old.plan, base=changed.config, axes=axes)
        return _planned(workspace, plan, changed, change_title(old.base, changed), interrupt)

    return move


def restart() -> Move:
    def move(workspace: Workspace, interrupt: Interrupt) -> Workspace:
        old = workspace.document.comparison
        return (
            set_plan()(workspace, interrupt)
            if old and old.plan
            else workspace.showing(comparison=old and old.sought(0))
        )

    return move


def clear() -> Move:
    return lambda workspace, interrupt: workspace.edited("clearing the comparison", comparison=None)


def pin(*numbers: int) -> Move:
    """Adds these open runs as they are now, in place of any earlier pins of theirs."""

    def move(workspace: Workspace, interrupt: Interrupt) -> Workspace:
        document = workspace.document
        old = document.comparison or Comparison(None, None, ())
        pins = {each.name: each for each in old.pins}
        for cursor in (document.cursors[number] for number in numbers if number < len(document.cursors)):
            cursor.whole.problem.require_points()
            run = cursor.whole if cursor.whole.status == "diverged" else replace(cursor.whole, halt=None)
            pins[cursor.name] = Pin(cursor.name, run)
        _check_room(comparison := old.with_pins(tuple(pins.values())))
        return workspace.edited("the pin", comparison=comparison) if comparison.runs else workspace

    return move


def unpin(name: str) -> Move:
    def move(workspace: Workspace, interrupt: Interrupt) -> Workspace:
        if not (old := workspace.document.comparison):
            return workspace
        comparison = old.with_pins(tuple(each for each in old.pins if each.name != name))
        return workspace.edited(f"unpinning {name}", comparison=comparison if comparison.runs else None)

    return move


def open_run(number: int) -> Move:
    """Opens a compared run beside the others, at the epoch on view."""

    def move(workspace: Workspace, interrupt: Interrupt) -> Workspace:
        document, comparison = workspace.document, workspace.document.comparison
        if not comparison or number >= len(comparison.runs):
            return workspace
        run, entry = comparison.runs[number], lineup_of(comparison).entry_of(number)
        name = entry.name + f" · seed {run.config.seed}" * (len(entry.runs) > 1)
        for place, cursor in enumerate(document.cursors):
            if cursor.whole.latest is run.latest:
                return workspace.showing(current=place).with_playable(
                    PlaybackTarget.RUN, cursor.sought(comparison.position)
                )
        cursor = RunCursor(run, run, name).sought(comparison.position)
        # One that was only looked at makes way, so that clicking through the grid leaves no pile of runs.
        if any(document.cursor.whole is each for each in comparison.varied):
            return workspace.with_playable(PlaybackTarget.RUN, cursor)
        taken = {each.name for each in document.cursors}
        names = (name + f" ({count})" * (count > 1) for count in range(1, len(taken) + 2))
        return with_opened(workspace, replace(cursor, name=next(n for n in names if n not in taken)), f"opening {name}")

    return move
