"""Where a text stands on a page: as whole words and whole numbers, and not denied by the word before it."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from rapidfuzz import fuzz

from maeit.text.page import Seen, backward, onward
from maeit.text.words import Word, same, skeleton, spelled

_NOT = {"not", "cannot", "t", "never", "nicht", "niet", "pas", "dis", "un", *"未不无無没沒非勿"}  # t of isn't
_NO = {"no", "non", "none", "nothing", "without", "kein", "keine", "keinen", "ohne", "aucun", "aucune", "sans", "sin"}
_BETWEEN = {"yet", "be", "been", "being", "longer", "currently", "fully", "mehr", "encore", *"有法能可"}


def occurrences(among: Sequence[Seen], wanted: Sequence[Word], tolerance: float | None = None) -> Iterator[list[Seen]]:
    """Every run of these words that reads as wanted, whatever stands round it."""
    length, allowed = len(skeleton(wanted)), set(among)
    for first in among:
        run, left = [], length
        for word in onward(first):
            if left <= 0 or word not in allowed:
                break
            run.append(word)
            left -= len(skeleton([word]))
        if same(run, wanted, tolerance):
            yield run


def is_whole(run: Sequence[Seen]) -> bool:
    after, before = next(islice(onward(run[-1]), 1, None), None), next(backward(run[0]), None)
    if len(run) == 1 and run[0].kind == "unspaced":  # one character is seldom a word: 开 (on) is in 断开 (cut off)
        touching = [None if run[0].before else before, after if after and not after.before else None]
        return not any(word and word.kind == "unspaced" for word in touching)
    return not run[0].joined and not (after and after.joined)


def denial(run: Sequence[Seen]) -> list[Seen]:
    """The words before the run that turn its sense round, such as "not yet"; none if there are none."""
    if run[0].kind not in ("word", "unspaced") or run[0].key == "yes":
        return []
    passed: list[Seen] = []
    following, nouns = run[0], 0
    for word in islice(backward(run[0]), 4):
        if re.search(r"[^\s'-]|\s-", following.before):  # a new clause
            break
        passed.insert(0, word)
        key = spelled([word])
        one_line = all(later.before in ("", " ", "-") for later in (*passed[1:], run[0]))
        if key in _NOT and not nouns and (key != "t" or word.before == "'"):
            return passed
        if key in _NO and one_line:  # elsewhere it is more likely the answer in the row above, or a button
            return passed
        nouns += key.replace("l", "i") not in {filler.replace("l", "i") for filler in _BETWEEN}
        if nouns > 1:
            break
        following = word
    return []


def nearest(among: Sequence[Seen], wanted: Sequence[Word]) -> list[tuple[float, list[Seen]]]:
    """For each word, the run from it that is most like the wanted text, and how alike they are (0 to 1); best first."""
    goal, allowed, found = spelled(wanted), set(among), []
    for first in among:
        run: list[Seen] = []
        options = []
        for word in onward(first):
            if word not in allowed or len(spelled(run)) > len(goal):
                break
            run = [*run, word]
            options.append((fuzz.ratio(spelled(run), goal) / 100, run))
        found.append(max(options, key=lambda option: option[0]))
    return sorted(found, key=lambda option: -option[0])


def widened(run: Sequence[Seen]) -> list[Seen]:
    """With the rest of the words that it is part of."""
    whole = list(run)
    while whole[0].joined and (before := next(backward(whole[0]), None)):
        whole.insert(0, before)
    for after in islice(onward(run[-1]), 1, None):
        if not after.joined:
            break
        whole.append(after)
    return whole
