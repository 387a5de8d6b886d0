"""The real window presenting on displays of several sizes, going through the course, and checking it."""

import json
import os
import statistics
import subprocess
import sys
import time
from itertools import pairwise

from nnviz.app.playback import Play
from nnviz.app.teaching import EnterStep
from tests.bench.files import command, seconds
from tests.bench.window import medians
from tests.screen import virtual_screen
from tests.settling import settle

# name, pixels, the system's scale, what happens, the target for 95% of frames in ms
CASES = [
    ("1920×1080", "1920x1080", 1, "play", 16.7),
    ("1920×1080, with the spotlight", "1920x1080", 1, "spotlight", 16.7),
    ("1920×1080 at 150%", "1920x1080", 1.5, "play", 16.7),
    ("3840×2160 at 200%", "3840x2160", 2, "play", 33.3),
]
SECONDS, STEP_TARGET, CHECK_TARGET = 8, 200, 45


def measure_in_this_process(what):
    from PyQt6.QtCore import QEventLoop, QTimer

    from nnviz.app.opening import Opening
    from nnviz.lessons.reading import course
    from nnviz.shell.app import application, run_window
    from nnviz.shell.start import Start
    from nnviz.shell.window import Window

    app, times = application(), []

    def wait(milliseconds):
        loop = QEventLoop()
        QTimer.singleShot(milliseconds, loop.quit)
        loop.exec()

    def step_through(controller):
        complete = []
        controller.drawn.connect(lambda: complete.append(controller.frame.views == controller.views))
        for name, lesson in course().items():
            for number in range(len(lesson.steps)):
                complete.clear()
                begun = time.perf_counter()
                controller.dispatch(EnterStep(lesson, number))
                while not (any(complete) and controller.state.open_lesson.step is lesson.steps[number]):
                    app.processEvents()
                times.append((1000 * (time.perf_counter() - begun), f"{name} {number + 1}"))
                settle(controller)
                wait(500)  # nobody reads a step faster

    def begin():
        window = next(widget for widget in app.topLevelWidgets() if isinstance(widget, Window))
        if what == "steps":
            step_through(window.controller)
        else:
            if what == "spotlight":
                window.presenter.spotlight.toggle()
            window.controller.drawn.connect(lambda: times.append(time.perf_counter()))
            window.controller.dispatch(Play())
            wait(1000 * SECONDS)
        print(json.dumps(times))
        window.close()

    QTimer.singleShot(1000, begin)
    run_window(Start(Opening().document(), speed=float("inf"), theme="light", present=True))


def observe(pixels, scale, what):
    with virtual_screen(pixels, managed=True) as display:
        own = {"DISPLAY": display, "QT_QPA_PLATFORM": "xcb", "QT_SCALE_FACTOR": f"{scale}"}
        return json.loads(subprocess.check_output([sys.executable, "-m", __name__, what], env=os.environ | own))


def playing(*case):
    gaps = [1000 * (after - before) for before, after in pairwise(observe(*case))]
    return statistics.median(gaps), statistics.quantiles(gaps, n=20)[-1]


def stepping():
    times = sorted(observe("1920x1080", 1, "steps"))
    print("The slowest:", *(f"{name} ({taken:.0f})" for taken, name in times[-3:]), file=sys.stderr)
    return times[len(times) // 2][0], times[-1][0]


def main():
    met = True
    print("| Presenting at top speed | Median frame, ms | 95% within, ms (target) |\n|---|---|---|")
    for name, *case, target in CASES:
        median, most = medians(playing, *case)
        met &= most <= target
        print(f"| {name} | {median:.1f} | {most:.1f} ({target}) |", flush=True)
    (median, slowest), (checked,) = medians(stepping), medians(seconds, command, "lessons", "--check")
    print(f"\nA step changes in {median:.0f} ms, and the slowest in {slowest:.0f} ms (target {STEP_TARGET}).")
    print(f"`nnviz lessons --check` takes {checked:.1f} s ({CHECK_TARGET}).")
    return met and slowest <= STEP_TARGET and checked <= CHECK_TARGET


if __name__ == "__main__":
    measure_in_this_process(sys.argv[1])
