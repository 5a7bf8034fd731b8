"""Scrolls, a bounded way, to where a target may lie."""

from collections.abc import Iterator

import numpy as np

from maeit import boxes
from maeit.case import GestureStep
from maeit.gui.graph import front
from maeit.gui.matcher import Matcher
from maeit.gui.page import Page
from maeit.replay.driver import Stroke, Touch
from maeit.replay.eyes import Eyes, differs
from maeit.replay.strokes import REST_S

MOST_SCROLLS = 6  # each way from where the page was
_TRAVEL, _DRAG_S = 0.45, 0.6  # of the area's height; slowly and to a rest, so that nothing flies past unseen
_SCROLLED = 0.004  # the share of the display that changes, at least


def search(step: GestureStep, recorded: Page | None, eyes: Eyes) -> Iterator[Page]:
    """The page after each scroll. Nothing, if the target's place is in sight and it is not there."""
    assert eyes.last is not None
    page, moved = eyes.last, 0
    for way in _ways(step, recorded, page):
        for _ in range(MOST_SCROLLS + moved):
            eyes.driver.touch(_drag(page, way))
            earlier, page = page, eyes.still()
            if not differs(earlier.image, page.image, _SCROLLED):
                break
            moved += 1
            yield page


def _ways(step: GestureStep, recorded: Page | None, present: Page) -> tuple[int, ...]:
    """1 to show what lies lower, -1 higher."""
    if recorded is None or step.target is None or step.target.box is None:
        return (1, -1) if step.target and step.target.text else ()
    if step.target.role == "key":
        return ()
    matcher, box = Matcher(recorded, present), recorded.extent * step.target.box
    others = [i for i in front(recorded) if recorded.text(i) and boxes.gap(recorded.boxes_px[i], box)[1] > 0]
    found = {}
    for way in (-1, 1):
        beyond = [i for i in others if way * (recorded.boxes_px[i, 1] - box[1]) > 0]
        if beyond:
            nearest = min(beyond, key=lambda i: boxes.gap(recorded.boxes_px[i], box)[1])
            found[way] = recorded.boxes_px[nearest], matcher.locate(recorded.boxes_px[nearest]).box
    seen = {way: there for way, (_, there) in found.items() if there is not None}
    if len(seen) == 2:
        span = (found[1][0][1] - found[-1][0][3]) / recorded.line_px
        if (seen[1][1] - seen[-1][3]) / present.line_px > 0.75 * span:
            return ()
    return (-1, 1) if list(seen) == [1] else (1, -1)


def _drag(page: Page, way: int) -> Touch:
    """In the largest list, on a line that crosses no control: a drag there might set it."""
    lists = [e.box for e in page.elements if e.kind in ("list", "grid") and boxes.size(e.box)[1] > 0.35]
    area = boxes.common(max(lists, key=lambda box: float(boxes.area(box)), default=(0, 0, 1, 1)), (0, 0.15, 1, 0.85))
    height = boxes.size(area)[1] / 0.7
    controls = np.reshape(
        [e.box for e in page.elements if e.role in ("slider", "keyboard") or e.kind == "toggle"], (-1, 4)
    )
    starts = [
        (area[0] + across * boxes.size(area)[0], boxes.centre(area)[1] + way * height * (_TRAVEL / 2 - back))
        for back in (0, 0.1, 0.2, 0.3)
        for across in (0.5, 0.25, 0.75)
    ]
    x, y = next((start for start in starts if not boxes.holds(boxes.padded(controls, 0.02), start).any()), starts[0])
    end = float(np.clip(y - way * height * _TRAVEL, 0.05, 0.95))
    times = np.linspace(0, _DRAG_S, 13)
    path = np.column_stack([times, np.full_like(times, x), np.interp(times, [0, _DRAG_S], [y, end])])
    return Touch("swipe_vertical", (Stroke(0, np.vstack([path, [_DRAG_S + REST_S, x, end]])),))
