"""Moves that bring data in. A table is a draft until the user has looked it over."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from nnviz.analysis.document import DocumentId, PlaybackTarget
from nnviz.analysis.draft import Draft
from nnviz.app import commands, teaching
from nnviz.app.moves import Move, edit
from nnviz.app.opening import Opening
from nnviz.app.state import Earlier, Workspace
from nnviz.data.tables.sheet import Report
from nnviz.data.tables.source import Tabular
from nnviz.errors import InputError
from nnviz.settings import assign
from nnviz.training.metrics import Interrupt


@dataclass
class Meter:
    """How far a long move has come. The training thread writes it, and the window reads it."""

    title: str
    share: float = 0.0

    def report(self, first: float, last: float, interrupt: Interrupt) -> Report:
        def told(share: float) -> None:
            self.share = first + share * (last - first)
            interrupt()

        return told


def bring_in(read: Callable[[Report], Opening], meter: Meter, source: Path | None = None) -> Move:
    def move(workspace: Workspace, interrupt: Interrupt) -> Workspace:
        opened = read(meter.report(0.0, 0.5, interrupt))
        if opened.lesson:
            return replace(teaching.enter(opened.lesson)(workspace, interrupt), source=source)
        workspace = workspace.own  # a lesson's next step would take it away again
        if opened.bare_table and isinstance(opened.config.data, Tabular):
            opened.config.data.grid(meter.report(0.5, 1.0, interrupt))
            return replace(workspace.showing(draft=Draft.of(opened.config.data)), source=source)
        looks = dict(opened.looks)
        if saved := opened.saved:
            parts = {name: getattr(saved, name) for name in vars(saved) if name != "draft"}
            workspace = replace(workspace.edited("opening it", **parts), earlier=Earlier(opened.earlier))
        else:  # Save must not put something else over the workspace that was open
            workspace = start(opened)(workspace, interrupt).showing(path=None, filed=(), identity=DocumentId())
        remark, page = f"{opened.remark} {workspace.remark}".strip(), looks.pop("page", "train")
        return replace(workspace.showing(draft=None), page=page, looks=looks, source=source, remark=remark)

    return move


def afresh() -> Move:
    """A new workspace."""
    return bring_in(lambda _: Opening(saved=Opening().document()), Meter(""))


def start(opened: Opening) -> Move:
    """In place of the open run."""

    def move(workspace: Workspace, interrupt: Interrupt) -> Workspace:
        started = edit(lambda run, interrupt: opened.run(interrupt=interrupt), "opening it")(workspace, interrupt)
        return started.with_playable(PlaybackTarget.RUN, replace(started.document.cursor, hidden=opened.hidden))

    return move


def reveal() -> Move:
    return lambda workspace, interrupt: workspace.with_playable(
        PlaybackTarget.RUN, replace(workspace.document.cursor, hidden=frozenset())
    )


def review(source: Tabular, meter: Meter) -> Move:
    def move(workspace: Workspace, interrupt: Interrupt) -> Workspace:
        source.grid(meter.report(0.0, 1.0, interrupt))
        return workspace.showing(draft=Draft.of(source))

    return move


def revise(values: Callable[[Draft], Mapping[str, Any]], meter: Meter) -> Move:
    def move(workspace: Workspace, interrupt: Interrupt) -> Workspace:
        draft = workspace.document.draft
        return review(assign(draft.source, values(draft)), meter)(workspace, interrupt) if draft else workspace

    return move


def accept() -> Move:
    def move(workspace: Workspace, interrupt: Interrupt) -> Workspace:
        if not (draft := workspace.document.draft):
            return workspace
        if not draft.reading:
            raise InputError(draft.problem)
        changed = edit(commands.change({"data": draft.source}), "the change of data")(workspace, interrupt)
        old, new = workspace.document.cursor.now.config.data, draft.source
        same_table = isinstance(old, Tabular) and old.workbook() is new.workbook()
        return changed.showing(
            draft=None, **{} if same_table else {"path": None, "filed": (), "identity": DocumentId()}
        )

    return move


def discard() -> Move:
    return lambda workspace, interrupt: workspace.showing(draft=None)
