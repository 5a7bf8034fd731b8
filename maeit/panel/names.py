"""Which labels a name in a step stands for."""

import re
import unicodedata

_ALIKE = (
    "open, door open, open door, doors open, open doors, <>",
    "close, door close, close door, doors close, close doors, ><",
    "alarm, bell, alarm bell",
    "phone, telephone, call, intercom",
    "power, on/off, standby, ⏻",
    "up, arrow up, up arrow, ↑, ▲",
    "down, arrow down, down arrow, ↓, ▼",
    "left, arrow left, left arrow, ←, ◀",
    "right, arrow right, right arrow, →",
    "play, ▶",
    "plus, +",
    "minus, -",
    "star, asterisk, *, ★",
    "hash, pound, #",
    "x, cross",
    "check, tick, ✓",
    "back, return, undo",
    "next, skip, fast forward",
    "previous, rewind",
    "hazard, hazard lights, warning",
    "settings, gear, cog",
    "timer, clock",
    "light, bulb",
    "wheelchair, accessible",
    "defrost, front defrost",
    "microphone, mic, voice",
    "seat heater, seat heating, heated seat",
    "temperature, thermometer",
    "info, information",
)
_BETWEEN_LETTERS = r"(?<=[^\W\d])\s*[-/._]\s*(?=[^\W\d])"
# A triangle is both an arrow and the sign for play, and one key often both plays and pauses.
_ELSE = {"play": ("play pause", "right"), "pause": ("play pause",), "right": ("play",)}


def plain(label: str) -> str:
    """Case, spaces and a mark between two letters do not count. Signs and decimal points do."""
    label = unicodedata.normalize("NFKC", label).casefold().replace("\u2212", "-")
    return re.sub(rf"{_BETWEEN_LETTERS}|(?<!\d)\s+|\s+(?!\d)", "", label)


def in_words(name: str) -> str:
    """A name that means the same and can be printed on any key: "#" is "hash", and "A/C" is "A C"."""
    return re.sub(_BETWEEN_LETTERS, " ", name) if any(map(str.isalnum, name)) else _alike(plain(name))[0]


def _alike(label: str) -> list[str]:
    groups = ([plain(one) for one in group.split(", ")] for group in _ALIKE)
    return next((group for group in groups if label in group), [label])


def meanings(name: str) -> list[set[str]]:
    """Sets of plain labels, the closest first. A later set counts only where a panel has nothing of the earlier."""
    alike = _alike(plain(name))
    return [{plain(name)}, set(alike), *({plain(other)} for other in _ELSE.get(alike[0], ()))]
