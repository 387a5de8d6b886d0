"""What the user has chosen to see. A view that is hidden asks for nothing, and so costs nothing."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

from nnviz.analysis.backprop.walk import Walk
from nnviz.analysis.compare.goal import Goal
from nnviz.analysis.edges import Target
from nnviz.analysis.fields import Neuron
from nnviz.analysis.relief import Camera

Quantity = Literal["weights", "gradients", "updates"]


@dataclass(frozen=True)
class Options:
    page: str = "train"
    cards: tuple[str, ...] = ("network", "regions", "plots")  # of the Train page
    filled: str = ""  # the name of a card that takes the place of the whole page

    # What the visible views need.
    tile_pixels: int = 0
    map_pixels: tuple[int, int] | None = None
    relief_pixels: tuple[int, int] | None = None
    hidden_space: bool = False
    weight_spread: bool = False
    gradient_spread: bool = False
    confusion: bool = False
    walking: bool = False
    spectrum: bool = False
    image_count: int = 0
    grid_pixels: int = 0
    land_pixels: tuple[int, int] | None = None
    spot_pixels: int = 0

    # The diagram.
    edges: Quantity = "weights"
    inspecting: bool = False  # a parameter's value, gradient and update are on show
    focus: Neuron | None = None  # pointed at, and so enlarged on the map
    selected: Neuron | None = None  # clicked, and so in the inspector
    silenced: bool = False  # the pictures leave the selected neuron out
    probe: tuple[float, float] | None = None  # the place on the map that is pointed at
    lit_class: int | None = None  # one of many, pointed at in any view

    # The card beside it.
    picture: str = "map"
    hard: bool = False
    test_points: bool = False
    mistakes: bool | None = None
    camera: Camera = field(default_factory=Camera)
    relief_class: int | None = None
    space_layer: int | None = None  # the last hidden one by default
    space_neurons: tuple[int, int] | None = None  # a projection by default

    axes: tuple[int, int] | None = None  # of the map, among more than two columns; a projection by default
    pen: str = ""  # the tool in hand: "point", "spray", "move" or "erase"
    pen_class: int = 0

    # The same card, for images.
    images: str = "predictions"  # or "mistakes", "pad" or "hidden"
    image: int | None = None  # that the diagram shows
    strokes: tuple[tuple[tuple[float, float], ...], ...] = ()  # on the pad

    # The plots.
    plots: tuple[str, ...] = ("Loss", "Accuracy", "Gradient size")
    log_loss: bool = False
    per_batch: bool = False
    gallery: frozenset[str] = frozenset({"sigmoid", "tanh", "relu"})
    derivatives: bool = True

    # The Backprop page.
    walk: Walk = field(default_factory=Walk)
    lit: tuple[Target, ...] = ()  # pointed at, in the working or in the diagram

    # The Compare page.
    against: str = "epoch"  # or "step", or "second"
    split: str = "test"
    goal: Goal | None = None  # one that suits the data by default
    order: tuple[int, bool] | None = None  # the table's sorted column, and whether it descends
    heat_map: bool = True  # in place of the bars, where two settings vary

    # The Landscape page.
    landscape: str = "surface"  # or "weights", or "paths"
    land_in_3d: bool = False
    land_weights: tuple[int, int] = (0, 1)
    land_probe: tuple[float, float] | None = None
    arrows: bool = True

    filming: bool = False  # pictures are worth more time than in a live frame, and less than at rest
    dismissed: frozenset[str] = frozenset()  # kinds of diagnosis, for this run

    def chosen(self) -> dict[str, Any]:
        """What the user has chosen within the pages."""
        return {name: value for name, value in vars(self.for_other_views()).items() if name not in (*NEEDS, "page")}

    def for_other_views(self) -> "Options":
        """The user's choices, without what the present views need or what the pointer is on."""
        usual = Options()
        return replace(self, **{name: getattr(usual, name) for name in (*NEEDS, *POINTED)})


NEEDS = (
    *("tile_pixels", "map_pixels", "relief_pixels", "hidden_space", "weight_spread", "gradient_spread", "confusion"),
    *("walking", "spectrum", "image_count", "grid_pixels", "land_pixels", "spot_pixels"),
)
POINTED = ("inspecting", "focus", "probe", "lit", "lit_class", "land_probe", "pen", "filled")
