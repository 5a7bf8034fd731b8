"""Headless Chromium as a phone, which maeit works through chromedriver or with the simulated robot."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from maeit.arrays import Array, Image
from maeit.drivers import WebDriver
from maeit.drivers.common import MM_PER_DP
from maeit.replay.driver import Stroke, Touch
from maeit.robot.sim import feel
from scripts.replay_bench.packages import APPS, SOURCES
from tests.browser import Browser, chromedriver, serve

# Onsen UI counts each tap twice in a browser that does not call itself a phone's.
_USER_AGENT = "Mozilla/5.0 (Linux; Android 14) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/130 Mobile Safari/537.36"
_EVENT_S = 1 / 30  # Chromium takes no more touches than this
_STILL_MM = 0.2  # a touch sensor reports no smaller move
_ANSWERED_S = 1.0  # no app here is still moving this long after a lift, but for the end of a fling


@dataclass(frozen=True)
class Model:
    size: tuple[int, int]
    """In the page's pixels."""
    pixel_ratio: float
    dark: bool = False
    """The app's own dark theme, or where it has none the one that Chrome on Android works out."""

    @property
    def size_mm(self) -> Array:
        return np.multiply(self.size, MM_PER_DP)


RECORDED = "recorded"
MODELS = {RECORDED: Model((390, 844), 1), "small": Model((360, 640), 2), "large-dark": Model((432, 936), 1.5, True)}


class Phone(WebDriver):
    """maeit's own driver, and beside it a line to `apps/bench.js` for the benchmark."""

    def __init__(self, browser: Browser, model: Model, site: str) -> None:
        super().__init__(browser.url)
        self.model, self._browser, self._site = model, browser, site

    def open(self, app: str) -> dict[str, Any]:
        """Starts it afresh, and returns its state."""
        self._browser.open("about:blank")
        scheme = {"name": "prefers-color-scheme", "value": "dark" if self.model.dark else "light"}
        self.devtools("Emulation.setEmulatedMedia", {"features": [scheme]})
        self.devtools("Emulation.setUserAgentOverride", {"userAgent": _USER_AGENT})
        self.devtools("Emulation.setAutoDarkModeOverride", {"enabled": self.model.dark})
        source = "\n".join((SOURCES / f"{name}.js").read_text("utf-8") for name in ("bench", app))
        script = self.devtools("Page.addScriptToEvaluateOnNewDocument", {"source": source})
        self._browser.open(f"{self._site}/{APPS[app].page}")
        self.devtools("Page.removeScriptToEvaluateOnNewDocument", script)
        return self.ask("rest")

    def ask(self, function: str, *arguments: object) -> Any:
        return self._browser.run(f"return bench.{function}(...arguments)", *arguments)

    def devtools(self, command: str, parameters: dict[str, Any]) -> Any:
        return self._browser.send("POST", "/goog/cdp/execute", {"cmd": command, "params": parameters})

    def touch(self, touch: Touch) -> None:
        self.ask("hold")
        super().touch(touch)
        self.ask("release")


@contextmanager
def phones(site: Path) -> Iterator[Callable[[str], Phone]]:
    """Yields a function from a model's name to its phone, which starts when it is first asked for."""
    with ExitStack() as stack:
        address, server = stack.enter_context(serve(site)), stack.enter_context(chromedriver())

        @cache
        def phone(name: str) -> Phone:
            model = MODELS[name]
            browser = stack.enter_context(Browser(server, model.size, model.pixel_ratio))
            return stack.enter_context(Phone(browser, model, address))

        yield phone


def sensed(strokes: Sequence[Stroke], size_mm: Array) -> tuple[Stroke, ...]:
    """The strokes at a rate that Chromium can take. A finger that all but stood still did so."""
    thinned = []
    for stroke in strokes:
        times = stroke.path[:, 0]
        times = np.linspace(times[0], times[-1], max(2, round(np.ptp(times) / _EVENT_S) + 1))
        path = np.column_stack([np.interp(times, stroke.path[:, 0], column) for column in stroke.path.T])
        if np.linalg.norm(np.ptp(path[:, 1:], axis=0) * size_mm) < _STILL_MM:
            path[:, 1:] = path[0, 1:]
        thinned.append(Stroke(stroke.finger, path))
    return tuple(thinned)


class LiveGlass:
    """The phone on the simulated rig. The rig's time is waited out only while the app may be answering."""

    def __init__(self, phone: Phone) -> None:
        self._phone, self.size_mm = phone, tuple(phone.model.size_mm)
        self._lifted_s, self._since_s = 0.0, _ANSWERED_S
        self._at_rest: Image | None = None

    def picture(self) -> Image:
        if self._since_s < _ANSWERED_S:
            time.sleep(max(0, self._lifted_s + self._since_s - time.monotonic()))
            return self._phone.look()
        if self._at_rest is None:
            self._phone.ask("rest")
            self._at_rest = self._phone.look()
        return self._at_rest

    def receive(self, strokes: Sequence[Stroke]) -> None:
        felt = feel(strokes, self.size_mm)  # only names the gesture in an error
        self._phone.touch(Touch(felt.gesture if felt else "tap", sensed(strokes, self._phone.model.size_mm)))
        self._lifted_s, self._since_s, self._at_rest = time.monotonic(), 0.0, None

    def wait(self, seconds: float) -> None:
        self._since_s += seconds

    def changed(self) -> None:
        """The page has changed without a touch."""
        self._at_rest = None
