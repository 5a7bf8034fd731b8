"""The display at one time: straightened, at rest, and with the hand removed by combining pictures."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from maeit.arrays import Array, Image
from maeit.geometry import homography, rectangle, scaling, sides, similarity, warp
from maeit.gui.difference import relit
from maeit.scene.album import MOST_SCREEN_PX, Snapshot
from maeit.scene.layout import STRIDE
from maeit.scene.sighting import Sighting

_LEAST_SCREEN_PX = 400
_TOUCH_S = 0.08  # a picture taken this long after the time asked for may show what the touch did
_GRID = 8  # pixels to a cell of the maps that choose between pictures
_FAR_FROM_HAND = 0.14  # of the screen's mean side: a mask's errors and a hand's shadow end here
_NEAR_HAND = 0.016
_SAME_PAGE, _SAME_CONTENT = (
    0.08,
    0.3,
)  # the shares of all cells, and of those with edges, in which two pictures may differ
_LEAST_CONTENT = 0.02  # of the cells: blank paper is the same on every page
_DIFFERS_LEVELS = 22
_EARLIER, _LATER = 14, 4  # pictures tried


@dataclass(frozen=True)
class _Layer:
    picture: Image  # as it was filmed
    to_screen: Array
    cells: Array
    room: Array  # per cell: its distance from a hand, from 0 to 1


class Cleaner:
    def __init__(self, sighting: Sighting) -> None:
        self._sighting, self._snapshots = sighting, sighting.snapshots
        side = np.sqrt(np.prod(sides(sighting.moments["corners"][len(sighting.moments) // 2])))
        size = np.clip(side, _LEAST_SCREEN_PX, MOST_SCREEN_PX) * sighting.aspect ** np.array([0.5, -0.5])
        self._cells = np.maximum(np.round(size / _GRID), 1).astype(int)
        self._layer = lru_cache(2 + _EARLIER + _LATER)(self._straightened)

    def screen(self, after_s: float, until_s: float) -> tuple[Image, Array]:
        """The last state that began before `until_s`, and which of its pixels were seen.

        Pictures from before `after_s`, when the last touch ended, or after `until_s` only fill what is still hidden,
        and only if they show the same page.
        """
        count = bisect_left(self._snapshots, until_s + _TOUCH_S, key=lambda snapshot: snapshot.time_s)
        count -= count > 1 and self._snapshots[count - 1].since_s >= until_s
        if count < len(self._snapshots):  # a state that began in time may have been pictured only later
            began_s, known_s = self._snapshots[count].since_s, self._snapshots[count - 1].time_s
            count += count == 0 or known_s < began_s < until_s - _TOUCH_S
        latest = self._layer(count - 1)
        cells, room, best = latest.cells.copy(), latest.room.copy(), latest.room.copy()
        sources, gains = np.full(room.shape, count - 1), {count - 1: np.ones(3)}
        earlier, later = range(count - 1)[: -_EARLIER - 1 : -1], range(count, len(self._snapshots))[:_LATER]
        for index in (*earlier, *later):
            old = index >= count or self._snapshots[index].time_s < after_s
            if best.min() > (0.06 if old else 0.9):
                break
            layer = self._layer(index)
            one_state = self._snapshots[index].since_s == self._snapshots[count - 1].since_s
            if (agreement := _agreement(layer, cells, room, one_state)) is None:
                continue
            gain, trusted = agreement
            worth = layer.room * trusted * (0.08 if old else 0.9)
            take = worth > best
            cells[take], room[take], best[take], sources[take] = (
                layer.cells[take] * gain,
                layer.room[take],
                worth[take],
                index,
            )
            gains[index] = gain
        return self._blend(sources, gains, room > 0, cells)

    def _blend(self, sources: Array, gains: dict[int, Array], seen: Array, cells: Array) -> tuple[Image, Array]:
        size = self._cells * _GRID
        first, *others = np.unique(sources)[::-1]
        image, total = self._part(first, 0, 0, *size), self._weights(sources, first)
        for index in others:
            weights = self._weights(sources, index)
            total += weights
            x, y, width, height = np.multiply(
                cv2.boundingRect(cv2.dilate(np.uint8(weights > 0), np.ones((3, 3)))), _GRID
            )
            window = np.s_[y : y + height, x : x + width]
            share = np.ascontiguousarray(cv2.resize(np.float32(weights / total.clip(1e-9)), size)[window])
            if share.size:
                picture = cv2.multiply(self._part(index, x, y, width, height), (*gains[index].tolist(), 0.0))
                image[window] = cv2.blendLinear(picture, image[window], share, 1 - share)
        known = cv2.resize(np.uint8(seen) * 255, size) > 127
        if seen.any():
            image[~known] = np.median(cells[seen], 0)  # a plain patch, in which nothing is found
        return image, known

    def _part(self, index: int, x: int, y: int, width: int, height: int) -> Image:
        layer = self._layer(index)
        to_part = similarity(shift=(-x, -y)) @ layer.to_screen
        return cv2.warpPerspective(layer.picture, to_part, (int(width), int(height)), flags=cv2.INTER_CUBIC)

    def _weights(self, sources: Array, index: int) -> Array:
        """Soft at the seams, but never reaching into that picture's hand."""
        return cv2.blur(np.float32(sources == index), (3, 3)) * self._layer(index).room ** 2

    def _straightened(self, index: int) -> _Layer:
        snapshot: Snapshot = self._snapshots[index]
        at = int(self._sighting.index_at(snapshot.time_s))
        moment, size = self._sighting.moments[at], self._cells * _GRID
        from_frame = homography(moment["corners"], rectangle(0, 0, *size) - 0.5)
        assert self._sighting.album is not None
        picture, to_screen = self._sighting.album.picture(snapshot), from_frame @ np.linalg.inv(snapshot.from_frame)
        to_cells = scaling(1 / _GRID) @ from_frame
        hand = warp(
            self._sighting.maps(at)[0], to_cells @ np.linalg.inv(scaling(1 / STRIDE) @ moment["to_view"]), self._cells
        )
        filmed = warp(np.ones(picture.shape[:2], np.uint8), to_cells @ np.linalg.inv(snapshot.from_frame), self._cells)
        distance = cv2.distanceTransform(np.uint8(hand < 70), cv2.DIST_L2, 3) / np.sqrt(self._cells.prod())
        room = ((distance - _NEAR_HAND) / _FAR_FROM_HAND).clip(0, 1) * filmed
        half = warp(picture, scaling(0.5) @ to_screen, size // 2)
        return _Layer(
            picture, to_screen, cv2.resize(half, self._cells, interpolation=cv2.INTER_AREA).astype(np.float32), room
        )


def _agreement(layer: _Layer, cells: Array, room: Array, one_state: bool) -> tuple[Array, Array] | None:
    """If the layer shows the same page as `cells`: what evens out the exposure, and the cells far from any change."""
    both = (layer.room > 0.08) & (room > 0.08)
    if both.mean() < 0.08:
        return None
    gain = np.median((cells[both] + 8) / (layer.cells[both] + 8), 0)
    kernel = np.ones((3, 3), np.uint8)
    edges = [cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, kernel).max(2) for picture in (cells, layer.cells)]
    differs = (
        np.abs(relit(layer.cells * gain, cells, both) - cells).max(2) - 0.25 * np.minimum(*edges) > _DIFFERS_LEVELS
    )
    content = np.count_nonzero(both & (np.maximum(*edges) > _DIFFERS_LEVELS))
    changed = differs & both
    if not one_state and content < _LEAST_CONTENT * both.size:
        return None
    if changed.sum() > min(_SAME_PAGE * both.sum(), _SAME_CONTENT * content + 4) or np.abs(np.log(gain)).max() > 0.25:
        return None
    return gain, cv2.dilate(np.uint8(changed), kernel, iterations=2) == 0
