"""All that the application knows, as one value that never changes. An action makes the next one from it."""

from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Any, Self

from nnviz.analysis.document import Document, PlaybackTarget
from nnviz.analysis.view_state import MOMENTARY, PER_PAGE, POINTED, Trait, ViewStates
from nnviz.app.pace import DEFAULT_SPEED
from nnviz.app.undo import Gesture, UndoHistory, UndoStep
from nnviz.lessons.schema import Lesson, LessonStep
from nnviz.training.comparison import Comparison
from nnviz.training.cursor import RunCursor
from nnviz.training.playable import Playable
from nnviz.training.run import Run

WITHOUT_RUN = ("table", "lessons")  # On these pages the run is out of sight, and stays as it is.


class Playback(Enum):
    """What the transport is doing."""

    PAUSED = auto()
    PLAYING = auto()
    SCRUBBING = auto()  # the user is holding the timeline


class Tone(Enum):
    """What kind of message a notice is, which decides how long it stays."""

    WARNING = auto()  # stays until the user acts
    REFUSAL = auto()  # the same, and says why an action was not carried out
    ROUTINE = auto()  # gives way to a diagnosis
    PASSING = auto()  # goes by itself after a moment


@dataclass(frozen=True)
class Notice:
    """Something that the window tells the user without interrupting."""

    text: str
    tone: Tone = Tone.WARNING
    offer: str = ""  # the title of a button
    accept: object = None  # what the button does: an action to dispatch, or a function to call


@dataclass(frozen=True, eq=False)
class OpenLesson:
    """The lesson that the user is taking, and their place in it. Their own work waits in `home`."""

    lesson: Lesson
    number: int  # of the step
    start: Document
    home: "State"
    presses: int = 0  # of the way forward, in this step
    chosen: int = 0  # among the question's choices, from 1
    text: str = ""  # with its figures
    reveal: str | None = None  # the same, once it is due
    on_path: bool = True

    @property
    def step(self) -> LessonStep:
        return self.lesson.steps[self.number]


@dataclass(frozen=True, eq=False)
class Earlier:
    """The runs and the comparison that something else has replaced. They are kept, and can be opened again."""

    cursors: tuple[RunCursor, ...] = ()
    comparison: Comparison | None = None


@dataclass(frozen=True, eq=False)
class State:
    """The open document, how it is being looked at and played, and how it came to be."""

    document: Document
    views: ViewStates = field(default_factory=ViewStates)
    playback: Playback = Playback.PAUSED
    speed: float = DEFAULT_SPEED  # epochs per second
    notice: Notice | None = None
    history: UndoHistory = field(default_factory=UndoHistory)
    earlier: Earlier = field(default_factory=Earlier)
    open_lesson: OpenLesson | None = None

    @property
    def own(self) -> "State":
        """The user's, and not a lesson's."""
        return self.open_lesson.home if self.open_lesson else self

    @property
    def run(self) -> Run:
        """The open run, at the moment on view."""
        return self.document.cursor.now

    @property
    def playback_target(self) -> PlaybackTarget:
        return self.views.playback_target(self.document)

    @property
    def playable(self) -> Playable:
        return self.document.playable(self.playback_target)

    @property
    def settings_run(self) -> Run:
        """The run whose settings the panel shows and changes."""
        return self.document.settings_run(self.playback_target)

    @property
    def edits_comparison(self) -> bool:
        """Whether those are the settings that compared runs share. They can be the very same as the open run's."""
        comparison = self.document.comparison
        return self.playback_target is PlaybackTarget.COMPARISON and bool(comparison and comparison.base)

    def paused(self) -> Self:
        return self if self.playback is Playback.PAUSED else replace(self, playback=Playback.PAUSED)

    def viewing(self, **changes: Any) -> Self:
        """With other values in some fields of the view states."""
        views = self.views.changed(**changes)
        return self if views == self.views else replace(self, views=views)

    def forgetting(self, *traits: Trait) -> Self:
        """With the view states' fields that have any of these traits back at their defaults."""
        views = self.views.forgetting(*traits)
        return self if views == self.views else replace(self, views=views)

    def on_page(self, page: str) -> Self:
        """Leaving a table's preview gives the table up. The pages that do not show a run learning pause it."""
        if page == self.views.page:
            return self
        state = self.showing(draft=None) if self.document.draft and page != "table" else self
        state = state.forgetting(PER_PAGE).viewing(page=page)
        return state if page in ("train", "landscape") else state.paused()

    def showing(self, **parts: Any) -> Self:
        """With parts of the document replaced, in a way that there is no need to undo."""
        return replace(self, document=replace(self.document, **parts))

    def with_playable(self, playable: Playable) -> Self:
        return replace(self, document=self.document.with_playable(playable))

    def edited(self, title: str, gesture: Gesture | None = None, **parts: Any) -> Self:
        """With parts of the document replaced, as a step that can be undone."""
        if "cursors" in parts:
            parts = {"current": self.document.current} | parts
        history = self.history.recording(self.document, UndoStep(title, parts, gesture))
        return replace(self.showing(**parts), history=history)

    def remarking(self, text: str) -> Self:
        """With a passing remark. It never hides a refusal that the user has yet to read."""
        if not text or (self.notice and self.notice.tone is Tone.REFUSAL):
            return self
        return replace(self, notice=Notice(text, Tone.PASSING))

    def out_of_lesson(self) -> "State":
        """Back at the user's own work, as they were looking at it."""
        if not self.open_lesson:
            return self
        return replace(self.own, notice=self.notice, earlier=self.earlier).paused().forgetting(POINTED, MOMENTARY)
