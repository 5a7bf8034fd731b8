"""Compares the texts of two screens, allowing for what reading gets wrong but not for what an app changes."""

import re
import unicodedata
from functools import lru_cache

from rapidfuzz.distance import Levenshtein

SAME_WORDS, BLURRED_ALIKE = 0.8, 0.92
WELL_READ, CERTAIN = 0.9, 0.995
"""A text with less confidence than the first often has a wrong letter, and one with the second hardly ever."""
_LOOK_ALIKES = str.maketrans("l|", "ii")
_BLURRED = str.maketrans("ftjyceaqh", "iiivooogb")
_CUT_SHORT = re.compile(r"(\.\.+|…)\s*$")
_VALUE = re.compile(r"\d+|\b[a-z]\b")
_TURNS_MEANING = re.compile(
    r"\d|\b(no|not|dont|never|cannot|without|aii|off|out|undo|cancei|stop|faiied|nicht)\b|[不未]"
)
_CLOCK_WORDS = re.compile(r"\b(ago|today|yesterday|tomorrow|just now)\b|今天|昨天|刚刚", re.IGNORECASE)


@lru_cache(maxsize=4096)
def bare(text: str) -> str:
    """Letters and digits in one case; the signs themselves where there is nothing else, as on a key."""
    plain = unicodedata.normalize("NFKC", text).casefold()
    return "".join(filter(str.isalnum, plain)).translate(_LOOK_ALIKES) or "".join(plain.split())


@lru_cache(maxsize=4096)
def pattern(text: str) -> str:
    """What is left when numbers and lone letters are taken for values."""
    return bare(_VALUE.sub("0", text.casefold()))


def flowing(text: str) -> str:
    """The lines of an element as one. Chinese and Japanese wrap without a space."""
    return re.sub("\n(?=[\u2e80-\u9fff\uff00-\uffef])", "", text).replace("\n", " ")


def likeness(a: str, b: str) -> float:
    """1 for the same words, `SAME_WORDS` or more for a slip of reading or a label cut short, and otherwise less."""
    short, long = sorted((bare(a), bare(b)), key=len)
    if short == long:
        return 1.0
    if len(short) >= 24 and short[:-2] in long:  # a paragraph that scrolls out of sight
        return 0.9
    if any(_CUT_SHORT.search(text) and bare(text) == short for text in (a, b)) and len(short) > 3:
        return 0.85 * long.startswith(short[:-1])
    edits = Levenshtein.distance(short, long)
    numbers_differ = re.findall(r"\d+", a) != re.findall(r"\d+", b) and all(re.search(r"\d", text) for text in (a, b))
    if len(short) >= 4 and edits <= _slips(short, long) and not numbers_differ:
        return BLURRED_ALIKE
    if len(short) >= 5 and edits <= 1 + len(long) // 12 and not numbers_differ and pattern(a) != pattern(b):
        return 0.85
    return min(1 - edits / len(long), 0.7)


def _slips(a: str, b: str) -> int:
    """Enough edits for texts that differ only in letters that look alike when blurred; otherwise none."""
    blurred = [re.sub("rn", "m", text).translate(_BLURRED) for text in (a, b)]
    return 2 + len(b) // 10 if blurred[0] == blurred[1] else 0


def is_reworded(a: str, b: str) -> bool:
    """Whether one label is the other with words added, as "Dark" and "Dark theme", and means no other thing."""
    fewer, more = sorted(({bare(word) for word in text.split()} for text in (a, b)), key=len)
    return fewer < more and len(more) <= 2 * len(fewer) + 1 and not _TURNS_MEANING.search(" ".join(more - fewer))


def is_stable(text: str) -> bool:
    """Whether a text is likely to be there on another day: it has words, and is no clock, date or counter."""
    letters = sum(2 if ord(letter) > 0x2E80 else 1 for letter in text if letter.isalpha())
    return letters >= 3 and not any(map(str.isdigit, text)) and not _CLOCK_WORDS.search(text)
