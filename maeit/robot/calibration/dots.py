"""Finds paper dots that were laid on a dark surface."""

import cv2
import numpy as np

from maeit.arrays import Array, Image

_LEAST_CONTRAST = 50  # levels
_DIAMETER = (0.005, 0.12)  # of the picture's shorter side
_ROUND = 0.65  # the share of its enclosing circle that a dot fills, even when seen at a slant


def find_dots(empty: Image, image: Image) -> Array:
    """The centres, in pixels, of the round bright things that the first picture lacks."""
    before, now = (cv2.blur(cv2.cvtColor(one, cv2.COLOR_RGB2GRAY), (3, 3)).astype(np.float32) for one in (empty, image))
    gain = np.median((before[::8, ::8] + 1) / (now[::8, ::8] + 1))  # the exposure may have changed
    brighter = np.uint8(now * gain - before > _LEAST_CONTRAST)
    centres = []
    for outline in cv2.findContours(brighter, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]:
        radius, moments = cv2.minEnclosingCircle(outline)[1], cv2.moments(outline)
        if _DIAMETER[0] < 2 * radius / min(now.shape) < _DIAMETER[1] and moments["m00"] > _ROUND * np.pi * radius**2:
            centres.append((moments["m10"] / moments["m00"], moments["m01"] / moments["m00"]))
    return np.array(centres).reshape(-1, 2)
