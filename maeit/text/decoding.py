"""One reading from the odds of several views of a line."""

import re
from collections.abc import Sequence
from itertools import chain

import numpy as np
from rapidfuzz.distance import Levenshtein

from maeit.arrays import Array
from maeit.odds import softmax
from maeit.text.ctc import likely_texts, log_odds
from maeit.text.lexicon import Lexicon
from maeit.text.recognition import Reading, likeliest
from maeit.text.words import UNSPACED

_TEXTS_PER_VIEW = 6
_POOLING = 0.5  # 1 averages the views' odds, and near 0 any one view can veto a text
_PRIOR_IN_CHOICE, _PRIOR_IN_CERTAINTY = 0.65, 0.1  # so a word that only the lexicon speaks for stays doubtful
_PIECE = re.compile(rf"[^ ]+?(?:(?<=[{UNSPACED}])(?=[{UNSPACED}])|(?= )|$)")  # a word, or one Chinese character
_ALIKE = str.maketrans("I|Oo,", "ll00.")


def doubt(odds: Array) -> float:
    """The greatest chance, in any column, of a character that the likeliest text lacks there."""
    best = odds.argmax(1)
    padded = np.pad(best, 1)
    accepted = np.sort([padded[:-2], best, padded[2:], 0 * best, 0 * best + odds.shape[1] - 1], axis=0)
    chances = odds[np.arange(len(odds)), accepted] * (np.diff(accepted, axis=0, prepend=-1) > 0)
    return float(max(1 - chances.sum(0).min(), 1 - _marks(likeliest(odds)).min(initial=1)))


def evidence(reading: Reading) -> float:
    """About the number of letters and digits that were read well, less those that were read badly."""
    counted = np.array([character.isalnum() for character in reading.text], bool)
    return float((2 * reading.certainties[counted] - 1).sum())


def decode(views: Sequence[Array], lexicon: Lexicon) -> Reading:
    """The views must show the same stretch of the line. The clearest says where its words part."""
    clearest = max(map(likeliest, views), key=evidence)
    if not clearest.text:
        return clearest
    text = ""
    certainties: list[float] = []
    places: list[float] = []
    for found in _PIECE.finditer(clearest.text):
        anchors = clearest.places[found.start() : found.end()]
        start, stop = (_cut(clearest, index) for index in found.span())
        parts = [_unspaced(odds[round(start * len(odds)) : round(stop * len(odds))]) for odds in views]
        word, sureness = _word(parts, found[0], lexicon)
        if clearest.text[: found.start()].endswith(" "):
            text, certainties, places = text + " ", [*certainties, sureness.max()], [*places, start]
        text, certainties = text + word, [*certainties, *sureness]
        places += list(np.interp(np.linspace(0, 1, len(word)), np.linspace(0, 1, len(anchors)), anchors))
    return Reading(text, np.array(certainties), np.array(places))


def _cut(reading: Reading, index: int) -> float:
    """Where the line is cut before this character: at the space, if there is one."""
    if index in (0, len(reading.text)):
        return float(bool(index))
    spaces = [at for at in (index - 1, index) if reading.text[at] == " "]
    return float(reading.places[spaces or [index - 1, index]].mean())


def _marks(reading: Reading) -> Array:
    return reading.certainties[np.array([character != " " for character in reading.text], bool)]


def _unspaced(odds: Array) -> Array:
    merged = odds[:, :-1].copy()
    merged[:, 0] += odds[:, -1]
    return merged


def _word(views: list[Array], clearest: str, lexicon: Lexicon) -> tuple[str, Array]:
    found = [likely_texts(odds, _TEXTS_PER_VIEW) for odds in views]
    suggested = [other for text in dict.fromkeys(texts[0] for texts in found) for other in lexicon.suggestions(text)]
    texts = list(dict.fromkeys([clearest, *chain(*found), *suggested]))
    seen = np.logaddexp.reduce([_POOLING * log_odds(odds, texts) for odds in views]) / _POOLING
    prior = np.array([lexicon.log_prior(text) for text in texts])
    chosen = texts[np.where([bool(text) for text in texts], seen + _PRIOR_IN_CHOICE * prior, -np.inf).argmax()]
    agreement = np.array([_agreement(chosen, text) for text in texts])
    return chosen, softmax(seen + _PRIOR_IN_CERTAINTY * prior) @ agreement


def _agreement(chosen: str, other: str) -> Array:
    """For each character, whether the other text has it too, with nothing that matters slipped in beside it."""
    agrees = np.ones(len(chosen))
    for edit in Levenshtein.editops(chosen, other):
        place, slip = edit.src_pos, edit.dest_pos
        if edit.tag == "insert":
            if other[slip].isalnum() or (place < len(chosen) and other[slip] in "-.,:"):
                agrees[max(place - 1, 0) : place + 1] = 0
        elif edit.tag == "delete" or not _alike(chosen[place], other[slip]):
            agrees[place] = 0
    return agrees


def _alike(a: str, b: str) -> bool:
    return a.lower() == b.lower() or a.translate(_ALIKE) == b.translate(_ALIKE)
