"""Reading a workspace file. Runs come back from their stored data and checkpoints, and not from their seeds."""

import zipfile
import zlib
from dataclasses import replace
from functools import cache
from itertools import accumulate, pairwise
from pathlib import Path
from tokenize import TokenError

import msgspec
import numpy as np

from nnviz.arrays import Array
from nnviz.data.given import Given
from nnviz.data.sketch import MAX_DRAWN, Sketch
from nnviz.data.source import MAX_CLASSES, Samples
from nnviz.data.tables.saved import SavedTable, headings_of, input_places
from nnviz.data.tables.sheet import Report, Sheet, unheard
from nnviz.data.tables.source import Table
from nnviz.data.tables.workbook import Workbook
from nnviz.errors import InputError
from nnviz.nn.surfaces import SURFACES
from nnviz.settings import assign
from nnviz.storage.archive import schema, version1
from nnviz.storage.archive.container import Container, Damaged, require
from nnviz.training.changes import Change, ExtraStep, NewSettings, NewSketch, NewValue
from nnviz.training.checkpoint import Checkpoint
from nnviz.training.comparison import Comparison, Pin
from nnviz.training.config import Config, Training
from nnviz.training.cursor import RunCursor
from nnviz.training.history import COMMON_METRICS, Columns, History, gradient_column
from nnviz.training.plan import Axis, Plan
from nnviz.training.problem import Problem
from nnviz.training.race import MAX_STEPS, RACERS, Race, Trail
from nnviz.training.run import Run

# All that a broken zip, manifest or array can raise on its way in.
_BROKEN = (
    zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, OSError, TokenError,
    msgspec.MsgspecError, LookupError, ValueError,
)  # fmt: skip


def read_workspace(path: Path, report: Report = unheard) -> schema.Contents:
    try:
        file = path.open("rb")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    try:
        with file:
            if path.stat().st_size > schema.MAX_BYTES:
                raise InputError(f"It is over {schema.MAX_BYTES // 10**9} GB, which is more than a workspace can hold.")
            if (start := file.read(2)) != b"PK":
                raise InputError("It is not an nnviz workspace, whatever its name says." if start else "It is empty.")
            with zipfile.ZipFile(file) as archive:
                return _Reader(Container(archive, report), path.absolute().parent, report).contents()
    except InputError as error:
        raise InputError(f"Cannot open {path.name}. {error}") from None
    except _BROKEN as error:
        detail = f": {error}" if isinstance(error, Damaged | msgspec.ValidationError) else ", or was not copied whole"
        raise InputError(f"Cannot open {path.name}. It is damaged{detail}.") from None


def _sketch(rows: Array) -> Sketch:
    drawn = rows[:, 2] >= 0
    in_range = drawn.sum() <= MAX_DRAWN and (rows[:, 2] < MAX_CLASSES).all()
    require(np.isfinite(rows).all() and in_range, "a drawing is not usable")
    return Sketch(rows[drawn, :2], rows[drawn, 2].astype(int), rows[~drawn, :2])


