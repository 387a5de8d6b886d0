"""A table as a file for passing on holds it: the rows and columns that a run uses, and the others' names alone."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import groupby
from typing import Any

import msgspec
import numpy as np

from nnviz.arrays import Floats
from nnviz.data.source import Heading, Samples, Source
from nnviz.data.tables.columns import SAMPLE, Column
from nnviz.data.tables.reading import Grid, TableSchema
from nnviz.data.tables.sheet import Report, unheard
from nnviz.data.tables.source import Table, Tabular
from nnviz.data.tables.words import first_few
from nnviz.data.tables.workbook import Workbook
from nnviz.errors import InputError
from nnviz.settings import fields_of

ROLE_SETTINGS = ("label", "task", "features", "categories")
# These say how a file's cells are read, so they have nothing to work on once the cells are gone.
CELL_SETTINGS = tuple(name for name in fields_of(Tabular) if name not in (*fields_of(Source), *ROLE_SETTINGS))
SAVED_NOTE = "These are the rows and columns that were saved. To read the file in another way, open the table itself."


def headings_of(samples: Samples) -> tuple[Heading, ...]:
    """Those of its table, or else the ones that its inputs' names imply."""
    if samples.headings:
        return samples.headings
    names, numbers = samples.columns, len(samples.columns) - samples.one_hot
    categories = [
        Heading(name, "category", tuple(each.partition("=")[2] for each in inputs))
        for name, inputs in groupby(names[numbers:], lambda each: each.partition("=")[0])
    ]
    return *(Heading(name, "number") for name in names[:numbers]), *categories, Heading(samples.target_name, "label")


def input_places(headings: tuple[Heading, ...]) -> dict[int, slice]:
    """Where each feature lies among the inputs, by its column's index. Numbers come first, and then categories."""
    places, start = {}, 0
    for role in ("number", "category"):
        for index, heading in enumerate(headings):
            if heading.role == role:
                places[index] = slice(start, start := start + (len(heading.levels) if role == "category" else 1))
    return places


def used_columns(samples: Samples) -> dict[int, tuple[Floats, tuple[str, ...]]]:
    """The label and the features, by index: their numbers, or each row's place among their levels, and the levels."""
    headings, found = headings_of(samples), dict[int, tuple[Floats, tuple[str, ...]]]()
    places = input_places(headings)
    for index, heading in enumerate(headings):
        if heading.role == "label":
            found[index] = samples.targets.astype(float), samples.classes
        elif heading.role == "number":
            found[index] = samples.points[:, places[index].start].astype(float), ()
        elif heading.role == "category":
            found[index] = samples.points[:, places[index]] @ np.arange(float(len(heading.levels))), heading.levels
    return found


def inputs_from(headings: tuple[Heading, ...], columns: Mapping[int, Floats]) -> Floats:
    """The reverse of `used_columns`, for the features. A gap in a category is one in all its inputs."""
    blocks = []
    for index in input_places(headings):
        values, heading = columns[index][:, None], headings[index]
        if heading.role == "category":
            values = np.where(np.isnan(values), np.nan, values == np.arange(len(heading.levels)))
        blocks.append(values)
    return np.hstack(blocks)


def _numbers_among(levels: tuple[str, ...]) -> Floats | None:
    """Classes such as 3, 4 and 5 can still be made a regression, and categories a number."""
    try:
        numbers = np.array(levels, float)
    except ValueError:
        return None
    exact = tuple(f"{number:.12g}" for number in numbers.tolist()) == levels
    return numbers if exact and np.isfinite(numbers).all() and (np.diff(numbers) > 0).all() else None


def _column(heading: Heading, position: int, values: Floats, levels: tuple[str, ...]) -> Column:
    if levels and (numbers := _numbers_among(levels)) is not None:
        values, levels = np.where(np.isnan(values), np.nan, numbers[np.nan_to_num(values).astype(int)]), ()
    preview = [
        "" if np.isnan(value) else levels[int(value)] if levels else f"{value:.12g}" for value in values[:SAMPLE]
    ]
    column = Column(heading.name, True, position, "text" if levels else "number", values, list(levels), preview=preview)
    return replace(column, mark=heading.mark, unit=heading.unit, gaps=heading.gaps, has_strays=heading.has_strays)


