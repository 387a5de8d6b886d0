"""Joins the state to Qt: it passes events to `update`, keeps the worker busy, and tells the widgets what changed."""

import math
import sys
from collections.abc import Callable
from dataclasses import replace
from time import monotonic, perf_counter
from typing import Any

from PyQt6.QtCore import QCoreApplication, QEvent, QEventLoop, QObject, Qt, QTimer, pyqtSignal

from nnviz.analysis.document import Document, PlaybackTarget
from nnviz.analysis.fields import Neuron
from nnviz.analysis.frame import DiagnosisRequest, Frame, Request
from nnviz.analysis.view_state import SharedState, ViewStates
from nnviz.app.action import Action, DocumentReplaced, Task, Together
from nnviz.app.frames import FrameComputed, FrameJob
from nnviz.app.notices import first_notice
from nnviz.app.pace import FRAME, Pace
from nnviz.app.playback import Notify, SetView
from nnviz.app.rules import with_fitting_view
from nnviz.app.state import Notice, Playback, State, Tone
from nnviz.app.update import Cancel, Event, Model, TaskComputed, goes_ahead, update
from nnviz.errors import Abandoned, InputError
from nnviz.training.run import Run
from nnviz.widgets.worker import Worker

SHARPEN_AFTER_MS = {Playback.PAUSED: 80, Playback.PLAYING: 80, Playback.SCRUBBING: 250}
REPLAY_SECONDS = {Playback.PAUSED: 0.1, Playback.PLAYING: 0.1, Playback.SCRUBBING: 0.002}
CLOSING_SECONDS = 3.0  # that a closing window waits for the actions in hand


