"""The view state of the Backprop page."""

from typing import Annotated

from nnviz.analysis.edges import Target
from nnviz.analysis.view_state import POINTED, ViewState, registered
from nnviz.analysis.walk import Walk


@registered
class BackpropState(ViewState, frozen=True):
    """Where the user is in the walk through a step, and what they are pointing at."""

    PAGE = "backprop"
    walk: Walk = Walk()
    lit: Annotated[tuple[Target, ...], POINTED] = ()  # in the working or in the diagram
