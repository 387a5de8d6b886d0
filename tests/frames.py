"""Answering the views' requests without a window."""

from nnviz.analysis.document import Document
from nnviz.analysis.frame import DiagnosisRequest, Frame, FrameMaker
from nnviz.analysis.pictures import MapRequest
from nnviz.analysis.view_state import MapState, SharedState, ViewStates
from nnviz.pages.backprop.compute.requests import StageWiringRequest, WorkingRequest
from nnviz.pages.backprop.state import BackpropState
from nnviz.pages.compare.compute.board import BoardRequest
from nnviz.pages.compare.compute.tiles import GridRequest
from nnviz.pages.compare.state import CompareState
from nnviz.pages.landscape.compute.loss_landscape import Viewpoint
from nnviz.pages.landscape.compute.requests import LandscapeRequest, SpotRequest
from nnviz.pages.landscape.state import LandscapeState
from nnviz.pages.train.compute.contributions import ContributionsRequest
from nnviz.pages.train.compute.hidden_space import SpaceRequest
from nnviz.pages.train.compute.images import ForwardPassRequest
from nnviz.pages.train.compute.inspection import InspectionRequest
from nnviz.pages.train.compute.metrics import BatchLossesRequest, ConfusionRequest, MetricsRequest
from nnviz.pages.train.compute.pictures import ReliefRequest, TerrainRequest, TilesRequest, WiringRequest
from nnviz.pages.train.compute.spreads import SpreadsRequest
from nnviz.pages.train.state import TrainState


def frame_of(subject, *requests, fine=True, before=None):
    """Of a run, or of a whole document."""
    document = subject if isinstance(subject, Document) else Document.of(subject)
    return FrameMaker(Frame(document, ViewStates(), frozenset(requests), fine), before).make()


def answer(subject, request, fine=True):
    return frame_of(subject, request, fine=fine)[type(request)]


def every_request(views):
    """What the views of the page would ask for, if they were all visible."""
    train, shown, working = views[TrainState], views[MapState], WorkingRequest(views[BackpropState].walk)
    picture = MapRequest((9, 9), shown.focus, shown.hard, shown.mistakes, shown.axes, of_images=False)
    terrain = TerrainRequest(train.relief_class, shown.axes)
    by_page = {
        "train": [
            *(picture, WiringRequest(train.edges), TilesRequest(8, shown.axes), ForwardPassRequest(train)),
            *(terrain, ReliefRequest(terrain, views[SharedState].camera, (20, 20))),
            *(SpaceRequest(train.space_layer, axes=shown.axes), InspectionRequest(train.selected), SpreadsRequest()),
            *(MetricsRequest(), ConfusionRequest(), BatchLossesRequest(), ContributionsRequest()),
        ],
        "backprop": [picture, working, StageWiringRequest(working)],
        "compare": [BoardRequest(views[CompareState]), GridRequest(9)],
        "landscape": [LandscapeRequest(views[LandscapeState], Viewpoint((20, 20))), SpotRequest(None, 9)],
    }
    return [DiagnosisRequest(), *by_page[views.page]]
