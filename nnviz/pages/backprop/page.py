"""The Backprop page: the diagram and the picker above, and the working below."""

from dataclasses import replace
from functools import partial

from PyQt6.QtCore import QTimer
from PyQt6.QtGui import QHideEvent
from PyQt6.QtWidgets import QPushButton

from nnviz.analysis.frame import Frame, Requests
from nnviz.analysis.walk import Walk
from nnviz.app.playback import Pause, SetView
from nnviz.pages.backprop import shortcuts
from nnviz.pages.backprop.actions import StartWorkedExample, next_point
from nnviz.pages.backprop.compute.requests import WorkingRequest
from nnviz.pages.backprop.compute.walk import Stage, stages_of
from nnviz.pages.backprop.flow import ColumnNames, FlowDiagram
from nnviz.pages.backprop.picker import PointPicker
from nnviz.pages.backprop.sheet import Headline, WorkingArea
from nnviz.pages.backprop.state import BackpropState
from nnviz.widgets.controller import Controller
from nnviz.widgets.controls.basics import STRETCH, button, chip, dash, discard, explained, label, row, segments
from nnviz.widgets.controls.notice import NoticeBar
from nnviz.widgets.theme import Theme
from nnviz.widgets.view import Caption, Card, View, stacked, tween

AUTOPLAY_MS = 2600
BRISK_MS = 900  # while it keeps learning
SCOPES = {
    "batch": ("Batch", "The step that training takes next. One of its points is followed through."),
    "point": ("One point", "A step on one point alone. Click any on the map."),
}


class FlowCard(Card):
    """The card that holds the Backprop page's diagram."""

    ID, TITLE = "Diagram", "Diagram"

    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__(theme, controller)
        self.diagram, self.caption = FlowDiagram(theme, controller), Caption(theme)
        self.names = ColumnNames(theme, self.diagram)
        sentence = "Starts a new run of a 2-3-1 network on XOR, small enough to follow with pen and paper."
        example = button("Worked example", sentence, self._start_example, "link")
        header = row(label("One step", "title"), self.caption, example, gap=theme.px(10))
        self.fill(header, self.names, self.diagram, main=self.diagram)

    def _start_example(self) -> None:
        # It follows the point whose inputs are both 1, so that no term is 0.
        self.controller.dispatch(Pause(), StartWorkedExample(), SetView({"walk": Walk(row=3)}))

    def display(self, frame: Frame) -> None:
        run = frame.run
        steps = f"{run.latest.step:,} step{'s' * (run.latest.step != 1)}"
        self.caption.show_text(f"after {steps}, in epoch {run.epoch + 1:,}", "")
        if run.problem.empty:
            self.caption.show_text("needs a point. Draw some on the Train page.", "needs a point")
        for part in (self.diagram, self.names):
            part.setVisible(not run.problem.empty)
        self.diagram.display(frame)
        self.names.update()


class PickerCard(Card):
    """The card in which the user chooses the point to follow."""

    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__(theme, controller)
        self.map, self.title = PointPicker(theme, controller), label("", "title")
        explained(self.map, "Point picker", "Click a point to follow it. The batch's points are ringed.")
        self.scope = segments(SCOPES, "batch", self._choose_scope)
        back = shortcuts.PREVIOUS_POINT.button(controller, "previous", theme.ink, theme.px(28))
        on = shortcuts.NEXT_POINT.button(controller, "next", theme.ink, theme.px(28))
        self.fill(row(back, on, theme.px(4), self.title, STRETCH, self.scope), self.map, main=self.map)

    def _choose_scope(self, scope: str) -> None:
        self.controller.set_view(walk=replace(self.controller.views[BackpropState].walk, batch=scope == "batch"))

    def display(self, frame: Frame) -> None:
        if worked := frame[WorkingRequest]:
            self.title.setText(f"Point {worked.point.row + 1}")
            self.scope.findChildren(QPushButton)[not frame.views[BackpropState].walk.batch].setChecked(True)
            self.map.display(frame)


