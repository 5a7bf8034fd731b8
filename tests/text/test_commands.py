import json

import numpy as np
import PIL.Image
import pytest
from click.testing import CliRunner

from maeit.cli import main
from maeit.errors import RigError
from maeit.geometry import diagonal
from maeit.text.inspection import check_photo


def maeit(*words):
    return CliRunner().invoke(main, [str(word) for word in words], catch_exceptions=False)


@pytest.fixture(autouse=True)
def display(tmp_path, monkeypatch, write):
    monkeypatch.chdir(tmp_path)
    PIL.Image.fromarray(write("Driver 22.5", "Rear 19.0", margin=20)).save("display.png")


@pytest.fixture
def camera(monkeypatch):
    """Shows these pictures in turn, and is then unplugged."""
    pictures = []

    class Camera:
        def __init__(self, source):
            assert source == "0"

        def __enter__(self):
            return self

        def __exit__(self, *exception):
            pass

        def picture(self):
            if not pictures:
                raise RigError("Camera 0 gives no picture.")
            return pictures.pop(0)

    monkeypatch.setattr("maeit.camera.Camera", Camera)
    return pictures


def test_read_names_an_unreadable_image_and_still_reads_the_others(tmp_path):
    (tmp_path / "notes.png").write_text("no picture")
    result = maeit("read", "--json", "notes.png", "display.png")
    answer = json.loads(result.stdout)
    assert (result.exit_code, answer["image"]) == (2, "display.png")
    assert "notes.png: it is not an image" in result.stderr
    assert [line["text"] for line in answer["lines"]] == ["Driver 22.5", "Rear 19.0"]
    assert answer["lines"][0]["quad"][0] == pytest.approx([18, 16], abs=8)


def test_read_takes_a_crop_as_one_line(write):
    PIL.Image.fromarray(np.rot90(write("Heating"))).save("word.png")
    assert maeit("read", "--crop", "word.png").stdout == "Heating\n"


def test_check_passes_with_0_and_draws_what_it_saw():
    result = maeit("check", "display.png", "--expect", "22.4", "--tolerance", "0.1", "--absent", "Error")
    assert result.exit_code == 0
    assert result.stdout == 'PASS  "22.5" is shown\nPASS  "Error" is absent\nWrote maeit-check.png.\n'
    assert (np.array(PIL.Image.open("maeit-check.png")) == (0, 150, 60)).all(-1).sum() > 1000


@pytest.mark.parametrize("limit", [("--beside", "Rear"), ("--region", "0,0.5,1,1")])
def test_check_fails_with_1_when_the_value_is_elsewhere(limit, tmp_path):
    result = maeit("check", "display.png", "--expect", "22.5", *limit, "--screenshot", "--json", "--no-picture")
    answer = json.loads(result.stdout)
    assert (result.exit_code, answer["passed"], answer["texts"]) == (1, False, ["Driver 22.5", "Rear 19.0"])
    assert [path.name for path in tmp_path.iterdir()] == ["display.png"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("missing.png --absent On", "No such file"),
        ("100 --absent On", "no camera 100"),
        ("display.png", "--expect or --absent"),
        ("display.png --expect ...", "no letter"),
        ("display.png --expect On --beside=", "no letter"),
        ("display.png --absent 오류", "does not know the character"),
        ("display.png --expect On --tolerance 1", "no plain number"),
        ("display.png --expect 1 --tolerance nan", "0 or more"),
        ("display.png --expect On --region 0,0,200,100", "from 0 to 1"),
        ("display.png --expect On --within 5", "needs a camera"),
        ("display.png --expect On --picture display.png", "the image being checked"),
        ("display.png --expect On --picture seen.txt", "must end in"),
        ("display.png --expect On --picture nowhere/seen.png", "does not exist"),
    ],
)
def test_bad_input_is_neither_a_pass_nor_a_failure(words, cause):
    result = maeit("check", *words.split())
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr


@pytest.mark.parametrize(
    ("shown", "within", "code", "unused"), [("1 2 3", 600, 0, 1), ("1 2", 0, 1, 1), ("1", 600, 2, 0)]
)
def test_a_camera_is_watched_until_it_passes_the_time_is_up_or_it_fails(camera, write, shown, within, code, unused):
    camera += [write(f"Current floor {floor}", margin=20) for floor in shown.split()]
    result = maeit("check", "0", "--expect", "floor 2", "--within", within, "--screenshot")
    assert (result.exit_code, len(camera)) == (code, unused)


def test_text_beside_the_display_is_not_read(sample_frames, sample_labels, write):
    photo = np.pad(sample_frames[0][1], ((0, 0), (300, 0), (0, 0)), "edge")
    note = write("Sticker 4711", margin=12)
    photo[200 : 200 + note.shape[0], 20 : 20 + note.shape[1]] = note
    result = check_photo(photo, ["Sticker 4711"])
    truth = np.add(sample_labels.screen_corners, (300, 0))
    assert np.abs(result.corners - truth).max() < 0.05 * diagonal(truth)
    assert result.lines
    assert not result.passed
    assert check_photo(photo, ["Sticker 4711"], screenshot=True).passed
