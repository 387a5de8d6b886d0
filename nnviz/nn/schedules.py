"""Schedules: the share of the learning rate that is in force as training goes on."""

import math
from typing import Annotated, Literal

from nnviz.settings import About, Choice


class Schedule(Choice, frozen=True):
    """Lowers the learning rate over time."""

    def share(self, epoch: int, planned: int) -> float:
        """The share in force `epoch` epochs after the schedule began, with `planned` epochs in all."""
        raise NotImplementedError


class Constant(Schedule, frozen=True, tag="constant"):
    """The learning rate stays as it is."""

    title = "Constant"

    def share(self, epoch: int, planned: int) -> float:
        return 1.0


class Decay(Schedule, frozen=True):
    """A schedule whose pace follows its length T, so that it suits short and long runs alike."""

    epochs: Annotated[
        int | Literal["auto"],
        About(
            "Length T",
            "The epochs that the schedule spans: if automatic, up to the stopping epoch, or else 1,000.",
            1,
            10**9,
            stops=("auto", 50, 100, 200, 500, 1000, 2000, 5000, 10000),
        ),
    ] = "auto"

    def share(self, epoch: int, planned: int) -> float:
        return self.after(epoch, planned if self.epochs == "auto" else self.epochs)

    def after(self, epoch: int, length: int) -> float:
        raise NotImplementedError


class StepDecay(Decay, frozen=True, tag="step"):
    """Cuts the rate at regular intervals.

    η · factor^⌊stages · epoch / T⌋
    """

    title = "Step"

    factor: Annotated[
        float,
        About("Factor", "What each cut multiplies the rate by.", above=0, high=1, stops=(0.1, 0.2, 0.3, 0.5, 0.7, 0.9)),
    ] = 0.5
    stages: Annotated[
        int,
        About("Stages", "How many stretches the length is cut into.", 1, 1000, stops=(2, 3, 4, 5, 10, 20), more=True),
    ] = 4

    def after(self, epoch: int, length: int) -> float:
        return self.factor ** (self.stages * epoch // length)


class Exponential(Decay, frozen=True, tag="exponential"):
    """Shrinks the rate by the same factor every epoch.

    η · final^(epoch / T)
    """

    title = "Exponential"

    final: Annotated[
        float,
        About(
            "Final share",
            "The share of the rate left after T epochs.",
            above=0,
            high=1,
            stops=(0.001, 0.01, 0.05, 0.1, 0.3, 0.5),
        ),
    ] = 0.05

    def after(self, epoch: int, length: int) -> float:
        return math.pow(self.final, epoch / length)


class Cosine(Decay, frozen=True, tag="cosine"):
    """Eases the rate down to zero along half a cosine wave, and leaves it there.

    η · ½ (1 + cos(π epoch / T))
    """

    title = "Cosine"

    def after(self, epoch: int, length: int) -> float:
        return 0.5 * (1.0 + math.cos(math.pi * min(epoch / length, 1.0)))


class Linear(Decay, frozen=True, tag="linear"):
    """Lowers the rate to zero in a straight line, and leaves it there.

    η · (1 − epoch / T)
    """

    title = "Linear"

    def after(self, epoch: int, length: int) -> float:
        return max(1.0 - epoch / length, 0.0)
