"""The view state of the Landscape page."""

from typing import Annotated, Literal

from nnviz.analysis.document import Document, PlaybackTarget
from nnviz.analysis.view_state import POINTED, SAVED, Index, ViewState, registered


@registered
class LandscapeState(ViewState, frozen=True):
    """Which loss landscape the user has chosen to see, and in what form."""

    PAGE = "landscape"
    landscape: Annotated[Literal["surface", "weights", "paths"], SAVED] = "surface"
    land_in_3d: Annotated[bool, SAVED] = False
    land_weights: Annotated[tuple[Index, Index], SAVED] = (0, 1)
    arrows: Annotated[bool, SAVED] = True
    spot: Annotated[tuple[float, float] | None, POINTED] = None  # the place whose network is shown

    def playback_target(self, document: Document) -> PlaybackTarget:
        if self.landscape == "surface":
            return PlaybackTarget.RACE
        return PlaybackTarget.COMPARISON if document.comparison and self.landscape == "paths" else PlaybackTarget.RUN
