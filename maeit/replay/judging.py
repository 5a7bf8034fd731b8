"""Whether a page is the one that a case expects."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from maeit import boxes
from maeit.case import TextCheck
from maeit.case.wording import quoted
from maeit.geometry import bounds, rectangle, size_of
from maeit.gui.difference import redrawn
from maeit.gui.graph import front, shows, title
from maeit.gui.matcher import Matcher
from maeit.gui.page import Page
from maeit.gui.wording import BLURRED_ALIKE, CERTAIN, SAME_WORDS, WELL_READ, is_stable, likeness
from maeit.replay.eyes import differs
from maeit.replay.results import Mismatch
from maeit.text.checking import Finding, as_checks, check_image, check_lines
from maeit.text.lines import Line

_OF_RECORDED, _CHANGED = 0.15, (0.0002, 0.005)  # the change needed, and its bounds as shares of the display
_TITLE_SHIFT = 0.15  # of the height: the same words further off are a row that leads to the screen, not its title
_WITH_TITLE, _WITHOUT_TITLE = 0.3, 0.65  # the share of its texts that a screen needs


def check_screen(node: str, recorded: Sequence[Page], present: Page, moved: bool) -> None:
    """`recorded` are pictures of that node. `moved` says that its content was scrolled or zoomed by some amount."""
    if not any(_resembles(page, present, moved) for page in recorded):
        heading = title(present)
        raise Mismatch(f"the screen is not {quoted(node)}" + (f": it shows {quoted(heading)}" if heading else ""))


def check_texts(wanted: Sequence[str | TextCheck], page: Page, recorded: Page | None = None) -> None:
    """Plain words that the page's own reading has are taken from it. Values, absences and misses get a closer look.

    A text that was read off the `recorded` page may be a letter off, and need not show if it lies beyond this display.
    """
    filmed = {words: i for i in recorded.leaves if is_stable(words := recorded.text(i) or "")} if recorded else {}
    lines = [
        Line(text, rectangle(*page.extent * (element.label_box or element.box)), element.confidence or 0)
        for i, element in enumerate(page.elements)
        if (text := page.text(i))
    ]
    plain = [one for one in wanted if isinstance(one, str) and not any(map(str.isdigit, one))]
    quick = zip(plain, check_lines(lines, size_of(page.image), plain), strict=True)
    found = [text for text, finding in quick if finding.passed or (text in filmed and _slipped(text, page.texts))]
    rest = [one for one in wanted if one not in found]
    findings = _closer_look(page, tuple(check.model_dump_json() for check in as_checks(rest))) if rest else []
    for one, finding in zip(rest, findings, strict=True):
        index = filmed.get(one) if isinstance(one, str) and not finding.passed else None
        slipped = index is not None and _slipped(finding.wanted.text, [finding.nearest or "?"])
        if not (finding.passed or slipped or (recorded and index is not None and _beyond(recorded, index, page))):
            raise Mismatch(finding.reason, None if finding.quad is None else bounds(finding.quad))


def check_reaction(before: Page, page: Page, recorded: Sequence[Page]) -> None:
    """A focus ring or a highlight must not pass for the larger change between the two `recorded` pages."""
    comparable = len(recorded) == 2 and recorded[0].image.shape == recorded[1].image.shape
    filmed = recorded[0].changes_to(recorded[1]).mean() if comparable else 0.0
    if not differs(before.image, page.image, float(np.clip(_OF_RECORDED * filmed, *_CHANGED))):
        raise Mismatch("the display did not react")
    if comparable and _words_change(*recorded) and sorted(before.texts) == sorted(page.texts):
        raise Mismatch("the display's texts did not change")


def _words_change(before: Page, after: Page) -> bool:
    changed = before.changes_to(after)
    return any(
        (after.elements[i].confidence or 0) >= CERTAIN
        and redrawn(after.elements[i].box, changed)
        and not shows(before, text)
        for i in front(after)
        if (text := after.text(i)) and any(map(str.isalpha, text))
    )


def check_again(label: str, before: Page, page: Page) -> None:
    """For a label that stays where it was touched, and must also come up as a heading."""
    if page.count(label) <= min(before.count(label), 1):
        raise Mismatch(f"{quoted(label)} is shown only where it was touched")


def _slipped(text: str, seen: Sequence[str]) -> bool:
    return any(likeness(text, other) >= BLURRED_ALIKE for other in seen)


def _beyond(recorded: Page, index: int, present: Page) -> bool:
    there = Matcher(recorded, present).carried(boxes.centre(recorded.boxes_px[index]))
    whole = boxes.padded([0, 0, *present.extent[:2]], -present.line_px * np.array([2, 1]))
    return there is not None and not boxes.holds(whole, there)


@lru_cache(maxsize=1)
def _closer_look(page: Page, checks: tuple[str, ...]) -> list[Finding]:
    return check_image(page.image, [TextCheck.model_validate_json(check) for check in checks], upright=True)


def _resembles(recorded: Page, present: Page, moved: bool) -> bool:
    """Another device shows more or less of a screen, so it is enough that one's texts are among the other's."""
    ours, theirs = _landmarks(recorded), _landmarks(present)
    if not ours or (moved and len(ours) < 2 and title(recorded) is None):
        return True  # a photo or a map: there is nothing to go by
    shares = [np.mean([shows(present, text) for text in ours])]
    if len(theirs) > 2:
        shares.append(np.mean([shows(recorded, text) for text in theirs]))
    heading = title(recorded)
    height = next((recorded.elements[i].box[1] for i in recorded.leaves if recorded.text(i) == heading), 0)
    level = (present.text(i) or "" for i in present.leaves if abs(present.elements[i].box[1] - height) < _TITLE_SHIFT)
    titled = heading is not None and any(likeness(heading, text) >= SAME_WORDS for text in level if text)
    if moved:
        return bool(titled or max(shares) > 0 or not theirs)
    return bool(max(shares) >= (_WITH_TITLE if titled or heading not in ours else _WITHOUT_TITLE))


def _landmarks(page: Page) -> list[str]:
    sure = (i for i in front(page) if (page.elements[i].confidence or 0) >= WELL_READ and page.name(i) != "input")
    return [text for i in sure if is_stable(text := page.text(i) or "")]
