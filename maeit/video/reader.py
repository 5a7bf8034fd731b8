"""Decodes a video in order, by time stamp, up to its end or its first damage."""

from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import chain, dropwhile, islice
from pathlib import Path
from typing import Self
from weakref import WeakSet

import av
from av.container import InputContainer

from maeit.files import AnyPath, check_readable, os_errors
from maeit.video.container import MAX_FRAME_SIDE, STILL_IMAGE, check_frame_size, open_stream, unreadable
from maeit.video.frame import Frame, Presentation
from maeit.video.structure import CORRUPT, Fault, find_fault

CLOCK_RESTART_S = 0.5  # a longer step back is two recordings joined; a shorter one is a sloppy stamp
MIN_INTERVAL_S = 0.001


@dataclass(frozen=True)
class Damage:
    """Nothing from `at_s` on could be read."""

    at_s: float
    reason: str


class _DamagedError(Exception):
    pass


class Video:
    """A video file. Each iteration decodes it from the start, and sets `damage` and `end_s`."""

    size: tuple[int, int]
    """Width and height of the upright frame."""
    duration_s: float | None
    """The header's claim: good for a progress bar only."""
    damage: Damage | None = None
    end_s: float = 0.0
    """When the last frame read leaves the screen."""

    def __init__(self, path: AnyPath, threads: int = 0) -> None:
        """`threads` is the number of decoding threads; 0 fits it to the machine."""
        self.path, self._threads = Path(path), threads
        self._passes: WeakSet[Generator[Frame, None, None]] = WeakSet()
        check_readable(path)
        with open_stream(self.path) as (container, stream):
            with os_errors("read", path), self.path.open("rb") as file:
                self._fault = find_fault(file, self.path.stat().st_size, container.format.name)
            self.duration_s = _declared_duration_s(container, stream)
            self._interval_s = float(1 / (stream.guessed_rate or 25))
            first: list[av.VideoFrame] = []
            try:
                first.extend(islice(_decode(container, stream, self._fault, threads=1), 2))
            except _DamagedError as damage:
                if not first:
                    raise unreadable(self.path, f"no frame can be decoded ({damage})") from damage
            else:
                if len(first) < 2:
                    raise unreadable(self.path, STILL_IMAGE if first else "no frame can be decoded")
            self._presentation = Presentation.of(first[0], stream.sample_aspect_ratio)
        self.size = self._presentation.size
        check_frame_size(self.path, *self.size)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for frames in list(self._passes):
            with suppress(ValueError):  # another thread is inside it, and releases the file when it lets go
                frames.close()

    def __iter__(self) -> Iterator[Frame]:
        frames = self._frames()
        self._passes.add(frames)
        return frames

    def _frames(self) -> Generator[Frame, None, None]:
        self.damage, clock = None, _Clock(self._interval_s)
        with (
            open_stream(self.path) as (container, stream),
            closing(_decode(container, stream, self._fault, self._threads)) as pictures,
        ):
            tick_s = float(stream.time_base or 0)
            try:
                for picture in pictures:
                    # AVI stores decoding times only, and FFmpeg's guess at the others is wrong with B-frames.
                    stamp = picture.dts if container.format.name == "avi" else picture.best_effort_timestamp
                    time_s = clock.advance(None if stamp is None else stamp * tick_s)
                    self.end_s = round(time_s + (picture.duration * tick_s or clock.interval_s), 6)
                    yield Frame(picture, time_s, self._presentation)
            except _DamagedError as damage:
                self.damage = Damage(self.end_s, str(damage))


class _Clock:
    """Turns time stamps, which may be missing, repeat or restart, into rising seconds from 0."""

    def __init__(self, interval_s: float) -> None:
        self.interval_s = interval_s
        self._origin_s: float | None = None
        self._last_s: float | None = None

    def advance(self, stamp_s: float | None) -> float:
        time_s = 0.0 if self._last_s is None else self._last_s + self.interval_s
        if stamp_s is not None:
            if self._origin_s is None or stamp_s - self._origin_s < time_s - self.interval_s - CLOCK_RESTART_S:
                self._origin_s = stamp_s - time_s
            time_s = stamp_s - self._origin_s
        self._last_s = time_s if self._last_s is None else max(time_s, self._last_s + MIN_INTERVAL_S)
        return round(self._last_s, 6)


def _declared_duration_s(container: InputContainer, stream: av.VideoStream) -> float | None:
    if stream.duration and stream.duration > 0 and stream.time_base:
        return float(stream.duration * stream.time_base)
    return container.duration / av.time_base if container.duration and container.duration > 0 else None


def _decoder_options(codec: str, opening: list[av.Packet]) -> dict[str, str]:
    """Have errors reported, not concealed, except in H.264 trimmed at an open GOP, which always starts with one."""
    stamps = [packet.pts or 0 for packet in opening]
    lenient = codec == "h264" and stamps != sorted(stamps)
    return {"err_detect": "crccheck" if lenient else "crccheck+explode", "max_pixels": str(MAX_FRAME_SIDE**2)}


def _decode(
    container: InputContainer, stream: av.VideoStream, fault: Fault | None, threads: int
) -> Generator[av.VideoFrame, None, None]:
    """The pictures before the first damage, then _DamagedError if there is any."""
    decoder = stream.codec_context
    decoder.thread_type, decoder.thread_count = "AUTO", threads
    reason = fault.reason if fault else None
    last: av.VideoFrame | None = None
    latest_pts = 0
    try:
        # A broadcast may be joined between two key frames.
        packets = dropwhile(lambda p: not p.is_keyframe, (p for p in container.demux(stream) if p.size))
        opening = list(islice(packets, 2))
        decoder.options = _decoder_options(decoder.name, opening)
        for packet in chain(opening, packets):
            # In a transport stream, the flag also marks the harmless seam between two joined files.
            flagged = packet.is_corrupt and container.format.name != "mpegts"
            if flagged or (fault and (packet.pos or 0) + packet.size > fault.offset):
                reason = reason or CORRUPT
                break
            if not packet.is_discard and packet.pts is not None:
                latest_pts = packet.pts if packet.is_keyframe else max(packet.pts, latest_pts)
            for last in decoder.decode(packet):
                yield last
        for last in decoder.decode(None):
            yield last
    except av.FFmpegError as error:
        raise _DamagedError(reason or CORRUPT) from error
    # PyAV hides an error met while draining the decoder; it shows as frames that never came out.
    if last and last.pts is not None and latest_pts - last.pts > last.duration > 0:
        reason = reason or CORRUPT
    if reason:
        raise _DamagedError(reason)
