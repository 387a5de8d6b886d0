"""The manifest inside a workspace file. An `Array` is the number N of the member arrays/N.npy."""

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from nnviz.data.source import Heading, Picture, Source
from nnviz.training.comparison import Comparison
from nnviz.training.cursor import RunCursor
from nnviz.training.progress import Halt
from nnviz.training.race import Race
from nnviz.training.scheduled import ScheduledChanges

FORMAT, VERSION = "nnviz", 2
DOCUMENT, SUFFIX = "workspace.json", ".nnviz"
MAX_BYTES, MAX_DOCUMENT_BYTES = 2_000_000_000, 50_000_000  # unpacked
COUNTS = ("updates", "step", "epoch", "batch", "seen", "schedule_start", "changes")

Index = Annotated[int, Meta(ge=0, le=2**53)]
Array = Index
Settings = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Contents:
    """The runs, the comparison and the view that a workspace file holds, as nnviz works with them."""

    cursors: tuple[RunCursor, ...]
    current: int = 0
    comparison: Comparison | None = None
    race: Race = field(default_factory=Race.on)
    view: dict[str, Any] = field(default_factory=dict)
    shelved: Source | None = None  # a table that no run uses. It is read from version 1, and never written.


class Stamp(Struct):
    """The fields that every version of the manifest begins with."""

    format: str
    version: int


class SamplesEntry(Struct):
    """The saved form of `Samples`."""

    points: Array
    targets: Array = msgspec.field(name="answers")
    labels: Array
    names: tuple[str, ...]
    target_name: str = msgspec.field(name="answer_name")
    one_hot: Index
    picture: Picture | None
    reach: float
    headings: tuple[Heading, ...] = ()


class SheetEntry(Struct):
    """The saved form of a `Sheet`, which only version 1 has."""

    cells: Array  # UTF-8, column by column
    ends: list[Index]
    rows: Array  # per row: its number in the file, its cells, its length, and its filled cells
    separator: str
    nominal: tuple[Index, ...]


class WorkbookEntry(Struct, omit_defaults=True):
    """The name and the checksum of a table's file. In version 1 it also has the cells."""

    name: str
    sheets: dict[str, SheetEntry] = {}
    digest: str = ""  # the SHA-256 of its file, by which no export replaces that


class ConfigEntry(Struct):
    """The saved form of a `Config`."""

    settings: Settings
    workbook: Index | None = msgspec.field(default=None, name="book")  # if the data is a table
    given: Index | None = None  # the samples of that table, or those that a program handed over
    sketch: Array | None = None  # rows of x, y and a class, or −1 for an erased point


class ProblemEntry(Struct, omit_defaults=True):
    """The saved form of a `Problem`."""

    config: ConfigEntry
    samples: Index
    test: Array = msgspec.field(name="held_out")  # marks the test points
    other_splits: dict[str, Array] = {}  # marks any others that are kept from training


class ChangeEntry(Struct, omit_defaults=True):
    """The saved form of a `Change` of any kind."""

    kind: Literal["settings", "value", "step", "sketch"]
    step: Index
    position: float
    training: Settings | None = None
    index: Index = 0  # of the parameter, the point or the stroke
    value: float = 0.0
    sketch: tuple[Index, Index] | None = None  # its rows among the run's sketches


class CheckpointsEntry(Struct):
    """The saved form of a list of checkpoints."""

    counts: Array  # a row of `COUNTS` for each
    parameters: Array
    optimizer_states: Array = msgspec.field(name="memory")  # all their rows, end to end
    squares: Array  # a row for each that is partway through an epoch


class HistoryEntry(Struct):
    """The saved form of a `History`."""

    columns: list[str]  # the names of the first rows; then comes each layer's gradient size
    rows: Array


class RunEntry(Struct):
    """The saved form of a `Run`."""

    problem: Index  # as the run began
    changes: list[ChangeEntry]
    sketches: Array | None
    checkpoints: CheckpointsEntry = msgspec.field(name="moments")  # the stored ones, and last the latest
    history: HistoryEntry
    batch_losses: Array
    halt: Halt | None
    upcoming: ScheduledChanges = ()


class CursorEntry(Struct):
    """The saved form of a `RunCursor`."""

    run: Index
    now: CheckpointsEntry | None  # if it is rewound
    name: str
    parent: tuple[str, float] | None
    faint: HistoryEntry | None
    hidden: list[str]


class PlanEntry(Struct):
    """The saved form of a `Plan`."""

    base: ConfigEntry
    axes: list[tuple[str, list[Any]]]
    seeds: Index
    epochs: Index
    fixed: Settings


class ComparisonEntry(Struct):
    """The saved form of a `Comparison`."""

    plan: PlanEntry | None
    base: Index | None
    varied: list[Index]
    pins: list[tuple[str, Index]]
    position: Index = msgspec.field(name="cursor")
    reached: Index
    length: Index


class RaceEntry(Struct):
    """The saved form of a `Race`."""

    surface: str
    start: tuple[float, float]
    rates: dict[str, Annotated[float, Meta(gt=0)]]
    trails: dict[str, tuple[Array, bool]]  # states, and whether it diverged
    position: Index = msgspec.field(name="cursor")
    reached: Index
    length: Index


class Manifest(Stamp, omit_defaults=True):
    """The JSON index of a workspace file. Its entries refer to each other by their places in these lists."""

    samples: list[SamplesEntry]
    workbooks: list[WorkbookEntry] = msgspec.field(name="books")
    problems: list[ProblemEntry]
    runs: list[RunEntry]
    cursors: Annotated[list[CursorEntry], Meta(min_length=1)] = msgspec.field(name="tapes")
    current: Index
    comparison: ComparisonEntry | None
    race: RaceEntry
    view: dict[str, Any]
    shelved: ConfigEntry | None = None  # only in version 1
