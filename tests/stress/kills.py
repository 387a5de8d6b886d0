"""Kills the real window in the middle of saving, 100 times: `python -m tests.stress.kills`."""

import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import nnviz
from nnviz.storage.archive.writer import write_run
from tests.runs import start

SAVING = """
import sys
from pathlib import Path
from PyQt6.QtCore import QTimer
from nnviz.app.playback import Pause, StepEpoch
from nnviz.shell.app import application, run_window
from nnviz.shell.launch import Start
from nnviz.shell.window import Window
from nnviz.app.opening import opening
from tests.settling import settle

def step_and_save():
    window = next(each for each in app.topLevelWidgets() if isinstance(each, Window))
    window.controller.dispatch(StepEpoch())
    settle(window.controller)
    window.file.save()

app = application()
QTimer.singleShot(0, step_and_save)
run_window(Start(opening(sys.argv[1]).saved, size=(1280, 720)))
"""


def main(count=100):
    chance, outcomes = random.Random(0), Counter()
    with tempfile.TemporaryDirectory() as name:
        folder, own = Path(name), {"XDG_DATA_HOME": name, "QT_QPA_PLATFORM": "offscreen"}
        run = start({"network.hidden": [200, 200]}).trained(30)
        begun = time.perf_counter()
        write_run(run, path := folder / "run.nnviz")
        saving, epoch = time.perf_counter() - begun, run.epoch
        for _ in range(count):
            with subprocess.Popen(
                [sys.executable, "-c", SAVING, path], env=os.environ | own, stderr=subprocess.DEVNULL
            ) as app:
                while not any(folder.glob(".*.part")):  # the save has begun
                    assert app.poll() is None
                    time.sleep(0.0005)
                time.sleep(chance.uniform(0, 1.3 * saving))
                app.kill()
            found = nnviz.load(path)
            outcomes[{epoch: "the old file, whole", epoch + 1: "the new file, whole"}[found.epoch]] += 1
            epoch = found.epoch
            for draft in folder.glob(".*.part"):
                draft.unlink()
    print(dict(outcomes))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
