"""What the keys and the transport's buttons do, declared once."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from nnviz.gui.controller import Controller
from nnviz.workspace import commands, walking
from nnviz.workspace.pace import SPEEDS


@dataclass(frozen=True)
class Action:
    title: str
    keys: tuple[str, ...]
    help: str
    perform: Callable[[Controller], None]
    page: str = ""  # the only page on which its keys work, where they come before any other use

    @property
    def tip(self) -> str:
        return f"{self.help} ({self.keys[0]})"


def _paused(command: Callable[[], commands.Command]) -> Callable[[Controller], None]:
    def perform(controller: Controller) -> None:
        controller.set_playing(False)
        controller.submit(command())

    return perform


def _faster(controller: Controller) -> None:
    controller.set_speed(next((speed for speed in SPEEDS if speed > controller.pace.speed), SPEEDS[-1]))


def _slower(controller: Controller) -> None:
    controller.set_speed(next((speed for speed in SPEEDS[::-1] if speed < controller.pace.speed), SPEEDS[0]))


PLAY = Action("Play or pause", ("Space",), "Starts or pauses training.", lambda c: c.set_playing(not c.playing))
STEP_EPOCH = Action(
    "Step an epoch", ("Right",), "Trains for one epoch: once through the points.", Controller.step_epoch
)
STEP_BATCH = Action("Step a batch", ("Shift+Right",), "Takes one step, on one batch.", _paused(commands.step_batch))
RESET = Action("Reset", ("R",), "Goes back to epoch 0, to replay from the same start.", _paused(commands.reset))
NEW_SEED = Action(
    "New seed", ("N",), "Starts again with other points and start weights.", lambda c: c.submit(commands.new_seed())
)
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
    controller.submit(commands.apply_step(walk))
    controller.look(walk=replace(walk, stage=0))


NEXT_STAGE = Action("Next stage", ("Right", "PgDown"), "Goes on to the next stage of the step.", _stage(1), "backprop")
PREVIOUS_STAGE = Action("Previous stage", ("Left", "PgUp"), "Goes back a stage.", _stage(-1), "backprop")
NEXT_POINT = Action("Next point", ("Down",), "Follows the next point.", _point(1), "backprop")
PREVIOUS_POINT = Action("Previous point", ("Up",), "Follows the previous point.", _point(-1), "backprop")
APPLY = Action("Apply the step", ("Ctrl+Return",), "Makes this a real step of the run.", _apply, "backprop")
ACTIONS = (
    PLAY,
    STEP_EPOCH,
    STEP_BATCH,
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