class Controller(QObject):
    """Holds the state for one window. Widgets read `state`, and change it only through `dispatch`."""

    shown = pyqtSignal(object)  # a Frame, for the views
    asking = pyqtSignal(object)  # a list, to which each visible view adds its requests
    drawn = pyqtSignal()  # it is on the screen
    configured = pyqtSignal()  # the settings or what is open may have changed, and no action is waiting
    paced = pyqtSignal()  # the playback or the speed has changed
    noticed = pyqtSignal()  # the notice has changed
    view_changed = pyqtSignal()  # a view state has changed
    waited = pyqtSignal()  # the task that an action is waiting for has changed
    editor_wanted = pyqtSignal()
    rested = pyqtSignal()  # there is nothing left to do
    failed = pyqtSignal()  # a job has run into a fault
    leaving = pyqtSignal(object)  # the State whose document something else has replaced
    opened = pyqtSignal(object)  # the Path of a file that has been read

    def __init__(self, state: State, filming: bool = False) -> None:
        super().__init__()
        self.filming = filming  # Only finished pictures are ever seen.
        self._requests: frozenset[Request[Any]] = frozenset()
        self.model = Model(with_fitting_view(replace(state, notice=first_notice(state.document))))
        self.frame: Frame | None = None
        self._pace, self._worker = Pace(state.speed), Worker()
        self._job: tuple[Task | FrameJob, Model] | None = None  # in flight, with the model that it was made from
        self._started = self._drawn_at = 0.0
        self._drawn_edits = -1
        self._configured: object = None
        self._afterwards: list[tuple[float, Action | Callable[[], object]]] = []  # each with the time that it was made
        self._catching_up: float | None = None  # that time, while one of them is being carried out
        self._timer = QTimer(self)
        self._timer.setSingleShot(True)
        self._timer.setTimerType(Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._start_job)
        self._worker.done.connect(self._receive)
        self.view_changed.connect(self.ask_again)
        self._worker.start()
        self.ask_again()

    @property
    def state(self) -> State:
        return self.model.state

    @property
    def document(self) -> Document:
        return self.state.document

    @property
    def run(self) -> Run:
        return self.state.run

    @property
    def views(self) -> ViewStates:
        return self.state.views

    @property
    def playback_target(self) -> PlaybackTarget:
        return self.state.playback_target

    @property
    def playing(self) -> bool:
        return self.state.playback is Playback.PLAYING

    @property
    def notice(self) -> Notice | None:
        return self.state.notice

    @property
    def progress(self) -> float:
        return self._worker.progress

    @property
    def idle(self) -> bool:
        return not self._job and not self._timer.isActive()

    @property
    def caught_up(self) -> bool:
        """Whether every action has been applied and drawn."""
        return not self.model.queue and self._drawn_edits == self.model.edits

    @property
    def keeps_the_user_waiting(self) -> bool:
        return bool(self.model.task and (self.model.task.title or perf_counter() > self._started + 1))

    def dispatch(self, *actions: Action) -> None:
        """Several actions are carried out together, or not at all."""
        action = actions[0] if len(actions) == 1 else Together(actions)
        if self._afterwards and self._catching_up is None and not goes_ahead(self.model, action):
            self._afterwards.append((monotonic(), action))
        else:
            self._handle(replace(action, time=self._catching_up or monotonic()))

    def set_view(self, **changes: Any) -> None:
        if changes:
            self.dispatch(SetView(changes))

    def ask_again(self) -> None:
        """Collects the requests that the next frames are to answer. A hidden view makes none, and so costs nothing."""
        found: list[Request[Any]] = [DiagnosisRequest(self.filming)]
        self.asking.emit(found)
        if (requests := frozenset({type(each): each for each in found}.values())) != self._requests:
            self._requests = requests
            if self._job and self._is_in_the_way(self._job[0]):
                self._worker.abandon()
            self._schedule()

    def select(self, neuron: Neuron | None) -> None:
        """Switching a neuron off lasts only while it is selected."""
        self.set_view(selected=neuron, silenced=False)

    def notify(self, notice: Notice | None) -> None:
        self._handle(Notify(notice))

    def remark(self, text: str, failure: str = "") -> None:
        """Tells how some work has ended: in passing, unless it has failed."""
        self.notify(Notice(failure) if failure else Notice(text, Tone.PASSING))

    def cancel(self) -> None:
        """Gives up the actions that are waiting. A Save that waits for them still happens."""
        self._afterwards = [(time, act) for time, act in self._afterwards if not isinstance(act, Action)]
        self._handle(Cancel())

    def dismiss(self) -> None:
        """Gives up what is being waited for. Or takes away the notice, or the diagnoses for the rest of this run."""
        notice, found = self.notice, self.frame.diagnoses if self.frame else []
        if self.keeps_the_user_waiting:
            self.cancel()
        elif not notice or notice.tone is Tone.ROUTINE or any(notice.text == each.message for each in found):
            self.set_view(dismissed=self.views[SharedState].dismissed | {each.kind for each in found})
        self.notify(None)

    def when_settled(self, act: Callable[[], object]) -> None:
        """Acts after the actions that are waiting and before any later ones, so that it sees what the user meant."""
        if (self.model.queue or self._afterwards) and self._catching_up is None:
            self._afterwards.append((monotonic(), act))
        elif self.model.queue:
            self._afterwards.insert(0, (monotonic(), act))
        else:
            act()

    def finish_actions(self) -> None:
        """Waits for the actions in hand, but not for a file that is being read."""
        deadline = perf_counter() + CLOSING_SECONDS
        while self.model.queue and perf_counter() < deadline and self._worker.isRunning():
            if self.model.task and self.model.task.title:
                self.cancel()
            QCoreApplication.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents, 20)
            self._worker.wait(1)

    def close(self) -> None:
        self._job = None
        self._timer.stop()
        self._worker.stop()

    def _handle(self, event: Event) -> None:
        before = self.model
        self.model, effects = update(before, event)
        old, new, task = before.state, self.state, self.model.task
        if paced := (old.playback, old.speed) != (new.playback, new.speed):
            self._pace.set_speed(new.speed)
        if self._job and self._is_in_the_way(self._job[0]):
            self._worker.abandon()
        for effect in effects:
            if isinstance(effect, DocumentReplaced):
                self.leaving.emit(effect.state)
            else:
                self.opened.emit(effect.path)
        changes = (old.views is not new.views, paced, old.notice != new.notice, before.task is not task)
        signals = (self.view_changed, self.paced, self.noticed, self.waited)
        for signal, has_changed in zip(signals, changes, strict=True):
            if has_changed:
                signal.emit()
        if self.model.is_reading and old.views.page != new.views.page:
            self.configured.emit()  # No frame will come until the file is read.
        if old is not new or before.queue is not self.model.queue:
            self._schedule()
        while self._afterwards and not self.model.queue and self._catching_up is None:
            self._catching_up, act = self._afterwards.pop(0)
            try:
                self.dispatch(act) if isinstance(act, Action) else act()
            finally:
                self._catching_up = None

    def _is_in_the_way(self, job: Task | FrameJob) -> bool:
        """A slow frame is given up rather than waited for. Pointing around must not keep a slow step from ending."""
        model = self.model
        if isinstance(job, Task):
            return job is not model.task
        old, new = job.state.views, self.views
        sharpening = job.fine and not job.epochs and (old is not new or job.requests != self._requests)
        return bool(model.queue) or job.revision != model.revision or old.page != new.page or sharpening

    @property
    def _outdated(self) -> bool:
        shown, model = self.frame, self.model
        if not shown or self.document.cursor.goal is not None or model.edits != self._drawn_edits:
            return True
        return shown.document is not self.document or shown.views != self.views or shown.requests != self._requests

    @property
    def _can_train(self) -> bool:
        """A blank plane waits for its first point."""
        is_blank = self.playback_target is PlaybackTarget.RUN and self.run.problem.empty
        return self.playing and not (is_blank and not self.document.cursor.in_past)

    def _schedule(self) -> None:
        if self._job or not self._worker.isRunning():
            return
        shown = self.frame
        if self.model.task or self._outdated or not shown:
            self._timer.start(0)
        elif self._can_train:
            self._timer.start(int(1000 * self._pace.wait(perf_counter())))
        elif not shown.fine or shown.unfinished:
            self._timer.start(0 if shown.fine else SHARPEN_AFTER_MS[self.state.playback])
        else:
            self._timer.stop()
            self.rested.emit()

    def _start_job(self) -> None:
        model, now = self.model, perf_counter()
        # A pen's many actions leave room for frames, so that the boundary follows while it draws.
        drawing = model.queue and model.queue[0].continuous and not model.results
        frame_is_due = drawing and self._outdated and now > self._drawn_at + FRAME
        job = model.task if model.task and not frame_is_due else self._frame_job(now)
        self._job, self._started = (job, model), now
        self._worker.submit(job)

    def _frame_job(self, now: float) -> FrameJob:
        """After an edit a frame has no training in it, so that a new run's epoch 0 is drawn too."""
        model, pace = self.model, self._pace
        trains = self._can_train and model.edits == self._drawn_edits and pace.wait(now) < 0.002
        epochs = pace.take_turn(now) if trains else 0
        fine = pace.leisurely if epochs else not (self.playing or self._outdated)
        seconds = pace.training_seconds if epochs else REPLAY_SECONDS[self.state.playback]
        if self.filming:
            fine, seconds = True, math.inf
        return FrameJob(model.revision, model.state, self.frame, epochs, seconds, fine, self._requests)

    def _receive(self, result: object) -> None:
        if not self._job:
            return
        job, model = self._job
        try:
            if isinstance(job, FrameJob) and isinstance(result, FrameComputed):
                self._show(job, model, result)
            elif isinstance(job, Task) and (isinstance(result, InputError) or not isinstance(result, Exception)):
                self._handle(TaskComputed(job, result))
            elif isinstance(result, Exception) and not isinstance(result, Abandoned):
                raise result
        except Exception as fault:
            self._afterwards.clear()
            self.cancel()
            self._job = None  # and nothing is scheduled, since trying again at once would only fail again
            sys.excepthook(type(fault), fault, fault.__traceback__)
            self.failed.emit()
            return
        self._job = None
        self._schedule()

    def _show(self, job: FrameJob, made_from: Model, computed: FrameComputed) -> None:
        """A stale frame changes nothing. While the timeline is dragged it is still drawn, or none would ever be."""
        is_stale = computed.revision != self.model.revision
        if job.epochs:
            reached = computed.document.playable(job.state.playback_target).position
            self._pace.trained(0 if is_stale else int(reached) - int(job.state.playable.position))
        if is_stale and (job.epochs or made_from.edits != self.model.edits):
            return
        self.frame, self._drawn_edits = computed.frame, made_from.edits
        self._handle(computed)
        state = self.state
        settings = (made_from.edits, state.views.page, state.playback_target, state.settings_run.latest.training)
        if settings != self._configured and self.model.edits == made_from.edits and not self.model.queue:
            self._configured = settings
            self.configured.emit()
        self.shown.emit(computed.frame)
        # Paint now, while the worker is idle and the interpreter is ours alone.
        QCoreApplication.sendPostedEvents(None, QEvent.Type.UpdateRequest)
        self._drawn_at = perf_counter()
        if job.epochs and not job.fine:
            self._pace.drew(self._drawn_at - self._started - computed.training_seconds)
        self.drawn.emit()
