"""Errors that are nnviz's own fault are logged and told once. Left alone, Qt would abort on them."""

import contextlib
import logging
import sys
import traceback
from collections.abc import Iterator
from datetime import datetime
from types import TracebackType

from PyQt6.QtCore import QObject, Qt, pyqtSignal

from nnviz.app.state import Notice
from nnviz.private import log_path, make_private
from nnviz.widgets.controller import Controller


@contextlib.contextmanager
def noting_faults() -> Iterator[list[BaseException]]:
    """An error in painting goes to the hook and not to the caller, who would take half a picture for a whole one."""
    faults, report = list[BaseException](), sys.excepthook

    def note(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        faults.append(error)
        report(kind, error, trace)

    sys.excepthook = note
    try:
        yield faults
    finally:
        sys.excepthook = report


class Faults(QObject):
    """The handler for errors that nothing else catches. It logs each one once, and tells the user."""

    _happened = pyqtSignal(object)

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._seen: set[str] = set()
        # Queued: the error may come from another thread, or from the middle of painting.
        self._happened.connect(controller.notify, Qt.ConnectionType.QueuedConnection)

    def report(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        place = "".join(traceback.format_tb(trace))
        if place in self._seen:
            return
        self._seen.add(place)
        text, path = "".join(traceback.format_exception(kind, error, trace)), log_path()
        logging.getLogger("nnviz").error(text)
        with contextlib.suppress(OSError):
            make_private(path).touch(0o600)
            with path.open("a", encoding="utf-8") as log:
                log.write(f"{datetime.now():%Y-%m-%d %H:%M:%S}\n{text}\n")
        self._happened.emit(
            Notice(f"nnviz ran into a fault of its own ({kind.__name__}). The run is safe. Details are in {path}.")
        )
