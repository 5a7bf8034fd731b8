"""Finds touch-down and lift along a track, and cuts it into single touches."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from maeit import engine
from maeit.arrays import Array, runs
from maeit.gestures.signals import RATE_HZ, Signals
from maeit.odds import log_softmax, sigmoid

KINDS = ("tap", "double_tap", "long_press", "swipe", "rotate", "zoom")
ACTIVE, CONTACT, DOWN, UP, KIND = 0, 1, 2, 3, slice(4, 4 + len(KINDS))
"""The touch network's channels. A double tap is active between its two contacts too."""
PAD_S = 0.02
"""The network marks each touch this much longer at both ends, so that none falls between two samples."""
_LEAST_ACTIVE = 0.12
_DIP = 0.3  # activity must fall by this share between two touches


@dataclass(frozen=True)
class Piece:
    """A stretch of a track that may be one gesture."""

    signals: Signals
    start_s: float
    end_s: float
    contact: float  # the belief that the finger touched at all
    kinds: Array  # log-probabilities, in the order of `KINDS`
    on_glass: Array  # the belief in contact at each sample of `signals`


def kind_of(gesture: str) -> str:
    """The path, not a network, decides a swipe's axis."""
    return "swipe" if gesture.startswith("swipe") else gesture


def find_pieces(signals: Signals) -> list[Piece]:
    logits = engine.run("touches", signals.values)
    active, contact, down, up = sigmoid(logits[: KIND.start].astype(float))
    kinds = log_softmax(logits[KIND], axis=0)
    pieces = []
    for first, last in _spans(active, down, up, np.exp(kinds[0])):
        part, times = active[first:last], signals.times_s[first:last]
        start_s, end_s = _edges(part, times)
        belief = float(np.average(part, weights=part**4))
        pieces.append(
            Piece(signals, start_s, end_s, belief, log_softmax(kinds[:, first:last] @ part / part.sum()), contact)
        )
    return pieces


def _spans(active: Array, down: Array, up: Array, tap: Array) -> list[tuple[int, int]]:
    """Runs of activity, split at each dip that lies beside a tap or between a lift and a touch-down."""
    spans: list[tuple[int, int]] = []
    for first, last in runs(active > _LEAST_ACTIVE):
        cuts = [first]
        for dip in _dips(active[first:last]) + first:
            lifts = up[max(dip - 5, 0) : dip + 1].sum() * down[dip : dip + 6].sum()
            if tap[max(dip - 3, first) : min(dip + 4, last)].max() > 0.5 or lifts > 0.5:
                cuts.append(dip)
        spans += pairwise([*cuts, last])
    return spans


def _dips(active: Array) -> Array:
    """The bottom of each valley that is `_DIP` deep on both sides."""
    dips, peak, low = [], 0.0, 0
    for i, level in enumerate(active):
        if active[low] < (1 - _DIP) * min(peak, level):
            dips.append(low)
            peak = 0
        if level > peak:
            peak, low = level, i
        elif level < active[low]:
            low = i
    return np.array(dips, int)


def _edges(active: Array, times_s: Array) -> tuple[float, float]:
    """The expected start and end. Unlike a threshold's crossing, these move little when the picture is noisy."""
    level = np.clip(active / active.max() * 1.4 - 0.2, 0, 1)
    start_s = times_s[0] + (np.sum(1 - np.maximum.accumulate(level)) - 0.5) / RATE_HZ
    end_s = times_s[-1] - (np.sum(1 - np.maximum.accumulate(level[::-1])) - 0.5) / RATE_HZ
    trim_s = min(PAD_S, max(end_s - start_s - 0.04, 0) / 2)
    return max(float(start_s + trim_s), 0), max(float(end_s - trim_s), 0)
