"""A table's columns, with a role for each, as samples."""

import difflib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nnviz.arrays import Array, Floats, Ints
from nnviz.data.source import MAX_CLASSES, NO_LABELS, Heading, Role, Samples
from nnviz.data.tables import labels, roles
from nnviz.data.tables.columns import Column
from nnviz.data.tables.layout import listed
from nnviz.data.tables.words import first_few
from nnviz.errors import InputError

MAX_INPUT_VALUES = 60_000_000


@dataclass(frozen=True, eq=False)
class Grid:
    """A sheet's data, column by column."""

    sheet: str
    has_header: bool
    columns: list[Column]
    row_numbers: Ints
    broken: int
    notes: list[str]
    encoding: str = ""  # the codec that read it, if it was a text file
    problem: str = ""  # why it cannot be used until it is read in another way

    @cached_property
    def label_candidates(self) -> list[Column]:
        """The best guess at the label, alone if it is sure."""
        return labels.label_candidates(self.columns)

    def find(self, key: str, wanted: int | str) -> Column:
        """By its name, in any case and spacing, or by its position."""
        for spelling in (str, lambda name: re.sub(r"[\s_.-]+", "", str(name)).casefold()):
            by_name = {spelling(column.name): column for column in self.columns}
            if spelling(wanted) in by_name and not (isinstance(wanted, int) and 1 <= wanted <= len(self.columns)):
                return by_name[spelling(wanted)]
        if str(wanted).isdecimal() and len(str(wanted)) < 9 and 1 <= int(wanted) <= len(self.columns):
            return self.columns[int(wanted) - 1]
        names = [column.name for column in self.columns]
        close = "".join(f" Did you mean {name}?" for name in difflib.get_close_matches(str(wanted), names, n=1))
        offer = ", ".join(names[:12]) + ", …" * (len(names) > 12)
        raise InputError(
            f"{key} is {wanted!r}, but there is no such column.{close} Give a position from 1 to "
            f"{len(names)}, or one of: {offer}."
        )


@dataclass(frozen=True, eq=False)
class TableSchema:
    """The role that each column of a table plays: label, number, category or unused."""

    grid: Grid
    label: Column
    classifies: bool
    roles: dict[Column, Role]
    reasons: dict[Column, str]  # for leaving one out
    rivals: tuple[Column, ...] = ()  # that could as well be the label, if it was guessed

    @property
    def features(self) -> list[Column]:
        return [column for column, role in self.roles.items() if role in ("number", "category")]


def infer_schema(
    grid: Grid, label: int | str, task: str, features: Sequence[int | str] | None, categories: Sequence[int | str]
) -> TableSchema:
    if grid.problem:  # Its columns are not yet the right ones, so a name that is not found would only mislead.
        label, features, categories = "auto", None, ()
    chosen, *rivals = grid.label_candidates if str(label).lower() == "auto" else [grid.find("data.label", label)]
    wanted = [grid.find("data.features", each) for each in features or ()]
    if withheld := next((column for column in (chosen, *wanted) if column.withheld), None):
        raise InputError(f"Only the name of {withheld.cited} was saved. To use that column, open the original table.")
    classifies = labels.is_classified(chosen, grid.columns) if task == "auto" else task == "classification"
    others = [column for column in grid.columns if column is not chosen]
    levels = {grid.find("data.categories", each) for each in categories}
    if features is None:
        reasons = {column: _reason_against(column, chosen, classifies) for column in others}
        counters = [c for c in others if c.kind == "number" and "identifies" in reasons[c] and not roles.is_named_id(c)]
        counters = [column for column in counters if not roles.identifies_people(column)]
        if counters and not classifies:
            # A regression's x may well count up, whatever it is called if nothing else is left. R calls its index X.
            reasons |= {column: "" for column in counters if re.fullmatch(r"x\d?", column.name)}
            if all(reasons.values()):
                reasons[counters[-1]] = ""
    else:
        reasons = {c: roles.WITHHELD if c.withheld else "it is not among the chosen features" for c in others}
        reasons |= {column: "" for column in wanted if column is not chosen}
    assigned: dict[Column, Role] = {}
    for column in grid.columns:
        declared = column.nominal and 2 < len(column.distinct) <= roles.MAX_CATEGORIES
        as_number = column.kind == "number" and column not in levels and not declared
        assigned[column] = (
            "label" if column is chosen else "unused" if reasons[column] else "number" if as_number else "category"
        )
    left_out = {column: reason for column, reason in reasons.items() if reason}
    return TableSchema(grid, chosen, classifies, assigned, left_out, tuple(rivals))


