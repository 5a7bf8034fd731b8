"""Works an Android device over adb."""

import re
import shlex
from contextlib import ExitStack, suppress
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from maeit.arrays import Array, Image
from maeit.drivers.android import ANDROID_KEYS, input_runs
from maeit.drivers.common import MM_PER_DP, decode_screenshot, without_password
from maeit.errors import InputError, RigError
from maeit.geometry import as_complex, size_of
from maeit.replay.driver import Driver, Touch

if TYPE_CHECKING:
    from maeit.drivers.adb_link import AdbLink

_DOWN, _UP, _MOVE = 0, 1, 2
_FRAME_S = 1 / 60  # the agent waits for the app to take each event
_STRIDE_S = 0.1  # the most of a path that one move covers
_GAP_S = (0.04, 0.3)  # between the taps of a double tap, as Android counts
_CHORD_DEG = 100.0  # two fingers move only straight; turning this far, they close to 0.64 of their gap on the way
_PASTE_S = 0.3  # for the app to read the clipboard
_JPEG_QUALITY = 92
_ANY_VIEW = {"mask": 0, "childOrSibling": [], "childOrSiblingSelector": []}
_PACKAGE = re.compile(r"[A-Za-z]\w*(\.\w+)*(/[\w.$]+)?", re.ASCII)


