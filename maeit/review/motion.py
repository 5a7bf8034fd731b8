"""Reshapes a gesture so that its name, direction, amount, points and path go on agreeing.

`frame_points` are left for the caller, who knows where the display lay.
"""

from typing import Any, Literal, TypeAlias

import numpy as np

from maeit.arrays import Array
from maeit.case import DIRECTIONS, Direction, Gesture, GestureStep
from maeit.errors import InputError
from maeit.geometry import as_complex
from maeit.gestures.shape import describe, turn_and_scale
from maeit.review.records import changed

Handle: TypeAlias = Literal["whole", "start", "end"]

_HEADINGS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}
_USUAL_TRAVEL, _SHORT_TRAVEL, _LEAST_TRAVEL = 0.35, 0.1, 0.01  # of the display
_USUAL_TURN_DEG, _USUAL_SCALE = 90.0, 2.0
_USUAL_ARM, _LEAST_ARM = 0.14, 0.05  # half the gap between two fingers, of the display's shorter side
_STALE = 0.02  # of the display: a path that ends further than this from its step's points was left behind by an edit
_CHORD_DEG = 10.0
_BLANK = dict.fromkeys(("direction", "angle_deg", "scale", "centre", "path", "press_s", "pause_s", "taps"))


def track(step: GestureStep, aspect: float) -> tuple[Array, Array]:
    """Seconds since the touch-down, and the places then (samples x fingers x 2), which may leave the display."""
    ends = np.array([step.points, step.end_points])
    if _traced(step):
        paths = [np.array(path) for path in step.path or ()]
        times = paths[0][:, 0]
        places = np.array([[np.interp(times, path[:, 0], path[:, axis]) for axis in (1, 2)] for path in paths])
        return times, places.transpose(2, 0, 1)
    if step.fingers == 2:
        turn_deg = (step.angle_deg or 0) * (-1 if step.direction == "ccw" else 1)
        return _spiral(ends[0], ends[1].mean(0), turn_deg, step.scale or 1, aspect, step.duration_s)
    return np.array([0, step.duration_s]), ends


def reshaped(
    step: GestureStep, gesture: Gesture, direction: Direction | None, amount: float | None, aspect: float
) -> GestureStep:
    """Another gesture from the same touch-down. `amount` is an angle or a scale; what is None is kept or made up."""
    if direction not in (None, *DIRECTIONS.get(gesture, ())):
        raise InputError(f"A {gesture.replace('_', ' ')} cannot go {direction}.")
    start = np.mean(step.points, 0)
    if gesture not in DIRECTIONS:
        place = _rows(start[None])
        return changed(
            step,
            _BLANK | presses(gesture, step.duration_s),
            points=place,
            end_points=place,
            frame_points=step.frame_points[:1],
        )
    if direction is None:
        direction = step.direction if gesture == step.gesture and step.direction else DIRECTIONS[gesture][0]
        if gesture == "zoom" and amount:
            direction = "in" if amount > 1 else "out"
    if direction in _HEADINGS:
        return step if direction == step.direction else _turned_swipe(step, start, direction, aspect)
    points = np.array(step.points) if step.fingers == 2 else _two_fingers(start, direction, aspect)
    turn_deg, scale = 0.0, 1.0
    if gesture == "rotate":
        turn_deg = (amount or step.angle_deg or _USUAL_TURN_DEG) * (1 if direction == "cw" else -1)
    else:
        scale = float(np.exp(abs(np.log(amount or step.scale or _USUAL_SCALE)) * (1 if direction == "in" else -1)))
    return _along(step, gesture, *_spiral(points, points.mean(0), turn_deg, scale, aspect, step.duration_s), aspect)


def dragged(step: GestureStep, handle: Handle, finger: int, to: Array, aspect: float) -> GestureStep:
    """One finger's touch-down or lift is put at `to`, or the middle of the whole gesture is."""
    if finger >= step.fingers:
        raise InputError("The step has no such finger.")
    if handle == "whole" or step.direction is None:
        return _shifted(step, to - np.mean(step.points, 0), aspect)
    times, places = track(step, aspect)
    old, end = places[[0, -1]], int(handle == "end")
    new = old.copy()
    new[end, finger] = to
    if step.fingers == 1:
        done = _progress(places)[:, None, None]
        places = places + (1 - done) * (new - old)[0] + done * (new - old)[1]
        return _along(step, "swipe", times, places, aspect, keep_path=_traced(step))
    lines, old_lines = (as_complex((ends[:, 0] - ends[:, 1]) * (aspect, 1)) for ends in (new, old))
    if min(*abs(lines), *abs(old_lines)) < _LEAST_TRAVEL:
        raise InputError("Two fingers cannot be in one place.")
    turn_deg = turn_and_scale(places * (aspect, 1))[0] + np.diff(np.angle(lines / old_lines, deg=True))[0]
    spiral = _spiral(new[0], new[1].mean(0), turn_deg, abs(lines[1] / lines[0]), aspect, step.duration_s)
    return _along(step, step.gesture, *spiral, aspect)


def retimed(step: GestureStep, start_s: float, end_s: float) -> GestureStep:
    if end_s < start_s:
        raise InputError("A step cannot end before it starts.")
    lasts_s, fields = end_s - start_s, dict[str, Any]()
    if step.direction is None:
        fields = presses(step.gesture, lasts_s)
    elif step.path:
        pace = lasts_s / max(1e-3, *(path[-1][0] for path in step.path))
        fields = {"path": [[(round(t * pace, 3), x, y) for t, x, y in path] for path in step.path]}
    return changed(step, fields, start_s=round(start_s, 3), end_s=round(end_s, 3))


