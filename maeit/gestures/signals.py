"""A track and the screen's answer to it, as signals at a fixed rate.

Motion is in mm per sample, ahead of and beside the finger, so that it reads alike from any side and on any device.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from maeit.arrays import Array
from maeit.geometry import as_complex, unit
from maeit.gestures.tracks import Track
from maeit.scene.layout import STRIDE

RATE_HZ = 30
_CONTEXT_S = 0.8
_RINGS_MM = (12, 25, 50)
NAMES = (
    *("heat", "nearness", "flow ahead", "flow aside", "step ahead", "step aside", "growth", "misfit", "size"),
    *("inside", "swing", "thumb heat", "thumb nearness", "gap", "parting", "turning", "thumb ahead", "thumb aside"),
    *("change near", "change mid", "change far", "change peak", "change all", "changed faint", "changed strong"),
    *("content ahead", "content aside", "content growth", "content turn", "shake", "frame gap", "covered", "rival"),
    *("rise ahead", "rise aside"),
)


@dataclass(frozen=True)
class Signals:
    track: Track
    times_s: Array
    values: Array  # in the order of `NAMES`, by sample

    def __getitem__(self, name: str) -> Array:
        return self.values[NAMES.index(name)]

    def between(self, start_s: float, end_s: float) -> slice:
        return slice(*np.searchsorted(self.times_s, [start_s, end_s]))


def measure(track: Track) -> Signals:
    plane, moments = track.plane, track.plane.sighting.moments
    first, last = np.searchsorted(moments["time_s"], track.times_s[[0, -1]] + [-_CONTEXT_S, _CONTEXT_S])
    indices, own = np.arange(first, last), track.indices - first
    around = moments[first:last]
    times = around["time_s"]
    start, end = np.round((times[[0, -1]] - track.times_s[0]) * RATE_HZ)
    grid = track.times_s[0] + np.arange(start, end + 1) / RATE_HZ

    def filled(values: Array) -> Array:
        """From the track's moments to all those round it."""
        full = np.zeros((len(times), *values.shape[1:]), values.dtype)
        full[own] = values
        return full

    def level(values: Array) -> Array:
        return np.interp(grid, times, values)

    def rate(steps: Array) -> Array:
        """From amounts per frame to amounts per sample."""
        return np.diff(total := level(np.cumsum(steps)), prepend=total[0])

    pads, xy_mm = filled(track.pads), track.at(times)
    places, xy = as_complex(xy_mm), xy_mm[:, 0]
    seen = pads["heat"] > 0
    backward = filled(unit(track.vectors_mm("backward")[:, 0]) * track.pads["heat"][:, :1])
    ahead = as_complex(-unit(cv2.GaussianBlur(backward, (1, 33), 0, sigmaY=4) + 1e-4 * backward.mean(0)))
    pointing = np.interp(times, times[own], np.unwrap(np.angle(as_complex(backward[own]))))
    flow = as_complex(filled(track.flow_mm)) * seen * ahead.conj()[:, None]
    step = np.diff(places[:, 0], prepend=places[0, 0]) * ahead.conj()
    line = (places[:, 0] - places[:, 1]) * seen[:, 1]
    apart = (flow[:, 0] - flow[:, 1]) * ahead * np.exp(-1j * np.angle(line)) * seen[:, 1]
    centre = np.broadcast_to(np.array([100.0, 100.0]), (len(times), 2))
    content = as_complex(plane.place(indices, centre + around["content"][:, :2]) - plane.place(indices, centre))
    content *= ahead.conj()
    rise = as_complex(plane.rise(indices, xy)) * ahead.conj()
    change = _change_round(track, indices, xy)
    signals = [
        level(pads["heat"][:, 0]),
        level(pads["nearness"][:, 0]),
        *(rate(part) for part in (flow[:, 0].real, flow[:, 0].imag, step.real, step.imag, pads["growth"][:, 0])),
        level(pads["misfit"][:, 0]),
        level(np.log(pads["px_per_mm"][:, 0].clip(1e-3) / plane.px_per_mm) * seen[:, 0]),
        level(plane.inside_mm(xy).clip(-20, 10)),
        rate(np.diff(pointing, prepend=pointing[0])),
        *(level(part) for part in (pads["heat"][:, 1], pads["nearness"][:, 1], abs(line))),
        *(rate(part) for part in (apart.real, apart.imag, flow[:, 1].real, flow[:, 1].imag)),
        *(
            rate(part)
            for part in (*change.T, *around["changed"].T, content.real, content.imag, *around["content"].T[2:])
        ),
        rate(around["shake_px"] / plane.px_per_mm),
        level(np.diff(times, prepend=times[0] - 1 / RATE_HZ).clip(0, 0.2) * RATE_HZ - 1),
        level(around["covered"]),
        level(around["pads"]["heat"][:, :, 0].sum(1) - pads["heat"][:, 0]),
        level(rise.real),
        level(rise.imag),
    ]
    return Signals(track, grid, np.array(signals, np.float32))


def _change_round(track: Track, indices: Array, xy_mm: Array) -> Array:
    """Per moment: the screen's mean change within each ring round the finger, its peak nearby, and its mean."""
    plane, change = track.plane, np.zeros((len(indices), len(_RINGS_MM) + 2))
    for row, (i, xy) in enumerate(zip(indices, xy_mm, strict=True)):
        if plane.sighting.moments["changed"][i, 0] > 0:
            levels = plane.sighting.maps(i)[1]
            x, y, w = np.linalg.solve(plane.from_view[i], [*xy, 1])
            rows, columns = np.nonzero(levels)
            cell_mm, values = STRIDE / plane.px_per_mm, levels[rows, columns].astype(float)
            away_mm = np.hypot(columns - (x / w - 1.5) / STRIDE, rows - (y / w - 1.5) / STRIDE) * cell_mm
            means = [values[away_mm < ring].sum() * cell_mm**2 / (np.pi * ring**2) for ring in _RINGS_MM]
            change[row] = (
                *means,
                values[away_mm < _RINGS_MM[1]].max(initial=0),
                values.mean() * len(values) / levels.size,
            )
    return change
