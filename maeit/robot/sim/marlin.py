"""Marlin 2, without the emergency parser: M410 waits its turn."""

import re
from functools import reduce
from operator import xor
from typing import Self

import numpy as np

from maeit.robot.sim.controller import Controller, Firmware, words_of

_SLOTS, _BUSY_EVERY_S = 15, 2.0
_FIRST_MOVE_DELAY_S = 0.1  # it waits for more moves to plan with


class SimulatedMarlin(Controller):
    def connect(self) -> Self:
        super().connect()
        self._power_up()
        return self

    def _sound_alarm(self) -> None:
        self._say("Error:Printer halted. kill() called!")
        self._firmware = iter(())

    def _main(self) -> Firmware:
        self._relative, self._feed, self._last_line = False, 1500.0, 0
        self._say("start\r\necho:Marlin 2.1.2")
        while True:
            if (line := self._take_line()) is None:
                yield
            elif line and (command := self._accept(line)) is not None:
                since_s = self.stage.now_s
                for _ in self._execute(command):
                    if self.stage.now_s > since_s + _BUSY_EVERY_S:
                        since_s = self.stage.now_s
                        self._say("echo:busy: processing")
                    yield
                self._say("ok P15 B3")

    def _accept(self, line: str) -> str | None:
        if not (parts := re.fullmatch(r"(N(\d+) (.*))\*(\d+)", line)):
            return line
        if self._spend("error") or reduce(xor, parts[1].encode()) != int(parts[4]):
            trouble = "checksum mismatch"
        elif int(parts[2]) != self._last_line + 1 and not parts[3].startswith("M110"):
            trouble = "Line Number is not Last Line Number+1"
        else:
            self._last_line = int(parts[2])
            return parts[3]
        self._say(f"Error:{trouble}, Last Line: {self._last_line}\r\nResend: {self._last_line + 1}\r\nok")
        return None

    def _execute(self, line: str) -> Firmware:
        code, _, rest = line.partition(" ")
        words, stage = dict(words_of(rest)), self.stage
        if code == "G1":
            self._feed = words.get("F", self._feed)
            to = self._target(words, self._relative)
            to = to if self.homed_s is None else to.clip(*self.limits)  # its soft limits say nothing
            while len(stage.queue) >= _SLOTS:
                yield
            by = to - stage.goal
            length = float(np.linalg.norm(by[:3]) or np.linalg.norm(by))
            if not stage.busy:
                stage.delay(_FIRST_MOVE_DELAY_S)
            stage.add(to, 60 * length / self._feed)
        elif code in ("G4", "M400"):
            yield from self._finish(words.get("P", 0) / 1000 + words.get("S", 0))
        elif code == "G28":
            yield from self._seek_switches([0, 1], list(range(len(self.axes))))
        elif code in ("G90", "G91"):
            self._relative = code == "G91"
        elif code == "M114":
            self._say(f"{self._listed(stage.goal - self._origin, ':')} E:0.00 Count X:0 Y:0 Z:0")
        elif code == "M115":
            self._say("FIRMWARE_NAME:Marlin 2.1.2 PROTOCOL_VERSION:1.0\r\nCap:EMERGENCY_PARSER:0")
        elif code == "M503":
            self._say(f"echo:; Max feedrates (units/s):\r\necho:  M203 {self._listed(stage.speed)} E25.00")
            self._say(f"echo:  M201 {self._listed(stage.acceleration)} E5000.00\r\necho:  M204 P500.00 T9000.00")
        elif code == "M410":
            stage.halt()
        elif code not in ("G21", "M84", "M110", "M220"):
            self._say(f'echo:Unknown command: "{line}"')

    def _listed(self, values: np.ndarray, between: str = "") -> str:
        return " ".join(f"{axis}{between}{value:.2f}" for axis, value in zip(self.axes, values, strict=True))
