"""The view state of the Compare page."""

from typing import Annotated, Literal, Self

from msgspec.structs import replace

from nnviz.analysis.compare.goal import Goal
from nnviz.analysis.document import Document, PlaybackTarget
from nnviz.analysis.view_state import PER_DATA, SAVED, ViewState, registered
from nnviz.training.history import COMMON_METRICS


@registered
class CompareState(ViewState, frozen=True):
    """How the user has chosen to see the comparison."""

    PAGE = "compare"
    against: Annotated[Literal["epoch", "step", "second"], SAVED] = "epoch"
    split: Annotated[Literal["train", "test"], SAVED] = "test"
    goal: Annotated[Goal | None, SAVED, PER_DATA] = None  # one that suits the data by default
    order: tuple[int, bool] | None = None  # the table's sorted column, and whether it descends
    heat_map: Annotated[bool, SAVED] = True  # in place of the bars, where two settings vary

    def playback_target(self, document: Document) -> PlaybackTarget:
        return PlaybackTarget.COMPARISON if document.comparison else PlaybackTarget.RUN

    def corrected(self) -> Self:
        return self if self.goal and self.goal.measure in COMMON_METRICS else replace(self, goal=None)
