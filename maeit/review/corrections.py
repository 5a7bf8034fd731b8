"""The edits that change one step. Each returns the index of the step to show, if that is another one."""

from typing import Annotated, Any

import numpy as np
from pydantic import Field

from maeit import boxes
from maeit.case import CheckStep, Direction, Expectation, Gesture, GestureStep, TextCheck
from maeit.case.fields import Index, Name, ScreenPoint, Seconds
from maeit.case.values import VARIABLE
from maeit.errors import InputError
from maeit.replay.strokes import MAX_TURN_DEG
from maeit.review import motion, screens
from maeit.review.draft import Draft, start_of
from maeit.review.records import changed
from maeit.review.targets import aimed_again, point_of, with_target
from maeit.text.checking import as_checks

_LEAST_S = {"double_tap": 0.25, "long_press": 0.5, "zoom": 0.3, "rotate": 0.3}  # nobody makes these any faster


def accept(draft: Draft, step: Index) -> None:
    draft.steps[step] = _accepted(draft.gesture(step))


def set_gesture(
    draft: Draft,
    step: Index,
    gesture: Gesture,
    direction: Direction | None = None,
    amount: Annotated[float, Field(ge=0.01, le=MAX_TURN_DEG)] | None = None,
) -> None:
    old = new = draft.gesture(step)
    if (gesture, direction or old.direction, amount) == (old.gesture, old.direction, None):
        return accept(draft, step)
    if gesture != old.gesture:
        end_s = min(old.start_s + _LEAST_S.get(gesture, 0), _room(draft, step)[1])
        new = motion.retimed(old, old.start_s, end_s) if end_s > old.end_s else old
        new = changed(new, evidence=old.evidence and changed(old.evidence, classifier=None))
    new = motion.reshaped(new, gesture, direction, amount, draft.aspect(old))
    _settle(draft, step, changed(new, typing=None, typed=None) if new.direction else new)


def drag(draft: Draft, step: Index, to: ScreenPoint, handle: motion.Handle = "whole", finger: Index = 0) -> None:
    old = draft.gesture(step)
    _settle(draft, step, motion.dragged(old, handle, finger, np.array(to), draft.aspect(old)))


def pick_target(draft: Draft, step: Index, element: Index | None) -> None:
    """The gesture moves onto the element, unless it is on it already."""
    new = draft.gesture(step)
    if element is not None:
        page = draft.page(new.before)
        if page is None or element >= len(page.elements):
            raise InputError("The screen before the step has no such element.")
        if not boxes.holds(box := page.elements[element].box, point_of(new)):
            new = draft.placed(motion.dragged(new, "whole", 0, boxes.centre(box), draft.aspect(new)))
        if not boxes.holds(box, point_of(new)):
            raise InputError("There is no room for both fingers round that element: drag them closer first.")
    draft.steps[step] = _accepted(with_target(draft, new, element))


def name_target(draft: Draft, step: Index, text: str) -> None:
    """Replay looks for a label that a person wrote. It fills in variables only where the target has no box."""
    old = draft.gesture(step)
    target = dict(old.target or {}) | {"text": text or None}
    if VARIABLE.search(text):
        target |= dict.fromkeys(("element", "box", "offset", "path", "neighbours", "picture"))
    draft.steps[step] = _accepted(changed(old, target=target if text or target.get("box") else None))


def set_typed(draft: Draft, step: Index, text: Name) -> None:
    if (old := draft.gesture(step)).typing is None:
        raise InputError(f"Step {step + 1} types nothing.")
    first, tap = next((index, tap) for index, tap in draft.gestures() if tap.typing == old.typing)
    draft.steps[first] = changed(tap, typed=text)


def retime(draft: Draft, step: Index, start_s: Seconds | None = None, end_s: Seconds | None = None) -> None:
    """A start that is put past the end, or an end before the start, takes the whole step with it."""
    old, (earliest_s, latest_s) = draft.gesture(step), _room(draft, step)
    if start_s is None:
        start_s = old.start_s if end_s is None or end_s >= old.start_s else max(end_s - old.duration_s, 0)
    if end_s is None:
        end_s = old.end_s if start_s <= old.end_s else start_s + old.duration_s
    if start_s != old.start_s and not earliest_s <= start_s <= latest_s:
        raise InputError(f"To stay in order, the step must start between {earliest_s:.2f} and {latest_s:.2f} s.")
    new = motion.retimed(old, start_s, min(end_s, max(draft.base.source.duration_s, old.end_s)))
    draft.steps[step] = new if new.start_s == old.start_s else draft.placed(new)


def set_expectation(draft: Draft, step: Index, screen: Name | None, changes: bool) -> None:
    old = draft.gesture(step)
    expect = changed(old.expect or Expectation(), screen=screen, changes=changes or None)
    draft.steps[step] = changed(old, expect=expect)


def set_text(draft: Draft, step: Index, position: Index | None, fields: dict[str, Any] | None) -> None:
    """Adds an expected text (no `position`), removes one (no `fields`), or changes those fields of one."""
    old = draft.step(step)
    expect = None if isinstance(old, CheckStep) else draft.gesture(step).expect or Expectation()
    texts = list(expect.texts if expect else old.expect if isinstance(old, CheckStep) else ())
    if position is not None and position >= len(texts):
        raise InputError("The step expects no such text.")
    at = len(texts) if position is None else position
    known = [dict(check) for check in as_checks(texts[at : at + 1])] if fields else []
    texts[at : at + 1] = [_plain(TextCheck.model_validate({**dict(*known), **fields}))] if fields else []
    as_checks(texts[at : at + 1] if fields else [])
    if not texts and expect is None:
        raise InputError("A check needs a text. To do without it, delete the step.")
    draft.steps[step] = changed(old, expect=changed(expect, texts=texts) if expect else texts)


def rename_screen(draft: Draft, node: Name, name: Name) -> None:
    """Giving it another screen's name says that the two are the same."""
    screens.rename(draft, node, name)
    draft.desk.rejoined.clear()


def dismiss(draft: Draft, doubt: Index) -> None:
    if doubt >= len(draft.doubts):
        raise InputError("There is no such doubt.")
    del draft.doubts[doubt]


def _settle(draft: Draft, index: int, new: GestureStep) -> None:
    old = draft.gesture(index)
    if new.points != old.points:
        new = draft.placed(new)
    if new.gesture != old.gesture:
        new = screens.expecting_anew(draft, old, new)
    if (new.gesture, new.points) != (old.gesture, old.points):
        new = aimed_again(draft, old, new)
    draft.steps[index] = _accepted(new)


def _accepted(step: GestureStep) -> GestureStep:
    return changed(step, needs_review=False, review_reason=None, confidence=1.0)


def _room(draft: Draft, index: int) -> tuple[float, float]:
    """The starts of the steps on either side."""
    earlier, later = (
        [start_s for step in steps if (start_s := start_of(step)) is not None]
        for steps in (draft.steps[:index], draft.steps[index + 1 :])
    )
    return earlier[-1] if earlier else 0, later[0] if later else draft.base.source.duration_s


def _plain(check: TextCheck) -> str | TextCheck:
    return check.text if check.model_dump().keys() == {"text"} else check
