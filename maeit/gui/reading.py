"""From the picture of a display to its page."""

from collections import deque

import cv2
import numpy as np

from maeit import boxes
from maeit.arrays import Array, Image, Quad
from maeit.geometry import bounds, size_of
from maeit.gui.difference import difference
from maeit.gui.lines import Reader, read_lines
from maeit.gui.page import Page
from maeit.gui.parts import SCREEN_PX, find_parts
from maeit.gui.tree import build_tree
from maeit.text.crops import read_crop
from maeit.text.detection import find_lines
from maeit.text.recognition import Reading, cut_line

_TEXT_SCREEN_PX = 576  # as `SCREEN_PX`, for the text detector
_LEAST_LINE_PX = 14  # a screen whose lines are lower than this in the element network is shown to it larger
_MOST_ZOOM = 2.0
_PAGE_PX = (400, 1300)  # the side of a square with the area of a page
_LEAST_SEEN = 0.6
_LINES_REMEMBERED = 600


def fitted(image: Image) -> Image:
    """At a size that shows the smallest print, and is no larger."""
    size = reading_size(size_of(image))
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA if size[0] < image.shape[1] else cv2.INTER_CUBIC)


def reading_size(size: tuple[float, float]) -> Array:
    side = np.sqrt(np.prod(size))
    return np.round(np.multiply(size, np.clip(side, *_PAGE_PX) / side)).clip(8, 8 * _PAGE_PX[1]).astype(int)


class PageReader:
    """Reads one display again and again. What has not changed is not read twice."""

    def __init__(self) -> None:
        self._last: Page | None = None
        self._lines: deque[tuple[Array, Image, Reading]] = deque(maxlen=_LINES_REMEMBERED)

    def read(self, image: Image, seen: Array | None = None) -> Page:
        last = self._last
        alike = last and last.image.shape == image.shape and (seen is None or (seen & ~last.known).mean() < 0.003)
        if not (last and alike and not difference(image, last.image, seen).any()):
            self._last = last = read_page(image, seen, self._read_line)
        return last

    def _read_line(self, image: Image, quad: Quad) -> Reading:
        box = bounds(quad)
        places = np.reshape([place for place, _, _ in self._lines], (-1, 4))
        for i in np.flatnonzero(np.abs(places - box).max(1) < 0.3 * boxes.size(box)[1])[::-1]:
            place, picture, reading = self._lines[i]
            if _same_line(boxes.crop(image, place), picture):
                return reading
        self._lines.append((box, boxes.crop(image, box).copy(), _read_line(image, quad)))
        return self._lines[-1][2]


def _same_line(a: Image, b: Image) -> bool:
    """Strict enough to tell one digit from another."""
    if a.shape != b.shape:
        return False
    first, second = (np.float32(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)) for picture in (a, b))
    error = cv2.GaussianBlur(first - first.mean() - second + second.mean(), (0, 0), max(len(a) / 25, 0.8))
    return bool(np.abs(error).max() < 0.11 * np.ptp(second))


def _read_line(image: Image, quad: Quad) -> Reading:
    return read_crop(cut_line(image, quad), upright=True)


def read_page(image: Image, seen: Array | None = None, read: Reader = _read_line) -> Page:
    """`seen` is true in the pixels that are known."""
    side_px = float(np.sqrt(np.prod(size_of(image))))
    quads = find_lines(image, _TEXT_SCREEN_PX / side_px)
    zoom = 1.0
    if len(quads) > 2:
        line_px = np.median([boxes.size(bounds(quad))[1] for quad in quads]) * SCREEN_PX / side_px
        zoom = float(np.clip(_LEAST_LINE_PX / line_px, 1, _MOST_ZOOM))
    if zoom > 1.15:
        quads = find_lines(image, zoom * _TEXT_SCREEN_PX / side_px)
    parts = find_parts(image, zoom * SCREEN_PX)
    if seen is not None:
        parts = [part for part in parts if boxes.crop(seen, part.box).mean() > _LEAST_SEEN]
    lines = read_lines(image, quads, parts, read)
    return Page(image, build_tree(parts, lines, size_of(image)), seen)
