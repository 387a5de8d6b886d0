"""What the cards of the Compare page share."""

from nnviz.analysis.frame import Frame, Requests
from nnviz.pages.compare.compute.board import Board, BoardRequest
from nnviz.pages.compare.state import CompareState
from nnviz.widgets.view import Card

PULSE_SECONDS = 0.1


class BoardCard(Card):
    """A card that shows something of the board."""

    _last_beat: object = None

    def requests(self) -> Requests:
        return [BoardRequest(self.controller.views[CompareState])]

    def is_due(self, frame: Frame, board: Board) -> bool:
        """Numbers that change on every frame cannot be read. By the board's own time, all cards change together."""
        last, self._last_beat = self._last_beat, (board.lineup, board.made // PULSE_SECONDS)
        return last != self._last_beat or frame.fine or not self.controller.playing
