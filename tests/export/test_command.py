import ast

import pytest
import yaml

from tests.export.cases import AWKWARD, action, export, exported, tap, write_case

FORMATS = ["appium", "maestro", "airtest"]


@pytest.mark.parametrize("to", FORMATS)
def test_what_needs_review_is_said_and_written_down(tmp_path, to):
    steps = [tap(), tap(needs_review=True, review_reason=f"may be\nraise {AWKWARD}")]
    script, said = exported(tmp_path, to, steps, doubts=[{"start_s": 1, "end_s": 2, "reason": "hidden"}])
    text = script.read_text("utf-8")
    for told in (said, text):
        assert "Review: Step 2: may be" in told and "1.00-2.00 s of the recording: hidden" in told
    assert "raise a" not in str(list(yaml.safe_load_all(text)) if to == "maestro" else ast.unparse(ast.parse(text)))


@pytest.mark.parametrize("to", FORMATS)
def test_its_own_script_is_replaced_and_an_edited_one_only_by_force(tmp_path, to):
    script, _ = exported(tmp_path, to, [tap()])
    first, output = script.read_bytes(), script.parent if to == "airtest" else script
    script.write_bytes(b"\xef\xbb\xbf" + first.replace(b"\n", b"\r\n"))
    exported(tmp_path, to, [tap(0.25)])
    assert script.read_bytes() != first
    for content, message in ((first + b"# mine\n", "has been edited"), (b"\xff mine", "did not write it")):
        script.write_bytes(content)
        result = export(tmp_path / "case.json", to, output)
        assert result.exit_code == 2 and message in result.stderr and script.read_bytes() == content
    exported(tmp_path, to, [tap()], "--force")
    assert script.read_bytes() == first


@pytest.mark.parametrize("to", FORMATS)
@pytest.mark.parametrize(
    ("output", "message"), [("case.json", "the case itself"), ("shots/a.png", "case's pictures"), ("no/such", "Cannot")]
)
def test_not_even_force_harms_the_case(tmp_path, to, output, message):
    case = write_case(tmp_path, [tap()], pictures_folder="shots")
    content = case.read_bytes()
    result = export(case, to, tmp_path / output, "--force")
    assert result.exit_code == 2 and message in result.stderr
    assert list(tmp_path.iterdir()) == [case] and case.read_bytes() == content


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ([], "no steps"),
        ([action("secret", name="a b"), action("secret", name="A-B")], "share one environment variable"),
        ([tap(), action("wait", wait_s="long")], "step 2, wait_s"),
        ([action("check", expect=[" "])], "only spaces"),
    ],
)
def test_a_bad_case_is_refused_and_nothing_is_written(tmp_path, steps, message):
    result = export(write_case(tmp_path, steps), "airtest", tmp_path / "a.air")
    assert result.exit_code == 2 and message in result.stderr
    assert not (tmp_path / "a.air").exists()
