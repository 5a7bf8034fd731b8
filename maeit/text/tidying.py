"""Parts a display's values from their units, their icons and each other, where the network runs them together."""

import re
from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from maeit.arrays import Image
from maeit.text.recognition import COLUMN, Reading, fitted
from maeit.text.restoring import full_range, ink
from maeit.text.words import UNIT

_REWRITES = (
    (r"°?℃", "°C"),
    (r"°?℉", "°F"),
    (r"(?<=\d) ?[1lI|](?=/100 ?km)", " l"),  # litres: the stroke is no digit
    (rf"(?<![\w/])\d+(?:[.,]\d+)*(?=°[CF]|(?=\w\w){UNIT})", r"\g<0> "),  # a thin space is mostly missed
)
_LEAD = re.compile(r"([^-\d\s.,lI|OoSBZ]{1,3}) ?(?=-?\d)")  # stands before a number, and looks like no part of one
_ICON = 0.6  # less certainty than this in such a lead is a symbol that the network has no character for
_APART = 0.85  # line heights from one digit's middle to the next; in one number even wide fonts stay under 0.7
_NARROW = 0.72  # of its height: a zero is narrower than this, and the letter O wider
_SMALL = 0.85  # of the next digit's height: a 0 as small as that is the sign of an average


def tidied(reading: Reading, crop: Image) -> Reading:
    for start, stop, new in sorted(_by_looks(reading, crop), reverse=True):
        reading = _edited(reading, start, stop, new)
    for pattern, template in _REWRITES:
        for found in reversed(list(re.finditer(pattern, reading.text))):
            reading = _edited(reading, *found.span(), found.expand(template))
    return reading


def _by_looks(reading: Reading, crop: Image) -> Iterator[tuple[int, int, str]]:
    text, places = reading.text, reading.places
    if (lead := _LEAD.match(text)) and reading.certainties[: lead.end(1)].mean() < _ICON:
        yield 0, lead.end(), ""
    if (zero := re.match(r"0 ?(?=[1-9]\d?[.,]\d)", text)) and _is_small(crop, places[0], places[zero.end()]):
        yield 0, zero.end(), "\u2300 "
        return
    for found in re.finditer(r"(?<![\w'-])O(?= \w)", text):  # a count of none, or a word of Portuguese
        width, height = _glyph_size(crop, places[found.start()])
        if width < _NARROW * height:
            yield *found.span(), "0"
    for found in re.finditer(r"\d{2,}", text):
        reach = (places[found.end() - 1] - places[found.start()]) * crop.shape[1] / crop.shape[0] - COLUMN
        if reach / (len(found[0]) - 1) > _APART:  # the marks of a scale, or keys
            yield *found.span(), " ".join(found[0])


def _is_small(crop: Image, place: float, neighbour: float) -> bool:
    return bool(_glyph_size(crop, place)[1] < _SMALL * _glyph_size(crop, neighbour)[1])


def _glyph_size(crop: Image, place: float) -> tuple[int, int]:
    grey = full_range(ink(fitted(crop)))[..., 0]
    _, marks = cv2.threshold(grey, 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)
    _, _, extents, middles = cv2.connectedComponentsWithStats(marks)
    sizes, along = extents[1:, 2:4], middles[1:, 0] / marks.shape[1]
    along = np.where(sizes[:, 1] > marks.shape[0] / 4, along, np.inf)
    width, height = sizes[np.abs(along - place).argmin()] if len(along) else (0, 0)
    return width, height


def _edited(reading: Reading, start: int, stop: int, new: str) -> Reading:
    """The new characters take the certainties and places of those that they replace, in order."""
    taken = np.cumsum([character != " " for character in new], dtype=int).clip(1, max(stop - start, 1)) - 1
    origins = np.concatenate([np.arange(start), start + taken, np.arange(stop, len(reading.text))])
    text = reading.text[:start] + new + reading.text[stop:]
    return replace(reading, text=text, certainties=reading.certainties[origins], places=reading.places[origins])
