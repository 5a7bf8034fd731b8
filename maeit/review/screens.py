"""The screens between steps, and what each step expects of the one that follows it."""

from collections.abc import Iterator
from itertools import count

import numpy as np

from maeit.arrays import Array
from maeit.case import Expectation, GestureStep, Screen, TextCheck
from maeit.gui.difference import difference
from maeit.gui.expectations import expectation
from maeit.gui.graph import Nodes, same_screen, shows
from maeit.gui.page import Page
from maeit.review.draft import Draft, Recorded
from maeit.review.records import changed

_MOST_COMPARED = 8


def change_between(before: Page, after: Page) -> Array:
    alike = before.known.shape == after.known.shape
    return before.changes_to(after) if alike else difference(before.image, after.image, before.known)


def expected(draft: Draft, step: GestureStep) -> Expectation | None:
    """What extraction would expect of the step."""
    before, after, node = draft.page(step.before), draft.page(step.after), draft.node(step.after)
    if before is None or after is None or node is None:
        return Expectation(screen=node) if node else None
    visits = (other.before for _, other in draft.gestures() if other.start_s <= step.start_s)
    names = [name for name in visits if name and draft.node(name) == node]
    earlier = [draft.desk.page(draft.screens[name]) for name in names[:1] + names[1:][-2:]]
    moved_on = node != draft.node(step.before)
    return expectation(step, before, after, node, moved_on, change_between(before, after), earlier)


def expecting_anew(draft: Draft, old: GestureStep, new: GestureStep) -> GestureStep:
    """For another gesture between the same screens. What a person changed in the expectation stays."""
    was, now = expected(draft, old), expected(draft, new)
    if old.expect is None or was is None or now is None:
        return new
    fields = {
        name: getattr(now, name) for name in ("texts", "changes") if getattr(old.expect, name) == getattr(was, name)
    }
    return changed(new, expect=changed(old.expect, fields))


def led_to(draft: Draft, step: Recorded, screen: str) -> Recorded:
    """The step with another screen after it. It no longer expects the texts that only the old one showed."""
    moved = changed(step, after=screen)
    if screen == step.after or not isinstance(moved, GestureStep) or moved.expect is None:
        return moved
    old, fresh, lost = moved.expect, expected(draft, moved), list(left_behind(draft, step, screen))
    assert fresh is not None
    texts = [wanted for wanted in old.texts if wanted not in lost]
    if draft.node(screen) != draft.node(step.after):
        texts += [wanted for wanted in fresh.texts if text_of(wanted) not in map(text_of, texts)]
    expect = changed(old, screen=old.screen and fresh.screen, texts=texts, changes=fresh.changes)
    return changed(moved, expect=expect)


def left_behind(draft: Draft, step: Recorded, screen: str) -> Iterator[str | TextCheck]:
    """What the step expects that holds for the screen after it, and not for this other one."""
    old, new = draft.page(step.after), draft.page(screen)
    if old and new and isinstance(step, GestureStep) and step.expect:
        yield from (wanted for wanted in step.expect.texts if _holds(old, wanted) and not _holds(new, wanted))


def text_of(wanted: str | TextCheck) -> str:
    return wanted if isinstance(wanted, str) else wanted.text


def stored(draft: Draft, page: Page, near: list[str]) -> str:
    """The id of a screen for the page: one of those `near` it if it looks the same, or else a new one."""
    for name in near:
        other = draft.desk.page(draft.screens[name])
        if same_screen(other, page) and other.known.mean() > 0.5 and not change_between(page, other).any():
            return name
    name = next(name for n in count(len(draft.screens) + 1) if (name := f"s{n}") not in draft.desk.screen_ids)
    draft.desk.screen_ids.add(name)
    node = _node(draft, page, near)
    draft.screens[name] = pictured(draft, Screen(id=name, node=node), page)
    return name


def pictured(draft: Draft, screen: Screen, page: Page) -> Screen:
    picture = draft.desk.keep(page.rgba) if page.known.any() else None
    return changed(screen, picture=picture, seen=round(float(np.mean(page.known)), 2), elements=page.elements)


def unused_node(draft: Draft, stem: str) -> str:
    taken = {screen.node for screen in draft.screens.values()}
    return next(name for n in count(1) if (name := stem if n == 1 else f"{stem} {n}") not in taken)


def rename(draft: Draft, node: str, name: str) -> None:
    for screen in [screen for screen in draft.screens.values() if screen.node == node]:
        draft.screens[screen.id] = changed(screen, node=name)
    for index, step in draft.gestures():
        if step.expect and step.expect.screen == node:
            draft.steps[index] = changed(step, expect=changed(step.expect, screen=name))


def _node(draft: Draft, page: Page, near: list[str]) -> str:
    stem = Nodes().name(page, None, False)
    titled = {s.node: s for s in draft.screens.values() if s.node.startswith(stem) or shows(page, s.node)}
    candidates = [*(draft.screens[name] for name in near), *titled.values()][:_MOST_COMPARED]
    known = (screen.node for screen in candidates if same_screen(draft.desk.page(screen), page))
    return next(known, None) or unused_node(draft, stem)


def _holds(page: Page, wanted: str | TextCheck) -> bool:
    text = text_of(wanted)
    shown = shows(page, text) or any(text.casefold() in other.casefold() for other in page.texts)
    return shown != (isinstance(wanted, TextCheck) and bool(wanted.absent))
