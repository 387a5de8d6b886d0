"""The panel beside a lesson's page: its words, its question or goal, its controls, and the way on."""

from functools import partial
from time import perf_counter

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QLabel, QLayout, QPushButton, QScrollArea, QSizePolicy

from nnviz.analysis.frame import Frame
from nnviz.analysis.names import settings_by_key
from nnviz.app import teaching
from nnviz.app.edits import ChangeSettings
from nnviz.app.state import OpenLesson
from nnviz.app.teaching import EnterStep, GoBack, GoOn, LeaveLesson, RestartStep, TryGoal
from nnviz.pages.lessons.prose import Prose
from nnviz.widgets.controller import Controller
from nnviz.widgets.controls.basics import STRETCH, button, column, dash, discard, frame, icon_button, label, row
from nnviz.widgets.controls.fields import Control, control_for
from nnviz.widgets.theme import SMALL, Theme, icon
from nnviz.widgets.view import Caption, View

WIDTH, MARGIN = 348, 20
READABLE = 0.15  # seconds between changes of a live figure


def _empty(layout: QLayout) -> None:
    while (item := layout.takeAt(0)) and (widget := item.widget()):
        discard(widget)


class LessonPanel(View):
    """The panel that shows the open lesson's text, question and controls."""

    def __init__(self, theme: Theme, controller: Controller, tall: bool) -> None:
        super().__init__(theme, controller)
        font = theme.font(20 if tall else 18)
        px, dispatch = theme.px, controller.dispatch
        self.setObjectName("sidebar")
        self.setFixedWidth(px(WIDTH))
        self._width = width = px(WIDTH - 2 * MARGIN)
        self._step: object = None
        self._state: object = None
        self._written = 0.0
        self.lesson, self.heading = Caption(theme, size=SMALL), label("", "logo", wrap=True)
        name, sentence = "Leave the lesson", "Goes back to your own work."
        leave = icon_button("close", theme.muted, px(30), name, sentence, lambda: dispatch(LeaveLesson()))
        self.text = Prose(font, theme.ink, width)
        self.reveal = Prose(font, theme.ink, width - px(26))
        self.question = label("", "title", wrap=True)
        self.outcome = frame("outcome", row(self.reveal, margins=(px(12),)))
        self._dashes, self._choices, self._controls = row(gap=px(4)), column(gap=px(6)), column(gap=px(7))
        self.dashes, self.choices, self.controls = list[QPushButton](), list[QPushButton](), list[Control]()
        self.attempt = button(
            "Try it", "Trains from the start with your settings.", lambda: dispatch(TryGoal()), "primary"
        )
        self.attempt.setMinimumHeight(px(36))
        self.stray = button(
            "Back to the lesson's experiment", "Sets this step up again.", lambda: dispatch(RestartStep())
        )
        self.back = icon_button(
            "previous", theme.ink, px(40), "Back", "Goes back a step. (Page Up)", lambda: dispatch(GoBack())
        )
        self.forward = button("", "Plays this step, and then goes on. (Page Down)", lambda: dispatch(GoOn()), "primary")
        self.forward.setAccessibleName("Forward")
        self.forward.setMinimumHeight(px(40))
        self.forward.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        parts = (self.heading, self.text, self.question, self._choices, self._controls, self.attempt, self.outcome)
        self._body = frame("form", column(*parts, STRETCH, gap=px(10), margins=(px(MARGIN), px(4))))
        self._body.setFixedWidth(px(WIDTH) - 1)
        self.area = QScrollArea()
        self.area.setFrameShape(QScrollArea.Shape.NoFrame)
        self.area.setWidgetResizable(True)
        self.area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.area.setWidget(self._body)
        top = column(row(self.lesson, leave), self._dashes, margins=(px(MARGIN), px(10), px(MARGIN), 0))
        buttons = row(self.back, self.forward, gap=px(8))
        bottom = column(self.stray, buttons, gap=px(8), margins=(px(MARGIN), px(4), px(MARGIN), px(12)))
        self.setLayout(column(top, self.area, bottom, gap=px(4)))
        controller.configured.connect(self._show_settings)
        controller.paced.connect(self._show_way)

    def _lay_out(self, open_lesson: OpenLesson) -> None:
        lesson, step, dispatch = open_lesson.lesson, open_lesson.step, self.controller.dispatch
        for layout in (self._dashes, self._choices, self._controls):
            _empty(layout)
        self.lesson.show_text(f"{lesson.title} · {open_lesson.number + 1} of {len(lesson.steps)}", lesson.title)
        self.heading.setText(step.title)
        self.dashes = [
            dash(f"Step {number + 1}: {each.title}", each.title, partial(dispatch, EnterStep(lesson, number)))
            for number, each in enumerate(lesson.steps)
        ]
        for number, piece in enumerate(self.dashes):
            piece.setChecked(number <= open_lesson.number)
            self._dashes.addWidget(piece)
        self._dashes.setSpacing(self.theme.px(4 if len(self.dashes) < 20 else 1))
        self.choices = [self._choice(number, text) for number, text in enumerate(step.choices, 1)]
        self.controls = []
        self._show_settings()
        self.attempt.setVisible(bool(step.goal))

    def _choice(self, number: int, text: str) -> QPushButton:
        px, choose = self.theme.px, partial(self.controller.dispatch, GoOn(number))
        choice = button("", "Makes this your prediction, and plays.", choose, "choice")
        words, mark = label(text, wrap=True), label("")
        words.setFont(self.theme.font())
        words.setFixedWidth(self._width - px(56))
        choice.setLayout(row(words, STRETCH, mark, margins=(px(14), 0, px(10), 0)))
        choice.setFixedHeight(words.heightForWidth(words.width()) + px(16))
        choice.setAccessibleName(text)
        choice.setCheckable(True)
        self._choices.addWidget(choice)
        return choice

    def _show_settings(self) -> None:
        controller = self.controller
        if not (open_lesson := controller.state.open_lesson):
            return
        run = controller.document.settings_run(controller.playback_target)
        known = settings_by_key(run.config)
        settings = [known[key] for key in open_lesson.step.controls if key in known]
        if [each.key for each in settings] != [each.key for each in self.controls]:
            _empty(self._controls)
            self.controls = [control_for(self.theme, each, self._send, lambda _: None) for each in settings]
            for control in self.controls:
                control.compare.hide()
                self._controls.addWidget(control)
        for control, setting in zip(self.controls, settings, strict=True):
            control.display(setting.value, run)

    def _send(self, key: str, value: object) -> None:
        self.controller.dispatch(ChangeSettings({key: value}))

    def _show_way(self) -> None:
        if not (open_lesson := self.controller.state.open_lesson):
            return
        step, due = open_lesson.step, teaching.is_due(open_lesson) and open_lesson.presses < 2
        last = open_lesson.number + 1 == len(open_lesson.lesson.steps)
        if due and open_lesson.presses:
            title = "Faster"
        elif due and step.goal and not teaching.is_untried(self.controller.state):
            title = "Show a solution"
        elif due:
            title = "Play" if step.plays else "Show the answer"
        else:
            title = "Next" if not last else "Next lesson" if teaching.neighbour(open_lesson.lesson) else "Finish"
        self.forward.setText(title)
        if self.forward.objectName() != (style := "" if due and step.goal else "primary"):
            self.forward.setObjectName(style)
            self.forward.setStyleSheet(" " * bool(style))  # which has Qt look its style up again

    def display(self, frame: Frame) -> None:
        if not (open_lesson := self.controller.state.open_lesson):
            return
        if self._step != (place := (open_lesson.lesson, open_lesson.number)):
            self._step = place
            self._lay_out(open_lesson)
        progress = (open_lesson.presses, open_lesson.chosen, open_lesson.reveal is None, open_lesson.on_path)
        state = (place, progress, frame.views.page, min(frame.run.epoch, 1), frame.run.halt)
        if state == self._state and self.controller.playing and perf_counter() < self._written + READABLE:
            return
        self._written, step = perf_counter(), open_lesson.step
        self.reveal.show_text(open_lesson.reveal or "")
        self.text.show_text(open_lesson.text)
        self.outcome.setVisible(bool(open_lesson.reveal))
        if state != self._state:
            self._state = state
            self._show_state(open_lesson, frame.views.page)
        self._make_room(bool(open_lesson.reveal), bool(step.text))

    def _show_state(self, open_lesson: OpenLesson, page: str) -> None:
        step, over = open_lesson.step, open_lesson.reveal is not None
        verdict = "Goal met" if over else "Not met yet" if self.controller.run.halt else "Goal"
        goal = f"{verdict}: {step.goal.text}" if step.goal else ""
        self.question.setText(step.question or goal)
        self.question.setVisible(bool(step.question or goal))
        for number, choice in enumerate(self.choices, 1):
            choice.setChecked(number == open_lesson.chosen)
            tick = "tick-white" if self.theme.name == "dark" else "tick-black"
            picture = tick if number == step.answer else "close"
            mark = choice.findChildren(QLabel)[-1]
            mark.setPixmap(icon(picture, self.theme.ink).pixmap(self.theme.px(22)))
            mark.setVisible(over and bool(step.answer) and number in (step.answer, open_lesson.chosen))
            choice.setAccessibleDescription("The right answer" * (over and number == step.answer))
        self.stray.setVisible(page != step.shown_page or not (open_lesson.on_path or step.goal))
        self._show_way()

    def _make_room(self, revealed: bool, worded: bool) -> None:
        """A clicker cannot scroll, so where the ending would not fit, the opening words give way to it."""
        layout, viewport = self._body.layout(), self.area.viewport()
        assert layout
        assert viewport
        if revealed and worded and layout.totalHeightForWidth(self._body.width()) > viewport.height():
            self.text.hide()
