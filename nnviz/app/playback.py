"""The actions of the transport, and those that change only what is looked at."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from nnviz.analysis.document import PlaybackTarget
from nnviz.analysis.view_state import POINTED, has_trait
from nnviz.app.action import Action, Context
from nnviz.app.notices import paused_if_due
from nnviz.app.pace import SPEEDS
from nnviz.app.state import Notice, Playback, State
from nnviz.training.metrics import Interrupt
from nnviz.training.playable import Playable


@dataclass(frozen=True)
class Play(Action):
    """Starts playing."""

    def apply(self, state: State, context: Context) -> State:
        return replace(state, playback=Playback.PLAYING)


@dataclass(frozen=True)
class Pause(Action):
    """Stops at the moment on view."""

    clears_notice = False
    continuous = True

    def apply(self, state: State, context: Context) -> State:
        return state.paused()


@dataclass(frozen=True)
class SetSpeed(Action):
    """Sets how many epochs are played in a second."""

    speed: float
    clears_notice = False
    continuous = True

    def apply(self, state: State, context: Context) -> State:
        return replace(state, speed=self.speed)


@dataclass(frozen=True)
class ShiftSpeed(Action):
    """Goes to the next of the usual speeds."""

    faster: bool
    clears_notice = False

    def apply(self, state: State, context: Context) -> State:
        speeds = SPEEDS if self.faster else SPEEDS[::-1]
        beyond = (speed for speed in speeds if (speed > state.speed if self.faster else speed < state.speed))
        return replace(state, speed=next(beyond, speeds[-1]))


@dataclass(frozen=True)
class Seek(Action):
    """Goes to the nearest epoch that there is. The frames that follow replay the run up to it."""

    epoch: float
    held: bool = False  # the pointer is still on the timeline
    continuous = True

    def apply(self, state: State, context: Context) -> State:
        playback = Playback.SCRUBBING if self.held else Playback.PAUSED
        return replace(state.with_playable(state.playable.sought(self.epoch)), playback=playback)


@dataclass(frozen=True)
class StepBack(Action):
    """Goes back one epoch."""

    continuous = True

    def apply(self, state: State, context: Context) -> State:
        return Seek(math.ceil(state.playable.position) - 1).apply(state, context)


def _one_epoch_on(playable: Playable, interrupt: Interrupt) -> Playable:
    return playable.advanced(1, math.inf, interrupt)


@dataclass(frozen=True)
class StepEpoch(Action):
    """Plays one epoch."""

    def apply(self, state: State, context: Context) -> State:
        return paused_if_due(state.paused().with_playable(context.compute(_one_epoch_on, state.playable)))


@dataclass(frozen=True)
class StepBatch(Action):
    """Takes one step of the open run, on one batch."""

    def apply(self, state: State, context: Context) -> State:
        if state.playback_target is not PlaybackTarget.RUN:
            return state
        state = state.paused().with_playable(context.compute(state.document.cursor.stepped))
        return paused_if_due(state) if state.run.halt else state


@dataclass(frozen=True)
class ShowPage(Action):
    """Turns to a page."""

    page: str
    clears_notice = False

    def apply(self, state: State, context: Context) -> State:
        return state.on_page(self.page)


@dataclass(frozen=True)
class SetView(Action):
    """Changes fields of the view states."""

    changes: Mapping[str, Any]
    clears_notice = False
    continuous = True

    @property
    def jumps_queue(self) -> bool:
        """What the pointer is on means nothing to any other action."""
        return all(has_trait(name, POINTED) for name in self.changes)

    def apply(self, state: State, context: Context) -> State:
        return state.viewing(**self.changes)


@dataclass(frozen=True)
class Notify(Action):
    """Shows a notice, or takes away the one on show."""

    notice: Notice | None
    jumps_queue = True

    def apply(self, state: State, context: Context) -> State:
        return replace(state, notice=self.notice)


@dataclass(frozen=True)
class EndGesture(Action):
    """Ends a series of continuous actions, so that the controls catch up."""

    clears_notice = False

    def apply(self, state: State, context: Context) -> State:
        return state
