"""A table that is being looked over, and what changing a column's role means for its settings."""

from dataclasses import dataclass
from typing import Any, Self

from nnviz.data.source import Role
from nnviz.data.tables.reading import Casting, Reading
from nnviz.data.tables.source import Tabular
from nnviz.errors import InputError


@dataclass(frozen=True, eq=False)
class Draft:
    source: Tabular
    casting: Casting
    reading: Reading | None
    problem: str  # why there is no reading

    @classmethod
    def of(cls, source: Tabular) -> Self:
        casting = source.casting()
        try:
            return cls(source, casting, source.reading(), "")
        except InputError as error:
            return cls(source, casting, None, str(error).removeprefix(f"{source.name}: "))

    def with_role(self, position: int, role: Role) -> dict[str, Any]:
        """The settings that give a column this role, and leave the others theirs."""
        roles = {column.position: own for column, own in self.casting.roles.items()}
        if role == "label":
            return {"label": position, "task": "auto"}
        roles[position] = role
        return {
            "label": self.casting.label.position,
            "features": [place for place, own in roles.items() if own in ("number", "category")],
            "categories": [place for place, own in roles.items() if own == "category"],
        }


# Columns may change with the sheet or the header, so choices among them start afresh.
AFRESH = {"label": "auto", "task": "auto", "features": ["auto"], "categories": list[int]()}
