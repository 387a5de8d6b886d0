"""The view state of the Train page."""

from typing import Annotated, Literal

from msgspec import Meta

from nnviz.analysis.fields import Neuron
from nnviz.analysis.pictures import Quantity
from nnviz.analysis.view_state import PER_DATA, PER_PAGE, PER_RUN, POINTED, SAVED, Index, ViewState, registered

CardId = Literal["network", "regions", "plots"]


@registered
class TrainState(ViewState, frozen=True):
    """What the user has chosen to see on the Train page."""

    PAGE = "train"
    cards: Annotated[tuple[CardId, ...], Meta(min_length=1), SAVED] = ("network", "regions", "plots")

    # The diagram.
    edges: Annotated[Quantity, SAVED] = "weights"
    inspecting: Annotated[bool, POINTED] = False  # a parameter's value, gradient and update are on show
    selected: Annotated[Neuron | None, PER_PAGE, PER_RUN] = None  # clicked, and so in the inspector
    silenced: Annotated[bool, PER_PAGE, PER_RUN] = False  # the pictures leave the selected neuron out

    # The card beside it.
    picture: Annotated[Literal["map", "surface", "hidden"], SAVED] = "map"
    relief_class: Annotated[Index | None, SAVED, PER_DATA] = None
    space_layer: Annotated[Index | None, SAVED] = None  # the last hidden one by default
    space_neurons: tuple[int, int] | None = None  # a projection by default
    pen_class: int = 0
    images: Annotated[Literal["predictions", "mistakes", "pad", "hidden"], SAVED] = "predictions"
    image: Annotated[int | None, PER_RUN] = None  # that the diagram shows
    strokes: tuple[tuple[tuple[float, float], ...], ...] = ()  # on the pad

    # The plots.
    plots: Annotated[tuple[str, ...], SAVED] = ("Loss", "Accuracy", "Gradient size")  # their cards' IDs
    per_batch: Annotated[bool, SAVED] = False
    gallery: Annotated[frozenset[str], SAVED] = frozenset({"sigmoid", "tanh", "relu"})
    derivatives: Annotated[bool, SAVED] = True

    @property
    def switched_off(self) -> Neuron | None:
        return self.selected if self.silenced else None
