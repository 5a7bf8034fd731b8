"""Reads one line: quickly, and the hard way only where that is unsure."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

import cv2
import numpy as np

from maeit.arrays import Array, Image
from maeit.text import restoring
from maeit.text.decoding import decode, doubt, evidence
from maeit.text.lexicon import Lexicon
from maeit.text.recognition import LINE_PX, Reading, fitted, likeliest, line_odds
from maeit.text.tidying import tidied

SURE = 0.9
"""A reading stands when every character, and every gap, is this certain."""
_TALL = 1.3  # height over width from which a crop may be a line on its side; 1 / this, up to which
TURN_MARGIN = 0.5  # how much better a turned reading must be: 6 and 9, or N and Z, are left as they lie
_TURNED_EVIDENCE = 1.2  # one character says nothing about which way is up
_CONFIDENCE_WEIGHT = 5  # beside the evidence, in choosing between turns
_RIM_PX, _WIDER = 8, 1.35  # a margin helps with tight crops, and stretching with narrow letters
_MOST_SINGLES = 4  # characters of a line that are also read alone
_SINGLE_WEIGHT, _SINGLE_FLOOR = 0.6, 0.02  # a character alone has less say than its line, and no veto


def read_crop(crop: Image, lexicon: Sequence[str] = (), *, upright: bool = False) -> Reading:
    """One line, at any quarter turn. Doubtful words lean towards those of the `lexicon`; numbers never do.

    `upright` says that the line is not turned, and holds its cost to three quick passes.
    """
    words = Lexicon.of(lexicon, general=not upright)
    turns, odds = (0, line_odds(crop)) if upright else right_way_up(crop)
    crop = np.rot90(crop, turns)
    return replace(closer_look(crop, odds, words, thorough=not upright), turns=turns)


def is_sure(odds: Array) -> bool:
    return doubt(odds) < 1 - SURE and bool(likeliest(odds).text)


def right_way_up(crop: Image) -> tuple[int, Array]:
    """How many quarters the text lies turned clockwise, and the odds of it when turned back."""
    tallness = crop.shape[0] / crop.shape[1]
    options = {0: line_odds(crop)}
    if tallness > _TALL or not is_sure(options[0]):
        for turns in [1, 3] * (tallness > 1 / _TALL) + [2] * (tallness < _TALL):
            if evidence(likeliest(odds := line_odds(np.rot90(crop, turns)))) > _TURNED_EVIDENCE:
                options[turns] = odds
    best = max(options, key=lambda turns: merit(likeliest(options[turns])) - TURN_MARGIN * bool(turns))
    return best, options[best]


def merit(*readings: Reading) -> float:
    """Of readings that together cover one place: much text, read well."""
    return sum(map(evidence, readings)) + _CONFIDENCE_WEIGHT * max((one.confidence for one in readings), default=0)


def closer_look(crop: Image, quick: Array, lexicon: Lexicon, thorough: bool) -> Reading:
    """The quick odds' reading if it is sure; otherwise that of several views together."""
    return tidied(likeliest(quick) if is_sure(quick) else _the_hard_way(fitted(crop), quick, lexicon, thorough), crop)


def _the_hard_way(line: Image, quick: Array, lexicon: Lexicon, thorough: bool) -> Reading:
    views = [quick, *map(line_odds, islice(_views(line), None if thorough else 2))]
    reading = decode(views, lexicon)
    if thorough and (singles := _singles(line, reading)):
        return decode([_weighed(odds, singles) for odds in views], lexicon)
    return reading


def _views(line: Image) -> Iterator[Image]:
    """The most useful first."""
    gentle = restoring.deblurred(line, *restoring.GENTLE)
    yield fitted(_rimmed(gentle, _RIM_PX), 1 + 2 * _RIM_PX / LINE_PX)
    yield fitted(gentle, _WIDER)
    yield restoring.deblurred(line, *restoring.STRONG)
    yield restoring.unslanted(_rimmed(line, 0), restoring.slant(line))
    yield restoring.full_range(-restoring.evenly_lit(restoring.ink(line)))


def _rimmed(line: Image, above_px: int) -> Image:
    return cv2.copyMakeBorder(line, above_px, above_px, _RIM_PX, _RIM_PX, cv2.BORDER_REPLICATE)


def _singles(line: Image, reading: Reading) -> list[tuple[float, float, Array]]:
    """The most doubtful characters, each read alone: where it starts and stops, and what it looks like."""
    if len(reading.text) < 2:
        return []
    pitch, width, found = float(np.median(np.diff(reading.places))), line.shape[1], []
    for index in np.argsort(reading.certainties)[:_MOST_SINGLES]:
        if reading.certainties[index] < SURE and reading.text[index].isalnum():
            place = float(reading.places[index])
            patch = cv2.getRectSubPix(line, (int(1.2 * pitch * width) + 1, LINE_PX), (place * width, LINE_PX / 2))
            looks = line_odds(_rimmed(restoring.full_range(patch), 0)).max(0)[1:-1] + _SINGLE_FLOOR
            found.append((place - pitch / 2, place + pitch / 2, looks))
    return found


def _weighed(odds: Array, singles: list[tuple[float, float, Array]]) -> Array:
    """The whole line says where there is a character; it and the character alone together say which."""
    odds = odds.copy()
    for start, stop, looks in singles:
        marks = odds[max(round(start * len(odds)), 0) : round(stop * len(odds)), 1:-1]
        weighed = marks * looks**_SINGLE_WEIGHT
        marks[:] = weighed * marks.sum(1, keepdims=True) / (weighed.sum(1, keepdims=True) + 1e-12)
    return odds
