"""Which spellings to expect: the caller's own words, and the common words of a few languages."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from maeit.text.ctc import can_read

_LANGUAGES = {"en": 1.0, "de": 0.2, "fr": 0.1, "es": 0.1, "it": 0.1}  # and how often each is expected
_COMMON, _NEUTRAL, _UNKNOWN = 1e-4, 1e-6, 1e-8  # frequencies; past the first, all words are as likely as each other
_LEAST_LETTERS = 3  # a shorter word is a value, such as On, and is taken as it is read
_SUGGESTIONS, _MOST_EDITS = 8, 2
_ODD = re.compile(r"[a-z]\d[a-z]|^[Oo]$")  # a digit inside a word; a lone O, which on a display is a zero
_WORD = re.compile(r"[A-Za-zÀ-ÖØ-öø-ɏ]+")


@dataclass(frozen=True)
class Lexicon:
    own: frozenset[str] = frozenset()
    general: bool = True  # without it the word lists are not even loaded

    @classmethod
    def of(cls, texts: Sequence[str], general: bool) -> "Lexicon":
        own = frozenset(word.lower() for text in texts for word in _WORD.findall(text) if len(word) > _LEAST_LETTERS)
        return cls(own, general or bool(own))  # own words alone would draw every real word near them to themselves

    def log_prior(self, text: str) -> float:
        """0 for numbers, codes and signs, which no list can judge."""
        words = _WORD.findall(text)
        if not words or not self.general:
            return 0.0
        if _ODD.search(text):
            return float(np.log(_UNKNOWN / _NEUTRAL))
        if re.search(r"\d", text):
            return 0.0
        return float(np.log(min(map(self._frequency, words)) / _NEUTRAL))

    def suggestions(self, text: str) -> list[str]:
        """Words that are spelled nearly alike, in the same case and with the same punctuation round them."""
        found = _WORD.search(text)
        if not found or not self.general or len(found[0]) < _LEAST_LETTERS or re.search(r"\d", text):
            return []
        word = found[0]
        near = [
            other
            for choices in (sorted(self.own), _english())
            for other, _, _ in process.extract(
                word.lower(), choices, scorer=Levenshtein.distance, limit=_SUGGESTIONS, score_cutoff=_MOST_EDITS
            )
        ]
        cased = str.upper if sum(map(str.isupper, word)) > len(word) / 2 else str.title if word[0].isupper() else str
        return [*filter(can_read, (text.replace(word, cased(other), 1) for other in near))]

    def _frequency(self, word: str) -> float:
        if word.lower() in self.own:
            return _COMMON
        frequency = max(
            share * _frequencies(language).get(word.casefold(), 0) for language, share in _LANGUAGES.items()
        )
        return _NEUTRAL if len(word) < _LEAST_LETTERS else min(max(frequency, _UNKNOWN), _COMMON)


@cache
def _frequencies(language: str) -> dict[str, float]:
    import wordfreq

    return wordfreq.get_frequency_dict(language, "small")


@cache
def _english() -> list[str]:
    return [word for word in _frequencies("en") if _WORD.fullmatch(word)]
