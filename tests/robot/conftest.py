from pathlib import Path

import numpy as np
import pytest

import maeit
from maeit.geometry import heading
from maeit.photo import read_photo
from maeit.replay.driver import Stroke, Touch
from maeit.robot.sim import simulated_rig

SCREENS = Path(maeit.__file__).parent / "studio" / "screens"


class Phone:
    """Shows one page, and remembers what touched it."""

    def __init__(self, page=2):
        self.page = read_photo(SCREENS / f"{page:04}.webp")
        self.size_mm = tuple(np.array(self.page.shape[1::-1]) * 160 / np.hypot(*self.page.shape[:2]))
        self.gestures, self.lived_s = [], 0.0

    def picture(self):
        return self.page

    def receive(self, strokes):
        self.gestures.append(strokes)
        self.lived_s += strokes[-1].path[-1, 0]

    def wait(self, seconds):
        self.lived_s += seconds


class Touches:
    @staticmethod
    def of(gesture, *paths, fingers=(0, 0)):
        return Touch(gesture, tuple(Stroke(f, np.array(path, float)) for f, path in zip(fingers, paths, strict=False)))

    def press(self, gesture="tap", at=(0.3, 0.6)):
        seconds, downs = 1.0 if gesture == "long_press" else 0.06, (0, 0.18) if gesture == "double_tap" else (0,)
        return self.of(gesture, *([(down, *at), (down + seconds, *at)] for down in downs))

    def swipe(self, start=(0.5, 0.8), end=(0.5, 0.3), seconds=0.3):
        gesture = "swipe_vertical" if abs(end[1] - start[1]) > abs(end[0] - start[0]) else "swipe_horizontal"
        return self.of(gesture, [(0, *start), (seconds, *end)])

    def pinch(self, size_mm, gaps_mm=(20, 50), angles_deg=(30, 30), centre=(0.5, 0.5)):
        reach = heading(np.radians(np.linspace(*angles_deg, 31))) * np.linspace(*gaps_mm, 31)[:, None] / 2 / size_mm
        paths = (np.column_stack([np.linspace(0, 0.8, 31), np.add(centre, side * reach)]) for side in (-1, 1))
        return self.of("zoom" if gaps_mm[0] != gaps_mm[1] else "rotate", *paths, fingers=(0, 1))


@pytest.fixture(scope="session")
def touches():
    return Touches()


@pytest.fixture(scope="session")
def rig():
    """Makes a simulated rig, with a small camera for speed. Its device is `bench.glass`."""

    def make(machine="grbl", page=2, **options):
        return simulated_rig(Phone(page), machine, **{"camera_size": (640, 360), "nudge": (0, 0, 0)} | options)

    return make


@pytest.fixture(scope="session")
def keeps_limits():
    def check(robot, since_s):
        """By what the motors really did, from a time when the arm was parked."""
        record, limits = robot.bench.controller.stage.record, robot.rig
        poses = record[record[:, 0] >= since_s, 1:]
        xy, above = poses[:, :2], poses[:, 2] - limits.glass.z_at(poses[:, :2])
        assert (xy >= np.subtract(limits.work_area_mm[:2], 0.01)).all()
        assert (xy <= np.add(limits.work_area_mm[2:], 0.01)).all()
        assert above.min() >= -limits.glass.press_mm - 0.01
        across = np.append(False, np.linalg.norm(np.diff(xy, axis=0), axis=1) > 1e-6)
        travelling = across & (above > limits.glass.hover_mm + 0.01)
        assert (poses[travelling, 2] >= limits.travel_z_mm - 0.01).all()

    return check
