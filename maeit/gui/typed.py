"""Runs of taps on a soft keyboard: what they typed, and whether that is a secret."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from rapidfuzz import fuzz

from maeit import boxes
from maeit.arrays import Array
from maeit.case import GestureStep
from maeit.gui.keyboard import ENTER, UNKNOWN, keyboard_box, keys, spell
from maeit.gui.page import Page

_SECRET_WORDS = {
    "PIN": r"\bpin\b|pass ?code|security code|\bcv[vc]\b",
    "PASSWORD": r"pass ?(word|phrase)|passwort|kennwort|contrase|mot de passe|senha|密[码碼]|口令|パスワード",
}
_DOTS = re.compile(r"[•●*·∙]{2,}|[•●]")
_ECHO = 70  # per cent: a field that shows this much of the keys shows them in the clear


@dataclass(frozen=True)
class Run:
    """Steps `first` up to `stop`. Page n comes before step n."""

    first: int
    stop: int
    keyboard: Array
    text: str
    secret: str | None  # its name


def find_runs(steps: Sequence[GestureStep], pages: Sequence[Page]) -> Iterator[Run]:
    """`pages` has one more than `steps`."""
    frames = [keyboard_box(page) for page in pages]
    pressed: list[list[str]] = []
    for n, step in enumerate(steps):
        point, sighted = np.array(step.points[0]), n
        if (own := frames[n]) is None or not boxes.holds(own, point):  # the hand may have hidden the keyboard
            hidden = pages[n].share_seen(boxes.padded(np.tile(point, 2), 0.06) * pages[n].extent) < 0.9
            nearby = (
                m
                for m in (n - 1, n + 1, n - 2)
                if hidden and m >= 0 and (frame := frames[m]) is not None and boxes.holds(frame, point)
            )
            if (sighted := next(nearby, -1)) < 0:
                pressed.append([])
                continue
            frames[n] = frames[sighted]
        key = _key_at(point, [pages[m] for m in (n, sighted, max(n - 1, 0), n + 1)])
        pressed.append([] if key == ENTER else [key] * (1 + (step.gesture == "double_tap")))

    first = 0
    for stop in range(len(steps) + 1):
        if stop == len(steps) or not pressed[stop]:
            if stop > first:
                frame = boxes.around([box for box in frames[first : stop + 1] if box is not None])
                text = spell([key for n in range(first, stop) for key in pressed[n]])
                yield Run(first, stop, frame, *_settle(text, pages[first : stop + 1], frame))
            first = stop + 1


def hidden_fields(page: Page) -> list[int]:
    return [i for i in page.leaves if page.elements[i].role == "masked" or _DOTS.search(page.text(i) or "")]


def secret_places(run: Run, pages: Sequence[Page]) -> list[Array]:
    """Where the pages at a secret's ends could give it away: the keys, the bubbles over them, and the field."""
    fields = [page.elements[i].box for page in pages[run.first : run.stop + 1] for i in hidden_fields(page)]
    rows = [np.array([0, y0 - 0.01, 1, y1 + 0.01]) for _, y0, _, y1 in fields]
    if not rows:  # the field is one of those that changed
        new = _new_texts(pages[run.first], pages[run.stop], run.keyboard)
        rows = [boxes.padded(pages[run.stop].elements[i].box, 0.01) for i in new if len(new) < 3]
    return [run.keyboard + np.array([-0.05, -0.07, 0.05, 0.03]), *rows]


def _key_at(point: Array, pages: list[Page]) -> str:
    for page in pages:
        faces = keys(page)
        gaps = {i: np.hypot(*boxes.gap(page.boxes_px[i], np.tile(point, 2) * page.extent)) for i in faces}
        nearest = min(
            gaps, key=lambda i: (gaps[i], np.linalg.norm(boxes.centre(page.elements[i].box) - point)), default=None
        )
        if nearest is not None and gaps[nearest] < 0.7 * page.line_px and faces[nearest] != UNKNOWN:
            return faces[nearest]
    return UNKNOWN


def _settle(spelt: str, pages: Sequence[Page], keyboard: Array) -> tuple[str, str | None]:
    """The text, which a field that shows it knows better than the keys do, and the secret's name if it is one."""
    known = spelt.replace(UNKNOWN, "").casefold()
    echoes = [_added(pages[0], pages[-1], i) for i in _new_texts(pages[0], pages[-1], keyboard)]
    echo = max(echoes, key=lambda text: fuzz.ratio(text.casefold(), known), default="")
    in_clear = len(known) > 1 and fuzz.ratio(echo.casefold(), known) >= _ECHO
    dots = [
        sum(boxes.size(e.label_box or e.box)[0] for e in (page.elements[i] for i in hidden_fields(page)))
        for page in pages
    ]
    wording = " ".join(text for page in (pages[0], pages[len(pages) // 2 - 1]) for text in page.texts)
    name = next((name for name, words in _SECRET_WORDS.items() if re.search(words, wording, re.I)), None)
    if max(dots) > 1.3 * dots[0] + 0.01 or (not in_clear and (name or max(dots) > 0)):
        return "", name or "SECRET"
    return echo if in_clear else spelt, None


def _new_texts(before: Page, after: Page, keyboard: Array) -> list[int]:
    outside = (i for i in after.leaves if not boxes.holds(keyboard, boxes.centre(after.elements[i].box)))
    return [i for i in outside if after.text(i) and after.text(i) not in before.texts]


def _added(before: Page, after: Page, index: int) -> str:
    """The text of a field without what it held already, and without its caret."""
    text = (after.text(index) or "").rstrip("|")
    there = (
        before.text(i) or ""
        for i in before.leaves
        if boxes.iou(before.elements[i].box, after.elements[index].box) > 0.1
    )
    return next((text.removeprefix(old) for old in there if old and text.startswith(old)), text)
