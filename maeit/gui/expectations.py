"""What a step should be followed by, on any day and any device."""

from collections.abc import Sequence

import numpy as np

from maeit import boxes
from maeit.arrays import Array
from maeit.case import Expectation, GestureStep
from maeit.gui.difference import redrawn
from maeit.gui.graph import front, shows, title
from maeit.gui.page import Page
from maeit.gui.wording import WELL_READ, bare, is_stable

_MOST_TEXTS, _MOST_LETTERS = 3, 48
_FOLD = 0.62  # of the height: what lies lower on a page that scrolls may be out of sight on a smaller device
_TOP = 0.12  # of the height: a title or a caption lies this near an end
_CLEAR_CHANGE = 0.0008  # of the display: a check box, but no caret


def expectation(
    step: GestureStep,
    before: Page,
    after: Page,
    node: str,
    moved_on: bool,
    changed: Array,
    earlier: Sequence[Page] = (),
) -> Expectation:
    """`moved_on` says that the step led to another node, and `earlier` are pictures of that node from before.

    How far a swipe or a pinch reaches differs by device, and so does where a page stands when one comes back to it.
    """
    if step.typing is not None:
        return Expectation(screen=node)
    texts = []
    if step.direction is None:
        heading = title(after)
        new = [
            i for i in front(after) if _lasting(after, i, moved_on) and _appeared(before, after, i, changed, moved_on)
        ]
        ranked = sorted(new, key=lambda i: (after.text(i) != heading, after.elements[i].box[1]))
        texts = [
            text for i in ranked if (text := after.text(i) or "") == heading or not any(shows(p, text) for p in earlier)
        ]
        texts = _echo(step, before, after, changed) + texts
    scrolls = step.gesture == "swipe_vertical" and not moved_on  # a larger display may have nothing to scroll
    changes = changed.mean() > _CLEAR_CHANGE and not scrolls
    return Expectation(
        screen=node, texts=[*list(dict.fromkeys(texts))[:_MOST_TEXTS]], changes=True if changes else None
    )


def _echo(step: GestureStep, before: Page, after: Page, changed: Array) -> list[str]:
    """The label that was touched, where it comes again as a heading: it alone may tell this page from its like."""
    label = bare(step.target.text or "") if step.target else ""
    for i in front(after) if len(label) > 2 else ():
        box, text = np.array(after.elements[i].box), after.text(i) or ""
        stayed = any(before.text(j) == text and boxes.iou(before.elements[j].box, box) > 0.3 for j in before.leaves)
        if bare(text) == label and not stayed and redrawn(box, changed) and after.elements[i].kind != "input":
            heading = box[1] < _TOP or box[1] > 1 - _TOP or after.count(text) > before.count(text)
            return [text] if heading and (after.elements[i].confidence or 0) >= WELL_READ else []
    return []


def _lasting(page: Page, index: int, moved_on: bool) -> bool:
    """Whether it is a stable text, well read and whole, that a smaller display would show too."""
    element, text = page.elements[index], page.text(index) or ""
    box = element.label_box or element.box
    if (
        not is_stable(text)
        or (element.confidence or 0) < WELL_READ
        or element.kind == "input"
        or "\n" in (element.text or "")
    ):
        return False
    whole = page.share_seen(boxes.padded(page.extent * box, page.line_px / 2)) == 1 and 0.01 < box[0] < box[2] < 0.99
    high = box[3] < _FOLD or page.modal is not None or not (moved_on or page.elements[index].parent is not None)
    return whole and high and len(text) <= _MOST_LETTERS and not text.endswith(("..", "…"))


def _appeared(before: Page, after: Page, index: int, changed: Array, moved_on: bool) -> bool:
    """A text that was only not read before has not appeared."""
    box, words = np.array(after.elements[index].box), bare(after.text(index) or "")
    hidden = moved_on and before.share_seen(before.extent * box) < 0.5
    known = shows(before, after.text(index) or "") or (
        not moved_on and any(words in bare(text) for text in before.texts)
    )
    return (redrawn(box, changed) or hidden) and not known
