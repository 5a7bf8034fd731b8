"""A camera attached to this computer."""

from pathlib import Path
from typing import Self

import cv2

from maeit.arrays import Image
from maeit.errors import RigError

FULL_HD = (1920, 1080)  # left alone, OpenCV takes 640 x 480, in which a phone's text cannot be read
_STALE_FRAMES = 5  # the system keeps up to four, and one more was being exposed when the picture was asked for
_WARM_UP_FRAMES = 20  # exposure and white balance settle


class Camera:
    """A context manager. `source` is a camera's number or its device path, never a file or a URL.

    The camera gives the size nearest to `size` that it has.
    """

    def __init__(self, source: int | str, size: tuple[int, int] = FULL_HD) -> None:
        self.source = int(source) if isinstance(source, str) and source.isdecimal() else source
        self._size = size

    def __enter__(self) -> Self:
        if not (0 <= self.source < 100 if isinstance(self.source, int) else Path(self.source).is_char_device()):
            raise RigError(f"There is no camera {self.source}. Give a number, such as 0, or a path like /dev/video0.")
        cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)  # it prints a warning for each backend
        self._capture = cv2.VideoCapture(self.source, cv2.CAP_ANY if isinstance(self.source, int) else cv2.CAP_V4L2)
        try:
            if not self._capture.isOpened():
                raise RigError(
                    f"Cannot open camera {self.source}. Check that it is plugged in, that no other program is using "
                    "it, and that this terminal may use cameras."
                )
            self._capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))  # raw full HD is slow over USB 2
            self._capture.set(cv2.CAP_PROP_FRAME_WIDTH, self._size[0])
            self._capture.set(cv2.CAP_PROP_FRAME_HEIGHT, self._size[1])
            self._after(_WARM_UP_FRAMES)
        except BaseException:
            self._capture.release()
            raise
        return self

    def __exit__(self, *exception: object) -> None:
        self._capture.release()

    def picture(self) -> Image:
        """RGB, taken after this call began."""
        return self._after(_STALE_FRAMES)

    def _after(self, skipped: int) -> Image:
        taken, frame = self._capture.read() if all(self._capture.grab() for _ in range(skipped)) else (False, None)
        if not taken:
            raise RigError(f"Camera {self.source} gives no picture. It may be unplugged, or in use by another program.")
        return cv2.cvtColor(frame, cv2.COLOR_BGR2RGB)
