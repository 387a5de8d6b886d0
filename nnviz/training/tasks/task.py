"""What every task provides."""

from dataclasses import dataclass
from typing import ClassVar

from nnviz.arrays import Array, Floats
from nnviz.data.dataset import Dataset, Split
from nnviz.data.source import Samples, Source
from nnviz.errors import InputError
from nnviz.nn.losses import Loss

TASKS: dict[str, type["Task"]] = {}  # Every subclass enters itself here, by its name.


@dataclass(frozen=True, eq=False)
class Task:
    """A kind of thing to learn: its targets, its loss, its metrics, and how its outputs are read.

    Logits and targets are shaped (outputs, samples), after any leading axes.
    """

    name: ClassVar[str]  # A source of data asks for a task by this name.
    metrics: ClassVar[tuple[str, ...]] = ()  # These are measured besides the loss.
    main_metric: ClassVar[str] = "loss"  # It stands for a run's result where there is room for one number.
    standardizes_targets: ClassVar[bool] = False

    data: Dataset
    output: str  # This is the setting network.output.

    def __init_subclass__(cls) -> None:
        TASKS.setdefault(cls.name, cls)

    @classmethod
    def output_count(cls, samples: Samples) -> int:
        """The number of neurons in the last layer."""
        raise NotImplementedError

    @classmethod
    def required_settings(cls, samples: Samples, output: str) -> dict[str, str]:
        """The settings that must change when a network with this output is given these samples."""
        return {"network.output": "auto", "training.loss": "auto"}

    def targets(self, split: Split) -> Array:
        """What the outputs should be for these points."""
        raise NotImplementedError

    def loss_function(self, loss: str) -> Loss:
        """The output function and its loss, under the setting training.loss."""
        raise NotImplementedError

    def measure(self, logits: Floats, split: Split) -> dict[str, Floats]:
        """Each of `metrics`, with one value for each of the logits' leading indices."""
        return {}

    def predictions(self, logits: Floats) -> Array:
        """One prediction for each sample, in the terms of the data."""
        raise NotImplementedError

    def probabilities(self, loss_function: Loss, logits: Floats) -> Floats:
        """A row for each sample, with the probability of each class."""
        raise InputError(f"A {self.name} has no class probabilities. Use predict.")

    def in_own_units(self, outputs: Floats) -> Floats:
        """The outputs on the scale of the data."""
        return outputs

    def observed(self, targets: Floats) -> Floats:
        """The targets as a row of numbers for each sample, which simple methods can be fitted to as well."""
        return targets.T.astype(float)

    def expected(self, loss_function: Loss, logits: Floats) -> Floats:
        """The network's estimate of what `observed` gives."""
        return loss_function.output(logits).T


def task_for(source: Source, samples: Samples) -> type[Task]:
    return TASKS[source.task_name(samples)]