class Adb(Driver):
    """The device with this serial, or the only one connected. uiautomator2's agent runs on it while this is entered."""

    can_type = True
    can_launch = True
    keys = tuple(ANDROID_KEYS)
    _link: "AdbLink"

    def __init__(self, serial: str | None = None) -> None:
        self._serial = serial
        self._size = np.zeros(2)
        self._mm_per_pixel = 0.0
        self._down_at: list[float] | None = None

    @property
    def name(self) -> str:
        return f"Android device {self._serial}" if self._serial else "The Android device"

    def __enter__(self) -> Self:
        try:
            from maeit.drivers.adb_link import AdbLink
        except ImportError as error:
            raise InputError("Replay over adb needs the adb extra: pip install '.[adb]' in maeit's folder.") from error
        self._link = AdbLink(self._serial)
        self._serial = self._link.serial
        with ExitStack() as closing:
            closing.push(self.__exit__)
            said = self._link.shell("wm density", "tell its density")
            if not (densities := re.findall(r"density: ([1-9]\d*)", said)):
                raise self._link.refused("tell its density", said)
            self._mm_per_pixel = MM_PER_DP * 160 / int(densities[-1])  # an override follows the physical one
            self.look()
            closing.pop_all()
        return self

    def __exit__(self, *exception: object) -> None:
        try:
            self._lift()
        finally:
            self._link.close()

    def look(self) -> Image:
        data = self._link.call([("takeScreenshot", 1, _JPEG_QUALITY)], "take a screenshot")
        if not data:
            raise self._link.refused("take a screenshot", "the app may forbid them. A robot's camera can still see it")
        image = decode_screenshot(data, self.name)
        self._size = np.array(size_of(image))  # screenshots and touches both turn with the display
        return image

    @property
    def size_mm(self) -> tuple[float, float]:
        width, height = self._size * self._mm_per_pixel
        return float(width), float(height)

    def touch(self, touch: Touch) -> None:
        doing = f"make a {touch.gesture.replace('_', ' ')}"
        times = [stroke.path[:, 0] for stroke in touch.strokes]
        pixels = [(stroke.path[:, 1:] * self._size).clip(0, self._size - 1) for stroke in touch.strokes]
        if len({stroke.finger for stroke in touch.strokes}) > 1:
            self._pinch(times[0], np.stack(pixels, 1), doing)
        elif any(np.ptp(xy, axis=0).any() for xy in pixels):
            for when, xy in zip(times, pixels, strict=True):
                self._drag(when - when[0], xy, doing)
        else:
            self._press(times, pixels, doing)

    def press_key(self, key: str) -> None:
        if key not in self.keys:
            super().press_key(key)
        self._input(f"input keyevent {ANDROID_KEYS[key]}", f"press the {key} key")

    def type_text(self, text: str) -> None:
        for kind, run in input_runs(text):
            if kind == "other":
                self._paste(run)
            else:
                self._input(f'IFS= read -r run; input {kind} "$run"', "type", run)

    def why_not_secret(self, secret: str) -> str | None:
        pasted = any(kind == "other" for kind, _ in input_runs(secret))
        return "over adb, a secret with characters beyond ASCII would end up in the device's log." if pasted else None

    def launch(self, app: str) -> None:
        doing = f"launch {without_password(app)}"
        if re.match(r"[A-Za-z][\w+.-]*://", app):
            intent = ["-a", "android.intent.action.VIEW", "-d", app]
        elif _PACKAGE.fullmatch(app):
            intent = ["-S", "-n", app if "/" in app else self._first_activity(app, doing)]
        else:
            raise InputError(f"Cannot {doing}: give a package, such as com.example.notes, or a URL.")
        said = self._link.shell(shlex.join(["am", "start", "-W", *intent]), doing)
        if failure := re.search(r"^(Error:|\S*Exception).*", said, re.MULTILINE):
            raise self._link.refused(doing, without_password(failure[0]))

    def _first_activity(self, package: str, doing: str) -> str:
        query = f"cmd package resolve-activity --brief -c android.intent.category.LAUNCHER {package}"
        if not (found := re.search(rf"^{re.escape(package)}/\S+", self._link.shell(query, doing), re.MULTILINE)):
            raise self._link.refused(doing, "no app with that package and a launcher icon is installed")
        return found[0]

    def _input(self, command: str, doing: str, line: str | None = None) -> None:
        if said := self._link.shell(command, doing, line):  # `input` is silent when it works
            raise self._link.refused(doing, said, private=line is not None)

    def _paste(self, text: str) -> None:
        earlier = self._link.call([("getClipboard",)], "type", private=True)
        try:
            if self._link.call([("setClipboard", None, text), ("getClipboard",)], "type", private=True) != text:
                raise self._link.refused("type", "characters beyond ASCII are pasted, and its clipboard is locked")
            self._link.call([("pasteClipboard",)], "type", private=True)
            self.wait(_PASTE_S)
        finally:
            self._link.call([("setClipboard", None, earlier or "")], "type", private=True)

    def _press(self, times: list[Array], pixels: list[Array], doing: str) -> None:
        """The agent times each press; only the gap between two depends on the link."""
        lag_s = 0.0
        for index, (when, xy) in enumerate(zip(times, pixels, strict=True)):
            if index:
                if lag_s > _GAP_S[1]:
                    raise self._link.refused(doing, f"it took {lag_s:.1f} s to answer the first tap, which is too slow")
                self.wait(max(_GAP_S[0], when[0] - times[index - 1][-1] - lag_s))
            began_s, lasts_s = self.now_s(), float(when[-1] - when[0])
            self._inject([("click", *xy[0].astype(int).tolist(), round(1000 * lasts_s))], doing, lasts_s)
            lag_s = self.now_s() - began_s - lasts_s

    def _drag(self, times: Array, pixels: Array, doing: str) -> None:
        """Keeps the pace on a slow link, by moving to wherever the finger should be by now."""
        try:
            self._down_at = pixels[0].tolist()
            self._inject([("injectInputEvent", _DOWN, *pixels[0].tolist(), 0)], doing)
            rests = 1 + np.flatnonzero(np.diff(np.diff(pixels, axis=0).any(1)))  # where one begins or ends
            for from_s, to_s in pairwise(times[[0, *rests, -1]]):  # each is timed anew, so that no rest is cut short
                began_s, due_s = self.now_s(), from_s
                while due_s < to_s:
                    self.wait(_FRAME_S / 2)
                    due_s = min(from_s + self.now_s() - began_s, due_s + _STRIDE_S, to_s)
                    self._down_at = [float(np.interp(due_s, times, axis)) for axis in pixels.T]
                    actions = (_MOVE, _UP) if due_s == times[-1] else (_MOVE,)  # 40 ms between them would be a rest
                    self._inject([("injectInputEvent", action, *self._down_at, 0) for action in actions], doing)
            self._down_at = None
        finally:
            self._lift()

    def _lift(self) -> None:
        at, self._down_at = self._down_at, None
        if at:
            with suppress(RigError):  # the error that interrupted the stroke is the one to report
                self._link.call([("injectInputEvent", _UP, *at, 0)], "lift the finger")

    def _pinch(self, times: Array, pixels: Array, doing: str) -> None:
        """`pixels` is rows x fingers x 2. A wider turn than one chord can make is made in several."""
        turned_deg = np.degrees(np.unwrap(np.angle(as_complex(pixels[:, 0] - pixels[:, 1]))))
        turned_deg = abs(turned_deg - turned_deg[0])
        count = int(turned_deg[-1] // _CHORD_DEG) + 1
        cuts = [0, *np.searchsorted(turned_deg, turned_deg[-1] * np.arange(1, count) / count), len(times) - 1]
        for first, last in pairwise(cuts):
            places = [{"x": round(x), "y": round(y)} for x, y in pixels[[first, last]].reshape(4, 2).tolist()]
            lasts_s = float(times[last] - times[first])
            self._inject([("gesture", _ANY_VIEW, *places, max(2, round(lasts_s / _FRAME_S)))], doing, lasts_s)

    def _inject(self, calls: list[tuple[Any, ...]], doing: str, lasts_s: float = 0) -> None:
        if self._link.call(calls, doing, lasts_s) is False:
            raise self._link.refused(doing, "Android did not accept the touch")
