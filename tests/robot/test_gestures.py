import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from maeit.errors import RigError
from maeit.geometry import as_complex, project
from maeit.robot import RobotDriver
from maeit.robot.rig import Surface
from maeit.robot.sim import feel

MACHINES = ["grbl", "marlin", "dobot"]
shares = st.floats(0.05, 0.95)


@pytest.fixture(scope="module", params=MACHINES)
def robot(request, rig):
    with rig(request.param) as robot:
        robot.look()
        yield robot


@pytest.fixture(scope="module", params=MACHINES[:2])
def head(request, rig):
    with rig(request.param) as robot:
        robot.look()
        yield robot


def made(robot, touch):
    """The strokes in mm, and what a phone takes them for."""
    phone = robot.bench.glass
    phone.gestures.clear()
    robot.touch(touch)
    (strokes,) = phone.gestures
    return [stroke.path * (1, *phone.size_mm) for stroke in strokes], feel(strokes, phone.size_mm)


def miss_mm(robot, place_mm, share):
    return np.linalg.norm(place_mm - np.multiply(share, robot.bench.size_mm))


@pytest.mark.parametrize("gesture", ["tap", "double_tap", "long_press"])
def test_a_press_lands_on_its_point_and_is_taken_for_what_it_is(robot, touches, keeps_limits, gesture):
    since_s = robot.now_s()
    paths, felt = made(robot, touches.press(gesture, (0.9, 0.1)))
    assert felt.gesture == gesture and miss_mm(robot, paths[0][0, 1:], (0.9, 0.1)) < 0.5
    assert paths[0][-1, 0] > 1 if gesture == "long_press" else 0.05 <= paths[0][-1, 0] <= 0.1
    assert robot.bench.controller.stage.pose[:2] == pytest.approx(robot.rig.park_mm, abs=0.01)
    keeps_limits(robot, since_s)


@given(st.lists(st.tuples(shares, st.floats(-0.2, 1.2)), min_size=1, max_size=25), shares, shares)
def test_any_path_stays_on_the_display_in_one_stroke(robot, touches, keeps_limits, places, x, y):
    since_s = robot.now_s()
    path = [(index / 20, *place) for index, place in enumerate([(x, y), *places])]
    (stroke,), _ = made(robot, touches.of("swipe_vertical", path))
    assert miss_mm(robot, stroke[0, 1:], (x, y)) < 0.5
    assert miss_mm(robot, stroke[-1, 1:], np.clip(places[-1], 0, 1)) < 2.5
    keeps_limits(robot, since_s)


def test_a_flick_leaves_the_glass_at_speed(robot, touches):
    (path,), felt = made(robot, touches.swipe())
    seconds, *moved = path[-1] - path[-2]
    assert felt.direction == "up" and np.hypot(*moved) / seconds > 65
    assert miss_mm(robot, path[-1, 1:], (0.5, 0.3)) < 1


def test_a_drag_keeps_its_hold_and_its_last_rest(robot, touches):
    drag = [(0, 0.2, 0.5), (1, 0.2, 0.5), (1.5, 0.8, 0.5), (1.7, 0.8, 0.5)]
    (path,), felt = made(robot, touches.of("swipe_horizontal", drag))
    assert felt.direction == "right" and miss_mm(robot, path[-1, 1:], (0.8, 0.5)) < 0.5
    assert np.ptp(path[path[:, 0] < 1, 1]) < 0.01 and np.ptp(path[path[:, 0] > path[-1, 0] - 0.2, 1]) < 0.01


def test_a_short_pause_before_a_swipe_does_not_grow_into_a_long_press(robot, touches):
    (path,), _ = made(robot, touches.of("swipe_vertical", [(0, 0.5, 0.8), (0.35, 0.5, 0.8), (0.7, 0.5, 0.4)]))
    assert np.ptp(path[path[:, 0] < 0.3, 2]) > 3


@given(st.floats(-180, 180), st.floats(20, 170), st.sampled_from(["cw", "ccw"]))
def test_the_head_turns_by_the_angle_from_any_start(head, touches, start, angle, direction):
    turn = angle if direction == "cw" else -angle
    (a, b), felt = made(head, touches.pinch(head.bench.size_mm, (40, 40), (start, start + turn)))
    line = as_complex(b[:, 1:] - a[:, 1:])
    assert (felt.gesture, felt.direction) == ("rotate", direction)
    assert np.degrees(np.diff(np.unwrap(np.angle(line))).sum()) == pytest.approx(turn, abs=1)
    assert np.abs(line) == pytest.approx(40, abs=0.5) and np.sin(np.angle(line[0]) - np.radians(start)) ** 2 < 1e-3
    assert a[-1, 0] < 1.3


