"""A Dobot Magician. It stops at the end of every move, and says nothing unless asked."""

import struct
from collections import deque

import numpy as np

from maeit.robot.dobot import QUEUED, Id, frame, take_frame
from maeit.robot.sim.controller import Controller, Firmware

_SLOTS, _REACH_MM = 32, (125.0, 325.0)
_OUT_OF_REACH = 0x12
_BASE_ERROR_MM = (0, 9, 0)  # the arm senses its own joints when switched on, but not how its base is turned


class SimulatedDobot(Controller):
    def _power_up(self) -> None:
        super()._power_up()
        self._origin = np.array(_BASE_ERROR_MM, float)
        self._commands: deque[tuple[int, bytes]] = deque()
        self._issued, self._done, self._running, self._speed = 0, 0, False, 100.0

    @property
    def _working(self) -> bool:
        return self.stage.busy or (self._running and bool(self._commands))

    def _sound_alarm(self) -> None:
        self._firmware = self._main()

    def _hear(self, data: bytes) -> None:
        self._inbox += data
        try:
            request = take_frame(self._inbox)
        except ValueError:
            return
        if request:
            reply = bytearray(frame(*request[:2], self._answer(*request)))
            reply[-1] ^= self._spend("error")
            self._say(bytes(reply))

    def _answer(self, command: int, control: int, parameters: bytes) -> bytes:
        if control == QUEUED:
            if len(self._commands) < _SLOTS:
                self._commands.append((command, parameters))
                self._issued += 1
            return struct.pack("<Q", self._issued)
        if command == Id.POSE:
            return struct.pack("<8f", *self.stage.pose - self._origin, 0, 0, 0, 0, 0)
        if command == Id.ALARMS:
            return (1 | self.alarm << _OUT_OF_REACH).to_bytes(16, "little")
        if command == Id.QUEUE_INDEX:
            return struct.pack("<Q", self._done)
        if command == Id.HOME_PLACE:
            self.home = np.array(struct.unpack("<4f", parameters)[:3])
        elif command in (Id.START_QUEUE, Id.STOP_QUEUE, Id.FORCE_STOP):
            self._running = command == Id.START_QUEUE
            if command == Id.FORCE_STOP:
                self.stage.halt()
                self._firmware = self._main()
        elif command == Id.CLEAR_QUEUE:
            self._commands.clear()
            self._done = self._issued
        return b""

    def _main(self) -> Firmware:
        while True:
            if self._running and self._commands:
                yield from self._execute(*self._commands.popleft())
                self._done += 1
            else:
                yield

    def _execute(self, command: int, parameters: bytes) -> Firmware:
        if command == Id.SPEEDS:
            self._speed = struct.unpack("<4f", parameters)[0]
        elif command == Id.WAIT:
            yield from self._finish(struct.unpack("<I", parameters)[0] / 1000)
        elif command == Id.HOME:
            yield from self._seek_switches([2], [0, 1])
        elif command == Id.MOVE:
            to = self._origin + struct.unpack("<B4f", parameters)[1:4]
            self.alarm |= not _REACH_MM[0] <= np.hypot(*to[:2]) <= _REACH_MM[1]
            if not self.alarm:
                self.stage.add(to, float(np.linalg.norm(to - self.stage.goal)) / self._speed, blends=False)
                yield from self._finish()
