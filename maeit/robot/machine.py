"""What every machine does: connect, home, run a unit of moves, and stop and lift when anything goes wrong."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import ClassVar, Self, TypeAlias

import numpy as np

from maeit.arrays import Array
from maeit.errors import RigError
from maeit.robot.link import Link, Silence

ANSWER_S, HOMING_S = 3.0, 180.0
TOP_SPEED = 250.0  # mm/s or degrees/s on any axis, whatever the controller would allow
BLIND_LIFT_MM = 5.0  # clears the deepest press when the position is not known
_OFF_BY = (0.5, 0.5, 0.2, 1.0, 1.0)  # on each axis: more than rounding to steps explains
_LEAST_MOVE = 0.002


@dataclass(frozen=True)
class Move:
    """A straight line to X, Y, Z and, on a head, spread and turn. `seconds` leaves acceleration out; 0 is flat out."""

    to: Array
    seconds: float = 0.0


@dataclass(frozen=True)
class Dwell:
    seconds: float


Action: TypeAlias = Move | Dwell


@dataclass(frozen=True)
class Leg:
    """A move as it is sent: with its travel on each axis, and a time that the machine can keep."""

    to: Array
    by: Array
    seconds: float


class Machine(ABC):
    """A context manager. Entering only asks questions. After a fault it moves no more."""

    title: ClassVar[str]
    speed: Array
    """Each axis's top speed, a second."""
    acceleration: Array

    def __init__(self, link: Link, axes: str = "XYZ") -> None:
        self.link, self.axes = link, axes
        self.pose = np.zeros(len(axes))
        self.homed = False
        self.safe_z_mm: float | None = None
        self._fault: str | None = None

    @property
    def name(self) -> str:
        return f"{self.title} on {self.link.name}"

    def __enter__(self) -> Self:
        self.homed, self._fault = False, None
        self.link.open()
        try:
            self._greet()
            if not (np.minimum(self.speed, self.acceleration) > 0).all():
                raise RigError(f"{self.name} has an axis whose top speed or acceleration is not set.")
        except BaseException:
            self.link.close()
            raise
        self.speed = np.minimum(self.speed, TOP_SPEED)
        return self

    def __exit__(self, *exception: object) -> None:
        self.link.close()

    def home(self) -> None:
        with self._stopping_on_trouble():
            self._home()
            self.pose, self.homed = self._position(), True

    def run(self, actions: Sequence[Action]) -> None:
        """Queues the actions as one unit, and returns when they are done."""
        with self._stopping_on_trouble():
            self._confirm_position()
            legs, end, seconds = self._legs(actions)
            if legs:
                self._run(legs, 2 * seconds + ANSWER_S)
                self.pose = end
                self._confirm_position()

    def reaches(self, start: Array, end: Array) -> bool:
        """Whether the machine's build allows this line."""
        return True

    def _legs(self, actions: Sequence[Action]) -> tuple[list[Leg | Dwell], Array, float]:
        """With where they end, and the longest that they should take."""
        legs: list[Leg | Dwell] = []
        pose, seconds = self.pose, 0.0
        for action in actions:
            if isinstance(action, Dwell):
                legs.append(action)
                seconds += action.seconds
            elif (by := np.where(np.abs(action.to - pose) < _LEAST_MOVE, 0, action.to - pose)).any():
                leg = Leg(action.to, by, max(action.seconds, (np.abs(by) / self.speed).max()))
                legs.append(leg)
                pose, seconds = pose + by, seconds + leg.seconds + (np.abs(by) / leg.seconds / self.acceleration).max()
        return legs, pose, seconds

    def _confirm_position(self) -> None:
        position = self._position()
        if (np.abs(position - self.pose) > _OFF_BY[: len(self.axes)]).any():
            self.homed = False
            raise RigError(f"{self.name} is at {self.describe(position)}, and should be at {self.describe(self.pose)}.")

    def describe(self, pose: Array) -> str:
        return " ".join(f"{axis}{value:.2f}" for axis, value in zip(self.axes, pose, strict=True))

    def _silent(self) -> Silence:
        return Silence(f"{self.name} did not answer in time.")

    def _restarted(self) -> RigError:
        self.homed = False
        return RigError(f"{self.name} was reset, and has lost its position.")

    @contextmanager
    def _stopping_on_trouble(self) -> Iterator[None]:
        if self._fault:
            raise RigError(self._fault)
        try:
            yield
        except BaseException as trouble:
            self._fault = f"{self.name} was stopped in the middle of a move."
            outcome = self._stop_and_lift()
            if isinstance(trouble, RigError):
                self._fault = f"{trouble} {outcome}"
                raise RigError(self._fault) from trouble
            trouble.add_note(outcome)
            raise

    def _stop_and_lift(self) -> str:
        try:
            self._stop()
            z_mm = self._position()[2]
            lift_mm = self.safe_z_mm - z_mm if self.homed and self.safe_z_mm is not None else BLIND_LIFT_MM
            if lift_mm > _OFF_BY[2]:
                self._lift(lift_mm)
                if self._position()[2] < z_mm + lift_mm / 2:
                    raise RigError("It did not move.")
        except RigError:
            return "The stylus could not be lifted: check that it is off the device."
        return "The machine is stopped and the stylus is lifted."

    def _lift_s(self, by_mm: float) -> float:
        return float(2 * (by_mm / self.speed[2] + self.speed[2] / self.acceleration[2]) + ANSWER_S)

    @abstractmethod
    def _greet(self) -> None:
        """Makes sure of what is there, and reads `speed` and `acceleration`. Raises Silence if it is something else."""

    @abstractmethod
    def _home(self) -> None: ...

    @abstractmethod
    def _run(self, legs: Sequence[Leg | Dwell], within_s: float) -> None: ...

    @abstractmethod
    def _position(self) -> Array: ...

    @abstractmethod
    def _stop(self) -> None:
        """Halts, and drops what is queued. It clears no alarm."""

    @abstractmethod
    def _lift(self, by_mm: float) -> None:
        """Straight up from wherever it is."""
