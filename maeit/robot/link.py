"""The serial line to a controller."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Protocol

import serial
from serial.tools.list_ports import comports
from serial.tools.list_ports_common import ListPortInfo

from maeit.errors import RigError

READ_WAIT_S = 0.05
_WRITE_WAIT_S = 2.0


class Silence(RigError):
    """The controller did not answer in time."""


class Port(Protocol):
    """The part of `serial.Serial` that is used. `read` waits up to READ_WAIT_S."""

    @property
    def in_waiting(self) -> int: ...
    def read(self, size: int) -> bytes: ...
    def write(self, data: bytes) -> object: ...
    def close(self) -> None: ...


class Link:
    def __init__(self, name: str, connect: Callable[[], Port], now_s: Callable[[], float] = time.monotonic) -> None:
        self.name, self._connect, self.now_s = name, connect, now_s
        self.received = bytearray()

    def open(self) -> None:
        self.received.clear()
        try:
            self._port = self._connect()
        except (OSError, ValueError) as error:
            cause = os.strerror(number) if (number := getattr(error, "errno", None)) else error
            raise RigError(
                f"Cannot open {self.name}: {cause}. Check that the machine is plugged in, that no other program is "
                "using it, and that you may use serial ports."
            ) from error

    def close(self) -> None:
        with suppress(OSError):
            self._port.close()

    def write(self, data: bytes) -> None:
        with self._plugged():
            self._port.write(data)

    def receive(self, wait: bool = True) -> None:
        """Adds to `received` what has arrived."""
        with self._plugged():
            self.received += self._port.read(max(self._port.in_waiting, wait))

    def pause(self, seconds: float) -> None:
        until_s = self.now_s() + seconds
        while self.now_s() < until_s:
            self.receive()

    def line(self, until_s: float) -> str | None:
        """The next line, or None once the time is up."""
        self.receive(wait=False)
        while b"\n" not in self.received:
            if self.now_s() >= until_s:
                return None
            self.receive()
        line, _, self.received = self.received.partition(b"\n")
        return line.decode("ascii", "replace").strip()

    def lines(self, seconds: float) -> Iterator[str]:
        """It ends in time even if the controller never stops talking."""
        until_s = self.now_s() + seconds
        while self.now_s() <= until_s + 1 and (line := self.line(until_s)) is not None:
            yield line

    @contextmanager
    def _plugged(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise RigError(f"The link to {self.name} broke; it may be unplugged ({error}).") from error


def serial_link(port: str, baud: int, usb_id: str | None = None) -> Link:
    def connect() -> Port:
        name = _current_name(port, usb_id) if usb_id else port
        return serial.Serial(name, baud, timeout=READ_WAIT_S, write_timeout=_WRITE_WAIT_S, exclusive=True)

    return Link(port, connect)


def usb_ports() -> list[ListPortInfo]:
    """Listing opens none of them."""
    return sorted(port for port in comports() if port.vid is not None)


def usb_id_of(port: ListPortInfo) -> str:
    return f"{port.vid:04x}:{port.pid:04x}:{port.serial_number or ''}".rstrip(":")


def _current_name(port: str, usb_id: str) -> str:
    """Another device may have been given the old name, and must not be sent anything."""
    names = [found.device for found in usb_ports() if usb_id_of(found) == usb_id]
    if port in names or os.path.realpath(port) in names:
        return port
    if len(names) == 1 and usb_id.count(":") > 1:  # without a serial number, it could be any board with that chip
        return names[0]
    hint = f" If it is now {' or '.join(names)}, put that in the rig's machine.port." if names else ""
    raise RigError(f"The machine (USB {usb_id}) is not plugged in at {port}.{hint}")
