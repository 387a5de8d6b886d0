"""What only a process of its own can show: a clean exit, a survived fault, and real pixels on a screen."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.screen import virtual_screen

PRELUDE = """
import sys, threading, numpy as np, nnviz
from PyQt6.QtCore import QTimer
from PyQt6.QtTest import QTest
from nnviz.app.playback import Pause, StepEpoch
from nnviz.shell.app import application, run_window
from nnviz.shell.launch import Start
from nnviz.analysis.view_state import ViewStates
from nnviz.shell.window import Window
from nnviz.analysis.document import Document
from tests.runs import start
from tests.settling import settle
app = application()
def later(ms, action):
    QTimer.singleShot(ms, lambda: action(next(w for w in app.topLevelWidgets() if isinstance(w, Window))))
"""


def run_script(script, **environment):
    command = [sys.executable, "-c", PRELUDE + script]
    return subprocess.run(command, capture_output=True, text=True, timeout=60, env=os.environ | environment)


def test_closing_in_the_middle_of_a_long_epoch_exits_cleanly():
    done = run_script("""
later(600, lambda window: (print(window.controller.run.epoch, window.controller.playing), window.close()))
run = start({"network.hidden": [512] * 3, "data.points": 20_000, "training.batch_size": 1})
run_window(Start(Document.of(run), ViewStates(), True, float("inf"), "light", (1280, 720)))
""")
    assert (done.returncode, done.stdout) == (0, "0 True\n")
    assert "Traceback" not in done.stderr


def test_show_opens_on_the_run_twice_and_leaves_the_interpreter_as_it_was():
    done = run_script("""
import gc
hook = sys.excepthook

run = nnviz.train(np.eye(4), [0, 1, 0, 1], epochs=7)
for _ in range(2):
    later(200, lambda window: (settle(window.controller), print(window.body.transport.epoch.number), window.close()))
    nnviz.show(run)
print(gc.isenabled(), sys.excepthook is hook)
""")
    assert (done.returncode, done.stdout) == (0, "7\n7\nTrue True\n")


def test_a_fault_in_a_slot_or_a_job_is_told_and_survived(tmp_path):
    script = """
from nnviz.app.edits import RunEdit
class Faulty(RunEdit):
    def applied_to(self, run, interrupt):
        return {}["job"]
def check(window):
    controller = window.controller
    controller.dispatch(Faulty())
    settle(controller)
    controller.dispatch(StepEpoch())
    settle(controller)
    later(0, lambda window: [][0])
    QTest.qWait(50)
    print(window.body.pages.train.notice.text.text(), controller.run.epoch)
    window.close()
later(0, lambda window: 1 / 0)
later(100, check)
run_window(Start(Document.of(start()), ViewStates(), False, 30, "light", (1280, 720)))
"""
    done = run_script(script, XDG_DATA_HOME=str(tmp_path))
    assert done.returncode == 0
    assert "fault of its own (IndexError)" in done.stdout
    assert done.stdout.endswith(" 1\n")
    assert all(name in done.stderr for name in ("ZeroDivisionError", "KeyError"))


@pytest.mark.skipif(not shutil.which("Xvfb"), reason="needs Xvfb")
@pytest.mark.parametrize("scale", ["1", "1.5"])
def test_the_real_screen_shows_all_three_regions(scale):
    script = """
from nnviz.widgets.theme import LIGHT, mix
def look(window):
    settle(window.controller)
    image = window.screen().grabWindow(0).toImage()
    seen = [image.pixelColor(x, y) for x in range(0, image.width(), 9) for y in range(0, image.height(), 9)]
    print([seen.count(mix(LIGHT.card, colour, LIGHT.region)) > 40 for colour in LIGHT.classes[:4]])
    window.close()
later(1000, look)
run_window(Start(Document.of(start().trained(600)), ViewStates(), False, 30, "light", None))
"""
    with virtual_screen() as display:
        done = run_script(script, DISPLAY=display, QT_QPA_PLATFORM="xcb", QT_SCALE_FACTOR=scale)
    assert (done.returncode, done.stdout) == (0, "[True, True, True, False]\n")


@pytest.mark.skipif(not shutil.which("Xvfb"), reason="needs Xvfb")
def test_plots_that_were_drawn_bit_by_bit_equal_ones_drawn_whole():
    script = """
def look(window):
    window.controller.dispatch(Pause())
    settle(window.controller)
    plots = window.body.pages.train.plots
    corner = plots.mapTo(window, plots.rect().topLeft())
    def seen():
        app.processEvents()
        image = window.screen().grabWindow(window.winId()).copy(plots.rect().translated(corner)).toImage()
        return np.frombuffer(image.constBits().asstring(image.sizeInBytes()), np.uint8).astype(int)
    piecemeal = seen()
    plots.repaint()
    print(window.controller.run.epoch > 20, (np.abs(seen() - piecemeal) > 60).sum())
    window.close()
later(1500, look)
run_window(Start(Document.of(start()), ViewStates(), True, 500, "light", (1920, 1080)))
"""
    with virtual_screen() as display:
        done = run_script(script, DISPLAY=display, QT_QPA_PLATFORM="xcb")
    assert (done.returncode, done.stdout) == (0, "True 0\n")
