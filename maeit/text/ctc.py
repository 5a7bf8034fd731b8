"""From the network's odds for each column to the odds of whole texts."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

import numpy as np

from maeit.arrays import Array
from maeit.text.recognition import alphabet

_WORTH_TRYING = 0.02  # the least probability of a character in a column


def likely_texts(odds: Array, count: int) -> list[str]:
    """By beam search; the likeliest first."""
    beams = {("", 0): 1.0}  # by the text so far and the last column's character
    for column in odds:
        grown: dict[tuple[str, int], float] = defaultdict(float)
        for index in np.flatnonzero(column >= min(_WORTH_TRYING, column.max()))[:count].tolist():
            for (text, last), chance in beams.items():
                grown[text if index == last else text + alphabet()[index], index] += chance * float(column[index])
        beams = dict(sorted(grown.items(), key=lambda beam: -beam[1])[: 2 * count])
    return list(dict.fromkeys(text.strip() for text, _ in beams))[:count]


def log_odds(odds: Array, texts: Sequence[str]) -> Array:
    """Of each text, summed over all the ways in which it can lie on the columns."""
    lengths = np.array([len(text) for text in texts])
    states = np.zeros((len(texts), 2 * lengths.max() + 1), int)  # a blank before and after each character
    for row, text in zip(states, texts, strict=True):
        row[1 : 2 * len(text) : 2] = [index_of(character) for character in text]
    may_skip = states[:, 2:] != states[:, :-2]
    paths = np.zeros(states.shape)
    paths[:, 0] = 1
    for chances in odds[:, states]:
        reached = paths.copy()
        reached[:, 1:] += paths[:, :-1]
        reached[:, 2:] += paths[:, :-2] * may_skip
        paths = reached * chances
    ends = np.arange(len(texts)), 2 * lengths
    return np.log(paths[ends] + np.where(lengths > 0, paths[ends[0], ends[1] - 1], 0) + 1e-300)


def index_of(character: str) -> int:
    return _indices()[character]


def can_read(text: str) -> bool:
    return all(character in _indices() for character in text)


@cache
def _indices() -> dict[str, int]:
    return {character: index for index, character in enumerate(alphabet())}
