"""The default experiment at top speed in the real window: `python -m tests.stress.soak [MINUTES]`."""

import os
import resource
import statistics
import sys
import tempfile
import time
from itertools import pairwise

from tests.screen import virtual_screen


def soak(minutes):
    from PyQt6.QtCore import QTimer

    from nnviz.app.opening import Opening
    from nnviz.shell.app import application, run_window
    from nnviz.shell.start import Start
    from nnviz.shell.window import Window

    app, frames, done = application(), [], []

    def drawn(window):
        frames.append(time.perf_counter())
        if frames[-1] - frames[0] >= 60:
            gaps = [1000 * (after - before) for before, after in pairwise(frames)]
            done.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000)
            figures = (statistics.median(gaps), statistics.quantiles(gaps, n=20)[-1], max(gaps), done[-1])
            print(
                f"| {len(done)} | {window.controller.run.epoch:,} |", *(f"{each:.1f} |" for each in figures), flush=True
            )
            frames.clear()
            if len(done) == minutes:
                window.close()

    def begin():
        window = next(widget for widget in app.topLevelWidgets() if isinstance(widget, Window))
        window.controller.drawn.connect(lambda: drawn(window))

    print("| Minute | Epoch | Median frame, ms | 95% within, ms | Slowest, ms | Peak MB |")
    QTimer.singleShot(0, begin)
    run_window(Start(Opening().document(), play=True, speed=float("inf"), theme="light", size=(1920, 1080)))


if __name__ == "__main__":
    with virtual_screen() as os.environ["DISPLAY"], tempfile.TemporaryDirectory() as os.environ["XDG_DATA_HOME"]:
        soak(*map(int, sys.argv[1:] or [30]))
