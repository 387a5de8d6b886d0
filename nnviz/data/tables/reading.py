"""A table's columns, with a role for each, as samples."""

import difflib
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nnviz.arrays import Array, Floats, Ints
from nnviz.data.source import MAX_CLASSES, NO_LABELS, Heading, Role, Samples
from nnviz.data.tables import roles
from nnviz.data.tables.columns import Column
from nnviz.data.tables.layout import listed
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
class Casting:
    """The role of each column."""

    grid: Grid
    label: Column
    classifies: bool
    roles: dict[Column, Role]
    reasons: dict[Column, str]  # for leaving one out

    @property
    def features(self) -> list[Column]:
        return [column for column, role in self.roles.items() if role in ("number", "category")]


def cast(
    grid: Grid, label: int | str, task: str, features: Sequence[int | str] | None, categories: Sequence[int | str]
) -> Casting:
    chosen = roles.guess_label(grid.columns) if str(label).lower() == "auto" else grid.find("data.label", label)
    classifies = roles.holds_classes(chosen) if task == "auto" else task == "classification"
    others = [column for column in grid.columns if column is not chosen]
    levels = {grid.find("data.categories", each) for each in categories}
    if features is None:
        reasons = {
            column: roles.unfit(column) or (roles.gives_away(column, chosen) if classifies else "") for column in others
        }
        counters = [c for c in others if c.kind == "number" and "identifies" in reasons[c] and not roles.is_named_id(c)]
        if all(reasons.values()) and counters and not classifies:
            reasons[counters[-1]] = ""  # in a table of just x and y, x may well count up
    else:
        wanted = {grid.find("data.features", each) for each in features}
        reasons = {column: "" if column in wanted else "it is not among the chosen features" for column in others}
    assigned: dict[Column, Role] = {}
    for column in grid.columns:
        declared = column.nominal and 2 < len(column.distinct) <= roles.MAX_CATEGORIES
        as_number = column.kind == "number" and column not in levels and not declared
        assigned[column] = (
            "label" if column is chosen else "unused" if reasons[column] else "number" if as_number else "category"
        )
    return Casting(grid, chosen, classifies, assigned, {column: reason for column, reason in reasons.items() if reason})


@dataclass(frozen=True, eq=False)
class Reading:
    casting: Casting
    samples: Samples
    skipped: int  # rows
    notes: list[str]

    @property
    def summary(self) -> str:
        casting, samples = self.casting, self.samples
        task = f"{len(samples.classes)} classes" if casting.classifies else "a regression"
        features = f"{len(casting.features):,} feature{'s' * (len(casting.features) > 1)}"
        return f"{len(samples.points):,} rows. The label is {casting.label.cited}: {task}, from {features}."


def _check_label(casting: Casting) -> None:
    label, count = casting.label, len(casting.label.distinct)
    choose = "Choose another label (data.label)"
    if count < 2:
        holds = f"has only the one value {label.name_of(label.distinct[0])!r}" if count else "is empty"
        raise InputError(f"The label, {label.cited}, {holds}, so there is nothing to tell apart. {choose}.")
    if not casting.classifies and label.kind != "number":
        raise InputError(f"A regression needs numbers, but the label, {label.cited}, holds text. {choose}.")
    if casting.classifies and count > MAX_CLASSES:
        mend = f"{choose}, or make the task a regression (data.task)" if label.kind == "number" else choose
        raise InputError(f"The label, {label.cited}, has {count:,} classes, and the limit is {MAX_CLASSES}. {mend}.")


def _check_features(casting: Casting) -> None:
    if not casting.features:
        why = "".join(
            f" {column.cited[0].upper()}{column.cited[1:]} is left out: {reason}."
            for column, reason in list(casting.reasons.items())[:4]
        )
        raise InputError(f"No column is left to learn from, besides the label, {casting.label.cited}.{why}")
    for column in (casting.label, *casting.features):
        if column.doubt:
            raise InputError(column.doubt)
        if not column.count:
            raise InputError(f"The feature in {column.cited} is empty. Leave it out.")
        if casting.roles[column] == "category" and len(column.distinct) > roles.MAX_CATEGORIES:
            raise InputError(
                f"As a category, {column.cited} has {len(column.distinct):,} values, and the limit is "
                f"{roles.MAX_CATEGORIES}. Leave it out."
            )


def _inputs(casting: Casting, rows: Ints) -> tuple[Floats, list[str]]:
    """Numbers first, and then a column of 0 and 1 for each category's each value."""
    numbers = [column for column in casting.features if casting.roles[column] == "number"]
    levels = [(c, level) for c in casting.features if casting.roles[c] == "category" for level in c.distinct.tolist()]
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


def _left_out_notes(casting: Casting) -> list[str]:
    by_reason: dict[str, list[str]] = {}
    for column, reason in casting.reasons.items():
        by_reason.setdefault(reason, []).append(column.name)
    notes = []
    for reason, names in by_reason.items():
        more = f" and {len(names) - 8:,} more" * (len(names) > 8)
        notes.append(f"Left out: {', '.join(names[:8])}{more} ({reason.replace('it', 'each', len(names) > 1)}).")
    return notes


def read(casting: Casting) -> Reading:
    _check_label(casting)
    _check_features(casting)
    grid, label, features = casting.grid, casting.label, casting.features
    unlabelled = np.isnan(label.values)
    rows = np.flatnonzero(~unlabelled)
    notes = [*grid.notes, *_left_out_notes(casting), *(note for column in (label, *features) for note in column.notes)]
    if unlabelled.any():
        notes.append(f"Skipped for having no label: {listed(grid.row_numbers[unlabelled].tolist())}.")
    gaps = {column.name: count for column in features if (count := int(np.isnan(column.values[rows]).sum()))}
    if gaps:
        where = ", ".join(f"{count:,} in {name}" for name, count in list(gaps.items())[:8]) + ", …" * (len(gaps) > 8)
        notes.append(f"Missing values filled with the training rows' mean: {sum(gaps.values()):,} ({where}).")
    points, names = _inputs(casting, rows)
    answers: Array = label.values[rows]
    labels = NO_LABELS
    if casting.classifies:
        answers, labels = (
            np.searchsorted(label.distinct, answers),
            np.array([*map(label.name_of, label.distinct.tolist())]),
        )
    numeric = sum(casting.roles[column] == "number" for column in features)
    headings = tuple(
        Heading(column.name, role, tuple(map(column.name_of, column.distinct.tolist())) if role == "category" else ())
        for column, role in casting.roles.items()
    )
    samples = Samples(points, answers, labels, tuple(names), label.name, len(names) - numeric, headings=headings)
    return Reading(casting, samples, int(unlabelled.sum()) + grid.broken, notes)
