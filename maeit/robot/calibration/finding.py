"""Finds the machine's port and the camera."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress

from maeit.camera import Camera
from maeit.errors import InputError, RigError
from maeit.robot.calibration.person import Person, Request, agrees
from maeit.robot.link import Link, Silence, serial_link, usb_id_of, usb_ports
from maeit.robot.machine import Machine
from maeit.robot.machines import MACHINES
from maeit.robot.rig import Connection, MachineKind
from maeit.scene.display import find_display

# In this order, no controller is sent bytes that it could take for a command: GRBL acts on single bytes.
_TRIES: Sequence[tuple[MachineKind, int]] = (
    ("grbl", 115200),
    ("marlin", 115200),
    ("marlin", 250000),
    ("dobot", 115200),
)
_CAMERAS = 10


def find_machine(
    person: Person,
    stack: ExitStack,
    axes: str,
    port: str | None = None,
    kind: MachineKind | None = None,
    baud: int | None = None,
    link: Callable[[str, int], Link] = serial_link,
) -> tuple[Connection, Machine]:
    """The machine, entered on `stack`. Opening a port can restart what is on it, so each needs a yes."""
    listed = {found.device: found for found in usb_ports()}
    if not port and not listed:
        raise RigError("No USB serial port was found. Plug the machine in and switch it on, or give --port.")
    tries = dict.fromkeys((one, baud or rate) for one, rate in _TRIES if kind in (None, one))
    for name in [port] if port else listed:
        if not port and not agrees(person, f"Is the robot on {name} ({listed[name].description})?"):
            continue
        for one, rate in tries:
            person.tell(f"Asking {name} for {MACHINES[one].title} at {rate} baud.")
            with suppress(Silence):
                machine = stack.enter_context(MACHINES[one](link(name, rate), axes))
                usb_id = usb_id_of(listed[name]) if name in listed else None
                return Connection(kind=one, port=name, baud=rate, usb_id=usb_id), machine
        person.tell(f"Nothing answered on {name}.")
    raise RigError("No machine was found. Check that it is switched on, or give --port, --machine and --baud.")


def find_camera(person: Person) -> int:
    """The one that sees a display, or else the person's choice."""
    seen = {}
    for number in range(_CAMERAS):
        with suppress(RigError), Camera(number) as camera:
            seen[number] = find_display(camera.picture()) is not None
            person.tell(f"Camera {number} sees {'a' if seen[number] else 'no'} display.")
    if not seen:
        raise RigError("No camera was found. Plug it in, and close the programs that use it.")
    if len(likely := [number for number in seen if seen[number]] or list(seen)) == 1:
        return likely[0]
    answer = person.ask(Request("choose", f"Which camera is over the rig? ({', '.join(map(str, seen))})")).strip()
    if answer not in map(str, seen):
        raise InputError(f"There is no camera {answer}.")
    return int(answer)
