import numpy as np
import PIL.Image
import pytest

from maeit.case import Case, Pictures, encode_picture
from maeit.errors import InputError, RigError
from maeit.robot.sim import CaseGlass, rehearsal
from maeit.robot.sim.case_glass import LINGERS_S
from maeit.video import Video

COLOURS = {"red": (220, 60, 60), "green": (60, 220, 60), "blue": (60, 60, 220), "grey": (150, 150, 150)}


def gesture(name, at, direction=None, **more):
    places = {"points": [at], "frame_points": [at], "end_points": [at]}
    return {"gesture": name, "direction": direction, "start_s": 0, "end_s": 1} | places | more


def case_of(*steps, screens=True, **more):
    pages = {name: np.full((320, 160, 4), (*colour, 255), np.uint8) for name, colour in COLOURS.items()}
    pages["red"][140:180, 60:100] = 0  # the hand never left it
    files = {name: encode_picture(page) for name, page in pages.items()}
    known = [{"id": name, "node": name, "picture": file} for name, (file, _) in files.items()] if screens else None
    source = {"video": "a.mp4", "frame_size": (9, 9), "duration_s": 9}
    case = Case.model_validate({"source": source, "steps": steps, "screens": known} | more)
    return case.with_pictures(Pictures(held=dict(files.values())))


def shown(picture):
    middle = picture[picture.shape[0] // 2, picture.shape[1] // 2].astype(int)
    return min(COLOURS, key=lambda name: np.abs(middle - COLOURS[name]).sum())


@pytest.fixture(scope="module")
def case():
    return case_of(
        gesture("tap", (0.3, 0.6), before="red", after="green", target={"box": (0.2, 0.55, 0.7, 0.65)}),
        {"action": "check", "expect": ["Hello"]},
        gesture("swipe_vertical", (0.5, 0.8), "up", before="green", after="blue"),
        gesture("double_tap", (0.3, 0.6), before="grey", after="red"),
    )


def test_only_the_right_gesture_on_the_right_element_moves_the_device_on(case, touches):
    with rehearsal(case) as robot:
        assert [shown(robot.look()) for _ in range(3)] == ["red"] * 3
        for wrong in touches.press(at=(0.3, 0.5)), touches.press("long_press"), touches.press("double_tap"):
            robot.touch(wrong)
        assert shown(robot.look()) == "red" and len(robot.glass.ignored) == 3
        robot.touch(touches.press(at=(0.65, 0.6)))
        robot.touch(touches.swipe((0.5, 0.8), (0.5, 0.95)))
        assert shown(robot.look()) == "green"
        robot.touch(touches.swipe())
        assert shown(robot.look()) == "blue"
        robot.wait(LINGERS_S)
        assert shown(robot.look()) == "grey"
        robot.touch(touches.press("double_tap"))
        assert shown(robot.look()) == "red" and robot.glass.step_number is None


@pytest.mark.parametrize(
    ("gap_s", "apart", "taken"), [(0.1, 0, True), (0.02, 0, False), (0.35, 0, False), (0.1, 0.3, False)]
)
def test_a_double_tap_must_be_as_quick_and_as_near_as_a_phone_wants(case, touches, gap_s, apart, taken):
    glass = CaseGlass(case, from_step=4)
    taps = ([(t, x, 0.6), (t + 0.06, x, 0.6)] for t, x in ((0, 0.3 - apart / 2), (0.06 + gap_s, 0.3 + apart / 2)))
    glass.receive(touches.of("double_tap", *taps).strokes)
    assert (glass.step_number is None) == taken


@pytest.mark.parametrize(("from_step", "screen"), [(1, "red"), (2, "green"), (3, "green"), (4, "grey")])
def test_it_can_start_at_any_step(case, from_step, screen):
    assert shown(CaseGlass(case, from_step).picture()) == screen


def test_steps_that_are_no_gesture_go_straight_to_the_device(touches):
    robot = rehearsal(
        case_of(
            {"action": "launch", "app": "notes"},
            {"action": "secret", "name": "password", "before": "red", "after": "green"},
            {"action": "key", "key": "Menu"},
            {"action": "button", "button": "Power"},
            gesture("tap", (0.1, 0.9), typing=0, typed="hi"),
            gesture("tap", (0.2, 0.9), typing=0),
            {"action": "secret", "name": "pin", "before": "blue", "after": "grey"},
        )
    )
    assert "menu" in robot.keys and shown(robot.glass.picture()) == "red"
    robot.launch("notes")
    robot.type_text("x")
    robot.press_key("back")
    assert robot.glass.step_number == 3 and shown(robot.glass.picture()) == "green"
    robot.press_key("menu")
    robot.press_button(np.array([5, 5]), 0.2)
    assert robot.glass.step_number == 4
    robot.press_button(np.array(robot.look_at_panel().shape[1::-1]) / 2, 0.2)
    robot.type_text("hi")
    for _ in range(4):
        robot.glass.receive(touches.press().strokes)
    assert shown(robot.glass.picture()) == "grey" and not robot.glass.ignored


def test_each_device_waits_only_for_its_own_steps():
    devices = [
        {"name": name, "screen_corners": [(0, 0)] * 4, "screen_corners_at_s": 0, "aspect": aspect}
        for name, aspect in (("phone", 0.5), ("till", 1.6))
    ]
    case = case_of(gesture("tap", (0.5, 0.5), device="till"), gesture("tap", (0.5, 0.5)), devices=devices)
    till = CaseGlass(case, device="till")
    assert (CaseGlass(case).step_number, till.step_number) == (2, 1)
    assert np.divide(*till.size_mm) == pytest.approx(1.6)


def test_a_case_without_screens_gets_a_page_for_each_step(touches):
    with rehearsal(case_of(gesture("tap", (0.3, 0.6), target={"text": "Log in"}), screens=False)) as robot:
        first = robot.look()
        robot.touch(touches.press())
        assert robot.glass.step_number is None and np.abs(robot.look() - first.astype(int)).mean() > 3


def marked(picture):
    return (np.abs(np.asarray(picture, int) - (255, 40, 140)).sum(-1) < 60).sum()


def test_a_picture_of_the_run_has_a_marked_tile_for_each_touch(rig, touches, tmp_path):
    with rig(video=tmp_path / "run.png") as robot:
        robot.touch(touches.press())
        robot.touch(touches.swipe())
    assert [marked(tile) > 20 for tile in np.hsplit(np.array(PIL.Image.open(tmp_path / "run.png")), 3)] == [1, 1, 0]


def test_the_video_is_kept_when_the_rig_fails(rig, touches, tmp_path):
    with pytest.raises(RigError), rig(video=tmp_path / "run.mp4") as robot:
        robot.look()
        robot.touch(touches.swipe())
        robot.bench.controller.fail("alarm")
        robot.touch(touches.press())
    with Video(tmp_path / "run.mp4") as video:
        marks = [marked(frame.rgb()) for frame in video]
    assert marks[0] == 0 and max(marks) > 100 and len(marks) > 15


@pytest.mark.parametrize("name", ["run.avi", "missing/run.mp4"])
def test_a_video_that_cannot_be_written_is_refused_at_once(case, tmp_path, name):
    with pytest.raises(InputError, match="Cannot write"):
        rehearsal(case, video=tmp_path / name)
