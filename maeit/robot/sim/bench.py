"""The simulated workbench: a machine, and a device that feels what its styluses really do."""

from dataclasses import dataclass
from typing import Final

import numpy as np
from numpy.typing import ArrayLike

from maeit import boxes
from maeit.arrays import Array, Quad, runs
from maeit.geometry import UNIT_SQUARE, heading, homography, project, rectangle, similarity
from maeit.replay.driver import Stroke
from maeit.robot.link import Link
from maeit.robot.machines import MACHINES
from maeit.robot.phone import ONE_FINGER_MM
from maeit.robot.rig import Head, MachineKind
from maeit.robot.sim.controller import Controller
from maeit.robot.sim.dobot import SimulatedDobot
from maeit.robot.sim.glass import Glass
from maeit.robot.sim.grbl import SimulatedGrbl
from maeit.robot.sim.marlin import SimulatedMarlin
from maeit.robot.sim.stage import Stage, poses_at

HEAD: Final = Head(spread=(0, 50), tips_mm=(4, 104), turn_deg=(0, 400), heading_deg=20, turn_sign=-1)
SPEED, ACCELERATION = (250, 250, 60, 150, 540), (2000, 2000, 1000, 2000, 6000)
SCAN_S = 1 / 120
_TILT = (0.002, 0.006)  # it lies on its camera bump
_PARK_GAP_MM = 65.0


@dataclass(frozen=True)
class _Build:
    controller: type[Controller]
    middle: tuple[float, float, float]
    """Of the glass."""
    home: tuple[float, float, float]
    least: tuple[float, float, float]
    most: tuple[float, float, float]


_BUILDS: dict[MachineKind, _Build] = {
    "grbl": _Build(SimulatedGrbl, (-200, -280, -30), (-1, -1, -1), (-400, -560, -60), (0, 0, 0)),
    "marlin": _Build(SimulatedMarlin, (200, 280, 12), (0, 0, 0), (0, 0, 0), (400, 560, 100)),
    "dobot": _Build(SimulatedDobot, (220, 0, -40), (220, 150, 0), (-330, -330, -70), (330, 330, 160)),
}


class Bench:
    """The desk's millimetres run right and down from the display's middle, as the camera sees them."""

    def __init__(
        self,
        glass: Glass,
        kind: MachineKind = "grbl",
        styluses: int = 1,
        speed: ArrayLike = SPEED,
        acceleration: ArrayLike = ACCELERATION,
    ) -> None:
        self.glass, self.kind, self.head = glass, kind, HEAD if styluses == 2 else None
        self.size_mm, build = np.array(glass.size_mm), _BUILDS[kind]
        self._middle = np.array(build.middle, float)
        # The device's long side lies along Y, where an arm has most room. Y runs up the picture.
        turned = similarity(np.pi / 2 * (self.size_mm[0] > self.size_mm[1]), shift=build.middle[:2])
        self.desk_to_machine = turned @ np.diag([1, -1, 1])
        self.park_mm = np.add(self._middle[:2], (0, self.size_mm.max() * 0.65 + _PARK_GAP_MM))
        self.placing = np.eye(3)
        """Where the device lies on the desk."""
        self.dots_mm: list[Array] = []
        """Paper dots on the glass, in the machine's millimetres."""
        self.felt: list[Stroke] = []
        """The last gesture."""

        count = 5 if self.head else 3
        least, most = (HEAD.spread[0], HEAD.turn_deg[0]), (HEAD.spread[1], HEAD.turn_deg[1])
        start = np.array([*self.park_mm, self._middle[2] + 12, 0, 0])[:count]
        speed, acceleration = (np.array(values, float)[:count] for values in (speed, acceleration))
        stage = Stage(start, speed, np.full(3, 500.0) if kind == "dobot" else acceleration)
        stage.speed = np.full(3, 300.0) if kind == "dobot" else speed
        limits = np.array([[*build.least, *least], [*build.most, *most]], float)[:, :count]
        self.controller = build.controller(stage, np.array([*build.home, *least], float)[:count], limits)
        self.link = Link("the simulated rig", self.controller.connect, lambda: stage.now_s)
        self.machine = MACHINES[kind](self.link, self.controller.axes)
        self._caught_up_s = 0.0

    @property
    def display_on_desk(self) -> Quad:
        return project(self.placing, rectangle(*-self.size_mm / 2, *self.size_mm / 2))

    @property
    def display_mm(self) -> Quad:
        return project(self.desk_to_machine, self.display_on_desk)

    def nudge(self, by_mm: ArrayLike, turn_deg: float = 0) -> None:
        self.placing = similarity(np.radians(turn_deg), shift=by_mm) @ self.placing

    def glass_z(self, xy_mm: Array) -> Array:
        return self._middle[2] + (xy_mm - self._middle[:2]) @ _TILT

    def tips_mm(self, poses: Array) -> Array:
        """For each stylus, its X and Y at each pose."""
        if not self.head:
            return poses[None, ..., :2]
        gap = np.interp(poses[..., 3], HEAD.spread, HEAD.tips_mm)
        reach = heading(np.radians(HEAD.heading_deg + HEAD.turn_sign * poses[..., 4])) * gap[..., None] / 2
        return np.stack([poses[..., :2] - reach, poses[..., :2] + reach])

    def catch_up(self) -> None:
        """Lets the device live through the time since the last call."""
        record, since_s = self.controller.stage.record, self._caught_up_s
        if record[-1, 3] < self.glass_z(record[-1, 1:3]):
            return  # a fault has left it in mid-stroke
        now_s = self._caught_up_s = float(record[-1, 0])
        record = np.vstack([np.append(since_s, poses_at(record, since_s)), record[record[:, 0] > since_s]])
        contacts = [(start_s, self._fingers(record, start_s, end_s)) for start_s, end_s in self._contacts(record)]
        contacts = [(start_s, paths) for start_s, paths in contacts if paths]
        if contacts:
            first_s = contacts[0][0]
            self.felt = [Stroke(n, path - (first_s, 0, 0)) for _, paths in contacts for n, path in enumerate(paths)]
            self.glass.wait(first_s - since_s)
            self.glass.receive(self.felt)
            since_s = contacts[-1][1][0][-1, 0]
        if now_s > since_s:
            self.glass.wait(float(now_s - since_s))

    def _contacts(self, record: Array) -> list[tuple[float, float]]:
        times, above = record[:, 0], record[:, 3] - self.glass_z(record[:, 1:3])

        def crossing(row: int) -> float:
            if not 0 < row < len(times):
                return float(times[min(row, len(times) - 1)])
            return float(times[row - 1] + np.diff(times)[row - 1] * above[row - 1] / (above[row - 1] - above[row]))

        return [(crossing(start), crossing(stop)) for start, stop in runs(above < 0)]

    def _fingers(self, record: Array, start_s: float, end_s: float) -> list[Array]:
        times = np.linspace(start_s, end_s, max(2, round((end_s - start_s) / SCAN_S) + 1))
        tips = self.tips_mm(poses_at(record, times))
        if np.linalg.norm(tips[0] - tips[-1], axis=-1).max() <= ONE_FINGER_MM:
            tips = tips.mean(0, keepdims=True)
        paths = project(homography(self.display_mm, UNIT_SQUARE), tips)
        return [np.column_stack([times, path.clip(0, 1)]) for path in paths if boxes.holds((0, 0, 1, 1), path[0])]
