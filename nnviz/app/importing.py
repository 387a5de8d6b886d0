"""The actions that open something: a file, pasted text, or a new workspace."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from nnviz.analysis.document import DocumentId
from nnviz.analysis.draft import Draft
from nnviz.analysis.view_state import PER_DATA, PER_RUN
from nnviz.app.action import Action, Context, FileOpened
from nnviz.app.edits import RunEdit
from nnviz.app.opening import Opening, opening, pasted, recovered
from nnviz.app.state import Earlier, State
from nnviz.app.teaching import EnterStep
from nnviz.data.tables.sheet import Report
from nnviz.data.tables.source import Table, Tabular
from nnviz.storage.archive import asides
from nnviz.storage.sources import sources_of
from nnviz.training.metrics import Interrupt
from nnviz.training.run import Run


def drafted(source: Tabular, report: Report) -> Draft:
    """A table is a draft until the user has looked it over."""
    source.grid(report)
    return Draft.of(source)


def as_new_work(state: State) -> State:
    """Save must not put this over the workspace that was open."""
    return state.showing(path=None, filed=(), identity=DocumentId())


@dataclass(frozen=True)
class _Start(RunEdit):
    found: Opening
    title = "opening it"
    is_shared = False

    def applied_to(self, run: Run, interrupt: Interrupt) -> Run:
        return self.found.run(interrupt=interrupt)


def _opened(state: State, context: Context, found: Opening) -> State:
    if found.lesson:
        return EnterStep(found.lesson).apply(state, context)
    state = state.out_of_lesson().paused()  # A lesson's next step would take it away again.
    if found.bare_table and isinstance(source := found.config.data, Tabular):
        return state.showing(draft=context.compute(drafted, source, title=f"Looking through {source.name}"))
    if found.saved:
        state = replace(
            state.edited("opening it", **{name: part for name, part in vars(found.saved).items() if name != "draft"}),
            earlier=Earlier(found.earlier),
        )
    else:
        state = as_new_work(_Start(found).apply(state, context))
        state = state.with_playable(replace(state.document.cursor, hidden=found.hidden))
    state = state.on_page(found.view.get("page", "train")).forgetting(PER_RUN, PER_DATA)
    return state.viewing(**found.view).remarking(found.remark)


def _read(path: Path, report: Report) -> Opening:
    found = opening(str(path), report)
    return recovered(found, asides.origin_of(path)) if path.parent == asides.folder() else found


@dataclass(frozen=True)
class OpenFile(Action):
    """Opens a workspace, an experiment, a lesson or a table."""

    path: Path

    def apply(self, state: State, context: Context) -> State:
        state = _opened(state, context, context.compute(_read, self.path, title=f"Reading {self.path.name}"))
        context.effects.append(FileOpened(self.path.absolute()))
        return state


def _read_pasted(text: str, known: Iterable[Path], report: Report) -> Opening:
    return pasted(text, report, known)


@dataclass(frozen=True)
class Paste(Action):
    """Opens some text: a link, an experiment, a lesson or a table."""

    text: str
    recent: tuple[Path, ...] = ()  # files among which an experiment's table may be

    def apply(self, state: State, context: Context) -> State:
        tables = (source.file.path for source in sources_of(state.document) if isinstance(source, Table))
        known = (*filter(None, tables), *self.recent)
        return _opened(state, context, context.compute(_read_pasted, self.text, known, title="Reading the pasted text"))


@dataclass(frozen=True)
class NewWorkspace(Action):
    """Starts on a new document, with the default experiment."""

    def apply(self, state: State, context: Context) -> State:
        return _opened(state, context, Opening(saved=Opening().document()))
