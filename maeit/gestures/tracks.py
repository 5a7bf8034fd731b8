"""Joins the pads of single frames into fingertip tracks on the display.

The plane is the display seen square on: upright, in mm from its top left, by the hand network's ruler.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from maeit.arrays import Array
from maeit.geometry import homography, project_each, rectangle
from maeit.scene.layout import VIEW_DISPLAY_PX
from maeit.scene.sighting import Sighting

_LONGEST_GAP_S = 0.3
_JUMP_MM, _TOP_SPEED_MM_S = 14, 700
_SURE_HEAT = 0.3
_STEADY_FRAMES, _STEADY_MM = 5, 8  # the flow is trusted over about this time and distance
_CAMERA_MM = 450  # a usual distance
_OVERLAP = 0.002  # the share of the display that a hand must cover before its track is proposed


class Plane:
    def __init__(self, sighting: Sighting) -> None:
        self.sighting, moments = sighting, sighting.moments
        tips = moments["pads"][:, 0, 0]
        sure = tips["px_per_mm"][tips["heat"] > _SURE_HEAT]
        self.px_per_mm = float(np.median(sure)) if len(sure) else 1.5
        self.size_mm = VIEW_DISPLAY_PX / self.px_per_mm * np.sqrt(sighting.aspect) ** np.array([1, -1])
        self.from_frame = np.array([homography(quad, rectangle(0, 0, *self.size_mm)) for quad in moments["corners"]])
        self.from_view = self.from_frame @ np.linalg.inv(moments["to_view"])

    def place(self, indices: Array, view_xy: Array) -> Array:
        """Points of those moments' views (moments x ... x 2), in the plane."""
        return project_each(self.from_view[indices], view_xy)

    def inside_mm(self, xy_mm: Array) -> Array:
        """How far within the display's edge each place is; negative outside."""
        return np.minimum(xy_mm, self.size_mm - xy_mm).min(1)

    def rise(self, indices: Array, xy_mm: Array) -> Array:
        """Roughly how far a finger at each place seems to move in the plane for each mm that it rises.

        That is away from the camera's foot, which the perspective shows.
        """
        depth = np.linalg.inv(self.from_frame[indices])[:, 2]
        receding = depth[:, :2] / (depth @ np.append(self.size_mm / 2, 1))[:, None]
        return (receding * _CAMERA_MM + (xy_mm - self.size_mm / 2) / _CAMERA_MM).clip(-1, 1)


@dataclass(frozen=True)
class Track:
    plane: Plane
    indices: Array  # of the sighting's moments
    pads: Array  # for each of them, the working pad and the thumb

    @cached_property
    def times_s(self) -> Array:
        return self.plane.sighting.moments["time_s"][self.indices]

    @cached_property
    def xy_mm(self) -> Array:
        """Moments x (finger, thumb) x 2."""
        return self.plane.place(self.indices, self.pads["view_xy"])

    def vectors_mm(self, field: str) -> Array:
        return self.xy_mm - self.plane.place(self.indices, self.pads["view_xy"] - self.pads[field])

    @cached_property
    def flow_mm(self) -> Array:
        return self.vectors_mm("flow_px")

    def at(self, times_s: Array) -> Array:
        """Times x (finger, thumb) x 2. Gaps are bridged; a thumb that is never seen lies on the finger."""
        return np.array([[np.interp(times_s, known_s, axis) for axis in xy] for known_s, xy in self._seen]).transpose(
            2, 0, 1
        )

    def steady(self, moment: int) -> Array:
        """The finger's place, with the jitter averaged out: nearby sights of it, carried there by the skin's flow."""
        first = max(moment - _STEADY_FRAMES, 0)
        xy, flow = (values[first : moment + _STEADY_FRAMES + 1, 0] for values in (self.xy_mm, self.flow_mm))
        carried, walked = np.cumsum(flow, 0), np.cumsum(np.linalg.norm(flow, axis=1))
        places = xy - carried + carried[moment - first]
        apart = abs(walked - walked[moment - first]) + np.linalg.norm(places - xy[moment - first], axis=1)
        return np.average(places, 0, np.exp(-apart / _STEADY_MM))

    def between(self, start_s: float, end_s: float) -> slice:
        """The track's moments in that time, or else the nearest one."""
        first, last = np.searchsorted(self.times_s, [start_s, end_s])
        return slice(min(first, len(self.times_s) - 1), max(last, first + 1))

    @cached_property
    def _seen(self) -> list[tuple[Array, Array]]:
        seen = self.pads["heat"] > 0
        return [(self.times_s[seen[:, d]], self.xy_mm[seen[:, d], d].T.copy()) for d in (0, int(seen[:, 1].any()))]


def find_tracks(sighting: Sighting) -> list[Track]:
    """The tracks of fingertips whose hand overlaps the display."""
    plane, moments = Plane(sighting), sighting.moments
    times, heats = moments["time_s"], moments["pads"]["heat"][:, :, 0]
    places = plane.place(np.arange(len(moments)), moments["pads"]["view_xy"][:, :, 0])
    chains: list[list[tuple[int, int]]] = []
    active: list[list[tuple[int, int]]] = []
    for i in np.flatnonzero(heats.any(1)).tolist():
        active = [chain for chain in active if times[i] - times[chain[-1][0]] <= _LONGEST_GAP_S]
        free, offers = set(np.flatnonzero(heats[i]).tolist()), []
        for c, chain in enumerate(active):
            gap_s = times[i] - times[chain[-1][0]]
            for hand in free:
                miss = np.linalg.norm(places[i, hand] - places[chain[-1]]) / (
                    _JUMP_MM + _TOP_SPEED_MM_S * min(gap_s, 0.1)
                )
                if miss < 1:
                    offers.append((miss + gap_s - 0.3 * heats[chain[-1]] - 0.3 * heats[i, hand], c, hand))
        for _, c, hand in sorted(offers):
            if hand in free and active[c][-1][0] != i:
                active[c].append((i, hand))
                free.remove(hand)
        for hand in free:
            chains.append([(i, hand)])
            active.append(chains[-1])
    tracks = []
    for chain in chains:
        indices, hands = np.array(chain).T
        if len(chain) > 1 and heats[indices, hands].max() > _SURE_HEAT and moments["covered"][indices].max() > _OVERLAP:
            tracks.append(Track(plane, indices, moments["pads"][indices, hands]))
    return tracks
