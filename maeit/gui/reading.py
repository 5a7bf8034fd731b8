"""From the picture of a display to its page."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from maeit import boxes
from maeit.arrays import Array, Image, Quad
from maeit.geometry import bounds, size_of
from maeit.gui.dialogs import with_true_dialog
from maeit.gui.difference import difference
from maeit.gui.lines import Reader, least_certainty, read_lines
from maeit.gui.page import Page
from maeit.gui.parts import SCREEN_PX, Part, find_parts
from maeit.gui.tree import build_tree
from maeit.gui.wording import WELL_READ
from maeit.parallel import ahead
from maeit.text.crops import read_crop
from maeit.text.detection import find_lines
from maeit.text.recognition import Reading, cut_line, read_line
from maeit.text.tidying import tidied

_TEXT_SCREEN_PX = 576  # as `SCREEN_PX`, for the text detector
_LEAST_LINE_PX = 14  # a screen whose lines are lower than this in the element network is shown to it larger
_MOST_ZOOM = 2.0
_PAGE_PX = (400, 1300)  # the side of a square with the area of a page
_GUESS = 0.65  # a reading with less confidence is no better than none
_LEAST_SEEN = 0.6
_LINES_REMEMBERED = 600


def fitted(image: Image) -> Image:
    """At a size that shows the smallest print, and is no larger."""
    size = reading_size(size_of(image))
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA if size[0] < image.shape[1] else cv2.INTER_CUBIC)


def reading_size(size: tuple[float, float]) -> Array:
    side = np.sqrt(np.prod(size))
    return np.round(np.multiply(size, np.clip(side, *_PAGE_PX) / side)).clip(8, 8 * _PAGE_PX[1]).astype(int)


@dataclass(frozen=True)
class _Survey:
    """What the two detectors found on a picture."""

    image: Image
    seen: Array | None
    quads: list[Quad]
    parts: list[Part]

    def page(self, read: Reader) -> Page:
        lines = read_lines(self.image, self.quads, self.parts, read)
        return Page(self.image, build_tree(self.parts, lines, size_of(self.image)), self.seen)

    def covers(self, image: Image, seen: Array | None) -> bool:
        """Whether that picture shows the same, and no more."""
        more = (
            self.seen is not None
            and seen is not None
            and seen.shape == self.seen.shape
            and (seen & ~self.seen).mean() > 0.003
        )
        return (
            image.shape == self.image.shape and not more and not difference(image, self.image, seen, closely=True).any()
        )


def read_page(image: Image, seen: Array | None = None) -> Page:
    """`seen` is true in the pixels that are known."""
    return _survey(image, seen).page(_read_line)


def read_pages(pictures: Iterable[tuple[Image, Array]]) -> Iterator[Page]:
    """For the screens of a recording, each with its known pixels. One that shows nothing new gives the last page again.

    A doubtful line gets no second look here, as in a small, blurred video most lines are. See `with_closer_look`.
    """

    def surveys() -> Iterator[_Survey | None]:
        last = None
        for image, seen in pictures:
            yield None if last and last.covers(image, seen) else (last := _survey(image, seen))

    read, page = _Remembering(_read_once), None
    for survey in ahead(surveys()):
        page = survey.page(read) if survey else page
        assert page is not None
        yield page


class PageReader:
    """Reads one display again and again. What has not changed is not read twice."""

    def __init__(self) -> None:
        self._read = _Remembering(_read_line)
        self._last: tuple[_Survey, Page] | None = None

    def read(self, image: Image) -> Page:
        if self._last is None or not self._last[0].covers(image, None):
            survey = _survey(image, None)
            self._last = survey, survey.page(self._read)
        page = self._last[1]
        return page if np.array_equal(image, page.image) else Page(image, page.elements)


class _Remembering:
    def __init__(self, read: Reader) -> None:
        self._read = read
        self._lines: deque[tuple[Array, Image, Reading]] = deque(maxlen=_LINES_REMEMBERED)

    def __call__(self, image: Image, quad: Quad) -> Reading:
        box = bounds(quad)
        places = np.reshape([place for place, _, _ in self._lines], (-1, 4))
        for i in np.flatnonzero(np.abs(places - box).max(1) < 0.3 * boxes.size(box)[1])[::-1]:
            place, picture, reading = self._lines[i]
            if _same_line(boxes.crop(image, place), picture):
                return reading
        self._lines.append((box, boxes.crop(image, box).copy(), self._read(image, quad)))
        return self._lines[-1][2]


def _same_line(a: Image, b: Image) -> bool:
    """Strict enough to tell one digit from another."""
    if a.shape != b.shape:
        return False
    first, second = (np.float32(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)) for picture in (a, b))
    error = cv2.GaussianBlur(first - first.mean() - second + second.mean(), (0, 0), max(len(a) / 25, 0.8))
    return bool(np.abs(error).max() < 0.11 * np.ptp(second))


def _read_once(image: Image, quad: Quad) -> Reading:
    return tidied(read_line(line := cut_line(image, quad)), line)


def with_closer_look(page: Page, index: int) -> Page:
    """The page with that leaf's text read again more closely, if it is in doubt."""
    element = page.elements[index]
    lettered = element.text or (element.kind == "text" and element.role is None)
    if not lettered or "\n" in (element.text or "") or (element.confidence or 0) >= WELL_READ:
        return page
    crop = boxes.crop(page.image, page.extent * (element.label_box or element.box))
    reading = read_crop(crop, upright=True)
    if reading.confidence < _GUESS or least_certainty(reading) <= (element.confidence or 0):
        return page
    return page.with_element(index, text=reading.text, confidence=round(least_certainty(reading), 2))


def _read_line(image: Image, quad: Quad) -> Reading:
    return read_crop(cut_line(image, quad), upright=True)


def _survey(image: Image, seen: Array | None) -> _Survey:
    side_px = float(np.sqrt(np.prod(size_of(image))))
    quads = find_lines(image, _TEXT_SCREEN_PX / side_px)
    zoom = 1.0
    if len(quads) > 2:
        line_px = np.median([boxes.size(bounds(quad))[1] for quad in quads]) * SCREEN_PX / side_px
        zoom = float(np.clip(_LEAST_LINE_PX / line_px, 1, _MOST_ZOOM))
    if zoom > 1.15:
        quads = find_lines(image, zoom * _TEXT_SCREEN_PX / side_px)
    parts = with_true_dialog(image, find_parts(image, zoom * SCREEN_PX))
    if seen is not None:
        parts = [part for part in parts if boxes.crop(seen, part.box).mean() > _LEAST_SEEN]
    return _Survey(image, seen, quads, parts)
