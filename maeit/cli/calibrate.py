"""`maeit calibrate`."""

import re
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

import click

from maeit.cli.terminal import printable, say
from maeit.errors import InputError

if TYPE_CHECKING:
    from maeit.robot.calibration.person import Request
    from maeit.robot.rig import MachineKind


class _AtTheTerminal:
    def tell(self, text: str) -> None:
        say(text, err=True)

    def ask(self, request: "Request") -> str:
        try:
            return click.prompt(printable(request.text), "", show_default=False, prompt_suffix=" ", err=True)
        except click.Abort as stop:  # click would exit with 1, which means that a test failed
            if isinstance(stop.__context__, KeyboardInterrupt):
                raise KeyboardInterrupt from None
            raise InputError("The input ended: calibrating needs a person at the terminal. No rig was saved.") from None


@click.command()
@click.option("-o", "--output", type=Path, metavar="RIG", help="The rig file.  [default: the one that replay uses]")
@click.option("--port", help="The machine's serial port.  [default: ask about each USB port]")
@click.option("--machine", type=click.Choice(["grbl", "marlin", "dobot"]), help="[default: ask the machine]")
@click.option("--baud", type=click.IntRange(300, 4_000_000), help="[default: the usual rates]")
@click.option("--camera", metavar="NUMBER_OR_PATH", help="[default: the one that sees a display]")
@click.option("--head", metavar="AXES", help="For two styluses: the spread axis and the turn axis, such as AB.")
@click.option("--panel", is_flag=True, help="Also calibrate a panel of hardware buttons.")
@click.option("--sim", is_flag=True, help="Watch a simulated person calibrate a simulated rig. Saves only with -o.")
def calibrate(
    output: Path | None,
    port: str | None,
    machine: "MachineKind | None",
    baud: int | None,
    camera: str | None,
    head: str | None,
    panel: bool,
    sim: bool,
) -> None:
    """Set a robot and its camera up, and save a rig file. You need a slip of paper and two white paper dots."""
    from maeit.camera import Camera
    from maeit.files import check_writable, os_errors
    from maeit.robot.calibration.finding import find_camera, find_machine
    from maeit.robot.calibration.person import agrees
    from maeit.robot.calibration.procedure import Calibration
    from maeit.robot.rig import default_rig_path, residual_mm, save_rig
    from maeit.robot.sim.person import simulated_calibration

    if head is not None and (not re.fullmatch(r"([ABCUVW])(?!\1)[ABCUVW]", head.upper()) or machine == "dobot"):
        raise InputError("--head takes two different axes out of A, B, C, U, V and W, such as AB, and needs a gantry.")
    if sim and (port or baud or camera or panel):
        raise InputError("--sim goes only with --machine, --head and -o.")
    person, path = _AtTheTerminal(), output if sim else output or default_rig_path()
    if path:
        if not output:
            with os_errors("create", path.parent):
                path.parent.mkdir(parents=True, exist_ok=True)
        check_writable(path)
        if path.exists() and not agrees(person, f"{path} exists. Replace it if the calibration succeeds?"):
            raise InputError(f"{path} is kept. Give another name with -o.")

    if sim:
        rig, _ = simulated_calibration(machine or "grbl", 2 if head else 1, person.tell)
    else:
        with ExitStack() as stack:
            connection, robot = find_machine(person, stack, "XYZ" + (head or "").upper(), port, machine, baud)
            lens = stack.enter_context(Camera(find_camera(person) if camera is None else camera))
            rig = Calibration(robot, lens, person).run(connection, lens.source, panel)
    say(f"Calibrated{' a simulated rig' if sim else ''}, with a residual of {residual_mm(rig.glass.marks):.2f} mm.")
    if path:
        save_rig(rig, path)
        say(f"Wrote {path}.")