def presses(gesture: Gesture, lasts_s: float) -> dict[str, Any]:
    if gesture == "double_tap":
        return {"gesture": gesture, "taps": 2, "press_s": round(lasts_s / 4, 3), "pause_s": round(lasts_s / 2, 3)}
    return {"gesture": gesture, "press_s": round(lasts_s, 3)}


def straight_swipe(step: GestureStep, to: Array, aspect: float) -> GestureStep:
    places = np.array([step.points, [to]])
    return _along(step, "swipe", np.array([0, step.duration_s]), places, aspect, keep_path=False)


def _traced(step: GestureStep) -> bool:
    if not step.path or min(map(len, step.path)) < 2:
        return False
    ends = np.array([[path[end][1:] for path in step.path] for end in (0, -1)]).clip(0, 1)
    return bool(np.abs(ends - [step.points, step.end_points]).max() <= _STALE)


def _shifted(step: GestureStep, shift: Array, aspect: float) -> GestureStep:
    shift = shift.clip(-np.min(step.points, 0), 1 - np.max(step.points, 0))
    times, places = track(step, aspect)
    places = places + shift
    points = (step.points + shift).clip(0, 1)
    ends = places[-1].clip(0, 1) if step.direction else points
    if step.direction in _HEADINGS and (ends - points)[0] @ _HEADINGS[step.direction] < _LEAST_TRAVEL:
        raise InputError(f"There is no room to swipe {step.direction} from there.")
    return changed(
        step,
        points=_rows(points),
        end_points=_rows(ends),
        centre=_rows(points.mean(0)) if step.fingers == 2 else None,
        path=_path(times, places) if step.direction and (_traced(step) or step.fingers == 2) else None,
    )


def _turned_swipe(step: GestureStep, start: Array, direction: Direction, aspect: float) -> GestureStep:
    """A straight one, with the pace of the old swipe, since that tells a flick from a drag."""
    heading, was_swipe = np.array(_HEADINGS[direction]), step.direction in _HEADINGS
    travel = max(np.abs(step.travel).max(), _SHORT_TRAVEL) if was_swipe else _USUAL_TRAVEL
    end = (start + heading * travel).clip(0, 1)
    start = end - heading * max((end - start) @ heading, _SHORT_TRAVEL)
    times, places = track(step, aspect) if was_swipe else (np.array([0, step.duration_s]), np.array([[start], [end]]))
    places = start + _progress(places)[:, None, None] * (end - start)
    return _along(step, "swipe", times, places, aspect, keep_path=was_swipe and _traced(step))


def _two_fingers(centre: Array, direction: Direction, aspect: float) -> Array:
    """Diagonally either side of the centre, which moves in from an edge only as far as it must."""
    per_side = min(aspect, 1) / np.array([aspect, 1]) * np.sqrt(0.5)
    room = (np.minimum(centre, 1 - centre) / per_side).min()
    arm = np.clip(room, _LEAST_ARM, _USUAL_ARM * (1 if direction == "in" else _USUAL_SCALE)) * per_side
    return centre.clip(arm, 1 - arm) + np.array([[1, -1], [-1, 1]]) * arm


def _spiral(
    points: Array, last_centre: Array, turn_deg: float, scale: float, aspect: float, lasts_s: float
) -> tuple[Array, Array]:
    done = np.linspace(0, 1, int(np.clip(abs(turn_deg) / _CHORD_DEG, 12, 360)) + 1)
    arm = as_complex((points[0] - points[1]) * (aspect, 1)) / 2 or _LEAST_ARM
    arms = arm * (1 + done * (scale - 1)) * np.exp(1j * np.radians(turn_deg) * done)
    offsets = np.column_stack([arms.real / aspect, arms.imag])
    centres = points.mean(0) + done[:, None] * (last_centre - points.mean(0))
    return done * lasts_s, np.stack([centres + offsets, centres - offsets], 1)


def _along(
    step: GestureStep, kind: str, times: Array, places: Array, aspect: float, keep_path: bool = True
) -> GestureStep:
    points, ends = places[[0, -1]].clip(0, 1)
    named = describe(kind, places * (aspect, 1))
    if (kind == "swipe" and np.abs(ends - points).max() < _LEAST_TRAVEL) or named.get("scale") == 1:
        raise InputError(f"The fingers must move for a {kind}.")
    return changed(
        step,
        _BLANK | named,
        frame_points=(step.frame_points * 2)[: len(points)],
        points=_rows(points),
        end_points=_rows(ends),
        centre=None if kind == "swipe" else _rows(points.mean(0)),
        path=_path(times, places) if keep_path else None,
    )


def _progress(places: Array) -> Array:
    """The share of its way that the first finger has gone."""
    gone = np.append(0, np.linalg.norm(np.diff(places[:, 0], axis=0), axis=1).cumsum())
    return gone / gone[-1] if gone[-1] else np.linspace(0, 1, len(gone))


def _path(times: Array, places: Array) -> list[Any]:
    return [_rows(np.column_stack([times.round(3), finger])) for finger in places.transpose(1, 0, 2)]


def _rows(values: Array) -> list[Any]:
    return (values.round(4) + 0.0).tolist()
