"""Writes an H.264 MP4 that any player opens."""

from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction

import av
import cv2
from av.container import OutputContainer
from av.video.reformatter import ColorPrimaries, ColorRange, Colorspace, ColorTrc, VideoReformatter

from maeit.arrays import Image
from maeit.files import AnyPath, atomic

TICK_S = Fraction(1, 90000)


class VideoWriter:
    """Takes the pictures of one video. `write_video` makes it."""

    def __init__(self, container: OutputContainer, stream: av.VideoStream, size: tuple[int, int], fps: float) -> None:
        self._container, self._stream, self._size = container, stream, size
        self._frame_ticks = round(1 / (fps * TICK_S))
        self._reformatter = VideoReformatter()
        self._last_pts = -1

    def add(self, image: Image, time_s: float) -> None:
        """Show the RGB `image` from `time_s` on."""
        (width, height), pts = self._size, round(time_s / TICK_S)
        if image.shape != (height, width, 3):
            raise ValueError(f"expected a {width} x {height} RGB picture, got shape {image.shape}")
        if pts <= self._last_pts:
            raise ValueError(f"times must rise from 0, got {time_s}")
        if width % 2 or height % 2:
            image = cv2.copyMakeBorder(image, 0, height % 2, 0, width % 2, cv2.BORDER_REPLICATE)
        picture = self._reformatter.reformat(
            av.VideoFrame.from_ndarray(image, "rgb24"),
            format="yuv420p",
            dst_colorspace=Colorspace.ITU709,
            dst_color_range=ColorRange.MPEG,
            threads=1,
        )
        picture.pts = self._last_pts = pts
        picture.time_base = TICK_S
        self._encode(picture)

    def _encode(self, picture: av.VideoFrame | None) -> None:
        for packet in self._stream.encode(picture):
            packet.duration = self._frame_ticks
            self._container.mux(packet)


@contextmanager
def write_video(
    path: AnyPath, size: tuple[int, int], fps: float, crf: int = 23, preset: str = "veryfast", threads: int = 0
) -> Iterator[VideoWriter]:
    """Yield a writer whose video replaces `path` if the block succeeds.

    `fps` is the nominal rate: frames keep the times they are given. An odd side grows by one repeated row or
    column, so pixel coordinates hold. `threads` is the number of encoding threads; 0 fits it to the machine.
    """
    with (
        atomic(path) as draft,
        av.open(f"file:{draft}", "w", format="mp4", container_options={"movflags": "faststart"}) as container,
    ):
        rate = Fraction(fps).limit_denominator(1001)
        stream = container.add_stream("libx264", rate, {"crf": str(crf), "preset": preset})
        encoder = stream.codec_context
        encoder.width, encoder.height = (side + side % 2 for side in size)
        encoder.pix_fmt, encoder.thread_count = "yuv420p", threads
        encoder.time_base = stream.time_base = TICK_S
        encoder.colorspace, encoder.color_range = Colorspace.ITU709, ColorRange.MPEG
        encoder.color_primaries, encoder.color_trc = ColorPrimaries.BT709, ColorTrc.BT709
        writer = VideoWriter(container, stream, size, fps)
        yield writer
        if writer._last_pts < 0:
            raise ValueError("a video needs at least one frame")
        writer._encode(None)
