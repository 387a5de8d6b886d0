"""The bar along the bottom: play, step, the epoch, the timeline and the speed."""

import math
from functools import partial

from PyQt6.QtCore import QLineF, QRectF
from PyQt6.QtGui import QColor, QFontMetricsF, QPainter
from PyQt6.QtWidgets import QPushButton, QSizePolicy

from nnviz.analysis.curves import epoch_limit
from nnviz.analysis.marks import Mark, marks_of
from nnviz.analysis.snapshot import Snapshot
from nnviz.gui import actions
from nnviz.gui.controller import Controller
from nnviz.gui.controls.basics import STRETCH, column, explained, frame, icon_button, label, row
from nnviz.gui.controls.fields import nearest_stop
from nnviz.gui.controls.inputs import Slider
from nnviz.gui.painting import RIGHT, draw_text, fill_round, pen
from nnviz.gui.theme import SMALL, Theme, icon
from nnviz.gui.views.base import Readout, Surface, View, fitting
from nnviz.training.run import Run
from nnviz.workspace.pace import SPEEDS


class Transport(View):
    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__(theme, controller)
        px = theme.px
        self.setObjectName("transport")
        self.setFixedHeight(px(80))
        reset = self._button(actions.RESET, "reset")
        seed = self._button(actions.NEW_SEED, "dice")
        self.play = self._button(actions.PLAY, "play", 2 * px(28))
        self.play.setObjectName("play")
        self.play.setIconSize(self.play.size() * 0.52)
        buttons = (seed, reset, px(4), self.play, px(4), self._button(actions.STEP_EPOCH, "step-epoch"))
        self.epoch = explained(
            Readout(theme, "0,000,000"), "Epoch", "How often the network has been through its training points."
        )
        self.epoch.setFixedWidth(self.epoch.minimumWidth() + px(20))
        self.timeline = explained(
            Timeline(theme), "Timeline", "How far training has come, and where settings were changed."
        )
        self.speed_text = label("")
        self.speed = explained(
            Slider(len(SPEEDS)), "Speed", "Epochs per second. Up to 60, every epoch is drawn. (+ and −)"
        )
        self.speed.valueChanged.connect(lambda stop: controller.set_speed(SPEEDS[stop]))
        speed = frame("", column(STRETCH, row(label("Speed", "label"), STRETCH, self.speed_text), self.speed, STRETCH))
        speed.setFixedWidth(px(220))
        items = (
            *buttons,
            self._button(actions.STEP_BATCH, "step-batch"),
            px(38),
            self.epoch,
            self.timeline,
            px(32),
            speed,
        )
        self.setLayout(row(*items, gap=px(4), margins=(px(22), 1)))
        controller.paced.connect(self._show_pace)
        self._show_pace()

    def _button(self, action: actions.Action, picture: str, size: int = 0) -> QPushButton:
        perform = partial(action.perform, self.controller)
        return icon_button(picture, self.theme.ink, size or self.theme.px(44), action.title, action.tip, perform)

    def _show_pace(self) -> None:
        speed = self.controller.pace.speed
        self.play.setIcon(icon("pause" if self.controller.playing else "play", self.theme.on_accent))
        self.speed_text.setText("maximum" if math.isinf(speed) else f"{speed:,g} epoch{'s' * (speed != 1)}/s")
        self.speed.show_stop(nearest_stop(SPEEDS, speed))

    def display(self, snapshot: Snapshot) -> None:
        run, name = snapshot.run, "Epoch"
        if run.latest.seen:
            left = len(run.problem.data.train) - run.latest.seen
            batches = run.latest.batch + math.ceil(left / run.problem.batch_size(run.latest.training))
            name = f"Epoch · batch {run.latest.batch:,} of {batches:,}"
        self.epoch.show_number(f"{run.epoch:,}", name)
        self.timeline.display(run)


class Timeline(Surface):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(theme.px(64))
        self._filled, self._limit = 0, 1.0
        self.marks: list[Mark] = []
        self._position = 0.0

    def display(self, run: Run) -> None:
        self._position, limit = run.position, epoch_limit(run)
        state = (round(self._position / limit * self.width()), limit, marks_of(run))
        if state != (self._filled, self._limit, self.marks):
            self._filled, self._limit, self.marks = state
            self.update()

    def paint(self, painter: QPainter) -> None:
        theme, px, middle = self.theme, self.theme.px, self.height() / 2 + self.theme.px(3)
        track = QRectF(0, middle - px(4), self.width(), px(8))
        fill_round(painter, track, px(4), theme.line)
        track.setWidth(self._position / self._limit * self.width())
        fill_round(painter, track, px(4), theme.accent)
        painter.setFont(theme.font(SMALL))
        painter.setPen(QColor(theme.muted))
        draw_text(painter, self.width(), middle + px(18), f"{self._limit:,.0f}", RIGHT)
        places = [max(mark.position / self._limit * self.width(), 1) for mark in self.marks]
        # The newest change is named first; an older one is named where room is left.
        free = float(self.width())
        for x, mark in zip(places[::-1], self.marks[::-1], strict=True):
            text = fitting(painter.font(), self.width() - px(16), mark.text)
            width = QFontMetricsF(painter.font()).horizontalAdvance(text)
            left = x + px(7) if x + px(7) + width <= free else x - px(7) - width
            named = x < free and (left >= 0 or mark is self.marks[-1])
            painter.setPen(pen(theme.ink, 2 * theme.scale))
            painter.drawLine(QLineF(x, middle - px(28 if named and left >= 0 else 10), x, middle + px(4)))
            if named:
                painter.setPen(QColor(theme.muted))
                draw_text(painter, max(left, 0), middle - px(21), text)
                free = min(left, x) - px(10)
