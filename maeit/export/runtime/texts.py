"""Finds texts among those that an app shows."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

_NUMBER = r"(-?\d+(?:[.,]\d+)?)"
_UNSPACED = 0x2E80  # from here on, scripts such as Chinese put no spaces between words


class Shown(NamedTuple):
    """A text, and its box in shares of the display."""

    text: str
    x0: float
    y0: float
    x1: float
    y1: float

    @property
    def centre(self) -> tuple[float, float]:
        """Of the part that is on the display."""
        return (max(self.x0, 0) + min(self.x1, 1)) / 2, (max(self.y0, 0) + min(self.y1, 1)) / 2


def plain(text: str) -> str:
    """Without what a camera cannot tell apart: kinds of space, quote and dash."""
    text = unicodedata.normalize("NFKC", text).translate(str.maketrans("\u2018\u2019\u201c\u201d\u2212", "''\"\"-"))
    return " ".join(text.split())


def bounds_of(first: str, last: str) -> tuple[str, str]:
    """What stands round a text with these end characters in a pattern, so that 5 is not in 15, nor "on" in "not on"."""
    before = after = ""
    if first.isalnum() and ord(first) < _UNSPACED:
        before = r"(?<!\w)" + (r"(?<!\d[.,:])(?<!\W-)(?<!^-)" if first.isdigit() else r"(?<!\bnot )(?<!\bno )")
    if last.isalnum() and ord(last) < _UNSPACED:
        after = r"(?![.,:]?\d)" if last.isdigit() else r"(?!\w)"
    return before, after


def holds(content: str, text: str, tolerance: float | None = None) -> bool:
    text = plain(text)
    parts = re.split(_NUMBER, text) if tolerance else [text]
    pieces: list[str] = []
    for index, part in enumerate(parts):
        pieces += [_NUMBER] if index % 2 else map(re.escape, re.findall(r"\d+|[^\W\d]+|\S", part))
    before, after = bounds_of("0" if tolerance and not parts[0] else text[:1], text[-1:])
    for found in re.finditer(before + r"\s*".join(pieces) + after, content, re.IGNORECASE):
        errors = [_number(seen) - _number(parts[2 * index + 1]) for index, seen in enumerate(found.groups())]
        if all(abs(error) <= (tolerance or 0) + 1e-9 for error in errors):
            return True
    return False


def _number(text: str) -> float:
    return float(text.replace(",", "" if re.search(r",\d{3}$", text) else "."))


def labelled(shown: Sequence[Shown], text: str) -> list[Shown]:
    """Those that say just this; or if none does, those that begin with it, as a label that was cut short or wrapped.

    Of a text with several lines, the first may be an element of its own.
    """
    if "\n" in text:
        return labelled(shown, plain(text)) or labelled(shown, text.splitlines()[0])
    text = plain(text).casefold()
    exact = [one for one in shown if one.text.casefold().replace(" ", "") == text.replace(" ", "")]
    begun = re.escape(text.rstrip(". ")) if text.endswith("...") else re.escape(text) + r"\b"
    return exact or [one for one in shown if len(text) >= 12 and re.match(begun, one.text.casefold())]


def content_of(shown: Sequence[Shown], beside: str | None, region: Sequence[float] | None) -> str | None:
    """The text that a check looks at, one element a line; None if there is none to look at."""
    if not shown:
        return None
    if region:
        x0, y0, x1, y1 = region
        shown = [one for one in shown if x0 <= one.centre[0] <= x1 and y0 <= one.centre[1] <= y1]
    if beside is None:
        return "\n".join(one.text for one in shown)
    name = re.escape(plain(beside).rstrip(": "))
    labels = [(one, re.match(name + r"(?!\w)[: ]*(.*)", one.text, re.IGNORECASE)) for one in shown]
    found = [(one, rest[1]) for one, rest in labels if rest]
    values = [rest or _value_of(one, shown) for one, rest in [pair for pair in found if not pair[1]] or found]
    return "\n".join(values) if found else None


def _value_of(label: Shown, shown: Sequence[Shown]) -> str:
    """The rest of the label's row, or else what stands just below it."""
    others = [one for one in shown if one.text != label.text]
    right = [one for one in others if one.x0 >= label.centre[0] and one.y0 <= label.centre[1] <= one.y1]
    below = [one for one in others if one.x0 < label.x1 and one.x1 > label.x0 and one.y0 >= label.centre[1]]
    below = [one for one in below if one.y0 - label.y1 < 2 * (label.y1 - label.y0)]
    return "\n".join(one.text for one in right or sorted(below, key=lambda one: one.y0)[:1])
