"""Moves the machine by typed steps. A line, unlike a held key, cannot run on after the hand has left it."""

import re

import numpy as np

from maeit.arrays import Array
from maeit.robot.calibration.person import Person, Request, Task
from maeit.robot.machine import Machine, Move

HELP = (
    "Move the machine by typing an axis and a distance in mm, such as x10, y-2.5 or z-0.1. Enter repeats the last "
    "move, and ok ends the step. z1 must raise the stylus. Ctrl-C stops at any time."
)
MOST_ACROSS, MOST_DOWN_MM = 50.0, 5.0
NEAR_GLASS_MM, MOST_DOWN_NEAR_MM = 1.5, 0.5
_DOWN_MM_S, _ACROSS_MM_S = 5.0, 40.0
_ROUNDING = 1e-6


def jog(
    machine: Machine, person: Person, task: Task, index: int = 0, surface_z_mm: float | None = None
) -> tuple[Array, float]:
    """The pose at which they say ok, and the highest Z so far. Near a known surface, steps down must be small."""
    last, top_z_mm = "", machine.pose[2]
    while (line := person.ask(Request(task, f"{machine.describe(machine.pose)} >", index)).strip().upper()) != "OK":
        line, last = line or last, ""
        parts = re.fullmatch(rf"([{machine.axes}])\s*([-+]?(?:\d+[.,]?\d*|[.,]\d+))", line)
        if not parts:
            person.tell(f"Type one of {', '.join(machine.axes.lower())} and a distance, such as x10 or z-0.1; or ok.")
            continue
        axis, by = parts[1], float(parts[2].replace(",", "."))
        down = axis == "Z" and by < 0
        most = MOST_DOWN_MM if down else MOST_ACROSS
        if down and surface_z_mm is not None:
            most = float(np.clip(machine.pose[2] - surface_z_mm - NEAR_GLASS_MM, MOST_DOWN_NEAR_MM, most))
        to = machine.pose + by * (np.array(list(machine.axes)) == axis)
        if abs(by) > most + _ROUNDING:
            person.tell(f"From here, that can be {np.floor(most * 10) / 10:g} at most.")
        elif not machine.reaches(to, to):
            person.tell("That is out of the machine's reach.")
        else:
            machine.run([Move(to, abs(by) / (_DOWN_MM_S if down else _ACROSS_MM_S))])
            last, top_z_mm = line, max(top_z_mm, to[2])
    return machine.pose, top_z_mm
