"""The link to one Android device: its shell, and uiautomator2's agent. Needs the `adb` extra."""

import json
import os
import socket
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from http.client import HTTPException
from typing import Any

import adbutils
from uiautomator2 import core, exceptions

from maeit.errors import RigError

TIMEOUT_S = 45.0
_STATES = {
    "unauthorized": "is unauthorized. Unlock it, and allow USB debugging from this computer",
    "offline": "is offline. Plug it in again",
    "no": "may not be used by this user. Add a udev rule for it",  # the first word of "no permissions"
}


class _Client(adbutils.AdbClient):
    _version = 0

    def make_connection(self, timeout: float | None = None) -> Any:
        connection = super().make_connection(TIMEOUT_S)  # adbutils waits ten minutes, and for ever on a push
        connection.conn.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each call may stall for 40 ms
        return connection

    def server_version(self) -> int:
        """adbutils asks before every call, which costs a finger's move 10 ms."""
        self._version = self._version or super().server_version()
        return self._version


class _Device(adbutils.AdbDevice):
    def shell(self, cmdargs: Any, stream: bool = False, **_: Any) -> Any:
        if not stream:
            return super().shell(cmdargs, timeout=TIMEOUT_S)
        connection = self.open_shell(cmdargs)
        connection.conn.settimeout(None)  # the agent's output, which may be silent for a whole run
        return connection


class AdbLink:
    """Connects to the device with this serial, or else $ANDROID_SERIAL, or else the only one."""

    def __init__(self, serial: str | None) -> None:
        client = _Client()
        try:
            states = {device.serial: device.state for device in client.list()}
        except (adbutils.AdbError, OSError, ValueError, subprocess.SubprocessError) as error:
            raise RigError(
                f"Cannot reach or start adb ({error}). Install Android's platform tools, and put adb on the PATH."
            ) from error
        self.serial = _choose(serial or os.environ.get("ANDROID_SERIAL"), states)
        self._device = _Device(client, self.serial)
        with self._errors("start the touch agent"):
            self._agent = core.BasicUiautomatorServer(self._device)

    def close(self) -> None:
        with suppress(RigError), self._errors("stop the touch agent"):
            self._agent.stop_uiautomator(wait=False)

    def shell(self, command: str, doing: str, line: str | None = None) -> str:
        """What the command prints. `line` is its input, which unlike a command is neither parsed nor logged."""
        with self._errors(doing), self._device.open_transport() as connection:
            connection.send_command(f"exec:{command} 2>&1; echo .")
            connection.check_okay()
            if line is not None:
                connection.conn.sendall(f"{line}\n".encode())
            output = str(connection.read_until_close()).rstrip()
            if output.splitlines()[-1:] != ["."]:  # a pulled cable ends the output just as the command's end does
                raise ConnectionError("the connection was lost")
            return output[:-1].strip()

    def call(self, calls: Sequence[tuple[Any, ...]], doing: str, lasts_s: float = 0, private: bool = False) -> Any:
        """Runs each (method, *arguments) in one request, and gives the last result.

        uiautomator2's own client is not used here: it sends a call again when its answer is lost.
        """
        batch = [{"jsonrpc": "2.0", "id": n, "method": name, "params": rest} for n, (name, *rest) in enumerate(calls)]
        with self._errors(doing), core.AdbHTTPConnection(self._device, core.DEFAULT_SERVER_PORT) as connection:
            connection.connect()
            connection.sock.settimeout(TIMEOUT_S + lasts_s)
            body = json.dumps(batch if len(batch) > 1 else batch[0])
            connection.request("POST", "/jsonrpc/0", body, {"Content-Type": "application/json"})
            answer = json.loads(connection.getresponse().read())
            replies = answer if isinstance(answer, list) else [answer]
            for said in (str(reply["error"]) for reply in replies if "error" in reply):
                raise self.refused(doing, said, private)
            return replies[-1]["result"]

    def refused(self, doing: str, said: str, private: bool = False) -> RigError:
        """With `private`, the device's own words are left out, as they may quote the request."""
        if "INJECT_EVENTS" in said:
            why = "it forbids simulated input. Switch on 'USB debugging (Security settings)' in its developer options"
        else:
            why = "it refused" if private else " ".join(said.split())[:300].rstrip(".")
        return RigError(f"Android device {self.serial} could not {doing}: {why}.")

    @contextmanager
    def _errors(self, doing: str) -> Iterator[None]:
        try:
            yield
        except exceptions.AccessibilityServiceAlreadyRegisteredError as error:
            raise self.refused(doing, "another tool, such as Appium, is working it. Stop that first") from error
        except (TimeoutError, adbutils.AdbTimeout) as error:
            raise self.refused(doing, f"no answer came within {TIMEOUT_S:g} s") from error
        except (adbutils.AdbError, exceptions.BaseException, OSError, EOFError, subprocess.SubprocessError) as error:
            raise self.refused(doing, str(error)) from error
        except (HTTPException, ValueError, LookupError, TypeError, AssertionError) as error:
            raise self.refused(doing, "its answer was cut off or made no sense") from error


def _choose(serial: str | None, states: dict[str, str]) -> str:
    listed = ", ".join(states)
    if not states:
        raise RigError("No Android device is connected. Plug one in, and switch on USB debugging.")
    if not serial and len(states) > 1:
        raise RigError(f"Several Android devices are connected. Give the serial of one: {listed}.")
    serial = serial or next(iter(states))
    if serial not in states:
        raise RigError(f"No Android device has the serial {serial}. Connected: {listed}.")
    if (state := states[serial]) != "device":
        raise RigError(f"Android device {serial} {_STATES.get(state, f'is not ready: its state is {state}')}.")
    return serial