@pytest.mark.parametrize(("gaps", "direction"), [((20, 50), "in"), ((60, 15), "out"), ((5, 15), "in")])
def test_a_zoom_keeps_its_centre_and_scale_even_if_the_fingers_start_too_near(head, touches, gaps, direction):
    (a, b), felt = made(head, touches.pinch(head.bench.size_mm, gaps, centre=(0.45, 0.3)))
    first, last = np.linalg.norm(b - a, axis=1)[[0, -1]]
    assert felt.direction == direction and last / first == pytest.approx(gaps[1] / gaps[0], rel=0.02)
    assert felt.at == pytest.approx((0.45, 0.3), abs=0.01) and min(first, last) > 11.5


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"gaps_mm": (4, 60)}, "can zoom by 8.7 at most"),
        ({"gaps_mm": (40, 40), "angles_deg": (0, 500)}, "cannot turn by 500"),
        ({"gaps_mm": (3, 12), "angles_deg": (0, 0), "centre": (0.1, 0.5)}, "not both be on the display"),
    ],
)
def test_a_pinch_that_the_head_cannot_make_is_refused_before_any_move(head, touches, options, cause):
    sent = len(head.bench.controller.heard)
    with pytest.raises(RigError, match=cause):
        head.touch(touches.pinch(head.bench.size_mm, **options))
    assert len(head.bench.controller.heard) == sent


@pytest.mark.parametrize("machine", MACHINES)
def test_one_stylus_taps_but_cannot_zoom_or_rotate(rig, touches, machine):
    with rig(machine, styluses=1) as robot:
        assert "one stylus" in robot.why_not("zoom") and "one stylus" in robot.why_not("rotate")
        assert made(robot, touches.press())[1].gesture == "tap"


@pytest.mark.parametrize("machine", MACHINES[:2])
@pytest.mark.parametrize(
    ("speed", "acceleration", "refused"),
    [
        (20, 250, []),
        (5, 100, ["double_tap"]),  # a 3D printer
        (500 / 60, 10, ["tap", "double_tap", "swipe_vertical"]),  # GRBL as it comes
    ],
)
def test_a_slow_z_axis_refuses_just_what_a_phone_would_misread(rig, touches, machine, speed, acceleration, refused):
    with rig(machine, styluses=1, speed=(100, 100, speed), acceleration=(500, 500, acceleration)) as robot:
        for touch in [*map(touches.press, ("tap", "double_tap", "long_press")), touches.swipe()]:
            if touch.gesture in refused:
                with pytest.raises(RigError, match="too slow"):
                    robot.touch(touch)
            else:
                assert made(robot, touch)[1].gesture == touch.gesture


@pytest.mark.parametrize("machine", MACHINES)
def test_a_swipe_that_would_end_outside_the_work_area_is_not_begun(rig, touches, machine):
    simulated = rig(machine)
    x0, _, x1, y1 = simulated.rig.work_area_mm
    half = simulated.rig.model_copy(update={"work_area_mm": (x0, simulated.bench.display_mm[:, 1].mean(), x1, y1)})
    with RobotDriver(half, simulated.machine, simulated.camera) as robot:
        robot.look()
        sent = len(simulated.bench.controller.heard)
        with pytest.raises(RigError, match="outside the rig's work_area_mm"):
            robot.touch(touches.swipe((0.5, 0.2), (0.5, 0.9)))
        assert len(simulated.bench.controller.heard) == sent
        robot.touch(touches.press(at=(0.5, 0.2)))


@pytest.mark.parametrize("at", [(1.5, 0.5), (np.nan, 0.5)])
def test_a_touch_off_the_display_is_refused(robot, touches, at):
    with pytest.raises(RigError, match="off the display"):
        robot.touch(touches.press(at=at))


def test_a_button_is_pressed_at_the_height_of_its_panel_and_nowhere_else(rig):
    simulated = rig()
    glass, stage = simulated.rig.glass, simulated.bench.controller.stage
    x, y = glass.outline_mm[:, 0].max() + 6, glass.outline_mm[:, 1].mean()
    places = np.array([(x + across, y + along) for across in (0, 15) for along in (-30, 0, 30)])
    marks = np.hstack([project(simulated.camera.machine_to_px, places), places])
    panel = Surface(corners_mm=[(*places[i], -26) for i in (2, 5, 3, 0)], press_mm=1.5, marks=marks.tolist())
    assert not simulated.can_press_buttons
    with RobotDriver(simulated.rig.model_copy(update={"panel": panel}), simulated.machine, simulated.camera) as robot:
        assert robot.can_press_buttons and robot.look_at_panel().shape == (640, 360, 3)
        robot.press_button(marks[1, :2], 0.5)
        down = stage.record[stage.record[:, 3] < -27.499]
        assert np.allclose(down[:, 1:4], (*places[1], -27.5), atol=0.01) and np.ptp(down[:, 0]) >= 0.5
        with pytest.raises(RigError, match="outside the calibrated panel"):
            robot.press_button(np.array([180, 320]), 0.5)


def test_the_device_lives_through_the_same_time_as_the_rig(rig, touches):
    with rig() as robot:
        robot.touch(touches.press("double_tap"))
        robot.wait(100)
        assert robot.bench.glass.lived_s == pytest.approx(robot.now_s()) and robot.now_s() > 100
