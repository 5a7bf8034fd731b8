"""Reads a whole picture: quickly, and the hard way only where that is unsure."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from maeit.arrays import Array, Image, Quad
from maeit.geometry import as_complex, overlap, sides, size_of
from maeit.text.crops import SURE, TURN_MARGIN, closer_look, merit, read_crop, right_way_up
from maeit.text.detection import find_lines
from maeit.text.lexicon import Lexicon
from maeit.text.lines import Line, in_reading_order
from maeit.text.marks import wary_of_lost_marks
from maeit.text.recognition import Reading, cut_line, fitted, likeliest, line_odds, read_line
from maeit.text.restoring import blur_px, relief, wiener

__all__ = ["Line", "read_crop", "read_image"]

UNREAD = 0.65
"""A line with less confidence may say anything."""
_SHARP_PX = 2.0  # text with less blur than this, at the height that it is read at, can be read
_PIXELS, _MOST_SCALE = (500_000, 1_600_000), 2.5  # a picture is brought into this range for detection
_LARGE_TEXT_PIXELS = (50_000, 150_000)  # stamped characters are found only when they are made small
_SMEARED_LINE_PX, _SMEAR = 16, (2.0, 0.005)  # lines made this high are sharpened with this sigma and noise
_USUAL_LINE = 0.06  # of the picture's shorter side
_ENOUGH_TEXT, _ENOUGH_SHARE = 12, 0.7  # so many sure characters, and this share of all, need no other look
_SAME_PLACE = 0.4  # the overlap at which two finds compete
_VOTERS, _LONG = 2, 2.0  # this many lines, at least so many heights long, say which way up the picture is
_FEW, _TEXT, _FEW_DIGITS = 3, 0.55, 0.75  # the least confidence in a line of more characters than that, and in fewer


@dataclass(frozen=True, eq=False)
class _Find:
    """A line, turned the right way up, after its quick pass."""

    quad: Quad
    crop: Image
    odds: Array

    @cached_property
    def reading(self) -> Reading:
        return likeliest(self.odds)


def read_image(image: Image, lexicon: Sequence[str] = (), *, upright: bool = False, wary: bool = False) -> list[Line]:
    """Every line, in reading order. `lexicon` and `upright` are as for `read_crop`.

    `wary` is for checks: it keeps the lines that could not be read, and doubts a number that may have lost a mark.
    """
    words, quads = Lexicon.of(lexicon, general=not upright), find_lines(image, detection_scale(image))
    finds = [_quick(image, quad, upright) for quad in (quads if upright else _running_alike(image, quads))]
    unsure = not upright and not _enough(finds)
    for pixels in _LARGE_TEXT_PIXELS if unsure else ():
        quads = _find_small(image, np.sqrt(pixels / np.prod(size_of(image))), relief)
        finds = _improved(finds, [_quick(image, quad, False) for quad in _running_alike(image, quads)])
    if unsure or wary:
        finds += [_quick(image, quad, upright) for quad in _smeared(image, [find.quad for find in finds])]
    lines = []
    for find in finds:
        reading = closer_look(find.crop, find.odds, words, thorough=not upright)
        line = Line.of(wary_of_lost_marks(reading, find.crop, find.odds) if wary else reading, find.quad)
        if is_text(line) or (wary and not _row_of_icons(line, find.crop)):
            lines.append(line)
    return in_reading_order(lines)


def is_text(line: Line) -> bool:
    """Icons and scratches come out as a few doubtful characters."""
    marks = "".join(filter(str.isalnum, line.text))
    return line.confidence > (_TEXT if len(marks) > _FEW else _FEW_DIGITS if marks.isdecimal() else SURE)


def _row_of_icons(line: Line, crop: Image) -> bool:
    """Long, sharp and still unreadable."""
    return line.confidence < UNREAD and np.divide(*size_of(crop)) >= _LONG and blur_px(fitted(crop)) < _SHARP_PX


def detection_scale(image: Image) -> float:
    pixels = image.shape[0] * image.shape[1]
    return min(float(np.sqrt(np.clip(pixels, *_PIXELS) / pixels)), _MOST_SCALE)


def _find_small(image: Image, scale: float, restore: Callable[[Image], Image]) -> list[Quad]:
    size = np.ceil(np.multiply(size_of(image), min(scale, 1))).astype(int)
    small = cv2.resize(image, size, interpolation=cv2.INTER_AREA)
    return [quad * size_of(image) / size for quad in find_lines(restore(small), 1)]


def _smeared(image: Image, known: list[Quad]) -> list[Quad]:
    """Lines that are found only once the picture is sharpened. Its blur is unknown, but their size can be guessed."""
    line_px = np.median([min(sides(quad)) for quad in known]) if known else _USUAL_LINE * min(size_of(image))
    scale = min(_SMEARED_LINE_PX / line_px, detection_scale(image))
    quads = _find_small(image, scale, lambda small: relief(wiener(small, *_SMEAR)))
    return [quad for quad in quads if all(overlap(quad, other) < _SAME_PLACE for other in known)]


def _running_alike(image: Image, quads: list[Quad]) -> list[Quad]:
    """Each quad from the corner that makes it run as the longest lines read. Alone, 90 upside down is 06."""
    long = [quad for quad in quads if max(sides(quad)) > _LONG * min(sides(quad))]
    if len(quads) < 2 or not long:
        return quads
    longest = sorted(long, key=lambda quad: -max(sides(quad)))
    along = _run(np.roll(longest[0], int(np.argmax(sides(longest[0]))), 0))
    voters = [voter for quad in longest if np.greater(*sides(voter := _running(quad, along)))][:_VOTERS]
    ahead, back = ([read_line(cut_line(image, np.roll(quad, turns, 0))) for quad in voters] for turns in (0, 2))
    lead = sum(map(merit, back)) - sum(map(merit, ahead))
    if abs(along.real) > abs(along.imag) and [one.text for one in ahead] != [one.text for one in back]:
        lead -= TURN_MARGIN
    return [_running(quad, -along if lead > 0 else along) for quad in quads]


def _run(quad: Quad) -> complex:
    return complex(as_complex(quad[1] - quad[0]))


def _running(quad: Quad, along: complex) -> Quad:
    return min((np.roll(quad, turns, 0) for turns in range(4)), key=lambda one: abs(np.angle(_run(one) / along)))


def _quick(image: Image, quad: Quad, upright: bool) -> _Find:
    crop = cut_line(image, quad)
    turns, odds = (0, line_odds(crop)) if upright else right_way_up(crop)
    return _Find(np.roll(quad, -turns, 0), np.rot90(crop, turns), odds)


def _enough(finds: list[_Find]) -> bool:
    sure = sum(len(find.reading.text) for find in finds if find.reading.confidence > SURE)
    return sure >= max(_ENOUGH_TEXT, _ENOUGH_SHARE * sum(len(find.reading.text) for find in finds))


def _improved(finds: list[_Find], others: list[_Find]) -> list[_Find]:
    """Another look's find takes the place of those that it covers if it reads better than all of them together."""
    for other in others:
        rivals = [find for find in finds if overlap(find.quad, other.quad) > _SAME_PLACE]
        if merit(other.reading) > merit(*(rival.reading for rival in rivals)):
            finds = [*(find for find in finds if find not in rivals), other]
    return finds
