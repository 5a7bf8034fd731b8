"""Keeps a step's target in agreement with its point and with the screen before it."""

import numpy as np

from maeit import boxes
from maeit.arrays import Array
from maeit.case import GestureStep, Target
from maeit.gui.page import Page
from maeit.gui.targets import Contact, choose, describe
from maeit.replay.strokes import PHONE_MM
from maeit.review.draft import Draft
from maeit.review.records import changed
from maeit.review.screens import change_between


def with_target(draft: Draft, step: GestureStep, element: int | None) -> GestureStep:
    page = draft.page(step.before)
    if page is None or element is None:
        return changed(step, target=None)
    target = describe(page, element, point_of(step))
    picture = draft.desk.keep(boxes.crop(page.rgba, page.boxes_px[element])) if page.known.any() else None
    return changed(step, target=changed(target, step.target.model_extra if step.target else None, picture=picture))


def aimed(draft: Draft, step: GestureStep) -> GestureStep:
    """With the element under its point."""
    return with_target(draft, step, _under(draft, step))


def aimed_again(draft: Draft, old: GestureStep, new: GestureStep) -> GestureStep:
    """A target, which a person may have picked or named, is kept while the gesture stays on the same thing."""
    target, point, under = old.target, point_of(new), _under(draft, new)
    if target is None or under != _under(draft, old) or (target.box and not boxes.holds(target.box, point)):
        return with_target(draft, new, under)
    return changed(new, target=_offset(target, point))


def point_of(step: GestureStep) -> Array:
    return np.mean(step.points, 0)


def _offset(target: Target, point: Array) -> Target:
    if target.box is None:
        return target
    return changed(target, offset=((point - target.box[:2]) / boxes.size(target.box).clip(1e-6)).round(3).tolist())


def _under(draft: Draft, step: GestureStep) -> int | None:
    """Extraction may choose an element beside the point. A person's point is exact."""
    page, point = draft.page(step.before), point_of(step)
    if page is None or not page.elements:
        return None
    contact = Contact(PHONE_MM * page.extent[:2] / page.extent[:2].min(), np.zeros(2), np.eye(3))
    index = choose(step, page, contact, change_between(page, draft.page(step.after) or page)).index
    if index is not None and boxes.holds(page.elements[index].box, point):
        return index
    return _smallest_holding(page, point) if step.direction is None else None


def _smallest_holding(page: Page, point: Array) -> int | None:
    pressable = (i for i, element in enumerate(page.elements) if i in page.leaves or element.role == "row")
    holding = [i for i in pressable if boxes.holds(page.elements[i].box, point)]
    return min(holding, key=lambda i: float(boxes.area(page.elements[i].box)), default=None)
