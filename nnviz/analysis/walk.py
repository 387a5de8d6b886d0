"""A place on the Backprop page, which a lesson can name too."""

from dataclasses import dataclass

from nnviz.analysis.edges import Parameter
from nnviz.analysis.fields import Neuron

FIRST_WEIGHT = Parameter(Neuron(1, 0), 0)


@dataclass(frozen=True)
class Walk:
    """Where the user is in the walk through a step. What no longer fits is taken as the nearest that does."""

    stage: int = 0
    batch: bool = True  # the run's next batch, or else `row` alone
    row: int = 0  # the training point followed, if it is in the batch
    neuron: int = 0  # written out, in a layer too large to write out whole
    parameter: Parameter = FIRST_WEIGHT
