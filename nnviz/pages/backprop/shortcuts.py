"""The keys of the Backprop page."""

from functools import partial

from nnviz.pages.backprop.actions import ApplyStep, ShiftStage, next_point
from nnviz.pages.backprop.compute.requests import WorkingRequest
from nnviz.pages.backprop.state import BackpropState
from nnviz.widgets.controller import Controller
from nnviz.widgets.shortcut import Shortcut, dispatching


def _shift_point(by: int, controller: Controller) -> None:
    if controller.frame and (worked := controller.frame[WorkingRequest]):
        controller.set_view(walk=next_point(worked, controller.views[BackpropState].walk, by))


_Here = partial(Shortcut, page="backprop")
NEXT_STAGE = _Here(
    "Next stage", ("Right", "PgDown"), "Goes on to the next stage of the step.", dispatching(ShiftStage(1))
)
PREVIOUS_STAGE = _Here("Previous stage", ("Left", "PgUp"), "Goes back a stage.", dispatching(ShiftStage(-1)))
NEXT_POINT = _Here("Next point", ("Down",), "Follows the next point.", partial(_shift_point, 1))
PREVIOUS_POINT = _Here("Previous point", ("Up",), "Follows the previous point.", partial(_shift_point, -1))
APPLY = _Here("Apply the step", ("Ctrl+Return",), "Makes this a real step of the run.", dispatching(ApplyStep()))
SHORTCUTS = (NEXT_STAGE, PREVIOUS_STAGE, NEXT_POINT, PREVIOUS_POINT, APPLY)
