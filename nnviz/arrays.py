"""Names for the array types, and a way to share an array safely."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Array = NDArray[Any]


def read_only(array: Array) -> Array:
    """A view that cannot be written through, for whatever leaves the code that made it."""
    view = array.view()
    view.flags.writeable = False
    return view
