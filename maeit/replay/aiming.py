"""Where on the present page a recorded gesture belongs."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from maeit import boxes
from maeit.arrays import Array
from maeit.case import CONTAINERS, GestureStep, Target
from maeit.case.fields import middle
from maeit.gui.graph import title
from maeit.gui.matcher import Matcher, locate_text
from maeit.gui.page import Page
from maeit.gui.verdict import Match
from maeit.gui.wording import bare
from maeit.replay.results import Mismatch

_SAME_SHAPE = 0.08  # of the aspect
_SPOT_LINES = 0.6  # a touch on nothing is sought as a patch of this radius


class NotHere(Mismatch):
    """The target is absent, and not ambiguous: scrolling may bring it."""


@dataclass(frozen=True)
class Aim:
    """In shares of the present display."""

    start: Array
    reach: Array | None = None
    reason: str = ""


def aim(step: GestureStep, recorded: Page | None, present: Page, recorded_aspect: float) -> Aim:
    """Raises `Mismatch` sooner than guess. What shows through beside a dialog cannot be touched."""
    dialog = present.modal
    if dialog is None or recorded is None or any(element.role == "dialog" for element in recorded.elements):
        return _aim(step, recorded, present, recorded_aspect)
    with suppress(NotHere):
        if boxes.holds(dialog, (found := _aim(step, recorded, present, recorded_aspect)).start * present.extent[:2]):
            return found
    heading = title(present)
    raise Mismatch("a dialog lies over the target" + (f': "{heading}"' if heading else ""), dialog)


def _aim(step: GestureStep, recorded: Page | None, present: Page, recorded_aspect: float) -> Aim:
    point, target = np.array(step.centre or middle(step.points)), step.target or Target()
    index = target.element if recorded else None
    if target.text and (recorded is None or index is None or bare(target.text) != bare(recorded.label(index) or "")):
        there, reason = _found(locate_text(target.text, present))  # a person wrote this label
        return Aim(boxes.centre(there) / present.extent[:2], None, reason)
    if step.direction and (index is None or target.kind in ("list", "grid") or step.fingers == 2):
        return _on_surface(step, point, recorded, present)
    if recorded is None:
        if abs(np.log(present.extent[0] / present.extent[1] / recorded_aspect)) > _SAME_SHAPE:
            raise Mismatch("the step has only a place, and this display has another shape: give it a target")
        return Aim(point, None, "same place")
    matcher = Matcher(recorded, present)
    if index is None:
        there, reason = _found(
            matcher.locate(boxes.padded(np.tile(point, 2) * recorded.extent, _SPOT_LINES * recorded.line_px))
        )
        return Aim(boxes.centre(there) / present.extent[:2], None, reason)
    return _on_element(step, point, index, matcher)


def _on_element(step: GestureStep, point: Array, index: int, matcher: Matcher) -> Aim:
    recorded, present = matcher.pages
    element = recorded.elements[index]
    if element.kind in CONTAINERS:  # a row is touched on its label, clear of any control in it
        index = next((i for i in recorded.below(index) if recorded.text(i) == recorded.label(index)), index)
    there, reason = _found(matcher.locate(recorded.boxes_px[index]))
    box = there / present.extent
    if step.direction and element.role != "slider" and element.kind != "toggle":
        wide = boxes.size(element.box)[0] > 0.6 or not boxes.holds(recorded.elements[index].box, point)
        return Aim(np.array([point[0] if wide else boxes.centre(box)[0], boxes.centre(box)[1]]), None, reason)
    offset = ((point - element.box[:2]) / boxes.size(element.box).clip(1e-6)).clip(0, 1)
    if element.role == "slider":
        offset[1] = 0.5
    elif element.kind == "text" or element.kind == "input":
        offset = np.array([offset[0].clip(0.2, 0.6), 0.5])
    elif element.kind != "image" or element.role or boxes.size(recorded.boxes_px[index]).min() < 5 * recorded.line_px:
        offset = np.full(2, 0.5)
    return Aim(box[:2] + offset * boxes.size(box), box, reason)


def _on_surface(step: GestureStep, point: Array, recorded: Page | None, present: Page) -> Aim:
    """A scroll or a pinch needs only the right area. A strip that scrolls sideways is found by what it holds."""
    target = step.target
    if recorded is None or target is None or target.element is None or boxes.size(target.box or (0, 0, 1, 1))[1] > 0.5:
        return Aim(point, None, "same place")
    matcher = Matcher(recorded, present)
    for i in sorted(
        recorded.below(target.element), key=lambda i: boxes.gap(recorded.elements[i].box, np.tile(point, 2)).sum()
    ):
        if (match := matcher.locate(recorded.boxes_px[i])).box is not None:
            shift = boxes.centre(match.box) / present.extent[:2] - boxes.centre(recorded.elements[i].box)
            return Aim((point + shift * (0, 1)).clip(0, 1), None, match.reason)
    if step.gesture == "swipe_horizontal":
        raise NotHere(f"not here: nothing of the {target.kind} that was swiped")
    return Aim(point, None, "same place")


def _found(match: Match) -> tuple[Array, str]:
    if match.box is None:
        raise (Mismatch if match.ambiguous else NotHere)(f"the target is {match.reason}", match.runner_up)
    return match.box, match.reason
