"""Settles a display's corners, and which way is up, once all looks at it are in."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from maeit.arrays import Array, Quad
from maeit.geometry import as_complex, project
from maeit.scene.display import Fix, top_left_odds
from maeit.scene.sighting import Notebook, Sighting

_NEIGHBOURS = 20  # looks on each side
_FADE_S, _FADE_PX = 10, 40  # a look counts less with time, and with the shake that tracking has followed since


class Look(NamedTuple):
    time_s: float
    on_device: Quad  # the fix's corners, in coordinates that move with the device
    fix: Fix


def settle(notebook: Notebook, poses: list[Array], looks: list[Look]) -> list[Sighting]:
    """One sighting for each quarter turn of the device, since its content may turn with it."""
    moments = np.concatenate(notebook.moments)
    corners = np.array([project(pose, quad) for pose, quad in zip(poses, _median_corners(moments, looks), strict=True)])
    angles = np.unwrap(np.angle(as_complex(corners[:, 1] - corners[:, 0])))
    cuts = np.flatnonzero(np.diff(np.round((angles - angles[0]) / (np.pi / 2)))) + 1
    sightings = []
    for first, last in pairwise([0, *cuts, len(moments)]):
        part = moments[first:last]
        own = [look for look in looks if part["time_s"][0] <= look.time_s <= part["time_s"][-1]] or looks
        tips = part["pads"][:, 0, 0]
        towards_arm = tips["heat"] @ tips["backward"] / (tips["heat"].sum() + 1)
        odds = top_left_odds(corners[(first + last) // 2], [look.fix.top_left for look in own], towards_arm)
        part["corners"] = np.roll(corners[first:last], -odds.argmax(), 1)
        sightings.append(Sighting(part, notebook.packed_maps[first:last], float(odds.max()), notebook.album))
    return sightings


def _median_corners(moments: Array, looks: list[Look]) -> Array:
    """At each moment, a weighted median of the looks round it. That leaves out corners under a hand."""
    times, quads = np.array([look.time_s for look in looks]), np.array([look.on_device for look in looks])
    sureness = np.array([look.fix.present / look.fix.spread**2 for look in looks])
    shaken = np.interp(times, moments["time_s"], np.cumsum(moments["shake_px"]))
    settled = np.empty_like(quads)
    for i in range(len(looks)):
        near = slice(max(i - _NEIGHBOURS, 0), i + _NEIGHBOURS + 1)
        apart = abs(times[near] - times[i]) / _FADE_S + abs(shaken[near] - shaken[i]) / _FADE_PX
        weights = np.broadcast_to((np.exp(-apart)[:, None] * sureness[near])[..., None], quads[near].shape)
        settled[i] = np.quantile(quads[near], [0.35, 0.5, 0.65], 0, weights=weights, method="inverted_cdf").mean(0)
    return np.stack([np.interp(moments["time_s"], times, axis) for axis in settled.reshape(-1, 8).T], 1).reshape(
        -1, 4, 2
    )
