"""Passes or fails on what a display says."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from maeit import boxes
from maeit.arrays import Image, Quad
from maeit.case.screens import TextCheck
from maeit.errors import InputError
from maeit.geometry import sides, size_of
from maeit.text import words
from maeit.text.ctc import can_read
from maeit.text.lines import Line
from maeit.text.matching import denial, is_whole, nearest, occurrences, widened
from maeit.text.page import Page, Seen, text_of
from maeit.text.reader import UNREAD, read_image

_SURE_DIGIT, _SURE_LETTER = 0.8, 0.5  # the least certainty of each character of a text that passes
_CLEAR = 0.8  # a word whose characters are all this certain is not some other word
_LEGIBLE_SHARE = 0.5  # of the characters must be in clear words before an absence means anything
_ICON_LENGTH, _CHARACTER_LENGTH = 2.0, 0.25  # in line heights: the most of an icon, and the least of a character
_ALIKE, _WORTH_NAMING = 0.6, 0.4  # likeness, 0 to 1, of a doubtful word that may be the text, and of a nearest miss


@dataclass(frozen=True, eq=False)
class Finding:
    wanted: TextCheck
    passed: bool
    reason: str
    seen: str | None = None  # the wanted text as it was read, if it was
    nearest: str | None = None  # otherwise what came closest, or the value beside the label
    quad: Quad | None = None  # round either, in pixels


def check_image(image: Image, wanted: Sequence[str | TextCheck], *, upright: bool = False) -> list[Finding]:
    """One finding for each wanted text, on a picture of the display alone. `upright` is as for `read_crop`."""
    checks = as_checks(wanted)
    return check_lines(read_for(image, checks, upright), size_of(image), checks)


def read_for(image: Image, checks: Sequence[TextCheck], upright: bool = False) -> list[Line]:
    """The lines that these checks are judged on."""
    lexicon = [text for check in checks for text in (check.text, check.beside) if text]
    return read_image(image, lexicon, upright=upright, wary=True)


def check_lines(lines: Sequence[Line], size: tuple[int, int], wanted: Sequence[str | TextCheck]) -> list[Finding]:
    """One finding for each wanted text. `size` is the display's width and height, in the unit of the lines' quads."""
    page, checks = Page(lines), as_checks(wanted)
    findings = [_judge(page, size, check) for check in checks]
    return [_unless_hidden(one, lines, size) if one.passed and one.wanted.absent else one for one in findings]


def as_checks(wanted: Sequence[str | TextCheck]) -> list[TextCheck]:
    """Raises InputError for a check that could never mean anything."""
    for text in (text for one in wanted for text in ([one] if isinstance(one, str) else [one.text, one.beside])):
        if text is not None and not _split(text):
            raise InputError(f'Cannot check for "{text}": it has no letter, digit or sign to look for.')
        if unknown := [c for c in unicodedata.normalize("NFKC", text or "") if c.isalnum() and not can_read(c)]:
            raise InputError(f'Cannot check for "{text}": the reader does not know the character {unknown[0]}.')
    checks = [TextCheck(text=one) if isinstance(one, str) else one for one in wanted]
    for check in checks:
        if check.tolerance and not has_number(check.text):
            raise InputError(f'Cannot check for "{check.text}" with a tolerance: it has no plain number.')
    return checks


def has_number(text: str) -> bool:
    """One that a tolerance can apply to: not a time, a date or a version."""
    return any(words.value(number, 1) is not None for number in words.numbers(_split(text)))


def _split(text: str) -> list[words.Word]:
    return words.split(" ".join(unicodedata.normalize("NFC", text).split()))


def _judge(page: Page, size: tuple[int, int], check: TextCheck) -> Finding:
    among, where = page.words, ""
    if check.region:
        among, where = [word for word in among if _in_region(page.quad([word]), check, size)], " in the region"
    if check.beside:
        labels = [run for run in occurrences(among, _split(check.beside)) if is_whole(run)]
        if not labels:
            return _missing(page, check, among, check.beside, f'the label "{check.beside}" is not shown{where}')
        # "Temperature" means the row of that name, where there is one, and not "Outside temperature".
        labels = [run for run in labels if run[0] is run[0].phrase.words[0]] or labels
        labels = [run for run in labels if run[-1] is run[-1].phrase.words[-1]] or labels
        length, where = len(words.skeleton(_split(check.text))), f' beside "{check.beside}"'
        among = [word for label in labels for word in page.value_of(label, length)]
        if not among:  # then not even an absence is known: the value may have been missed
            return _near(page, check, labels[0], f"no value can be read{where}")
    return (_absent if check.absent else _present)(page, check, among, where)


def _present(page: Page, check: TextCheck, among: list[Seen], where: str) -> Finding:
    runs = list(occurrences(among, _split(check.text), check.tolerance))
    true = [run for run in runs if is_whole(run) and not denial(run)]
    if sure := next(filter(_surely_read, true), None):
        return Finding(check, True, f'"{text_of(sure)}" is shown{where}', text_of(sure), quad=page.quad(sure))
    if true:
        return _near(page, check, true[0], f'"{text_of(true[0])}" may be shown{where}, but is too unclear to be sure')
    reason = f'"{check.text}"{f" (within {check.tolerance:g})" if check.tolerance else ""} is not shown{where}'
    if runs or (check.beside and among):
        run = widened(denial(runs[0]) + runs[0]) if runs else among
        return _near(page, check, run, f'{reason}; it says "{text_of(run)}"')
    return _missing(page, check, among, check.text, reason)


def _absent(page: Page, check: TextCheck, among: list[Seen], where: str) -> Finding:
    wanted = _split(check.text)
    for run in occurrences(among, wanted, check.tolerance):
        if not denial(run):
            reason = f'"{text_of(widened(run))}" is shown{where}, and should not be'
            return Finding(check, False, reason, text_of(run), quad=page.quad(run))
    unknown = f'cannot tell whether "{check.text}" is absent{where}'
    for likeness, run in nearest(among, wanted):
        if likeness >= _ALIKE and min(word.certainty for word in run) < _CLEAR:
            return _near(page, check, run, f'{unknown}: "{text_of(run)}" is too unclear')
    if not _legible(page.words) or (among and not _legible(among)):
        return Finding(check, False, f"{unknown}: {'the text is too unclear' if page.words else 'no text can be read'}")
    return Finding(check, True, f'"{check.text}" is absent{where}')


def _unless_hidden(absence: Finding, lines: Sequence[Line], size: tuple[int, int]) -> Finding:
    """A line that could not be read, and is long enough, may be the very text."""
    check = absence.wanted
    for line in lines:
        room = np.divide(*np.maximum(sides(line.quad), 1e-9)) >= max(_ICON_LENGTH, _CHARACTER_LENGTH * len(check.text))
        if room and line.confidence < UNREAD and not check.beside and _in_region(line.quad, check, size):
            reason = f'cannot tell whether "{check.text}" is absent: a line cannot be read'
            return Finding(check, False, reason, quad=line.quad)
    return absence


def _in_region(quad: Quad, check: TextCheck, size: tuple[int, int]) -> bool:
    return not check.region or bool(boxes.holds(check.region, np.mean(quad, 0) / size))


def _surely_read(run: Sequence[Seen]) -> bool:
    return all(word.certainty >= (_SURE_DIGIT if word.kind == "number" else _SURE_LETTER) for word in run)


def _legible(among: Sequence[Seen]) -> bool:
    clear = sum(len(word.text) for word in among if word.certainty >= _CLEAR)
    return clear > _LEGIBLE_SHARE * sum(len(word.text) for word in among)


def _missing(page: Page, check: TextCheck, among: list[Seen], text: str, reason: str) -> Finding:
    likeness, run = next(iter(nearest(among, _split(text))), (0, []))
    if likeness < _WORTH_NAMING:
        return Finding(check, False, reason if among else f"{reason}; no text can be read there")
    return _near(page, check, widened(run), f'{reason}; the nearest is "{text_of(widened(run))}"')


def _near(page: Page, check: TextCheck, run: Sequence[Seen], reason: str) -> Finding:
    return Finding(check, False, reason, nearest=text_of(run), quad=page.quad(run))
