"""The two fingers' paths in a rotate or a zoom, where the hand often hides the thumb."""

import numpy as np

from maeit.arrays import Array
from maeit.geometry import as_complex
from maeit.gestures.shape import turn_and_scale
from maeit.gestures.signals import Signals

_JUMP_MM = 14  # a thumb that moves this much more than its skin does was mistaken for something else
_SCREEN_LAG_S = 0.1
_CONTENT_CLEAR = 0.25  # in radians or on a log scale


def pinch_path(signals: Signals, kind: str, times_s: Array) -> Array:
    """Times x (finger, thumb) x 2, in mm."""
    path = signals.track.at(times_s)
    path[:, 1] = _steady_thumb(signals, times_s, path[:, 1])
    return _as_content_moved(signals, kind, times_s, path)


def _steady_thumb(signals: Signals, times_s: Array, thumb_mm: Array) -> Array:
    """Keeps to the surest unbroken stretch of the thumb's track."""
    track = signals.track
    near = track.between(times_s[0] - 0.05, times_s[-1] + 0.05)
    seen = near.start + np.flatnonzero(track.pads["heat"][near, 1])
    if len(seen) == 0:
        return thumb_mm
    xy, flow = track.xy_mm[seen, 1], track.flow_mm[seen, 1]
    stretch = np.cumsum(np.linalg.norm(np.diff(xy, axis=0, prepend=xy[:1]) - flow, axis=1) > _JUMP_MM)
    surest = stretch == np.bincount(stretch, track.pads["heat"][seen, 1] ** 2).argmax()
    return np.column_stack([np.interp(times_s, track.times_s[seen][surest], axis) for axis in xy[surest].T])


def _as_content_moved(signals: Signals, kind: str, times_s: Array, path_mm: Array) -> Array:
    """Where the content clearly went further than the fingers seemed to, the thumb is moved to match it."""
    total = np.cumsum(signals["content growth" if kind == "zoom" else "content turn"])
    shown = np.interp(times_s + np.linspace(0, _SCREEN_LAG_S, len(times_s)), signals.times_s, total)
    turn_deg, scale = turn_and_scale(path_mm)
    seen = np.log(scale) if kind == "zoom" else np.radians(turn_deg)
    if abs(shown[-1] - shown[0]) < max(1.2 * abs(seen), _CONTENT_CLEAR):
        return path_mm
    line = as_complex(path_mm[:, 1] - path_mm[:, 0])
    surest = np.argmax(abs(line) if kind == "zoom" else np.interp(times_s, signals.times_s, signals["thumb heat"]))
    line = line[surest] * np.exp((shown - shown[surest]) * (1 if kind == "zoom" else 1j))
    return np.stack([path_mm[:, 0], path_mm[:, 0] + np.column_stack([line.real, line.imag])], 1)
