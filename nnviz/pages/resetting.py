"""Reset means something on several pages, so it stands above them."""

from collections.abc import Iterable
from dataclasses import dataclass

from nnviz.analysis.document import PlaybackTarget
from nnviz.app.action import Action, Composite
from nnviz.app.edits import RestartRun
from nnviz.app.playback import Pause
from nnviz.app.state import State
from nnviz.pages.compare.actions import RestartComparison
from nnviz.pages.landscape.actions import StartAt

RESTARTS = {PlaybackTarget.RUN: RestartRun, PlaybackTarget.COMPARISON: RestartComparison, PlaybackTarget.RACE: StartAt}


@dataclass(frozen=True)
class Reset(Composite):
    """Takes whatever the transport plays back to its start."""

    def parts(self, state: State) -> Iterable[Action]:
        return Pause(), RESTARTS[state.playback_target]()
