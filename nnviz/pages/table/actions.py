"""The actions of a table's preview."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from nnviz.analysis.view_state import PER_DATA, PER_RUN
from nnviz.app.action import Action, Context
from nnviz.app.edits import ChangeSettings
from nnviz.app.importing import as_new_work, drafted
from nnviz.app.state import State
from nnviz.data.source import Role
from nnviz.data.tables.source import Tabular
from nnviz.errors import InputError
from nnviz.settings import assign


@dataclass(frozen=True)
class ReviewTable(Action):
    """Brings back the preview of the table that the run learns."""

    def apply(self, state: State, context: Context) -> State:
        if not isinstance(source := state.settings_run.config.data, Tabular):
            return state
        return state.showing(draft=context.compute(drafted, source, title=f"Reading {source.name}"))


@dataclass(frozen=True)
class ReviseTable(Action):
    """Reads the previewed table again, with these settings changed."""

    values: Mapping[str, Any]

    def apply(self, state: State, context: Context) -> State:
        if not (draft := state.document.draft):
            return state
        return state.showing(
            draft=context.compute(drafted, assign(draft.source, self.values), title="Reading it again")
        )


@dataclass(frozen=True)
class SetRole(Action):
    """Makes a column the label, a number or a category, or leaves it out."""

    position: int
    role: Role

    def apply(self, state: State, context: Context) -> State:
        draft = state.document.draft
        return ReviseTable(draft.with_role(self.position, self.role)).apply(state, context) if draft else state


@dataclass(frozen=True)
class _ChangeData(ChangeSettings):
    title = "the change of data"
    is_shared = False
    gesture_key = None


@dataclass(frozen=True)
class UseTable(Action):
    """Starts a new run on the previewed table."""

    def apply(self, state: State, context: Context) -> State:
        if not (draft := state.document.draft):
            return state
        if not draft.reading:
            raise InputError(draft.problem)
        old, changed = state.run.config.data, _ChangeData({"data": draft.source}).apply(state, context)
        if not (isinstance(old, Tabular) and old.workbook() is draft.source.workbook()):
            changed = as_new_work(changed.forgetting(PER_RUN, PER_DATA))
        return changed.showing(draft=None)


@dataclass(frozen=True)
class DiscardTable(Action):
    """Leaves the preview, and the run as it was."""

    def apply(self, state: State, context: Context) -> State:
        return state.showing(draft=None)
