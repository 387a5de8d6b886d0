"""Writing a workspace file. What several runs share, such as their data, is written once."""

import math
import zipfile
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import numpy as np

from nnviz.arrays import Array
from nnviz.data.given import Given
from nnviz.data.sketch import Sketch
from nnviz.data.source import Samples
from nnviz.data.tables.saved import CELL_SETTINGS, ROLE_SETTINGS, SavedTable
from nnviz.data.tables.source import Table
from nnviz.errors import InputError
from nnviz.files import writing
from nnviz.settings import as_table
from nnviz.storage.archive import schema
from nnviz.storage.archive.asides import keeping_copy
from nnviz.training.changes import Change, ExtraStep, NewSettings, NewSketch, NewValue
from nnviz.training.checkpoint import Checkpoint
from nnviz.training.comparison import Comparison, Pin
from nnviz.training.config import Config
from nnviz.training.cursor import RunCursor
from nnviz.training.history import History
from nnviz.training.metrics import never
from nnviz.training.problem import Problem
from nnviz.training.race import Race
from nnviz.training.run import Run
from nnviz.training.scheduled import End

K = TypeVar("K", bound=Hashable)


def check_name(path: Path) -> None:
    if path.suffix.lower() != schema.SUFFIX:
        raise InputError(f"Cannot save {path}: a workspace's name must end in {schema.SUFFIX}.")


def write_workspace(contents: schema.Contents, path: Path) -> None:
    check_name(path)
    with writing(path) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        manifest = msgspec.json.encode(_Writer(archive).manifest(contents))
        archive.writestr(schema.DOCUMENT, manifest)
        size = sum(member.file_size for member in archive.infolist())
        if size > schema.MAX_BYTES or len(manifest) > schema.MAX_DOCUMENT_BYTES:
            raise InputError(f"Cannot save {path}: that is more than a workspace can hold. Close some runs first.")


def write_run(run: Run, path: Path) -> None:
    check_name(path)
    with keeping_copy(path):
        write_workspace(schema.Contents((RunCursor.of(run),)), path)


def _sketch_rows(sketch: Sketch) -> Array:
    erased = np.column_stack([sketch.erased, np.full(len(sketch.erased), -1.0)])
    return np.vstack([np.column_stack([sketch.places, sketch.classes]), erased])


def _without_rereading(comparison: Comparison) -> Comparison:
    """A plan that reads its table in several ways would need the whole table, so its runs are kept as pins."""
    plan, keys = comparison.plan, {f"data.{name}" for name in (*ROLE_SETTINGS, *CELL_SETTINGS)}
    if not (plan and isinstance(plan.base.data, Table) and keys & {*plan.fixed, *(axis.key for axis in plan.axes)}):
        return comparison
    names = (", ".join(map(str, values.values())) for values in plan.combinations() for _ in range(plan.seeds))
    pins = (Pin(f"{name} · seed {run.config.seed}", run) for name, run in zip(names, comparison.varied, strict=True))
    return replace(comparison, plan=None, base=None, varied=(), pins=(*pins, *comparison.pins))


