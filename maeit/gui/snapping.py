"""Puts a step on its target."""

import numpy as np

from maeit import boxes
from maeit.arrays import Array
from maeit.case import GestureStep, Target
from maeit.case.fields import middle
from maeit.geometry import project
from maeit.gui.page import Page
from maeit.gui.reading import with_closer_look
from maeit.gui.targets import Choice, Contact, bare_row, choose, surface
from maeit.gui.tree import in_shares

_SURE_TARGET, _BEYOND_DOUBT = 0.6, 0.9
_INSIDE_MM = 0.7


def aimed(step: GestureStep, contact: Contact, pages: list[Page], n: int) -> GestureStep:
    """The step with its target's box, and its point moved onto a control that it seemed to lie beside.

    Page n is replaced by a better reading of the target, which may be a button that was missed.
    """
    page = original = pages[n]
    point = np.array(middle(step.points))
    choice = choose(step, page, contact, page.changes_to(pages[n + 1]))
    if step.direction is None and choice.index is None and (button := surface(page, point) or bare_row(page, point)):
        choice, shares = Choice(button[0]), in_shares(button[1], page.extent)
        page = page.with_element(
            button[0], kind="button", role=None, box=shares, label_box=page.elements[button[0]].box
        )
    if choice.index is not None and page.name(choice.index) not in ("list", "grid"):
        named = (i for i in page.below(choice.index) if page.name(i) == "text" or page.text(i))
        page = with_closer_look(page, next(named, choice.index))
    pages[:] = [page if other is original else other for other in pages]
    if choice.index is None:
        hidden = step.direction is None and page.share_seen(boxes.padded(np.tile(point, 2), 0.02) * page.extent) < 0.5
        return _doubted(step, "the hand hid what was touched") if hidden else step
    box = np.array(page.elements[choice.index].box)
    update: dict[str, object] = {"target": Target(box=page.elements[choice.index].box)}
    inner = boxes.padded(box, -np.minimum(0.35 * boxes.size(box), _INSIDE_MM / contact.size_mm))
    control = page.elements[choice.index].kind in ("button", "input", "toggle") and choice.belief > _BEYOND_DOUBT
    if control and not contact.exact and (step.direction is None or page.name(choice.index) == "slider"):
        shift = point.clip(inner[:2], inner[2:]) - point
        shift[0] *= step.direction is None
        points, end_points = ((np.array(xy) + shift).clip(0, 1).round(4) for xy in (step.points, step.end_points))
        update |= {
            "points": _pairs(points),
            "end_points": _pairs(end_points),
            "frame_points": _pairs(project(contact.to_frame, points).round(1)),
        }
        if step.path:
            update["path"] = [_pairs((np.array(track) + np.append(0, shift)).round(4)) for track in step.path]
    step = step.model_copy(update=update)
    if choice.belief < _SURE_TARGET and choice.rival is not None:
        label = page.label(choice.rival)
        return _doubted(
            step, f'it may have hit "{label[:30]}"' if label else f"it may have hit the next {page.name(choice.rival)}"
        )
    return step


def _pairs(rows: Array) -> list[tuple[float, ...]]:
    return [tuple(row) for row in rows.tolist()]


def _doubted(step: GestureStep, reason: str) -> GestureStep:
    if step.needs_review:
        return step
    return step.model_copy(
        update={"needs_review": True, "review_reason": reason, "confidence": min(step.confidence, _SURE_TARGET)}
    )
