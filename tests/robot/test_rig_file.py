import json
from functools import reduce
from pathlib import Path

import pytest

from maeit.errors import InputError
from maeit.geometry import project
from maeit.robot import load_rig, open_rig, save_rig

V1 = Path(__file__).with_name("v1.json")


def test_a_version_1_rig_keeps_its_meaning_and_its_layout(tmp_path):
    rig = load_rig(V1)
    assert (rig.machine.kind, rig.axes, rig.camera.source) == ("grbl", "XYZAB", 0)
    assert project(rig.glass.to_mm, (543, 933)) == pytest.approx((-200, -280), abs=0.3)
    assert rig.glass.z_at((-200, -280)) == pytest.approx(-29.975)
    save_rig(rig, tmp_path / "new" / "rig.json")
    assert (tmp_path / "new" / "rig.json").read_text() == V1.read_text()
    assert open_rig(V1).name == "GRBL on /dev/ttyUSB0"


def test_a_rig_saved_by_notepad_is_the_same(tmp_path):
    (tmp_path / "rig.json").write_text(V1.read_text(), "utf-8-sig", newline="\r\n")
    assert load_rig(tmp_path / "rig.json") == load_rig(V1)


@pytest.mark.parametrize(
    ("place", "value", "message"),
    [
        (["glass", "pres_mm"], 0.2, "glass.pres_mm: Extra inputs"),
        (["glass", "press_mm"], "0.5", "glass.press_mm: Input should be a valid number"),
        (["glass", "press_mm"], 4, "glass.press_mm: more than 2"),
        (["glass", "corners_mm", 1, 2], -39.5, "glass.corners_mm: the corners' heights"),
        (["glass", "corners_mm", 1, 0], -267, "glass.corners_mm: the corners must go round"),
        (["glass", "marks", 8, 2], -176.3, r"check marks\[8\]"),
        (["glass", "marks"], [[1, 2, 3, 4]] * 6, "marks must be spread"),
        (["travel_z_mm"], -29, "travel_z_mm: must be at least -26.50"),
        (["park_mm"], [0, 0], "park_mm: must be inside"),
        (["park_mm"], [-200, -280], "park_mm: is over the display"),
        (["work_area_mm"], [-157, -361, -243, -119], "work_area_mm: must be"),
        (["machine", "kind"], "GRBL", "machine.kind: Input should be 'grbl'"),
        (["machine", "kind"], "dobot", "head: a Dobot holds one stylus"),
        (["head", "turn_axis"], "A", "head: spread_axis and turn_axis must differ"),
        (["head", "tips_mm", 0], 9, r"head.tips_mm\[0\]"),
        (["camera", "source"], True, "camera.source: must be a camera's number"),
        (["camera", "display_px"], [[0, 0]] * 4, "camera.display_px: the corners must run clockwise"),
        (["format_version"], 2, "Update maeit"),
        (["steps"], [], "not a maeit rig"),
    ],
)
def test_a_mistake_names_its_field(tmp_path, place, value, message):
    data = json.loads(V1.read_text())
    reduce(lambda part, key: part[key], place[:-1], data)[place[-1]] = value
    (tmp_path / "rig.json").write_text(json.dumps(data))
    with pytest.raises(InputError, match=message):
        load_rig(tmp_path / "rig.json")
