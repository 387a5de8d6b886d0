"""The actions on a test surface."""

import math
from dataclasses import dataclass
from typing import Any

from nnviz.app.action import Action, Context
from nnviz.app.state import State
from nnviz.app.undo import Gesture
from nnviz.errors import InputError
from nnviz.training.metrics import Interrupt
from nnviz.training.race import Race

FARTHEST_START = 1000


@dataclass(frozen=True)
class RaceEdit(Action):
    """An action that turns the race into the next."""

    def applied_to(self, race: Race, interrupt: Interrupt) -> Race:
        raise NotImplementedError

    def apply(self, state: State, context: Context) -> State:
        old, new = state.document.race, context.compute(self.applied_to, state.document.race)
        state = state.edited("the change of the race", Gesture(type(self).__name__, context.time), race=new)
        restarts = old.reached and not new.reached
        return state.remarking("The race restarts from step 0. Undo brings it back.") if restarts else state


@dataclass(frozen=True)
class ChooseSurface(RaceEdit):
    """Starts the same racers on another surface."""

    name: str

    def applied_to(self, race: Race, interrupt: Interrupt) -> Race:
        return Race.on(self.name, list(race.trails))


@dataclass(frozen=True)
class StartAt(RaceEdit):
    """Restarts the race from a place. A coordinate that is not given stays."""

    x: Any = None
    y: Any = None

    def applied_to(self, race: Race, interrupt: Interrupt) -> Race:
        start = (race.start[0] if self.x is None else self.x, race.start[1] if self.y is None else self.y)
        for value in start:
            if isinstance(value, str) or not abs(value) <= FARTHEST_START:
                raise InputError(f"The start must be a number from −1,000 to 1,000, not {value!r}.")
        return race.from_start((float(start[0]), float(start[1])))


@dataclass(frozen=True)
class EnterRacer(RaceEdit):
    """Lets an optimizer take part, or takes it out."""

    racer: str
    racing: bool

    def applied_to(self, race: Race, interrupt: Interrupt) -> Race:
        return race.with_racer(self.racer, self.racing)


@dataclass(frozen=True)
class SetRacersRate(RaceEdit):
    """Sets an optimizer's learning rate to what was typed."""

    racer: str
    rate: Any

    def applied_to(self, race: Race, interrupt: Interrupt) -> Race:
        if isinstance(self.rate, str) or not 0 < self.rate < math.inf:
            raise InputError(f"A learning rate must be a number above 0, not {self.rate!r}.")
        return race.with_racer(self.racer, True, float(self.rate))
