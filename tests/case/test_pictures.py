import json
import shutil

import numpy as np
import pytest

from maeit import InputError, load_case, save_case
from maeit.case import Case, Pictures, Screen, Source, encode_picture


def pictured(grey):
    name, data = encode_picture(np.full((8, 8, 4), grey, np.uint8))
    source = Source(video="a.mp4", frame_size=(8, 8), duration_s=1)
    case = Case(source=source, steps=[], screens=[Screen(id="s1", node="Home", picture=name)])
    return case.with_pictures(Pictures(held={name: data}))


def grey_of(path):
    case = load_case(path)
    return case.pictures.rgba(case.screens[0].picture)[0, 0, 3]


def test_pictures_follow_a_case_that_is_saved_elsewhere(tmp_path):
    save_case(pictured(200), tmp_path / "a.json")
    (tmp_path / "other").mkdir()
    save_case(load_case(tmp_path / "a.json"), tmp_path / "other" / "b.json")
    shutil.rmtree(tmp_path / "a.pictures")
    assert grey_of(tmp_path / "other" / "b.json") == 200


def test_replacing_a_case_deletes_its_old_pictures_and_nothing_else(tmp_path):
    save_case(pictured(200), tmp_path / "a.json")
    (tmp_path / "a.pictures" / "mine.png").write_text("kept")
    save_case(pictured(100), tmp_path / "a.json")
    assert {path.name for path in (tmp_path / "a.pictures").iterdir()} == {"mine.png", *pictured(100).picture_names}


def test_a_copy_of_a_case_keeps_its_pictures_when_the_original_is_replaced(tmp_path):
    save_case(pictured(200), tmp_path / "a.json")
    shutil.copy(tmp_path / "a.json", tmp_path / "login.json")
    save_case(pictured(100), tmp_path / "a.json")
    assert (grey_of(tmp_path / "login.json"), grey_of(tmp_path / "a.json")) == (200, 100)


@pytest.mark.parametrize("name", ["bad\udcffbyte.json", "long" * 62 + ".json"])
def test_any_file_name_gets_its_folder(tmp_path, name):
    save_case(pictured(200), tmp_path / name)
    assert grey_of(tmp_path / name) == 200


@pytest.mark.parametrize(
    ("field", "value"), [("pictures_folder", ".."), ("pictures_folder", "../x"), ("picture", "../x.png")]
)
def test_a_case_cannot_point_outside_its_folder(tmp_path, field, value):
    save_case(pictured(200), path := tmp_path / "a.json")
    data = json.loads(path.read_text())
    (data if field in data else data["screens"][0])[field] = value
    path.write_text(json.dumps(data))
    with pytest.raises(InputError, match=field):
        load_case(path)
