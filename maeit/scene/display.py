"""The four corners of a display, and which way up its content is."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import ArrayLike

from maeit import engine
from maeit.arrays import Array, Image, Quad
from maeit.geometry import diagonal, grown, homography, project, rectangle, scaling, sides, turns_between, warp
from maeit.odds import log_softmax, sigmoid, softmax
from maeit.scene import layout
from maeit.scene.detector import LIKELY_DEVICE, detect
from maeit.scene.layout import DISPLAY_PX, STRIDE

PRESENT = 0.5
"""The least belief at which a display counts as seen."""
_SURELY_PRESENT, _CRISP_SPREAD = 0.97, 0.04
_TURN_PRIOR = np.log([0.74, 0.12, 0.02, 0.12])  # of content turned clockwise in the frame by 0 to 3 quarters
_CONTENT_UP = np.array([[0, -1], [1, 0], [0, 1], [-1, 0]])  # for each choice of top left
_VOTE_WEIGHT, _FROM_ABOVE_PENALTY = 1.3, 2.5
_LEAST_SIDE_PX = 12
_CELLS = np.arange(DISPLAY_PX // STRIDE) * STRIDE + (STRIDE - 1) / 2
_CROP = rectangle(0, 0, DISPLAY_PX, DISPLAY_PX)


@dataclass(frozen=True)
class Fix:
    """One look at a display. The corners keep the order of the guess that they came from."""

    corners: Quad
    present: float
    spread: Array  # how unsure each corner is, as a share of the display's side
    top_left: Array  # for each corner, the log-probability that it is the content's top left

    @property
    def crisp(self) -> bool:
        """Doors, posters and paper get corners too, but vague ones."""
        return self.present > _SURELY_PRESENT and bool(np.median(self.spread) < _CRISP_SPREAD)


def find_display(image: Image) -> Quad | None:
    """The corners of the main display in a photo, from its content's top left."""
    shrink = min(1, 1200 / max(image.shape))
    small = cv2.resize(image, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA) if shrink < 1 else image
    for side_px in (layout.DETECTOR_PX, 192, 576):
        boxes = [box for box in detect(small, side_px=side_px).devices[:3] if box.score > LIKELY_DEVICE]
        fixes = [fix for box in boxes if (fix := fix_in_box(small, 1, box.corners)) and fix.crisp]
        if fixes:
            main = max(fixes, key=lambda fix: fix.present * diagonal(fix.corners))
            looks = [look for turns in range(4) if (look := refine(small, 1, main.corners, turns))] or [main]
            corners = np.median([look.corners for look in looks], 0)
            return np.roll(corners, -top_left_odds(corners, [look.top_left for look in looks]).argmax(), 0) / shrink
    return None


def top_left_odds(corners: Quad, votes: list[Array], towards_arm: ArrayLike = (0, 0)) -> Array:
    """For each corner, the probability that it is the content's top left.

    Beside the network's votes: cameras are mostly held upright, and people seldom reach in over a display's top.
    `towards_arm` is the fingers' mean direction, with x from the first corner to the second.
    """
    centre = corners.mean(0)
    as_framed = turns_between(corners, rectangle(*centre - 1, *centre + 1))
    from_above = (_CONTENT_UP @ np.asarray(towards_arm)).clip(0)
    prior = np.roll(_TURN_PRIOR, as_framed) - _FROM_ABOVE_PENALTY * from_above
    return softmax(_VOTE_WEIGHT * np.mean(votes, 0) + prior)


def fix_in_box(image: Image, scale: float, box: Quad) -> Fix | None:
    """From a detector's box to corners, by way of the display's outline."""
    maps, to_frame = _look(image, scale, box)
    outlines, _ = cv2.findContours(np.uint8(maps[layout.DISPLAY_MASK] > 0), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    if not outlines:
        return None
    outline = project(to_frame, _CELLS[max(outlines, key=cv2.contourArea)[:, 0]])
    corners = cv2.boxPoints(cv2.minAreaRect(np.float32(outline))).astype(float)
    corners = corners[np.argsort(np.arctan2(*(corners - corners.mean(0)).T[::-1]))]
    fix = refine(image, scale, corners) if _plausible(corners) else None
    fix = fix and refine(image, scale, fix.corners)
    return fix if fix and fix.present > PRESENT else None


def refine(image: Image, scale: float, guess: Quad, turns: int = 0) -> Fix | None:
    """Looks again near a guess. Showing the network the display turned gives an independent opinion."""
    maps, to_frame = _look(image, scale, np.roll(guess, turns, 0))
    beliefs = softmax(maps[layout.DISPLAY_CORNERS], axis=(1, 2))
    along = np.stack([beliefs.sum(1), beliefs.sum(2)], 1)
    places = along @ _CELLS
    spread = np.sqrt((along @ _CELLS**2 - places**2).sum(1).clip(1)) / DISPLAY_PX * (1 + 2 * layout.DISPLAY_MARGIN)
    corners = np.roll(project(to_frame, places), -turns, 0)
    inside = sigmoid(maps[layout.DISPLAY_MASK])
    votes = log_softmax((maps[layout.DISPLAY_TURNS] * inside).sum((1, 2)) / (inside.sum() + 1))
    present = float(sigmoid(maps[layout.DISPLAY_PRESENT].mean()))
    return Fix(corners, present, np.roll(spread, -turns), np.roll(votes, -turns)) if _plausible(corners) else None


def _look(image: Image, scale: float, guess: Quad) -> tuple[Array, Array]:
    """The network's maps round the guess, and the homography from their pixels to the frame's."""
    around = grown(guess, layout.DISPLAY_MARGIN)
    if (shrink := 1.3 * DISPLAY_PX / (max(sides(around)) * scale)) < 0.8:
        image, scale = cv2.resize(image, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA), scale * shrink
    crop = warp(image, homography(project(scaling(scale), around), _CROP), (DISPLAY_PX, DISPLAY_PX))
    return engine.run("display", crop), homography(_CROP, around)


def _plausible(corners: Quad) -> bool:
    """Convex, clockwise, and not so skewed or thin that no camera would see a display so."""
    edges = np.roll(corners, -1, 0) - corners
    lengths, following = np.linalg.norm(edges, axis=1), np.roll(edges, -1, 0)
    turning = edges[:, 0] * following[:, 1] - edges[:, 1] * following[:, 0]
    square_enough = (turning > 0.5 * lengths * np.roll(lengths, -1)).all()
    return bool(
        square_enough
        and lengths.min() > max(_LEAST_SIDE_PX, lengths.max() / 8)
        and (lengths < 2 * np.roll(lengths, 2)).all()
    )
