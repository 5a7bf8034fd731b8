"""Finds the display in each picture from a fixed camera, and holds its corners steady while the device lies still."""

import cv2
import numpy as np

from maeit.arrays import Array, Image, Quad
from maeit.errors import RigError
from maeit.geometry import diagonal, homography, rectangle, sides, turns_between, warp
from maeit.robot.edges import Outline, completed, snap
from maeit.scene.display import find_display, refine

_SAME_PX, _NEAR_PX = 1.0, 4
_VAGUE = 0.03  # of the diagonal: corners without edges to hold them wander this far
_SAME_SIZE = 0.02
_RIM_PX, _RIM_GAP_PX, _RIM_VIEW_PX = 40, 5, 400  # in a view of the display with this mean side
_RIM_CHANGE, _RIM_CHANGED_SHARE = 14.0, 0.004  # levels, and the share of the rim that may change by them
_RIM_DETAIL = 8.0  # levels of spread across a side, without which a rim cannot show a move


class Sight:
    """`expected` is where the display was at calibration. It settles which way is up; else the first look does.

    With `to_mm`, the homography to the glass, those corners are exact, and also give the display's size.
    """

    def __init__(self, expected: Quad | None = None, to_mm: Array | None = None) -> None:
        self._expected, self._to_mm = expected, to_mm
        self._last = None if expected is None else Outline(expected)
        self._rim: list[Array] | None = None
        self._size = (0, 0)

    def find(self, image: Image) -> Quad:
        """The corners, from the top left."""
        outline = self._outline(image)
        if outline is None:
            raise RigError("The camera sees no display. Check that it is switched on, wholly in view and uncovered.")
        if outline is not self._last or not self._rim:  # an old rim also shows a slow creep
            self._last, self._rim = outline, _rim(image, outline.corners)
        return outline.corners

    def straighten(self, image: Image, corners: Quad, aspect: float) -> Image:
        """The display alone, with as many pixels as the camera has of it. A nudge does not change their number."""
        size = np.sqrt(np.prod(sides(corners)) * aspect ** np.array([1, -1]))
        if (np.abs(size - self._size) > _SAME_SIZE * size).any():
            self._size = round(size[0]), round(size[1])
        return warp(image, homography(corners, rectangle(0, 0, *self._size) - 0.5), self._size, cv2.BORDER_REPLICATE)

    def _outline(self, image: Image) -> Outline | None:
        last = self._last
        if last is None:
            return self._search(image)
        here = snap(image, last.corners, _NEAR_PX)
        if last.exact and here.exact and _apart(here, last) < _SAME_PX:
            return last
        # What surrounds the display shows whether the device moved, whatever the display shows.
        unmoved = self._rim is not None and _alike(self._rim, _rim(image, last.corners))
        if unmoved and self._rim and sum(side.mean(1).std() > _RIM_DETAIL for side in self._rim) > 2:
            return better if not last.exact and (better := self._snap(image, last.corners)).exact else last
        found = self._search(image)
        if unmoved and (found is None or (not found.exact and _apart(found, last) < _VAGUE * diagonal(last.corners))):
            return last
        return found

    def _search(self, image: Image) -> Outline | None:
        corners = find_display(image)
        if self._last is not None:
            if corners is None and (fix := refine(image, 1, self._last.corners)) and fix.crisp:
                corners = fix.corners
            if corners is not None:
                about = self._last.corners - self._last.corners.mean(0) + corners.mean(0)
                corners = np.roll(corners, -turns_between(corners, about), 0)
        return None if corners is None else self._snap(image, corners)

    def _snap(self, image: Image, guess: Quad) -> Outline:
        outline = snap(image, guess)
        if self._expected is None or self._to_mm is None:
            return outline
        return completed(outline, guess, self._expected, self._to_mm)


def _apart(a: Outline, b: Outline) -> float:
    return float(np.linalg.norm(a.corners - b.corners, axis=1).max())


def _rim(image: Image, corners: Quad) -> list[Array]:
    """The strip outside each side, with its rows running along that side."""
    size = np.array(sides(corners))
    width, height = np.round(size * _RIM_VIEW_PX / np.sqrt(size.prod())).astype(int)
    to_view = homography(corners, rectangle(0, 0, width, height) + _RIM_PX)
    view = warp(image, to_view, (width + 2 * _RIM_PX, height + 2 * _RIM_PX), cv2.BORDER_REPLICATE)
    grey = cv2.GaussianBlur(cv2.cvtColor(view, cv2.COLOR_RGB2GRAY), (3, 3), 0).astype(np.float32)
    return [np.rot90(grey, turns)[: _RIM_PX - _RIM_GAP_PX, _RIM_PX:-_RIM_PX] for turns in range(4)]


def _alike(before: list[Array], now: list[Array]) -> bool:
    """The camera's exposure follows the display's brightness, so a gain is allowed for."""
    old, new = (np.concatenate([side.ravel() for side in rim]) for rim in (before, now))
    gain = np.clip(np.median((old + 1) / (new + 1)), 1 / 3, 3)
    return bool((np.abs(new * gain - old) > _RIM_CHANGE).mean() < _RIM_CHANGED_SHARE)
