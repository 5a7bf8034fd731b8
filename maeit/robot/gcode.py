"""What GRBL and Marlin share: lines that are each answered `ok`."""

from abc import abstractmethod
from collections import deque
from collections.abc import Iterable, Sequence

from maeit.robot.machine import ANSWER_S, Dwell, Leg, Machine

BOOT_S = 2.5  # opening the port restarts most boards
_BUFFER_BYTES = 127  # more than this is dropped silently


def number(value: float) -> str:
    return f"{value:.3f}".rstrip("0").rstrip(".")


class GcodeMachine(Machine):
    def _run(self, legs: Sequence[Leg | Dwell], within_s: float) -> None:
        lines = [self._move(leg) if isinstance(leg, Leg) else self._dwell(leg.seconds) for leg in legs]
        self._send([*lines, self._dwell(0)], within_s)

    def _lift(self, by_mm: float) -> None:
        up = f"G1 Z{number(by_mm)} F{number(self.speed[2] * 60)}"
        for line in ("G21", "G91", up, "G90", self._dwell(0)):  # one by one: were G91 refused, Z would be a place
            self._send([line], self._lift_s(by_mm))

    def _words(self, leg: Leg) -> str:
        """Only the axes that move, so a refused line cannot turn the next into a slant."""
        return " ".join(f"{axis}{number(to)}" for axis, to, by in zip(self.axes, leg.to, leg.by, strict=True) if by)

    def _send(self, lines: Iterable[str], within_s: float = ANSWER_S) -> list[str]:
        """Returns what was said besides `ok`.

        The controller's buffer is kept full, so a press has its lift queued before it lands, should this host stall.
        """
        self._hear_the_rest()
        until_s, said = self.link.now_s() + within_s, []
        waiting, unanswered = deque(map(self._framed, lines)), deque[int]()
        while waiting or unanswered:
            while waiting and sum(unanswered) + len(waiting[0]) <= _BUFFER_BYTES:
                unanswered.append(len(waiting[0]))
                self.link.write(waiting.popleft())
            if (line := self.link.line(until_s)) is None or self.link.now_s() > until_s + ANSWER_S:
                raise self._silent()
            self._check(line)
            if line.split()[:1] == ["ok"]:
                unanswered.popleft()
            else:
                said.append(line)
        return said

    def _hear_the_rest(self) -> None:
        """A reset or an alarm may have come while nothing was being asked."""
        for line in self.link.lines(0):
            self._check(line)

    def _framed(self, line: str) -> bytes:
        return f"{line}\n".encode()  # CR LF would be answered twice

    @abstractmethod
    def _move(self, leg: Leg) -> str: ...

    @abstractmethod
    def _dwell(self, seconds: float) -> str:
        """It is answered only when all earlier moves are done."""

    @abstractmethod
    def _check(self, line: str) -> None:
        """Raises RigError if the line tells of a fault."""
