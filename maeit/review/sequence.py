"""The edits that add, delete and reorder steps, and mend the screens on both sides."""

from typing import Any, Literal

import numpy as np
from pydantic import TypeAdapter

from maeit.case import CheckStep, GestureStep, SecretStep, Step
from maeit.case.fields import Index, Name, ScreenPoint, Seconds
from maeit.case.wording import quoted
from maeit.errors import InputError
from maeit.review import motion
from maeit.review.draft import Draft, Recorded, start_of
from maeit.review.filmed import filmed_page
from maeit.review.records import changed
from maeit.review.screens import expected, led_to, left_behind, stored
from maeit.review.targets import aimed
from maeit.review.withholding import beside_secret
from maeit.text.checking import as_checks

_TAP_S, _SWIPE_S = 0.08, 0.25
_BEFORE_TOUCH_S, _ANSWER_S = 0.05, 3.0  # as in extraction
_ONE_TOUCH_S = 2.0  # a longer doubt may hide more touches, and stays until it is dismissed
_REJOINED = "the step after it was deleted: check that it leads to "
_UNSEEN = "its screen was not found in the video: check its target and what the step before it expects"


def add_gesture(
    draft: Draft,
    at_s: Seconds,
    point: ScreenPoint,
    end: ScreenPoint | None = None,
    device: Name | None = None,
    screen: Name | None = None,
) -> int:
    """A tap, or with an `end` a swipe, made on that `screen` or else on what the video shows then.

    The step before a missed touch was recorded as leading to what the touch brought, so it is mended too.
    """
    if at_s > draft.base.source.duration_s:
        raise InputError("That is after the end of the recording.")
    if screen is not None and screen not in draft.screens:
        raise InputError(f"There is no screen {screen}.")
    at_s, point = round(at_s, 3), (round(point[0], 4), round(point[1], 4))
    gap = draft.gap_at(at_s)
    earlier, later = draft.beside(gap, -1, device), draft.beside(gap, 1, device)
    last, following = earlier and earlier[1], later and later[1]
    if isinstance(last, SecretStep) and at_s < (last.end_s or 0):
        raise InputError(f"That is while the secret {last.name} is typed, and its keys are not stored.")
    until_s = (following and following.start_s) or draft.base.source.duration_s
    end_s = round(max(at_s, min(at_s + (_SWIPE_S if end else _TAP_S), until_s)), 3)

    sides = [side for side in (last, following) if side]
    near = [following.before] if following and following.before else []
    near += [name for name in ((last.after, last.before) if last else ()) if name and name not in near]

    def from_video(after_s: float, time_s: float) -> str | None:
        page = None if screen else filmed_page(draft, device, after_s, max(time_s, 0))
        return stored(draft, beside_secret(draft, page, sides, np.array(point)), near) if page else None

    before = screen or from_video((last and last.end_s) or 0, at_s - _BEFORE_TOUCH_S)
    near += [before] if before else []
    after = following and following.before
    after = after or from_video(end_s, min(end_s + _ANSWER_S, until_s - _BEFORE_TOUCH_S))
    after = after or (last and last.after) or before

    fields = motion.presses("tap", end_s - at_s)
    fields.update(points=[point], end_points=[point], frame_points=[point])
    step = GestureStep(**fields, start_s=at_s, end_s=end_s, device=device, before=before, after=after)
    if end:
        step = motion.straight_swipe(step, np.array(end), draft.aspect(step))
    elif isinstance(last, GestureStep) and isinstance(following, GestureStep) and last.typing == following.typing:
        step = changed(step, typing=last.typing)
    step = changed(aimed(draft, draft.placed(step)), expect=expected(draft, step))
    if earlier and last and before:
        if step.expect and after == last.after:
            inherited = [wanted for wanted in left_behind(draft, last, before) if wanted not in step.expect.texts]
            step = changed(step, expect=changed(step.expect, texts=[*step.expect.texts, *inherited]))
        draft.steps[earlier[0]] = led_to(draft, last, before)
    elif before is None and draft.screens:
        step = changed(step, needs_review=True, review_reason=_UNSEEN)
    draft.steps.insert(gap, step)
    draft.doubts = [d for d in draft.doubts if not d.start_s <= at_s <= d.end_s or d.duration_s > _ONE_TOUCH_S]
    return gap


def delete(draft: Draft, first: Index, last: Index) -> None:
    """A touch that never was cut short the wait for a screen, so the step before now leads to the one that follows."""
    draft.step(last)
    gone = [step for step in draft.steps[first : last + 1] if isinstance(step, Recorded)]
    del draft.steps[first : last + 1]
    for device in {step.device for step in gone}:
        earlier, later = draft.beside(first, -1, device), draft.beside(first, 1, device)
        if earlier:
            draft.steps[earlier[0]] = _rejoined(draft, earlier[1], later and later[1].before)


def _rejoined(draft: Draft, step: Recorded, screen: str | None) -> Recorded:
    if not isinstance(step, GestureStep):
        return led_to(draft, step, screen) if screen else step
    key, memory = (step.device, step.start_s), draft.desk.rejoined
    if (step.review_reason or "").startswith(_REJOINED) and key in memory:  # a detour or a tail, deleted step by step
        was, its_screen = memory[key]
        draft.screens.setdefault(its_screen.id, its_screen)
        step = changed(
            step, {name: getattr(was, name) for name in ("after", "expect", "needs_review", "review_reason")}
        )
    if screen is None or step.after is None:
        return step
    moved, node = led_to(draft, step, screen), draft.screens[screen].node
    if node == draft.node(step.after):
        return moved
    memory[key] = step, draft.screens[step.after]
    return changed(moved, needs_review=True, review_reason=_REJOINED + quoted(node))


def add_action(draft: Draft, gap: Index, fields: dict[str, Any]) -> int:
    """It is made on the device of the step before it."""
    device = draft.step(gap - 1).device if gap and len(draft.base.devices) > 1 else None
    draft.steps.insert(gap, _action(TypeAdapter(Step).validate_python({"device": device} | fields)))
    return gap


def set_action(draft: Draft, step: Index, fields: dict[str, Any]) -> None:
    draft.steps[step] = _action(changed(_action(draft.step(step)), fields))


def move_action(draft: Draft, step: Index, by: Literal[-1, 1]) -> int:
    if start_of(draft.step(step)) is not None:
        raise InputError("A recorded step keeps its place in time. Only actions can be moved.")
    to = min(max(step + by, 0), len(draft.steps) - 1)
    draft.steps.insert(to, draft.steps.pop(step))
    return to


def _action(step: Step) -> Step:
    if isinstance(step, GestureStep):
        raise InputError("That is a gesture, and no action.")
    if isinstance(step, CheckStep):
        as_checks(step.expect)
    return step
