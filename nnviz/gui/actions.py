"""What the keys and the transport's buttons do, declared once."""

from collections.abc import Callable
from dataclasses import dataclass

from nnviz.gui.controller import Controller
from nnviz.workspace import commands
from nnviz.workspace.pace import SPEEDS


@dataclass(frozen=True)
class Action:
    title: str
    keys: tuple[str, ...]
    help: str
    perform: Callable[[Controller], None]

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
ACTIONS = (PLAY, STEP_EPOCH, STEP_BATCH, RESET, NEW_SEED, FASTER, SLOWER)
