"""What the window does about a finished job, besides drawing it: pausing, telling, and turning to another view."""

from typing import TYPE_CHECKING

from nnviz.analysis.document import PlaybackTarget
from nnviz.analysis.options import Options
from nnviz.app.commands import is_same_data
from nnviz.app.job import Job, Outcome
from nnviz.app.notices import Notice, pause_notice
from nnviz.app.state import Workspace

if TYPE_CHECKING:
    from nnviz.widgets.controller import Controller


class Consequences:
    def __init__(self, controller: "Controller") -> None:
        self._controller = controller
        self._before_lesson = controller.options, controller.pace.speed

    def own_options(self, workspace: Workspace) -> Options:
        """How the user was looking at their own work, which is out of sight during a lesson."""
        return self._before_lesson[0] if workspace.open_lesson else self._controller.options

    def of_changes(self, job: Job, outcome: Outcome) -> None:
        controller, run, old = (
            self._controller,
            outcome.workspace.document.cursor.now,
            job.workspace.document.cursor.now,
        )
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
        if asked.open_lesson and not before.open_lesson:
            self._before_lesson = own, controller.pace.speed
        elif before.open_lesson and not asked.open_lesson:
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
        workspace, run = outcome.workspace, outcome.workspace.document.cursor.now
        playback_target = workspace.document.playback_target(job.options)
        halted = playback_target == PlaybackTarget.RUN and run.halt and run is not job.workspace.document.cursor.now
        notice: Notice | None = pause_notice(workspace.document, playback_target) if job.epochs or halted else None
        if notice and workspace.plays is None:
            self._controller.set_playing(False)
            self._controller.notify(None if notice.routine and workspace.open_lesson else notice)
