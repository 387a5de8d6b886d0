"""Tries the bundle in dist, unpacked elsewhere and with no Python on the PATH.

python3 main.py --bundle
python3 main.py --test tests/bundle.py
"""

import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageGrab

import nnviz
from tests.data.test_tables import HEADER, ROWS, save_workbook
from tests.screen import virtual_screen

DIST = Path(__file__).parents[1] / "dist"
ORANGE = (0xE6, 0x9F, 0x00)  # the second class's points


def unpacked(folder):
    (archive,) = DIST.glob("nnviz-*")
    if sys.platform == "darwin":
        subprocess.run(["ditto", "-x", "-k", archive, folder], check=True)
        return folder / "nnviz.app/Contents/MacOS/nnviz"
    subprocess.run(
        ["tar", "-xf", archive, "-C", folder], check=True
    ) if sys.platform == "linux" else shutil.unpack_archive(archive, folder)
    return folder / "nnviz" / ("nnviz.exe" if os.name == "nt" else "nnviz")


def bare(home):
    kept = {name: os.environ[name] for name in ("SYSTEMROOT", "TEMP") if name in os.environ}
    return kept | {"PATH": str(home), "HOME": str(home), "USERPROFILE": str(home), "LANG": "C.UTF-8"}


def until(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def shows_points(display):
    """On the map, at the right of a window of 1280×720."""
    return (np.array(ImageGrab.grab((900, 100, 1280, 400), xdisplay=display)) == ORANGE).all(axis=2).sum() > 50


@contextmanager
def window(program, home, display, *arguments):
    command = [program, *arguments, "--size", "1280x720"]
    with subprocess.Popen(command, cwd=home, env=bare(home) | {"DISPLAY": display}) as process:
        try:
            until(lambda: shows_points(display))
            yield process
        finally:
            process.kill()


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return unpacked(tmp_path_factory.mktemp("a folder für it"))


def test_it_is_small_and_carries_its_licences(program):
    assert next(DIST.glob("nnviz-*")).stat().st_size <= 90e6
    texts = next(program.parents[1].glob("**/resources/licences"))
    assert {"PyQt6", "PyQt6-Qt6", "Python", "numpy", "pillow"} <= {path.name for path in texts.iterdir()}


def test_it_trains_on_a_table_saves_and_exports(program, tmp_path):
    def run(*arguments):
        subprocess.run([program, *arguments], cwd=tmp_path, env=bare(tmp_path), check=True, timeout=120)

    save_workbook(tmp_path / "table.xlsx", {"one": [HEADER, *ROWS]})
    (tmp_path / "table.csv").write_bytes("\n".join(map(";".join, [HEADER, *ROWS])).encode("cp1252"))
    run("lessons", "perceptron", "--check")
    for table in ("table.csv", "table.xlsx"):
        run("train", table, "--epochs", "20", "--save", "run.nnviz")
    for ending in ("png", "svg", "pdf", "gif", "webp", "csv", "npz", "py", "toml"):
        run("export", "run.nnviz", "-o", f"run.{ending}")
    for name in ("run.gif", "run.webp"):
        with Image.open(tmp_path / name) as film:
            assert film.n_frames == 21
    printed = subprocess.run([sys.executable, tmp_path / "run.py"], capture_output=True, text=True, check=True).stdout
    assert float(printed.split()[-1]) == pytest.approx(
        nnviz.load(tmp_path / "run.nnviz").history["train_loss"][-1], 1e-3
    )


@pytest.mark.skipif(
    not all(map(shutil.which, ("Xvfb", "xdotool", "openbox"))), reason="needs Xvfb, xdotool and openbox"
)
def test_its_window_opens_a_workspace_and_a_table_trains_saves_and_exports(program, tmp_path):
    nnviz.train([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0], epochs=7).save(tmp_path / "first.nnviz")
    save_workbook(tmp_path / "table.xlsx", {"one": [HEADER, *ROWS]})
    with (
        virtual_screen("1280x720", managed=True) as display,
        window(program, tmp_path, display, "first.nnviz") as process,
    ):

        def press(*steps):
            for step in steps:
                action = ["type", step] if "." in step else ["key", step]
                subprocess.run(
                    ["xdotool", "mousemove", "640", "420", *action], env=os.environ | {"DISPLAY": display}, check=True
                )
                time.sleep(1)

        press("Right", "ctrl+s")
        assert nnviz.load(tmp_path / "first.nnviz").epoch == 8
        press("ctrl+o", "table.xlsx", "Return", "ctrl+Return", "space", "space", "ctrl+s", "second.nnviz", "Return")
        second = nnviz.load(tmp_path / "second.nnviz")
        assert (second.epoch > 5, second.problem.data.classes) == (True, ("blue", "grün", "red fox"))
        press("ctrl+e", "Return", "page.png", "Return")
        until((tmp_path / "page.png").exists)
        press("ctrl+q")
        assert process.wait(10) == 0
