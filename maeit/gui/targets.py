"""Which element a gesture was meant for."""

import math
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from maeit import boxes
from maeit.arrays import Array
from maeit.case import GestureStep, Target
from maeit.case.fields import middle
from maeit.gui.difference import part_of
from maeit.gui.look import is_blank
from maeit.gui.page import SIDES, Page

_ACROSS_MM, _ALONG_MM = 1.4, 2.6  # the error of a contact point, across its finger and along it
_FURTHEST_MM = 4.5  # a finger that is rolled or held flat touches this far from where it seems to
_LEAST_MM = 6.0  # apps make a small control touchable over about this much
_PRIORS = {"button": 3.0, "key": 3.0, "input": 2.5, "toggle": 3.0, "slider": 1.5, "icon": 1.5, "row": 1.5}
_PLAIN_PRIOR, _NOTHING_PRIOR = 0.7, 1.2
_ANSWERED = 2.5  # an element that changed while the rest did not is this much likelier
_MOVED = 12.0  # the same for a slider or a toggle, which always shows a touch
_MARGIN = 0.25  # of the width: a list's labels start within this
_LOCAL_CHANGE = 0.06  # of the display


@dataclass(frozen=True)
class Contact:
    size_mm: Array  # of the display
    backward: Array  # the direction from the fingertip along its finger
    to_frame: Array  # from shares of the display to the video's pixels
    exact: bool = False


@dataclass(frozen=True)
class Choice:
    index: int | None
    belief: float = 1.0
    rival: int | None = None


def choose(step: GestureStep, page: Page, contact: Contact, changed: Array) -> Choice:
    """`changed` is a map of what the step changed on the display."""
    point = np.array(middle(step.points))
    shares = page.boxes_px / page.extent
    if step.direction is None:
        pressable = [
            i for i, e in enumerate(page.elements) if e.role == "row" or (i in page.leaves and _telling(page, i))
        ]
        if step.gesture == "double_tap" and changed.mean() > _LOCAL_CHANGE:  # it zoomed whatever lay there
            pressable = [i for i in pressable if page.elements[i].kind not in ("text", "image")]
        choice = _likeliest(page, pressable, point, contact, changed)
        return choice if choice.index is None else Choice(_meant(page, choice.index), choice.belief, choice.rival)
    under = sorted(map(int, np.flatnonzero(boxes.holds(shares, point))), key=lambda i: boxes.area(shares[i]))
    if step.gesture == "swipe_horizontal":
        sliders = [i for i in page.leaves if page.name(i) in ("slider", "toggle")]
        if (choice := _likeliest(page, sliders, point, contact, changed)).index is not None:
            return choice
    if step.fingers == 1 and changed.any():
        for i in under:  # it was dragged if little changed away from its course
            course = boxes.around([shares[i], shares[i] + np.tile(step.travel, 2)])
            if boxes.area(course) < 0.2 and part_of(changed, boxes.padded(course, 0.02)).sum() > 0.75 * changed.sum():
                return Choice(i)
    scrolls = ("list", "grid") if step.fingers == 1 else ()
    wide = (i for i in under if page.name(i) in scrolls or (page.name(i) == "image" and boxes.area(shares[i]) > 0.12))
    return Choice(next(wide, None))


def describe(page: Page, index: int, point: Array) -> Target:
    element = page.elements[index]
    offset = (point - element.box[:2]) / boxes.size(element.box).clip(1e-6)
    nearest = {side: page.neighbour(index, side) for side in SIDES}
    beside: dict[Any, Any] = {side: page.text(near) for side, near in nearest.items() if near is not None}
    return Target(
        text=page.label(index),
        kind=element.kind,
        role=element.role,
        element=index,
        box=element.box,
        offset=offset.clip(0, 1).round(3).tolist(),
        path=page.path(index),
        neighbours=beside or None,
    )


