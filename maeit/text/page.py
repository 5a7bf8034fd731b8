"""The words of a picture as they follow one another, across lines that wrap or that detection split."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from maeit import boxes
from maeit.arrays import Array, Quad
from maeit.geometry import project, rectangle
from maeit.text import words
from maeit.text.lines import Line, in_a_row, level_box, levelling
from maeit.text.words import SPLIT, TOUCH, Word

WRAP = "\n"
_WORD_GAP, _LINE_GAP = 1.0, 0.6  # the most room between the parts of one text, in line heights
_VALUE_GAP = 2.0  # and between a label and a value under or over it
_OVER_HANDICAP = 0.25  # line heights: between two values, a label is more often that of the lower


@dataclass(frozen=True, eq=False)
class Seen(Word):
    """A word in its place."""

    phrase: "Phrase"
    text: str
    box: Array  # on the levelled page
    certainty: float


class Phrase:
    """Lines that lie close together in one row."""

    def __init__(self, lines: list[Line], placed: list[Array], level: Array) -> None:
        self.box, self.text = boxes.around(placed), lines[0].text
        self.above: Phrase | None = None
        self.below: Phrase | None = None
        starts = [0]
        for line, left, right in zip(lines[1:], placed, placed[1:], strict=False):
            starts.append(len(self.text) + 1)
            self.text += (SPLIT if right[0] > left[2] else TOUCH) + line.text
        self.words = []
        for word in words.split(self.text):
            spans = [
                (line, max(word.start - start, 0), min(word.stop - start, len(line.text)))
                for line, start in zip(lines, starts, strict=True)
                if start < word.stop and word.start < start + len(line.text)
            ]
            box = boxes.around([level_box(line.part(*span), level) for line, *span in spans])
            certainty = min(line.certainty(*span) for line, *span in spans)
            text = self.text[word.start : word.stop]
            self.words.append(Seen(**vars(word), phrase=self, text=text, box=box, certainty=certainty))

    def continue_with(self, below: "Phrase") -> None:
        self.below, below.above = below, self
        first, last = below.words[0], self.words[-1]
        broken = self.text[last.stop :] == "-" and last.kind == "word"
        below.words[0] = replace(first, before=self.text[last.stop :] + WRAP + first.before, joined=broken)


class Page:
    def __init__(self, lines: Sequence[Line]) -> None:
        self._level = levelling(lines)
        lines = [line for line in lines if line.text.strip()]
        placed = np.array([level_box(line.quad, self._level) for line in lines]).reshape(-1, 4)
        phrases = [Phrase([lines[i] for i in row], list(placed[row]), self._level) for row in _chains(placed)]
        self.phrases = sorted((phrase for phrase in phrases if phrase.words), key=lambda phrase: phrase.box[1])
        self._boxes = np.array([phrase.box for phrase in self.phrases]).reshape(-1, 4)
        for upper, lower in _links(_drop(self._boxes[:, None], self._boxes, _LINE_GAP)):
            self.phrases[upper].continue_with(self.phrases[lower])

    @property
    def words(self) -> list[Seen]:
        return [word for phrase in self.phrases for word in phrase.words]

    def quad(self, run: Sequence[Seen]) -> Quad:
        """In the picture."""
        return project(np.linalg.inv(self._level), rectangle(*boxes.around([word.box for word in run])))

    def value_of(self, label: Sequence[Seen], length: int) -> list[Seen]:
        """What stands to the right of a label; failing that to its left, under it or over it.

        A line under or over it may be another label with its own value, so only its first `length` characters count.
        """
        first, last = label[0].phrase, label[-1].phrase
        if after := last.words[last.words.index(label[-1]) + 1 :]:
            return _first_field(after)
        right, left, stacked = self._beside(last, 1), self._beside(first, -1), self._stacked(first, last)
        in_columns = right and _is_number(stacked) and _is_number(self._stacked(right, right)) and not _is_number(right)
        if right and not in_columns:
            return _first_field(right.words)
        if before := first.words[: first.words.index(label[0])]:
            return before
        if left and _is_number(left) and not _is_number(stacked):
            return left.words
        if not stacked or (self._beside(stacked, 1) and not _is_number(stacked)):
            return []
        return [word for count, word in enumerate(stacked.words) if len(words.skeleton(stacked.words[:count])) < length]

    def _beside(self, phrase: Phrase, side: int) -> Phrase | None:
        offsets = side * (boxes.centre(self._boxes) - boxes.centre(phrase.box))[:, 0]
        return self._closest(np.where(in_a_row(phrase.box, self._boxes) & (offsets > 0), offsets, np.inf))

    def _stacked(self, top: Phrase, bottom: Phrase) -> Phrase | None:
        """The phrase under these, or the one over them if that is clearly nearer."""
        over = _drop(self._boxes, top.box, _VALUE_GAP) + _OVER_HANDICAP * boxes.size(top.box)[1]
        return self._closest(np.minimum(_drop(bottom.box, self._boxes, _VALUE_GAP), over))

    def _closest(self, distances: Array) -> Phrase | None:
        return self.phrases[distances.argmin()] if np.isfinite(distances.min()) else None


def onward(word: Seen) -> Iterator[Seen]:
    """This word and those that follow it."""
    phrase: Phrase | None = word.phrase
    start = word.phrase.words.index(word)
    while phrase:
        yield from phrase.words[start:]
        phrase, start = phrase.below, 0


def backward(word: Seen) -> Iterator[Seen]:
    """The words before this one, nearest first."""
    yield from reversed(word.phrase.words[: word.phrase.words.index(word)])
    yield from reversed(word.phrase.above.words if word.phrase.above else [])


def text_of(run: Sequence[Seen]) -> str:
    parts = []
    for phrase in dict.fromkeys(word.phrase for word in run):
        own = [word for word in run if word.phrase is phrase]
        parts += phrase.text[own[0].start : own[-1].stop].split()
    return " ".join(parts)


def _is_number(phrase: Phrase | None) -> bool:
    return phrase is not None and phrase.words[0].kind == "number"


def _first_field(run: list[Seen]) -> list[Seen]:
    """Up to the next label, as in "Driver 22.5 °C Passenger 19.0 °C" and "Wi-Fi: Off, Bluetooth: On"."""
    for index, word in enumerate(run[1:], 1):
        whole = not word.joined and word.kind in ("word", "unspaced")
        after_number = any(earlier.kind == "number" for earlier in run[:index])
        labels = index + 1 < len(run) and (":" in run[index + 1].before or run[index + 1].kind == "number")
        if set(word.before) & set(",;|") or (whole and labels and (after_number or ":" in run[index + 1].before)):
            return run[:index]
    return run


def _drop(upper: Array, lower: Array, most: float) -> Array:
    """How far one box lies under the other; infinite where it does not, or by more than `most` line heights."""
    height = np.minimum(boxes.size(upper), boxes.size(lower))[..., 1]
    gap = lower[..., 1] - upper[..., 3]
    under = (boxes.gap(upper, lower)[..., 0] == 0) & (gap > -height / 2) & (gap < most * height)
    return np.where(under, gap, np.inf)


def _links(costs: Array) -> list[tuple[int, int]]:
    """Pairs, cheapest first, in which nothing comes first twice or second twice."""
    links: dict[int, int] = {}
    possible = np.argwhere(np.isfinite(costs))
    for first, second in possible[np.argsort(costs[tuple(possible.T)], kind="stable")].tolist():
        if first not in links and second not in links.values():
            links[first] = second
    return list(links.items())


def _chains(placed: Array) -> list[list[int]]:
    left, right = placed[:, None], placed[None]
    height = np.maximum(boxes.size(left), boxes.size(right))[..., 1]
    gap = right[..., 0] - left[..., 2]
    follows = in_a_row(left, right) & (right[..., 0] > left[..., 0]) & (right[..., 2] > left[..., 2])
    following = dict(_links(np.where(follows & (gap < _WORD_GAP * height), np.abs(gap), np.inf)))
    chains = [[index] for index in range(len(placed)) if index not in following.values()]
    for chain in chains:
        while chain[-1] in following:
            chain.append(following[chain[-1]])
    return chains
