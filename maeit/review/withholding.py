"""Turns typing into a named secret, and takes out of the case whatever could tell what was typed."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

import cv2
import numpy as np
from rapidfuzz import fuzz

from maeit import boxes
from maeit.arrays import Array
from maeit.case import CheckStep, GestureStep, SecretStep, Step, TypeStep
from maeit.case.fields import Index, Name
from maeit.errors import InputError
from maeit.gui.keyboard import UNKNOWN, keyboard_box
from maeit.gui.page import Page
from maeit.gui.typed import Run, secret_places
from maeit.replay.pictures import gives_away
from maeit.review.draft import Draft, Recorded, used_screens
from maeit.review.records import changed
from maeit.review.runs import runs_in, set_run, spelt
from maeit.review.screens import pictured, rename, text_of, unused_node
from maeit.review.targets import point_of, with_target

Telling: TypeAlias = Callable[[str | None], bool]

_LEAST_LETTERS = 3  # anything shorter is found all over a screen by chance
_ECHO = 60  # per cent: a new text this like the keys is the field, showing them
_LOWER_PART = np.array([0, 0.4, 1, 1])


def make_secret(draft: Draft, first: Index, last: Index, name: Name) -> int:
    draft.step(last)
    chosen = draft.steps[first : last + 1]
    if not chosen or not all(_types(step) and draft.same_device(step.device, chosen[0].device) for step in chosen):
        raise InputError("Only taps and typing, on one device, can become a secret.")
    recorded = [step for step in chosen if isinstance(step, Recorded)]
    taps = [step for step in chosen if isinstance(step, GestureStep)]
    names = [screen for step in recorded for screen in (step.before, step.after) if screen]
    pages = [draft.desk.page(draft.screens[screen]) for screen in dict.fromkeys(names)]
    values = _values(draft, first, last, pages)

    def tells(text: str | None) -> bool:
        return bool(text) and any(gives_away(text or "", value) for value in values)

    secret = SecretStep(action="secret", name=name, device=chosen[0].device)
    if recorded:
        start, end = recorded[0], recorded[-1]
        secret = changed(secret, start_s=start.start_s, end_s=end.end_s, before=start.before, after=end.after)
        draft.doubts = [d for d in draft.doubts if not (start.start_s or 0) <= d.start_s <= d.end_s <= (end.end_s or 0)]
    draft.steps[first : last + 1] = [secret]
    _part_runs(draft, first, {tap.typing for tap in taps})
    for screen in set(names) - used_screens(draft.steps):
        del draft.screens[screen]
    draft.desk.rejoined.clear()

    keyboard, fields = _places(draft, first, taps, pages)
    places = {screen: list(fields) for screen in _same_form(draft, first)}
    places |= {screen: [*keyboard, *fields] for screen in names}
    for screen in list(draft.screens):
        _blank(draft, screen, places.get(screen, []), tells, untyped=screen == secret.before != secret.after)
    for node in {screen.node for screen in draft.screens.values() if tells(screen.node)}:
        rename(draft, node, unused_node(draft, "screen"))
    nodes = {screen.node for screen in draft.screens.values()}
    hushed = [_hushed(step, tells, nodes, secret, values) for step in draft.steps]
    draft.steps = [step for step in hushed if step]
    return sum(step is not None for step in hushed[:first])


def beside_secret(draft: Draft, page: Page, neighbours: Sequence[Recorded], point: Array) -> Page:
    """A new screen next to a secret must not show what was withheld, but for the control at `point`."""
    places: list[Array] = []
    for secret in (step for step in neighbours if isinstance(step, SecretStep)):
        known = draft.page(secret.before) or page
        _, _, patches, _ = cv2.connectedComponentsWithStats(np.uint8(~known.known))
        places += [np.array([x, y, x + width, y + height]) / known.extent for x, y, width, height, _ in patches[1:]]
        keyboard = keyboard_box(page)
        run = Run(0, 1, np.zeros(4) if keyboard is None else keyboard, "", secret.name)
        places += [*secret_places(run, [known, page])[keyboard is None :], *_filled_inputs(known, page)]
    controls = (page.elements[i] for i in page.leaves if page.elements[i].kind not in ("input", "text"))
    return page.without(places, [e.box for e in controls if boxes.holds(e.box, point)]) if places else page


def _types(step: Step) -> bool:
    return isinstance(step, SecretStep | TypeStep) or (isinstance(step, GestureStep) and step.direction is None)


def _values(draft: Draft, first: int, last: int, pages: list[Page]) -> set[str]:
    """What the secret may read as."""
    chosen = draft.steps[first : last + 1]
    keys = spelt(draft, [step for step in chosen if isinstance(step, GestureStep)]).replace(UNKNOWN, "")
    values = {keys, *(step.text for step in chosen if isinstance(step, TypeStep))}
    whole_runs = (taps for taps in runs_in(draft.steps).values() if first <= min(taps) and max(taps) <= last)
    values |= {tap.typed.replace(UNKNOWN, "") for taps in whole_runs for tap in taps.values() if tap.typed}
    new_texts = {text for page in pages[-2:] for text in page.texts if text not in pages[0].texts}
    values |= {text for text in new_texts if fuzz.ratio(text.casefold(), keys.casefold()) >= _ECHO}
    return {value for value in values if len(value) >= _LEAST_LETTERS}


def _part_runs(draft: Draft, index: int, cut: set[int | None]) -> None:
    """What is left of a run on either side of the secret no longer has the whole run's text."""
    runs = runs_in(draft.steps)
    number = max(runs_in(draft.base.steps), default=0)
    for taps in (runs[typing] for typing in cut & runs.keys() if typing is not None):
        for side in ({i: tap for i, tap in taps.items() if (i < index) == early} for early in (True, False)):
            number += 1
            set_run(draft, side, number, spelt(draft, side.values()))