class _Reader:
    def __init__(self, container: Container, folder: Path, report: Report) -> None:
        self._folder, self._report = folder, report
        self._array, self._manifest = container.array, container.manifest()
        # Each of these is read once, however many refer to it.
        self._samples = cache(self._read_samples)
        self._workbook = cache(self._read_workbook)
        self._problem = cache(self._read_problem)
        self._run, self._saved_workbook = cache(self._read_run), cache(self._read_saved_workbook)
        self._migrated = cache(self._migrate)
        self._problems: list[Problem] = []

    def contents(self) -> schema.Contents:
        manifest = self._manifest
        require(manifest.current < len(manifest.cursors), "the open run is missing")
        comparison = self._comparison(manifest.comparison) if manifest.comparison else None
        cursors = tuple(map(self._cursor, manifest.cursors))
        shelved = self._config(manifest.shelved).data if manifest.shelved else None
        if shelved:
            shelved.samples(np.random.default_rng(0))
        return schema.Contents(cursors, manifest.current, comparison, self._race(manifest.race), manifest.view, shelved)

    def _read_samples(self, index: int) -> Samples:
        entry = self._manifest.samples[index]
        points, labels = self._array(entry.points, "f", None, None), self._array(entry.labels, "biufUSMm", None)
        targets, columns = self._array(entry.targets, "iu" if len(labels) else "f", len(points)), points.shape[1]
        labels_fit = len(labels) != 1 and len(labels) <= MAX_CLASSES
        require(labels_fit and not np.isinf(points).any(), "its data is not usable")
        is_valid = (targets >= 0) & (targets < len(labels)) if len(labels) else np.isfinite(targets)
        require(is_valid.all(), "a label is wrong")
        require(columns and len(entry.names) in (0, columns) and entry.one_hot <= columns, "its columns do not match")
        if picture := entry.picture:
            require(picture.side > 0 and picture.side**2 == columns and len(labels), "its images do not match")
        about = (entry.names, entry.target_name, entry.one_hot, entry.picture, abs(entry.reach), entry.headings)
        samples = Samples(points, targets, labels, *about)
        headings = headings_of(samples)
        inputs = [place.stop - place.start for place in input_places(headings).values()]
        one_label = [heading.role for heading in headings].count("label") == 1
        require(one_label and sum(inputs) == columns and min(inputs), "its headings do not match")
        return samples

    def _read_workbook(self, index: int) -> Workbook:
        entry, sheets = self._manifest.workbooks[index], {}
        for name, sheet in entry.sheets.items():
            text, rows = self._array(sheet.cells, "u", None).tobytes().decode(), self._array(sheet.rows, "i", None, 4)
            sheets[name] = replace(Sheet.unpacked(text, sheet.ends, rows, sheet.separator), nominal=sheet.nominal)
        require(sheets, "a table is empty")
        return Workbook(entry.name, sheets)

    def _read_saved_workbook(self, index: int, samples: Samples) -> Workbook:
        """One for each set of samples. The table's own file may well lie beside the workspace."""
        entry = self._manifest.workbooks[index]
        return Workbook(entry.name, {}, self._folder / Path(entry.name).name, digest=entry.digest)

    def _migrate(self, table: Table, samples: Samples) -> tuple[Table, Samples]:
        return version1.migrated(table, samples, self._report)

    def _config(self, entry: schema.ConfigEntry) -> Config:
        config, samples = Config(), None if entry.given is None else self._samples(entry.given)
        if entry.workbook is not None:
            workbook = self._saved_workbook(entry.workbook, samples) if samples else self._workbook(entry.workbook)
            config = Config(data=Table(file=workbook))
        elif samples:
            config = Config(data=Given(given=samples))
        config = assign(config, entry.settings)
        if samples and isinstance(config.data, Table):
            config = msgspec.structs.replace(config, data=SavedTable.like(config.data, samples))
        sketch = None if entry.sketch is None else _sketch(self._array(entry.sketch, "f", None, 3))
        return msgspec.structs.replace(config, data=msgspec.structs.replace(config.data, sketch=sketch))

    def _read_problem(self, index: int) -> Problem:
        entry = self._manifest.problems[index]
        samples = self._samples(entry.samples)
        stored = {"test": entry.test} | entry.other_splits
        held_out = {name: self._array(marked, "b", len(samples.points)) for name, marked in stored.items()}
        unseen = np.any(list(held_out.values()), axis=0)
        require("train" not in held_out and (not unseen.all() or not len(unseen)), "it has no training points")
        config = self._config(entry.config)
        if isinstance(config.data, Table) and config.data.has_cells:
            table, samples = self._migrated(config.data, samples)
            config = msgspec.structs.replace(config, data=table)
        twins = [other for other in self._problems if other.data.samples is samples]
        with np.errstate(all="ignore"):
            self._problems.append(Problem.of(config, twins, (samples, held_out)))
        return self._problems[-1]

    def _changes(self, entry: schema.RunEntry, problem: Problem) -> tuple[Change, ...]:
        sketches = np.empty((0, 3)) if entry.sketches is None else self._array(entry.sketches, "f", None, 3)
        changes, training = list[Change](), problem.config.training
        problem.check(training)
        for each in entry.changes:
            when = (each.step, each.position)
            if each.kind == "settings":
                changes.append(NewSettings(*when, training, training := assign(Training(), each.training or {})))
                problem.check(training)
            elif each.kind == "sketch":
                changes.append(NewSketch(*when, each.sketch and _sketch(sketches[slice(*each.sketch)]), each.index))
            elif each.kind == "value":
                require(each.index < problem.network.size, "a changed weight is missing")
                changes.append(NewValue(*when, each.index, each.value))
            else:
                changes.append(ExtraStep(*when, each.index))
        require(all(first.step <= second.step for first, second in pairwise(changes)), "its changes are out of order")
        return tuple(changes)

    def _checkpoints(
        self, entry: schema.CheckpointsEntry, origin: Problem, changes: tuple[Change, ...]
    ) -> list[Checkpoint]:
        """The settings and the points in force at each follow from how many changes it includes."""
        size, checkpoints = origin.network.size, []
        counts = self._array(entry.counts, "i", None, len(schema.COUNTS))
        arrays = (self._array(n, "f", None, size) for n in (entry.parameters, entry.optimizer_states, entry.squares))
        parameters, states, squares = (each.astype(origin.dtype, copy=False) for each in arrays)
        require(len(counts) == len(parameters) > 0 and counts.min() >= 0, "its checkpoints do not match")
        require(np.isfinite(parameters).all() and np.isfinite(states).all(), "a weight is not a number")
        settings = [*accumulate(changes, lambda old, new: getattr(new, "after", old), initial=origin.config.training)]
        drawings: list[NewSketch | None] = [None]
        for change in changes:
            drawings.append(change if isinstance(change, NewSketch) else drawings[-1])
        problem_after = cache(lambda change: origin.with_sketch(change.sketch) if change else origin)
        for row, own in zip(counts.tolist(), parameters, strict=True):
            known = dict(zip(schema.COUNTS, row, strict=True))
            training = settings[known["changes"]]
            problem = problem_after(drawings[known["changes"]])
            seen = known["seen"]
            kept, states = np.split(states, [len(training.optimizer.state_names)])
            is_whole = len(kept) == len(training.optimizer.state_names)
            require(is_whole and seen < max(len(problem.data.train), 1), "a checkpoint is cut short")
            later = changes[known["changes"] :]
            require(not later or later[0].step >= known["step"], "a change was passed over")
            checkpoints.append(Checkpoint(problem, training, own, kept, squares=squares[0] if seen else None, **known))
            squares = squares[bool(seen) :]
        return checkpoints

    def _history(self, entry: schema.HistoryEntry) -> History:
        rows = self._array(entry.rows, "f", None, None).astype(float, copy=False)
        layers = len(rows) - len(entry.columns)
        named = entry.columns[:1] + entry.columns[-2:] == ["epoch", "learning_rate", "damping"]
        require(named and {*entry.columns} >= {*COMMON_METRICS} and layers > 0 and rows.size, "a history lacks columns")
        history = History.of(Columns((*entry.columns, *map(gradient_column, range(layers))), rows))
        epochs = history["epoch"]
        require(epochs[0] == 0 and (np.diff(epochs) > 0).all() and epochs[-1] < 2**53, "a history is out of order")
        return history

    def _read_run(self, index: int) -> Run:
        entry = self._manifest.runs[index]
        problem = self._problem(entry.problem)
        changes, history = self._changes(entry, problem), self._history(entry.history)
        *stored, latest = self._checkpoints(entry.checkpoints, problem, changes)
        epochs = [each.epoch for each in (*stored, latest)]
        require(stored and not epochs[0] and epochs == sorted(epochs), "its checkpoints are out of order")
        require(
            latest.changes == len(changes) and history["epoch"][-1] <= latest.epoch, "a run ends before its history"
        )
        require(history.metric_names == tuple(problem.metric_keys), "a history lacks columns")
        require(history["gradient_size"].shape[1] == len(problem.network.shapes), "a history is of another network")
        losses = self._array(entry.batch_losses, "f", 2, None)
        run = Run(latest, history, tuple(stored), changes, losses, entry.halt)
        return run.expecting(entry.upcoming)

    def _cursor(self, entry: schema.CursorEntry) -> RunCursor:
        whole = now = self._run(entry.run)
        if entry.now:
            (moment,) = self._checkpoints(entry.now, whole.problem.origin, whole.changes)
            require(moment.step <= whole.latest.step and moment.epoch <= whole.epoch, "the epoch on view is missing")
            now = whole.as_of(moment)
        faint = self._history(entry.faint) if entry.faint else None
        return RunCursor(whole, now, entry.name, entry.parent, faint, frozenset(entry.hidden))

    def _comparison(self, entry: schema.ComparisonEntry) -> Comparison:
        plan = None
        if own := entry.plan:
            axes = tuple(Axis(key, tuple(values)) for key, values in own.axes)
            config = self._config(own.base)
            if isinstance(config.data, Table) and entry.base is not None:  # with the roles that its runs have
                config = msgspec.structs.replace(config, data=self._run(entry.base).config.data)
            plan = Plan(config, axes, own.seeds, own.epochs, own.fixed)
            plan.configs()
        require(
            len(entry.varied) == (plan.size if plan else 0) and entry.varied + entry.pins, "compared runs are missing"
        )
        require(entry.position <= entry.reached, "the epoch on view is missing")
        pins, base = tuple(Pin(name, self._run(run)) for name, run in entry.pins), entry.base
        varied = tuple(map(self._run, entry.varied))
        return Comparison(
            plan, None if base is None else self._run(base), varied, pins, entry.position, entry.reached, entry.length
        )

    def _race(self, entry: schema.RaceEntry) -> Race:
        in_order = entry.position <= entry.reached <= entry.length <= MAX_STEPS
        require(entry.surface in SURFACES and in_order and entry.length, "its race is not usable")
        trails = {}
        for name, (states, diverged) in entry.trails.items():
            trails[name] = Trail(self._array(states, "f", None, 1 + len(RACERS[name].state_names), 2), diverged)
            require(trails[name].states.size and np.isfinite(trails[name].places).all(), "a racer's trail is missing")
        race = Race.on(entry.surface, [])
        race = replace(race, position=entry.position, reached=entry.reached, length=entry.length)
        return replace(race, start=entry.start, rates={**race.rates, **entry.rates}, trails=trails)
