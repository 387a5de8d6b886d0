"""Everything that there is to look at."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, Self

from nnviz.analysis.draft import Draft
from nnviz.analysis.options import Options
from nnviz.data.source import Source
from nnviz.training.comparison import Comparison
from nnviz.training.race import Race
from nnviz.training.run import Run
from nnviz.training.tape import Tape
from nnviz.training.track import Track

Subject = Literal["tape", "comparison", "race"]


class Sitting:
    """Scenes share one until something else is opened."""


@dataclass(frozen=True, eq=False)
class Scene:
    tapes: tuple[Tape, ...]  # the open runs
    current: int = 0
    comparison: Comparison | None = None
    race: Race = field(default_factory=Race.on)
    draft: Draft | None = None  # a table that is being looked over
    shelved: Source | None = None  # the user's own data that a run last gave up, to go back to
    path: Path | None = None  # that Save writes to
    filed: tuple[Tape, ...] = ()  # the runs as that file has them, but for those that the user has closed
    sitting: Sitting = field(default_factory=Sitting)

    @classmethod
    def of(cls, run: Run) -> Self:
        return cls((Tape.of(run),))

    @property
    def tape(self) -> Tape:
        return self.tapes[self.current]

    def subject(self, options: Options) -> Subject:
        """What the transport plays on this page."""
        landscape = options.landscape if options.page == "landscape" else None
        if landscape == "surface":
            return "race"
        return "comparison" if self.comparison and (options.page == "compare" or landscape == "paths") else "tape"

    def track(self, subject: Subject) -> Track:
        track: Track = getattr(self, subject)
        return track

    def settings_run(self, subject: Subject) -> Run:
        """The run whose settings the panel shows and changes."""
        if subject == "comparison" and self.comparison and self.comparison.base:
            return self.comparison.base
        return self.tape.now
