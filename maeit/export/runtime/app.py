"""The steps of a script, on whatever works the device."""

from __future__ import annotations

import difflib
import math
import os
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from maeit.export.runtime.texts import Shown, content_of, holds, labelled, plain

_POLL_S = 0.2
_STILL_S = 3.0  # an app that moves for longer never stops
_FEEDBACK_S = 0.5  # a pressed control lights up even when it is dead
_PAD_S = 0.35  # or the same digit twice would be a double tap
_SCROLLS = 3  # each way


def env(name: str) -> str:
    if not os.environ.get(name):
        raise RuntimeError(f"Set the environment variable {name}.")
    return os.environ[name]


class App(ABC):
    """Places are shares of the display. A path is rows of seconds, x and y. No touch is ever repeated."""

    def __init__(self) -> None:
        self.timeout_s = float(os.environ.get("MAEIT_TIMEOUT_S", 10))
        self._before: object = None

    @abstractmethod
    def read(self) -> list[Sequence[Any]]:
        """Every visible text, each followed by the four sides of its box."""

    @abstractmethod
    def picture(self) -> object: ...

    @abstractmethod
    def size(self) -> tuple[float, float]: ...

    @abstractmethod
    def perform(self, strokes: list[tuple[int, list[list[float]]]]) -> None: ...

    @abstractmethod
    def send_text(self, text: str) -> None: ...

    @contextmanager
    def step(self, label: str) -> Iterator[None]:
        print(label)
        try:
            yield
        except AssertionError as error:
            raise AssertionError(f"{label}: {error}") from None

    def cannot(self, why: str) -> None:
        raise AssertionError(f"not exported, because {why}. Write this step by hand.")

    def wait(self, seconds: float) -> None:
        time.sleep(seconds)

    def shown(self) -> list[Shown]:
        found = [Shown(plain(text or ""), *box) for text, *box in self.read()]
        return [
            one for one in found if one.text and min(one.x1, 1) > max(one.x0, 0) and min(one.y1, 1) > max(one.y0, 0)
        ]

    def find(
        self, text: str, near: Sequence[float], row: float | None = None, scroll: str | None = None
    ) -> list[float]:
        """The middle of the text, the one nearest to `near` if there are several.

        With `row`, the text only labels the place, which lies that far below it. After a swipe in the direction
        `scroll`, a text that is not in view is sought by scrolling on, and then back.
        """
        onward = [0.7, 0.3] if scroll == "up" else [0.3, 0.7]
        for first, last in ([onward] * _SCROLLS + [onward[::-1]] * 2 * _SCROLLS) * bool(scroll):
            if labelled(self._settled(), text):
                break
            self.perform([(0, [[0, 0.5, first], [0.5, 0.5, last], [0.7, 0.5, last]])])
        found = self._until(lambda: labelled(self._settled(), text), self.timeout_s)
        if not found:
            raise AssertionError(f"{text!r} is not shown{self._nearest(text)}")
        x, y = min((one.centre for one in found), key=lambda at: math.hypot(at[0] - near[0], at[1] - near[1]))
        return [x, y] if row is None else [near[0], y + row]

    def press(self, at: Sequence[float], *spans_s: tuple[float, float]) -> None:
        self._touch([(0, [[down_s, *at], [up_s, *at]]) for down_s, up_s in spans_s])

    def swipe(self, path: Sequence[Sequence[float]], at: Sequence[float] | None = None) -> None:
        """With `at`, along that place's row."""
        self._touch([(0, [[t, x, y + (at[1] - path[0][2] if at else 0)] for t, x, y in path])])

    def two_fingers(self, centre: Sequence[float], aspect: float, path: Sequence[Sequence[float]]) -> None:
        """One finger's path on a display of this aspect; the other is opposite. Angle and scale hold on any display."""
        width, height = self.size()
        across, down = min(1, aspect * height / width), min(1, width / aspect / height)
        cx, cy = centre
        arms = [(t, (x - cx) * across, (y - cy) * down) for t, x, y in path]
        self._touch([(n, [[t, cx + side * x, cy + side * y] for t, x, y in arms]) for n, side in enumerate((1, -1))])

    def type(self, text: str) -> None:
        __tracebackhide__ = True  # pytest prints the arguments of the frames that it shows, and this may be a secret
        shown = self._settled()
        pad = {one.text: one.centre for one in shown if len(one.text) == 1}
        try:
            if not (text.isdigit() and set(pad) >= set("0123456789") and sum(map(str.isalpha, pad)) < 5):
                return self.send_text(text)
            for digit in text:  # an app's own pad of digits takes no key events
                self.perform([(0, [[0, *pad[digit]], [0.06, *pad[digit]]])])
                self.wait(_PAD_S)
            return None
        except Exception as error:
            kind = error.__class__.__name__
        raise AssertionError(f"typing failed ({kind})")

    def expect(
        self,
        text: str,
        absent: bool = False,
        beside: str | None = None,
        region: Sequence[float] | None = None,
        tolerance: float | None = None,
        within_s: float | None = None,
    ) -> None:
        def passes() -> bool:
            content = content_of(self._settled() if absent else self.shown(), beside, region)
            return content is not None and holds(content, text, tolerance) != absent

        if not self._until(passes, self.timeout_s if within_s is None else within_s):
            where = f" beside {beside!r}" * bool(beside) + " in the region" * bool(region)
            if absent:
                raise AssertionError(f"{text!r} is shown{where}, or nothing can be read there")
            raise AssertionError(f"{text!r} is not shown{where}{self._nearest(text)}")

    def expect_change(self) -> None:
        self.wait(_FEEDBACK_S)
        if not self._until(lambda: self.picture() != self._before, self.timeout_s):
            raise AssertionError("the display did not change")

    def _touch(self, strokes: list[tuple[int, list[list[float]]]]) -> None:
        self._settled()
        self._before = self.picture()
        self.perform([(n, [[t, min(max(x, 0), 1), min(max(y, 0), 1)] for t, x, y in rows]) for n, rows in strokes])

    def _settled(self) -> list[Shown]:
        deadline, shown = time.monotonic() + _STILL_S, self.shown()
        while True:
            self.wait(_POLL_S)
            earlier, shown = shown, self.shown()
            if shown == earlier or time.monotonic() > deadline:
                return shown

    def _until(self, look: Callable[[], Any], seconds: float) -> Any:
        deadline = time.monotonic() + seconds
        while True:
            last, result = time.monotonic() >= deadline, look()
            if result or last:
                return result
            self.wait(_POLL_S)

    def _nearest(self, text: str) -> str:
        texts = [one.text for one in self.shown()]
        close = [one for one in texts if text.lower() in one.lower()] or difflib.get_close_matches(text, texts, 1, 0.5)
        return f"; the nearest is {close[0]!r}" if close else ""
