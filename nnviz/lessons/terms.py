"""The little language of figures and claims: `train_loss[adam]@50 < 0.5 * train_loss[sgd]`. It is parsed, never run."""

import inspect
import math
import operator
import re
from dataclasses import dataclass, replace
from decimal import Decimal
from statistics import median
from typing import Any, Self

import numpy as np

from nnviz.analysis.document import Document, PlaybackTarget
from nnviz.analysis.figures import figure, percent
from nnviz.analysis.names import literal
from nnviz.errors import InputError
from nnviz.lessons.measures import OF_RACERS, OF_RUNS, Measure, Racer
from nnviz.training.metrics import computing
from nnviz.training.run import Run

_NUMBER = r"[-−]?(?:\d+\.?\d*|\.\d+)(?:e[-−]?\d{1,2})?%?"
_TERM = re.compile(r"([a-z_]+)(?:\(([^()]*)\))?(?:\[([^\[\]]+)\])?(?:@(\d{1,7}))?")
_FIGURE = re.compile(r"\{\{|\}\}|\{([^{}]*)\}")
# "~" is equality to the digits that are written.
RELATIONS = {"<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt, "=": operator.eq}


def _number(text: str) -> float:
    if not re.fullmatch(_NUMBER, text := text.strip()):
        raise InputError(f"{text!r} is not a number.")
    return float(text.replace("−", "-").rstrip("%")) / (100 if text.endswith("%") else 1)


def _as_of(run: Run, epoch: float) -> Run:
    return run if epoch >= run.position else run.as_of(run.at(int(epoch)))


@dataclass(frozen=True)
class Term:
    """One measurement in a claim or in a step's text, such as `train_loss[adam]@50`."""

    measure: Measure
    playback_target: PlaybackTarget
    arguments: tuple[float, ...]
    which: str
    epoch: int | None

    @classmethod
    def parse(cls, text: str, playback_target: PlaybackTarget) -> Self:
        family = OF_RACERS if playback_target == PlaybackTarget.RACE else OF_RUNS
        match = _TERM.fullmatch(text := text.strip())
        if not match or match[1] not in family:
            raise InputError(f"{text!r} is not a measure. Here they are: {', '.join(family)}.")
        arguments = tuple(map(_number, match[2].split(","))) if match[2] else ()
        wanted = list(inspect.signature(family[match[1]].take).parameters)[1:]
        if len(arguments) != len(wanted):
            raise InputError(f"{text!r} is written {match[1]}{f'''({', '.join(wanted)})''' * bool(wanted)}.")
        which, epoch = (match[3] or "").strip().lower(), int(match[4]) if match[4] else None
        return cls(family[match[1]], playback_target, arguments, which, epoch)

    def _choose(self, names: list[str]) -> int:
        """By its varied values, or as #1, #2 and so on."""
        known = {f"#{number + 1}": number for number in range(len(names))} | {name: n for n, name in enumerate(names)}
        if (which := self.which.replace(" ", "") or "#1" * (len(names) == 1)) not in known:
            raise InputError(f"Say which one in square brackets: one of {', '.join(known)}.")
        return known[which]

    def _runs_or_racers(self, document: Document) -> list[Any]:
        if self.playback_target == PlaybackTarget.RACE:
            race, last = document.race, min(document.race.position, math.inf if self.epoch is None else self.epoch)
            trail = list(race.trails.values())[self._choose(list(race.trails))]
            return [Racer(race.surface, trail.places[: int(last) + 1], trail.diverged and last >= len(trail.places))]
        runs, cursor = [document.cursor.now], document.cursor.now.position
        if self.playback_target == PlaybackTarget.COMPARISON:
            if not (comparison := document.comparison) or not (plan := comparison.plan):
                raise InputError("There is no comparison.")
            first = plan.seeds * self._choose([",".join(map(literal, each.values())) for each in plan.combinations()])
            runs, cursor = list(comparison.varied[first : first + plan.seeds]), comparison.position
        elif self.which:
            raise InputError("There is only one run, so it needs no square brackets.")
        if self.epoch is None:
            return [_as_of(run, cursor) for run in runs]
        return [
            _as_of(run if self.epoch > run.epoch else replace(run, halt=None), min(cursor, self.epoch)) for run in runs
        ]

    def value(self, document: Document) -> float:
        """Over several seeds, their median."""
        with computing(), np.errstate(all="ignore"):
            try:
                return float(
                    median(self.measure.take(each, *self.arguments) for each in self._runs_or_racers(document))
                )
            except IndexError:
                raise InputError("The numbers in its brackets name nothing in this network.") from None


@dataclass(frozen=True)
class Claim:
    """A comparison of a term with a number or with another term, which a run can confirm."""

    text: str
    left: Term
    relation: str
    factor: float
    right: Term | None
    tolerance: float

    @classmethod
    def parse(cls, text: str, playback_target: PlaybackTarget) -> Self:
        if len(parts := re.split(r"(<=|>=|<|>|=|~)", text)) != 3:
            raise InputError(f"{text!r} must have one of < <= > >= = ~, as in test_accuracy > 95%.")
        left = Term.parse(parts[0], playback_target)
        relation = parts[1]
        factor, _, right = parts[2].strip().rpartition("*")
        if re.fullmatch(_NUMBER, right) and not factor:
            if left.measure.written is percent and _number(right) > 1:
                raise InputError(f"A share runs from 0 to 1. Write {right}% for per cent.")
            last_place = Decimal(right.replace("−", "-").rstrip("%")).as_tuple().exponent
            tolerance = 10.0 ** int(last_place) / (200 if right.endswith("%") else 2)
            return cls(text, left, relation, _number(right), None, tolerance)
        if relation == "~":
            raise InputError(f"In {text!r}, ~ needs a number after it.")
        return cls(text, left, relation, _number(factor) if factor else 1.0, Term.parse(right, playback_target), 0.0)

    def judge(self, document: Document) -> tuple[bool, str]:
        """Whether it holds, and the values that decide it."""
        left, right = self.left.value(document), self.factor * (self.right.value(document) if self.right else 1)
        holds = abs(left - right) <= self.tolerance if self.relation == "~" else RELATIONS[self.relation](left, right)
        return holds, " against ".join(figure(each, 6) if each != math.inf else "never" for each in (left, right))


def filled(text: str, document: Document, playback_target: PlaybackTarget, lenient: bool = False) -> str:
    """With each {measure} as its value. If `lenient`, one that the user has taken away is a dash."""

    def written(match: re.Match[str]) -> str:
        if match[1] is None:
            return match[0][0]
        try:
            term = Term.parse(match[1], playback_target)
            return term.measure.written(term.value(document))
        except InputError as error:
            if lenient:
                return "–"
            raise InputError(f"{match[0]}: {error} For a plain brace, write two.") from None

    return _FIGURE.sub(written, text)
