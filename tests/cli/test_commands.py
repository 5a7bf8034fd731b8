import json
import shutil

import jsonschema
import numpy as np
import PIL.Image
import pytest
from click.testing import CliRunner

from maeit.case import case_schema, load_case
from maeit.cli import main
from maeit.video import Video


def maeit(*words):
    return CliRunner().invoke(main, [str(word) for word in words], catch_exceptions=False)


def test_extract_prints_the_steps_and_writes_a_case_that_fits_the_schema(first_swipe):
    result, case = maeit("extract", first_swipe), first_swipe.with_name("clip.mp4.json")
    assert (result.exit_code, result.stderr) == (0, "")
    assert "swipe up" in result.stdout.splitlines()[2]
    assert result.stdout.endswith(f"Wrote {case}: 1 step.\n")
    jsonschema.validate(json.loads(case.read_text("utf-8")), case_schema())


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "No such file"), (b"", "empty"), (b"my notes\n", "text file"), ("desk", "shows no device")],
)
def test_bad_input_is_named_and_harms_no_output(tmp_path, film, content, cause):
    video, case = tmp_path / "clip.mp4", tmp_path / "case.json"
    if content == "desk":
        film([(i / 30, np.full((240, 320, 3), (150, 110, 70), np.uint8)) for i in range(20)])
    elif content is not None:
        video.write_bytes(content)
    case.write_text("precious")
    result = maeit("extract", video, "-o", case, "--annotate", tmp_path / "out.mp4", "--force")
    assert (result.exit_code, result.stdout, case.read_text()) == (2, "", "precious")
    assert cause in result.stderr
    assert {path.name for path in tmp_path.iterdir()} <= {"clip.mp4", "case.json"}


def test_a_cut_off_video_gives_the_steps_before_the_cut_and_says_so(sample, sample_case, tmp_path):
    video, out = tmp_path / "cut.mp4", tmp_path / "case.json"
    video.write_bytes(sample.read_bytes()[: sample.stat().st_size // 2])
    result = maeit("extract", video, "-o", out, "--annotate", tmp_path / "out.mp4")
    case = load_case(out)
    assert (result.exit_code, case.partial.reason) == (0, "the file is cut off")
    assert f"partial: it ends at {case.partial.at_s:.2f} s" in result.stderr
    whole = [step.gesture for step in sample_case.steps if step.end_s < case.partial.at_s]
    assert whole
    assert [step.gesture for step in case.steps if not step.needs_review] == whole


def test_an_edited_case_is_overwritten_only_with_force(first_swipe, tmp_path):
    case = tmp_path / "case.json"
    assert [maeit("extract", first_swipe, "-o", case).exit_code for _ in "12"] == [0, 0]
    case.write_text(edited := case.read_text().replace('"up"', '"down"'))
    refused = maeit("extract", first_swipe, "-o", case)
    assert (refused.exit_code, "--force" in refused.stderr, case.read_text()) == (2, True, edited)
    assert maeit("extract", first_swipe, "-o", case, "--force").exit_code == 0
    assert load_case(case).steps[0].direction == "up"


@pytest.mark.parametrize("option", ["-o", "--annotate"])
def test_the_recording_itself_is_never_overwritten(first_swipe, option):
    before = first_swipe.read_bytes()
    result = maeit("extract", first_swipe, option, first_swipe, "--force")
    assert (result.exit_code, "same file" in result.stderr, first_swipe.read_bytes()) == (2, True, before)


def test_the_annotated_video_marks_the_touch_and_replaces_only_its_own_kind(first_swipe, tmp_path):
    out, holiday = tmp_path / "out.mp4", shutil.copy(first_swipe, tmp_path / "holiday.mp4")
    assert [maeit("extract", first_swipe, "--annotate", path).exit_code for path in (out, out, holiday)] == [0, 0, 2]
    assert holiday.read_bytes() == first_swipe.read_bytes()
    with Video(out) as drawn, Video(first_swipe) as plain:
        changes = [abs(a.rgb().astype(int) - b.rgb()).max(2) > 70 for a, b in zip(drawn, plain, strict=True)]
    step = load_case(f"{first_swipe}.json").steps[0]
    x, y = np.round(step.frame_points[0]).astype(int)
    marked = [changes[i][y - 12 : y + 12, x - 12 : x + 12].sum() > 30 for i in (0, round(step.end_s * 30))]
    assert (drawn.damage, marked) == (None, [False, True])


def test_a_name_with_markup_or_terminal_codes_is_printed_as_text(tmp_path):
    result = maeit("extract", tmp_path / "[bold]\x1b[2Jx.mp4", "-o", tmp_path / "case.json")
    assert "[bold]?[2Jx.mp4" in result.stderr


def test_a_name_that_the_terminal_cannot_show_is_no_crash(first_swipe, tmp_path):
    words = ["extract", str(first_swipe), "-o", str(tmp_path / "登录.json")]
    result = CliRunner(charset="cp1252").invoke(main, words, catch_exceptions=False)
    assert (result.exit_code, "??.json: 1 step." in result.stdout) == (0, True)


def test_inspect_goes_on_after_an_unreadable_image(sample_frames, sample_labels, tmp_path):
    photo, blank = tmp_path / "phone.jpg", tmp_path / "blank.png"
    PIL.Image.fromarray(sample_frames[0][1]).save(photo)
    PIL.Image.new("RGB", (64, 64), "grey").save(blank)
    result = maeit("inspect", "--json", tmp_path / "gone.jpg", photo, blank)
    found, nothing = map(json.loads, result.stdout.splitlines())
    assert (result.exit_code, "gone.jpg" in result.stderr) == (2, True)
    assert (found["image"], nothing["screen_corners"]) == (str(photo), None)
    assert np.array(found["screen_corners"]) == pytest.approx(np.array(sample_labels.screen_corners), abs=14)


def test_evaluate_scores_a_folder_and_fails_for_a_recording_that_it_cannot_read(first_swipe, sample_labels, tmp_path):
    labels = sample_labels.model_dump(mode="json") | {"video": first_swipe.name}
    labels["steps"] = labels["steps"][:1]
    (tmp_path / "a.json").write_text(json.dumps(labels))
    assert json.loads(maeit("evaluate", tmp_path, "--json").stdout)["f1"] == 1
    (tmp_path / "b.json").write_text(json.dumps(labels | {"video": "gone.mp4"}))
    result = maeit("evaluate", tmp_path)
    assert (result.exit_code, "gone.mp4" in result.stderr) == (1, True)
    assert ["recall", "0.5"] in [line.split() for line in result.stdout.splitlines()]


def test_missing_weights_are_a_set_up_error(first_swipe, tmp_path, monkeypatch):
    monkeypatch.setenv("MAEIT_WEIGHTS", str(tmp_path))
    result = maeit("extract", first_swipe)
    assert (result.exit_code, "detector.onnx is missing" in result.stderr) == (2, True)


def test_render_writes_labelled_recordings_and_keeps_those_already_there(tmp_path):
    words = ("render", tmp_path, "--seconds", 3, "--size", 200, 160)
    assert maeit(*words, "--count", 1).exit_code == 0
    written = (tmp_path / "00000.mp4").stat().st_mtime_ns
    assert maeit(*words, "--count", 2).exit_code == 0
    assert sorted(path.name for path in tmp_path.iterdir()) == ["00000.json", "00000.mp4", "00001.json", "00001.mp4"]
    assert (tmp_path / "00000.mp4").stat().st_mtime_ns == written
    with Video(tmp_path / "00001.mp4") as video:
        assert list(video.size) == json.loads((tmp_path / "00001.json").read_text())["frame_size"] == [200, 160]
