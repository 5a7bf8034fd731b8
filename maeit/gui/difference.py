"""Where two pictures of one display differ in content, and not just in exposure, noise or a slip of a pixel."""

import cv2
import numpy as np

from maeit.arrays import Array, Image
from maeit.geometry import size_of

STATUS_BAR = 0.045  # the share of the height in which a clock ticks and signal bars come and go
_SIDE_PX = 200  # of a square with the area at which pictures are compared
_LEVELS = 20
_AROUND = np.ones((3, 3), np.uint8)


def difference(a: Image, b: Image, seen: Array | None = None) -> Array:
    """A small map, true where they differ. `seen` marks the pixels of `a` to compare."""
    size = np.array(size_of(a))
    size = np.maximum(np.round(size * _SIDE_PX / np.sqrt(size.prod())), 1).astype(int)
    first, second = (cv2.resize(image, size, interpolation=cv2.INTER_AREA).astype(np.float32) for image in (a, b))
    gain = np.median((first[::4, ::4] + 20) / (second[::4, ::4] + 20), (0, 1)).clip(0.85, 1.18)
    second *= gain.astype(np.float32)
    beyond = [
        np.maximum(x - cv2.dilate(y, _AROUND), cv2.erode(y, _AROUND) - x) for x, y in ((first, second), (second, first))
    ]
    differs = np.maximum(*beyond).max(2) > _LEVELS
    if seen is not None:
        differs &= (
            cv2.erode(cv2.resize(np.uint8(seen), size, interpolation=cv2.INTER_NEAREST), _AROUND, iterations=3) > 0
        )
    differs[: round(STATUS_BAR * len(differs))] = differs[-2:] = differs[:, :2] = differs[:, -2:] = False
    return differs