def _reason_against(column: Column, label: Column, classifies: bool) -> str:
    if reason := roles.unfit(column):
        return reason
    if roles.identifies_people(column):
        return "it identifies people"
    if label.count and column.count + label.count <= len(label.values) and np.isnan(column.values + label.values).all():
        return "it is empty wherever there is a label"
    return roles.gives_away(column, label) if classifies else ""


@dataclass(frozen=True, eq=False)
class Reading:
    """The samples that were made from a table, with notes on all that was skipped or filled in."""

    schema: TableSchema
    samples: Samples
    skipped: int  # rows
    notes: list[str]

    @property
    def outline(self) -> str:
        schema, samples = self.schema, self.samples
        task = f"{len(samples.classes)} classes" if schema.classifies else "a regression"
        features = f"{len(schema.features):,} feature{'s' * (len(schema.features) > 1)}"
        return f"{len(samples.points):,} rows. The label is {schema.label.cited}: {task}, from {features}."

    @property
    def summary(self) -> str:
        if not self.schema.rivals:
            return self.outline
        rivals = " or ".join(column.cited for column in self.schema.rivals)
        return f"{self.outline} That is a guess, and it could also be {rivals}. Choose the label (data.label)."


def _check_label(schema: TableSchema) -> None:
    label, count = schema.label, len(schema.label.distinct)
    choose = "Choose another label (data.label)"
    if count < 2:
        holds = f"has only the one value {label.name_of(label.distinct[0])!r}" if count else "is empty"
        raise InputError(f"The label, {label.cited}, {holds}, so there is nothing to tell apart. {choose}.")
    if not schema.classifies and label.kind != "number":
        raise InputError(f"A regression needs numbers, but the label, {label.cited}, holds text. {choose}.")
    if schema.classifies and count > MAX_CLASSES:
        fix = f"{choose}, or make the task a regression (data.task)" if label.kind == "number" else choose
        raise InputError(f"The label, {label.cited}, has {count:,} classes, and the limit is {MAX_CLASSES}. {fix}.")


def _check_features(schema: TableSchema) -> None:
    if not schema.features:
        why = "".join(
            f" {column.cited[0].upper()}{column.cited[1:]} is left out: {reason}."
            for column, reason in list(schema.reasons.items())[:4]
        )
        raise InputError(f"No column is left to learn from, besides the label, {schema.label.cited}.{why}")
    for column in (schema.label, *schema.features):
        if column.doubt:
            raise InputError(column.doubt)
        if not column.count:
            raise InputError(f"The feature in {column.cited} is empty. Leave it out.")
        if schema.roles[column] == "category" and len(column.distinct) > roles.MAX_CATEGORIES:
            raise InputError(
                f"As a category, {column.cited} has {len(column.distinct):,} values, and the limit is "
                f"{roles.MAX_CATEGORIES}. Leave it out."
            )


def _levels(schema: TableSchema, rows: Ints) -> dict[Column, list[float]]:
    """The values that each category has in these rows."""
    found = {}
    for column in schema.features:
        if schema.roles[column] == "category":
            values = column.distinct if len(rows) == len(column.values) else np.unique(column.values[rows])
            found[column] = values[~np.isnan(values)].tolist()
            if not found[column]:
                raise InputError(f"The feature in {column.cited} is empty wherever there is a label. Leave it out.")
    return found


