"""The real window at 1920×1080 on a virtual screen: frame times at top speed, launch time and memory.

A frame's time runs from one finished paint to the next, so it includes the training in between.
"""

import json
import os
import statistics
import subprocess
import sys
import time

import psutil

from tests.screen import virtual_screen

SMALL_BATCHES = {
    "data.points": 500,
    "data.test_share": 0.5,
    "data.classes": 2,
    "training.batch_size": 10,
    "training.optimizer": "sgd",
    "training.learning_rate": 0.03,
}
# name, settings, the target for 95% of frames in ms, the target in epochs per second
CASES = [
    ("Default experiment", {}, 16.7, 0),
    ("2-8×6-2", SMALL_BATCHES | {"network.hidden": [8] * 6}, 16.7, 500),
    ("2-32-32-32-2", SMALL_BATCHES | {"network.hidden": [32] * 3}, 25, 300),
]
SECONDS = 6
ROUNDS = 3


def measure_in_this_process(settings, seconds):
    """Opens the window as the command does, and notes when each frame is done."""
    from PyQt6.QtCore import QTimer

    from nnviz.gui.app import application, run_window
    from nnviz.gui.window import Window
    from nnviz.settings import assign
    from nnviz.training.config import Config
    from nnviz.training.run import Run

    run, app, frames = Run.start(assign(Config(), settings)), application(), []

    def watch():
        window = next(widget for widget in app.topLevelWidgets() if isinstance(widget, Window))
        controller = window.controller

        def drawn():
            if controller.snapshot.map and controller.snapshot.diagram:
                frames.append((time.time(), controller.run.position))
                if frames[-1][0] - frames[0][0] >= seconds:
                    print(json.dumps({"frames": frames, "memory": psutil.Process().memory_info().rss}))
                    window.close()

        controller.drawn.connect(drawn)

    QTimer.singleShot(0, watch)
    run_window(run, play=True, speed=float("inf"), theme="light", size=(1920, 1080))


def measure(display, settings, seconds):
    command = [sys.executable, "-m", "tests.bench.window", json.dumps(settings), str(seconds)]
    start = time.time()
    output = subprocess.check_output(command, env=os.environ | {"DISPLAY": display, "QT_QPA_PLATFORM": "xcb"})
    result = json.loads(output)
    times, epochs = zip(*result["frames"], strict=True)
    gaps = [1000 * (after - before) for before, after in zip(times, times[1:], strict=False)]  # noqa: RUF007
    return {
        "launch": times[0] - start,
        "median": statistics.median(gaps),
        "p95": statistics.quantiles(gaps, n=20)[-1],
        "rate": (epochs[-1] - epochs[0]) / (times[-1] - times[0]),
        "memory": result["memory"] / 1e6,
    }


def main(cases=CASES, rounds=ROUNDS):
    print(
        "| Window | Median frame, ms | 95% within, ms (target) | Epochs/s (target) | First picture, s | Resident, MB |"
    )
    print("|---|---|---|---|---|---|")
    met = True
    with virtual_screen() as display:
        for name, settings, frame_target, rate_target in cases:
            results = [measure(display, settings, SECONDS) for _ in range(rounds)]
            m = {key: statistics.median(result[key] for result in results) for key in results[0]}
            met &= m["p95"] <= frame_target and m["rate"] >= rate_target and m["launch"] <= 1 and m["memory"] < 250
            rate = f"{m['rate']:,.0f}" + (f" ({rate_target})" if rate_target else "")
            print(
                f"| {name} | {m['median']:.1f} | {m['p95']:.1f} ({frame_target}) | {rate} | "
                f"{m['launch']:.2f} | {m['memory']:.0f} |",
                flush=True,
            )
    return met


if __name__ == "__main__":
    measure_in_this_process(json.loads(sys.argv[1]), float(sys.argv[2]))
