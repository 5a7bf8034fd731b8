"""A simulated controller at the other end of a serial port, which keeps its own time and can be made to fail."""

import errno
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import Literal, Self, TypeAlias

import numpy as np

from maeit.arrays import Array
from maeit.robot.link import READ_WAIT_S
from maeit.robot.sim.stage import Stage

Fault: TypeAlias = Literal["error", "alarm", "reset", "silence", "unplugged", "interrupt"]
Firmware: TypeAlias = Iterator[None]
"""It yields whenever it has to wait."""
_TICK_S = 0.004
_BUFFER_BYTES = 128


class Controller(ABC):
    """Its switches are at `home` and its travel is `limits`: the least and the greatest pose."""

    def __init__(self, stage: Stage, home: Array, limits: Array) -> None:
        self.stage, self.home, self.limits = stage, home, limits
        self.axes = "XYZAB"[: len(home)]
        self.heard = bytearray()
        """Every byte that it was sent."""
        self.homed_s: float | None = None
        self.alarm = False
        self._inbox, self._outbox = bytearray(), bytearray()
        self._planned: tuple[Fault, Callable[[], bool]] | None = None
        self._suffers: set[Fault] = set()
        self._power_up()

    def fail(self, fault: Fault, when: Callable[[], bool] = lambda: True) -> None:
        """An `error` spoils the next command. An `interrupt` is Ctrl-C on the computer."""
        self._planned = fault, when

    def connect(self) -> Self:
        self._check_plugged()
        return self

    def close(self) -> None:
        self._outbox.clear()

    @property
    def in_waiting(self) -> int:
        self._check_plugged()
        return len(self._outbox)

    def write(self, data: bytes) -> None:
        self._check_plugged()
        self.heard += data
        if "silence" not in self._suffers:
            self._hear(data)

    def read(self, size: int) -> bytes:
        until_s = self.stage.now_s + READ_WAIT_S
        while size and not self._outbox and self.stage.now_s < until_s:
            self._tick()
        self._check_plugged()
        if self._spend("interrupt"):
            raise KeyboardInterrupt
        data = bytes(self._outbox[:size])
        del self._outbox[:size]
        return data

    def pass_time(self, seconds: float) -> None:
        until_s = self.stage.now_s + seconds
        self._tick()
        while self._working and self.stage.now_s < until_s:
            self._tick()
        self.stage.advance(max(0, until_s - self.stage.now_s))

    @property
    def _working(self) -> bool:
        return self.stage.busy or bool(self._inbox)

    def _tick(self) -> None:
        if self._planned and self._planned[1]():
            fault, self._planned = self._planned[0], None
            if fault == "alarm":
                self.stage.halt()
                self.alarm = True
                self._sound_alarm()
            elif fault == "reset":
                self._power_up()
            else:
                self._suffers.add(fault)
        next(self._firmware, None)
        self.stage.advance(_TICK_S)

    def _power_up(self) -> None:
        self.stage.halt()
        self._inbox.clear()
        self._origin = self.stage.goal  # until it is homed, it takes the place where it woke up for zero
        self.homed_s, self.alarm = None, False
        self._firmware = self._main()

    def _spend(self, fault: Fault) -> bool:
        due = fault in self._suffers
        self._suffers.discard(fault)
        return due

    def _check_plugged(self) -> None:
        if "unplugged" in self._suffers:
            raise OSError(errno.EIO, "Input/output error")

    def _hear(self, data: bytes) -> None:
        self._inbox += data[: _BUFFER_BYTES - len(self._inbox)]

    def _say(self, data: bytes | str) -> None:
        if "silence" not in self._suffers:
            self._outbox += data if isinstance(data, bytes) else f"{data}\r\n".encode()

    def _finish(self, then_s: float = 0) -> Firmware:
        while self.stage.busy:
            yield
        self.stage.delay(then_s)
        while self.stage.busy:
            yield

    def _seek_switches(self, *groups: list[int]) -> Firmware:
        for group in groups:
            pose = self.stage.goal.copy()
            pose[group] = self.home[group]
            self.stage.add(pose, blends=False)
        yield from self._finish()
        self._origin, self.homed_s = np.zeros(len(self.axes)), self.stage.now_s

    def _take_line(self) -> str | None:
        if not (end := re.search(b"[\r\n]", self._inbox)):
            return None
        line, length = self._inbox[: end.start()].decode("ascii", "replace"), end.end()
        del self._inbox[:length]
        return line

    def _target(self, words: dict[str, float], relative: bool) -> Array:
        base = self.stage.goal if relative else self._origin
        return np.array([base[i] + words[a] if a in words else self.stage.goal[i] for i, a in enumerate(self.axes)])

    @abstractmethod
    def _main(self) -> Firmware: ...

    @abstractmethod
    def _sound_alarm(self) -> None: ...


def words_of(line: str) -> list[tuple[str, float]]:
    return [(letter, float(value)) for letter, value in re.findall(r"([A-Z])([-+]?\d*\.?\d+)", line)]
