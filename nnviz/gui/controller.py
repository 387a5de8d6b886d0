"""Turns the user's intents into jobs, and the jobs' outcomes into frames. One job is in flight at most."""

import sys
from dataclasses import replace
from time import perf_counter
from typing import Any

from PyQt6.QtCore import QCoreApplication, QEvent, QEventLoop, QObject, Qt, QTimer, pyqtSignal

from nnviz.analysis.fields import Neuron
from nnviz.analysis.options import Options
from nnviz.analysis.snapshot import Snapshot
from nnviz.gui.trainer import Trainer
from nnviz.training.run import Run
from nnviz.workspace.commands import Command
from nnviz.workspace.job import Job, Outcome
from nnviz.workspace.notices import Notice, halt_notice
from nnviz.workspace.pace import DEFAULT_SPEED, Pace

SHARPEN_AFTER_MS = 80


class Controller(QObject):
    shown = pyqtSignal(object)  # a Snapshot, for the views
    drawn = pyqtSignal()  # it is on the screen
    configured = pyqtSignal(object)  # the Run, once all commands are carried out, for the controls
    paced = pyqtSignal()  # `playing` or the speed has changed
    noticed = pyqtSignal()  # `notice` has changed

    def __init__(self, run: Run, speed: float = DEFAULT_SPEED) -> None:
        super().__init__()
        self.run, self.options, self.pace = run, Options(), Pace(speed)
        self.snapshot: Snapshot | None = None
        self.notice = halt_notice(run) if run.status == "diverged" else None
        self.playing = False
        self._commands: list[Command] = []
        self._owed = 0.0  # epochs asked for and not yet trained
        self._job: Job | None = None
        self._started = 0.0
        self._closed = False
        self._timer = QTimer(self)
        self._timer.setSingleShot(True)
        self._timer.setTimerType(Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._start_job)
        self._trainer = Trainer()
        self._trainer.done.connect(self._receive)
        self._trainer.start()
        self._schedule()

    def submit(self, command: Command) -> None:
        self._commands.append(command)
        self.notify(None)
        self._schedule()

    def look(self, **changes: Any) -> None:
        """Changes the view options."""
        if (options := replace(self.options, **changes)) != self.options:
            self.options = options
            self._schedule()

    def select(self, neuron: Neuron | None) -> None:
        """Switching a neuron off lasts only while it is selected."""
        self.look(selected=neuron, silenced=False)

    def set_playing(self, playing: bool) -> None:
        self.playing, self._owed = playing, 0
        if playing:
            self.notify(None)
        self.set_speed(self.pace.speed)

    def set_speed(self, speed: float) -> None:
        self.pace.set_speed(speed)
        self.paced.emit()
        self._schedule()

    def step_epoch(self) -> None:
        if self.playing:
            self.set_playing(False)
        self._owed += 1
        self.notify(None)
        self._schedule()

    def notify(self, notice: Notice | None) -> None:
        if notice != self.notice:
            self.notice = notice
            self.noticed.emit()

    def dismiss(self) -> None:
        """Takes away the notice, or else the diagnoses, which then stay away for this run."""
        found = self.snapshot.diagnoses[1] if self.snapshot else []
        if not self.notice or self.notice.routine or any(self.notice.text == each.message for each in found):
            self.look(dismissed=self.options.dismissed | {each.kind for each in found})
        self.notify(None)

    @property
    def idle(self) -> bool:
        return not self._job and not self._timer.isActive()

    def settle(self) -> None:
        """Handles events until a paused window has nothing left to do."""
        QCoreApplication.processEvents()
        while not self.idle:
            QCoreApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)

    def close(self) -> None:
        self._closed, self._job = True, None
        self._timer.stop()
        self._trainer.stop()

    @property
    def _outdated(self) -> bool:
        return bool(self._commands) or not self.snapshot or self.snapshot.options != self.options

    def _schedule(self) -> None:
        if self._job or self._closed:
            return
        if self._owed or self._outdated:
            self._timer.start(0)
        elif self.playing:
            self._timer.start(int(1000 * self.pace.wait(perf_counter())))
        elif self.snapshot and not self.snapshot.fine:
            self._timer.start(SHARPEN_AFTER_MS)
        else:
            self._timer.stop()

    def _start_job(self) -> None:
        now = self._started = perf_counter()
        if self.playing and not self._owed and self.pace.wait(now) < 0.002:
            self._owed = self.pace.take_turn(now)
        # Commands get a frame to themselves, so that a new run's epoch 0 is drawn too.
        epochs = 0 if self._commands else self._owed
        fine = self.pace.leisurely if self.playing and epochs else not (self.playing or epochs or self._outdated)
        self._job = Job(
            self.run, self.options, self.snapshot, tuple(self._commands), epochs, self.pace.training_seconds, fine
        )
        self._commands = []
        self._trainer.submit(self._job)

    def _receive(self, outcome: Outcome | Exception) -> None:
        if not (job := self._job):
            return
        if isinstance(outcome, Exception):
            self._job = None
            self.set_playing(False)
            self._timer.stop()  # trying again at once would only fail again
            sys.excepthook(type(outcome), outcome, outcome.__traceback__)
            return
        try:
            self._show(job, outcome)
        finally:
            self._job = None
            self._schedule()

    def _show(self, job: Job, outcome: Outcome) -> None:
        self.snapshot, self.run = outcome.snapshot, outcome.snapshot.run
        if job.epochs:
            behind = max(self._owed - (self.run.epoch - job.run.epoch), 0)
            self._owed = 0 if self.playing and self.pace.batched else behind
        if outcome.refusals:
            self.notify(Notice(outcome.refusals[-1]))
        elif (self.run.halt or job.epochs) and self.run is not job.run and (notice := halt_notice(self.run)):
            self.set_playing(False)
            self.notify(notice)
        if self.run.problem is not job.run.problem:
            self.select(None)
            self.look(dismissed=frozenset())
        if job.commands and not self._commands:
            self.configured.emit(self.run)
        self.shown.emit(self.snapshot)
        # Paint now, while the trainer is idle and the interpreter is ours alone.
        QCoreApplication.sendPostedEvents(None, QEvent.Type.UpdateRequest)
        if job.epochs and not job.fine:
            self.pace.drew(perf_counter() - self._started - outcome.training_seconds)
        self.drawn.emit()
