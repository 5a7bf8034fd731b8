"""Finds where a container's framing breaks.

FFmpeg ends quietly at a cut and skips quietly over broken framing, and a header's duration cannot tell
a short file from a cut one. The sizes that a container declares for its parts can.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import BinaryIO

CUT_OFF = "the file is cut off"
CORRUPT = "the file's data is corrupt"


@dataclass(frozen=True)
class Fault:
    """The bytes before `offset` are framed correctly."""

    offset: int
    reason: str


def find_fault(file: BinaryIO, size: int, demuxer: str) -> Fault | None:
    """The first fault of a file that FFmpeg's `demuxer` reads; None also where the format has no check."""
    walk = _WALKS.get(demuxer.split(",")[0])
    return walk(file, size) if walk else None


def lacks_mp4_index(file: BinaryIO, size: int) -> bool:
    """Whether this is an MP4 or QuickTime recording without a whole index."""
    boxes = _mp4_boxes(file, size)
    return (b"ftyp" in boxes or b"mdat" in boxes) and boxes.get(b"moov", size + 1) > size


def _read(file: BinaryIO, offset: int, count: int) -> bytes:
    file.seek(offset)
    return file.read(count)


def _mp4_boxes(file: BinaryIO, size: int) -> dict[bytes, int]:
    """Where the last top-level box of each type says that it ends."""
    ends, offset = {}, 0
    while offset + 8 <= size:
        head = _read(file, offset, 16)
        length = int.from_bytes(head[:4]) or size - offset
        length = int.from_bytes(head[8:]) if length == 1 else length
        if length < 8 or not head[4:8].isascii():
            break
        offset = ends[head[4:8]] = offset + length
    return ends


def _mp4(file: BinaryIO, size: int) -> Fault | None:
    ends = _mp4_boxes(file, size)  # other types may be a vendor's trailer, which is no box at all
    return Fault(size, CUT_OFF) if any(ends.get(kind, 0) > size for kind in (b"mdat", b"moof", b"moov")) else None


def _matroska(file: BinaryIO, size: int) -> Fault | None:
    segment, cluster = b"\x18\x53\x80\x67", b"\x1f\x43\xb6\x75"
    offset = previous = declared_end = 0
    segment_end = size
    while offset < min(size, segment_end):
        head = _read(file, offset, 12).ljust(12, b"\x80")
        id_bytes = 9 - head[0].bit_length()
        length_bytes = 9 - head[id_bytes].bit_length()
        if id_bytes > 4 or length_bytes > 8:
            return Fault(previous, CORRUPT)
        unknown = (1 << 7 * length_bytes) - 1
        length = int.from_bytes(head[id_bytes : id_bytes + length_bytes]) & unknown
        start = offset + id_bytes + length_bytes
        end = start if length == unknown else start + length
        if head[:id_bytes] == segment and length not in (0, unknown):
            segment_end = end
        if head[:id_bytes] in (segment, cluster):
            previous, offset, declared_end = offset, start, max(declared_end, end)
        elif head[0] not in b"\xa0\xa3\xa7\xab\xbf\xe7\xec\x58" and id_bytes != 4:  # a cluster's parts, or a section
            return Fault(previous, CORRUPT)
        elif end > size:
            return Fault(offset, CUT_OFF)
        else:
            previous, offset = offset, end
    return Fault(size, CUT_OFF) if declared_end > size else None


def _avi(file: BinaryIO, size: int) -> Fault | None:
    offset = previous = declared_end = 0
    while offset + 8 <= size:
        head = _read(file, offset, 8)
        name, length = head[:4], int.from_bytes(head[4:], "little")
        end = offset + 8 + length
        if name in (b"RIFF", b"LIST"):
            if length != 0xFFFFFFFF:  # written to a pipe, length unknown
                declared_end = max(declared_end, end)
            offset += 12
        elif 0 < declared_end <= offset and not name[:2].isdigit():  # padding after the last list
            return None
        elif not name.replace(b" ", b"").isalnum():
            return Fault(previous, CORRUPT)
        elif end > size:
            return Fault(offset, CUT_OFF)
        else:
            previous, offset = offset, end + length % 2
    return Fault(size, CUT_OFF) if declared_end > size else None


def _transport_stream(file: BinaryIO, size: int) -> Fault | None:
    head = _read(file, 0, 2048)
    grids = ((at, step) for step in (188, 192, 204) for at in range(step) if set(head[at::step]) == set(b"G"))
    first, step = next(grids, (size, 188))  # each packet starts with "G"
    for offset in range(first, size, step * 4096):
        marks = _read(file, offset, step * 4096)[::step]
        if rest := marks.lstrip(b"G"):
            return Fault(offset + (len(marks) - len(rest) - 1) * step, CORRUPT)
    return Fault(size - step, CUT_OFF) if 0 < (size - first) % step < 188 else None


def _gif(file: BinaryIO, size: int) -> Fault | None:
    def after_palette(flags_at: int) -> int:
        flags = int.from_bytes(_read(file, flags_at, 1))
        return flags_at + 1 + (6 << (flags & 7) if flags & 0x80 else 0)

    offset = previous = after_palette(10) + 2
    while (kind := _read(file, offset, 1)) in (b"!", b","):  # an extension or a picture
        previous = offset
        file.seek(offset + 2 if kind == b"!" else after_palette(offset + 9) + 1)
        while length := int.from_bytes(file.read(1)):
            file.seek(length, 1)
        offset = file.tell()
    return None if kind == b";" else Fault(previous, CORRUPT if kind else CUT_OFF)


_WALKS: dict[str, Callable[[BinaryIO, int], Fault | None]] = {
    "mov": _mp4,
    "matroska": _matroska,
    "avi": _avi,
    "mpegts": _transport_stream,
    "gif": _gif,
}
