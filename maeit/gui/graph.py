"""Which recordings show the same screen, and what to call it."""

import re

import numpy as np

from maeit import boxes
from maeit.gui.difference import STATUS_BAR, difference
from maeit.gui.page import Page
from maeit.gui.wording import SAME_WORDS, is_stable, likeness, pattern

_CLOCK = re.compile(r"\d[:.]\d\d|\d%")
_WAY_OUT = re.compile(r"\W*(back|cancel|close|done|edit|skip|返回|取消)", re.IGNORECASE)
_SHARED = 0.65  # of their texts
_TITLE_BAND = 0.22  # of the height
_NAME_LETTERS = 28


def front(page: Page) -> list[int]:
    """The leaves that make the screen what it is: a dialog's if there is one, and never the clock's or a keyboard's."""
    leaves = [i for i in page.leaves if page.in_front(page.boxes_px[i])]
    top = {i for i in page.leaves if boxes.centre(page.elements[i].box)[1] < STATUS_BAR}
    status = top if any(_CLOCK.search(page.text(i) or "") for i in top) else set()  # a web app or a kiosk has none
    return [i for i in leaves if i not in status and page.name(i) != "key"]


def title(page: Page) -> str | None:
    """The largest of the first stable texts."""
    texts = [i for i in front(page) if is_stable(page.text(i) or "") and page.name(i) != "input"]
    texts = [i for i in texts if not _WAY_OUT.fullmatch(page.text(i) or "")] or texts
    if not texts:
        return None
    tops, heights = page.boxes_px[texts, 1], np.array([page.type_px(i) for i in texts])
    near_top = tops < tops.min() + _TITLE_BAND * page.extent[1] / 2
    return page.text(texts[int((heights * near_top * (1 - (tops - tops.min()) / page.extent[1])).argmax())])


def shows(page: Page, text: str) -> bool:
    return any(likeness(text, other) >= SAME_WORDS for other in page.texts)


def same_screen(a: Page, b: Page, scrolled: bool = False) -> bool:
    """For two pictures of one display. `scrolled` says that only a scroll or a pinch lies between them."""
    if abs(np.log(a.extent[0] / a.extent[1] * b.extent[1] / b.extent[0])) > 0.2:
        return False
    if scrolled and (a.modal is None) == (b.modal is None):
        return True
    titles = title(a), title(b)
    for page, other, name in ((a, b, titles[0]), (b, a, titles[1])):
        at = next((i for i in page.leaves if page.text(i) == name), None)
        if name and at is not None and not shows(other, name) and _in_sight(page, at, other):
            return False
    found = []
    for page, other in ((a, b), (b, a)):
        patterns = {pattern(text) for text in other.texts}
        texts = [
            page.text(i) or ""
            for i in front(page)
            if page.text(i) and page.name(i) != "input" and _in_sight(page, i, other)
        ]
        found += [pattern(text) in patterns or shows(other, text) for text in texts]
    return bool(np.mean(found) >= _SHARED if len(found) > 2 else difference(a.image, b.image, a.seen).mean() < 0.03)


class Nodes:
    """Names the screens of one case in the order in which they come."""

    def __init__(self) -> None:
        self._examples: dict[str, list[Page]] = {}
        self._by_word: dict[str, dict[str, None]] = {}

    def name(self, page: Page, last: tuple[str, Page] | None, scrolled: bool) -> str:
        """`last` is the node and the page before the step that led here."""
        heading = title(page)
        name = last[0] if last and same_screen(last[1], page, scrolled) else self._known(page, heading)
        if name is None:
            stem = (heading or "screen")[:_NAME_LETTERS].strip()
            names = (stem if n == 1 else f"{stem} {n}" for n in range(1, len(self._examples) + 2))
            name = next(name for name in names if name not in self._examples)
        examples = self._examples.get(name, [])
        self._examples[name] = [*examples[:1], *examples[1:][-2:], page.thumbnail()]
        self._by_word.setdefault(pattern(heading or ""), {})[name] = None
        return name

    def earlier(self, name: str) -> list[Page]:
        """A few of the node's pictures, without the newest."""
        return self._examples[name][:-1]

    def _known(self, page: Page, heading: str | None) -> str | None:
        """Only nodes whose title is on the page are tried, so that a long case costs no more for each screen."""
        words = dict.fromkeys([pattern(heading or ""), *map(pattern, page.texts)])
        names = dict.fromkeys(name for word in words for name in list(self._by_word.get(word, ()))[-12:])
        return next((name for name in names if any(same_screen(known, page) for known in self._examples[name])), None)


def _in_sight(page: Page, index: int, other: Page) -> bool:
    box = np.array(page.elements[index].box)
    keyboards = [element.box for element in other.elements if element.role == "keyboard"]
    return other.share_seen(box * other.extent) > 0.9 and not any(boxes.within(box, k) > 0.3 for k in keyboards)
