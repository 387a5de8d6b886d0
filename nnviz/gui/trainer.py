"""The thread that trains."""

from queue import SimpleQueue

from PyQt6.QtCore import QThread, pyqtSignal

from nnviz.workspace.job import Job, carry_out


class _Stopped(Exception):
    """Unwinds a job when the window closes. Runs are values, so nothing is left half changed."""


class Trainer(QThread):
    """Carries out one job at a time, and sleeps in between."""

    done = pyqtSignal(object)  # an Outcome, or the exception that ended the job

    def __init__(self) -> None:
        super().__init__()
        self._jobs: SimpleQueue[Job | None] = SimpleQueue()
        self._stopping = False

    def submit(self, job: Job) -> None:
        self._jobs.put(job)

    def run(self) -> None:
        while job := self._jobs.get():
            try:
                self.done.emit(carry_out(job, self._interrupt))
            except _Stopped:
                return
            except Exception as error:
                self.done.emit(error)

    def _interrupt(self) -> None:
        if self._stopping:
            raise _Stopped

    def stop(self) -> None:
        """Waits for the thread to end. It may be called more than once."""
        self._stopping = True
        self._jobs.put(None)
        self.wait()
