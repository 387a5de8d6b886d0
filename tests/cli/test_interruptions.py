"""Signals, and standard streams that take nothing, each in a process of its own."""

import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import nnviz
from tests.shell.test_process import run_script

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs signals, /proc and /dev/full")

NNVIZ = [sys.executable, "-m", "nnviz"]
FILM = ["render", "--epochs", "600", "--frames", "600", "--view", "regions", "-o"]


def wait_for_library(process, name):
    """A sign of how far it has got, which does not depend on the computer's speed."""
    while process.poll() is None:
        if name in Path(f"/proc/{process.pid}/maps").read_text(errors="replace"):
            return
        time.sleep(0.005)


@pytest.mark.parametrize(
    ("arguments", "library", "seconds", "number"),
    [
        (["train", "--epochs", "900000"], "_multiarray_umath", 0, signal.SIGINT),
        (["train", "--epochs", "900000", "--save", "a.nnviz"], "_generator", 1, signal.SIGINT),
        (["lessons", "--check"], "_generator", 1, signal.SIGTERM),
        ([*FILM, "a.gif"], "QtCore", 0, signal.SIGINT),
        ([*FILM, "a.gif"], "_imaging", 1, signal.SIGINT),
        ([*FILM, "a.webp"], "_webp", 0.3, signal.SIGHUP),
        ([*FILM, "a.mp4"], "_imaging", 1.5, signal.SIGINT),
        (["export", "tour", "-o", "a.pdf"], "libqoffscreen", 0.3, signal.SIGINT),
    ],
)
def test_a_command_stops_without_a_word_and_leaves_nothing(tmp_path, arguments, library, seconds, number):
    if "a.mp4" in arguments and not shutil.which("ffmpeg"):
        pytest.skip("needs ffmpeg")
    with subprocess.Popen([*NNVIZ, *arguments], cwd=tmp_path, stderr=subprocess.PIPE, process_group=0) as process:
        try:
            wait_for_library(process, library)
            time.sleep(seconds)
            process.send_signal(number)
            time.sleep(0.01)
            process.send_signal(number)
            assert process.communicate(timeout=10)[1].strip() == b""
        finally:
            process.kill()
    assert process.returncode == 128 + number
    assert not list(tmp_path.iterdir())
    with pytest.raises(ProcessLookupError):  # no ffmpeg is left in its group
        os.killpg(process.pid, 0)


SHOW = """
import os, signal, socket, time
from threadpoolctl import threadpool_info
from PyQt6.QtCore import Qt
def state():
    stops = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
    return [*map(signal.getsignal, stops), [each["num_threads"] for each in threadpool_info()], sys.excepthook]
def work(window):
    window.controller.dispatch(StepEpoch())
    settle(window.controller)
    {first}
    threading.Timer(0.3, os.kill, [os.getpid(), signal.{name}]).start()  # by then Qt is asleep
ours, _ = socket.socketpair()
ours.setblocking(False)
signal.set_wakeup_fd(ours.fileno())
signal.signal(signal.SIGHUP, lambda *_: print("own handler"))
before = state()
later(200, work)
try:
    nnviz.show(start().trained(5))
except KeyboardInterrupt:
    print("interrupted")
print(state() == before, signal.set_wakeup_fd(-1) == ours.fileno(), any(w.isVisible() for w in app.topLevelWidgets()))
"""


@pytest.mark.parametrize(
    ("name", "first", "status", "printed"),
    [
        ("SIGINT", "", 0, "interrupted\nTrue True False\n"),
        (
            "SIGINT",
            "QTest.keyClick(window, 'o', Qt.KeyboardModifier.ControlModifier)",
            0,
            "interrupted\nTrue True False\n",
        ),
        ("SIGHUP", "", 0, "own handler\nTrue True False\n"),
        ("SIGTERM", "", -signal.SIGTERM, ""),
    ],
)
def test_a_signal_closes_the_window_keeps_the_work_and_goes_to_the_caller(own_folder, name, first, status, printed):
    done = run_script(SHOW.format(name=name, first=first))
    assert (done.returncode, done.stdout) == (status, printed)
    assert "Traceback" not in done.stderr
    assert [nnviz.load(path).epoch for path in own_folder.rglob("*.nnviz")] == [6]


@pytest.mark.parametrize("first", ["", "trap '' INT;"])  # the second is how a script starts it in the background
def test_ctrl_c_ends_the_windows_command_with_130(first):
    with subprocess.Popen(
        ["sh", "-c", f'{first} exec "$@"', "sh", *NNVIZ, "--play"], stderr=subprocess.PIPE
    ) as process:
        try:
            wait_for_library(process, "libqoffscreen")
            time.sleep(1)
            process.send_signal(signal.SIGINT)
            assert b"Traceback" not in process.communicate(timeout=20)[1]
        finally:
            process.kill()
    assert process.returncode == 130


def redirected(redirection, *arguments, **more):
    command = ["sh", "-c", f'"$@" {redirection}', "sh", *NNVIZ, *arguments]
    return subprocess.run(command, **{"capture_output": True, "timeout": 60} | more)


PRINTING = [["--help"], ["train", "--epochs", "1", "--json"], ["lessons"]]


@pytest.mark.parametrize("arguments", PRINTING)
@pytest.mark.parametrize(("redirection", "why"), [(">/dev/full", b"No space left"), (">&-", b"it is closed")])
def test_a_result_that_cannot_be_printed_is_one_message(arguments, redirection, why):
    done = redirected(redirection, *arguments)
    assert (done.returncode, done.stderr.count(b"\n")) == (2, 1)
    assert done.stderr.startswith(b"nnviz: Cannot write to standard output: " + why)


@pytest.mark.parametrize("arguments", PRINTING)
def test_a_closed_pipe_ends_it_quietly(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    done = redirected("", *arguments, capture_output=False, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.parametrize("redirection", ["2>/dev/full", "2>&-"])
def test_messages_that_cannot_be_printed_change_nothing_else(tmp_path, redirection):
    (table := tmp_path / "t.csv").write_text("a,b,kind\n" + "".join(f"{n},{n % 7},{'xy'[n % 2]}\n" for n in range(20)))
    done = redirected(redirection, "train", table, "--epochs", "2", "--json")
    assert (done.returncode, done.stdout[:10]) == (0, b'{"epoch":2')
    refused = redirected(redirection, "train", "missing.csv")
    assert (refused.returncode, refused.stdout) == (2, b"")


def test_a_message_can_name_a_latin_1_file():
    done = redirected("", "train", b"caf\xe9.csv")
    assert done.returncode == 2
    assert "caf?.csv" in done.stderr.decode()


@pytest.mark.parametrize("suffix", [".png", ".pdf", ".gif", ".mp4"])
def test_a_picture_can_have_a_latin_1_name(tmp_path, suffix):
    if suffix == ".mp4" and not shutil.which("ffmpeg"):
        pytest.skip("needs ffmpeg")
    (folder := tmp_path / os.fsdecode(b"\xe9t\xe9")).mkdir()
    path = folder / os.fsdecode(b"caf\xe9" + suffix.encode())
    done = redirected("", "render", "--view", "regions", "--epochs", "2", "--size", "480x480", "-o", path)
    assert (done.returncode, done.stderr, list(folder.iterdir())) == (0, b"", [path])