class _Writer:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._lists: dict[str, list[Any]] = {"samples": [], "books": [], "problems": [], "runs": []}
        self._known: dict[Hashable, int] = {}

    def manifest(self, contents: schema.Contents) -> schema.Manifest:
        return schema.Manifest(
            schema.FORMAT,
            schema.VERSION,
            cursors=list(map(self._cursor, contents.cursors)),
            current=contents.current,
            comparison=self._comparison(contents.comparison) if contents.comparison else None,
            race=self._race(contents.race),
            view=contents.view,
            samples=self._lists["samples"],
            workbooks=self._lists["books"],
            problems=self._lists["problems"],
            runs=self._lists["runs"],
        )

    def _array(self, array: Array, squeeze: bool = False) -> int:
        """Weights and losses are all but random bits, so only data is worth compressing."""
        number = len(self._archive.infolist())
        name = f"arrays/{number}.npy"
        with self._archive.open(name if squeeze else zipfile.ZipInfo(name), "w") as member:
            np.lib.format.write_array(
                member, np.ascontiguousarray(array) if array.flags.f_contiguous else array, allow_pickle=False
            )
        return number

    def _once(self, kind: str, thing: K, entry: Callable[[K], Any]) -> int:
        if thing not in self._known:
            self._lists[kind].append(entry(thing))
            self._known[thing] = len(self._lists[kind]) - 1
        return self._known[thing]

    def _samples(self, samples: Samples) -> schema.SamplesEntry:
        labels = samples.labels.astype(str) if samples.labels.dtype == object else samples.labels
        points, targets = (self._array(each, squeeze=True) for each in (samples.points, samples.targets))
        about = (samples.names, samples.target_name, samples.one_hot, samples.picture, samples.reach)
        return schema.SamplesEntry(points, targets, self._array(labels), *about, samples.headings)

    def _config(self, config: Config, samples: Samples) -> schema.ConfigEntry:
        """Of a table, only the samples go into the file. They hold no cell that the run does not use."""
        source, workbook, given = config.data, None, None
        if isinstance(source, Table):
            config = msgspec.structs.replace(config, data=SavedTable.like(source, samples))
            workbook = self._once(
                "books", source.file, lambda file: schema.WorkbookEntry(file.name, digest=file.digest)
            )
        if isinstance(source, Table | Given):
            given = self._once("samples", samples, self._samples)
        sketch = self._array(_sketch_rows(source.sketch)) if source.sketch else None
        return schema.ConfigEntry(as_table(config), workbook, given, sketch)

    def _problem(self, problem: Problem) -> schema.ProblemEntry:
        data = problem.data
        samples = self._once("samples", data.samples, self._samples)
        config = self._config(problem.config, data.samples)
        held_out = {name: self._array(marked, True) for name, marked in data.held_out.items()}
        return schema.ProblemEntry(config, samples, held_out.pop("test"), held_out)

    def _checkpoints(self, checkpoints: Sequence[Checkpoint]) -> schema.CheckpointsEntry:
        first = checkpoints[0].parameters
        squares = np.array([each.squares for each in checkpoints if each.seen], first.dtype).reshape(-1, len(first))
        return schema.CheckpointsEntry(
            self._array(np.array([[getattr(each, name) for name in schema.COUNTS] for each in checkpoints])),
            self._array(np.array([each.parameters for each in checkpoints])),
            self._array(np.concatenate([each.optimizer_state for each in checkpoints])),
            self._array(squares),
        )

    def _history(self, history: History) -> schema.HistoryEntry:
        return schema.HistoryEntry([name for name in history if name != "gradient_size"], self._array(history.rows))

    def _run(self, run: Run) -> schema.RunEntry:
        sketches: list[Array] = []
        changes = [self._change(change, sketches) for change in run.changes]
        return schema.RunEntry(
            self._once("problems", run.problem.origin, self._problem),
            changes,
            self._array(np.vstack(sketches), True) if sketches else None,
            self._checkpoints([*run.checkpoints, run.latest]),
            self._history(run.history),
            self._array(run.batch_losses),
            run.halt,
            tuple(each for each in run.upcoming if not isinstance(each, End)),
        )

    def _change(self, change: Change, sketches: list[Array]) -> schema.ChangeEntry:
        when = (change.step, change.position)
        if isinstance(change, NewSettings):
            return schema.ChangeEntry("settings", *when, training=as_table(change.after))
        if isinstance(change, NewValue):
            return schema.ChangeEntry("value", *when, index=change.index, value=change.value)
        if isinstance(change, ExtraStep):
            return schema.ChangeEntry("step", *when, index=change.row)
        assert isinstance(change, NewSketch)
        rows = None
        if change.sketch:
            first = sum(map(len, sketches))
            sketches.append(_sketch_rows(change.sketch))
            rows = (first, first + len(sketches[-1]))
        return schema.ChangeEntry("sketch", *when, index=change.stroke, sketch=rows)

    def _cursor(self, cursor: RunCursor) -> schema.CursorEntry:
        cursor = cursor.settled(math.inf, never)
        return schema.CursorEntry(
            self._once("runs", cursor.whole, self._run),
            self._checkpoints([cursor.now.latest]) if cursor.in_past else None,
            cursor.name,
            cursor.parent,
            None if cursor.faint is None else self._history(cursor.faint),
            sorted(cursor.hidden),
        )

    def _comparison(self, comparison: Comparison) -> schema.ComparisonEntry:
        comparison, entry = _without_rereading(comparison), None
        if plan := comparison.plan:
            base = self._config(plan.base, (comparison.base or comparison.varied[0]).problem.data.samples)
            axes = [(axis.key, list(axis.values)) for axis in plan.axes]
            entry = schema.PlanEntry(base, axes, plan.seeds, plan.epochs, dict(plan.fixed))
        return schema.ComparisonEntry(
            entry,
            self._once("runs", comparison.base, self._run) if comparison.base else None,
            [self._once("runs", run, self._run) for run in comparison.varied],
            [(pin.name, self._once("runs", pin.run, self._run)) for pin in comparison.pins],
            comparison.position,
            comparison.reached,
            comparison.length,
        )

    def _race(self, race: Race) -> schema.RaceEntry:
        trails = {name: (self._array(trail.states), trail.diverged) for name, trail in race.trails.items()}
        return schema.RaceEntry(
            race.name, race.start, dict(race.rates), trails, race.position, race.reached, race.length
        )
