"""What the Landscape page asks for."""

from dataclasses import dataclass

import numpy as np

from nnviz.analysis.document import PlaybackTarget
from nnviz.analysis.frame import FrameMaker, Request
from nnviz.analysis.thumbnails import Thumbnail, thumbnail_of
from nnviz.pages.landscape.compute.loss_landscape import LossLandscape, Viewpoint
from nnviz.pages.landscape.compute.network import network_landscape
from nnviz.pages.landscape.compute.toy import race_landscape
from nnviz.pages.landscape.state import LandscapeState


class LandscapeRequest(Request[LossLandscape], frozen=True):
    """Asks for the loss landscape that the user has chosen."""

    state: LandscapeState
    viewpoint: Viewpoint
    is_cached = False

    def is_unfinished(self, answer: LossLandscape) -> bool:
        return bool(answer.study and answer.study.survey.progress < 1)

    def compute(self, maker: FrameMaker, earlier: LossLandscape | None) -> LossLandscape | None:
        if self.state.landscape == "surface":
            return race_landscape(maker.document.race, self.viewpoint, maker.fine, earlier)
        if maker.problem.empty and self.state.playback_target(maker.document) == PlaybackTarget.RUN:
            return None
        return network_landscape(maker, self.state, self.viewpoint, earlier)


@dataclass(frozen=True, eq=False)
class Spot:
    """The network at one place of the landscape."""

    source: object  # all that it depends on
    sharp: bool
    picture: Thumbnail
    loss: float


class SpotRequest(Request[Spot], frozen=True):
    """Asks for the network at a place of the landscape, or else at the end of the best path."""

    place: tuple[float, float] | None
    pixels: int
    is_cached = False

    def compute(self, maker: FrameMaker, earlier: Spot | None) -> Spot | None:
        landscape = maker.answer_to(LandscapeRequest)
        if not landscape or not (plane := landscape.slice):
            return None
        place = np.array(self.place) if self.place else landscape.best.places[-1]
        source, seconds = (plane, place.tolist(), self.pixels), 0.02 if maker.fine else 0.0005
        if earlier and earlier.source == source and (earlier.sharp or not maker.fine):
            return earlier
        picture = thumbnail_of(plane.problem, plane.loss_function, plane.parameters(place), self.pixels, seconds)
        return Spot(source, maker.fine, picture, plane.losses(place[None], maker.interrupt).item())
