"""Names for the kinds of array that pass between stages."""

from typing import Any, TypeAlias

from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Image: TypeAlias = NDArray[Any]
"""Height x width x 3, RGB, uint8."""
Quad: TypeAlias = NDArray[Any]
"""4 x 2 corners, clockwise as seen."""