class WorkingCard(Card):
    """The card that writes out one stage's arithmetic, with the controls that go through the stages."""

    ID, TITLE = "Working", "Working"

    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__(theme, controller)
        px = theme.px
        self.title = Caption(theme, heading=True)
        self.headline = Headline(theme)
        self.area = WorkingArea(theme, controller)
        back = shortcuts.PREVIOUS_STAGE.button(controller, "previous", theme.ink, px(34))
        on = shortcuts.NEXT_STAGE.button(controller, "next", theme.ink, px(34))
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._tick)
        self.autoplay = chip("Autoplay", "Goes through the stages by itself. (A)", False, lambda _: self._pace())
        sentence = "Autoplay applies each step, and goes on to the next."
        self.repeat = chip("Keep learning", sentence, False, lambda _: self._pace())
        apply = button("Apply", shortcuts.APPLY.tip, partial(shortcuts.APPLY.perform, controller), "primary")
        self._strip, self._stages, self.dashes = row(gap=px(4)), list[Stage](), list[QPushButton]()
        header = row(back, on, self.title, self.autoplay, self.repeat, apply, gap=px(6))
        self.fill(header, self._strip, self.headline, self.area, main=self.area, gap=2)

    def _pace(self) -> None:
        if not self.autoplay.isChecked():
            self._timer.stop()
            return
        if not self._timer.isActive() and self._at_end:
            self._go_to(0)
        self._timer.start(BRISK_MS if self.repeat.isChecked() else AUTOPLAY_MS)

    @property
    def _at_end(self) -> bool:
        walk = self.controller.views[BackpropState].walk
        return walk.stage >= len(stages_of(self.controller.run, walk.batch)) - 1

    def _tick(self) -> None:
        if not self._at_end:
            shortcuts.NEXT_STAGE.perform(self.controller)
        elif self.repeat.isChecked() and not self.controller.run.halt:
            shortcuts.APPLY.perform(self.controller)
            frame, walk = self.controller.frame, self.controller.views[BackpropState].walk
            if frame and (worked := frame[WorkingRequest]) and not walk.batch:
                self.controller.set_view(walk=next_point(worked, walk, 1))
        else:
            self.autoplay.click()

    def _go_to(self, stage: int) -> None:
        self.controller.set_view(walk=replace(self.controller.views[BackpropState].walk, stage=stage))

    def requests(self) -> Requests:
        return [WorkingRequest(self.controller.views[BackpropState].walk)]

    def hideEvent(self, event: QHideEvent | None) -> None:
        super().hideEvent(event)
        self.autoplay.setChecked(False)
        self._pace()

    def display(self, frame: Frame) -> None:
        if not (worked := frame[WorkingRequest]):
            return
        if worked.stages != self._stages:
            self._lay_strip(worked.stages)
        for number, each in enumerate(self.dashes):
            each.setChecked(number <= worked.number)
        count = f"{worked.number + 1} of {len(worked.stages)}"
        self.title.show_text(f"{count} · {worked.title}", f"{count} · {worked.stage.title}")
        self.headline.display(worked.sheet)
        self.area.display(worked.sheet, frame.views[BackpropState].lit)

    def _lay_strip(self, stages: list[Stage]) -> None:
        for old in self.dashes:
            discard(old)
        self._stages = stages
        self.dashes = [dash(stage.title, stage.title, partial(self._go_to, n)) for n, stage in enumerate(stages)]
        for each in self.dashes:
            self._strip.addWidget(each)


class BackpropPage(View):
    """The page that follows one training step, number by number."""

    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__(theme, controller)
        self.setObjectName("page")
        gap = theme.px(14)
        self.flow, self.picker = FlowCard(theme, controller), PickerCard(theme, controller)
        self.working = WorkingCard(theme, controller)
        self.diagram, self.notice = self.flow.diagram, NoticeBar(theme, controller, diagnosing=False)
        self.picker.setMinimumWidth(theme.px(390))
        upper = row(self.flow, self.picker, gap=gap, stretch=(72, 28))
        self.setLayout(stacked(theme, upper, self.notice, self.working, share=50, least=356))
        self._stage: object = None
        self.animation = tween(self, 800, self._animated)

    def _animated(self, progress: float) -> None:
        self.diagram.progress = self.picker.map.progress = progress
        self.diagram.update()
        self.picker.map.update()

    def display(self, frame: Frame) -> None:
        for card in (self.picker, self.working):
            card.setVisible(not frame.run.problem.empty)
        if frame[WorkingRequest] and (stage := frame.views[BackpropState].walk) != self._stage:
            self.animation.stop()
            if self._stage is not None:
                self.animation.start()
            self._stage = stage