def grid_of(samples: Samples) -> Grid:
    used, rows = used_columns(samples), len(samples.points)
    nothing, blanks = np.broadcast_to(np.nan, rows), [""] * min(rows, SAMPLE)
    columns = [
        _column(heading, index + 1, *used[index])
        if index in used
        else Column(heading.name, True, index + 1, "empty", nothing, preview=blanks, withheld=True)
        for index, heading in enumerate(headings_of(samples))
    ]
    return Grid("", True, columns, np.arange(1, rows + 1), 0, [SAVED_NOTE])


def roles_of(samples: Samples) -> dict[str, Any]:
    """The settings that give each column the role that it has in these samples."""
    headings = list(enumerate(headings_of(samples), 1))
    return {
        "label": next(position for position, heading in headings if heading.role == "label"),
        "task": "classification" if samples.classes else "regression",
        "features": tuple(position for position, heading in headings if heading.role in ("number", "category")),
        "categories": tuple(position for position, heading in headings if heading.role == "category"),
    }


class SavedTable(Table, frozen=True, kw_only=True):
    """A table that came back from a workspace, a lesson or an experiment. Nothing about it is guessed again."""

    saved: Samples
    read_with: tuple[Any, ...]  # the values of the `CELL_SETTINGS` that its file was read with

    def __post_init__(self) -> None:
        for name, value in zip(CELL_SETTINGS, self.read_with, strict=True):
            if getattr(self, name) != value:
                raise InputError(
                    f"{self.name} was saved as it had been read, so data.{name} cannot change. Open the table itself."
                )

    @classmethod
    def like(cls, table: Table, samples: Samples) -> "SavedTable":
        """With that table's name and settings. The roles are the samples' own."""
        settings = {name: getattr(table, name) for name in fields_of(Tabular) if name not in ROLE_SETTINGS}
        read_with = tuple(settings[name] for name in CELL_SETTINGS)
        return cls(file=table.file, saved=samples, read_with=read_with, **settings)

    @property
    def has_cells(self) -> bool:
        return False

    def workbook(self) -> Workbook:
        return self.file

    def grid(self, report: Report = unheard) -> Grid:
        return self._remembered("grid", self.saved, lambda: grid_of(self.saved))

    def _roles(self) -> dict[str, Any]:
        """What is left automatic is as it was saved."""
        roles = roles_of(self.saved)
        saved_label = roles["label"]
        if str(self.label).lower() != "auto":
            roles["label"] = self.grid().find("data.label", self.label).position
        if self.task != "auto" or roles["label"] != saved_label:
            roles["task"] = self.task
        if self.chosen_features is not None:
            roles["features"] = self.features
        elif roles["label"] != saved_label:
            roles["features"] = (*roles["features"], saved_label)
        if self.categories:
            roles["categories"] = self.categories
        return roles

    def schema(self) -> TableSchema:
        return Tabular.schema(msgspec.structs.replace(self, **self._roles()))

    def samples(self, random: np.random.Generator) -> Samples:
        return self.saved if self._roles() == roles_of(self.saved) else self.reading().samples


def contents_text(name: str, samples: Samples) -> str:
    """Which of the user's data goes into a file, in a phrase."""
    headings, rows = headings_of(samples), len(samples.points)
    used = [heading.name for heading in headings if heading.role != "unused"]
    others = [heading.name for heading in headings if heading.role == "unused"]
    columns = f"{len(used):,} columns ({_some(used)})"
    if not others:
        return f"{rows:,} rows of {name}, with all {columns}"
    return f"{rows:,} rows of {name}, with {columns} and only the heading{'s' * (len(others) > 1)} of {_some(others)}"


def _some(names: list[str], most: int = 6) -> str:
    return ", ".join(names) if len(names) <= most + 1 else first_few(names, most)
