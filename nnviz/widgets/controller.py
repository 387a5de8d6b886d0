"""Turns the user's intents into jobs, and the jobs' outcomes into frames. One job is in flight at most."""

import math
import sys
from collections.abc import Callable
from dataclasses import replace
from time import perf_counter
from typing import Any

from PyQt6.QtCore import QCoreApplication, QEvent, QEventLoop, QObject, Qt, QTimer, pyqtSignal

from nnviz.analysis.document import Document, PlaybackTarget
from nnviz.analysis.fields import Neuron
from nnviz.analysis.options import Options
from nnviz.analysis.snapshot import Snapshot
from nnviz.app import comparing, moves
from nnviz.app.commands import Command
from nnviz.app.importing import Meter
from nnviz.app.job import Abandoned, Job, Outcome
from nnviz.app.notices import Notice, first_notice
from nnviz.app.pace import DEFAULT_SPEED, Pace
from nnviz.app.state import OpenLesson, Workspace
from nnviz.training.run import Run
from nnviz.widgets.consequences import Consequences
from nnviz.widgets.worker import Worker

SHARPEN_AFTER_MS = {False: 80, True: 250}  # at rest, and while the timeline is held
REPLAY_SECONDS = {False: 0.1, True: 0.002}
CLOSING_SECONDS = 3.0  # that a closing window waits for the moves in hand