def surface(page: Page, point: Array) -> tuple[int, Array] | None:
    """A plain patch round the point with one label on it is a button, whatever its shape: that label, and the box."""
    small = cv2.resize(page.image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    seed = (point * np.subtract(small.shape[1::-1], 1)).astype(int)
    count, _, _, (x, y, width, height) = cv2.floodFill(
        small, None, seed, 0, (22,) * 3, (22,) * 3, cv2.FLOODFILL_FIXED_RANGE
    )
    box = 2.0 * np.array([x, y, x + width, y + height])
    labels = [i for i in page.leaves if boxes.within(page.boxes_px[i], box) > 0.6]
    plain = count > 0.7 * width * height and boxes.area(box) < 0.2 * boxes.area([0, 0, *page.extent[:2]])
    return (labels[0], box) if plain and len(labels) == 1 and page.name(labels[0]) in ("text", "icon") else None


def bare_row(page: Page, point: Array) -> tuple[int, Array] | None:
    """Beside one of a column of labels lies its row, though nothing frames it: that label, and the box."""
    at = point * page.extent[:2]
    level = [i for i in page.leaves if boxes.gap(page.boxes_px[i], np.tile(at, 2))[1] < 0.6 * page.line_px]
    label = max((i for i in level if page.boxes_px[i, 2] < at[0]), key=lambda i: page.boxes_px[i, 2], default=None)
    if label is None or page.name(label) != "text" or page.elements[label].box[0] > _MARGIN:
        return None
    left, top, right, bottom = page.boxes_px[label]
    column = [i for i in page.leaves if page.name(i) == "text" and abs(page.boxes_px[i, 0] - left) < page.line_px / 2]
    end = min((page.boxes_px[i, 0] for i in level if page.boxes_px[i, 0] > right), default=page.extent[0])
    return (label, boxes.padded([left, top, end, bottom], (0, 0.6 * page.line_px))) if len(column) > 2 else None


def _telling(page: Page, index: int) -> bool:
    """Whether it could be known again: an empty cell cannot, nor a scrap at the edge of what the hand hid."""
    element, box = page.elements[index], page.boxes_px[index]
    if element.kind in ("input", "toggle") or (len(element.text or "") > 1 and page.in_front(box)):
        return True
    face = page.extent * (element.label_box or element.box)
    blank = (
        element.kind == "button"
        and element.label_box is None
        and is_blank(page.image, boxes.padded(box, -0.2 * boxes.size(box)))
    )
    return page.in_front(box) and not blank and page.share_seen(boxes.padded(face, 0.2 * page.line_px)) > 0.9


def _likeliest(page: Page, candidates: list[int], point: Array, contact: Contact, changed: Array) -> Choice:
    """Weighs how well each element explains the point against a touch on nothing."""
    at_mm = point * contact.size_mm
    error_mm = np.hypot(_ALONG_MM * contact.backward, _ACROSS_MM * contact.backward[::-1]).clip(_ACROSS_MM)
    error_mm, furthest_mm = (error_mm / 4, _FURTHEST_MM / 3) if contact.exact else (error_mm, _FURTHEST_MM)
    odds: dict[int | None, float] = {None: _NOTHING_PRIOR / contact.size_mm.prod() ** 0.75}
    for i in candidates:
        box = np.array(page.elements[i].box)
        if np.hypot(*boxes.gap(box, np.tile(point, 2)) * contact.size_mm) > furthest_mm:
            continue
        half_mm = np.maximum(boxes.size(box) * contact.size_mm, _LEAST_MM) / 2
        off_mm = boxes.centre(box) * contact.size_mm - at_mm
        mass = math.prod(
            _normal(off + half, error) - _normal(off - half, error)
            for off, half, error in zip(off_mm, half_mm, error_mm, strict=True)
        )
        prior = _PRIORS.get(page.name(i), _PLAIN_PRIOR)
        stirred = part_of(changed, boxes.padded(box, -0.25 * boxes.size(box))).mean() * (changed.mean() < _LOCAL_CHANGE)
        if page.name(i) in ("slider", "toggle"):
            prior *= _MOVED if stirred > 0.01 else 1
        elif stirred > 0.08:
            prior *= _ANSWERED
        odds[i] = prior * mass / (4 * half_mm.prod()) ** 0.75
    best = max(odds, key=lambda i: odds[i])
    if best is None:
        return Choice(None)
    others = [i for i in odds if i is not None and i != best and not _one_thing(page, i, best)]
    rival = max(others, key=lambda i: odds[i], default=None)
    return Choice(best, odds[best] / (odds[best] + (odds[rival] if rival is not None else 0)), rival)


def _one_thing(page: Page, a: int, b: int) -> bool:
    """Whether a touch on either would do the same: a row and its parts, or an icon and its caption."""
    rows = [next((j for j in (i, *page.ancestors(i)) if page.name(j) == "row"), i) for i in (a, b)]
    nested = boxes.within(page.boxes_px[[a, b]], page.boxes_px[[b, a]]).max() > 0.8
    return rows[0] == rows[1] or bool(nested) or (page.label(a) is not None and page.label(a) == page.label(b))


def _meant(page: Page, index: int) -> int:
    """A row's second line, or the picture that leads it, stands for the row."""
    row = page.elements[index].parent
    if row is None or page.name(row) != "row" or page.elements[index].kind not in ("text", "image"):
        return index
    title = next((i for i in page.below(row) if page.text(i) == page.label(row)), index)
    own, first = page.boxes_px[[index, title]]
    return row if index != title and own[0] < first[0] + page.line_px else index


def _normal(value: float, spread: float) -> float:
    return (1 + math.erf(value / spread / math.sqrt(2))) / 2
