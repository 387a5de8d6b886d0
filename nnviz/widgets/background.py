"""Writing files, off the window's thread."""

import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from PyQt6.QtCore import QCoreApplication, QEvent, QObject, Qt, pyqtSignal, pyqtSlot

from nnviz.errors import Abandoned, InputError


class BackgroundJobs(QObject):
    """A queue of jobs that run on another thread. They run in order, so an earlier save never overtakes a later one."""

    _done = pyqtSignal(object, str)

    def __init__(self) -> None:
        super().__init__()
        self._thread = ThreadPoolExecutor(1)
        self._done.connect(self._tell, Qt.ConnectionType.QueuedConnection)

    def do(self, work: Callable[[], object], then: Callable[[str], object]) -> None:
        """`then` is told why it failed, if it did, on the window's thread."""

        def attempt() -> None:
            failure = ""
            try:
                work()
            except (InputError, Abandoned) as error:
                failure = str(error) or "Cancelled."
            except Exception as error:
                failure = "That failed through a fault of nnviz's own. Help can open the log."
                sys.excepthook(type(error), error, error.__traceback__)
            self._done.emit(then, failure)

        self._thread.submit(attempt)

    @pyqtSlot(object, str)
    def _tell(self, then: Callable[[str], object], failure: str) -> None:
        then(failure)

    def wait(self) -> None:
        """Until all are done and told."""
        self._thread.submit(int).result()
        QCoreApplication.sendPostedEvents(self, QEvent.Type.MetaCall)

    def close(self) -> None:
        self._thread.shutdown()
