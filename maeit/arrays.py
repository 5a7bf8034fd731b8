"""The kinds of array that pass between stages."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Image: TypeAlias = NDArray[Any]
"""Height x width x 3, RGB, uint8."""
Quad: TypeAlias = NDArray[Any]
"""4 x 2 corners, clockwise as seen."""


def runs(flags: Array) -> Array:
    """The start and the stop of each stretch of true values."""
    return np.flatnonzero(np.diff(np.pad(flags, 1))).reshape(-1, 2)
