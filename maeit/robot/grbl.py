"""Gantries that run GRBL 1.1 or grblHAL."""

import re
from contextlib import suppress

import numpy as np

from maeit.arrays import Array
from maeit.errors import RigError
from maeit.robot.gcode import BOOT_S, GcodeMachine, number
from maeit.robot.link import Silence
from maeit.robot.machine import ANSWER_S, HOMING_S, Leg

_AXES = "XYZABC"
_POLL_S = 0.2
_REPORTS_PER_OFFSET = 31
_MM_PER_INCH = 25.4
_ERRORS = {
    "5": "homing is off",
    "8": "it is not idle",
    "9": "it is locked by an alarm",
    "13": "the door is open",
    "15": "the move is out of range",
    "20": "it does not know the command",
    "33": "the target is not valid",
}
_ALARMS = {
    "1": "a limit switch was hit",
    "2": "a move is beyond its soft limits",
    "3": "it was reset while moving",
    "6": "it was reset while homing",
    "7": "the door was opened while homing",
    "8": "a limit switch did not clear while homing",
    "9": "a limit switch was not found while homing",
}
_YOURS_TO_CLEAR = "maeit never clears an alarm: check the machine, then switch it off and on."


class Grbl(GcodeMachine):
    title = "GRBL"

    def _greet(self) -> None:
        self._alarmed = False
        self._offset: str | None = None
        restarted = self._await_banner(BOOT_S)
        state, fields = self._status()
        # A controller with homing starts locked until it is homed. Any other alarm has a cause that a person must see.
        awaits_homing = state == "Alarm:11" or (restarted and state == "Alarm")
        if state.startswith("Alarm") and (not awaits_homing or set(fields.get("Pn", "")) & set(_AXES)):
            raise RigError(f"{self.name} is in an alarm. {_YOURS_TO_CLEAR}")
        if state != "Idle" and not awaits_homing:
            raise RigError(f"{self.name} is not idle: its state is {state}.")
        found = re.findall(r"^\$(\d+)=(\d+(?:\.\d*)?)", "\n".join(self._send(["$$"])), re.MULTILINE)
        settings = {int(key): float(value) for key, value in found}
        self._columns = [_AXES.find(axis) for axis in self.axes]
        for axis, column in zip(self.axes, self._columns, strict=True):
            if column < 0 or not {110 + column, 120 + column} <= settings.keys():
                raise RigError(f"{self.name} has no {axis} axis.")
        if not int(settings.get(22, 0)) & 1:
            raise RigError(f"{self.name} has homing off ($22), so it cannot know where the glass is. Switch it on.")
        self.speed = np.array([settings[110 + column] / 60 for column in self._columns])
        self.acceleration = np.array([settings[120 + column] for column in self._columns])
        self._report_mm = _MM_PER_INCH if settings.get(13) else 1.0

    def _home(self) -> None:
        self._send(["$H"], HOMING_S)  # Z goes up first
        self._send(["G21 G90 G94"])

    def _move(self, leg: Leg) -> str:
        """In machine coordinates, which another program's work offsets cannot shift."""
        if leg.by[3:].any():  # builds differ on how a feed rate counts degrees, but not on inverse time
            return f"G93 G53 G1 {self._words(leg)} F{number(60 / leg.seconds)}"
        return f"G94 G53 G1 {self._words(leg)} F{number(60 * float(np.linalg.norm(leg.by)) / leg.seconds)}"

    def _dwell(self, seconds: float) -> str:
        return f"G4 P{number(seconds)}"

    def _position(self) -> Array:
        self._hear_the_rest()
        for _ in range(_REPORTS_PER_OFFSET):
            state, fields = self._status()
            if state.startswith("Alarm"):
                self._alarmed = True
                raise RigError(f"{self.name} is in an alarm. {_YOURS_TO_CLEAR}")
            if state not in ("Idle", "Run"):
                raise RigError(f"{self.name} is not idle: its state is {state}.")
            if "MPos" in fields:
                return self._numbers(fields["MPos"])
            if self._offset:
                return self._numbers(fields.get("WPos", "")) + self._numbers(self._offset)
            self.link.pause(_POLL_S)
        raise RigError(f"{self.name} does not report its position.")

    def _numbers(self, text: str) -> Array:
        try:
            values = np.array(text.split(","), float)[self._columns]
        except (ValueError, IndexError) as error:
            raise RigError(f"{self.name} sent a garbled position.") from error
        values[:3] *= self._report_mm
        return values

    def _status(self, check: bool = True) -> tuple[str, dict[str, str]]:
        self.link.write(b"?")
        for line in self.link.lines(ANSWER_S):
            if line.startswith("<") and line.endswith(">") and "|" in line:
                state, *parts = line[1:-1].split("|")
                fields = dict(part.partition(":")[::2] for part in parts)
                self._offset = fields.get("WCO", self._offset)
                return state, fields
            if check or not line.startswith("error:"):
                self._check(line)
        raise self._silent()

    def _stop(self) -> None:
        """A hold keeps the position and the queue; the reset after it drops the queue."""
        if self._alarmed:
            raise RigError("It is locked.")
        self.link.write(b"!")
        until_s = self.link.now_s() + ANSWER_S
        with suppress(Silence):  # it is mute while it homes, and may still hear the reset
            while self._status(check=False)[0] in ("Run", "Hold:1") and self.link.now_s() < until_s:
                self.link.pause(_POLL_S)
        self.link.write(b"\x18")
        if not self._await_banner(ANSWER_S):
            raise self._silent()
        self.link.pause(_POLL_S)  # its start-up lines run
        self._send(["G94"])

    def _await_banner(self, seconds: float) -> bool:
        return any(line.startswith("Grbl") for line in self.link.lines(seconds))

    def _check(self, line: str) -> None:
        word, _, code = line.partition(":")
        if line.startswith("Grbl"):
            raise self._restarted()
        if word == "ALARM":
            self._alarmed = True
            raise RigError(f"{self.name} raised alarm {code}: {_ALARMS.get(code, 'see its manual')}. {_YOURS_TO_CLEAR}")
        if word == "error":
            raise RigError(f"{self.name} refused a command with error {code}: {_ERRORS.get(code, 'see its manual')}.")
