"""Gantries and 3D printers that run Marlin."""

import re
from functools import reduce
from operator import xor

import numpy as np

from maeit.arrays import Array
from maeit.errors import RigError
from maeit.robot.gcode import BOOT_S, GcodeMachine, number
from maeit.robot.machine import ANSWER_S, BLIND_LIFT_MM, HOMING_S, Leg

_ROTARY = "ABC"
_DRAIN_S = 15.0  # without its emergency parser, Marlin first sits out a long press
_QUIET_S = 0.5


class Marlin(GcodeMachine):
    title = "Marlin"

    def _greet(self) -> None:
        self._halted = False
        self.link.pause(BOOT_S)
        self._resynchronise(ANSWER_S)
        settings = self._send(["M503"])
        self.speed, self.acceleration = (self._setting(settings, code) for code in ("M203", "M201"))
        if travel := re.search(r"M204 .*T(\d+\.?\d*)", "\n".join(settings)):
            self.acceleration = np.minimum(self.acceleration, float(travel[1]))

    def _setting(self, lines: list[str], code: str) -> Array:
        text = " ".join(line.partition(code)[2] for line in lines)
        values = dict(re.findall(r"\b([A-Z])(\d+\.?\d*)", text))
        if missing := [axis for axis in self.axes if axis not in values]:
            raise RigError(f"{self.name} reports no {missing[0]} axis in the {code} line of M503.")
        return np.array([values[axis] for axis in self.axes], float)

    def _resynchronise(self, within_s: float) -> None:
        """Reads past whatever is left of earlier talk, and starts the line numbers anew."""
        self.link.write(b"\nM115\n")
        for line in self.link.lines(within_s):
            if "FIRMWARE_NAME:" in line:
                break
            self.homed &= line != "start"
            if "halted" in line:
                self._check(line)
        else:
            raise self._silent()
        self.link.pause(_QUIET_S)
        self.link.received.clear()
        self._line_number = -1
        self._send(["M110 N0"])

    def _framed(self, line: str) -> bytes:
        """With numbered lines, Marlin refuses all that follow a garbled line or a restart."""
        self._line_number += 1
        body = f"N{self._line_number} {line}".encode()
        return body + f"*{reduce(xor, body)}\n".encode()

    def _home(self) -> None:
        self._send(["M220 S100", "M84 S0"])  # true speeds, and motors that hold Z however long a step waits
        self._lift(BLIND_LIFT_MM)  # X and Y home first
        self._send(["G28"], HOMING_S)

    def _move(self, leg: Leg) -> str:
        """The feed rate counts the rotary axes only when no other moves."""
        straight = leg.by[[axis not in _ROTARY for axis in self.axes]]
        length = float(np.linalg.norm(straight if straight.any() else leg.by))
        return f"G1 {self._words(leg)} F{number(max(60 * length / leg.seconds, 0.01))}"

    def _dwell(self, seconds: float) -> str:
        return f"G4 P{round(seconds * 1000)}" if seconds else "M400"

    def _position(self) -> Array:
        report = " ".join(line.partition("Count")[0] for line in self._send(["M114"]))
        values = dict(re.findall(r"\b([A-Z]): ?(-?\d+\.?\d*)", report))
        if not values.keys() >= set(self.axes):
            raise RigError(f"{self.name} sent a garbled position.")
        return np.array([values[axis] for axis in self.axes], float)

    def _stop(self) -> None:
        if self._halted:
            raise RigError("It is halted.")
        self.link.write(b"\nM410\n")
        self._resynchronise(_DRAIN_S)
        self._send(["M400"], _DRAIN_S)

    def _check(self, line: str) -> None:
        text = line.removeprefix("echo:").strip()
        if text == "start":
            raise self._restarted()
        if text.startswith("Error:") and ("halted" in text or "stopped" in text):
            self._halted = True
            raise RigError(
                f"{self.name} raised an alarm: {text.removeprefix('Error:')} "
                "maeit never clears an alarm: check the machine, then switch it off and on."
            )
        if text.startswith("endstops hit"):
            self.homed = False
        if text.startswith(("Error:", "Unknown command", "Resend", "endstops hit", "busy: paused")):
            raise RigError(f"{self.name} reported an error: {text.removeprefix('Error:').rstrip('.')}.")
