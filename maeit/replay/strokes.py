"""Turns a recorded gesture into finger paths for the present display, with timings that phones accept."""

import numpy as np
from numpy.typing import ArrayLike

from maeit import boxes
from maeit.arrays import Array
from maeit.case import GestureStep
from maeit.errors import InputError
from maeit.geometry import as_complex, heading
from maeit.replay.driver import Stroke, Touch

TAP_S = 0.06
DOUBLE_TAP_GAP_S = 0.12  # Android takes 40 to 300 ms
LONG_PRESS_S = 1.25  # phones want 400 or 500 ms; desktop Chromium, and Android's medium setting, a whole second
REST_S = 0.2  # velocity trackers look back 100 ms, so a finger that rests this long flings nothing
SLOP_MM = 3.0  # a touch that stays within 1.3 mm (Android) to 2.5 mm (paging, Chromium) is still a press
MIN_TRAVEL_MM = 2 * SLOP_MM
SETS_OFF_S = 0.15  # a swipe is out of the slop by then, well before it could be a long press
MIN_FLICK_MM_S = 60.0  # Android flings from 8 mm/s, and turns a page from 64
EDGE_MM = 5.0  # a swipe from this strip is the system's: back, home, notifications
MIN_GAP_MM = 12.0  # fingers any closer merge into one
CHORD_DEG = 6.0
MAX_TURN_DEG = 3600.0

_ROW_S = 1 / 30
_MOVING_S = (0.1, 20.0)  # the least that gives a recogniser a few samples; the most that anyone drags
_UNTIMED_S = 0.3  # for a step written by hand with no duration
_PINCH_S = 0.4  # at least
_TURN_DEG_S = 180.0  # at most
PHONE_MM = 68.0  # a case holds no physical size, so its motion is judged as if on a display this narrow
_STILL_MM = 1.5  # a camera's track of a resting finger wanders this far
_HELD_S = 0.5  # a finger that rested this long first had picked something up
_SLOW_MM_S, _BRAKED = 40.0, 0.3  # a lift below this speed, or this share of the top speed, was at rest
_FLICK_S = 0.5  # a swipe with no path is a flick if it is over this soon
_EDITED = 0.02  # of the display: a path that ends further than this from its step's points is out of date
_ASIDE = 0.9  # of the travel along a swipe's axis, at most
_AXIS_TURNS = np.radians([0, 15, -15, 30, -30, 45, -45, 60, -60, 75, -75, 90])


def touch_for(
    step: GestureStep,
    start: tuple[float, float],
    size_mm: tuple[float, float],
    recorded_aspect: float,
    reach: ArrayLike | None = None,
) -> Touch:
    """The step's gesture, with the (middle of the) fingers coming down at `start`, in shares of the present display.

    `reach` is the target's box there. A press stays at `start`; any other gesture is moved or shrunk until it fits.
    """
    size, at = np.array(size_mm, float), np.clip(start, 0, 1)
    recorded_mm = PHONE_MM * np.array([recorded_aspect, 1]) / min(recorded_aspect, 1)
    box = None if reach is None else np.clip(reach, 0, 1)
    if step.fingers == 2:
        paths = _pinch(step, at, size, recorded_mm, box)
        return Touch(step.gesture, tuple(Stroke(finger, path) for finger, path in enumerate(paths)))
    if step.direction:
        return Touch(step.gesture, (Stroke(0, _swipe(step, at, size, recorded_mm, box)),))
    press_s = max(step.press_s or step.duration_s, LONG_PRESS_S) if step.gesture == "long_press" else TAP_S
    downs_s = [0, TAP_S + DOUBLE_TAP_GAP_S] if step.gesture == "double_tap" else [0]
    return Touch(step.gesture, tuple(Stroke(0, np.array([[t, *at], [t + press_s, *at]])) for t in downs_s))


def _inside_strips(size: Array) -> Array:
    strip = np.minimum(EDGE_MM / size, 0.1)  # a watch has little to spare
    return np.concatenate([strip, 1 - strip])


