"""What changes on a display, with the hand left out."""

import cv2
import numpy as np

from maeit.arrays import Array

_NOISE_LEVELS = 1.5
_EDGE_SLIP = 0.12  # of a cell: an edge that moves by less is shake or compression, not change
_AROUND = np.ones((3, 3), np.uint8)


def clear_of(mask: Array) -> Array:
    """1 in the cells that are surely not hand."""
    return (cv2.dilate(mask, _AROUND) < 0.25).astype(np.float32)


class ScreenMemory:
    """Each cell as it was last seen, so that a change under the hand shows when the hand moves on."""

    def __init__(self, inside: Array) -> None:
        self._inside = inside
        self._last = np.zeros((*inside.shape, 3), np.float32)
        self._known = np.zeros(inside.shape, np.float32)

    def change(self, cells: Array, clear: Array) -> Array:
        """By how many grey levels each cell of the display differs from its last sight, exposure aside."""
        compared = self._inside * clear * self._known
        if compared.any():
            sample = (cells[::2, ::2, 1] + 8) / (self._last[::2, ::2, 1] + 8)
            self._last *= np.median(np.append(sample[compared[::2, ::2] > 0], 1)).clip(0.95, 1.05)
        slack = cv2.morphologyEx(cells, cv2.MORPH_GRADIENT, _AROUND) * _EDGE_SLIP + _NOISE_LEVELS
        red, green, blue = cv2.split(cv2.absdiff(cells, self._last) - slack)
        cv2.copyTo(cells, np.uint8(clear), self._last)
        self._known = np.maximum(self._known, clear)
        return np.maximum(np.maximum(red, green), blue).clip(0, 255) * compared
