"""What replay asks of the thing that works a device."""

import time
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Self

from maeit.arrays import Array, Image
from maeit.case import Gesture
from maeit.errors import RigError


@dataclass(frozen=True)
class Stroke:
    """One finger's time on the glass. `path` has at least two rows of: seconds since the gesture began, x, y.

    x and y run from 0 to 1 across the picture that `Driver.look` last gave. The finger moves straight between rows.
    """

    finger: int
    path: Array


@dataclass(frozen=True)
class Touch:
    """A whole gesture. A double tap is two strokes of finger 0; the two fingers of a pinch share their times."""

    gesture: Gesture
    strokes: tuple[Stroke, ...]


class Driver(ABC):
    """A context manager: entering connects and moves nothing; leaving lifts every finger, whatever went wrong.

    Trouble with the driver's own equipment is a `RigError`. A call returns when its action is over, and never retries.
    """

    filmed: ClassVar[bool] = False
    """Whether `look` goes through a camera."""
    keys: tuple[str, ...] = ()
    """The system keys that `press_key` knows."""
    can_type: ClassVar[bool] = False
    can_launch: ClassVar[bool] = False
    can_press_buttons: bool = False

    @property
    @abstractmethod
    def name(self) -> str:
        """For messages and reports. It holds no password."""

    @abstractmethod
    def __enter__(self) -> Self: ...

    @abstractmethod
    def __exit__(self, *exception: object) -> None: ...

    @abstractmethod
    def look(self) -> Image:
        """The display alone as it is now, upright and straight."""

    @property
    @abstractmethod
    def size_mm(self) -> tuple[float, float]:
        """The display's width and height at the last look; nominal where only its density is known."""

    @abstractmethod
    def touch(self, touch: Touch) -> None:
        """Sends the gesture as one unit."""

    def why_not(self, gesture: Gesture) -> str | None:
        """Why this driver, once entered, cannot make such a gesture; None if it can."""
        return None

    def why_not_secret(self, secret: str) -> str | None:
        """Why typing this would give it away; None if it would not."""
        return None

    def now_s(self) -> float:
        """A simulated rig keeps its own time."""
        return time.monotonic()

    def wait(self, seconds: float) -> None:
        time.sleep(seconds)

    def press_key(self, key: str) -> None:
        raise RigError(f"{self.name} has no {key} key.")

    def type_text(self, text: str) -> None:
        """Into the field that has the focus. No error repeats the text, which may be a secret."""
        raise RigError(f"{self.name} cannot type.")

    def launch(self, app: str) -> None:
        """Starts the app afresh: an Android package, an iOS bundle or a URL."""
        raise RigError(f"{self.name} cannot launch an app.")

    def look_at_panel(self) -> Image:
        """The camera's whole picture."""
        raise RigError(f"{self.name} cannot see hardware buttons.")

    def press_button(self, panel_xy: Array, press_s: float) -> None:
        """Presses at this pixel of the last `look_at_panel`."""
        raise RigError(f"{self.name} cannot press hardware buttons.")
