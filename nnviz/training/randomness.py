"""Random numbers that depend only on (seed, purpose, index), so that any moment can be replayed."""

from enum import IntEnum

import numpy as np


class Purpose(IntEnum):
    """What random numbers are for. Each purpose has its own stream, so that none disturbs another."""

    DATA = 0
    SPLIT = 1
    WEIGHTS = 2
    ORDER = 3
    DROPOUT = 4


class Stream:
    """A source of random numbers for one seed and purpose. Its counter jumps anywhere, far faster than reseeding."""

    def __init__(self, seed: int, purpose: Purpose) -> None:
        self._bits = np.random.Philox(key=np.array([seed, purpose], np.uint64))
        self._start = self._bits.state
        self._generator = np.random.Generator(self._bits)

    def at(self, index: int = 0) -> np.random.Generator:
        """The generator for one layer, epoch or step. It serves until the next call."""
        self._start["state"]["counter"][3] = index
        self._bits.state = self._start
        return self._generator
