"""The bodies of WebDriver requests. Exported Appium files carry a copy, so this needs only the standard library."""

import ipaddress
import math
import os
from collections.abc import Sequence
from itertools import pairwise
from typing import Any
from urllib.parse import urlsplit

_MOVE_MS = 50  # at most: some servers jump to the end of a move, and do not glide there
_NO_PAGE_CACHE = "BackForwardCache"  # with it, pages opened after a two-finger gesture get no touch events
_SPECIAL_KEYS = {"\n": "\ue007", "\t": "\ue004"}


def on_this_computer(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.rstrip(".").split(".")[-1] == "localhost"


def phone_browser(url: str, size: tuple[int, int] = (390, 844), pixel_ratio: float = 2) -> dict[str, Any]:
    """Capabilities that ask the chromedriver at `url` for a headless browser with a phone's touch screen."""
    metrics = {"width": size[0], "height": size[1], "pixelRatio": pixel_ratio, "touch": True, "mobile": True}
    flags = ["--headless=new", "--disable-background-networking", "--disable-component-update", "--hide-scrollbars"]
    if on_this_computer(url) and os.name == "posix" and os.geteuid() == 0:
        flags.append("--no-sandbox")  # Chromium does not start as root with it
    return fit_for_touch({"goog:chromeOptions": {"args": flags, "mobileEmulation": {"deviceMetrics": metrics}}})


def fit_for_touch(capabilities: dict[str, Any]) -> dict[str, Any]:
    """The capabilities, and for a Chromium that they start, the flag without which it loses touches."""
    options = capabilities.get("goog:chromeOptions")
    flags = options.get("args", []) if isinstance(options, dict) and "debuggerAddress" not in options else None
    if not options or not isinstance(flags, list) or _NO_PAGE_CACHE in str(flags):
        return capabilities
    earlier = [flag for flag in flags if str(flag).lstrip("-").startswith("disable-features=")]  # only the last counts
    flag = f"{earlier[-1]},{_NO_PAGE_CACHE}" if earlier else f"--disable-features={_NO_PAGE_CACHE}"
    return capabilities | {"goog:chromeOptions": options | {"args": [*flags, flag]}}


def touch_actions(strokes: Sequence[tuple[int, Sequence[Sequence[float]]]], size: Sequence[float]) -> dict[str, Any]:
    """A stroke is a finger and its rows of seconds, x and y, in shares of `size`. Two fingers share their times."""

    def move(x: float, y: float, lasts_ms: int) -> dict[str, Any]:
        x, y = (min(max(int(share * side), 0), int(side) - 1) for share, side in zip((x, y), size, strict=True))
        return {"type": "pointerMove", "duration": lasts_ms, "x": x, "y": y}

    fingers: dict[int, list[dict[str, Any]]] = {}
    lifted_s: dict[int, float] = {}
    for finger, rows in strokes:
        actions = fingers.setdefault(finger, [])
        if finger in lifted_s:
            actions.append({"type": "pause", "duration": round(1000 * (rows[0][0] - lifted_s[finger]))})
        actions += [move(rows[0][1], rows[0][2], 0), {"type": "pointerDown", "button": 0}]
        together = [other for number, other in strokes if number != finger] + [rows]
        for row, ((t0, x0, y0), (t1, x1, y1)) in enumerate(pairwise(rows)):
            lasts_ms = round(1000 * t1) - round(1000 * t0)
            if all(tuple(path[row][1:]) == tuple(path[row + 1][1:]) for path in together):
                actions.append({"type": "pause", "duration": lasts_ms})
                continue
            parts = max(1, math.ceil(lasts_ms / _MOVE_MS))
            for part in range(1, parts + 1):
                actions.append(move(x0 + (x1 - x0) * part / parts, y0 + (y1 - y0) * part / parts, lasts_ms // parts))
        actions.append({"type": "pointerUp", "button": 0})
        lifted_s[finger] = rows[-1][0]
    source = {"type": "pointer", "parameters": {"pointerType": "touch"}}
    return {"actions": [source | {"id": f"finger{finger}", "actions": actions} for finger, actions in fingers.items()]}


def key_actions(text: str) -> dict[str, Any]:
    if any("\ue000" <= character <= "\ue05d" for character in text):
        raise ValueError("the text holds a private-use character that WebDriver would press as a special key")
    keys = [_SPECIAL_KEYS.get(character, character) for character in text.replace("\r\n", "\n")]
    actions = [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")]
    return {"actions": [{"type": "key", "id": "keyboard", "actions": actions}]}


def launch_scripts(platform: str, app: str) -> list[tuple[str, dict[str, str]]]:
    """What Appium runs to start an app afresh on `android` or `ios`."""
    if "://" in app:
        return [("mobile: deepLink", {"url": app})]
    named = {"appId" if platform == "android" else "bundleId": app}
    return [("mobile: terminateApp", named), ("mobile: activateApp", named)]
