"""The actions of the Compare page. A new plan starts all its runs afresh, and plays."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from nnviz.analysis.compare.entries import lineup_of
from nnviz.analysis.document import PlaybackTarget
from nnviz.analysis.names import settings_by_key
from nnviz.app.action import Action, Composite, Context
from nnviz.app.planning import check_room, with_plan
from nnviz.app.playback import Pause, Play, ShowPage
from nnviz.app.runs import with_opened
from nnviz.app.state import Playback, State
from nnviz.errors import InputError
from nnviz.pages.compare.compute.rivals import rivals
from nnviz.training.comparison import Comparison, Pin
from nnviz.training.cursor import RunCursor
from nnviz.training.metrics import Interrupt
from nnviz.training.plan import Axis, Plan, default_epochs
from nnviz.training.run import Run


def _start_like(run: Run, interrupt: Interrupt) -> Run:
    return Run.start(run.config, interrupt, [run])


@dataclass(frozen=True)
class Replan(Action):
    """Changes the plan. Where there is none yet, it begins with the open run's settings."""

    def changes(self, plan: Plan) -> Mapping[str, Any]:
        return {}

    @property
    def afresh(self) -> bool:
        return False

    def apply(self, state: State, context: Context) -> State:
        old = state.document.comparison
        if old and old.plan and old.base and not self.afresh:
            plan, base = old.plan, old.base
        else:
            run = context.compute(state.document.cursor.settled, float("inf")).now
            plan, base = Plan(run.config, epochs=default_epochs(run.config)), context.compute(_start_like, run)
        return with_plan(state, context, replace(plan, **self.changes(plan)), base, "the new comparison")


@dataclass(frozen=True)
class Vary(Replan):
    """Races a setting's usual values, as the first or the second that varies."""

    key: str
    place: int = 0
    afresh: bool = False  # from the open run's settings, whatever the comparison has

    def changes(self, plan: Plan) -> Mapping[str, Any]:
        if not (setting := settings_by_key(plan.base).get(self.key)) or setting.field.fixed:
            raise InputError(f"These settings have no {self.key} to compare.")
        others = [axis for number, axis in enumerate(plan.axes) if number != self.place and axis.key != self.key]
        axes = (*others[: self.place], Axis(self.key, rivals(setting, plan.base)), *others[self.place :])
        return {"axes": axes, "seeds": 1 if self.key == "seed" else plan.seeds}


@dataclass(frozen=True)
class SetValues(Replan):
    """Sets the values that a varied setting takes."""

    place: int
    values: tuple[Any, ...]

    def changes(self, plan: Plan) -> Mapping[str, Any]:
        return {"axes": tuple(Axis(a.key, self.values) if n == self.place else a for n, a in enumerate(plan.axes))}


@dataclass(frozen=True)
class StopVarying(Replan):
    """Gives all the runs the same value of a setting again."""

    place: int

    def changes(self, plan: Plan) -> Mapping[str, Any]:
        return {"axes": plan.axes[: self.place] + plan.axes[self.place + 1 :]}


@dataclass(frozen=True)
class SetPlan(Replan):
    """Sets the plan's `seeds` or `epochs`."""

    values: Mapping[str, Any]

    def changes(self, plan: Plan) -> Mapping[str, Any]:
        return self.values


@dataclass(frozen=True)
class CompareSetting(Composite):
    """Races a setting's usual values: beside the comparison's other settings if it is on view, or the open run's."""

    key: str

    def parts(self, state: State) -> Iterable[Action]:
        afresh = state.playback_target is not PlaybackTarget.COMPARISON
        return ShowPage("compare"), Vary(self.key, afresh=afresh), Play()


@dataclass(frozen=True)
class PlayOrPause(Composite):
    """What the Play button does. On an empty Compare page it races the optimizers."""

    def parts(self, state: State) -> Iterable[Action]:
        if state.playback is Playback.PLAYING:
            return [Pause()]
        is_empty = state.views.page == "compare" and not state.document.comparison
        return [CompareSetting("training.optimizer") if is_empty else Play()]


@dataclass(frozen=True)
class RestartComparison(Replan):
    """Goes back to epoch 0. Pinned runs alone are only rewound."""

    def apply(self, state: State, context: Context) -> State:
        old = state.document.comparison
        return super().apply(state, context) if old and old.plan else state.showing(comparison=old and old.sought(0))


@dataclass(frozen=True)
class ClearComparison(Action):
    """Empties the page."""

    def apply(self, state: State, context: Context) -> State:
        return state.edited("clearing the comparison", comparison=None) if state.document.comparison else state


@dataclass(frozen=True)
class PinRuns(Action):
    """Adds these open runs as they are now, in place of any earlier pins of theirs."""

    names: tuple[str, ...]

    def apply(self, state: State, context: Context) -> State:
        old = state.document.comparison or Comparison(None, None, ())
        pins = {pin.name: pin for pin in old.pins}
        for cursor in (each for each in state.document.cursors if each.name in self.names):
            (run := cursor.whole).problem.require_points()
            pins[cursor.name] = Pin(cursor.name, run if run.status == "diverged" else replace(run, halt=None))
        check_room(comparison := old.with_pins(tuple(pins.values())))
        return state.edited("the pin", comparison=comparison).on_page("compare") if comparison.runs else state


@dataclass(frozen=True)
class Unpin(Action):
    """Takes a pinned run out of the comparison."""

    name: str

    def apply(self, state: State, context: Context) -> State:
        if not (old := state.document.comparison):
            return state
        comparison = old.with_pins(tuple(pin for pin in old.pins if pin.name != self.name))
        return state.edited(f"unpinning {self.name}", comparison=comparison if comparison.runs else None)


@dataclass(frozen=True)
class OpenComparedRun(Action):
    """Opens a compared run on the Train page, at the epoch on view."""

    number: int

    def apply(self, state: State, context: Context) -> State:
        document, comparison = state.document, state.document.comparison
        if not comparison or self.number >= len(comparison.runs):
            return state
        state, run = state.on_page("train"), comparison.runs[self.number]
        entry = lineup_of(comparison).entry_of(self.number)
        for place, cursor in enumerate(document.cursors):
            if cursor.whole.latest is run.latest:
                return state.showing(current=place).with_playable(cursor.sought(comparison.position))
        # One that was only looked at makes way, so that clicking through the grid leaves no pile of runs.
        makes_way = document.cursor.whole in comparison.varied
        taken = {cursor.name for cursor in document.cursors if not (makes_way and cursor is document.cursor)}
        name = entry.name + f" · seed {run.config.seed}" * (len(entry.runs) > 1)
        names = (f"{name} ({count})" if count > 1 else name for count in range(1, len(taken) + 2))
        cursor = RunCursor(run, run, next(each for each in names if each not in taken)).sought(comparison.position)
        return state.with_playable(cursor) if makes_way else with_opened(state, cursor, f"opening {name}")
