"""The ways into the window. Qt is imported only once it is known to be able to load."""

import os
import shlex
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from nnviz.analysis.options import Options
from nnviz.analysis.scene import Scene
from nnviz.errors import InputError
from nnviz.gui.stops import putting_off_stops
from nnviz.lessons.schema import Lesson
from nnviz.system import install_command, missing_libraries
from nnviz.workspace.exports.catalogue import FRAMES
from nnviz.workspace.pace import DEFAULT_SPEED
from nnviz.workspace.state import Visit


@dataclass(frozen=True)
class Start:
    """What a window opens on. Without a theme or a size, it is as it was left."""

    scene: Scene
    options: Options = field(default_factory=Options)
    play: bool = False
    speed: float = DEFAULT_SPEED
    theme: str | None = None
    size: tuple[int, int] | None = None
    path: Path | None = None  # of the file that it is from
    opened: bool = True  # if not, the window reads `path` itself
    present: bool = False
    lesson: Lesson | None = None
    step: int = 0


def open_window(start: Start) -> None:
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    screen = not platform.startswith(("offscreen", "minimal", "vnc"))
    if sys.platform == "linux" and screen and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        raise InputError("There is no display to open a window on. nnviz train and nnviz render work without one.")
    _require_libraries(screen)
    with putting_off_stops():  # Ctrl+C in the middle of loading Qt could crash the process
        from nnviz.gui.app import run_window

    run_window(start)


@dataclass(frozen=True)
class Rendering:
    scene: Scene
    options: Options
    view: str = "window"
    theme: str = "light"
    size: tuple[int, int] | None = None
    frames: int = FRAMES
    visit: Visit | None = None


def render(rendering: Rendering, path: Path, report: Callable[[int], None] | None = None) -> None:
    _require_libraries(screen=False)
    from nnviz.gui.export import command

    command.render(rendering, path, report)


def hand_out(lesson: Lesson, answers: bool, path: Path) -> None:
    _require_libraries(screen=False)
    from nnviz.gui.export import command

    command.hand_out(lesson, answers, path)


def _require_libraries(screen: bool) -> None:
    if missing := missing_libraries(screen):
        command = install_command(missing)
        mend = f"Run: sudo {shlex.join(command)}" if command else "Install them with your package manager."
        raise InputError(f"Qt needs system libraries that are missing: {', '.join(missing)}. {mend}")
