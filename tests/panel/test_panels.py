import json

import cv2
import numpy as np
import pytest
from click.testing import CliRunner

from maeit import boxes
from maeit.case import ButtonStep
from maeit.cli import main
from maeit.geometry import homography, project, rectangle, size_of, warp
from maeit.panel.beside import press_point
from maeit.panel.names import plain
from maeit.panel.reading import read_panel
from maeit.photo import read_photo, write_photo
from maeit.replay.buttons import press_button, where_to_press
from maeit.replay.results import Mismatch
from maeit.robot.driver import RobotDriver
from maeit.robot.rig import Surface
from maeit.robot.sim import simulated_rig
from maeit.robot.sim.pages import button_panel

LABELS = ["1", "11", "-1", "B2", "2.5", "START", "VOL -", "DELAY START"]


@pytest.mark.parametrize("zoom", [0.5, 4])
def test_buttons_are_found_and_read_in_a_photo_of_any_size(zoom):
    picture, truth = button_panel(LABELS)
    found = read_panel(cv2.resize(picture, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA))
    assert [plain(button.text) for button in found] == [*map(plain, LABELS)]
    assert (boxes.iou([button.box for button in found], truth * zoom) > 0.6).all()


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_a_turned_camera_does_not_take_6_for_9(turns):
    picture, keys = button_panel([*"234569"])
    six = np.zeros(picture.shape[:2], bool)
    boxes.crop(six, keys[4])[:] = True
    x, y = where_to_press("6", read_panel(np.ascontiguousarray(np.rot90(picture, turns)))).astype(int)
    assert np.rot90(six, turns)[y, x]


@pytest.mark.parametrize("shape", [(1, 1), (3, 900), (300, 400)])
def test_a_bare_picture_has_no_buttons(shape):
    assert read_panel(np.full((*shape, 3), 150, np.uint8)) == []


def test_inspect_prints_and_draws_a_panel_and_goes_on_after_a_bad_file(tmp_path):
    photo = tmp_path / "lift.png"
    write_photo(photo, button_panel(["G", "2", "3"])[0])
    options = ["inspect", "--panel", "--json", "--draw", str(tmp_path)]
    result = CliRunner().invoke(main, [*options, str(tmp_path / "absent.png"), str(photo)])
    answer = json.loads(result.stdout)
    assert result.exit_code == 2 and answer["screen_corners"] is None
    assert [(e["kind"], e["text"], e["parent"]) for e in answer["elements"]] == [("button", t, None) for t in "G23"]
    assert read_photo(tmp_path / "lift.png.tree.png").any()
    assert '0 button "G" [' in CliRunner().invoke(main, ["inspect", "--panel", str(photo)]).stdout


class Dark:
    size_mm = (120.0, 70.0)

    def picture(self):
        return np.zeros((70, 120, 3), np.uint8)

    def wait(self, seconds):
        pass


@pytest.fixture
def bench():
    """A robot whose camera sees a keypad beside the display, where its styluses went down, and the keys in mm."""
    simulated = simulated_rig(Dark(), nudge=(0, 0, 0), camera_size=(1280, 960))
    picture, keys = button_panel(["1", "11", "Start"])
    camera, to_machine = simulated.camera, simulated.bench.desk_to_machine
    width, height = size_of(picture)
    outline = project(to_machine, rectangle(-30, 41, 30, 41 + 60 * height / width))
    to_mm = homography(rectangle(0, 0, width, height), outline)
    bare, view = camera.picture, camera.machine_to_px @ to_mm
    covered = warp(np.ones((height, width), np.uint8), view, camera.size)
    camera.picture = lambda: cv2.copyTo(warp(picture, view, camera.size), covered, bare())
    places = np.vstack([outline, (outline[:2] + outline[:1:-1]) / 2])
    marks = np.hstack([project(camera.machine_to_px, places), places])
    panel = Surface(corners_mm=[(*corner, -26) for corner in outline], press_mm=1.5, marks=marks.tolist())
    with RobotDriver(simulated.rig.model_copy(update={"panel": panel}), simulated.machine, camera) as robot:
        stage = simulated.bench.controller.stage
        yield robot, lambda: stage.record[stage.record[:, 3] < -27.4], project(to_mm, boxes.centre(keys))


def test_the_robot_presses_the_named_button_once_and_no_absent_one(bench):
    robot, pressed, keys_mm = bench
    with pytest.raises(Mismatch, match=r'no button is labelled "111".*"11"'):
        press_button(ButtonStep(action="button", button="111"), robot)
    assert not len(pressed())
    press_button(ButtonStep(action="button", button="11", press_s=2), robot)
    assert np.abs(pressed()[:, 1:3] - keys_mm[1]).max() < 1 and 2 <= np.ptp(pressed()[:, 0]) < 2.5


def test_a_case_with_button_steps_is_rehearsed(tmp_path):
    source = {"video": "none.mp4", "frame_size": [640, 360], "duration_s": 1}
    steps = [{"action": "button", "button": label} for label in ("power", "3", "-", "#", "A/C", "Door open")]
    (tmp_path / "case.json").write_text(json.dumps({"format_version": 1, "source": source, "steps": steps}))
    result = CliRunner().invoke(main, ["replay", str(tmp_path / "case.json"), "--robot", "sim"])
    assert result.exit_code == 0, result.output


def test_a_plate_and_its_button_in_one_box_are_pressed_at_the_button():
    picture = np.full((100, 180, 3), 170, np.uint8)
    cv2.rectangle(picture, (15, 15), (165, 85), (30, 30, 30), -1)
    cv2.putText(picture, "4", (35, 68), cv2.FONT_HERSHEY_SIMPLEX, 1.7, (255, 255, 255), 4, cv2.LINE_AA)
    cv2.circle(picture, (128, 50), 28, (220, 220, 220), -1, cv2.LINE_AA)
    assert np.linalg.norm(press_point(picture, np.array([12.0, 12, 168, 88])) - (128, 50)) < 10


def test_a_blank_button_is_named_by_the_word_printed_under_it():
    picture, keys = button_panel(["", "", ""])
    picture = np.pad(picture, ((0, 20), (0, 0), (0, 0)), "edge")
    for word, (x, _, _, y) in zip(["Spin", "Rinse", "Start"], keys.astype(int).tolist(), strict=True):
        cv2.putText(picture, word, (x + 10, y + 32), cv2.FONT_HERSHEY_SIMPLEX, 0.9, (20, 20, 20), 2, cv2.LINE_AA)
    assert boxes.holds(keys[1], where_to_press("rinse", read_panel(picture)))
