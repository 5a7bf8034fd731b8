"""What every driver promises, judged by what the device behind it felt."""

from contextlib import contextmanager

import numpy as np
import pytest

from maeit.case import GESTURES
from maeit.drivers import Adb, WebDriver
from maeit.errors import RigError
from maeit.gestures.shape import turn_and_scale
from maeit.replay.driver import Stroke
from maeit.replay.strokes import touch_for
from maeit.robot.sim import feel, simulated_rig
from tests.drivers.fakes import Device, Phone, appium_server
from tests.replay.test_strokes import step, swipe

TWO = [(0.35, 0.55), (0.65, 0.65)]
STEPS = [
    step("tap", [(0.2, 0.8)]),
    step("double_tap", [(0.8, 0.3)]),
    step("long_press", [(0.3, 0.4)]),
    swipe("up", (0.6, 0.8), (0.65, 0.3)),
    swipe("left", (0.8, 0.5), (0.25, 0.5), lasts_s=0.6),
    step("rotate", TWO, angle_deg=70, direction="ccw"),
    step("zoom", TWO, scale=1.8, direction="in"),
]


class Page:
    """The real browser, seen as the fake devices are."""

    size_mm = Device().size_mm

    def __init__(self, browser):
        self.browser = browser

    @property
    def strokes(self):
        return [Stroke(finger, np.array(rows)) for finger, rows in self.browser.run("return strokes")]

    @property
    def down(self):
        return self.browser.run("return down.size")


@pytest.fixture(params=["chromium", "appium-android", "appium-ios", "adb", "grbl", "marlin", "dobot"])
def bench(request):
    """A driver that has not been entered, and its device."""
    kind = request.param
    if kind == "chromium":
        browser = request.getfixturevalue("browser")
        browser.open(request.getfixturevalue("site") + "/glass.html")
        yield WebDriver(browser.url), Page(browser)
    elif kind.startswith("appium"):
        phone = Phone(kind.removeprefix("appium-"))
        with appium_server(phone) as url:
            yield WebDriver(url, {"platformName": phone.platform}), phone
    elif kind == "adb":
        yield Adb(), request.getfixturevalue("android")
    else:
        device = Device()
        yield simulated_rig(device, machine=kind, camera_size=(960, 540)), device


@contextmanager
def feeling(device):
    strokes, earlier = [], len(device.strokes)
    yield strokes
    strokes += device.strokes[earlier:]


def test_it_shows_the_display_upright_and_touches_nothing_unasked(bench):
    driver, device = bench
    with driver as entered:
        assert entered is driver and driver.name
        image = driver.look()
        assert image.dtype == np.uint8 and image.shape[2] == 3
        assert driver.size_mm == pytest.approx(device.size_mm, rel=0.03)
        assert image.shape[1] / image.shape[0] == pytest.approx(0.5, abs=0.02)
        red = image[..., 0].astype(int) - image[..., 2] > 80
        assert np.argwhere(red).mean(0) / red.shape == pytest.approx([0.125, 0.25], abs=0.02)
        began_s = driver.now_s()
        driver.wait(0.02)
        assert driver.now_s() - began_s > 0.015
        with pytest.raises(RigError, match="no menu key"):
            driver.press_key("menu")
    assert not device.strokes and not device.down


def test_every_gesture_arrives_once_and_in_place_or_is_refused_beforehand(bench, request):
    driver, device = bench
    assert {one.gesture for one in STEPS} == set(GESTURES)
    with driver:
        refused = {gesture for gesture in GESTURES if driver.why_not(gesture)}
        assert refused <= ({"zoom", "rotate", "double_tap"} if "dobot" in request.node.name else set())
        driver.look()
        for recorded in (one for one in STEPS if one.gesture not in refused):
            start = np.mean(recorded.points, 0)
            with feeling(device) as strokes:
                driver.touch(touch_for(recorded, start, driver.size_mm, 0.5))
            assert not device.down
            felt = feel(strokes, device.size_mm)
            assert felt and (felt.gesture, felt.direction) == (recorded.gesture, recorded.direction)
            assert np.hypot(*(felt.at - start) * device.size_mm) < 1.2
            ends_mm = np.stack([stroke.path[[0, -1], 1:] for stroke in strokes], 1) * device.size_mm
            if recorded.fingers == 2:
                turn_deg, scale = turn_and_scale(ends_mm)
                assert turn_deg == pytest.approx(-(recorded.angle_deg or 0), abs=2)
                assert scale == pytest.approx(recorded.scale or 1, rel=0.04)
            else:
                assert np.hypot(*ends_mm[-1, 0] - np.multiply(recorded.end_points[0], device.size_mm)) < 1.2


def test_a_flick_lifts_at_speed_and_a_drag_at_rest(bench):
    driver, device = bench
    with driver:
        driver.look()
        for recorded, flicks in ((STEPS[3], True), (STEPS[4], False)):
            with feeling(device) as strokes:
                driver.touch(touch_for(recorded, recorded.points[0], driver.size_mm, 0.5))
            (path,) = (stroke.path for stroke in strokes)
            earlier = [np.interp(path[-1, 0] - 0.1, path[:, 0], axis) for axis in path[:, 1:].T]
            assert (np.hypot(*(path[-1, 1:] - earlier) * device.size_mm) > 0.8) == flicks  # Android's 8 mm/s


def test_an_error_in_the_run_passes_through_and_leaves_no_finger_down(bench):
    driver, device = bench
    with pytest.raises(KeyboardInterrupt), driver:
        driver.look()
        driver.touch(touch_for(STEPS[0], (0.5, 0.5), driver.size_mm, 0.5))
        raise KeyboardInterrupt
    assert len(device.strokes) == 1 and not device.down
