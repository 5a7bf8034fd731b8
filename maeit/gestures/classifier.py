"""The clip classifier: what it is shown of a piece, and its verdict fused with the touch network's."""

import cv2
import numpy as np

from maeit import engine
from maeit.arrays import Array
from maeit.case import GESTURES
from maeit.geometry import project, scaling, similarity, warp
from maeit.gestures.signals import RATE_HZ, Signals
from maeit.gestures.touches import KINDS, Piece, kind_of
from maeit.odds import log_softmax, softmax
from maeit.scene.layout import STRIDE

CLASSES = (*GESTURES, "no_touch")
CLIP_SAMPLES, CLIP_PX = 32, 32
_CLIP_MM = 96
_LEAD_SAMPLES = 8  # shown before the touch-down, and at least as many after the lift
_CLIP_WEIGHT = 0.25  # the classifier's say, against the touch network's
_CLIP_FLOOR = 0.01  # on footage unlike its training it can be sure and wrong, so it gets no veto
_USUAL = np.where(np.equal(KINDS, "double_tap"), 0.2, 1)  # real testers double-tap less than simulated ones
_BRIEF_S, _LONG_S = 0.12, 0.35
_LEAST_SWIPE_MM = 4.0
_KIND_OF_CLASS = [KINDS.index(kind_of(name)) for name in GESTURES]


def cut_clip(signals: Signals, start_s: float, end_s: float) -> tuple[Array, Array]:
    """The clip (hand mask, screen change, fingertips) round the touch-down point, and the signals that go with it.

    Time is never stretched: of a long gesture the middle is left out, and two more signals mark the span.
    """
    track, plane = signals.track, signals.track.plane
    first, last = np.round((np.array([start_s, end_s]) - signals.times_s[0]) * RATE_HZ).astype(int)
    samples = first - _LEAD_SAMPLES + np.arange(CLIP_SAMPLES)
    samples[CLIP_SAMPLES // 2 :] += max(last + _LEAD_SAMPLES - samples[-1], 0)
    within = (samples >= first) & (samples <= last)
    samples = samples.clip(0, len(signals.times_s) - 1)
    times, centre = signals.times_s[samples], track.at(np.array([start_s]))[0, 0]
    to_clip = similarity(scale=CLIP_PX / _CLIP_MM, shift=(CLIP_PX - 1) / 2 - centre, about=centre)
    from_cells = scaling(STRIDE)
    clip = np.empty((3, CLIP_SAMPLES, CLIP_PX, CLIP_PX), np.uint8)
    for t, i in enumerate(plane.sighting.index_at(times)):
        mask, change = plane.sighting.maps(i)
        maps = cv2.merge([mask, np.uint8(np.sqrt(change, dtype=np.float32) * 15.9)])
        clip[:2, t] = warp(maps, to_clip @ plane.from_view[i] @ from_cells, (CLIP_PX, CLIP_PX)).transpose(2, 0, 1)
    bumps = np.exp(-np.square(np.arange(CLIP_PX) - project(to_clip, track.at(times))[..., None]) / 4)
    heights = np.column_stack([signals["heat"][samples], 0.6 * signals["thumb heat"][samples]]).clip(0, 1)
    clip[2] = 255 * (heights[..., None, None] * bumps[:, :, 1, :, None] * bumps[:, :, 0, None, :]).max(1)
    return clip, np.vstack([signals.values[:, samples], within, within * (end_s - start_s)]).astype(np.float32)


def judge(piece: Piece) -> tuple[Array, Array]:
    """The fused probabilities and the classifier's own, in the order of `KINDS` and then no touch."""
    classes = log_softmax(engine.run("clips", *cut_clip(piece.signals, piece.start_s, piece.end_s)))
    by_clip = np.array(
        [*(np.logaddexp.reduce(classes[:-1][np.equal(_KIND_OF_CLASS, k)]) for k in range(len(KINDS))), classes[-1]]
    )
    contact = np.clip(piece.contact, 0.01, 0.99)
    by_track = np.append(piece.kinds + np.log(contact), np.log(1 - contact))
    fused = softmax((1 - _CLIP_WEIGHT) * by_track + _CLIP_WEIGHT * np.logaddexp(by_clip, np.log(_CLIP_FLOOR)))
    fused[:-1] *= _USUAL * fused[:-1].sum() / (fused[:-1] @ _USUAL)
    fused[:-1] *= np.where(_possible(piece), 1, 1e-6)
    return fused / fused.sum(), np.exp(by_clip)


def _possible(piece: Piece) -> list[bool]:
    """Which kinds a device would take this piece for, whatever the networks say."""
    lasted_s, (first, last) = (
        piece.end_s - piece.start_s,
        piece.signals.track.at(np.array([piece.start_s, piece.end_s])),
    )
    two_fingers = (
        lasted_s > _BRIEF_S and min(np.linalg.norm(first[0] - first[1]), np.linalg.norm(last[0] - last[1])) > 1
    )
    possible = {
        "tap": lasted_s < 2 * _LONG_S,
        "double_tap": _BRIEF_S < lasted_s < 3 * _LONG_S,
        "long_press": lasted_s > _LONG_S,
        "swipe": np.linalg.norm(last[0] - first[0]) > _LEAST_SWIPE_MM,
    }
    return [bool(possible.get(kind, two_fingers)) for kind in KINDS]
