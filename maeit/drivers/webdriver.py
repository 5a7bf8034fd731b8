"""Works a browser, or an Android or iOS device behind Appium, over W3C WebDriver."""

import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import Any, Self
from urllib.parse import quote

from maeit.arrays import Image
from maeit.drivers import w3c
from maeit.drivers.android import ANDROID_KEYS
from maeit.drivers.chromium import chromium_touch
from maeit.drivers.common import MM_PER_DP, decode_screenshot, without_password
from maeit.drivers.link import Link, Refusal
from maeit.errors import InputError, RigError
from maeit.geometry import size_of
from maeit.replay.driver import Driver, Touch

TIMEOUT_S = 60.0
START_TIMEOUT_S = 300.0  # Appium may first build and install its agent
_CLOSE_TIMEOUT_S = 15.0
_KEY_S = 0.2  # allowed for each typed character
_NATIVE = "NATIVE_APP"
_KEYS = {"browser": ("back", "enter"), "android": tuple(ANDROID_KEYS), "ios": ("back", "home", "enter")}


class WebDriver(Driver):
    """Opens a session, or attaches to the one that `url` ends in (/session/<id>) and leaves that open.

    Without `capabilities`, a new session is a phone-sized headless Chromium, as chromedriver provides.
    """

    can_type = True
    can_launch = True
    keys = _KEYS["android"]  # until it is entered, and knows its platform

    def __init__(self, url: str, capabilities: dict[str, Any] | None = None) -> None:
        self._link = Link(url)
        if capabilities and self._link.session:
            raise InputError("Capabilities are for a new session, and this WebDriver address names an open one.")
        self._capabilities = capabilities
        self._session = self._link.session or ""
        self._closing = ExitStack()
        self._platform, self._chromium = "browser", False
        self._pixels_per_dp = 1.0
        self._size = self._size_dp = (0.0, 0.0)  # the first in the units that touches are sent in

    @property
    def name(self) -> str:
        return f"WebDriver at {self._link.url}"

    def __enter__(self) -> Self:
        with ExitStack() as closing:
            if not self._link.session:
                self._open_session()
                closing.callback(self._tidy, "DELETE", "")
            closing.callback(self._tidy, "DELETE", "/actions")
            self._identify(closing)
            self.look()
            self._closing = closing.pop_all()
        return self

    def __exit__(self, *exception: object) -> None:
        self._closing.close()

    def look(self) -> Image:
        image = decode_screenshot(self._send("GET", "/screenshot", None, "take a screenshot"), self.name)
        width, height = size_of(image)
        with self._understood("the size of the display"):
            if self._platform == "browser":  # touches are in the page's pixels, which grow when it is zoomed
                ratio, zoom = self._run("return [devicePixelRatio, visualViewport.scale]", "measure the page")
                self._size, self._pixels_per_dp = (width / ratio / zoom, height / ratio / zoom), ratio
            elif self._platform == "ios":
                window = self._send("GET", "/window/rect", None, "measure the display")
                self._pixels_per_dp = max(width, height) / max(window["width"], window["height"])
                self._size = width / self._pixels_per_dp, height / self._pixels_per_dp
            else:
                self._size = width, height
            self._size_dp = width / self._pixels_per_dp, height / self._pixels_per_dp
        return image

    @property
    def size_mm(self) -> tuple[float, float]:
        return self._size_dp[0] * MM_PER_DP, self._size_dp[1] * MM_PER_DP

    def touch(self, touch: Touch) -> None:
        strokes = [(stroke.finger, stroke.path.tolist()) for stroke in touch.strokes]
        doing = f"make a {touch.gesture.replace('_', ' ')}"
        if self._chromium:
            with self._understood("the size of the page"):
                chromium_touch(partial(self._devtools, doing), strokes, self._size_dp)
        else:
            lasts_s = max(rows[-1][0] for _, rows in strokes)
            self._send("POST", "/actions", w3c.touch_actions(strokes, self._size), doing, lasts_s)

    def press_key(self, key: str) -> None:
        doing = f"press the {key} key"
        if key not in self.keys:
            super().press_key(key)
        elif self._platform == "android":
            self._run("mobile: pressKey", doing, {"keycode": ANDROID_KEYS[key]})
        elif key == "home":
            self._run("mobile: pressButton", doing, {"name": "home"})
        elif key == "back":
            self._send("POST", "/back", {}, doing)
        else:
            self.type_text("\n")

    def type_text(self, text: str) -> None:
        try:
            path, body = "/actions", w3c.key_actions(text)
        except ValueError as error:
            raise InputError(f"{self.name} cannot type this: {error}.") from None
        if self._platform == "android" and not text.isascii():  # its key actions know only a hardware keyboard's keys
            path, body = "/execute/sync", {"script": "mobile: type", "args": [{"text": text}]}
        self._send("POST", path, body, "type", len(text) * _KEY_S, private=True)

    def launch(self, app: str) -> None:
        doing = f"launch {without_password(app)}"
        if self._platform != "browser":
            for script, argument in w3c.launch_scripts(self._platform, app):
                self._run(script, doing, argument)
        elif re.match(r"(https?|file)://", app, re.IGNORECASE):
            for url in ("about:blank", app):  # a page would not load again for an address that differs only after #
                self._send("POST", "/url", {"url": url}, doing)
        else:
            raise InputError(
                f"Cannot {doing} in a browser: give an address that starts with http://, https:// or file://."
            )

    def _open_session(self) -> None:
        wanted = self._capabilities or w3c.phone_browser(self._link.url)
        try:
            wanted = wanted.get("capabilities", wanted)
            wanted = wanted if wanted.keys() & {"alwaysMatch", "firstMatch"} else {"alwaysMatch": wanted}
            body = {"capabilities": wanted | {"alwaysMatch": w3c.fit_for_touch(wanted.get("alwaysMatch", {}))}}
        except AttributeError:
            raise InputError("The capabilities must be a JSON object, {...}.") from None
        try:
            opened = self._link.send("POST", "/session", body, "start a session", START_TIMEOUT_S)
        except Refusal as error:
            hint = "" if self._capabilities else " Any server but chromedriver needs capabilities."
            raise RigError(f"{error}{hint}") from None
        with self._understood("the id of the new session"):
            self._session = quote(opened["sessionId"], safe="")

    def _identify(self, closing: ExitStack) -> None:
        """By asking, as the standard gives no way to read the capabilities of an open session."""
        try:
            context = self._send("GET", "/context", None, "name its context")
        except Refusal:  # only Appium has contexts
            context = None
        self._platform, self._chromium = "browser", False
        if context is None:
            with suppress(Refusal):
                self._chromium = bool(self._devtools("name its browser", "Browser.getVersion", {}))
        else:
            if context != _NATIVE:  # in a web view, screenshots and touches would have different frames
                self._send("POST", "/context", {"name": _NATIVE}, "leave the web view")
                closing.callback(self._tidy, "POST", "/context", {"name": context})
            device = self._run("mobile: deviceInfo", "describe the device", {})
            with self._understood("a description of the device"):
                self._platform = "android" if "displayDensity" in device else "ios"
                self._pixels_per_dp = float(device.get("displayDensity", 160)) / 160
        self.keys = _KEYS[self._platform]

    def _send(self, method: str, path: str, body: object, doing: str, lasts_s: float = 0, private: bool = False) -> Any:
        return self._link.send(method, f"/session/{self._session}{path}", body, doing, TIMEOUT_S + lasts_s, private)

    def _run(self, script: str, doing: str, *arguments: object) -> Any:
        return self._send("POST", "/execute/sync", {"script": script, "args": arguments}, doing)

    def _devtools(self, doing: str, command: str, parameters: dict[str, Any]) -> Any:
        return self._send("POST", "/goog/cdp/execute", {"cmd": command, "params": parameters}, doing)

    def _tidy(self, method: str, path: str, body: object = None) -> None:
        with suppress(RigError):  # the error that ended the run is the one to report
            self._link.send(method, f"/session/{self._session}{path}", body, "close", _CLOSE_TIMEOUT_S)

    @contextmanager
    def _understood(self, what: str) -> Iterator[None]:
        try:
            yield
        except (TypeError, ValueError, KeyError, AttributeError, ZeroDivisionError):
            raise RigError(f"{self.name} did not send {what}.") from None
