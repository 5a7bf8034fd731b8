import cv2
import numpy as np
import pytest

from maeit.errors import RigError
from maeit.geometry import project, sides, size_of
from maeit.robot import CameraDriver, RobotDriver
from maeit.robot.sight import Sight

PORTRAIT, LANDSCAPE, BLACK_STATUS_BAR, BLACK_PAGE = 2, 7, 8, 9
OLED = 8
CAMERA = {"camera_size": (1280, 720)}


def unlike(seen, page):
    small = (cv2.resize(image, (60, 60), interpolation=cv2.INTER_AREA) for image in (seen, page))
    return 1 - np.corrcoef(*(image.ravel() for image in small))[0, 1]


def error_mm(robot, corners):
    truth = project(robot.camera.machine_to_px, robot.bench.display_mm)
    return np.linalg.norm(corners - truth, axis=1).max() * robot.bench.size_mm[0] / sides(truth)[0]


@pytest.mark.parametrize("page", [PORTRAIT, LANDSCAPE])
def test_a_camera_alone_finds_the_display_upright_and_exactly(rig, page):
    robot = rig(page=page, nudge=(3, 2, -4), **CAMERA)
    assert error_mm(robot, Sight().find(robot.camera.picture())) < 0.1
    with CameraDriver(robot.camera) as watcher:
        assert unlike(watcher.look(), robot.bench.glass.page) < 0.01 and "only look" in watcher.why_not("tap")


def test_two_looks_at_a_still_screen_differ_only_by_noise(rig):
    with rig(nudge=(2, -3, 2), **CAMERA) as robot:
        first, second = robot.look(), robot.look()
        assert first.shape == second.shape and cv2.absdiff(first, second).max() < 16
        assert robot.size_mm == pytest.approx(robot.bench.size_mm, abs=0.5)


@pytest.mark.parametrize("turn_deg", [3, 180])
def test_a_nudged_phone_is_followed_and_up_stays_where_it_was(rig, touches, turn_deg):
    with rig(**CAMERA) as robot:
        size = size_of(robot.look())
        robot.bench.nudge((4, -3), turn_deg)
        assert size_of(robot.look()) == size
        robot.touch(touches.press(at=(0.1, 0.2)))
        assert robot.bench.felt[0].path[0, 1:] == pytest.approx((0.1, 0.2) if turn_deg < 90 else (0.9, 0.8), abs=0.006)


def test_a_black_screen_keeps_its_corners_though_the_exposure_changes(rig):
    robot = rig(**CAMERA)
    robot.camera.black, sight = OLED, Sight()
    corners = sight.find(robot.camera.picture())
    robot.bench.glass.page = robot.bench.glass.page * 0
    assert (sight.find(cv2.convertScaleAbs(robot.camera.picture(), alpha=1.5)) == corners).all()


@pytest.mark.parametrize("page", [BLACK_STATUS_BAR, BLACK_PAGE])
def test_edges_that_an_oled_hides_come_from_the_calibrated_size(rig, page):
    robot = rig(page=page, nudge=(2, -3, 1.5), camera_size=(1920, 1080))
    robot.camera.black = OLED
    to_mm = np.linalg.inv(robot.camera.machine_to_px)
    sight = Sight(project(robot.camera.machine_to_px, robot.rig.glass.outline_mm), to_mm)
    corners = sight.find(robot.camera.picture())
    assert error_mm(robot, corners) < 0.3 and (sight.find(robot.camera.picture()) == corners).all()


def test_a_device_that_is_taken_away_is_an_error(rig):
    with rig() as robot:
        robot.look()
        robot.bench.nudge((0, 400))
        with pytest.raises(RigError, match="sees no display"):
            robot.look()


def test_a_device_of_another_size_is_refused_as_its_glass_may_be_higher(rig):
    with rig(**CAMERA) as robot:
        robot.bench.size_mm = robot.bench.size_mm * 0.8
        with pytest.raises(RigError, match=r"measures 63 x 11. mm"):
            robot.look()


def test_a_camera_with_other_pixels_is_refused(rig):
    robot = rig()
    with (
        RobotDriver(robot.rig, robot.machine, rig(**CAMERA).camera) as other,
        pytest.raises(RigError, match="360 x 640"),
    ):
        other.look()
