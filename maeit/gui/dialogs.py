"""Dialogs, by the way that they dim the rest of the screen."""

import cv2
import numpy as np

from maeit import boxes
from maeit.arrays import Array, Image
from maeit.gui.parts import Part

_DIMMED = 0.86  # of a dialog's brightest: nothing round it is brighter than this
_SHARES = (0.04, 0.75)  # of the display that a dialog takes
_STEP = 4


def dims_the_rest(image: Image, box: Array, margin_px: float) -> bool:
    grey = image.max(2)
    inside = np.quantile(boxes.crop(grey, box)[::2, ::2], 0.99)
    boxes.crop(grey, boxes.padded(box, margin_px))[:] = 0
    height, width = grey.shape  # the system's bars are not dimmed, and a photo's rim may be bezel
    around = grey[height // 15 : height - height // 12 : 2, width // 30 : width - width // 30 : 2]
    return bool(np.quantile(around, 0.999) < _DIMMED * inside)


def with_true_dialog(image: Image, parts: list[Part]) -> list[Part]:
    """A bright panel on a dimmed page gives a dialog's edges better than the element network does."""
    grey = cv2.resize(image, None, fx=1 / _STEP, fy=1 / _STEP, interpolation=cv2.INTER_AREA).min(2)
    top = np.quantile(grey, 0.97)
    bright = cv2.morphologyEx(np.uint8(grey > 0.9 * top), cv2.MORPH_CLOSE, np.ones((5, 5)))
    extents = cv2.connectedComponentsWithStats(bright)[2][1:]
    if not len(extents):
        return parts
    x, y, width, height, count = extents[extents[:, 4].argmax()]
    box = _STEP * np.array([x, y, x + width, y + height], float)
    shaped = count > 0.75 * width * height and _SHARES[0] < width * height / grey.size < _SHARES[1]
    worded = [boxes.within(part.box, box) > 0.5 for part in parts if part.kind == "text"]
    paper = np.median(grey) > 0.25 * top  # a white picture on black is no dialog
    if shaped and paper and sum(worded) > 1 and width > 0.4 * grey.shape[1] and dims_the_rest(image, box, 2 * _STEP):
        return [*(part for part in parts if part.kind != "dialog"), Part("dialog", box, 1.0)]
    return parts
