"""The real window at 1920×1080 on a virtual screen: frame times at top speed, launch time and memory.

A frame's time runs from one finished paint to the next, so it includes the training in between.
"""

import json
import os
import statistics
import subprocess
import sys
import time
from itertools import pairwise

import psutil

from nnviz.analysis.document import Document
from nnviz.pages.backprop.compute.requests import WorkingRequest
from nnviz.pages.train.compute.pictures import TilesRequest
from tests.screen import virtual_screen
from tests.settling import settle

SMALL_BATCHES = {
    "data.points": 500,
    "data.test_share": 0.5,
    "data.classes": 2,
    "training.batch_size": 10,
    "training.optimizer": "sgd",
    "training.learning_rate": 0.03,
}
WIDE = SMALL_BATCHES | {"network.hidden": [32] * 3}
# name, settings, the buttons pressed first, the target for 95% of frames in ms, the target in epochs per second
CASES = [
    ("Default experiment", {}, "Map", 16.7, 0),
    ("2-8×6-2", SMALL_BATCHES | {"network.hidden": [8] * 6}, "Map", 16.7, 500),
    ("2-32-32-32-2", WIDE, "Map", 25, 300),
    ("Default, 3D surface", {}, "3D", 25, 0),
    ("Default, hidden space", {}, "Hidden space", 25, 0),
    ("Default, those two hidden again", {}, "3D,Hidden space,Map", 16.7, 0),
    ("2-32-32-32-2, 3D surface", WIDE, "3D", 25, 0),
    (
        "Ten classes, 2-20-20-10 GELU",
        {"data.classes": 10, "network": {"hidden": [20, 20], "activation": "gelu"}},
        "Map",
        16.7,
        0,
    ),
    ("50,000 points at batch 1", {"data.points": 50_000, "training.batch_size": 1}, "Gradients", 16.7, 0),
]
STEPPING = [("Default experiment", {}), ("2-32-32-32-2", WIDE), ("2-512-512-3", {"network.hidden": [512, 512]})]
STEP_TARGET, WORK_TARGET = 50, 8
SECONDS = 8
ROUNDS = int(os.environ.get("ROUNDS", "3"))


def measure_in_this_process(settings, button, speed=float("inf")):
    """Opens the window as the command does. On the Train page it plays, and on the Backprop page it steps."""
    from PyQt6.QtCore import Qt, QTimer
    from PyQt6.QtTest import QTest
    from PyQt6.QtWidgets import QPushButton

    from nnviz.shell.app import application, run_window
    from nnviz.shell.start import Start
    from nnviz.shell.window import Window
    from tests.runs import start

    run, app, frames, responses = start(settings), application(), [], []

    def finish(window):
        print(json.dumps({"frames": frames, "responses": responses, "memory": psutil.Process().memory_info().rss}))
        window.close()

    def drawn(window):
        if window.controller.frame[TilesRequest]:
            frames.append((time.time(), window.controller.run.position))
            responses.append(1000 * (time.perf_counter() - window.controller._started))

            if frames[-1][0] - frames[0][0] >= SECONDS:
                finish(window)

    def step(window):
        controller = window.controller
        settle(controller)
        stages = len(controller.frame[WorkingRequest].stages) - 1
        for key in [Qt.Key.Key_Right] * stages + [Qt.Key.Key_Left] * stages:
            before, pressed = controller.frame[WorkingRequest].number, time.perf_counter()
            QTest.keyClick(window, key)
            while controller.frame[WorkingRequest].number == before:
                app.processEvents()
            responses.append(1000 * (time.perf_counter() - pressed))
            QTest.qWait(100)
        finish(window)

    def begin():
        window = next(widget for widget in app.topLevelWidgets() if isinstance(widget, Window))
        for title in button.split(","):
            next(each for each in window.findChildren(QPushButton) if each.text() == title).click()
        if button == "Backprop":
            QTimer.singleShot(500, lambda: step(window))
        else:
            window.controller.drawn.connect(lambda: drawn(window))

    QTimer.singleShot(0, begin)
    run_window(Start(Document.of(run), play=True, speed=speed, theme="light", size=(1920, 1080)))


def observe(display, module, *arguments):
    command = [sys.executable, "-m", module, json.dumps(arguments)]
    return json.loads(subprocess.check_output(command, env=os.environ | {"DISPLAY": display, "QT_QPA_PLATFORM": "xcb"}))


def playing(display, settings, button):
    start = time.time()
    result = observe(display, __name__, settings, button)
    times, epochs = zip(*result["frames"], strict=True)
    gaps = [1000 * (after - before) for before, after in pairwise(times)]
    rate = (epochs[-1] - epochs[0]) / (times[-1] - times[0])
    return statistics.median(gaps), statistics.quantiles(gaps, n=20)[-1], rate, times[0] - start, result["memory"] / 1e6


def working(display):
    """At the usual speed: from the start of a frame's epoch until it is painted."""
    return (statistics.median(observe(display, __name__, {}, "Map", 30)["responses"]),)


def stepping(display, settings):
    responses = observe(display, __name__, settings, "Backprop")["responses"]
    return statistics.median(responses), max(responses)


def medians(measure, *arguments):
    return map(statistics.median, zip(*(measure(*arguments) for _ in range(ROUNDS)), strict=True))


def main():
    met = True
    with virtual_screen() as display:
        print("| Window | Median frame, ms | 95% within, ms (target) | Epochs/s (target) | First picture, s | MB |")
        print("|---|---|---|---|---|---|")
        for name, settings, button, frame_target, rate_target in CASES:
            median, most, rate, launch, memory = medians(playing, display, settings, button)
            met &= most <= frame_target and rate >= rate_target and launch <= 1 and memory < 250
            speed = f"{rate:,.0f}" + f" ({rate_target})" * bool(rate_target)
            print(f"| {name} | {median:.1f} | {most:.1f} ({frame_target}) | {speed} | {launch:.2f} | {memory:.0f} |")
        (work,) = medians(working, display)
        met &= work <= WORK_TARGET
        print(f"\nAt the usual speed, the default window's median frame takes {work:.1f} ms (target {WORK_TARGET}).")
        print(f"\n| Backprop page | Median response, ms | Slowest, ms (target {STEP_TARGET}) |\n|---|---|---|")
        for name, settings in STEPPING:
            median, slowest = medians(stepping, display, settings)
            met &= slowest <= STEP_TARGET
            print(f"| {name} | {median:.0f} | {slowest:.0f} |")
    return met


if __name__ == "__main__":
    measure_in_this_process(*json.loads(sys.argv[1]))
