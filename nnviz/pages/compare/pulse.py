"""Numbers that change on every frame cannot be read."""

from nnviz.analysis.compare.board import Board
from nnviz.analysis.snapshot import Snapshot
from nnviz.widgets.controller import Controller

SECONDS = 0.1


class Pulse:
    """It goes by the snapshots' own times, so all the views that have one change together."""

    def __init__(self, controller: Controller) -> None:
        self._controller = controller
        self._last: object = None

    def beats(self, snapshot: Snapshot, board: Board) -> bool:
        last, self._last = self._last, (board.lineup, board.made // SECONDS)
        return last != self._last or snapshot.fine or not self._controller.playing
