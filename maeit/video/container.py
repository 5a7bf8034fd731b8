"""Opens a file's video stream, or says why it has none."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import av
import PIL.Image
from av.container import InputContainer
from av.stream import Disposition

from maeit.errors import InputError
from maeit.files import os_errors
from maeit.photo import FORMATS
from maeit.video.structure import lacks_mp4_index

MAX_FRAME_SIDE = 8192  # pixels; admits 8K
STILL_IMAGE = "it is a still image, not a video"
_VIDEO_DEMUXERS = "mov,matroska,avi,mpegts,mpeg,gif,apng,flv,asf,ogg,mxf,dv,nut,ivf,yuv4mpegpipe,h264,hevc"
_AUDIO_DEMUXERS = "mp3,wav,flac,aac,aiff,amr"  # only so that the error can say "sound"
# FFmpeg gets an open file, no protocol and no playlist demuxer, so it can reach nothing else.
_THIS_FILE_ONLY = {"protocol_whitelist": "none", "format_whitelist": f"{_VIDEO_DEMUXERS},{_AUDIO_DEMUXERS}"}


def unreadable(path: Path, cause: str) -> InputError:
    return InputError(f"Cannot read {path}: {cause}.")


def check_frame_size(path: Path, width: int, height: int) -> None:
    if max(width, height) > MAX_FRAME_SIDE:
        raise unreadable(path, f"its frames are {width} x {height} pixels, and the limit is {MAX_FRAME_SIDE} a side")


@contextmanager
def open_stream(path: Path) -> Iterator[tuple[InputContainer, av.VideoStream]]:
    """The container and its main video stream."""
    with os_errors("read", path), path.open("rb") as file:
        try:
            container = av.open(file, "r", container_options=_THIS_FILE_ONLY, metadata_errors="replace")
        except (av.FFmpegError, OSError) as error:
            raise unreadable(path, _what_else(file, path.stat().st_size)) from error
        with container:
            streams = [s for s in container.streams.video if not s.disposition & Disposition.attached_pic]
            if not streams:
                sound = "it has sound but no video"
                raise unreadable(path, sound if container.streams.audio else _what_else(file, container.size or 0))
            if not (streams := [s for s in streams if s.codec_context]):
                raise unreadable(path, "there is no decoder for its video codec")
            stream = max(streams, key=lambda s: s.width * s.height)
            check_frame_size(path, stream.width, stream.height)
            yield container, stream


def _what_else(file: BinaryIO, size: int) -> str:
    with suppress(OSError, ValueError, PIL.Image.DecompressionBombError), PIL.Image.open(file, formats=FORMATS):
        return STILL_IMAGE
    if lacks_mp4_index(file, size):
        return "the MP4 is cut off before its index, so no frame can be found; copy or record it again"
    file.seek(0)
    if all(byte >= 32 or byte in b"\t\r\n" for byte in file.read(1024)):
        return "it is a text file, not a video"
    return "it is not a video in a known format, or its header is damaged"
