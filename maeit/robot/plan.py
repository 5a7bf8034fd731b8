"""From a gesture in the machine's millimetres to moves, with timings that phones accept."""

from collections.abc import Sequence
from itertools import groupby, pairwise

import cv2
import numpy as np

from maeit.arrays import Array, Quad
from maeit.case import Gesture
from maeit.errors import RigError
from maeit.geometry import as_complex, heading, unit
from maeit.robot import phone
from maeit.robot.machine import Action, Dwell, Machine, Move
from maeit.robot.rig import Head, Surface

TAP_S = (0.05, 0.3)  # long enough for a few scans of the sensor, and well short of a long press
GAP_S = (0.06, 0.25)  # inside the phone's, with room for error in the glass's height
HOLD_S = 0.8  # the shortest long press: iOS wants 0.5, and Android can be set to more than its 0.4
_LONGEST_TAP_WANTED_S = 0.12
_RESTING_MM_S, _SLOWEST_MM_S, _FLICK_MM_S = 4.0, 15.0, 50.0
_SHORTEST_REST_S = 0.05
_PATH_MM = 0.5  # how far the stylus may stray from the finger's path
_MOST_LEGS = 10  # with the press and the lift, they fit the queue of every controller
_RAMP_MM, _RUN_OUT_MM = 8.0, 6.0


