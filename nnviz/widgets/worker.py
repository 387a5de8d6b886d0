"""The thread that trains. It only computes: what becomes of a result is decided on the window's thread."""

from queue import SimpleQueue
from time import perf_counter

from PyQt6.QtCore import QThread, pyqtSignal

from nnviz.app.action import Task
from nnviz.app.frames import FrameJob
from nnviz.errors import Abandoned

PATIENCE = 0.06  # seconds: a job this short is over before anyone could mind it


class Worker(QThread):
    """Computes one task or frame at a time, and sleeps in between."""

    done = pyqtSignal(object)  # the result, or the exception that ended the job

    def __init__(self) -> None:
        super().__init__()
        self._jobs: SimpleQueue[Task | FrameJob | None] = SimpleQueue()
        self._unwanted, self._started = False, 0.0
        self.progress = 0.0  # the share of the job in hand that is done, if it tells

    def submit(self, job: Task | FrameJob) -> None:
        self._unwanted, self._started, self.progress = False, perf_counter(), 0.0
        self._jobs.put(job)

    def abandon(self) -> None:
        """Ends the job in hand, if it turns out to be a long one."""
        self._unwanted = True

    def run(self) -> None:
        while job := self._jobs.get():
            try:
                self.done.emit(job.run(self._report))
            except Exception as error:
                self.done.emit(error)

    def _report(self, progress: float = 0.0) -> None:
        self.progress = progress
        if self._unwanted and perf_counter() - self._started > PATIENCE:
            raise Abandoned

    def stop(self) -> None:
        """Waits for the thread to end. It may be called more than once."""
        self.abandon()
        self._jobs.put(None)
        self.wait()
