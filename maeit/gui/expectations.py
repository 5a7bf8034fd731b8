"""What a step should be followed by, on any day and any device."""

from maeit import boxes
from maeit.arrays import Array
from maeit.case import Expectation, GestureStep
from maeit.gui.graph import front, shows, title
from maeit.gui.page import Page
from maeit.gui.wording import is_stable

_MOST_TEXTS, _MOST_LETTERS = 3, 48
_WELL_READ = 0.96
_FOLD = 0.62  # of the height: what lies lower on a page that scrolls may be out of sight on a smaller device
_CLEAR_CHANGE = 0.0008  # of the display: a check box, but no caret


def expectation(step: GestureStep, before: Page, after: Page, node: str, moved_on: bool, changed: Array) -> Expectation:
    """`moved_on` says that the step led to another node. How far a swipe or a pinch reaches differs by device."""
    texts = _appeared(before, after, moved_on) if moved_on or step.direction is None else []
    scrolls = step.gesture == "swipe_vertical" and not moved_on  # a larger display may have nothing to scroll
    changes = changed.mean() > _CLEAR_CHANGE and not scrolls and step.typing is None
    return Expectation(screen=node, texts=[*texts] * (step.typing is None), changes=True if changes else None)


def _appeared(before: Page, after: Page, moved_on: bool) -> list[str]:
    heading, found = title(after), []
    in_dialog = any(element.role == "dialog" for element in after.elements)
    for i in front(after):
        element, text = after.elements[i], after.text(i) or ""
        box = element.label_box or element.box
        whole = (
            after.share_seen(boxes.padded(after.extent * box, after.line_px / 2)) == 1 and 0.01 < box[0] < box[2] < 0.99
        )
        fits = len(text) <= _MOST_LETTERS and not text.endswith(("..", "…")) and (in_dialog or box[3] < _FOLD)
        new = not shows(before, text) and (moved_on or before.share_seen(before.extent * box) > 0.9)
        if (
            is_stable(text)
            and (element.confidence or 0) >= _WELL_READ
            and whole
            and fits
            and new
            and after.name(i) != "input"
        ):
            found.append((text != heading, box[1], text))
    return list(dict.fromkeys(text for _, _, text in sorted(found)))[:_MOST_TEXTS]
