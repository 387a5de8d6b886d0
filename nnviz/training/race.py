"""The network's own optimizers, racing down a test surface."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from time import perf_counter
from typing import Self

import numpy as np

from nnviz.arrays import Floats, read_only
from nnviz.errors import InputError
from nnviz.nn.newton import Newton
from nnviz.nn.optimizers import Optimizer
from nnviz.nn.surfaces import SURFACES, TestSurface
from nnviz.training.metrics import Interrupt, never
from nnviz.training.playable import replayed

USUAL = ("sgd", "momentum", "rmsprop", "adam")
RACERS: dict[str, Optimizer] = {name: Optimizer.family()[name]() for name in (*USUAL, *Optimizer.family())}
RACERS["pure_newton"] = Newton(damped=False)
FIRST_LENGTH, MAX_STEPS = 500, 16_000
FAR = 1e6  # a racer this far out has diverged


def racer_title(name: str) -> str:
    return "Pure Newton" if name == "pure_newton" else RACERS[name].title


class _Standing:
    """An optimizer's objective: a place on a surface."""

    def __init__(self, surface: TestSurface, place: Floats) -> None:
        self.surface, self.parameters, self.gradient = surface, place.copy(), np.zeros_like(place)
        self.interrupt: Interrupt = never

    def loss(self, parameters: Floats) -> float:
        return float(self.surface.height(*parameters))

    def hessian(self, gauss_newton: bool = False) -> Floats:
        return np.array(self.surface.hessian(*self.parameters), float)

    def blocks(self) -> Sequence[int]:
        return 0, 1, 2


@dataclass(frozen=True, eq=False)
class Trail:
    """The path of one optimizer across a test surface, step by step."""

    states: Floats  # per step: the place, and then the optimizer's state
    diverged: bool = False

    @property
    def places(self) -> Floats:
        return self.states[:, 0]

    def extended(self, surface: TestSurface, optimizer: Optimizer, rate: float, last: int) -> "Trail":
        if self.diverged or last < len(self.states):
            return self
        at, state, change = _Standing(surface, self.places[-1]), self.states[-1, 1:].copy(), np.empty(2)
        states = np.concatenate([self.states, np.empty((last + 1 - len(self.states), *self.states.shape[1:]))])
        with np.errstate(all="ignore"):
            for step in range(len(self.states), last + 1):
                at.gradient[:] = surface.gradient(*at.parameters.tolist())
                optimizer.step(at, list(state), rate, step, change)
                at.parameters += change
                if not all(abs(value) < FAR for value in at.parameters.tolist()):
                    return Trail(read_only(states[:step]), diverged=True)
                states[step, 0], states[step, 1:] = at.parameters, state
        return Trail(read_only(states))


@dataclass(frozen=True, eq=False)
class Race:
    """Several optimizers that descend one test surface from the same start."""

    name: str  # of the surface
    start: tuple[float, float]
    rates: Mapping[str, float]
    trails: Mapping[str, Trail]  # of those that take part
    position: int = 0
    reached: int = 0
    length: int = FIRST_LENGTH  # the step at which it pauses next

    @classmethod
    def on(cls, name: str = "rosenbrock", racers: Sequence[str] = USUAL) -> Self:
        surface = SURFACES[name]
        race = cls(name, surface.start, {racer: surface.rates.get(racer, 0.01) for racer in RACERS}, {})
        return replace(race, trails={racer: race._trail(racer) for racer in racers})

    @property
    def surface(self) -> TestSurface:
        return SURFACES[self.name]

    @property
    def finished(self) -> bool:
        return self.position >= self.length

    def _trail(self, racer: str) -> Trail:
        optimizer = RACERS[racer]
        states = np.zeros((1, 1 + len(optimizer.state_names), 2))
        states[0, 0] = self.start
        return Trail(states).extended(self.surface, optimizer, self.rates[racer], self.reached)

    def from_start(self, start: tuple[float, float]) -> Self:
        race = replace(self, start=start, position=0, reached=0, length=FIRST_LENGTH)
        return replace(race, trails={racer: race._trail(racer) for racer in self.trails})

    def with_racer(self, racer: str, racing: bool, rate: float | None = None) -> Self:
        """One that joins, or whose rate changes, runs again from the start to where the others are."""
        race = replace(self, rates={**self.rates, racer: rate or self.rates[racer]})
        trails = {name: trail for name, trail in self.trails.items() if name != racer}
        trails |= {racer: race._trail(racer)} if racing else {}
        return replace(race, trails={name: trails[name] for name in RACERS if name in trails})

    def run_for(self, steps: int) -> Self:
        """On from the step on view."""
        if not self.position <= (last := self.position + steps) <= MAX_STEPS:
            raise InputError(f"A race on a test surface takes 0 to {MAX_STEPS:,} steps, not {last:,}.")
        if last <= self.reached:
            return self.sought(last)
        return replace(self, position=self.reached, length=last).advanced(math.inf, math.inf)

    def sought(self, epoch: float) -> Self:
        return replace(self, position=int(min(max(epoch, 0), self.reached)))

    def advanced(self, epochs: float, deadline: float, interrupt: Interrupt = never) -> Self:
        if self.position < self.reached:
            return self.sought(replayed(self, epochs))
        length = self.length if self.reached < self.length else min(2 * self.length, MAX_STEPS)
        last, reached, trails = min(self.reached + epochs, length), self.reached, self.trails
        while reached < last:
            reached = int(min(reached + 10, last))
            trails = {
                name: trail.extended(self.surface, RACERS[name], self.rates[name], reached)
                for name, trail in trails.items()
            }
            if perf_counter() >= deadline:
                break
        return replace(self, trails=trails, position=reached, reached=reached, length=length)
