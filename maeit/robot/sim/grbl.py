"""GRBL 1.1, with homing and soft limits on."""

import math
from typing import Self

import numpy as np

from maeit.robot.sim.controller import Controller, Firmware, words_of

_SLOTS, _LONGEST_LINE, _DWELL_STEP_S = 15, 79, 0.05
_KNOWN = {1, 4, 17, 21, 53, 90, 91, 93, 94}


class SimulatedGrbl(Controller):
    homing, reports_work_position, reports_inches, restarts_on_connect = True, False, False, True
    work_offset = 7.0  # on each axis, as another program might leave it

    def connect(self) -> Self:
        super().connect()
        self._outbox.clear()
        if self.restarts_on_connect:
            self._power_up()
        else:
            self._tick()
            self._outbox.clear()
        return self

    def _power_up(self) -> None:
        super()._power_up()
        self._locked, self._held, self._mute = self.homing, False, False

    def _hear(self, data: bytes) -> None:
        for byte in data:
            if byte == ord("?"):
                self._report()
            elif byte == ord("!") and not self._mute and not self._locked:
                self.stage.halt()
                self._held, self._firmware = True, iter(())
            elif byte == 0x18:
                if self.stage.busy:
                    self._say("ALARM:6" if self._mute else "ALARM:3")
                    self._locked = True
                self.stage.halt()
                self._inbox.clear()
                self._held, self._mute, self._firmware = False, False, self._main()
            elif byte < 0x80 and byte not in b"!~":
                super()._hear(bytes([byte]))

    def _report(self) -> None:
        if self._mute:
            return
        state = "Alarm" if self._locked else "Hold:0" if self._held else "Run" if self.stage.busy else "Idle"
        offset = np.full(len(self.axes), self.work_offset)
        position = self.stage.pose - self._origin - offset * self.reports_work_position
        unit = np.array([25.4 if self.reports_inches else 1] * 3 + [1, 1])[: len(offset)]
        place, shift = (",".join(f"{value:.4f}" for value in values / unit) for values in (position, offset))
        self._say(f"<{state}|{'W' if self.reports_work_position else 'M'}Pos:{place}|FS:0,0|WCO:{shift}>")

    def _sound_alarm(self, code: int = 1) -> None:
        self._say(f"ALARM:{code}\r\n[MSG:Reset to continue]")
        self.alarm, self._locked, self._mute, self._firmware = True, True, True, iter(())

    def _main(self) -> Firmware:
        self._relative, self._inverse_time, self._feed = False, False, 0.0
        self._say("\r\nGrbl 1.1h ['$' for help]")
        if self._locked:
            self._say("[MSG:'$H'|'$X' to unlock]")
        while True:
            if (line := self._take_line()) is None:
                yield
            else:
                yield from self._execute(line.replace(" ", "").upper())

    def _execute(self, line: str) -> Firmware:
        reply, words = "ok", words_of(line)
        if len(line) > _LONGEST_LINE:
            reply = "error:11"
        elif self._spend("error"):
            reply = "error:2"
        elif line == "$$":
            self._say(f"$13={self.reports_inches:d}\r\n$20=1\r\n$22={self.homing:d}")
            for first, values in ((110, self.stage.speed * 60), (120, self.stage.acceleration)):
                self._say("\r\n".join(f"${first + i}={value:.3f}" for i, value in enumerate(values)))
        elif line == "$H" and self.homing:
            self._mute = True
            yield from self._seek_switches([2], list(range(len(self.axes))))
            self._locked = self._mute = self.alarm = False
        elif line == "$X":
            self._locked = self.alarm = False
        elif line.startswith("$"):
            reply = "error:5" if line == "$H" else "error:3"
        elif line and self._locked:
            reply = "error:9"
        elif line and (not words or any(v not in _KNOWN if w == "G" else w not in f"{self.axes}FP" for w, v in words)):
            reply = "error:20"
        else:
            yield from self._gcode({value for word, value in words if word == "G"}, dict(words))
            return
        self._say(reply)

    def _gcode(self, codes: set[float], words: dict[str, float]) -> Firmware:
        self._relative = 91 in codes or (self._relative and 90 not in codes)
        self._inverse_time = 93 in codes or (self._inverse_time and 94 not in codes)
        self._feed = words.get("F", 0 if self._inverse_time else self._feed)
        if 4 in codes:
            yield from self._finish(math.ceil(round(words["P"] / _DWELL_STEP_S, 6)) * _DWELL_STEP_S)
        elif 1 in codes:
            if not self._feed:
                self._say("error:22")
                return
            shift = 0 if self._relative or 53 in codes else self.work_offset
            to = self._target({axis: value + shift for axis, value in words.items()}, self._relative)
            if ((to < self.limits[0] - 1e-6) | (to > self.limits[1] + 1e-6)).any():
                self.stage.halt()
                self._sound_alarm(2)
                yield
            while len(self.stage.queue) >= _SLOTS:
                yield
            length = 1 if self._inverse_time else float(np.linalg.norm(to - self.stage.goal))
            self.stage.add(to, 60 * length / self._feed)
        self._say("ok")
