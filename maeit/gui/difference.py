"""Where two pictures of one display differ in content, and not just in exposure, noise or a slip of a pixel."""

import cv2
import numpy as np
from numpy.typing import ArrayLike

from maeit import boxes
from maeit.arrays import Array, Image
from maeit.geometry import size_of

STATUS_BAR = 0.045  # the share of the height in which a clock ticks and signal bars come and go
_SIDE_PX = (200, 400)  # of a square with the area at which pictures are compared
_LEVELS = 20
_SHADE = (0.78, 1.28)
_AROUND = np.ones((3, 3), np.uint8)


def difference(a: Image, b: Image, seen: Array | None = None, closely: bool = False) -> Array:
    """A small map, true where they differ. `seen` marks the pixels of `a` to compare.

    Comparing `closely` takes in the smallest print, and the status bar.
    """
    size = np.array(size_of(a))
    size = np.maximum(np.round(size * _SIDE_PX[closely] / np.sqrt(size.prod())), 1).astype(int)
    first, second = (cv2.resize(image, size, interpolation=cv2.INTER_AREA).astype(np.float32) for image in (a, b))
    gain = np.median((first[::4, ::4] + 20) / (second[::4, ::4] + 20), (0, 1)).clip(0.85, 1.18)
    known = (
        np.ones(size[::-1], bool)
        if seen is None
        else cv2.resize(np.uint8(seen), size, interpolation=cv2.INTER_NEAREST) > 0
    )
    second = relit(second * gain, first, known)
    beyond = [
        np.maximum(x - cv2.dilate(y, _AROUND), cv2.erode(y, _AROUND) - x) for x, y in ((first, second), (second, first))
    ]
    differs = np.maximum(*beyond).max(2) > _LEVELS
    differs &= cv2.erode(np.uint8(known), _AROUND, iterations=3) > 0
    top = 0 if closely else round(STATUS_BAR * len(differs))
    differs[: max(top, 2)] = differs[-2:] = differs[:, :2] = differs[:, -2:] = False
    return differs


def part_of(changed: Array, box: ArrayLike) -> Array:
    """The cells of a `difference` under a box in shares."""
    return boxes.crop(changed, np.multiply(box, np.tile(changed.shape[::-1], 2)))


def redrawn(box: ArrayLike, changed: Array) -> bool:
    """Whether a box, in shares, lies where a `difference` is."""
    return bool(part_of(changed, box).mean() > 0.05)


def relit(picture: Array, like: Array, known: Array) -> Array:
    """The picture in the other's light, as far as a hand's soft shadow can change that."""
    reach = int(0.1 * np.sqrt(known.size)) | 1
    ours, theirs = (cv2.blur(np.float32(one.mean(2) * known), (reach, reach)) + 5 for one in (picture, like))
    return np.asarray(picture * (theirs / ours).clip(*_SHADE)[..., None], np.float32)
