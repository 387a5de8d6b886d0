"""Runs that take the same steps on different numbers train as one: their arrays gain a leading axis of runs.

A small network's step costs NumPy calls rather than arithmetic, and a stack shares the calls.
"""

from collections.abc import Hashable, Sequence
from functools import cached_property

import numpy as np

from nnviz.arrays import Array, Floats, Ints
from nnviz.nn.optimizers import Rate
from nnviz.training.checkpoint import Checkpoint

# Past these, a stack outgrows the processor's cache, or its copy of the data costs more than it saves.
MOST_BATCH_VALUES = 40_000
MOST_INPUT_VALUES = 200_000


class Stack:
    """Runs that train as one. One run alone has no leading axis, which makes its matrix products cheaper."""

    def __init__(self, starts: Sequence[Checkpoint]) -> None:
        self.problems, self.starts, self.alone = [start.problem for start in starts], starts, len(starts) == 1
        self.problem, self.start = starts[0].problem, starts[0]  # for what all have in common

    def joined(self, arrays: Sequence[Array], axis: int = 0) -> Array:
        return arrays[0] if self.alone else np.stack(arrays, axis)

    def each(self, array: Array, axis: int = 0) -> Array:
        """A view whose first index is the run."""
        return array[None] if self.alone else np.moveaxis(array, axis, 0)

    def numbers(self, values: Sequence[float]) -> Rate:
        """One number per run, shaped to multiply the parameters."""
        return values[0] if self.alone or len(set(values)) == 1 else np.array(values)[:, None]

    @cached_property
    def inputs(self) -> Floats:
        return self.joined([problem.data.train.inputs for problem in self.problems])

    @cached_property
    def targets(self) -> Floats:
        return self.joined([problem.train_targets for problem in self.problems])

    def rows(self, orders: Sequence[Ints]) -> Ints:
        """Each run's own row numbers, as rows of all the runs' points end to end."""
        if self.alone:
            return orders[0]
        return np.array(orders) + len(self.problem.data.train) * np.arange(len(orders))[:, None]

    @cached_property
    def _all_targets(self) -> Floats:
        return self.targets if self.alone else np.hstack(list(self.targets))

    def targets_at(self, rows: Ints) -> Floats:
        return self._all_targets.take(rows, 1).swapaxes(0, -2)


def stack_key(at: Checkpoint) -> Hashable:
    """Runs with the same key can be stacked. Seeds, data, weights, rates and penalties may differ."""
    problem, training, data = at.problem, at.training, at.problem.data
    sizes = ((name, len(split)) for name, split in data.splits.items())
    shape = (problem.network, problem.dtype, problem.loss_function(training), *sizes)
    rules = (training.optimizer, training.dropout, training.shuffle, training.l1_prunes, problem.batch_starts(training))
    return shape, rules, at.step, at.updates, at.epoch, at.seen, at.batch


def stack_room(at: Checkpoint) -> int:
    """How many such runs to stack. In 32 bits a rate would round differently than it does alone."""
    problem = at.problem
    if at.training.optimizer.second_order or problem.dtype != np.float64:
        return 1
    values = problem.batch_size(at.training) * sum(problem.network.widths) + problem.network.size
    return max(1, min(MOST_BATCH_VALUES // values, MOST_INPUT_VALUES // problem.data.train.inputs.size))
