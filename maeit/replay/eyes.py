"""Looks at one device until it is still, or until it shows what is wanted."""

from collections.abc import Callable
from typing import TypeVar

from maeit.arrays import Image
from maeit.gui.difference import difference
from maeit.gui.page import Page
from maeit.gui.reading import PageReader, fitted
from maeit.replay.driver import Driver
from maeit.replay.results import Mismatch

T = TypeVar("T")
_BETWEEN_LOOKS_S = 0.2
_RESTLESS_S = 2.5  # a screen with a film or a spinner on it never rests
_STILL = 0.0006  # the share of the display that may change: a caret


def differs(a: Image, b: Image, least: float = _STILL) -> bool:
    turned = abs(a.shape[0] / a.shape[1] * b.shape[1] / b.shape[0] - 1) > 0.1
    return turned or bool(difference(a, b).mean() > least)


class Eyes:
    def __init__(self, driver: Driver) -> None:
        self.driver, self._reader = driver, PageReader()
        self.last: Page | None = None

    def still(self) -> Page:
        driver = self.driver
        given_up_s, earlier = driver.now_s() + _RESTLESS_S, driver.look()
        while True:
            driver.wait(_BETWEEN_LOOKS_S)
            image = driver.look()
            if not differs(earlier, image) or driver.now_s() >= given_up_s:
                self.last = self._reader.read(fitted(image))
                return self.last
            earlier = image

    def until(self, judge: Callable[[Page], T], within_s: float) -> T:
        """The judge's first answer. Its last `Mismatch` is raised if none comes in time, after two looks at least."""
        deadline_s, looks = self.driver.now_s() + within_s, 0
        while True:
            late, looks = self.driver.now_s() >= deadline_s, looks + 1
            try:
                return judge(self.still())
            except Mismatch:
                if late and looks > 1:
                    raise
                self.driver.wait(min(_BETWEEN_LOOKS_S * looks, 1.0))
