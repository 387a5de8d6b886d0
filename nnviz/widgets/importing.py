"""The ways in for a file, a link or a table: a dialog, the clipboard, and dropping."""

from functools import partial
from pathlib import Path

from PyQt6.QtCore import QMimeData
from PyQt6.QtGui import QGuiApplication
from PyQt6.QtWidgets import QWidget

from nnviz.app.importing import OpenFile, Paste
from nnviz.app.playback import Pause
from nnviz.app.state import Notice
from nnviz.widgets import preferences
from nnviz.widgets.controller import Controller
from nnviz.widgets.dialogs import ask_which


def open_file(controller: Controller, path: Path) -> None:
    controller.dispatch(Pause())
    controller.dispatch(OpenFile(path))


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
        controller.dispatch(Pause())
        controller.dispatch(Paste(text, tuple(preferences.recent())))
    else:
        controller.notify(Notice("There is no text to paste. Copy a table's cells, an experiment or a link first."))


def paste(controller: Controller) -> None:
    clipboard = QGuiApplication.clipboard()
    take(controller, clipboard.mimeData() if clipboard else None)
