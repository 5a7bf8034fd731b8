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

_WELL_INSIDE, _PINCH_REACH = (0.15, 0.15, 0.85, 0.85), (0.45, 0.1)
_FAR_EDGE = 0.82
_SAME_SHAPE = 0.08  # of the aspect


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
    if dialog is None or recorded is None or recorded.modal is not None:
        return _aim(step, recorded, present, recorded_aspect)
    with suppress(NotHere):
        if boxes.holds(
            boxes.padded(dialog, present.line_px),
            (found := _aim(step, recorded, present, recorded_aspect)).start * present.extent[:2],
        ):
            return found
    heading = title(present)
    raise Mismatch("a dialog lies over the target" + (f': "{heading}"' if heading else ""), dialog)


def _aim(step: GestureStep, recorded: Page | None, present: Page, recorded_aspect: float) -> Aim:
    point, target = np.array(step.centre or middle(step.points)), step.target or Target()
    index = target.element if recorded else None
    if target.text and (recorded is None or index is None or bare(target.text) != bare(recorded.label(index) or "")):
        there, reason = _found(locate_text(target.text, present))  # a person wrote this label
        return Aim(boxes.centre(there) / present.extent[:2], None, reason)
    if step.direction and (
        index is None or (target.kind in ("list", "grid", "image") and not target.role) or step.fingers == 2
    ):
        return _on_surface(step, point, recorded, present)
    if recorded is None:
        if abs(np.log(present.extent[0] / present.extent[1] / recorded_aspect)) > _SAME_SHAPE:
            raise Mismatch("the step has only a place, and this display has another shape: give it a target")
        return Aim(point, None, "same place")
    matcher = Matcher(recorded, present)
    if index is None:
        there, reason = _found(matcher.locate_spot(point * recorded.extent[:2]))
        return Aim(boxes.centre(there) / present.extent[:2], None, reason)
    return _on_element(step, point, index, matcher)


def _on_element(step: GestureStep, point: Array, index: int, matcher: Matcher) -> Aim:
    recorded, present = matcher.pages
    element = recorded.elements[index]
    if element.kind in CONTAINERS:  # a row is touched on its label, clear of any control in it
        leaves = sorted(
            recorded.below(index), key=lambda i: -boxes.area(recorded.boxes_px[i]) * (recorded.name(i) == "image")
        )
        index = next((i for i in leaves if recorded.text(i) == recorded.label(index)), index)
    lines = (element.text or "").count("\n") + 1
    if lines > 1 and step.direction is None:  # they may be two things that were read as one
        x0, y0, x1, y1 = recorded.extent * (element.label_box or element.box)
        n = np.clip((point[1] * recorded.extent[1] - y0) / (y1 - y0) * lines // 1, 0, lines - 1)
        line = matcher.locate(np.array([x0, y0 + (y1 - y0) * n / lines, x1, y0 + (y1 - y0) * (n + 1) / lines]))
        if line.box is not None:
            return Aim(boxes.centre(line.box) / present.extent[:2], None, line.reason)
    there, reason = _found(matcher.locate(recorded.boxes_px[index]))
    box = there / present.extent
    if element.kind in CONTAINERS and step.direction is None and (x := _in_margin(point[0], index, there, matcher)):
        return Aim(np.array([x, boxes.centre(box)[1]]), None, reason)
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


def _in_margin(across: float, label: int, there: Array, matcher: Matcher) -> float | None:
    """A touch ahead of a row's label, or at the display's far edge, may be on a control that was not made out."""
    recorded, present = matcher.pages
    x, box = across * recorded.extent[0], recorded.boxes_px[label]
    scale = matcher.pairing.scale if matcher.pairing else 1
    if (
        not recorded.text(label)
        or box[1] - recorded.boxes_px[recorded.elements[label].parent or label, 1] > 2 * recorded.line_px
    ):
        return None  # a caption under a picture
    if x < box[0]:
        return float(max(there[0] - (box[0] - x) * scale, 1) / present.extent[0])
    return (
        float(1 - (recorded.extent[0] - x) * scale / present.extent[0]) if across > _FAR_EDGE and x > box[2] else None
    )


def _on_surface(step: GestureStep, point: Array, recorded: Page | None, present: Page) -> Aim:
    """A scroll or a pinch needs only the right area. A strip that scrolls sideways is found by what it holds."""
    target = step.target or Target()
    if recorded is None:
        return Aim(point, None, "same place")
    matcher = Matcher(recorded, present)
    if step.fingers == 2:  # kept to a band, since bars and panels take more of a smaller display
        there = matcher.carried(point * recorded.extent[:2])
        if there is not None and boxes.holds(_WELL_INSIDE, there / present.extent[:2]):
            point = there / present.extent[:2]
        return Aim(point, boxes.padded(np.tile(point, 2), _PINCH_REACH), "same place")
    if target.element is None or target.kind == "image" or boxes.size(target.box or (0, 0, 1, 1))[1] > 0.5:
        return Aim(point, None, "same place")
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
