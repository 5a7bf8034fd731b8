"""Spans in which a touch could have gone unnoticed."""

from collections.abc import Iterator, Sequence

import numpy as np

from maeit.arrays import runs
from maeit.case import Doubt
from maeit.case.fields import Span
from maeit.scene.sighting import Sighting

_UNSEEN_S = 0.4  # long enough to reach in and tap
_PAGE_CHANGE = 0.2  # the share of a display that changes strongly when a new page comes
_CAUSE_S = 1.2  # a step this recent explains a change
_FRAME_GAP_S = 0.18
_HAND_OVER, _HAND_COVERS = 0.01, 0.2  # shares of the display


def doubt(start_s: float, end_s: float, reason: str) -> Doubt:
    return Doubt(start_s=round(float(start_s), 3), end_s=round(float(end_s), 3), reason=reason)


def blind_spans(sighting: Sighting) -> Iterator[Doubt]:
    """Where a hand was over the display and its finger could not be followed."""
    moments = sighting.moments
    times, covered, tipless = moments["time_s"], moments["covered"], moments["pads"]["heat"][:, 0, 0] == 0
    for first, last in runs((covered > _HAND_COVERS) & tipless):
        if times[last - 1] - times[first] > _UNSEEN_S:
            yield doubt(times[first], times[last - 1], "the fingertip was hidden")
    for first, last in runs((np.diff(times) > _FRAME_GAP_S) & (covered[1:] + covered[:-1] > _HAND_OVER)):
        yield doubt(times[first], times[last], "the video has too few frames to show a tap")


def unexplained_changes(sighting: Sighting, known: Sequence[Span]) -> Iterator[Doubt]:
    """Where a still screen changed while a fingertip was over it, and nothing known says why."""
    moments = sighting.moments
    times, fingered = moments["time_s"], (moments["pads"]["heat"][:, 0, 0] > 0) & (moments["covered"] > _HAND_OVER)
    changes = times[moments["changed"][:, 1] > _PAGE_CHANGE]
    starts, ends = np.array([[span.start_s, span.end_s] for span in known]).reshape(-1, 2).T
    for time_s in changes[np.diff(changes, prepend=-np.inf) > _CAUSE_S]:
        start_s = max(time_s - 0.5, 0)
        explained = ((starts - 0.2 < time_s) & (time_s < ends + _CAUSE_S)).any()
        if not explained and fingered[slice(*np.searchsorted(times, [start_s, time_s]))].any():
            yield doubt(start_s, time_s, "the screen changed under a hand, but no touch was seen")


def unseen_spans(sightings: list[Sighting], end_s: float) -> Iterator[Doubt]:
    seen_until_s = 0.0
    for start_s, last_s in [*sorted(tuple(s.moments["time_s"][[0, -1]]) for s in sightings), (end_s, np.inf)]:
        if start_s - seen_until_s > _UNSEEN_S:
            yield doubt(seen_until_s, start_s, "the display was not seen")
        seen_until_s = max(seen_until_s, last_s)
