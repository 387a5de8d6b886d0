"""What a file, a link or some pasted text opens as, and saving a workspace."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from nnviz.analysis.document import Document
from nnviz.analysis.view_state import ViewStates, read_view
from nnviz.app.edits import ChangeSettings
from nnviz.app.rules import applied
from nnviz.app.state import State
from nnviz.data.tables.decoding import encoding_of
from nnviz.data.tables.sheet import Report, unheard
from nnviz.data.tables.source import Table
from nnviz.data.tables.workbook import pasted_workbook, read_workbook
from nnviz.errors import InputError
from nnviz.files import read_bytes
from nnviz.lessons.reading import of_course, parse_lesson
from nnviz.lessons.schema import Lesson
from nnviz.lessons.staging import recipe_for
from nnviz.storage.archive.asides import Origin
from nnviz.storage.archive.reader import read_workspace
from nnviz.storage.archive.schema import SUFFIX, Contents
from nnviz.storage.archive.writer import write_workspace
from nnviz.storage.experiment import MAX_BYTES, is_experiment, is_lesson, parse_experiment
from nnviz.storage.keeping import has_work
from nnviz.storage.links import is_link, read_link
from nnviz.training.adjusting import adjusted
from nnviz.training.config import Config
from nnviz.training.cursor import RunCursor
from nnviz.training.metrics import Interrupt, never
from nnviz.training.recipe import Recipe
from nnviz.training.run import Run, planned
from nnviz.training.scheduled import End, ScheduledChanges, carried_over, with_end


@dataclass(frozen=True)
class Opening:
    """The settings, workspace or lesson that were read from a file, a link or pasted text."""

    config: Config = field(default_factory=Config)
    hidden: frozenset[str] = frozenset()  # controls
    view: Mapping[str, Any] = field(default_factory=dict)  # values for fields of the view states
    bare_table: bool = False  # it has no settings of its own, and its roles are yet to be looked over
    saved: Document | None = None
    lesson: Lesson | None = None
    changes: ScheduledChanges = ()
    end: End | None = None  # how far the run went that an experiment repeats
    restarted: Run | None = None  # the saved run that other settings have taken the place of
    remark: str = ""
    earlier: tuple[RunCursor, ...] = ()  # runs that were kept aside with the saved ones

    @classmethod
    def of(cls, recipe: Recipe) -> "Opening":
        return cls(recipe.config, changes=recipe.changes, end=recipe.end, remark=recipe.remark)

    def adjusted(self, values: Mapping[str, Any]) -> "Opening":
        """In a saved workspace, that is the same as changing them in the window."""
        if not self.saved:
            config = adjusted(self.config, values)
            return replace(self, config=config, changes=carried_over(self.changes, self.config, config))
        document = applied(State(self.saved), ChangeSettings(values)).document
        old, new = self.saved.cursor.now, document.cursor.now
        restarted = old if new.problem.origin is not old.problem.origin else None
        return replace(self, config=new.config, saved=document, restarted=restarted)

    def run(self, epochs: int = 0, interrupt: Interrupt = never) -> Run:
        """`epochs` is how long it is going to be."""
        return Run.start(planned(self.config, epochs), interrupt).expecting(with_end(self.changes, self.end))

    def document(self, epochs: int = 0) -> Document:
        return self.saved or Document((replace(RunCursor.of(self.run(epochs)), hidden=self.hidden),))


def opening(source: str | None, report: Report = unheard) -> Opening:
    """Of a link or a path."""
    if not source:
        return Opening()
    if is_link(source) and (len(source) > 200 or not Path(source).exists()):
        return _of_link(source)
    path = Path(source)
    if not path.suffix and not path.is_file() and (lesson := of_course(source)):
        return of_lesson(lesson)
    if path.suffix.lower() == SUFFIX:
        found = read_workspace(path, report)
        document = Document(found.cursors, found.current, found.comparison, found.race, shelved=found.shelved)
        document = replace(document, path=path.absolute(), filed=found.cursors)
        return Opening(document.cursor.now.config, view=read_view(found.view), saved=document)
    if path.suffix.lower() == ".toml":
        return _of_toml(path, report)
    return Opening(Config(data=Table.of(read_workbook(path, report))), bare_table=True)


def pasted(text: str, report: Report = unheard, known: Iterable[Path] = ()) -> Opening:
    """Of a link, an experiment or a table. A copied experiment has only its table's name, to find among the `known`."""

    def read_table(name: str) -> Table:
        path = next((each for each in known if each.name == name and each.is_file()), Path(name))
        if not path.exists():
            raise InputError(f"This experiment needs the table {name}. Open that file once, and then paste it again.")
        return Table.of(read_workbook(path, report))

    if is_link(text):
        return _of_link(text)
    if is_lesson(text):
        return of_lesson(parse_lesson(text))
    if is_experiment(text):
        return Opening.of(parse_experiment(text, read_table))
    return Opening(Config(data=Table.of(pasted_workbook(text, report))), bare_table=True)


def of_lesson(lesson: Lesson, number: int = 0) -> Opening:
    """Without a window, it stands for one step's experiment."""
    return replace(Opening.of(recipe_for(lesson, lesson.steps[number])), lesson=lesson)


def _of_toml(path: Path, report: Report) -> Opening:
    """In an experiment, `data.file` names a table from the experiment's own folder."""
    data = read_bytes(path, MAX_BYTES, f"is over {MAX_BYTES // 10**6} MB, too long for an experiment or a lesson.")
    try:
        text = data.decode(encoding_of(data) or "utf-8")
    except UnicodeError:
        raise InputError(f"{path} is not a text file in UTF-8. Save it as one.") from None
    try:
        if is_lesson(text):
            return of_lesson(parse_lesson(text, lambda: report(0.0)))
        return Opening.of(parse_experiment(text, lambda name: Table.of(read_workbook(path.parent / name, report))))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _of_link(text: str) -> Opening:
    link = read_link(text)
    return Opening(link.config, link.hidden, {"test_points": link.test_points, "hard": link.hard})


def recovered(found: Opening, origin: Origin) -> Opening:
    """Work that was kept aside, as it was: under its own name, and with its earlier runs out of the way again.

    If the run on view was untouched, the last trained one is opened beside it.
    """
    if not (document := found.saved):
        return found
    count = max(len(document.cursors) - origin.earlier, document.current + 1)
    if count < len(document.cursors) and not has_work(document.cursor.whole):
        document, count = replace(document, current=count), count + 1
    filed = tuple(cursor for number, cursor in enumerate(document.cursors) if number in origin.filed)
    path = Path(os.fsdecode(origin.path)) if origin.path else None
    remark = f"Brought back {document.cursor.name}, at epoch {document.cursor.whole.epoch:,}."
    remark += " The menu of runs at the top has the others." * (len(document.cursors) > 1)
    saved = replace(document, cursors=document.cursors[:count], path=path, filed=filed)
    return replace(found, saved=saved, earlier=document.cursors[count:][::-1], remark=remark)


def save(document: Document, views: ViewStates, path: Path) -> None:
    write_workspace(
        Contents(document.cursors, document.current, document.comparison, document.race, views.saved()), path
    )
