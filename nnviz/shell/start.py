"""What the commands and Python hand to the window. It loads no Qt."""

from dataclasses import dataclass, field
from pathlib import Path

from nnviz.analysis.document import Document
from nnviz.analysis.view_state import ViewStates
from nnviz.app.pace import DEFAULT_SPEED
from nnviz.app.state import OpenLesson
from nnviz.lessons.schema import Lesson
from nnviz.storage.exports.catalogue import FRAMES


@dataclass(frozen=True)
class Start:
    """The document and the choices that a window opens with. Without a theme or a size, it is as it was left."""

    document: Document
    views: ViewStates = field(default_factory=ViewStates)
    play: bool = False
    speed: float = DEFAULT_SPEED
    theme: str | None = None
    size: tuple[int, int] | None = None
    path: Path | None = None  # of the file that it is from
    opened: bool = True  # if not, the window reads `path` itself
    present: bool = False
    lesson: Lesson | None = None
    step: int = 0


@dataclass(frozen=True)
class Rendering:
    """A request from the command line for a picture or an animation."""

    document: Document
    views: ViewStates
    view: str = "window"
    theme: str = "light"
    size: tuple[int, int] | None = None
    frames: int = FRAMES
    open_lesson: OpenLesson | None = None
