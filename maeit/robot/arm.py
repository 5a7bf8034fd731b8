"""A machine that keeps to a rig's limits."""

from collections.abc import Sequence

import numpy as np

from maeit import boxes
from maeit.arrays import Array
from maeit.errors import RigError
from maeit.robot.machine import Action, Machine, Move
from maeit.robot.rig import Rig, Surface

_ROUNDING = 1e-6


def at_height(pose: Array, z_mm: float) -> Array:
    return np.array([*pose[:2], z_mm, *pose[3:]])


def travel(machine: Machine, to: Array, clear_z_mm: float) -> None:
    """Up, across, down. Each is confirmed before the next is sent, as a controller runs on after a line it refuses."""
    clear_z_mm = max(clear_z_mm, machine.pose[2])
    for pose in (at_height(machine.pose, clear_z_mm), at_height(to, clear_z_mm)):
        if not np.allclose(pose, machine.pose) and not np.allclose(pose, to):
            machine.run([Move(pose)])
    machine.run([Move(to)])  # even if it is there: that shows a fault that came while it stood still


class Arm:
    def __init__(self, machine: Machine, rig: Rig) -> None:
        self._machine, self._rig = machine, rig
        self._parked = np.array([*rig.park_mm, rig.travel_z_mm, *(rig.head.resting if rig.head else ())])
        machine.safe_z_mm = rig.travel_z_mm

    def park(self) -> None:
        """The first move of a run homes the machine."""
        if not self._machine.homed:
            self._machine.home()
        travel(self._machine, self._parked, self._rig.travel_z_mm)

    def perform(self, plan: Sequence[Action], surface: Surface) -> None:
        """Goes to the plan's first pose, runs the rest as one unit, and parks. Nothing moves unless all is allowed."""
        poses = [action.to for action in plan if isinstance(action, Move)]
        for start, end in zip([self._parked, *poses], [*poses, self._parked], strict=True):
            self._check(start, end, surface)
        self.park()
        travel(self._machine, poses[0], self._rig.travel_z_mm)
        self._machine.run([*plan[1:], Move(at_height(poses[-1], self._rig.travel_z_mm))])
        self.park()

    def _check(self, start: Array, end: Array, surface: Surface) -> None:
        """The limits are convex, so a line whose ends keep to them does too."""
        rig = self._rig
        ranges = (rig.head.spread, rig.head.turn_deg) if rig.head else ()
        if not np.isfinite(end).all() or not boxes.holds(rig.work_area_mm, end[:2]):
            trouble = "outside the rig's work_area_mm"
        elif end is not self._parked and end[2] < surface.z_at(end[:2]) - surface.press_mm - _ROUNDING:
            trouble = "below the calibrated depth"
        elif any(not min(r) - _ROUNDING <= at <= max(r) + _ROUNDING for at, r in zip(end[3:], ranges, strict=True)):
            trouble = "beyond the head's range"
        elif not self._machine.reaches(start, end):
            trouble = "out of the machine's reach"
        else:
            return
        raise RigError(f"The touch was not made: the move to {self._machine.describe(end)} is {trouble}.")
