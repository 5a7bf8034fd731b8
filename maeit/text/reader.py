"""Reads a whole picture: quickly, and the hard way only where that is unsure."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from maeit.arrays import Array, Image, Quad
from maeit.geometry import overlap, project, sides, similarity, size_of, turns_between, warp
from maeit.text.crops import closer_look, is_sure, merit, read_crop, right_way_up
from maeit.text.decoding import evidence
from maeit.text.detection import find_lines
from maeit.text.lexicon import Lexicon
from maeit.text.lines import Line, in_reading_order
from maeit.text.recognition import cut_line, likeliest, line_odds
from maeit.text.restoring import relief
from maeit.text.tidying import tidied

__all__ = ["Line", "read_crop", "read_image"]

_PIXELS, _MOST_SCALE = (500_000, 1_600_000), 2.5  # a picture is brought into this range for detection
_LARGE_TEXT_PIXELS = (50_000, 150_000)  # stamped characters are found only when they are made small
_ENOUGH_TEXT, _ENOUGH_SHARE = 12, 0.7  # so many sure characters, and this share of all, need no other look
_SAME_PLACE = 0.4  # the overlap at which two finds compete
_TEXT, _LONE_CHARACTER = 0.55, 0.8  # less confidence than this is an icon or a scratch
_LEVEL_RAD = np.radians(8)


@dataclass(frozen=True, eq=False)
class _Find:
    """A line after its quick reading."""

    quad: Quad
    crop: Image
    odds: Array
    line: Line


def read_image(image: Image, lexicon: Sequence[str] = (), *, upright: bool = False) -> list[Line]:
    """Every line, in reading order. `upright` says that it is a straightened screen: see `read_crop`."""
    words = Lexicon.of(lexicon, general=not upright)
    finds = [_quick(image, quad, upright) for quad in find_lines(image, _scale(image, *_PIXELS))]
    if not upright and not _enough(finds):
        for pixels in _LARGE_TEXT_PIXELS:
            small = _scale(image, pixels, pixels)
            finds += [_quick(image, quad, False) for quad in _find_in_relief(image, small)]
        finds = _best(finds)
    lines = [
        Line.of(tidied(closer_look(find.crop, find.odds, words, thorough=not upright)), find.quad) for find in finds
    ]
    return in_reading_order([line for line in lines if _is_text(line)])


def _scale(image: Image, least_pixels: int, most_pixels: int) -> float:
    pixels = image.shape[0] * image.shape[1]
    return min(float(np.sqrt(np.clip(pixels, least_pixels, most_pixels) / pixels)), _MOST_SCALE)


def _find_in_relief(image: Image, scale: float) -> list[Quad]:
    small = cv2.resize(
        image, np.maximum(np.multiply(size_of(image), scale), 1).astype(int), interpolation=cv2.INTER_AREA
    )
    return [quad * size_of(image) / size_of(small) for quad in find_lines(relief(small), 1)]


def _quick(image: Image, quad: Quad, upright: bool) -> _Find:
    crop = cut_line(image, quad)
    turns, odds = (0, line_odds(crop)) if upright else right_way_up(crop)
    quad = np.roll(quad, -turns, 0)
    return _Find(quad, np.rot90(crop, turns), odds, Line.of(likeliest(odds), quad))


def _enough(finds: list[_Find]) -> bool:
    sure = sum(int((find.line.certainties > 0.9).sum()) for find in finds if find.line.confidence > 0.9)
    return sure >= max(_ENOUGH_TEXT, _ENOUGH_SHARE * sum(len(find.line.text) for find in finds))


def _best(finds: list[_Find]) -> list[_Find]:
    kept: list[_Find] = []
    for find in sorted(finds, key=lambda find: -merit(likeliest(find.odds))):
        if all(overlap(find.quad, other.quad) < _SAME_PLACE for other in kept):
            kept.append(find)
    return kept


def _is_text(line: Line) -> bool:
    return line.confidence > (_LONE_CHARACTER if len(line.text) == 1 else _TEXT)
