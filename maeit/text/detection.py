"""Finds the lines of text in a picture."""

import cv2
import numpy as np

from maeit import engine
from maeit.arrays import Image, Quad
from maeit.geometry import size_of, turns_between
from maeit.scene.layout import SIZE_STEP
from maeit.text.networks import DETECTION, rapidocr_network

_INK, _LINE = 0.25, 0.5  # the least belief in a pixel, and in a whole line on average
_UNSHRINK = 1.5  # the network marks only a line's core; this many times its area over its perimeter is added
_UPRIGHT = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])


def find_lines(image: Image, scale: float) -> list[Quad]:
    """A rectangle round each line, from its top left. The picture is looked at resized by `scale`."""
    size = np.array(size_of(image))
    fitted = np.maximum(np.round(size * scale / SIZE_STEP), 1).astype(int) * SIZE_STEP
    small = cv2.resize(image, fitted, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)
    blob = cv2.dnn.blobFromImage(small, 1 / 127.5, mean=(127.5,) * 3, swapRB=True)[0]
    belief = engine.run(rapidocr_network(DETECTION), blob)[0]
    count, marks, extents, _ = cv2.connectedComponentsWithStats(np.uint8(belief > _INK))
    quads = []
    for mark, (x, y, width, height, _) in zip(range(1, count), extents[1:], strict=True):
        window = np.s_[y : y + height, x : x + width]
        own = marks[window] == mark
        if min(width, height) >= 3 and belief[window][own].mean() > _LINE:
            (cx, cy), (w, h), angle = cv2.minAreaRect(cv2.findNonZero(np.uint8(own)))
            margin = _UNSHRINK * (w + 1) * (h + 1) / (w + h + 2)
            quad = cv2.boxPoints(((x + cx + 0.5, y + cy + 0.5), (w + margin, h + margin), angle)) * size / fitted
            along = (quad - quad.mean(0)) / np.maximum(np.ptp(quad, axis=0), 1)
            quads.append(np.roll(quad, -turns_between(along, _UPRIGHT), 0))
    return quads
