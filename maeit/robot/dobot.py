"""The Dobot Magician, a desktop arm."""

import struct
from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from maeit.arrays import Array
from maeit.errors import RigError
from maeit.robot.machine import ANSWER_S, BLIND_LIFT_MM, HOMING_S, Dwell, Leg, Machine

READ, WRITE, QUEUED = 0, 1, 3
STRAIGHT_LINE = 2
REACH_MM = (130.0, 320.0)  # from the base's axis; near either end, the controller may still refuse
_START = b"\xaa\xaa"
_SPEED, _ACCELERATION = 200.0, 500.0  # mm/s and mm/s^2: a light stylus, well inside what the arm takes
_POLL_S = 0.05
_HOMING_LIFT_MM = 30.0
_SWITCHED_ON = 1  # this bit of the alarms only says that the arm has started


class Id(IntEnum):
    POSE = 10
    ALARMS = 20
    HOME_PLACE = 30
    HOME = 31
    SPEEDS = 81
    RATIOS = 83
    MOVE = 84
    WAIT = 110
    START_QUEUE = 240
    STOP_QUEUE = 241
    FORCE_STOP = 242
    CLEAR_QUEUE = 245
    QUEUE_INDEX = 246


def frame(command: int, control: int = READ, parameters: bytes = b"") -> bytes:
    body = bytes([command, control]) + parameters
    return _START + bytes([len(body)]) + body + bytes([-sum(body) % 256])


def take_frame(received: bytearray) -> tuple[int, int, bytes] | None:
    """Removes the first whole frame, and any noise before it. ValueError if it is damaged."""
    start = received.find(_START)
    if start < 0 or len(received) < start + 3 or len(received) < (end := start + 4 + received[start + 2]):
        return None
    body = bytes(received[start + 3 : end])
    del received[:end]
    if len(body) < 3 or sum(body) % 256:
        raise ValueError("wrong checksum")
    return body[0], body[1], body[2:-1]


class Dobot(Machine):
    title = "Dobot"

    def reaches(self, start: Array, end: Array) -> bool:
        radii = np.linalg.norm(np.linspace(start[:2], end[:2], 50), axis=1)
        return bool(radii.min() >= REACH_MM[0] and radii.max() <= REACH_MM[1])

    def _greet(self) -> None:
        self._done = 0
        self._turn_deg = self._ask(Id.POSE, "<8f")[3]
        self._check_alarms()
        self.speed, self.acceleration = np.full(3, _SPEED), np.full(3, _ACCELERATION)

    def _home(self) -> None:
        self._stop()  # another program may have left moves in the queue
        z_mm = self._position()[2]
        self._lift(_HOMING_LIFT_MM if self.safe_z_mm is None else max(self.safe_z_mm - z_mm, 0) + BLIND_LIFT_MM)
        self._ask(Id.HOME_PLACE, "", WRITE, struct.pack("<4f", *self._position(), self._turn_deg))
        self._queue([(Id.HOME, bytes(4))], HOMING_S)

    def _run(self, legs: Sequence[Leg | Dwell], within_s: float) -> None:
        commands = []
        for leg in legs:
            if isinstance(leg, Dwell):
                commands.append((Id.WAIT, struct.pack("<I", round(leg.seconds * 1000))))
            else:
                speed = float(np.linalg.norm(leg.by)) / leg.seconds
                commands.append((Id.SPEEDS, struct.pack("<4f", speed, _SPEED, _ACCELERATION, _ACCELERATION)))
                commands.append((Id.MOVE, struct.pack("<B4f", STRAIGHT_LINE, *leg.to, self._turn_deg)))
        self._queue(commands, within_s)

    def _queue(self, commands: Sequence[tuple[Id, bytes]], within_s: float) -> None:
        """The queue stands still until it holds them all."""
        self._ask(Id.STOP_QUEUE, "", WRITE)
        last = self._progress()
        for command, parameters in commands:
            if (index := int(self._ask(command, "<Q", QUEUED, parameters)[0])) < last:
                raise self._restarted()
            last = index
        self._ask(Id.START_QUEUE, "", WRITE)
        until_s = self.link.now_s() + within_s
        while self._progress() < last:
            self._check_alarms()
            if self.link.now_s() > until_s:
                raise RigError(f"{self.name} did not finish its move in time.")
            self.link.pause(_POLL_S)
        self._check_alarms()  # a move that it cannot reach counts as done

    def _progress(self) -> int:
        done = int(self._ask(Id.QUEUE_INDEX, "<Q")[0])
        if done < self._done:
            raise self._restarted()
        self._done = done
        return done

    def _position(self) -> Array:
        self._progress()
        return np.array(self._ask(Id.POSE, "<8f")[:3])

    def _stop(self) -> None:
        self.link.pause(_POLL_S)
        self.link.received.clear()
        self._ask(Id.FORCE_STOP, "", WRITE)
        self._ask(Id.CLEAR_QUEUE, "", WRITE)
        self._ask(Id.RATIOS, "", WRITE, struct.pack("<2f", 100, 100))
        self._done = 0

    def _lift(self, by_mm: float) -> None:
        by = np.array([0, 0, by_mm])
        self._run([Leg(self._position() + by, by, by_mm / _SPEED)], self._lift_s(by_mm))

    def _check_alarms(self) -> None:
        bits = int.from_bytes(bytes(map(int, self._ask(Id.ALARMS, "<16B"))), "little") & ~_SWITCHED_ON
        if bits:
            codes = ", ".join(f"0x{code:02X}" for code in range(128) if bits >> code & 1)
            raise RigError(
                f"{self.name} raised alarm {codes}; the point may be out of its reach. "
                "maeit never clears an alarm: check the arm, then clear it in DobotStudio."
            )

    def _ask(self, command: Id, layout: str, control: int = READ, parameters: bytes = b"") -> tuple[float, ...]:
        self.link.write(frame(command, control, parameters))
        until_s = self.link.now_s() + ANSWER_S
        try:
            while self.link.now_s() < until_s:
                self.link.receive()
                while reply := take_frame(self.link.received):
                    if reply[0] == command:
                        return struct.unpack_from(layout, reply[2])
        except (ValueError, struct.error) as error:
            raise RigError(f"{self.name} sent a reply with an error in it ({error}).") from error
        raise self._silent()
