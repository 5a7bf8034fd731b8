"""The rectified picture of a display and its surroundings, which stays put when the camera or the device moves."""

from functools import cached_property

import cv2
import numpy as np

from maeit.arrays import Array, Image, Quad
from maeit.geometry import project, rectangle, scaling, sides, similarity, size_of
from maeit.scene.alignment import AFFINE, SIMILARITY, strongest_edges
from maeit.scene.layout import SIZE_STEP, STRIDE, VIEW_DISPLAY_PX

_MARGIN_PX = 36
_RIM_PX = (4, 14)  # inside and outside the display's edge: this moves with the device, whatever the content does
_CONTENT_INTEREST = 0.3
_STEADY_PX = 0.06  # less motion than this is noise, and following it would drift


class ViewShape:
    def __init__(self, corners: Quad) -> None:
        display = np.array(sides(corners))
        display *= VIEW_DISPLAY_PX / np.sqrt(display.prod())
        size = np.round((display + 2 * _MARGIN_PX) / SIZE_STEP) * SIZE_STEP
        self.size = int(size[0]), int(size[1])
        self.corners = rectangle(*(size - display) / 2, *(size + display) / 2)
        self.inside = self._within(0, STRIDE)
        self.cells_inside = float(self.inside.sum())
        self.interest = {
            step: self._within(_RIM_PX[1], step) - (1 - _CONTENT_INTEREST) * self._within(-_RIM_PX[0], step)
            for step in (2, STRIDE)
        }

    def _within(self, grow_px: float, step: int) -> Array:
        x0, y0, x1, y1 = np.round(np.append(self.corners[0] - grow_px, self.corners[2] + grow_px) / step).astype(int)
        mask = np.zeros((self.size[1] // step, self.size[0] // step), np.float32)
        mask[y0:y1, x0:x1] = 1
        return mask


class View:
    """One rectified picture, and the smaller forms of it that are measured."""

    def __init__(self, image: Image) -> None:
        self.image = image

    @cached_property
    def grey(self) -> Array:
        """Leans to red, in which a finger has least noise and stands out from most screens."""
        return cv2.GaussianBlur(cv2.transform(self.image, np.array([[0.5, 0.4, 0.1]])).astype(np.float32), (5, 5), 0.9)

    @cached_property
    def levels(self) -> dict[int, Array]:
        half = _halved(self.grey)
        return {2: half, STRIDE: _halved(half)}

    @cached_property
    def cells(self) -> Array:
        """RGB at the hand network's stride."""
        return _halved(_halved(self.image)).astype(np.float32)


def _halved(picture: Array) -> Array:
    return cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


def device_motion(shape: ViewShape, before: View, now: View, clear: Array) -> Array | None:
    """How the device moved from one view to the next; None if it did not. `clear` marks the cells free of hands."""
    motion, still = np.eye(3), np.eye(3)
    for step, ways, count in ((STRIDE, SIMILARITY, 300), (2, AFFINE, 500)):
        grey = before.levels[step]
        edges = strongest_edges(grey, shape.interest[step] * cv2.resize(clear, size_of(grey)), count)
        if edges is None:
            return None
        unmoved = (
            np.abs(edges.misfit(now.levels[step], still)) < 0.6 + np.abs(edges.gradients).sum(1) * _STEADY_PX / step
        )
        if np.average(unmoved, weights=edges.weights) > 0.6:
            return None
        to_level = scaling(1 / step)
        found = edges.align(now.levels[step], to_level @ motion @ np.linalg.inv(to_level), ways)
        motion = np.linalg.inv(to_level) @ found @ to_level
    assert edges is not None
    travel = np.abs(project(motion, shape.corners) - shape.corners).max()
    better = edges.cost(now.levels[2], found) < 0.85 * edges.cost(now.levels[2], still)
    return motion if better and _STEADY_PX < travel < VIEW_DISPLAY_PX / 4 else None


def content_motion(shape: ViewShape, before: View, now: View, clear: Array) -> Array:
    """How the content moved: x and y in view pixels, growth on a log scale, and turn in radians."""
    seen = cv2.erode(shape.inside * clear, np.ones((5, 5)))  # the display's own edge is strong, and stays put
    earlier, later = (cv2.GaussianBlur(view.levels[STRIDE], (3, 3), 0.8) for view in (before, now))
    edges = strongest_edges(earlier, seen, 300)
    if edges is None:
        return np.zeros(4)
    shift, _ = cv2.phaseCorrelate(*((grey - np.average(grey, weights=seen)) * seen for grey in (earlier, later)))
    guess = min(np.eye(3), similarity(shift=shift), key=lambda guess: edges.cost(later, guess))
    found = edges.align(later, guess, SIMILARITY, rounds=6)
    if edges.cost(later, found) > 0.8 * edges.cost(later, np.eye(3)):
        return np.zeros(4)
    centre = shape.corners.mean(0) / STRIDE
    return np.array(
        [
            *(project(found, centre) - centre) * STRIDE,
            np.log(np.hypot(*found[:2, 0])),
            np.arctan2(found[1, 0], found[0, 0]),
        ]
    )
