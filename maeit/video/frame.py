"""One decoded frame, converted to an upright RGB picture on demand."""

import threading
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

import av
import cv2
import numpy as np
from av.video.reformatter import VideoReformatter

from maeit.arrays import Image
from maeit.video import hdr

SQUARE_TOLERANCE = 0.01  # a pixel aspect this near 1 is an editor's rounding, not worth resampling for


@dataclass(frozen=True)
class Presentation:
    """How a player shows the stored picture: stretched to `size`, transposed, then mirrored."""

    size: tuple[int, int]
    transposed: bool
    mirror_x: bool
    mirror_y: bool

    @classmethod
    def of(cls, picture: av.VideoFrame, pixel_aspect: Fraction | None) -> "Presentation":
        tag = picture.side_data.get("DISPLAYMATRIX")
        a, b, _, c, d = np.frombuffer(bytes(tag), np.int32)[:5].tolist() if tag else (1, 0, 0, 0, 1)
        stretch = pixel_aspect if pixel_aspect and abs(pixel_aspect - 1) > SQUARE_TOLERANCE else 1
        width, height = max(1, round(picture.width * stretch)), picture.height
        if abs(b) > abs(a):  # the matrix shows (x, y) at (a x + c y, b x + d y)
            return cls((height, width), True, c < 0, b < 0)
        return cls((width, height), False, a < 0, d < 0)


class Frame:
    """A frame and its time. It stays valid after its video is closed, and any thread may use it."""

    def __init__(self, picture: av.VideoFrame, time_s: float, presentation: Presentation) -> None:
        self.time_s = time_s
        self.size = presentation.size
        self._picture = picture
        self._shown = presentation
        self._lock = threading.Lock()  # PyAV changes a picture's colour tags while converting it

    def rgb(self, scale: float = 1.0) -> Image:
        """A new upright picture of `round(size * scale)` pixels, area-averaged."""
        shown = self._shown
        width, height = (max(1, round(side * scale)) for side in self.size)
        if shown.transposed:
            width, height = height, width
        with self._lock:
            image = _to_rgb(self._picture, width, height)
        if shown.transposed:
            image = cv2.transpose(image)
        if shown.mirror_x or shown.mirror_y:
            image = cv2.flip(image, -1 if shown.mirror_x and shown.mirror_y else int(shown.mirror_x))
        return image


def usual_scale(wanted: float) -> float:
    """One of a few scales, so that the decoder's scalers are used again."""
    return float(min(1, 2 ** (np.ceil(3 * np.log2(wanted)) / 3)))


def _to_rgb(picture: av.VideoFrame, width: int, height: int) -> Image:
    transfer, source = picture.color_trc, picture
    if picture.format.name.startswith("yuv"):
        # Shrinking the planes first and converting at the final size takes half the time of one pass.
        picture = _reformat(picture, width, height, "yuv420p" if picture.format.name == "yuv420p10le" else None)
    converted = _reformat(picture, width, height, "rgb24")
    image = converted.to_ndarray()
    if transfer in (hdr.HLG, hdr.PQ):
        return hdr.to_sdr(image, transfer)
    return image.copy() if converted is source else np.ascontiguousarray(image)


def _reformat(picture: av.VideoFrame, width: int, height: int, pixel_format: str | None) -> av.VideoFrame:
    reformatter = _reformatter(threading.get_ident(), picture.width, picture.height, width, height, pixel_format)
    return reformatter.reformat(picture, width, height, pixel_format, interpolation="AREA", threads=1)


@lru_cache(maxsize=64)
def _reformatter(*_thread_and_conversion: object) -> VideoReformatter:
    """Setting one up costs more than using it, and threads cannot share one."""
    return VideoReformatter()
