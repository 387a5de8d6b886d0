"""The document: all the work that is open in a window, and that Save writes to a file."""

from dataclasses import dataclass, field, replace
from enum import Enum, auto
from pathlib import Path
from typing import Self

from nnviz.analysis.draft import Draft
from nnviz.data.source import Source
from nnviz.training.comparison import Comparison
from nnviz.training.cursor import RunCursor
from nnviz.training.playable import Playable
from nnviz.training.race import Race
from nnviz.training.run import Run


class PlaybackTarget(Enum):
    """What the transport plays and the timeline rewinds."""

    RUN = auto()
    COMPARISON = auto()
    RACE = auto()


class DocumentId:
    """Tells one piece of work from another. Edits keep a document's id, and opening a file makes a new one."""


@dataclass(frozen=True, eq=False)
class Document:
    """The open runs, the comparison and the race. It never changes: an edit makes a new one."""

    cursors: tuple[RunCursor, ...]  # the open runs
    current: int = 0
    comparison: Comparison | None = None
    race: Race = field(default_factory=Race.on)
    draft: Draft | None = None  # a table that is being looked over
    shelved: Source | None = None  # the user's own data that a run last gave up, to go back to
    path: Path | None = None  # that Save writes to
    filed: tuple[RunCursor, ...] = ()  # the runs as that file has them, but for those that the user has closed
    identity: DocumentId = field(default_factory=DocumentId)

    @classmethod
    def of(cls, run: Run) -> Self:
        return cls((RunCursor.of(run),))

    @property
    def cursor(self) -> RunCursor:
        return self.cursors[self.current]

    def playable(self, playback_target: PlaybackTarget) -> Playable:
        if playback_target is PlaybackTarget.COMPARISON and self.comparison:
            return self.comparison
        return self.race if playback_target is PlaybackTarget.RACE else self.cursor

    def with_playable(self, playable: Playable) -> Self:
        """With this in place of the run on view, the comparison or the race."""
        if isinstance(playable, RunCursor):
            return replace(self, cursors=(*self.cursors[: self.current], playable, *self.cursors[self.current + 1 :]))
        if isinstance(playable, Comparison):
            return replace(self, comparison=playable)
        assert isinstance(playable, Race)
        return replace(self, race=playable)

    def settings_run(self, playback_target: PlaybackTarget) -> Run:
        """The run whose settings the panel shows and changes."""
        if playback_target == PlaybackTarget.COMPARISON and self.comparison and self.comparison.base:
            return self.comparison.base
        return self.cursor.now
