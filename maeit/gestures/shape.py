"""The direction, angle and scale of a gesture, from its fingers' paths.

A path is samples x fingers x 2, upright, in units that are the same across and down.
"""

from typing import Any

import numpy as np

from maeit.arrays import Array
from maeit.geometry import as_complex


def turn_and_scale(path: Array) -> tuple[float, float]:
    """Degrees turned clockwise by the line between two fingers, and its last length over its first."""
    line = as_complex(path[:, 0] - path[:, 1])
    angles = np.unwrap(np.angle(line))
    return float(np.degrees(angles[-1] - angles[0])), float(max(abs(line[-1]), 1e-6) / max(abs(line[0]), 1e-6))


def describe(kind: str, path: Array) -> dict[str, Any]:
    """A step's `gesture` and the fields that go with it. `kind` is a gesture's name, or `swipe` for either axis."""
    if kind == "swipe":
        x, y = path[-1, 0] - path[0, 0]
        if abs(x) > abs(y):
            return {"gesture": "swipe_horizontal", "direction": "right" if x > 0 else "left"}
        return {"gesture": "swipe_vertical", "direction": "down" if y > 0 else "up"}
    if kind not in ("zoom", "rotate"):
        return {"gesture": kind}
    turn_deg, scale = turn_and_scale(path)
    if kind == "zoom":
        return {"gesture": kind, "direction": "in" if scale > 1 else "out", "scale": max(round(scale, 2), 0.01)}
    return {
        "gesture": kind,
        "direction": "cw" if turn_deg > 0 else "ccw",
        "angle_deg": max(round(abs(turn_deg), 1), 0.1),
    }
