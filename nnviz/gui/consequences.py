"""What the window does about a finished job, besides drawing it: pausing, telling, and turning to another view."""

from typing import TYPE_CHECKING

from nnviz.analysis.options import Options
from nnviz.workspace.commands import is_same_data
from nnviz.workspace.job import Job, Outcome
from nnviz.workspace.notices import Notice, pause_notice
from nnviz.workspace.state import Workspace

if TYPE_CHECKING:
    from nnviz.gui.controller import Controller


class Consequences:
    def __init__(self, controller: "Controller") -> None:
        self._controller = controller
        self._before_lesson = controller.options, controller.pace.speed

    def own_options(self, workspace: Workspace) -> Options:
        """How the user was looking at their own work, which is out of sight during a lesson."""
        return self._before_lesson[0] if workspace.visit else self._controller.options

    def of_changes(self, job: Job, outcome: Outcome) -> None:
        controller, run, old = self._controller, outcome.workspace.scene.tape.now, job.workspace.scene.tape.now
        own = self.own_options(job.workspace)
        if run.problem.origin is not old.problem.origin:
            controller.select(None)
            controller.look(dismissed=frozenset(), image=None, **{"pen": "point"} if run.problem.empty else {})
            if not is_same_data(run, old):  # these were chosen among the other data's columns and classes
                controller.look(axes=None, relief_class=None, goal=None)
        for workspace in outcome.left:
            controller.leaving.emit(workspace, own)
        if job.moves:
            self._obey(job.workspace, outcome.workspace, own)

    def _obey(self, before: Workspace, asked: Workspace, own: Options) -> None:
        controller, page, looks, speed = self._controller, asked.page, dict(asked.looks), asked.speed
        if asked.visit and not before.visit:
            self._before_lesson = own, controller.pace.speed
        elif before.visit and not asked.visit:
            looks, speed = own.chosen() | looks, self._before_lesson[1]
            page = page or own.page.replace("table", "train")
            controller.pause()
        if asked.source:
            controller.opened.emit(asked.source)
        if page:
            controller.page_wanted.emit(page)
        controller.look(**looks)
        if asked.remark:
            controller.remark(asked.remark)
        if speed:
            controller.set_speed(speed)
        if asked.plays is not None:
            controller.set_playing(asked.plays)

    def of_training(self, job: Job, outcome: Outcome) -> None:
        workspace, run = outcome.workspace, outcome.workspace.scene.tape.now
        subject = workspace.scene.subject(job.options)
        halted = subject == "tape" and run.halt and run is not job.workspace.scene.tape.now
        notice: Notice | None = pause_notice(workspace.scene, subject) if job.epochs or halted else None
        if notice and workspace.plays is None:
            self._controller.set_playing(False)
            self._controller.notify(None if notice.routine and workspace.visit else notice)
