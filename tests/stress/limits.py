"""Each limit at its edge and past it, in the real window: `python -m tests.stress.limits`.

The window's answer is the longest that a key press would have had to wait, from the change until Pause has taken hold.
"""

import os
import sys
import tempfile
import time
from itertools import pairwise

from nnviz.analysis.view_state import ViewStates
from nnviz.app.edits import ChangeSettings
from nnviz.app.playback import Play
from nnviz.app.state import State
from nnviz.pages.compare.actions import SetPlan, Vary
from tests.screen import virtual_screen

TARGET = 100
LARGEST = {"network.hidden": [512] * 12}
# name, the page, what is at the edge, what is past it
CASES = [
    ("12 layers of 512", "train", LARGEST, {"network.hidden": [512] * 13}),
    ("The same, on the Backprop page", "backprop", LARGEST, {"network.hidden": [513]}),
    (
        "The same, with the largest batch",
        "train",
        LARGEST | {"data.points": 2000, "training.batch_size": 1000},
        {"training.batch_size": "full"},
    ),
    ("The same, on MNIST", "train", LARGEST | {"data.kind": "mnist"}, {"training.batch_size": "full"}),
    (
        "200,000 points at batch 1",
        "train",
        {"data.points": 200_000, "training.batch_size": 1},
        {"data.points": 200_001},
    ),
    ("Ten classes", "train", {"data.classes": 10}, {"data.classes": 11}),
    (
        "Newton on 2,499 parameters",
        "train",
        {"network.hidden": [416], "training.optimizer": "newton"},
        {"network.hidden": [417]},
    ),
    ("256 runs", "compare", 64, 65),
    ("The largest network's landscape", "landscape", LARGEST, {"training.learning_rate": 0}),
]


def main():
    from PyQt6.QtCore import QEventLoop, Qt, QTimer
    from PyQt6.QtTest import QTest

    from nnviz.app.opening import Opening
    from nnviz.shell.app import application, collecting_on_this_thread
    from nnviz.shell.window import Window
    from nnviz.widgets.controller import Controller

    def until(condition):
        begun, loop = time.perf_counter(), QEventLoop()
        while not condition():
            loop.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        return 1000 * (time.perf_counter() - begun)

    def wait(seconds):
        end = time.perf_counter() + seconds
        until(lambda: time.perf_counter() > end)

    def apply(controller, page, change):
        before = controller.state.document
        if page == "compare":
            controller.dispatch(Vary("training.optimizer")) if not before.comparison else None
            controller.dispatch(SetPlan({"seeds": change}))
        else:
            controller.dispatch(ChangeSettings(change))
        return until(lambda: controller.notice or controller.state.document is not before)

    def attempt(page, edge, past):
        controller, ticks, timer = (
            Controller(State(Opening().document(), ViewStates(page=page, landscape="weights"), speed=float("inf"))),
            [],
            QTimer(),
        )
        window = Window(controller, "light")
        window.resize(1920, 1080)
        window.show()
        window.activateWindow()
        timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
        timer.start(2)
        wait(0.5)
        ticks.clear()
        set_up = apply(controller, page, edge)
        assert not controller.notice, controller.notice
        controller.dispatch(Play())
        wait(3)
        QTest.keyClick(window, Qt.Key.Key_Space) if controller.playing else None
        at = controller.document.playable(controller.playback_target).position
        wait(1)
        # A step that was all but done may still come in.
        paused = not controller.playing and controller.document.playable(controller.playback_target).position <= at + 20
        answer = 1000 * max(after - before for before, after in pairwise(ticks))
        controller.notify(None)
        refusal = apply(controller, page, past)
        assert controller.notice
        window.close()
        return answer, paused, set_up, refusal

    application()

    met = True
    print(
        f"| At the edge | Window's answer, ms ({TARGET}) | Pause works | Set up in, ms | Past it, refused in, ms |\n"
        + "|---" * 5
        + "|"
    )
    with collecting_on_this_thread():
        for name, *case in CASES:
            answer, paused, set_up, refusal = attempt(*case)
            met &= paused and answer <= TARGET
            print(
                f"| {name} | {answer:.0f} | {'yes' if paused else 'no'} | {set_up:,.0f} | {refusal:,.0f} |", flush=True
            )
    return met


if __name__ == "__main__":
    with (
        virtual_screen(managed=True) as os.environ["DISPLAY"],
        tempfile.TemporaryDirectory() as os.environ["XDG_DATA_HOME"],
    ):
        status = 0 if main() else "A target was missed."
    sys.exit(status)
