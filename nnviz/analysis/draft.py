"""A table that is being looked over, and what changing a column's role means for its settings."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from nnviz.data.source import Role
from nnviz.data.tables.columns import Column, gaps_set
from nnviz.data.tables.decoding import title_of
from nnviz.data.tables.reading import Reading, TableSchema
from nnviz.data.tables.source import Tabular
from nnviz.errors import InputError


@dataclass(frozen=True, eq=False)
class Draft:
    """A table that the user is looking over, and that no run uses yet."""

    source: Tabular
    schema: TableSchema
    reading: Reading | None
    problem: str  # why there is no reading

    @classmethod
    def of(cls, source: Tabular) -> Self:
        schema = source.schema()
        try:
            return cls(source, schema, source.reading(), "")
        except InputError as error:
            return cls(source, schema, None, str(error).removeprefix(f"{source.name}: "))

    @property
    def findings(self) -> list[str]:
        """What was made of the table, in the words of the preview, which has controls in place of settings."""
        lines = [self.reading.outline, *self.reading.notes] if self.reading else [self.problem]
        lines = [line.replace("set data.encoding", "choose its encoding") for line in lines]
        lines = [line.replace("as data.encoding says", "as chosen") for line in lines]
        return [re.sub(r" \(data\.\w+\)|, data\.\w+,", "", line) for line in lines]

    @cached_property
    def candidates(self) -> list[Column]:
        """The likeliest labels, if the table does not tell which it is."""
        grid = self.schema.grid
        if grid.problem or not self.source.has_cells or len(grid.label_candidates) == 1:
            return []
        return grid.label_candidates

    @cached_property
    def encodings(self) -> list[tuple[str, str]]:
        """For a file that is not Unicode: a line as each encoding reads it, and that encoding's codec."""
        readings = self.source.workbook().other_readings() if self.source.has_cells else []
        offers = [(f"{title}: {' '.join(line.split())}", codec) for codec, title, line in readings]
        current = self.schema.grid.encoding
        if offers and current not in [codec for _, codec in offers]:
            offers.insert(0, (title_of(current), current) if current else ("Choose one", "auto"))
        return offers

    @property
    def is_declared(self) -> bool:
        """Whether the file itself says what its columns are called, so that there is no header to look for."""
        sheet = self.source.workbook().sheets.get(self.schema.grid.sheet)
        return bool(sheet and sheet.declared)

    def typed(self, key: str) -> str:
        """The first row, the last row or the missing values as they would be typed. What is guessed is empty."""
        if key != "missing":
            return f"{getattr(self.source, key)}".removeprefix("auto")
        if gaps_set(self.source.missing) is None:
            return ""
        return ", ".join(map(str, self.source.missing)) or "[]"

    def with_role(self, position: int, role: Role) -> dict[str, Any]:
        """The settings that give a column this role, and leave the others theirs."""
        roles = {column.position: own for column, own in self.schema.roles.items()}
        if role == "label":
            return {"label": position, "task": "auto"}
        roles[position] = role
        return {
            "label": self.schema.label.position,
            "features": [place for place, own in roles.items() if own in ("number", "category")],
            "categories": [place for place, own in roles.items() if own == "category"],
        }


def changes_for(key: str, value: Any) -> dict[str, Any]:
    """The settings that change when a control of the preview is given this value, or this typed text."""
    if key == "missing":
        return {key: [] if value.strip() == "[]" else value.strip() or "auto"}
    if key in ("first_row", "last_row"):
        digits = value.strip().replace(",", "")
        value = int(digits) if digits.isdecimal() and len(digits) < 12 else digits or "auto"
    if key == "label":
        return {key: value, "task": "auto"}
    if key not in ("header", "sheet"):
        return {key: value}
    # Columns may change with the sheet or the header, so choices among them start afresh.
    afresh = {"label": "auto", "task": "auto", "features": ["auto"], "categories": list[int]()}
    rows = {"first_row": "auto", "last_row": "auto"} if key == "sheet" else {}
    return {**afresh, **rows, key: value}