def _swipe(step: GestureStep, start: Array, size: Array, recorded_mm: Array, reach: Array | None) -> Array:
    times, xy, traced = _recorded_path(step)
    slider = step.target is not None and step.target.role == "slider"
    moved_mm = (xy - xy[0]) * recorded_mm
    speeds = np.linalg.norm(np.diff(moved_mm, axis=0), axis=1) / np.diff(times)
    flick = not slider and (speeds[-1] >= max(_SLOW_MM_S, _BRAKED * speeds.max()) if traced else times[-1] <= _FLICK_S)
    left = int(np.argmax(np.linalg.norm(moved_mm, axis=1) > _STILL_MM))
    held_s = times[left - 1] if traced and left and times[left - 1] >= _HELD_S else 0
    if held_s:
        times, xy = times[left - 1 :] - held_s, np.vstack([xy[0], xy[left:]])

    axis, sign = int(step.gesture == "swipe_vertical"), 1 if step.direction in ("down", "right") else -1
    room = _inside_strips(size)
    room = np.where(np.concatenate([xy.min(0) < room[:2], xy.max(0) > room[2:]]), [0, 0, 1, 1], room)
    aimed, start, moved = start, start.clip(room[:2], room[2:]), xy - xy[0]
    if reach is not None and step.target and step.target.box and boxes.area(step.target.box) and boxes.area(reach):
        moved = moved * boxes.size(reach) / boxes.size(step.target.box)
    if slider and reach is not None:  # only a touch that starts in a strip is the system's
        room = boxes.around([room, reach])
        moved = moved + np.outer(times / times[-1], aimed - start)

    least = min(MIN_TRAVEL_MM / size[axis], 0.5)
    along = _onward(moved[:, axis], times, least, detour=slider * (sign if start[axis] < 0.5 else -sign))
    leeway = np.tile(start, 2) if slider else room if reach is None else boxes.around([reach, np.tile(start, 2)])
    first, shrunk = _fit(sign * along, start[axis], room[axis::2], leeway[axis::2], least)
    aside = moved[:, 1 - axis] * shrunk
    aside *= min(1, _ASIDE * shrunk * along[-1] * size[axis] / max(abs(aside[-1]) * size[1 - axis], 1e-9))
    xy = np.empty_like(moved)
    xy[:, axis], xy[:, 1 - axis] = first + sign * shrunk * along, start[1 - axis] + aside
    xy = xy.clip(room[:2], room[2:])

    rows = np.column_stack([_paced(times, xy * size, shrunk, flick), xy])
    if held_s:
        rows = np.vstack([rows[0], rows + np.array([max(held_s, LONG_PRESS_S), 0, 0])])
    return rows if flick else _rested(rows)


def _recorded_path(step: GestureStep) -> tuple[Array, Array, bool]:
    """Evenly spaced times, the places in shares, and whether they follow a stored path."""
    ends = np.array([step.points[0], step.end_points[0]])
    path = np.array(step.path[0]) if step.path else np.zeros((1, 3))
    traced = bool(path[-1, 0] > path[0, 0] and abs(path[[0, -1], 1:].clip(0, 1) - ends).max() <= _EDITED)
    if not traced:
        path = np.column_stack([[0, step.duration_s or _UNTIMED_S], ends])
    on_display = np.flatnonzero(boxes.holds((0, 0, 1, 1), path[:, 1:]))
    if len(on_display) and path[on_display[-1], 0] > path[0, 0]:
        path = path[: on_display[-1] + 1]  # clipped instead, a flick off the glass would seem to rest at the edge
    lasted_s = float(np.clip(path[-1, 0] - path[0, 0], *_MOVING_S))
    when = np.linspace(path[0, 0], path[-1, 0], round(lasted_s / _ROW_S) + 1)
    xy = np.column_stack([np.interp(when, path[:, 0], values) for values in path[:, 1:].T])
    return np.linspace(0, lasted_s, len(when)), xy.clip(0, 1), traced


