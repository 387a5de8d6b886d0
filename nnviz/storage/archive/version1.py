"""Version 1 held each table whole, cell by cell, and left its columns' roles to be guessed again."""

from contextlib import suppress
from dataclasses import replace

import msgspec
import numpy as np

from nnviz.data.source import Samples
from nnviz.data.tables.saved import SavedTable, headings_of
from nnviz.data.tables.sheet import Report
from nnviz.data.tables.source import Table
from nnviz.errors import InputError


def are_same(first: Samples, second: Samples) -> bool:
    return (
        (first.names, first.classes) == (second.names, second.classes)
        and np.array_equal(first.points, second.points, equal_nan=True)
        and np.array_equal(first.targets, second.targets)
    )


def migrated(table: Table, stored: Samples, report: Report) -> tuple[Table, Samples]:
    """The table with the roles that its run was trained with, whatever would be guessed today, and the run's samples.

    Where version 1 misread the cells themselves, the run keeps its samples, and a new run gets the right ones.
    """
    headings = headings_of(stored)
    pinned = msgspec.structs.replace(
        table,
        label=stored.target_name,
        task="classification" if stored.classes else "regression",
        features=tuple(heading.name for heading in headings if heading.role != "label"),
        categories=tuple(heading.name for heading in headings if heading.role == "category"),
    )
    readable = []
    for each in (table, pinned):
        with suppress(InputError):
            each.grid(report)
            if are_same(samples := each.reading().samples, stored):
                return each, replace(stored, headings=samples.headings)
            readable.append(each)
    return (readable[-1] if readable else SavedTable.like(table, stored)), stored
