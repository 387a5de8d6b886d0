"""The thread that trains."""

from queue import SimpleQueue
from time import perf_counter

from PyQt6.QtCore import QThread, pyqtSignal

from nnviz.app.job import Abandoned, Job, carry_out

PATIENCE = 0.06  # seconds: a job this short is over before anyone could mind it


class Worker(QThread):
    """Carries out one job at a time, and sleeps in between."""

    done = pyqtSignal(object)  # an Outcome, or the exception that ended the job

    def __init__(self) -> None:
        super().__init__()
        self._jobs: SimpleQueue[Job | None] = SimpleQueue()
        self._unwanted, self._started = False, 0.0

    def submit(self, job: Job) -> None:
        self._unwanted, self._started = False, perf_counter()
        self._jobs.put(job)

    def abandon(self) -> None:
        """Ends the job in hand, if it turns out to be a long one."""
        self._unwanted = True

    def run(self) -> None:
        while job := self._jobs.get():
            try:
                self.done.emit(carry_out(job, self._interrupt))
            except Exception as error:
                self.done.emit(error)

    def _interrupt(self) -> None:
        if self._unwanted and perf_counter() - self._started > PATIENCE:
            raise Abandoned

    def stop(self) -> None:
        """Waits for the thread to end. It may be called more than once."""
        self.abandon()
        self._jobs.put(None)
        self.wait()
