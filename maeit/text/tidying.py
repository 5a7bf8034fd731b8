"""Writes a reading as a person would, where the shapes alone leave it open."""

import re
from dataclasses import replace

import numpy as np

from maeit.text.recognition import Reading
from maeit.text.words import UNIT

_REWRITES = (
    ("℃", "°C"),
    ("℉", "°F"),
    (rf"(?<![^\W\d])(?<![^\W\d]\d)(?<=\d)(?=°[CF]|(?=\w\w){UNIT})", " "),  # the network mostly drops a thin space
)


def tidied(reading: Reading) -> Reading:
    text, origins = reading.text, np.arange(len(reading.text))
    for pattern, new in _REWRITES:
        for found in reversed(list(re.finditer(pattern, text))):
            start, stop = found.span()
            text = text[:start] + new + text[stop:]
            origins = np.concatenate([origins[:start], np.full(len(new), origins[start]), origins[stop:]])
    return replace(reading, text=text, certainties=reading.certainties[origins], places=reading.places[origins])
