"""What the keys and the transport's buttons do, declared once."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from nnviz.analysis.document import PlaybackTarget
from nnviz.app import commands, comparing, moves, racing, teaching, walking
from nnviz.app.pace import SPEEDS
from nnviz.widgets.controller import Controller


@dataclass(frozen=True)
class Action:
    title: str
    keys: tuple[str, ...]
    help: str
    perform: Callable[[Controller], object]
    page: str = ""  # the only page on which its keys work, where they come before any other use
    anywhere: bool = False  # also on the pages where the run is out of sight
    in_lesson: bool = False  # only there, and before any other use

    @property
    def tip(self) -> str:
        return f"{self.help} ({self.keys[0]})"


def compare(controller: Controller, key: str) -> None:
    """Races a setting's usual values: beside the comparison's other settings if it is on view, or the open run's."""
    afresh = controller.playback_target != PlaybackTarget.COMPARISON
    controller.page_wanted.emit("compare")
    controller.move(comparing.vary(key, afresh=afresh), then_play=True)


def _play_or_pause(controller: Controller) -> None:
    if controller.options.page == "compare" and not controller.document.comparison and not controller.playing:
        compare(controller, "training.optimizer")
    else:
        controller.set_playing(not controller.playing)


def _paused(move: Callable[[], moves.Move], only: PlaybackTarget | None = None) -> Callable[[Controller], None]:
    def perform(controller: Controller) -> None:
        if only in (None, controller.playback_target):
            controller.pause()
            controller.move(move())

    return perform


def _seeking(epoch: Callable[[float], float]) -> Callable[[Controller], None]:
    return lambda controller: _paused(lambda: moves.seek(controller.playback_target, epoch))(controller)


def _undo(controller: Controller) -> None:
    """It pauses on what it brings back, unless the pen is in hand and the boundary is to follow."""
    if not controller.options.pen:
        controller.pause()
    controller.move(moves.undo())


def _reset(controller: Controller) -> None:
    restarts = {
        PlaybackTarget.RUN: moves.edit(commands.reset()),
        PlaybackTarget.COMPARISON: comparing.restart(),
        PlaybackTarget.RACE: racing.restart(),
    }
    _paused(lambda: restarts[controller.playback_target])(controller)


def _new_seed(controller: Controller) -> None:
    if controller.playback_target != PlaybackTarget.RACE:
        controller.submit(commands.new_seed())


def _faster(controller: Controller) -> None:
    controller.set_speed(next((speed for speed in SPEEDS if speed > controller.pace.speed), SPEEDS[-1]))


def _slower(controller: Controller) -> None:
    controller.set_speed(next((speed for speed in SPEEDS[::-1] if speed < controller.pace.speed), SPEEDS[0]))


PLAY = Action("Play or pause", ("Space", "PgDown"), "Starts or pauses training.", _play_or_pause)
STEP_EPOCH = Action(
    "Step an epoch", ("Right",), "Trains for one epoch: once through the points.", Controller.step_epoch
)
STEP_BATCH = Action(
    "Step a batch", ("Shift+Right",), "Takes one step, on one batch.", _paused(moves.step_batch, PlaybackTarget.RUN)
)
STEP_BACK = Action("Step back", ("Left",), "Goes back one epoch.", _seeking(lambda now: math.ceil(now) - 1))
TO_START = Action("Go to the start", ("Home", "PgUp"), "Goes back to epoch 0.", _seeking(lambda now: 0))
TO_END = Action("Go to the end", ("End",), "Goes to the latest epoch.", _seeking(lambda now: math.inf))
FORK = Action(
    "Fork",
    ("F",),
    "Continues from the epoch on view as a new run, and keeps this one.",
    _paused(moves.fork, PlaybackTarget.RUN),
)
UNDO = Action("Undo", ("Ctrl+Z",), "Takes back the last change.", _undo)
REDO = Action("Redo", ("Ctrl+Shift+Z", "Ctrl+Y"), "Makes an undone change again.", _paused(moves.redo))
RESET = Action("Reset", ("R",), "Goes back to epoch 0, to replay from the same start.", _reset)
NEW_SEED = Action("New seed", ("N",), "Starts again with other points and start weights.", _new_seed)
FASTER = Action("Faster", ("+", "="), "Raises the speed.", _faster)
SLOWER = Action("Slower", ("-",), "Lowers the speed.", _slower)


def _stage(by: int) -> Callable[[Controller], None]:
    return lambda controller: controller.look(walk=walking.next_stage(controller.run, controller.options.walk, by))


def _point(by: int) -> Callable[[Controller], None]:
    def perform(controller: Controller) -> None:
        if controller.snapshot and (worked := controller.snapshot.worked):
            controller.look(walk=walking.next_point(worked, controller.options.walk, by))

    return perform


def _apply(controller: Controller) -> None:
    walk = controller.options.walk
    controller.set_playing(False)
    controller.move(moves.step_batch() if walk.batch else moves.edit(commands.step_on(walk.row)))
    controller.look(walk=replace(walk, stage=0))


NEXT_STAGE = Action("Next stage", ("Right", "PgDown"), "Goes on to the next stage of the step.", _stage(1), "backprop")
PREVIOUS_STAGE = Action("Previous stage", ("Left", "PgUp"), "Goes back a stage.", _stage(-1), "backprop")
NEXT_POINT = Action("Next point", ("Down",), "Follows the next point.", _point(1), "backprop")
PREVIOUS_POINT = Action("Previous point", ("Up",), "Follows the previous point.", _point(-1), "backprop")
APPLY = Action("Apply the step", ("Ctrl+Return",), "Makes this a real step of the run.", _apply, "backprop")
FORWARD = Action("Go on in the lesson", ("PgDown",), "", lambda c: c.move(teaching.forward()), in_lesson=True)
BACKWARD = Action("Go back in the lesson", ("PgUp",), "", lambda c: c.move(teaching.back()), in_lesson=True)
ACTIONS = (
    FORWARD,
    BACKWARD,
    PLAY,
    STEP_EPOCH,
    STEP_BATCH,
    STEP_BACK,
    TO_START,
    TO_END,
    FORK,
    UNDO,
    REDO,
    RESET,
    NEW_SEED,
    FASTER,
    SLOWER,
    NEXT_STAGE,
    PREVIOUS_STAGE,
    NEXT_POINT,
    PREVIOUS_POINT,
    APPLY,
)
