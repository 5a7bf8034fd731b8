"""The device on the simulated rig."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from maeit.arrays import Array, Image
from maeit.case import Direction, Gesture
from maeit.geometry import as_complex
from maeit.replay.driver import Stroke
from maeit.robot import phone

_LEAST_TURN_DEG, _LEAST_ZOOM = 8.0, 1.05


class Glass(Protocol):
    @property
    def size_mm(self) -> tuple[float, float]:
        """The display's width and height. It is read once."""

    def picture(self) -> Image:
        """What the display shows now, at any resolution."""

    def receive(self, strokes: Sequence[Stroke]) -> None:
        """What the styluses did in one gesture, timed from its first touch-down. It takes as long as they do."""

    def wait(self, seconds: float) -> None:
        """This much time passed, outside any gesture."""


@dataclass(frozen=True)
class Felt:
    gesture: Gesture
    direction: Direction | None
    at: Array
    """The middle of the fingers at touch-down, from 0 to 1."""


def feel(strokes: Sequence[Stroke], size_mm: ArrayLike) -> Felt | None:
    """The one gesture that a phone would take the strokes for, if any."""
    paths = [stroke.path * np.append(1, size_mm) for stroke in strokes]
    fingers = [stroke.finger for stroke in strokes]
    at = np.mean([stroke.path[0, 1:] for stroke in strokes], 0)
    if sorted(fingers) == [0, 1] and len(paths[0]) == len(paths[1]):
        line = as_complex(paths[1][:, 1:] - paths[0][:, 1:])
        growth, turn = np.log(abs(line[-1] / line[0])), float(np.diff(np.unwrap(np.angle(line))).sum())
        if abs(turn) > max(abs(growth), np.radians(_LEAST_TURN_DEG)):
            return Felt("rotate", "cw" if turn > 0 else "ccw", at)
        return Felt("zoom", "in" if growth > 0 else "out", at) if abs(growth) > np.log(_LEAST_ZOOM) else None
    presses = [_one_finger(path) for path in paths]
    if fingers == [0]:
        return Felt(*presses[0], at)
    if fingers == [0, 0] and presses == [("tap", None)] * 2:
        gap_s, *apart = paths[1][0] - paths[0][-1]
        if phone.DOUBLE_TAP_GAP_S[0] <= gap_s <= phone.DOUBLE_TAP_GAP_S[1]:
            return Felt("double_tap", None, at) if np.hypot(*apart) < phone.DOUBLE_TAP_APART_MM else None
    return None


def _one_finger(path: Array) -> tuple[Gesture, Direction | None]:
    moved = path - path[0]
    if np.hypot(moved[:, 1], moved[:, 2]).max() <= phone.SLOP_MM:
        return "tap" if moved[-1, 0] < phone.LONG_PRESS_S else "long_press", None
    _, x, y = moved[-1]
    if abs(y) > abs(x):
        return "swipe_vertical", "down" if y > 0 else "up"
    return "swipe_horizontal", "right" if x > 0 else "left"
