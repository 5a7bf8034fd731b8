"""Keeps the few sharp pictures of a display that together show every state in which it came to rest."""

import tempfile
import weakref
from dataclasses import dataclass, replace
from typing import IO

import cv2
import numpy as np

from maeit import boxes
from maeit.arrays import Array, Image, Quad
from maeit.geometry import bounds, grown, scaling, sides, similarity
from maeit.video import Frame
from maeit.video.frame import usual_scale

MOST_SCREEN_PX = 720  # the side of a square with the display's area: enough for the smallest print of a phone
_DIFFERS_LEVELS = 10
_EDGE_SLIP = 0.2  # as in `answer`
_AT_REST_S = 0.06
_RESTLESS_S = 0.6  # a display that never rests, as with a film playing, is pictured this often
_LONGEST_WAIT_S = 0.3  # a later frame may show a touch's effect in what the hand had hidden
_RENEW_S = 0.7  # while a hand moves, all is pictured anew this often: a faint change does not show in the cells
_LEAST_NEWS = 3  # cells: a check box is about this large
_ROOM_CELLS = 4  # what is seen closer to a hand than this is seen again if the hand moves off
_IN_MEMORY_BYTES = 32_000_000


@dataclass(frozen=True)
class Snapshot:
    """Part of the frame at `time_s`. The display had looked so since `since_s`."""

    since_s: float
    time_s: float
    from_frame: Array
    place: slice  # of its bytes in the album


@dataclass(frozen=True)
class _Candidate:
    frame: Frame
    corners: Quad
    since_s: float
    waits_since_s: float
    cells: Array
    room: Array  # per cell: 0 under a hand, 1 near one, 2 well clear
    news: Array


class Album:
    """A frame that shows something new is held back while the next shows it too, so most frames cost no picture."""

    def __init__(self) -> None:
        self.snapshots: list[Snapshot] = []
        self._store: IO[bytes] = tempfile.SpooledTemporaryFile(_IN_MEMORY_BYTES)  # noqa: SIM115 (closed below)
        weakref.finalize(self, self._store.close)
        self._candidate: _Candidate | None = None
        self._kept: tuple[Array, Array] | None = None  # each cell as the pictures have it, and its room
        self._handled, self._renewed_s = False, -np.inf
        self._calm_s = -np.inf  # when the display was last at rest, or pictured

    def offer(self, frame: Frame, corners: Quad, cells: Array, clear: Array, inside: Array) -> None:
        """`cells`, `clear` and `inside` are maps of the frame's view."""
        distance = cv2.distanceTransform(np.uint8(clear), cv2.DIST_C, 3)
        room = ((distance > 0).astype(np.uint8) + (distance > _ROOM_CELLS)) * np.uint8(inside)
        since_s = frame.time_s
        if (held := self._candidate) is not None:
            changed = np.count_nonzero(_differ(cells, held.cells) & (room > 1) & (held.room > 1)) >= _LEAST_NEWS
            lost = np.count_nonzero(held.news & (room < held.room))
            rested = held.frame.time_s - held.since_s >= _AT_REST_S
            if rested:
                self._calm_s = frame.time_s
            if not changed:
                since_s = held.since_s
            overdue = frame.time_s - held.waits_since_s > _LONGEST_WAIT_S
            if (changed or overdue or lost >= 2 * _LEAST_NEWS) and (
                rested or frame.time_s - self._calm_s > _RESTLESS_S
            ):
                self._keep()
            elif not changed and (lost or not np.count_nonzero(room > held.room)) and rested:
                return
        self._handled |= bool(held and np.count_nonzero((room > 0) != (held.room > 0)) >= _LEAST_NEWS)
        if self._handled and frame.time_s - self._renewed_s > _RENEW_S:
            self._kept, self._handled, self._renewed_s = None, False, frame.time_s
        kept_cells, kept_room = self._kept or (cells, np.zeros_like(room))
        news = (room > kept_room) | (_differ(cells, kept_cells) & (room > 1))
        waiting = self._candidate if self._candidate and since_s < frame.time_s and self._candidate.news.any() else None
        waits_since_s = waiting.waits_since_s if waiting else frame.time_s
        self._candidate = _Candidate(frame, corners, since_s, waits_since_s, cells, room, news)

    def close_view(self) -> None:
        """Call before the views change their shape, and at the end."""
        self._keep()
        self._candidate = self._kept = None

    def picture(self, snapshot: Snapshot) -> Image:
        self._store.seek(snapshot.place.start)
        packed = self._store.read(snapshot.place.stop - snapshot.place.start)
        return cv2.imdecode(np.frombuffer(packed, np.uint8), cv2.IMREAD_COLOR_RGB)

    def _keep(self) -> None:
        held = self._candidate
        if held is None:
            return
        self._candidate = replace(held, news=np.zeros_like(held.news), waits_since_s=np.inf)
        if np.count_nonzero(held.news) < _LEAST_NEWS:
            return
        scale = usual_scale(MOST_SCREEN_PX / np.sqrt(np.prod(sides(held.corners))))
        box = np.round(bounds(grown(held.corners, 0.06)).clip(0) * scale)
        picture = cv2.cvtColor(boxes.crop(held.frame.rgb(scale), box), cv2.COLOR_RGB2BGR)
        start = self._store.seek(0, 2)
        self._store.write(cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 93])[1].tobytes())
        from_frame = similarity(shift=-box[:2]) @ scaling(scale)
        self.snapshots.append(Snapshot(held.since_s, held.frame.time_s, from_frame, slice(start, self._store.tell())))

        cells, room = self._kept or (held.cells, np.zeros_like(held.room))
        turned_over = np.count_nonzero(_differ(held.cells, cells) & (held.room > 1)) > 0.04 * np.count_nonzero(room)
        room = held.room if turned_over else np.maximum(room, held.room)
        self._kept = np.where((held.room >= room)[..., None], held.cells, cells), room
        self._calm_s = max(self._calm_s, held.frame.time_s)


def _differ(cells: Array, others: Array) -> Array:
    slack = cv2.morphologyEx(cells, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) * _EDGE_SLIP
    red, green, blue = cv2.split(cv2.absdiff(cells, others) - slack)
    return np.maximum(np.maximum(red, green), blue) > _DIFFERS_LEVELS