def _places(draft: Draft, index: int, taps: list[GestureStep], pages: list[Page]) -> tuple[list[Array], list[Array]]:
    """The keys, and the field. Keys that were not read are blanked by halves, whose outline tells nothing."""
    if not pages:
        return [], []
    keyboards = [box for page in pages if (box := keyboard_box(page)) is not None]
    wider = [*([boxes.around(keyboards)] if keyboards else []), *[_LOWER_PART] * bool(taps), np.array([0, 0, 1, 1])]
    keyboard = next(box for box in wider if all(boxes.holds(box, point_of(tap)) for tap in taps))
    padded, *fields = secret_places(Run(0, len(pages) - 1, keyboard, "", "secret"), pages)
    focus = draft.steps[index - 1] if index else None
    if isinstance(focus, GestureStep) and focus.target and focus.target.box and focus.target.kind == "input":
        fields.append(np.array(focus.target.box))
    return [padded] * bool(taps), [*fields, *_filled_inputs(pages[0], pages[-1])]


def _filled_inputs(before: Page, after: Page) -> list[Array]:
    inputs = (i for i in after.leaves if after.name(i) == "input" and after.text(i))
    return [np.array(after.elements[i].box) for i in inputs if after.text(i) not in before.texts]


def _same_form(draft: Draft, index: int) -> list[str]:
    """The later screens on which the field is still in sight."""
    secret, screens = draft.steps[index], []
    assert isinstance(secret, SecretStep)
    for step in draft.steps[index:]:
        if isinstance(step, Recorded) and step.after and draft.same_device(step.device, secret.device):
            if draft.node(step.after) not in (draft.node(secret.before), draft.node(secret.after)):
                break
            screens.append(step.after)
    return screens if draft.node(secret.before) == draft.node(secret.after) else []


def _blank(draft: Draft, name: str, places: list[Array], tells: Telling, untyped: bool) -> None:
    """Spares what other steps touch on the screen, unless that is the field once it is typed in."""
    screen = draft.screens[name]
    telling = [element.box for element in screen.elements if tells(element.text)]
    if not places and not telling:
        return
    page = draft.desk.page(screen)
    users = {index: step for index, step in draft.gestures() if step.before == name and step.target}
    aims = {index: step.target.element for index, step in users.items() if step.target}
    touched = (page.elements[i] for i in aims.values() if i in page.leaves and i is not None)
    spared = [e.box for e in touched if e.box not in telling and (untyped or e.kind not in ("input", "text"))]
    blanked = page.without([*places, *(boxes.padded(box, 0.01) for box in telling)], spared)
    draft.screens[name] = pictured(draft, screen, blanked)
    kept = {(element.kind, element.box): i for i, element in enumerate(blanked.elements)}
    for index, step in users.items():
        if (aim := aims[index]) is not None and step.target:
            new = with_target(draft, step, kept.get((page.elements[aim].kind, page.elements[aim].box)))
            if new.target is None:
                new = changed(new, needs_review=True, review_reason="its target was blanked to hide a secret")
            elif step.target.text != page.label(aim):  # a person wrote this label
                new = changed(new, target=changed(new.target, text=step.target.text))
            draft.steps[index] = new


def _hushed(step: Step, tells: Telling, nodes: set[str], secret: SecretStep, values: set[str]) -> Step | None:
    """Without the texts that give the secret away. None for a check that had no other."""
    if isinstance(step, TypeStep) and step.text in values:
        return SecretStep(action="secret", name=secret.name, device=step.device)
    if isinstance(step, CheckStep):
        texts = [wanted for wanted in step.expect if not tells(text_of(wanted))]
        return changed(step, expect=texts) if texts else None
    if not isinstance(step, GestureStep):
        return step
    if expect := step.expect:
        texts = [wanted for wanted in expect.texts if not tells(text_of(wanted))]
        step = changed(
            step, expect=changed(expect, texts=texts, screen=expect.screen if expect.screen in nodes else None)
        )
    if step.target and any(map(tells, [step.target.text, *(step.target.neighbours or {}).values()])):
        text = None if tells(step.target.text) else step.target.text
        step = changed(step, target=changed(step.target, text=text, neighbours=None))
    return changed(step, review_reason=None) if tells(step.review_reason) else step
