"""The ways in for a file, a link or a table: a dialog, the clipboard, and dropping."""

from functools import partial
from pathlib import Path

from PyQt6.QtCore import QMimeData
from PyQt6.QtGui import QGuiApplication
from PyQt6.QtWidgets import QWidget

from nnviz.app import importing
from nnviz.app.earlier import recovered
from nnviz.app.notices import Notice
from nnviz.app.opening import Opening, opening, pasted
from nnviz.data.tables.sheet import Report
from nnviz.data.tables.source import Table
from nnviz.storage.archive import asides
from nnviz.storage.sources import sources_of
from nnviz.widgets import preferences
from nnviz.widgets.controller import Controller
from nnviz.widgets.dialogs import ask_which


def open_file(controller: Controller, path: Path) -> None:
    def read(report: Report) -> Opening:
        found = opening(str(path), report)
        return recovered(found, asides.origin_of(path)) if path.parent == asides.folder() else found

    meter = importing.Meter(f"Reading {path.name}")
    controller.work(importing.bring_in(read, meter, path.absolute()), meter)


def choose_file(controller: Controller, parent: QWidget) -> None:
    ask_which(parent, partial(open_file, controller))


def take(controller: Controller, data: QMimeData | None) -> None:
    """Something that was pasted or dropped."""
    urls = data.urls() if data else []
    text = urls[0].toString() if urls else data.text() if data else ""
    if len(urls) > 1:
        controller.notify(Notice(f"That is {len(urls)} files, and nnviz opens one at a time."))
    elif urls and urls[0].isLocalFile():
        open_file(controller, Path(urls[0].toLocalFile()))
    elif text.strip():
        meter = importing.Meter("Reading the pasted text")
        open_tables = (each.file.path for each in sources_of(controller.document) if isinstance(each, Table))
        known = [*filter(None, open_tables), *preferences.recent()]
        controller.work(importing.bring_in(partial(pasted, text, known=known), meter), meter)
    else:
        controller.notify(Notice("There is no text to paste. Copy a table's cells, an experiment or a link first."))


def paste(controller: Controller) -> None:
    clipboard = QGuiApplication.clipboard()
    take(controller, clipboard.mimeData() if clipboard else None)