def _heading(column: Column, role: Role, levels: list[float]) -> Heading:
    if role == "unused":  # Nothing of an unused column may be passed on.
        return Heading(column.name, role)
    texts = tuple(map(column.text_of, levels))
    return Heading(column.name, role, texts, column.mark, column.unit, column.gaps, column.has_strays)


def _inputs(schema: TableSchema, rows: Ints, categories: dict[Column, list[float]]) -> tuple[Floats, list[str]]:
    """Numbers first, and then a column of 0 and 1 for each category's each value."""
    numbers = [column for column in schema.features if schema.roles[column] == "number"]
    levels = [(column, level) for column, own in categories.items() for level in own]
    if len(rows) * (width := len(numbers) + len(levels)) > MAX_INPUT_VALUES:
        raise InputError(
            f"Its categories make {width:,} inputs for {len(rows):,} rows, which is over "
            f"{MAX_INPUT_VALUES:,} values. Leave some out."
        )
    points = np.empty((width, len(rows)))
    for out, column in zip(points, numbers, strict=False):
        column.values.take(rows, out=out)
    for out, (column, level) in zip(points[len(numbers) :], levels, strict=True):
        values = column.values[rows]
        out[...] = np.where(np.isnan(values), np.nan, values == level)
    return points.T, [column.name for column in numbers] + [f"{c.name}={c.name_of(level)}" for c, level in levels]


def _left_out_notes(schema: TableSchema) -> list[str]:
    by_reason: dict[str, list[str]] = {}
    for column, reason in schema.reasons.items():
        by_reason.setdefault(reason, []).append(column.name)
    notes = []
    for reason, names in by_reason.items():
        why = re.sub(r"\bit\b", "each", reason.replace("its name was", "their names were")) if names[1:] else reason
        notes.append(f"Left out: {first_few(names, 8)} ({why}).")
    return notes


def read(schema: TableSchema) -> Reading:
    if schema.grid.problem:
        raise InputError(schema.grid.problem)
    _check_label(schema)
    _check_features(schema)
    grid, label, features = schema.grid, schema.label, schema.features
    unlabelled = np.isnan(label.values)
    rows = np.flatnonzero(~unlabelled)
    notes = [*grid.notes, *_left_out_notes(schema), *(note for column in (label, *features) for note in column.notes)]
    if schema.rivals and labels.is_pixel(label, grid.columns):
        notes.insert(0, f"No label was found: {label.cited} is just one of many numbered columns, as pixels are.")
    if unlabelled.any():
        notes.append(f"Skipped for having no label: {listed(grid.row_numbers[unlabelled].tolist())}.")
        if written := sorted(
            {cell for cell, gap in zip(label.preview, unlabelled, strict=False) if gap and cell in label.gaps}
        ):
            notes[-1] += f" If {written[0]!r} is a value there, list the true gaps as missing (data.missing)."
    gaps = {column.name: count for column in features if (count := int(np.isnan(column.values[rows]).sum()))}
    if gaps:
        where = ", ".join(f"{count:,} in {name}" for name, count in list(gaps.items())[:8]) + ", …" * (len(gaps) > 8)
        notes.append(f"Missing values filled with the training rows' mean: {sum(gaps.values()):,} ({where}).")
    levels = _levels(schema, rows)
    points, names = _inputs(schema, rows, levels)
    targets: Array = label.values[rows]
    classes = NO_LABELS
    if schema.classifies:
        levels[label] = label.distinct.tolist()
        targets, classes = np.searchsorted(label.distinct, targets), np.array([*map(label.name_of, levels[label])])
    numeric = sum(schema.roles[column] == "number" for column in features)
    headings = tuple(_heading(column, role, levels.get(column, [])) for column, role in schema.roles.items())
    samples = Samples(points, targets, classes, tuple(names), label.name, len(names) - numeric, headings=headings)
    return Reading(schema, samples, int(unlabelled.sum()) + grid.broken, notes)
