"""Looks for a decimal point or a minus that a reading has lost.

Blur takes these first, and the network then reads 27 for 2.7 and is sure of it. Only a trace is left in its odds.
"""

import re
from dataclasses import replace

import numpy as np

from maeit.arrays import Array, Image
from maeit.text.ctc import index_of
from maeit.text.recognition import COLUMN, Reading, fitted, line_odds
from maeit.text.restoring import GENTLE, contrast, deblurred, full_range, ink

_TRACES = {".,:": 2e-4, "-": 2e-3}  # rendered numbers that lost such a mark all came above these odds
_MINUS_REACH = 0.7  # line heights before the first digit's middle
_STRETCH = 2.5  # gives a point columns of its own
_FAINT = 12  # grey levels from ground to ink, under which compression leaves no trace of a point
_SUSPECT = 0.7  # the certainty that is left: the digits stand, but pass no check


def wary_of_lost_marks(reading: Reading, crop: Image, quick: Array) -> Reading:
    numbers = list(re.finditer(r"\d+(?:[.,:]\d+)*", reading.text))
    if not numbers:
        return reading
    views = quick, line_odds(fitted(full_range(ink(deblurred(fitted(crop), *GENTLE))), _STRETCH))
    places, height, certainties = reading.places, crop.shape[0] / crop.shape[1], reading.certainties.copy()
    faint = contrast(crop) < _FAINT
    for number in numbers:
        first, last = places[number.start()], places[number.end() - 1]
        before = reading.text[: number.start()].rstrip()
        room = max(first - _MINUS_REACH * height, places[len(before) - 1] + COLUMN * height if before else 0)
        point = number[0].isdecimal() and len(number[0]) > 1 and (faint or _traced(views, ".,:", first, last))
        minus = before[-1:] not in ("-", "\u2212", "\u2013", "/") and _traced(views, "-", room, first)
        if point or minus:
            certainties[slice(*number.span())] = certainties[slice(*number.span())].clip(max=_SUSPECT)
    return replace(reading, certainties=certainties)


def _traced(views: tuple[Array, ...], marks: str, start: float, stop: float) -> bool:
    columns = [index_of(mark) for mark in marks]
    parts = (odds[round(start * len(odds)) : int(np.ceil(stop * len(odds))), columns] for odds in views)
    return any(part.sum() > _TRACES[marks] for part in parts)
