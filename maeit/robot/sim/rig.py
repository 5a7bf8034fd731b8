"""The real robot driver on the simulated bench."""

from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from maeit import boxes
from maeit.arrays import Image
from maeit.camera import FULL_HD
from maeit.geometry import UNIT_SQUARE, bounds, homography, project
from maeit.replay.driver import Touch
from maeit.robot.driver import RobotDriver
from maeit.robot.rig import Connection, Eye, MachineKind, Rig, Surface
from maeit.robot.sim.bench import ACCELERATION, SPEED, Bench
from maeit.robot.sim.camera import SimulatedCamera
from maeit.robot.sim.film import Film
from maeit.robot.sim.glass import Glass

_MARK_ERROR_MM, _HEIGHT_ERROR_MM = 0.15, 0.03  # of a careful person
_MARGIN_MM, _CLEARANCE_MM = 25.0, 10.0


class SimulatedRig(RobotDriver):
    """`bench` holds the truth: its controller can be made to fail and records all motion, and it nudges the device."""

    def __init__(self, bench: Bench, camera: SimulatedCamera, video: Path | None = None, seed: int = 0) -> None:
        super().__init__(_calibrated(bench, camera, seed), bench.machine, camera)
        self.bench, self.camera = bench, camera
        self._film = Film(Path(video), bench, camera) if video else None

    def __exit__(self, *exception: object) -> None:
        super().__exit__(*exception)
        if self._film:
            self._film.close()

    def now_s(self) -> float:
        return self.bench.controller.stage.now_s

    def wait(self, seconds: float) -> None:
        self.bench.controller.pass_time(seconds)
        self.bench.catch_up()

    def look(self) -> Image:
        try:
            return super().look()
        finally:
            if self._film:
                self._film.roll()

    def touch(self, touch: Touch) -> None:
        before = self.bench.felt
        try:
            super().touch(touch)
        finally:
            self.bench.catch_up()
            if self._film:
                self._film.roll(touched=self.bench.felt is not before)


def simulated_rig(
    glass: Glass,
    machine: MachineKind = "grbl",
    styluses: int | None = None,
    *,
    video: Path | None = None,
    camera_size: tuple[int, int] = FULL_HD,
    nudge: tuple[float, float, float] = (2.0, -3.0, 1.5),
    speed: ArrayLike = SPEED,
    acceleration: ArrayLike = ACCELERATION,
    seed: int = 0,
) -> SimulatedRig:
    """A calibrated rig. A gantry has two styluses unless told otherwise.

    After calibration the device is moved by `nudge` (mm right, mm down, degrees), so that it has to be found.
    `speed` and `acceleration` are a gantry's, for X, Y, Z, spread and turn.
    """
    bench = Bench(glass, machine, styluses or (1 if machine == "dobot" else 2), speed, acceleration)
    rig = SimulatedRig(bench, SimulatedCamera(bench, camera_size, seed), video, seed)
    bench.nudge(nudge[:2], nudge[2])
    return rig


def _calibrated(bench: Bench, camera: SimulatedCamera, seed: int) -> Rig:
    dice, display = np.random.default_rng(seed), bench.display_mm
    grid = project(homography(UNIT_SQUARE, display), [(x, y) for x in (0, 0.5, 1) for y in (0, 0.5, 1)])
    marks = np.hstack([project(camera.machine_to_px, grid + dice.normal(0, _MARK_ERROR_MM, grid.shape)), grid])
    corners = np.column_stack([display, bench.glass_z(display) + dice.normal(0, _HEIGHT_ERROR_MM, 4)])
    area = boxes.around([boxes.padded(bounds(display), _MARGIN_MM), np.tile(bench.park_mm, 2)])
    return Rig(
        machine=Connection(kind=bench.kind, port="simulated"),
        head=bench.head,
        camera=Eye(source="simulated", size=camera.size, display_px=project(camera.machine_to_px, display).tolist()),
        work_area_mm=area.tolist(),
        travel_z_mm=corners[:, 2].max() + _CLEARANCE_MM,
        park_mm=bench.park_mm.tolist(),
        glass=Surface(corners_mm=corners.tolist(), marks=marks.tolist()),
    )
