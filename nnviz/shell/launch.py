"""The ways into the window. Qt is imported only once it is known to be able to load."""

import os
import shlex
import sys
from collections.abc import Callable
from pathlib import Path

from nnviz.errors import InputError
from nnviz.lessons.schema import Lesson
from nnviz.shell.start import Rendering, Start
from nnviz.shell.stops import putting_off_stops
from nnviz.system import install_command, missing_libraries


def open_window(start: Start) -> None:
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    screen = not platform.startswith(("offscreen", "minimal", "vnc"))
    if sys.platform == "linux" and screen and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        raise InputError("There is no display to open a window on. nnviz train and nnviz render work without one.")
    _require_libraries(screen)
    with putting_off_stops():  # Ctrl+C in the middle of loading Qt could crash the process
        from nnviz.shell.app import run_window

    run_window(start)


def render(rendering: Rendering, path: Path, report: Callable[[int], None] | None = None) -> None:
    _require_libraries(screen=False)
    from nnviz.shell.render import render_to

    render_to(rendering, path, report)


def hand_out(lesson: Lesson, answers: bool, path: Path) -> None:
    _require_libraries(screen=False)
    from nnviz.shell.render import print_handout

    print_handout(lesson, answers, path)


def _require_libraries(screen: bool) -> None:
    if missing := missing_libraries(screen):
        command = install_command(missing)
        fix = f"Run: sudo {shlex.join(command)}" if command else "Install them with your package manager."
        raise InputError(f"Qt needs system libraries that are missing: {', '.join(missing)}. {fix}")
