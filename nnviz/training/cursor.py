"""A run, and the moment of it that is on view."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

from nnviz.training.history import History
from nnviz.training.metrics import Interrupt, never
from nnviz.training.playable import replayed
from nnviz.training.run import Run, train_on


@dataclass(frozen=True, eq=False)
class RunCursor:
    """An open run, and the moment of it that is on view."""

    whole: Run
    now: Run  # the whole, or an exact earlier state of it
    name: str = "Run 1"
    parent: tuple[str, float] | None = None  # the run that a fork came from, and the epoch
    faint: History | None = None  # of the run that it replaced or was forked from
    hidden: frozenset[str] = frozenset()  # the controls that its link hides
    goal: int | None = None  # an epoch that was sought, and that a replay has yet to reach

    @classmethod
    def of(cls, run: Run) -> Self:
        return cls(run, run)

    def holding(self, run: Run) -> Self:
        return replace(self, whole=run, now=run, goal=None)

    @property
    def in_past(self) -> bool:
        return self.now is not self.whole

    @property
    def position(self) -> float:
        return self.now.position if self.goal is None else self.goal

    @property
    def reached(self) -> float:
        return self.whole.position

    def sought(self, epoch: float) -> Self:
        return self.holding(self.whole) if epoch >= self.reached else replace(self, goal=max(int(epoch), 0))

    def settled(self, deadline: float, interrupt: Interrupt) -> Self:
        """Replays towards the goal. What the deadline leaves on view is exact too, for an earlier epoch."""
        if self.goal is None:
            return self
        start = self.whole.stored(self.goal)
        if start.step < self.now.latest.step and self.now.position <= self.goal:
            start = self.now.latest
        moment, _ = self.whole.replay(start, self.goal, deadline=deadline, interrupt=interrupt)
        return replace(self, now=self.whole.as_of(moment), goal=None if moment.epoch == self.goal else self.goal)

    def advanced(self, epochs: float, deadline: float, interrupt: Interrupt) -> Self:
        cursor = self.settled(math.inf, interrupt)
        if cursor.in_past:
            return replace(cursor.sought(replayed(cursor, epochs)).settled(deadline, interrupt), goal=None)
        return cursor.holding(cursor.whole.trained(epochs, deadline=deadline, interrupt=interrupt))

    def played(self, epochs: int, report: Callable[[int], None] | None = None) -> Self:
        """On by exactly so many epochs, unless it halts."""
        if not epochs:
            return self
        if (last := self.now.epoch + epochs) <= self.whole.epoch:
            return self.sought(last).settled(math.inf, never)
        return self.holding(train_on(self.whole, last - self.whole.epoch, report))

    def stepped(self, interrupt: Interrupt) -> Self:
        """On by one batch."""
        cursor = self.settled(math.inf, interrupt)
        if not cursor.in_past:
            return cursor.holding(cursor.whole.trained(steps=1, interrupt=interrupt))
        now = cursor.now.latest
        moment, _ = cursor.whole.replay(now, now.epoch + 1, now.step + 1, interrupt=interrupt)
        return replace(cursor, now=cursor.whole.as_of(moment))
