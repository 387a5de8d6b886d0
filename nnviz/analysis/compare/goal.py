"""What counts as solved."""

from dataclasses import dataclass

from nnviz.analysis.figures import figure


@dataclass(frozen=True)
class Goal:
    """The value of a metric at which a run counts as having solved its task."""

    measure: str  # a column of the history
    value: float

    @property
    def is_accuracy(self) -> bool:
        """An accuracy has to rise to the value, and a loss to fall to it."""
        return self.measure.endswith("accuracy")

    @property
    def value_text(self) -> str:
        return f"{figure(100 * self.value, 6)}%" if self.is_accuracy else figure(self.value, 6)

    @property
    def text(self) -> str:
        return f"{self.measure.replace('_', ' ')} {self.value_text}"