def _onward(moved: Array, times: Array, least: float, detour: int) -> Array:
    """The travel along a swipe's axis, counted in its direction, and far enough to be one.

    With a `detour`, onward (1) or back (-1), a short one is not lengthened but leaves the slop and returns.
    """
    along = moved * (-1 if moved[-1] < 0 else 1)  # the step's direction wins: a reviewer may have changed only that
    if along[-1] >= least:
        return along
    if not detour:
        return least * times / times[-1]
    return np.interp(times, times[[0, len(times) // 2, -1]], [0, detour * least, max(along[-1], 1e-12)])


def _fit(moved: Array, start: float, room: Array, leeway: Array, least: float) -> tuple[float, float]:
    """Where to start and how much to shrink, on one axis. The start leaves `leeway` only for the `least` travel."""
    low, high = moved.min(), moved.max()
    largest = min(1, np.ptp(room) / (high - low))
    first = np.clip(start, room[0] - largest * low, room[1] - largest * high).clip(*leeway)
    fitting = min((first - room[0] + 1e-12) / max(-low, 1e-12), (room[1] - first + 1e-12) / max(high, 1e-12))
    shrunk = min(largest, max(fitting, least / abs(moved[-1])))
    return float(np.clip(first, room[0] - shrunk * low, room[1] - shrunk * high)), float(shrunk)


def _paced(times: Array, xy_mm: Array, shrunk: float, flick: bool) -> Array:
    """The recorded times, quickened where a phone would otherwise take the swipe for something else."""
    times = times * max(shrunk, min(1, _MOVING_S[0] / times[-1]))
    lasts_s = np.diff(times)
    out = int(np.argmax(np.linalg.norm(xy_mm - xy_mm[0], axis=1) > SLOP_MM))
    lasts_s[:out] *= SETS_OFF_S / max(times[out], SETS_OFF_S)
    if flick:
        lengths_mm = np.linalg.norm(np.diff(xy_mm, axis=0), axis=1)
        last = lengths_mm.sum() - lengths_mm.cumsum() < MIN_TRAVEL_MM
        lasts_s[last] = np.minimum(lasts_s, lengths_mm / MIN_FLICK_MM_S)[last].clip(1e-4)
    return np.concatenate([[0], lasts_s.cumsum()])


def _rested(rows: Array) -> Array:
    return np.vstack([rows, rows[-1] + [REST_S, 0, 0]])


def _pinch(step: GestureStep, centre: Array, size: Array, recorded_mm: Array, reach: Array | None) -> list[Array]:
    """Two fingers opposite each other about a fixed centre. Worked out in mm, where angles and scales are true."""
    turn_deg, scale = step.angle_deg or 0, step.scale or 1
    if turn_deg > MAX_TURN_DEG:
        raise InputError(f"A rotate of {turn_deg:g} degrees is too far: the most is {MAX_TURN_DEG:g}.")
    lasts_s = float(np.clip(step.duration_s, max(_PINCH_S, turn_deg / _TURN_DEG_S), _MOVING_S[1]))
    done = np.linspace(0, 1, int(np.ceil(max(12, turn_deg / CHORD_DEG))) + 1)
    line = as_complex(np.subtract(step.points[0], step.points[1]) * recorded_mm)
    angles = np.angle(line) + done * np.radians(-turn_deg if step.direction == "ccw" else turn_deg)
    spread = (1 + done * (scale - 1)) / max(scale, 1)

    # Radii are half the fingers' widest gap.
    least = MIN_GAP_MM / 2 / spread.min()
    sweep = np.ptp(spread) + np.radians(turn_deg)
    wanted = max(abs(line) * size.min() / PHONE_MM * max(scale, 1) / 2, MIN_TRAVEL_MM / max(sweep, 0.2))
    room, middle = _inside_strips(size) * np.tile(size, 2), centre * size
    near = room if reach is None else boxes.common(room, reach * np.tile(size, 2))
    clearance = np.minimum(middle - near[:2], near[2:] - middle)
    options = []
    for turned in _AXIS_TURNS:
        arm = spread[:, None] * heading(angles + turned)
        extent = abs(arm).max(0).clip(1e-9)
        radius = min(max(least, min(wanted, *clearance / extent)), *boxes.size(room) / 2 / extent)
        at = middle.clip(room[:2] + radius * extent, room[2:] - radius * extent)
        flaws = round(max(0, 1 - radius / least), 6), round(float(np.linalg.norm(at - middle)))
        options.append((flaws, at, radius * arm))
    _, at, arm = min(options, key=lambda option: option[0])
    return [_rested(np.column_stack([done * lasts_s, (at + side * arm) / size])) for side in (1, -1)]
