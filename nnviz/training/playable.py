"""What the transport plays and the timeline rewinds."""

from typing import Protocol, Self

from nnviz.training.metrics import Interrupt


class Playable(Protocol):
    """Anything that can be played and rewound: a run, a comparison or a race."""

    @property
    def position(self) -> float:
        """The epoch on view."""

    @property
    def reached(self) -> float:
        """How far it has trained."""

    def sought(self, epoch: float) -> Self:
        """With the cursor moved, to the nearest epoch that there is."""

    def advanced(self, epochs: float, deadline: float, interrupt: Interrupt) -> Self:
        """Played on by so many epochs or until the deadline: through what is recorded, and then by training."""


def replayed(playable: Playable, epochs: float) -> int:
    """Where playing through the past gets to. At top speed all of it takes a few seconds."""
    return int(playable.position + min(epochs, max(20, playable.reached / 300)))