class Planner:
    """Every plan begins with the move to where it hovers over the first touch, and ends hovering."""

    def __init__(self, machine: Machine, surface: Surface, head: Head | None) -> None:
        self._machine, self._surface, self._head = machine, surface, head

    def why_not(self, gesture: Gesture) -> str | None:
        name = self._machine.name
        if gesture in ("zoom", "rotate"):
            return None if self._head else f"{name} has one stylus, and a {gesture} needs two."
        _, contact_s, gap_s = (values[-1] for values in self._presses())
        z_axis = f"The Z axis of {name} ({self._machine.speed[2]:g} mm/s, {self._machine.acceleration[2]:g} mm/s^2)"
        if gesture in ("tap", "double_tap") and contact_s > TAP_S[1]:
            return f"{z_axis} is too slow to tap: it stays down {contact_s:.2f} s, and {TAP_S[1]} s is the most."
        if gesture == "double_tap" and gap_s > GAP_S[1]:
            return f"{z_axis} is too slow to double-tap: it stays up {gap_s:.2f} s, and {GAP_S[1]} s is the most."
        away_s = _time_to_cover(phone.SLOP_MM, self._machine.speed[:2].min(), self._machine.acceleration[:2].min())
        if gesture.startswith("swipe") and contact_s / 2 + away_s > TAP_S[1]:
            return f"{name} is too slow to swipe: the device would take its start for a long press."
        return None

    def gesture(self, gesture: Gesture, paths: Sequence[Array], display: Quad) -> list[Action]:
        """`paths` are the strokes, as rows of seconds, X and Y."""
        if reason := self.why_not(gesture):
            raise RigError(reason)
        times, places = paths[0][:, 0], paths[0][:, 1:]
        seconds = float(times[-1] - times[0])
        if gesture == "long_press":
            return self.press(places[0], max(seconds, HOLD_S))
        if gesture in ("tap", "double_tap"):
            return self._taps(places[0], seconds, 2 if gesture == "double_tap" else 1)
        if gesture in ("zoom", "rotate"):
            return self._slide(times, *self._pinch(paths, display), None)
        return self._slide(times, self._closed(places), places, display)

    def press(self, xy: Array, seconds: float) -> list[Action]:
        above, down = self._above_and_down(xy)
        return [Move(above), Move(down), Dwell(seconds), Move(above)]

    def _taps(self, xy: Array, seconds: float, count: int) -> list[Action]:
        """Z's speed sets the timing. A dwell would empty the planner, and add a delay that no controller states."""
        speeds, contact_s, gap_s = self._presses()
        wanted_s = np.clip(seconds, TAP_S[0], _LONGEST_TAP_WANTED_S)
        unfit = count > 1 and (gap_s < GAP_S[0]) + 2 * (gap_s > GAP_S[1])
        speed = speeds[np.argmin(np.abs(contact_s - wanted_s) + unfit)]
        above, down = self._above_and_down(xy)
        stroke_s = float((above[2] - down[2]) / speed)
        return [Move(above), *[Move(down, stroke_s), Move(above, stroke_s)] * count]

    def _presses(self) -> tuple[Array, Array, Array]:
        """Speeds of Z up to its top, and for each the time on the glass and the time between two presses."""
        press, stroke = self._surface.press_mm, self._surface.press_mm + self._surface.hover_mm
        acceleration = self._machine.acceleration[2]
        speeds = np.geomspace(0.02, 1, 80) * min(self._machine.speed[2], np.sqrt(acceleration * stroke))
        whole_s = stroke / speeds + speeds / acceleration
        shorter_s = _time_to_cover(min(press, stroke - press), speeds, acceleration)
        down_s = shorter_s if press <= stroke / 2 else whole_s - shorter_s
        return speeds, 2 * down_s, 2 * (whole_s - down_s)

    def _slide(self, times: Array, poses: Array, shape: Array, display: Quad | None) -> list[Action]:
        """`shape` has a row for each pose, in which distance is about the millimetres that a tip travels."""
        along = np.append(0, np.linalg.norm(np.diff(shape, axis=0), axis=1).cumsum())
        actions: list[Action] = []
        for first, last, moving in _legs(times, shape, along):
            seconds = float(times[last] - times[first])
            if moving:
                lift_mm_s = (along[-1] - along[-2]) / max(times[-1] - times[-2], 1e-6) * (last == len(times) - 1)
                seconds = min(seconds, (along[last] - along[first]) / max(_SLOWEST_MM_S, lift_mm_s))
            if moving or np.linalg.norm(shape[last] - shape[first]) > _PATH_MM:
                actions.append(Move(self._at(poses[last], -self._surface.press_mm), seconds))
            elif seconds >= (_SHORTEST_REST_S if actions else phone.LONG_PRESS_S):  # landing adds to a first rest
                actions.append(Dwell(seconds))
        down = Move(self._at(poses[0], -self._surface.press_mm))
        moves = [down, *(action for action in actions if isinstance(action, Move))]
        if display is not None and len(moves) > 1 and actions[-1] is moves[-1]:
            actions[-1:] = self._follow_through(moves[-2].to, moves[-1], display)
        end = next(action.to for action in reversed([down, *actions]) if isinstance(action, Move))
        hover = self._surface.hover_mm
        return [Move(self._at(poses[0], hover)), down, *actions, Move(self._at(end, hover))]

    def _follow_through(self, start: Array, last: Move, display: Quad) -> list[Move]:
        """A flick leaves the glass at speed, on a ramp. It brakes over the display, clear of a case's raised lip."""
        by = last.to - start
        length = float(np.linalg.norm(by[:2]))
        ramp = min(_RAMP_MM, length / 2)
        run_out = min(_RUN_OUT_MM, ramp * self._surface.hover_mm / self._surface.press_mm)
        if length <= _FLICK_MM_S * last.seconds or not _on(display, last.to[:2] + unit(by[:2]) * run_out):
            return [last]
        rise = self._surface.press_mm * run_out / ramp
        return [
            Move(last.to - by * ramp / length, last.seconds * (1 - ramp / length)),
            Move(self._at(last.to + by * run_out / length, rise), last.seconds * (ramp + run_out) / length),
        ]

    def _pinch(self, paths: Sequence[Array], display: Quad) -> tuple[Array, Array]:
        """Two fingers as the head's centre, spread and turn."""
        head = self._head
        assert head is not None
        first, second = (path[:, 1:] for path in paths)
        centre, line = (first + second) / 2, as_complex(second - first)
        gap, angle = np.abs(line).clip(1e-6), np.unwrap(np.angle(line))
        # Fingers nearer or farther than the tips can be are scaled about their centre, which keeps scale and angle.
        least, most = phone.TWO_FINGERS_MM / gap.min(), head.tips_mm[1] / gap.max()
        if least > most:
            limit = head.tips_mm[1] / phone.TWO_FINGERS_MM
            raise RigError(f"The head can zoom by {limit:.1f} at most, and this needs {gap.max() / gap.min():.1f}.")
        gap = gap * np.clip(1, least, most)
        reach = heading(angle) * gap[:, None] / 2
        if not all(_on(display, tip) for tip in (*(centre + reach), *(centre - reach))):
            raise RigError("The two styluses would not both be on the display.")
        # The tips are alike, so any half turn will do: the one nearest the middle of the axis's range has most room.
        turn = (np.degrees(angle) - head.heading_deg) * head.turn_sign
        turn += 180 * np.round((head.resting[1] - (turn.min() + turn.max()) / 2) / 180)
        if turn.min() < head.turn_deg[0] or turn.max() > head.turn_deg[1]:
            raise RigError(f"The head cannot turn by {np.ptp(turn):.0f} degrees from where these fingers start.")
        poses = np.column_stack([centre, np.zeros(len(gap)), np.interp(gap, head.tips_mm, head.spread), turn])
        return poses, np.column_stack([centre, gap / 2, angle * gap.mean() / 2])

    def _closed(self, places: Array) -> Array:
        rest = (0, *self._head.resting) if self._head else (0,)
        return np.column_stack([places, np.tile(rest, (len(places), 1))])

    def _above_and_down(self, xy: Array) -> tuple[Array, Array]:
        pose = self._closed(xy[None])[0]
        return self._at(pose, self._surface.hover_mm), self._at(pose, -self._surface.press_mm)

    def _at(self, pose: Array, above_mm: float) -> Array:
        return np.array([*pose[:2], self._surface.z_at(pose[:2]) + above_mm, *pose[3:]])


