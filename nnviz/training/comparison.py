"""Several runs on one clock."""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from time import perf_counter
from typing import Self

from nnviz.training.metrics import Interrupt, never
from nnviz.training.plan import MAX_RUN_EPOCHS, Plan
from nnviz.training.playable import replayed
from nnviz.training.progress import CHECKPOINT_BYTES
from nnviz.training.run import Run, trained_together
from nnviz.training.stack import stack_key, stack_room

# Each turn costs every run some bookkeeping, so many runs get longer turns, and fewer frames.
FLUID_RUNS, SECONDS_PER_RUN = 16, 0.001


@dataclass(frozen=True, eq=False)
class Pin:
    """A copy of a run from elsewhere, which trains on with the others."""

    name: str
    run: Run


@dataclass(frozen=True, eq=False)
class Comparison:
    """Several runs that train side by side, and the epoch of them that is on view."""

    plan: Plan | None
    base: Run | None  # has the plan's base settings, for the window to show and change
    varied: tuple[Run, ...]  # as the plan lists them
    pins: tuple[Pin, ...] = ()
    position: int = 0
    reached: int = 0  # every run has come this far or ended, but for a newly pinned one
    length: int = 0  # the epoch at which it pauses next
    budget: int = CHECKPOINT_BYTES  # for all the runs' checkpoints
    pace: float = math.inf  # the seconds that the last epoch of all the runs took

    @classmethod
    def of(
        cls,
        plan: Plan,
        base: Run | None = None,
        pins: tuple[Pin, ...] = (),
        interrupt: Interrupt = never,
        budget: int = CHECKPOINT_BYTES,
    ) -> Self:
        return cls(plan, base, tuple(plan.start(interrupt)), pins, length=plan.epochs, budget=budget)

    @property
    def runs(self) -> tuple[Run, ...]:
        return (*self.varied, *(pin.run for pin in self.pins))

    def with_pins(self, pins: tuple[Pin, ...]) -> Self:
        if self.plan:
            return replace(self, pins=pins)
        longest = max((pin.run.epoch for pin in pins), default=0)
        return replace(self, pins=pins, position=longest, reached=longest, length=longest)

    def has_ended(self, run: Run) -> bool:
        """By diverging, or by a stopping rule of its own. At the planned length a run can go on."""
        return run.halt is not None and (run.halt != "epoch" or bool(self.plan and run.epoch < self.plan.epochs))

    @property
    def exhausted(self) -> bool:
        runs = self.runs
        return all(map(self.has_ended, runs)) or self.reached >= MAX_RUN_EPOCHS // len(runs)

    @property
    def finished(self) -> bool:
        return self.position >= self.length or (self.position == self.reached and self.exhausted)

    def sought(self, epoch: float) -> Self:
        return replace(self, position=int(min(max(epoch, 0), self.reached)))

    def advanced(self, epochs: float, deadline: float, interrupt: Interrupt = never) -> Self:
        if self.position < self.reached:
            return self.sought(replayed(self, epochs))
        if self.exhausted:
            return self
        length = self.length if self.reached < self.length else max(2 * self.length, 300)
        comparison = replace(self, length=min(length, MAX_RUN_EPOCHS // len(self.runs)))
        last, start = min(self.reached + epochs, comparison.length), perf_counter()
        # All runs get the same number of epochs, so that has to be chosen in advance.
        seconds = max(deadline - start, min(SECONDS_PER_RUN * (len(self.runs) - FLUID_RUNS), 0.1))
        fitting = seconds / self.pace if math.isfinite(deadline) else math.inf
        goal = int(min(last, self.reached + max(fitting, 1)))
        comparison = comparison._trained_to(goal, start + seconds if goal == self.reached + 1 else math.inf, interrupt)
        gained = comparison.reached - self.reached
        return replace(comparison, pace=(perf_counter() - start) / gained if gained else math.inf)

    def completed(self, report: Callable[[int], None] | None = None) -> Self:
        """Trained to its length. `report` is told the epoch a few times a second."""
        comparison = self
        while not comparison.finished:
            comparison = comparison.advanced(math.inf, perf_counter() + 0.3 if report else math.inf)
            if report:
                report(comparison.position)
        return comparison

    def _trained_to(self, goal: int, deadline: float, interrupt: Interrupt) -> Self:
        runs, budget = list(self.runs), self.budget // len(self.runs)
        for stack in self._stacks(goal):
            members = [runs[number] for number in stack]
            # Only a run that is far behind, such as a newly pinned one, needs to be stopped on its way.
            behind = members[0].epoch < self.reached
            limit = min(deadline, perf_counter() + 0.02) if behind else math.inf
            trained = trained_together(members, goal - members[0].epoch, math.inf, limit, interrupt, budget)
            for number, run in zip(stack, trained, strict=True):
                runs[number] = run
            if perf_counter() >= deadline:
                break
        going = [run.epoch for run in runs if not self.has_ended(run)]
        ends = [run.epoch + (run.halt == "diverged") for run in runs]
        reached = max(self.reached, min(goal, min(going) if going else max(ends)))
        pins = tuple(Pin(pin.name, run) for pin, run in zip(self.pins, runs[len(self.varied) :], strict=True))
        return replace(self, varied=tuple(runs[: len(self.varied)]), pins=pins, position=reached, reached=reached)

    def _stacks(self, goal: int) -> list[list[int]]:
        """The numbers of the runs that are short of the goal, in stacks of even size."""
        stackable: dict[Hashable, list[int]] = {}
        runs = self.runs
        for number, run in enumerate(runs):
            if run.epoch < goal and not self.has_ended(run):
                stackable.setdefault(stack_key(run.latest), []).append(number)
        stacks = []
        for numbers in stackable.values():
            first = runs[numbers[0]]
            count = math.ceil(len(numbers) / stack_room(first.latest))
            stacks += [numbers[start::count] for start in range(count)]
        return stacks
