"""From judged pieces to the steps of a case, with their parameters."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.signal import find_peaks

from maeit.arrays import Array
from maeit.case import Evidence, GestureStep
from maeit.geometry import project
from maeit.gestures.shape import describe, turn_and_scale
from maeit.gestures.signals import RATE_HZ
from maeit.gestures.touches import KINDS, Piece

SURE = 0.85
"""A step with less confidence than this is marked for review."""
_DIAGONAL = 0.75  # a swipe whose lesser axis is over this share of its greater could be called either
_OFF_DISPLAY_MM = 3.0
_SCREEN_LAG_S = 0.1
_ANSWER_S = 0.5  # a screen answers within this time of the lift
_ANSWER_LEVELS = 25.0


@dataclass(frozen=True)
class Verdict:
    """Probabilities in the order of `KINDS` and then no touch: of all cues together, and of the clip classifier."""

    piece: Piece
    fused: Array
    by_clip: Array

    @property
    def touched(self) -> float:
        return float(1 - self.fused[-1])

    @property
    def kind(self) -> str:
        return KINDS[int(self.fused[:-1].argmax())]

    @property
    def on_display(self) -> bool:
        track = self.piece.signals.track
        xy = track.at(np.linspace(self.piece.start_s, self.piece.end_s, 5))[:, 0]
        return bool((np.minimum(xy, track.plane.size_mm - xy).min(1) > -_OFF_DISPLAY_MM).any())


def make_step(verdict: Verdict, device: str) -> GestureStep:
    piece, track = verdict.piece, verdict.piece.signals.track
    times = np.linspace(piece.start_s, piece.end_s, max(2, round((piece.end_s - piece.start_s) * RATE_HZ) + 1))
    path, kind = track.at(times), verdict.kind
    if kind not in ("rotate", "zoom"):
        path = path[:, :1]
    else:
        path = _as_content_moved(piece, kind, times, path)
    if kind in ("tap", "double_tap", "long_press"):
        pressed = np.interp(times, piece.signals.times_s, piece.on_glass) ** 2 + 1e-6
        path = np.broadcast_to(np.average(path, 0, pressed), path.shape)

    plane = track.plane
    shares = (path / plane.size_mm).round(4)
    points, end_points = shares[[0, -1]].clip(0, 1)
    to_frame = np.linalg.inv(plane.from_frame[plane.sighting.index_at(piece.start_s)])
    confidence, reason = _confidence(verdict, kind, path)
    return GestureStep(
        **describe(kind, path),
        **_extras(kind, piece, times, shares),
        start_s=round(piece.start_s, 3),
        end_s=round(piece.end_s, 3),
        points=points.tolist(),
        frame_points=project(to_frame, points * plane.size_mm).round(1).tolist(),
        end_points=end_points.tolist(),
        confidence=round(confidence, 2),
        needs_review=reason is not None,
        review_reason=reason,
        device=device,
        evidence=Evidence(
            contact=round(piece.contact, 2),
            classifier=round(float(verdict.by_clip[KINDS.index(kind)]), 2),
            screen_answer=round(_screen_answer(piece), 2),
        ),
    )


def _as_content_moved(piece: Piece, kind: str, times_s: Array, path_mm: Array) -> Array:
    """A thumb under the hand is only guessed. Where the content clearly went further, the thumb is moved to match."""
    signals = piece.signals
    totals = [np.cumsum(signals[name]) for name in ("content growth", "content turn")]
    shown_s = times_s + np.linspace(0, _SCREEN_LAG_S, len(times_s))
    growth, turn = (
        np.interp(shown_s, signals.times_s, total) - np.interp(times_s[0], signals.times_s, total) for total in totals
    )
    line = (path_mm[:, 1] - path_mm[:, 0]) @ np.array([1, 1j])
    turn_deg, scale = turn_and_scale(path_mm)
    seen, shown = (np.log(scale), growth[-1]) if kind == "zoom" else (np.radians(turn_deg), turn[-1])
    if abs(shown) < max(1.2 * abs(seen), 0.25):
        return path_mm
    change = np.exp(growth if kind == "zoom" else 1j * turn)
    surest = np.argmax(abs(line) if kind == "zoom" else np.interp(times_s, signals.times_s, signals["thumb heat"]))
    line = line[surest] * change / change[surest]
    return np.stack([path_mm[:, 0], path_mm[:, 0] + np.column_stack([line.real, line.imag])], 1)


def _extras(kind: str, piece: Piece, times_s: Array, shares: Array) -> dict[str, Any]:
    """The parameters that only some gestures have."""
    lasted_s = piece.end_s - piece.start_s
    if kind == "double_tap":
        glass = np.interp(times_s, piece.signals.times_s, piece.on_glass)
        _, dips = find_peaks(-glass, width=0)
        width = dips["widths"][dips["prominences"].argmax()] / (len(glass) - 1) if len(dips["widths"]) else 0
        pause_s = lasted_s * float(np.clip(width, 1 / 3, 0.7))
        return {"taps": 2, "pause_s": round(pause_s, 3), "press_s": round((lasted_s - pause_s) / 2, 3)}
    if kind in ("tap", "long_press"):
        return {"press_s": round(lasted_s, 3)}
    since_s = (times_s - times_s[0]).round(3)
    extras = {"path": [np.column_stack([since_s, finger]).tolist() for finger in shares.transpose(1, 0, 2)]}
    return extras if kind == "swipe" else extras | {"centre": shares[0].mean(0).clip(0, 1).round(4).tolist()}


def _confidence(verdict: Verdict, kind: str, path_mm: Array) -> tuple[float, str | None]:
    """The confidence, and why a person should look, if one should."""
    confidence = float(verdict.fused[KINDS.index(kind)])
    others = np.where(np.array([*KINDS, ""]) == kind, 0, verdict.fused)
    rival = [*(f"a {name.replace('_', ' ')}" for name in KINDS), "no touch"][int(others.argmax())]
    if confidence < SURE:
        return confidence, f"may be {rival}"
    lesser, greater = np.sort(np.abs(path_mm[-1, 0] - path_mm[0, 0]))
    if kind == "swipe" and lesser > _DIAGONAL * greater:
        return confidence * 0.7, "the swipe is nearly diagonal"
    if kind in ("rotate", "zoom"):
        turn_deg, scale = turn_and_scale(path_mm)
        if abs(turn_deg) < 10 if kind == "rotate" else abs(np.log(scale)) < 0.1:
            return confidence * 0.7, "the fingers hardly moved"
    return confidence, None


def _screen_answer(piece: Piece) -> float:
    signals = piece.signals
    during = (signals.times_s >= piece.start_s) & (signals.times_s <= piece.end_s + _ANSWER_S)
    levels = max(signals["change peak"][during].max(initial=0), 10 * signals["change all"][during].max(initial=0))
    return float(1 - np.exp(-levels / _ANSWER_LEVELS))
