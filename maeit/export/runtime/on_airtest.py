"""Works the Android device that Airtest is connected to. Poco reads its texts."""

import math
import shlex
from collections.abc import Iterator, Sequence
from typing import Any

from airtest.core import api
from airtest.core.android.touch_methods.base_touch import DownEvent, MoveEvent, SleepEvent, UpEvent
from poco.drivers.android.uiautomation import AndroidUiautomationPoco

from maeit.drivers.android import ANDROID_KEYS, input_runs
from maeit.export.runtime.app import App

_NEAR = 0.15  # of the display: a look-alike further from the recorded place is another control
_MOVE_S = 0.05  # at most


class AirtestApp(App):
    def __init__(self) -> None:
        super().__init__()
        self.device = api.device()
        self.poco = AndroidUiautomationPoco(self.device, screenshot_each_action=False)

    def read(self) -> list[Sequence[Any]]:
        return list(self._texts(self.poco.agent.hierarchy.dump()))

    def _texts(self, node: dict[str, Any]) -> Iterator[Sequence[Any]]:
        told = node.get("payload", {})
        if told.get("visible", True) and "pos" in told:
            (x, y), (width, height) = told["pos"], told["size"]
            for text in filter(None, (told.get("text"), told.get("desc"))):
                yield text, x - width / 2, y - height / 2, x + width / 2, y + height / 2
        for child in node.get("children") or ():
            yield from self._texts(child)

    def find_picture(self, name: str, near: Sequence[float], offset: Sequence[float]) -> list[float]:
        """The place `offset` from the picture's middle; or `near`, since a camera's crop may match no screenshot."""
        self._settled()
        found, (width, height) = api.exists(api.Template(name)), self.size()
        at = [found[0] / width + offset[0], found[1] / height + offset[1]] if found else list(near)
        return at if math.hypot(at[0] - near[0], at[1] - near[1]) <= _NEAR else list(near)

    def picture(self) -> bytes:
        return bytes(self.device.snapshot().tobytes())

    def size(self) -> tuple[float, float]:
        width, height = self.device.get_current_resolution()
        return width, height

    def perform(self, strokes: list[tuple[int, list[list[float]]]]) -> None:
        """Airtest's own calls cannot rotate, follow a path, or rest before the lift."""
        (width, height), touch, timed = self.size(), self.device.touch_proxy, []

        def pixel(x: float, y: float) -> Any:
            return touch.ori_transformer((min(x * width, width - 1), min(y * height, height - 1)))

        for finger, rows in strokes:
            timed.append((rows[0][0], DownEvent(pixel(*rows[0][1:]), contact=finger)))
            for row in range(1, len(rows)):
                (t0, x0, y0), (t1, x1, y1) = rows[row - 1 : row + 1]
                parts = math.ceil((t1 - t0) / _MOVE_S) * ((x0, y0) != (x1, y1))
                for share in (part / parts for part in range(1, parts + 1)):
                    place = pixel(x0 + (x1 - x0) * share, y0 + (y1 - y0) * share)
                    timed.append((min(t0 + (t1 - t0) * share, t1), MoveEvent(place, contact=finger)))
            timed.append((rows[-1][0], UpEvent(contact=finger)))
        events, now_s = [], 0.0
        for time_s, event in sorted(timed, key=lambda pair: pair[0]):
            events += [SleepEvent(time_s - now_s), event]
            now_s = time_s
        touch.perform(events, interval=0)

    def send_text(self, text: str) -> None:
        """Airtest's `text` would put a secret in its report, and hands some signs to the device's shell unquoted."""
        for kind, run in input_runs(text):
            if kind == "other":
                self.device.text("".join(character for character in run if character >= " "), enter=False)
            else:
                self.device.shell(f"input {kind} {shlex.quote(run)}")

    def key(self, name: str) -> None:
        api.keyevent(str(ANDROID_KEYS[name]))

    def launch(self, app: str) -> None:
        if "://" in app:
            self.device.shell(f"am start -W -a android.intent.action.VIEW -d {shlex.quote(app)}")
        elif shlex.quote(app) == app:
            api.stop_app(app)
            api.start_app(app)
        else:
            raise AssertionError(f"{app!r} is neither a package nor a URL")
