"""Splits text into words and numbers, in the form in which two texts are compared."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

SPLIT, TOUCH = "\t", "\v"
"""Stand between two detected lines of one row: apart, or so close that they may be one number."""
UNIT = (
    r"(?:°[CF]?|%|[kcm]?m|mi|mph|mpg|kph|rpm|[kM]?Wh?|m?Ah?|[mk]?V|Nm|PS|hp|bar|psi|[hk]Pa|[kMG]?Hz|dB"
    r"|[km]?g|lbs?|m?[lL]|h|min|m?s|[kKMGT]B|[AP]M|[ap]m)(?![^\W\d])"
)
"""What may follow a number without a space and still be a word of its own."""
UNSPACED = "\u2e80-\u9fff\uf900-\ufaff"  # Chinese and Japanese are written without spaces

_STROKE = "\x01"  # l or I, where the word's other letters do not say which
_NUMBER = "\x02"
_LETTER = rf"[^\W\d_{UNSPACED}]"
_GAP = rf"[ {SPLIT}{TOUCH}]?"
_ALIKE = dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2015\u2212", "-") | dict.fromkeys("º˚∘", "°")
_ALIKE |= dict.fromkeys("\u2018\u2019\u00b4`\u2032", "'") | {"\u2044": "/", "。": ".", "、": ","}
_TOKENS = re.compile(
    rf"""(?P<word>(?:{_LETTER}|(?<![\d.,])0(?={_LETTER}+(?!\w))(?!{UNIT}))+)  # 0ff is a word
    |(?P<number>
        (?:(?<!\d)-(?=[\d.])|(?<!\d)(?<!\d\s)-{_GAP}(?!.*\+(?!\d)))?  # a minus, but not the one of "- 22 +"
        (?:[1-9]\d{{0,2}}(?:[ ]\d{{3}})+(?!\d)|\d+|(?<![\w.])\.\d+)
        (?:{_GAP}[.:]{_GAP}\d+|{_GAP},\d{{1,3}}(?!\d)|,{_GAP}\d(?!\d))*)
    |(?P<unspaced>[{UNSPACED}](?<=\w))
    |(?P<sign>[%‰°$€£¥₹₩₽+<>=≤≥±#&@/*]|(?<=\d)\s?-(?=\s?\d))""",
    re.VERBOSE,
)
_IS_UNIT = re.compile(UNIT)
_SMEARED_MINUS = re.compile(r"(?<=[=~_*.·•■▪])(?<![\w)%.].)\d")  # what blur makes of one
_DEGREES = re.compile(r"(?<=\d)(\s?)[o'\"*]?(?=[CF](?!\w))")  # the little ring is often missed or misread


@dataclass(frozen=True)
class Word:
    """A word, a number, a sign, or one Chinese or Japanese character."""

    key: str
    kind: str
    start: int  # in the text that it came from
    stop: int
    before: str  # the spaces and punctuation since the last one
    joined: bool  # it is part of one whole with the last one, as in A12, km/h and non-stop


def split(text: str) -> list[Word]:
    plain, origins = _plain(text)
    words: list[Word] = []
    last: re.Match[str] | None = None
    for found in _TOKENS.finditer(plain):
        kind, before = found.lastgroup or "", plain[last.end() if last else 0 : found.start()]
        key = _spelling(found[0]) if kind == "word" else re.sub(r"\s|,(?!\d{3})", _decimal_point, found[0])
        joined = bool((last and _joined(last, before, found)) or _SMEARED_MINUS.match(plain, found.start()))
        words.append(Word(key, kind, origins[found.start()], origins[found.end() - 1] + 1, before, joined))
        last = found
    return words


def skeleton(words: Sequence[Word]) -> str:
    """The words without their spaces, with one mark for each number."""
    return "".join(_NUMBER if word.kind == "number" else word.key for word in words)


def spelled(words: Sequence[Word]) -> str:
    """For measuring how alike two texts are."""
    return "".join(word.key for word in words).replace(_STROKE, "l")


def same(seen: Sequence[Word], wanted: Sequence[Word], tolerance: float | None = None) -> bool:
    first, second = skeleton(seen), skeleton(wanted)
    if len(first) != len(second) or not all(map(_same_letter, first, second)):
        return False
    return all(_same_number(a, b, tolerance) for a, b in zip(numbers(seen), numbers(wanted), strict=True))


def numbers(words: Sequence[Word]) -> Iterator[str]:
    return (word.key for word in words if word.kind == "number")


def value(number: str, tolerance: float) -> Decimal | None:
    """None for a time, a date or a version. 1.234 and 1,234 are thousands if the tolerance is 1 or more."""
    grouped = re.fullmatch(r"(-?[1-9]\d{0,2}([.,])\d{3}(?:\2\d{3})*)(?:(?!\2\d{3})[.,](\d+))?", number)
    if grouped and (tolerance >= 1 or len(re.findall("[.,]", number)) > 1):
        return Decimal(f"{grouped[1].replace(grouped[2], '')}.{grouped[3] or 0}")
    return Decimal(number.replace(",", ".")) if re.fullmatch(r"-?\d*[.,]?\d+", number) else None


def _same_letter(a: str, b: str) -> bool:
    return a == b or {a, b} in ({_STROKE, "i"}, {_STROKE, "l"})


def _same_number(seen: str, wanted: str, tolerance: float | None) -> bool:
    if seen == wanted or tolerance is None:
        return seen == wanted
    a, b = value(seen, tolerance), value(wanted, tolerance)
    return a is not None and b is not None and abs(a - b) <= Decimal(str(tolerance))


def _plain(text: str) -> tuple[str, list[int]]:
    """The text in ordinary characters, and where each of them came from."""
    plain, origins = "", []
    for index, character in enumerate(text):
        forms = _ALIKE.get(character) or unicodedata.normalize("NFKC", character)
        if unicodedata.category(character) == "No" and plain[-1:].isdigit():
            forms = TOUCH + forms  # 10² is not 102
        plain += forms
        origins += [index] * len(forms)
    plain = re.sub(r"(?<!\w)[Øø](?=\s?\d)", " ", plain)  # the sign of an average, which is read only now and then
    plain = re.sub(r"\u00d7(?=\s?\d)", "x", plain)
    plain = re.sub(r"°(\s?)°", r"\1 °", plain)  # read both as a ring and as part of ℃
    for found in reversed(list(_DEGREES.finditer(plain))):
        plain = f"{plain[: found.end(1)]}°{plain[found.end() :]}"
        origins[found.end(1) : found.end()] = [origins[found.end(1)]]
    return plain, origins


def _decimal_point(found: re.Match[str]) -> str:
    return "." if found[0] == "," else ""


def _spelling(word: str) -> str:
    """Lower case. Many fonts draw l and I alike, so the other letters decide: Fall is not FAIL."""
    others = re.sub("[lI0]", "", word[1:])
    inner = "i" if others.isupper() else "l" if others else _STROKE
    first = re.sub("[lI]", "i" if others.isupper() else _STROKE, word[0])
    return (first + re.sub("[lI]", inner, word[1:])).replace("0", "o").casefold()


def _joined(last: re.Match[str], between: str, this: re.Match[str]) -> bool:
    kinds = {last.lastgroup, this.lastgroup}
    if between == TOUCH:
        return kinds == {"number"}
    if between:
        return between in ("-", "'", "_") and "unspaced" not in kinds
    if kinds == {"word", "number"}:
        word = last[0] if last.lastgroup == "word" else this[0]
        return not (this.lastgroup == "word" and _IS_UNIT.match(word)) and not (len(word) > 2 and word[1:].islower())
    return "unspaced" not in kinds and (kinds == {"number"} or bool({last[0], this[0]} & {"/", "-"}))
