"""One frame's worth of numbers: the answers to the requests of the views that are visible, and nothing else."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from time import perf_counter
from typing import Any, ClassVar, Generic, TypeVar

from msgspec import Struct

from nnviz.analysis.diagnoses import Diagnosis, diagnose
from nnviz.analysis.document import Document
from nnviz.analysis.edges import Parameter
from nnviz.analysis.fields import Neuron, affordable_cells
from nnviz.analysis.view_state import SharedState, ViewStates
from nnviz.data.source import FEW_CLASSES
from nnviz.training.checkpoint import Checkpoint
from nnviz.training.metrics import Interrupt, computing, never
from nnviz.training.run import Run

T = TypeVar("T")
RETHINK_SECONDS = 1.0  # between diagnoses while training, so that they do not flicker


class Request(Struct, Generic[T], frozen=True):
    """Numbers that a view asks for. Its answer is kept while the request is equal and the run is at the same moment."""

    is_cached: ClassVar[bool] = True  # False if it depends on more than that moment, and judges for itself what holds.
    is_exact: ClassVar[bool] = False  # True if more time would not improve the answer.
    needs_points: ClassVar[bool] = True

    def compute(self, maker: "FrameMaker", earlier: T | None) -> T | None:
        """Runs on the worker. `earlier` is the last frame's answer of this type; if it is cached, of the same run."""
        raise NotImplementedError

    def is_unfinished(self, answer: T) -> bool:
        """Whether more frames would fill the answer in."""
        return False


Requests = Iterable[Request[Any]]


@dataclass(frozen=True, eq=False)
class Frame:
    """What the views draw. `frame[MapRequest]` is the map, or None if no view asked for it or there can be none."""

    document: Document
    views: ViewStates
    requests: frozenset[Request[Any]]  # at most one of each type
    fine: bool  # It took longer: its pictures are sharp, and its metrics are of this very step.
    answers: dict[type, Any] = field(default_factory=dict)
    sharp: set[type] = field(default_factory=set)  # the answers that are as good as they can be

    def __getitem__(self, kind: type[Request[T]]) -> T | None:
        return self.answers.get(kind)

    @property
    def run(self) -> Run:
        """The open run, at the moment on view."""
        return self.document.cursor.now

    @property
    def lit_class(self) -> int | None:
        """The class to light up. The data may have changed since it was pointed at."""
        lit, classes = self.views[SharedState].lit_class, len(self.run.problem.data.classes)
        return lit if lit is not None and classes > max(lit, FEW_CLASSES) else None

    @property
    def unfinished(self) -> bool:
        return any((answer := self[type(each)]) is not None and each.is_unfinished(answer) for each in self.requests)

    @property
    def diagnoses(self) -> list[Diagnosis]:
        return answer[1] if (answer := self[DiagnosisRequest]) else []

    @property
    def diagnosis(self) -> Diagnosis | None:
        """The one to show."""
        return next((each for each in self.diagnoses if each.kind not in self.views[SharedState].dismissed), None)


class FrameMaker:
    """Answers a frame's requests, and holds what they need to compute."""

    def __init__(self, frame: Frame, before: Frame | None = None, interrupt: Interrupt = never) -> None:
        self._frame, self._before, self.interrupt = frame, before, interrupt
        self.document, self.run, self.problem, self.fine = frame.document, frame.run, frame.run.problem, frame.fine
        self.shown = before if before and before.run.problem.origin is self.problem.origin else None  # of this run

    def make(self) -> Frame:
        with computing():
            for request in self._frame.requests:
                self.answer_to(type(request))
        return self._frame

    def answer_to(self, kind: type[Request[T]]) -> T | None:
        """One request can build on another that is in the same frame."""
        for request in self._frame.requests:
            if type(request) is kind and kind not in self._frame.answers:
                self._frame.answers[kind] = self._kept_or_computed(request)
        return self._frame[kind]

    def _kept_or_computed(self, request: Request[T]) -> T | None:
        """What still holds is kept, so a sharp picture does not blur as the pointer moves."""
        kind, shown, sharp = type(request), self.shown, self._frame.sharp
        if not request.is_cached:
            return request.compute(self, self._before[kind] if self._before else None)
        if self.problem.empty and request.needs_points:
            return None
        earlier = shown[kind] if shown else None
        is_same = shown and request in shown.requests and shown.run.latest is self.run.latest
        if shown and is_same and earlier is not None and (kind in shown.sharp or not self.fine):
            sharp |= shown.sharp & {kind}
            return earlier
        if self.fine or request.is_exact:
            sharp.add(kind)
        return request.compute(self, earlier)

    @property
    def can_measure(self) -> bool:
        """Whether there is time to push all the points through the network."""
        return self.fine or self.problem.data.size <= affordable_cells(self.problem.network, 0.001)

    def moment(self, without: Neuron | None) -> Checkpoint:
        """The moment on view. Nothing listens to the hidden neuron that it is `without`."""
        network, latest = self.problem.network, self.run.latest
        if not without or not without.is_hidden(network):
            return latest
        parameters = latest.parameters.copy()
        for listener in range(network.widths[without.layer + 1]):
            parameters[Parameter(Neuron(without.layer + 1, listener), without.index).index(network)] = 0.0
        return replace(latest, parameters=parameters)


class DiagnosisRequest(Request[tuple[float, list[Diagnosis]]], frozen=True):
    """Asks what is wrong with the open run. The answer also says when that was worked out."""

    filming: bool = False
    is_cached = False

    def compute(
        self, maker: FrameMaker, earlier: tuple[float, list[Diagnosis]] | None
    ) -> tuple[float, list[Diagnosis]]:
        now, shown, run = perf_counter(), maker.shown, maker.run
        if earlier and shown and shown.run.halt == run.halt and shown.document.current == maker.document.current:
            settled = shown.fine and shown.run.latest is run.latest
            if settled or ((self.filming or not maker.fine) and now - earlier[0] < RETHINK_SECONDS):
                return earlier
        return now, diagnose(run)
