"""Snaps a display's corners to its real edges, at the camera's full resolution."""

from dataclasses import dataclass

import cv2
import numpy as np

from maeit.arrays import Array, Image, Quad
from maeit.geometry import as_complex, diagonal, project, unit

OTHER_DISPLAY = 0.12
"""A display whose side differs by this share is not the known one."""
_SAME_SIDE_MM = 1.0
_PLACES, _BLENDED = 40, 4  # along a side: so many places, each the mean of so many samples
_ALONG = np.linspace(0.12, 0.88, _PLACES * _BLENDED)  # corners are often rounded
_AT = _ALONG.reshape(_PLACES, _BLENDED).mean(1)
_REACH, _LIKELY = 0.03, 0.012  # of the diagonal: how far the network's corners can be off, and how far they often are
_FAINTEST = 4.0  # levels; an LCD's black is about this much brighter than its bezel
_STRAIGHT_PX, _LEAST_SHARE = 1.5, 0.6  # a notch may hide the rest of a side


@dataclass(frozen=True)
class Outline:
    corners: Quad
    seen: tuple[bool, ...] = (True,) * 4
    """For each side from the top, whether its edge was seen. If not, it is only estimated."""

    @property
    def exact(self) -> bool:
        return all(self.seen)


def snap(image: Image, guess: Quad, reach_px: int | None = None) -> Outline:
    """An edge is a straight line with light inside it and a darker border outside."""
    size = diagonal(guess)
    reach = reach_px or round(_REACH * size)
    lines, seen = [], []
    for start, end in zip(guess, np.roll(guess, -1, 0), strict=True):
        inward = unit(end - start)[::-1] * (-1, 1)
        shifts = _edge(_across(image, start, end, inward, reach + 3), reach, _LIKELY * size)
        seen.append(shifts is not None)
        ends = np.array([start, end]) + (0 if shifts is None else shifts[:, None] * inward)
        lines.append(np.cross(*np.column_stack([ends, np.ones(2)])))
    crossings = np.cross(np.roll(lines, 1, 0), lines)
    return Outline(crossings[:, :2] / crossings[:, 2:], tuple(seen))


def completed(outline: Outline, guess: Quad, known: Quad, to_mm: Array) -> Outline:
    """The outline with the size that the display is known to have. An OLED's black bars cannot be told from its bezel.

    `known` is the display at some other place, and `guess` decides between opposite edges that cannot both be right.
    """
    found, guessed, shape = (as_complex(project(to_mm, quad)) for quad in (outline.corners, guess, known))
    shape = min(shape, np.roll(shape, 1), key=lambda quad: np.abs(np.log(np.abs(_runs(found) / _runs(quad)))).max())
    ratios, seen = _runs(found) / _runs(shape), np.array(outline.seen)
    if np.abs(np.abs(ratios) - 1).max() > OTHER_DISPLAY:
        return outline
    shape = shape * np.exp(1j * np.angle((ratios * np.abs(_runs(shape)) * (seen + 1e-3)).sum()))
    for pair in ([0, 2], [1, 3]):
        across = 1j * _runs(shape)[pair[0]] / abs(_runs(shape)[pair[0]])
        shifts, hints = ((((quad - shape) + _runs(quad - shape) / 2)[pair] / across).real for quad in (found, guessed))
        if seen[pair].all() and np.ptp(shifts) > _SAME_SIDE_MM:
            seen[pair[np.abs(shifts - hints.mean()).argmax()]] = False
        shape = shape + across * (shifts[seen[pair]].mean() if seen[pair].any() else hints.mean())
    corners = project(np.linalg.inv(to_mm), np.column_stack([shape.real, shape.imag]))
    return outline if seen.all() else Outline(corners, tuple(seen.tolist()))


def _runs(corners: Array) -> Array:
    """Each side, from its corner to the next."""
    return np.roll(corners, -1) - corners


def _across(image: Image, start: Array, end: Array, inward: Array, reach: int) -> Array:
    """The brightness at each place along a side, from outside to inside."""
    points = start + _ALONG[:, None, None] * (end - start) + np.arange(-reach, reach + 1)[:, None] * inward
    strip = cv2.remap(image, np.float32(points), None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return strip.reshape(_PLACES, _BLENDED, -1, 3).mean((1, 3))


def _edge(strip: Array, reach: int, likely_px: float) -> Array | None:
    """How far inward of the side's two ends the edge lies."""
    outside, inside = strip[:, :-4], strip[:, 4:]  # column c is the shift c - reach - 1
    rise = inside - outside
    # Relative to the light, a dim page against the bezel outweighs a white card on a grey page.
    strength = np.sqrt((rise - _FAINTEST / 2).clip(0) / (inside + outside + 2 * _FAINTEST))
    shifts = np.arange(-reach, reach + 1, max(1, reach // 24))
    lines = shifts[:, None, None] * (1 - _AT) + shifts[:, None] * _AT
    columns = np.round(lines).astype(int) + reach + 1
    places = np.arange(_PLACES)
    scores = strength[places, columns].mean(-1) * np.exp(-np.square(lines / likely_px).mean(-1) / 2)
    best = columns.reshape(-1, _PLACES)[scores.argmax()]

    slopes = np.pad(np.diff(strip).clip(0), ((0, 0), (2, 2)))  # column c is the shift c - reach - 4.5
    near = best[:, None] + np.arange(8)
    weights = np.square(slopes[places[:, None], near]) + 1e-9
    found = (weights * near).sum(1) / weights.sum(1) - reach - 4.5
    lit = seen = rise[places, best] >= _FAINTEST
    for _ in range(3):
        if seen.mean() < _LEAST_SHARE:
            return None
        line = np.polyfit(_AT[seen], found[seen], 1)
        seen = lit & (np.abs(np.polyval(line, _AT) - found) < _STRAIGHT_PX)
    return np.polyval(line, [0, 1])