def _time_to_cover(distance: float, speed: Array, acceleration: float) -> Array:
    """From rest."""
    speed = np.minimum(speed, np.sqrt(2 * acceleration * distance))
    return distance / speed + speed / (2 * acceleration)


def _on(display: Quad, xy: Array) -> bool:
    return bool(cv2.pointPolygonTest(np.float32(display), (float(xy[0]), float(xy[1])), False) >= 0)


def _legs(times: Array, shape: Array, along: Array) -> list[tuple[int, int, bool]]:
    """The path as a few stretches: first row, last row, and whether the finger moves. Machines slow at each corner."""
    moving = np.diff(along) > _RESTING_MM_S * np.diff(times)
    runs = [list(rows) for _, rows in groupby(range(len(moving)), lambda row: moving[row])]
    rests = [(run[0], run[-1] + 1) for run in runs if not moving[run[0]]]
    rests.sort(key=lambda rest: times[rest[0]] - times[rest[1]])
    rests = [rest for rest in rests[: _MOST_LEGS // 3] if times[rest[1]] - times[rest[0]] >= _SHORTEST_REST_S]
    kept = sorted({0, len(times) - 1, *(row for rest in rests for row in rest)})
    while len(kept) <= _MOST_LEGS:
        following = np.searchsorted(kept, np.arange(len(times))).clip(1)
        start, end = shape[np.array(kept)[following - 1]], shape[np.array(kept)[following]]
        share = (((shape - start) * (end - start)).sum(1) / np.square(end - start).sum(1).clip(1e-12)).clip(0, 1)
        strays = np.linalg.norm(start + share[:, None] * (end - start) - shape, axis=1)
        if strays.max() <= _PATH_MM:
            break
        kept = sorted([*kept, int(strays.argmax())])
    return [(a, b, bool(moving[a:b].any())) for a, b in pairwise(kept)]
