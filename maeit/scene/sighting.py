"""What is kept of each frame of a display: a few numbers and two small maps."""

import zlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from maeit.arrays import Array
from maeit.geometry import sides
from maeit.scene.album import Album, Snapshot
from maeit.scene.answer import ScreenMemory, clear_of
from maeit.scene.hands import MOST_HANDS, PAD
from maeit.scene.view import View, ViewShape, content_motion

MOMENT = np.dtype(
    [
        ("time_s", "f8"),
        ("to_view", "f8", (3, 3)),  # from frame pixels
        ("corners", "f4", (4, 2)),  # in frame pixels, from the content's top left
        ("pads", PAD, (MOST_HANDS, 2)),
        ("covered", "f4"),  # the share of the display under a hand
        ("changed", "f4", 2),  # the share of it that changed, faintly and strongly
        ("content", "f4", 4),  # see `content_motion`
        ("shake_px", "f4"),
    ]
)
_CHANGE_LEVELS = (3, 25)
_CONTENT_MAY_MOVE = 0.03  # the share of the display that must change


@dataclass(frozen=True)
class Sighting:
    """An unbroken stretch of one display: a `MOMENT` for each frame used."""

    moments: Array
    packed_maps: list[tuple[tuple[int, ...], bytes]]
    upright: float = 1.0  # the belief that the corners start at the content's top left
    album: Album | None = None

    @cached_property
    def snapshots(self) -> list[Snapshot]:
        first_s, last_s = self.moments["time_s"][[0, -1]]
        taken = self.album.snapshots if self.album else []
        return [snapshot for snapshot in taken if first_s <= snapshot.time_s <= last_s]

    def maps(self, index: int) -> Array:
        """The hand's mask (0 to 255) and the screen's change (grey levels), per cell of that moment's view."""
        shape, packed = self.packed_maps[index]
        return np.frombuffer(zlib.decompress(packed), np.uint8).reshape(shape)

    def index_at(self, time_s: Array | float) -> Array:
        return np.searchsorted(self._halfway_s, time_s)

    @cached_property
    def _halfway_s(self) -> Array:
        times = self.moments["time_s"]
        return (times[1:] + times[:-1]) / 2

    @cached_property
    def aspect(self) -> float:
        width, height = np.median([sides(quad) for quad in self.moments["corners"][::10]], 0)
        return float(width / height)


class Notebook:
    """Takes the moments of one sighting in order."""

    def __init__(self, shape: ViewShape) -> None:
        self.moments: list[Array] = []
        self.packed_maps: list[tuple[tuple[int, ...], bytes]] = []
        self.album = Album()
        self.reframe(shape, np.zeros_like(shape.inside))

    def reframe(self, shape: ViewShape, mask: Array) -> None:
        """From now on the views have this shape. `mask` is the last hand mask, moved into it."""
        self.album.close_view()
        self._shape, self._memory, self.clear = shape, ScreenMemory(shape.inside), clear_of(mask)

    def note(self, time_s: float, view: View, before: View | None, mask: Array, pads: Array) -> Array:
        """Adds a moment, and returns it for the caller to say where the display was."""
        moment, clear, inside = np.zeros(1, MOMENT), clear_of(mask), self._shape.inside
        change = self._memory.change(view.cells, clear)
        changed = [np.count_nonzero(change > level) / self._shape.cells_inside for level in _CHANGE_LEVELS]
        if before is not None and changed[0] > _CONTENT_MAY_MOVE:
            moment["content"] = content_motion(self._shape, before, view, clear * self.clear)
        moment["time_s"], moment["pads"], moment["changed"] = time_s, pads, changed
        moment["covered"] = (mask * inside).sum() / self._shape.cells_inside
        maps = np.array([np.round(mask * 15) * 17, change], np.uint8)
        self.moments.append(moment)
        self.packed_maps.append((maps.shape, zlib.compress(maps.tobytes(), 1)))
        self.clear = clear
        return moment
