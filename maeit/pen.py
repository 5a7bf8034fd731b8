"""Smooth-edged drawing on a plane seen in perspective."""

import cv2
import numpy as np
from numpy.typing import ArrayLike

from maeit.arrays import Array
from maeit.geometry import heading, project

_SUBPIXEL_BITS = 4


def rounded(box: ArrayLike, radius: float) -> Array:
    """The outline of a box with rounded corners."""
    x0, y0, x1, y1 = np.asarray(box, float)
    r = min(radius, (x1 - x0) / 2, (y1 - y0) / 2)
    centres = np.array([[x1 - r, y1 - r], [x0 + r, y1 - r], [x0 + r, y0 + r], [x1 - r, y0 + r]])
    return (centres[:, None] + r * heading((np.arange(4)[:, None] + np.linspace(0, 1, 8)) * np.pi / 2)).reshape(-1, 2)


def disc(centre: ArrayLike, radius: float) -> Array:
    return np.asarray(centre) + radius * heading(np.linspace(0, 2 * np.pi, 24, endpoint=False))


class Pen:
    def __init__(self, canvas: Array, to_canvas: Array | None = None) -> None:
        self._canvas, self._to_canvas = canvas, np.eye(3) if to_canvas is None else to_canvas

    def fill(self, outline: Array, colour: ArrayLike) -> None:
        cv2.fillPoly(self._canvas, [self._fixed(outline)], self._ink(colour), cv2.LINE_AA, _SUBPIXEL_BITS)

    def line(self, points: Array, colour: ArrayLike, width_px: float = 1, closed: bool = False) -> None:
        ink, width = self._ink(colour), max(1, round(width_px))
        cv2.polylines(self._canvas, [self._fixed(points)], closed, ink, width, cv2.LINE_AA, _SUBPIXEL_BITS)

    def _fixed(self, points: Array) -> Array:
        return (project(self._to_canvas, points).clip(-1e4, 1e4) * 2**_SUBPIXEL_BITS).round().astype(np.int32)

    @staticmethod
    def _ink(colour: ArrayLike) -> list[float]:
        return [*np.broadcast_to(np.clip(colour, 0, 255), 3).astype(float), 255.0]
