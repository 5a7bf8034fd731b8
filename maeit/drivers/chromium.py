"""Touches for Chromium, sent through chromedriver as DevTools commands. Exported Appium files carry a copy.

Through WebDriver's own actions, Chromium takes a long press for a click, flings only when the computer is idle, and
zooms a page many times too far.
"""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

_HOLD_S = 0.5  # a press this long is a long one
_EVENT_S = 1 / 30  # about what Chromium takes to answer for one event


def chromium_touch(
    send: Callable[[str, dict[str, Any]], Any],
    strokes: Sequence[tuple[int, Sequence[Sequence[float]]]],
    size: Sequence[float],
) -> None:
    """A stroke is a finger and its rows of seconds, x and y, in shares of `size`, the viewport at a zoom of 1."""
    (_, first), together = strokes[0], len({finger for finger, _ in strokes}) > 1
    if len(strokes) == 1 and first[-1][0] - first[0][0] >= _HOLD_S and len({tuple(row[1:]) for row in first}) == 1:
        x, y = (min(int(share * side), int(side) - 1) for share, side in zip(first[0][1:], size, strict=True))
        _hold(send, x, y, first[-1][0] - first[0][0])
        return
    zoom = _page_zoom(send)
    began_s, epoch_s = time.monotonic(), time.time()

    def dispatch(kind: str, due_s: float, places: Sequence[Sequence[float]]) -> None:
        time.sleep(max(0, began_s + due_s - time.monotonic()))
        scale = _page_zoom(send) if together and places else zoom  # points are in page pixels, which a pinch changes
        points = [
            {"id": finger, "x": min(x * size[0], size[0] - 1) / scale, "y": min(y * size[1], size[1] - 1) / scale}
            for finger, (x, y) in enumerate(places)
        ]
        send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points, "timestamp": epoch_s + due_s})

    for paths in [[rows for _, rows in strokes]] if together else [[rows] for _, rows in strokes]:
        due_s = paths[0][0][0]
        try:
            dispatch("touchStart", due_s, [rows[0][1:] for rows in paths])
            for due_s, places in _moves(paths):
                dispatch("touchMove", due_s, places)
        except BaseException:
            with suppress(Exception):  # the first error is the one to report
                dispatch("touchCancel", due_s, [])
            raise
        dispatch("touchEnd", paths[0][-1][0], [])


def _moves(paths: Sequence[Sequence[Sequence[float]]]) -> list[tuple[float, list[list[float]]]]:
    """The time of each move, and every finger's place then."""
    moves = []
    for row in range(1, len(paths[0])):
        pairs = [list(zip(rows[row - 1], rows[row], strict=True)) for rows in paths]
        if any(before != after for pair in pairs for before, after in pair[1:]):
            parts = max(1, round((paths[0][row][0] - paths[0][row - 1][0]) / _EVENT_S))
            for part in range(1, parts + 1):
                between = [[before + (after - before) * part / parts for before, after in pair] for pair in pairs]
                moves.append((between[0][0], [place[1:] for place in between]))
    return moves


def _page_zoom(send: Callable[[str, dict[str, Any]], Any]) -> float:
    return float(send("Page.getLayoutMetrics", {})["cssVisualViewport"]["scale"])


def _hold(send: Callable[[str, dict[str, Any]], Any], x: int, y: int, lasts_s: float) -> None:
    """Only a touch made from the mouse starts Chromium's long-press timer."""
    press = {"x": x, "y": y, "button": "left", "clickCount": 1}
    send("Emulation.setEmitTouchEventsForMouse", {"enabled": True, "configuration": "mobile"})
    try:
        send("Input.emulateTouchFromMouseEvent", press | {"type": "mousePressed"})
        time.sleep(lasts_s)
    finally:
        send("Input.emulateTouchFromMouseEvent", press | {"type": "mouseReleased"})
        send("Emulation.setEmitTouchEventsForMouse", {"enabled": False})
