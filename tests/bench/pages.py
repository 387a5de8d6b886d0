"""The real window again: the Compare and Landscape pages at top speed, and dragging the timeline."""

import json
import random
import statistics
import sys
import time
from itertools import pairwise

import psutil

from nnviz.app.playback import Play
from tests.bench.window import medians, observe
from tests.screen import virtual_screen
from tests.settling import settle

RACE = {"network": {"hidden": [16, 8], "activation": "relu"}}
TOY = {"page": "landscape"}
FOUR = "training.optimizer=sgd,momentum,rmsprop,adam"
# name, settings, the varied settings, seeds, the page and its options, the target for 95% of frames in ms
CASES = [
    ("Four optimizers on 2-16-8-3", RACE, [FOUR], 1, {"page": "compare"}, 16.7),
    ("The same, four seeds each", RACE, [FOUR], 4, {"page": "compare"}, 33),
    (
        "Four optimizers by four rates",
        RACE,
        [FOUR, "training.learning_rate=0.001,0.003,0.01,0.03"],
        1,
        {"page": "compare"},
        33,
    ),
    ("Four optimizers, 64 seeds each", RACE, [FOUR], 64, {"page": "compare"}, 0),
    ("Their paths' landscape", RACE, [FOUR], 1, {"page": "landscape", "landscape": "paths"}, 0),
    ("Rosenbrock, at 60 steps a second", {}, [], 0, TOY, 0),
    ("Spraying points on the spiral", {}, [], 0, {"page": "train", "pen": "spray"}, 0),
    ("Newton on the default network", {"training.optimizer": "newton"}, [], 0, {"page": "train"}, 0),
]
SECONDS, DRAG_TARGET, RELEASE_TARGET = 6, 16.7, 100


def measure_in_this_process(settings, varied, seeds, options, epochs):
    """With `epochs`, it drags the timeline of a run that long. Otherwise it plays."""
    from PyQt6.QtCore import QPoint, Qt, QTimer
    from PyQt6.QtTest import QTest

    from nnviz.analysis.document import Document
    from nnviz.app.opening import opening
    from nnviz.shell.app import application, run_window
    from nnviz.shell.start import Start
    from nnviz.shell.window import Window
    from nnviz.training.comparison import Comparison
    from nnviz.training.plan import Axis, Plan
    from nnviz.training.run import Run

    run = Run.start(opening(settings.pop("file", None)).adjusted(settings).config).trained(epochs)
    app, frames, releases = application(), [], []
    plan = Plan(run.config, tuple(map(Axis.parse, varied)), seeds, 10_000)
    document = Document(Document.of(run).cursors, comparison=Comparison.of(plan, run) if seeds else None)

    def finish(window):
        print(json.dumps({"frames": frames, "releases": releases, "memory": psutil.Process().memory_info().rss}))
        window.close()

    def drawn(window):
        controller = window.controller
        accuracy = controller.run.recorded_metrics.test_accuracy
        frames.append((time.time(), controller.document.playable(controller.playback_target).position, accuracy))
        if frames[-1][0] - frames[0][0] >= SECONDS:
            finish(window)

    def drag(window):
        controller, timeline, left = window.controller, window.body.transport.timeline, Qt.MouseButton.LeftButton
        seen, chance = [], random.Random(0)
        controller.drawn.connect(lambda: seen.append(controller.run.epoch))

        def act(event, x, *button, exact=False):
            seen.clear()
            begun = time.perf_counter()
            event(timeline, *button, pos=QPoint(x, 30))
            while not seen or (exact and controller.document.cursor.goal is not None):
                app.processEvents()
            return 1000 * (time.perf_counter() - begun)

        for _ in range(20):
            x, way = chance.randrange(320, 700), chance.choice((-7, 7))
            act(QTest.mousePress, x, left)
            frames.extend(act(QTest.mouseMove, x + way * step) for step in range(1, 30))
            releases.append(act(QTest.mouseRelease, x + way * 30, left, exact=True))
            settle(controller)
        finish(window)

    def begin():
        window = next(widget for widget in app.topLevelWidgets() if isinstance(widget, Window))
        window.controller.set_view(**{name: value for name, value in options.items() if name != "page"})
        window.body.show_page(options["page"])
        QTest.qWait(500)
        if epochs:
            drag(window)
        else:
            window.controller.drawn.connect(lambda: drawn(window))
            window.controller.dispatch(Play())
            if options.get("pen"):
                QTest.mousePress(window.body.pages.train.regions.canvas, Qt.MouseButton.LeftButton)

    QTimer.singleShot(0, begin)
    run_window(
        Start(document, play=False, speed=60 if options == TOY else float("inf"), theme="light", size=(1920, 1080))
    )


def playing(display, *case):
    result = observe(display, __name__, *case, 0)
    times, epochs, _ = zip(*result["frames"], strict=True)
    gaps = [1000 * (after - before) for before, after in pairwise(times)]
    rate = (epochs[-1] - epochs[0]) / (times[-1] - times[0])
    return statistics.median(gaps), statistics.quantiles(gaps, n=20)[-1], rate, result["memory"] / 1e6


def dragging(display, epochs):
    result = observe(display, __name__, {}, [], 0, {"page": "train"}, epochs)
    frames = result["frames"]
    return statistics.median(frames), statistics.quantiles(frames, n=20)[-1], max(result["releases"])


def main():
    met = True
    with virtual_screen() as display:
        print("| Page | Median frame, ms | 95% within, ms (target) | Epochs/s of each run | MB |\n" + "|---" * 5 + "|")
        for name, *case, target in CASES:
            median, most, rate, memory = medians(playing, display, *case)
            met &= not target or most <= target
            print(
                f"| {name} | {median:.1f} | {most:.1f}{f' ({target})' * bool(target)} | {rate:,.0f} | {memory:.0f} |",
                flush=True,
            )
        print(
            f"\n| Epochs | Median frame, ms | 95% within, ms ({DRAG_TARGET}) | Slowest release, ms ({RELEASE_TARGET}) |"
        )
        print("|---|---|---|---|")
        for epochs in (300, 100_000):
            median, most, release = medians(dragging, display, epochs)
            met &= most <= DRAG_TARGET and release <= RELEASE_TARGET
            print(f"| {epochs:,} | {median:.1f} | {most:.1f} | {release:.0f} |", flush=True)
    return met


if __name__ == "__main__":
    measure_in_this_process(*json.loads(sys.argv[1]))
