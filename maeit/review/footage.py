"""Any part of a recording, at once and at the times that its case has.

The page is sent JPEG frames and not a video, so it shows what maeit can read whatever the browser can play.
"""

import json
import threading
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from functools import lru_cache
from itertools import dropwhile
from pathlib import Path

import av
import cv2
from av.container import InputContainer

from maeit.video import Frame, Video
from maeit.video.container import open_stream
from maeit.video.frame import Presentation

CLIP_S = 0.5
_LONG_SIDE_PX, _JPEG_QUALITY = 1280, 82
_CLIPS_KEPT = 48  # about 60 MB
_LEAST_GAP_S = 0.012  # a monitor shows no more frames than this leaves
_NEAR_S = 2.0  # decoding on for this long is no slower than seeking
_ONE_CLOCK = {"mov", "matroska", "avi", "asf", "flv", "mxf", "nut"}
_JOINABLE = {"mpegts", "mpeg"}  # two such files, end to end, are one whose clock starts again
_SAME_LENGTH_S = 0.5


class Footage:
    _origin_s: float | None

    def __init__(self, path: Path, duration_s: float) -> None:
        """`duration_s` is the case's."""
        self.video = Video(path)
        with open_stream(path) as (container, stream):
            kind = container.format.name.split(",")[0]
            self._origin_s, first = next(_stamped(container, stream), (None, None))
            self._shown = first and Presentation.of(first, stream.sample_aspect_ratio)
        whole = abs((self.video.duration_s or 0) - duration_s) < _SAME_LENGTH_S
        self._seekable = self._origin_s is not None and (kind in _ONE_CLOCK or (kind in _JOINABLE and whole))
        self._cursor: _Cursor | None = None
        self._lock = threading.Lock()
        self.clip = lru_cache(_CLIPS_KEPT)(self._clip)

    def between(self, start_s: float, end_s: float) -> Generator[Frame, None, None]:
        """The frame that is shown at `start_s`, and those that follow before `end_s`."""
        with closing(self._from(start_s)) as frames:
            yield from _Cursor(frames).between(start_s, end_s)

    def _clip(self, number: int) -> bytes:
        """A line of JSON with each frame's time and length in bytes, and then the frames."""
        start_s, scale = number * CLIP_S, min(1, _LONG_SIDE_PX / max(self.video.size))
        pictures: dict[float, bytes] = {}
        with self._lock:
            cursor = self._cursor
            if cursor is None or cursor.at_s > start_s or (self._seekable and start_s - cursor.at_s > _NEAR_S):
                if cursor:
                    cursor.frames.close()
                cursor = self._cursor = _Cursor(self._from(start_s))
            for frame in cursor.between(start_s, start_s + CLIP_S):
                if frame.time_s - max(pictures, default=-1) >= _LEAST_GAP_S:
                    image = cv2.cvtColor(frame.rgb(scale), cv2.COLOR_RGB2BGR)
                    _, jpeg = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY])
                    pictures[frame.time_s] = jpeg.tobytes()
        index = json.dumps([[time_s, len(jpeg)] for time_s, jpeg in pictures.items()])
        return b"".join([index.encode(), b"\n", *pictures.values()])

    def _from(self, time_s: float) -> Generator[Frame, None, None]:
        """Starts at `time_s` or earlier. A seek can land late, so it is tried again from further back."""
        back_s = 0.0
        while self._seekable and time_s - back_s > _NEAR_S:
            with closing(self._sought(time_s - back_s)) as frames:
                if (first := next(frames, None)) and first.time_s <= time_s:
                    yield first
                    yield from frames
                    return
            back_s = 2 * back_s + 1
        yield from self.video

    def _sought(self, time_s: float) -> Generator[Frame, None, None]:
        with open_stream(self.video.path) as (container, stream), suppress(av.FFmpegError):  # damage ends the frames
            assert self._origin_s is not None and self._shown and stream.time_base
            container.seek(int((time_s + self._origin_s) / stream.time_base), stream=stream)
            stream.codec_context.thread_type = "AUTO"
            last_s = None
            for stamp_s, picture in _stamped(container, stream):
                if stamp_s is not None:
                    last_s = stamp_s - self._origin_s
                elif last_s is None:
                    return
                else:
                    last_s += float(1 / (stream.guessed_rate or 25))
                yield Frame(picture, round(last_s, 6), self._shown)


class _Cursor:
    """Goes forward through frames, looking one ahead."""

    def __init__(self, frames: Generator[Frame, None, None]) -> None:
        self.frames = frames
        self._shown, self._next = next(frames, None), next(frames, None)
        self.at_s = 0.0

    def between(self, start_s: float, end_s: float) -> Iterator[Frame]:
        self.at_s = end_s
        while self._next and self._next.time_s <= start_s:
            self._advance()
        if self._shown:
            yield self._shown
        while (frame := self._next) and frame.time_s < end_s:
            self._advance()
            yield frame

    def _advance(self) -> None:
        self._shown, self._next = self._next, next(self.frames, None)


def _stamped(container: InputContainer, stream: av.VideoStream) -> Iterator[tuple[float | None, av.VideoFrame]]:
    """The pictures from the next key frame on, with the stamps that `Video` goes by."""
    with suppress(av.FFmpegError):
        for packet in dropwhile(lambda packet: not packet.is_keyframe, container.demux(stream)):
            for picture in stream.codec_context.decode(packet):
                stamp = picture.dts if container.format.name == "avi" else picture.best_effort_timestamp
                yield None if stamp is None else float(stamp * (stream.time_base or 0)), picture
