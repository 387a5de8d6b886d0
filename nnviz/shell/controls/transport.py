"""The bar along the bottom: play, step, the epoch, the timeline and the speed."""

import math

from PyQt6.QtWidgets import QPushButton

from nnviz.analysis.curves import epoch_limit
from nnviz.analysis.document import PlaybackTarget
from nnviz.analysis.frame import Frame
from nnviz.analysis.marks import marks_of
from nnviz.app.pace import SPEEDS
from nnviz.app.playback import Seek, SetSpeed
from nnviz.shell import shortcuts
from nnviz.shell.controls.timeline import Timeline
from nnviz.training.cursor import RunCursor
from nnviz.widgets.controller import Controller
from nnviz.widgets.controls.basics import STRETCH, column, explained, frame, label, row
from nnviz.widgets.controls.fields import nearest_stop
from nnviz.widgets.controls.inputs import Slider
from nnviz.widgets.shortcut import Shortcut
from nnviz.widgets.theme import Theme, icon
from nnviz.widgets.view import Readout, View


class Transport(View):
    """The bar along the bottom of the window that plays, steps and rewinds the training."""

    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__(theme, controller)
        px = theme.px
        self.setObjectName("transport")
        self.setFixedHeight(px(80))
        reset = self._button(shortcuts.RESET, "reset")
        seed = self._button(shortcuts.NEW_SEED, "dice")
        self.play = self._button(shortcuts.PLAY, "play", 2 * px(28))
        self.play.setObjectName("play")
        self.play.setIconSize(self.play.size() * 0.52)
        back, on = self._button(shortcuts.STEP_BACK, "step-back"), self._button(shortcuts.STEP_EPOCH, "step-epoch")
        batch, fork = self._button(shortcuts.STEP_BATCH, "step-batch"), self._button(shortcuts.FORK, "fork")
        self._playback_target: PlaybackTarget = PlaybackTarget.RUN
        self._only = {
            seed: (PlaybackTarget.RUN, PlaybackTarget.COMPARISON),
            batch: (PlaybackTarget.RUN,),
            fork: (PlaybackTarget.RUN,),
        }
        buttons = (seed, reset, back, px(4), self.play, px(4), on, batch, fork)
        self.epoch = explained(
            Readout(theme, "0,000,000"), "Epoch", "How often the network has been through its training points."
        )
        self.epoch.setFixedWidth(self.epoch.minimumWidth() + px(20))
        self.timeline = explained(
            Timeline(theme, lambda epoch, held: controller.dispatch(Seek(epoch, held))),
            "Timeline",
            "Drag to any past epoch. Change something there, and the run forks.",
        )
        self.speed_text = label("")
        self.speed = explained(
            Slider(len(SPEEDS)), "Speed", "Epochs per second. Up to 60, every epoch is drawn. (+ and −)"
        )
        self.speed.valueChanged.connect(lambda stop: controller.dispatch(SetSpeed(SPEEDS[stop])))
        speed = frame("", column(STRETCH, row(label("Speed", "label"), STRETCH, self.speed_text), self.speed, STRETCH))
        speed.setFixedWidth(px(220))
        items = (*buttons, px(22), self.epoch, self.timeline, px(16), speed)
        self.setLayout(row(*items, gap=px(2), margins=(px(18), 1)))
        self._hideable = {self.play: "play", on: "step", batch: "step", reset: "reset", seed: "reset"}
        controller.configured.connect(self._hide)
        self._hide()
        controller.paced.connect(self._show_pace)
        self._show_pace()

    def _button(self, action: Shortcut, picture: str, size: int = 0) -> QPushButton:
        return action.button(self.controller, picture, self.theme.ink, size or self.theme.px(40))

    def _hide(self) -> None:
        hidden = self.controller.document.cursor.hidden if self.controller.playback_target == PlaybackTarget.RUN else ()
        for each, name in self._hideable.items():
            each.setHidden(name in hidden)

    def _show_pace(self) -> None:
        speed, unit = self.controller.state.speed, "step" if self._playback_target == PlaybackTarget.RACE else "epoch"
        self.play.setIcon(icon("pause" if self.controller.playing else "play", self.theme.on_accent))
        self.speed_text.setText("maximum" if math.isinf(speed) else f"{speed:,g} {unit}{'s' * (speed != 1)}/s")
        for each, playback_targets in self._only.items():
            each.setEnabled(self._playback_target in playback_targets)
        self.speed.show_stop(nearest_stop(SPEEDS, speed))

    def display(self, frame: Frame) -> None:
        document, playback_target = frame.document, frame.views.playback_target(frame.document)
        if playback_target != self._playback_target:
            self._playback_target = playback_target
            self._show_pace()
        if playback_target == PlaybackTarget.RUN:
            self._show_cursor(document.cursor)
        elif playable := document.race if playback_target == PlaybackTarget.RACE else document.comparison:
            name = "Step" if playback_target == PlaybackTarget.RACE else "Epoch"
            self.epoch.show_number(
                f"{playable.position:,}", name + f" (of {playable.reached:,})" * (playable.position < playable.reached)
            )
            self.timeline.display(playable, max(playable.length, playable.reached), [])

    def _show_cursor(self, cursor: RunCursor) -> None:
        run, name = cursor.now, "Epoch" + f" (of {cursor.whole.epoch:,})" * cursor.in_past
        if run.latest.seen:
            batches = run.latest.batch + len(run.problem.batch_starts(run.latest.training, run.latest.seen))
            name = f"Epoch · batch {run.latest.batch:,} of {batches:,}"
        self.epoch.show_number(f"{run.epoch:,}", name)
        self.timeline.display(cursor, epoch_limit(cursor.whole), marks_of(cursor))
