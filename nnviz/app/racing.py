"""Moves on a test surface."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from nnviz.app.moves import Move
from nnviz.app.state import Workspace
from nnviz.errors import InputError
from nnviz.training.metrics import Interrupt
from nnviz.training.race import Race

FARTHEST_START = 1000


def _changed(change: Callable[[Race], Race]) -> Move:
    def move(workspace: Workspace, interrupt: Interrupt) -> Workspace:
        edited = workspace.edited("the change of the race", race=change(workspace.document.race))
        restarts = workspace.document.race.reached and not edited.document.race.reached
        return replace(edited, remark="The race restarts from step 0. Undo brings it back.") if restarts else edited

    return move


def choose_surface(name: str) -> Move:
    return _changed(lambda race: Race.on(name, list(race.trails)))


def restart() -> Move:
    return _changed(lambda race: race.from_start(race.start))


def start_at(x: Any = None, y: Any = None) -> Move:
    """A coordinate that is not given stays."""

    def change(race: Race) -> Race:
        start = (race.start[0] if x is None else x, race.start[1] if y is None else y)
        for value in start:
            if isinstance(value, str) or not abs(value) <= FARTHEST_START:
                raise InputError(f"The start must be a number from −1,000 to 1,000, not {value!r}.")
        return race.from_start((float(start[0]), float(start[1])))

    return _changed(change)


def enter(racer: str, racing: bool) -> Move:
    return _changed(lambda race: race.with_racer(racer, racing))


def set_rate(racer: str, rate: Any) -> Move:
    def change(race: Race) -> Race:
        if isinstance(rate, str) or not 0 < rate < math.inf:
            raise InputError(f"A learning rate must be a number above 0, not {rate!r}.")
        return race.with_racer(racer, True, float(rate))

    return _changed(change)