class Controller(QObject):
    shown = pyqtSignal(object)  # a Snapshot, for the views
    drawn = pyqtSignal()  # it is on the screen
    configured = pyqtSignal()  # the settings or what is open may have changed, and no move is waiting
    paced = pyqtSignal()  # `playing` or the speed has changed
    noticed = pyqtSignal()  # `notice` has changed
    looked = pyqtSignal()  # `options` has changed
    page_wanted = pyqtSignal(str)
    editor_wanted = pyqtSignal()
    rested = pyqtSignal()  # there is nothing left to do
    failed = pyqtSignal()  # a job has run into a fault
    leaving = pyqtSignal(object, object)  # the Workspace, with its Options, that something else has replaced
    opened = pyqtSignal(object)  # the Path of a file that has been read

    def __init__(
        self,
        document: Document,
        speed: float = DEFAULT_SPEED,
        options: Options | None = None,
        open_lesson: OpenLesson | None = None,
    ) -> None:
        super().__init__()
        self.workspace, self.options, self.pace = (
            Workspace(document, open_lesson=open_lesson),
            options or Options(),
            Pace(speed),
        )
        self._consequences = Consequences(self)
        if self.run.problem.empty:
            self.options = replace(self.options, pen="point")
        self.snapshot: Snapshot | None = None
        self.notice = first_notice(document)
        self.playing = self._play_next = self._held = self._loud = self._closed = False
        self._moves: list[moves.Move] = []
        self._afterwards: list[Callable[[], object]] = []
        self._dragged: moves.Move | None = None  # the latest move of the timeline
        self._owed = 0.0  # epochs asked for and not yet trained
        self._job: Job | None = None
        self._started = 0.0
        self._configured: object = None
        self._timer = QTimer(self)
        self._timer.setSingleShot(True)
        self._timer.setTimerType(Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._start_job)
        self._worker = Worker()
        self._worker.done.connect(self._receive)
        self._worker.start()
        self._schedule()

    @property
    def document(self) -> Document:
        return self.workspace.document

    @property
    def run(self) -> Run:
        """The open run, at the moment on view."""
        return self.document.cursor.now

    @property
    def playback_target(self) -> PlaybackTarget:
        return self.document.playback_target(self.options)

    @property
    def own_options(self) -> Options:
        return self._consequences.own_options(self.workspace)

    def move(self, move: moves.Move, then_play: bool = False, quiet: bool = False) -> None:
        """A `quiet` move is one of many in a gesture: it holds up neither the training nor the controls."""
        self._moves.append(move)
        self._play_next |= then_play
        self._loud |= not quiet
        self._clear_notice()
        self._make_way()

    @property
    def _moving(self) -> bool:
        return bool(self._moves or (self._job and self._job.moves))

    def when_settled(self, act: Callable[[], object]) -> None:
        """Acts once the moves that are waiting have been made, so that it sees what the user has just typed."""
        if self._moving:
            self._afterwards.append(act)
        else:
            act()

    def finish_moves(self) -> None:
        """Waits for the moves in hand, but not for a file that is being read."""
        if self.notice and self.notice.meter:
            self.cancel()
        deadline = perf_counter() + CLOSING_SECONDS
        while self._moving and perf_counter() < deadline and not self._closed:
            QCoreApplication.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents, 20)
            self._worker.wait(1)

    def work(self, move: moves.Move, meter: Meter) -> None:
        """A move that may take long, with its progress on show and a way to cancel it."""
        self.pause()
        self.move(move)
        self.notify(Notice(meter.title, "Cancel", meter=meter))

    def reconfigure(self) -> None:
        """Ends a gesture."""
        self.move(lambda workspace, _: workspace)

    def submit(self, command: Command) -> None:
        """Changes the run whose settings are on show."""
        if self.document.settings_run(self.playback_target) is self.run:
            self.move(moves.edit(command))
        else:
            self.move(comparing.edit_base(command), then_play=True)

    def seek(self, epoch: float, held: bool = False) -> None:
        """While the timeline is `held`, a frame waits for no long replay."""
        self.pause()
        self._moves = [move for move in self._moves if move is not self._dragged]
        self._held, self._dragged = held, moves.seek(self.playback_target, lambda _: epoch)
        self.move(self._dragged, quiet=True)

    def look(self, **changes: Any) -> None:
        """Changes the view options."""
        if changes and (options := replace(self.options, **changes)) != self.options:
            playback_target, page, self.options = self.playback_target, self.options.page, options
            if self.playback_target != playback_target:
                self.pause()
            # Pointing around must not keep a slow step from ever being completed.
            sharpening = self._job and self._job.fine and not self._job.epochs
            (self._make_way if sharpening or options.page != page else self._schedule)()
            self.looked.emit()

    def select(self, neuron: Neuron | None) -> None:
        """Switching a neuron off lasts only while it is selected."""
        self.look(selected=neuron, silenced=False)

    def set_playing(self, playing: bool) -> None:
        self.playing, self._owed, self._play_next = playing, 0, False
        if playing:
            self._clear_notice()
        self.set_speed(self.pace.speed)
        if not playing:
            self._make_way()

    def pause(self) -> None:
        if self.playing:
            self.set_playing(False)

    def cancel(self) -> None:
        """Pauses, and gives up whatever is being set up."""
        self._moves, self._configured = [], None
        self.notify(None)
        self.set_playing(False)
        self._worker.abandon()

    def set_speed(self, speed: float) -> None:
        self.pace.set_speed(speed)
        self.paced.emit()
        self._schedule()

    def step_epoch(self) -> None:
        self.pause()
        self._owed += 1
        self._clear_notice()
        self._schedule()

    def notify(self, notice: Notice | None) -> None:
        if notice != self.notice:
            self.notice = notice
            self.noticed.emit()

    def _clear_notice(self) -> None:
        """A remark stays for its few seconds, or the next move of a slider would take it away unread."""
        if not (self.notice and self.notice.passing):
            self.notify(None)

    def remark(self, text: str) -> None:
        self.notify(Notice(text, passing=True))

    def dismiss(self) -> None:
        """Takes away the notice, or else the diagnoses, which then stay away for this run."""
        if self.notice and self.notice.meter:
            self.cancel()
        found = self.snapshot.diagnoses[1] if self.snapshot else []
        if not self.notice or self.notice.routine or any(self.notice.text == each.message for each in found):
            self.look(dismissed=self.options.dismissed | {each.kind for each in found})
        self.notify(None)

    @property
    def idle(self) -> bool:
        return not self._job and not self._timer.isActive()

    def close(self) -> None:
        self._closed, self._job = True, None
        self._timer.stop()
        self._worker.stop()

    @property
    def _outdated(self) -> bool:
        waiting = self._moves or self.document.cursor.goal is not None
        return bool(waiting) or not self.snapshot or self.snapshot.options != self.options

    def _make_way(self) -> None:
        """A slow step is given up rather than waited for. It can be taken again, to the same result."""
        if self._job and not self._job.moves:
            self._worker.abandon()
        self._schedule()

    def _schedule(self) -> None:
        if self._job or self._closed:
            return
        snapshot = self.snapshot
        # A blank plane waits for its first point.
        if (
            waiting := self.playback_target == PlaybackTarget.RUN
            and self.run.problem.empty
            and not self.document.cursor.in_past
        ):
            self._owed = 0
        if self._owed or self._outdated or not snapshot:
            self._timer.start(0)
        elif self.playing and not waiting:
            self._timer.start(int(1000 * self.pace.wait(perf_counter())))
        elif not snapshot.fine or snapshot.unfinished:
            self._timer.start(0 if snapshot.fine else SHARPEN_AFTER_MS[self._held])
        else:
            self._timer.stop()
            self.rested.emit()

    def _start_job(self) -> None:
        now = self._started = perf_counter()
        if self.playing and not self._owed and self.pace.wait(now) < 0.002:
            self._owed = self.pace.take_turn(now)
        # Moves get a frame to themselves, so that a new run's epoch 0 is drawn too.
        epochs = 0 if self._loud else self._owed
        self._configured, self._loud = None if self._loud else self._configured, False
        fine = self.pace.leisurely if self.playing and epochs else not (self.playing or epochs or self._outdated)
        seconds = self.pace.training_seconds if epochs else REPLAY_SECONDS[self._held]
        if self.options.filming:  # only finished pictures are ever seen
            fine, seconds = True, math.inf
        self._job = Job(self.workspace, self.options, self.snapshot, tuple(self._moves), epochs, seconds, fine)
        self._moves = []
        self._worker.submit(self._job)

    def _receive(self, outcome: Outcome | Exception) -> None:
        if not (job := self._job):
            return
        if isinstance(outcome, Exception) and not isinstance(outcome, Abandoned):
            self._job = None
            self.set_playing(False)
            self._timer.stop()  # trying again at once would only fail again
            sys.excepthook(type(outcome), outcome, outcome.__traceback__)
            self._afterwards.clear()
            self.failed.emit()
            return
        try:
            if isinstance(outcome, Outcome):
                self._take(job, outcome)
                self._show(job, outcome)
        finally:
            self._job = None
            self._schedule()
        while self._afterwards and not self._moving:
            self._afterwards.pop(0)()

    def _take(self, job: Job, outcome: Outcome) -> None:
        self.snapshot, self.workspace = outcome.snapshot, outcome.workspace
        old, playback_target = job.workspace.document, self.document.playback_target(job.options)
        if playback_target != old.playback_target(job.options):
            self.playing, self._owed = False, 0
            self.paced.emit()
        elif job.epochs:
            gained = int(self.document.playable(playback_target).position) - int(old.playable(playback_target).position)
            self._owed = 0 if self.playing and self.pace.batched else max(self._owed - gained, 0)
        if job.moves and not self._moves and self.notice and self.notice.meter:
            self.notify(None)
        self._consequences.of_changes(job, outcome)
        if outcome.refusals:
            self._play_next = False
            self.notify(Notice(outcome.refusals[-1]))
        elif self._play_next and not self._moves:
            self.set_playing(True)
        else:
            self._consequences.of_training(job, outcome)

    def _show(self, job: Job, outcome: Outcome) -> None:
        state = (
            self.options.page,
            self.playback_target,
            self.document.settings_run(self.playback_target).latest.training,
        )
        if state != self._configured and not self._loud:
            self._configured = state
            self.configured.emit()
        self.shown.emit(self.snapshot)
        # Paint now, while the trainer is idle and the interpreter is ours alone.
        QCoreApplication.sendPostedEvents(None, QEvent.Type.UpdateRequest)
        if job.epochs and not job.fine:
            self.pace.drew(perf_counter() - self._started - outcome.training_seconds)
        self.drawn.emit()
