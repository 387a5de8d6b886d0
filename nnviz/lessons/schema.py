"""What a lesson's file holds."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from nnviz.data.tables.embedded import EmbeddedTable
from nnviz.training.history import MAX_EPOCHS
from nnviz.training.scheduled import Coordinate, Count, DrawnPoint, ScheduledChange

MAX_STEPS, LONGEST_TEXT = 100, 1500

PLOTS = (
    "loss",
    "accuracy",
    "gradient size",
    "weight spread",
    "gradient spread",
    "confusion",
    "activations",
    "contributions",
)
WATCHABLE = {
    "train": ("network", "regions", *PLOTS, "learning rate", "damping", "eigenvalues", "timeline"),
    "backprop": ("diagram", "working", "timeline"),
    "compare": ("regions", "standings", "curves", "results", "timeline"),
    "landscape": ("landscape", "racers", "loss", "timeline"),
}

Title = Annotated[str, Meta(min_length=1, max_length=80)]
Line = Annotated[str, Meta(max_length=300)]
Text = str  # Markdown, with measures in braces
Epochs = Annotated[int, Meta(ge=0, le=MAX_EPOCHS)]
Ordinal = Annotated[int, Meta(ge=1, le=10**6)]
Settings = dict[str, Any]


class Part(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A table in a lesson's file. Unknown keys are refused, and default values are not written."""


class Goal(Part, frozen=True):
    """A task for the learner, with the claims that hold once it is done."""

    text: Line
    checks: Annotated[list[str], Meta(min_length=1)]
    solution: Settings  # one way to meet it


class RaceSetup(Part, frozen=True):
    """The set-up of a race between optimizers on a test surface."""

    surface: str
    rates: Annotated[dict[str, Annotated[float, Meta(gt=0, le=1e30)]], Meta(min_length=1)]  # of those that take part
    start: tuple[Annotated[float, Meta(ge=-1000, le=1000)], Annotated[float, Meta(ge=-1000, le=1000)]] | None = None


class Walk(Part, frozen=True):
    """The place on the Backprop page at which a step opens. Its numbers count from 1."""

    stage: Ordinal = 1
    point: Ordinal = 1
    alone: bool = False
    parameter: tuple[Ordinal, Ordinal, Annotated[int, Meta(ge=0)]] = (1, 1, 1)  # layer, neuron, input or 0 for the bias


class LessonStep(Part, frozen=True):
    """One step of a lesson: an experiment, the words beside it, and what it claims will happen."""

    title: Title
    text: Text = ""
    question: Line = ""
    choices: list[str] = field(default_factory=list)
    answer: Annotated[int, Meta(ge=0)] = 0
    reveal: Text = ""
    claims: list[str] = field(default_factory=list)  # that hold for nearly any seed
    facts: list[str] = field(default_factory=list)  # of this very run
    page: Literal["", "train", "backprop", "compare", "landscape"] = ""
    watch: str = ""
    fill: bool = False  # the page with that card

    controls: list[str] = field(default_factory=list)
    trained: Epochs = 0
    epochs: Epochs = 0
    steps: Count = 0  # taken in all, if it ends partway through the epoch after its last
    speed: Annotated[float, Meta(ge=1)] | None = None
    seeds: Ordinal = 1
    table: str = ""
    weights: list[Coordinate] = field(default_factory=list)
    drawn: list[DrawnPoint] = field(default_factory=list)
    neuron: tuple[Ordinal, Ordinal] | None = None  # in the inspector
    settings: Settings = field(default_factory=dict)
    vary: Settings = field(default_factory=dict)
    view: Settings = field(default_factory=dict)
    race: RaceSetup | None = None
    walk: Walk | None = None
    goal: Goal | None = None
    changes: tuple[ScheduledChange, ...] = field(default=(), name="change")

    @property
    def end(self) -> int:
        return max(self.trained, self.epochs)

    @property
    def plays(self) -> bool:
        return self.epochs > self.trained

    @property
    def compares(self) -> bool:
        return bool(self.vary) or self.seeds > 1

    @property
    def shown_page(self) -> str:
        return self.page or (
            "landscape" if self.race else "compare" if self.compares else "backprop" if self.walk else "train"
        )


class Lesson(Part, frozen=True, eq=False):
    """A lesson: its steps, and the settings and tables that they share."""

    title: Title
    summary: Line = ""
    cover: Ordinal = 1  # the step that its thumbnail shows
    settings: Settings = field(default_factory=dict)  # for all steps
    view: Settings = field(default_factory=dict)
    steps: Annotated[list[LessonStep], Meta(max_length=MAX_STEPS)] = field(default_factory=list, name="step")
    tables: dict[str, str | EmbeddedTable] = field(default_factory=dict)
