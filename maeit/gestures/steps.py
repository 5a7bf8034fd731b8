"""From judged pieces to the steps of a case, with their parameters."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from maeit.arrays import Array
from maeit.case import Evidence, GestureStep
from maeit.geometry import project
from maeit.gestures.pinch import pinch_path
from maeit.gestures.shape import describe, turn_and_scale
from maeit.gestures.signals import RATE_HZ
from maeit.gestures.touches import KINDS, Piece

SURE = 0.85
"""A step with less confidence than this is marked for review."""
_ODD = 0.7  # what is left of the confidence in a step whose shape is in question
_DIAGONAL = 0.75  # a swipe whose lesser axis is over this share of its greater could be called either
_OFF_DISPLAY_MM = 3.0
_BRAKING_S = 0.18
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
        return bool((track.plane.inside_mm(xy) > -_OFF_DISPLAY_MM).any())


def make_step(verdict: Verdict, device: str) -> GestureStep:
    piece, track = verdict.piece, verdict.piece.signals.track
    if verdict.kind == "swipe":
        piece = replace(piece, end_s=_drag_end_s(piece))
    times = np.linspace(piece.start_s, piece.end_s, max(2, round((piece.end_s - piece.start_s) * RATE_HZ) + 1))
    kind = verdict.kind
    path = pinch_path(piece.signals, kind, times) if kind in ("rotate", "zoom") else track.at(times)[:, :1]
    if kind in ("tap", "double_tap", "long_press"):
        path = np.broadcast_to(_press_point(piece), path.shape)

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


def _drag_end_s(piece: Piece) -> float:
    """A drag that scrolls nothing sets something, and goes on until the finger rests, if that is soon.

    A quick drag looks like a flick, whose lift comes at full speed: ending it there would leave a slider short.
    """
    signals = piece.signals
    during, after = signals.between(piece.start_s, piece.end_s), signals.between(piece.end_s, piece.end_s + _BRAKING_S)
    finger, content = (
        signals[f"{name} ahead"][during.start : after.stop] + 1j * signals[f"{name} aside"][during.start : after.stop]
        for name in ("flow", "content")
    )
    count = during.stop - during.start
    travel = finger[:count].sum()
    speeds = (finger * np.exp(-1j * np.angle(travel))).real
    resting = np.flatnonzero(speeds[count:] < 0.2 * speeds.max(initial=0))
    if len(resting) == 0 or resting[0] == 0 or abs(content.sum()) > 0.25 * abs(travel):
        return piece.end_s
    rest = after.start + resting[0]
    answered = signals["change peak"][after.start : rest + 1].max() > _ANSWER_LEVELS / 2
    return float(signals.times_s[rest]) if answered else piece.end_s


def _press_point(piece: Piece) -> Array:
    """Where the finger was in the frames that most surely show it down: a frame later it may be far away."""
    track = piece.signals.track
    during = track.between(piece.start_s - 1 / RATE_HZ, piece.end_s + 1 / RATE_HZ)
    sureness = np.interp(track.times_s[during], piece.signals.times_s, piece.on_glass)
    return np.average([track.steady(i) for i in range(during.start, during.stop)], 0, (sureness + 1e-3) ** 4)


def _extras(kind: str, piece: Piece, times_s: Array, shares: Array) -> dict[str, Any]:
    """The parameters that only some gestures have."""
    lasted_s = piece.end_s - piece.start_s
    if kind == "double_tap":
        glass = np.interp(times_s, piece.signals.times_s, piece.on_glass)
        rim = np.minimum(np.maximum.accumulate(glass), np.maximum.accumulate(glass[::-1])[::-1])
        pause_s = lasted_s * float(np.clip(np.mean(glass < 0.6 * rim), 1 / 3, 0.7))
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
    piece, sighting = verdict.piece, verdict.piece.signals.track.plane.sighting
    if sighting.upright < SURE:
        return confidence * sighting.upright, "it is unclear which way is up on the display"
    if min(piece.start_s - sighting.moments["time_s"][0], sighting.moments["time_s"][-1] - piece.end_s) < 1 / RATE_HZ:
        return confidence * _ODD, "its start or its end was not seen"
    lesser, greater = np.sort(np.abs(path_mm[-1, 0] - path_mm[0, 0]))
    if kind == "swipe" and lesser > _DIAGONAL * greater:
        return confidence * _ODD, "the swipe is nearly diagonal"
    if kind in ("rotate", "zoom"):
        turn_deg, scale = turn_and_scale(path_mm)
        if abs(turn_deg) < 10 if kind == "rotate" else abs(np.log(scale)) < 0.1:
            return confidence * _ODD, "the fingers hardly moved"
    return confidence, None


def _screen_answer(piece: Piece) -> float:
    signals = piece.signals
    during = signals.between(piece.start_s, piece.end_s + _ANSWER_S)
    levels = max(signals["change peak"][during].max(initial=0), 10 * signals["change all"][during].max(initial=0))
    return float(1 - np.exp(-levels / _ANSWER_LEVELS))
