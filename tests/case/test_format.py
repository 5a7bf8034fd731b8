import json
import re
from importlib.resources import files

import jsonschema
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from maeit.case import DIRECTIONS, GESTURES, Case, GestureStep, Source, case_schema, jsonfile, load_case, save_case
from maeit.errors import InputError

SCHEMA = json.loads(files("maeit.case").joinpath("case.schema.json").read_text("utf-8"))
QUICK = settings(derandomize=True, max_examples=40, deadline=None, suppress_health_check=list(HealthCheck))
JSON_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=6,
)


@st.composite
def gesture_steps(draw):
    gesture = draw(st.sampled_from(GESTURES))
    direction = draw(st.sampled_from(DIRECTIONS.get(gesture, [None])))
    fingers = 2 if gesture in ("rotate", "zoom") else 1
    points = st.lists(st.tuples(st.floats(0, 1), st.floats(0, 1)), min_size=fingers, max_size=fingers)
    start_s = draw(st.floats(0, 1e4))
    return GestureStep(
        gesture=gesture,
        direction=direction,
        start_s=start_s,
        end_s=start_s + draw(st.floats(0, 5)),
        points=draw(points),
        frame_points=draw(points),
        end_points=draw(points),
        angle_deg=45 if gesture == "rotate" else None,
        scale={"in": 2, "out": 0.5}.get(direction),
        target=draw(st.none() | st.fixed_dictionaries({"text": st.text()})),
        note=draw(JSON_VALUES),
    )


def test_the_published_schema_is_that_of_the_models():
    assert case_schema() == SCHEMA, "docs/case-format.md has the command that writes it again"
    jsonschema.Draft202012Validator.check_schema(SCHEMA)


def test_a_version_1_case_always_opens(v1_path):
    case = load_case(v1_path)
    jsonschema.validate(json.loads(v1_path.read_text("utf-8")), SCHEMA)
    tap, swipe, _, zoom, _ = case.gesture_steps
    assert (case.source.video, case.partial.at_s, case.devices[0].aspect) == ("登录.mp4", 12, 0.5)
    assert (tap.target.text, tap.evidence.contact) == ("Anmelden für 2", 0.9)
    assert (swipe.fingers, swipe.duration_s, swipe.travel, zoom.fingers) == (1, 0.5, (0, -0.5), 2)
    assert [step.action for step in case.steps[5:]] == ["check", "wait", "secret", "key", "button"]


@QUICK
@given(st.lists(gesture_steps(), max_size=3))
def test_any_saved_case_fits_the_schema_and_loads_unchanged(tmp_path, steps):
    case = Case(source=Source(video="a.mp4", frame_size=(64, 48), duration_s=1), steps=steps)
    save_case(case, tmp_path / "case.json")
    jsonschema.Draft202012Validator(SCHEMA).validate(json.loads((tmp_path / "case.json").read_text("utf-8")))
    assert load_case(tmp_path / "case.json") == case


@QUICK
@given(st.integers(0, 9), st.sampled_from([*GestureStep.model_fields, "action"]), JSON_VALUES)
def test_any_value_in_a_step_loads_or_names_the_step(edited, index, field, value):
    try:
        load_case(edited(lambda data: data["steps"][index].update({field: value})))
    except InputError as error:
        assert f"step {index + 1}" in str(error)


def test_the_file_has_every_contract_field_and_short_lists_on_one_line(tmp_path, v1_path):
    save_case(load_case(v1_path), tmp_path / "case.json")
    text = (tmp_path / "case.json").read_text("utf-8")
    assert '      "points": [[0.4, 0.5], [0.6, 0.5]],\n' in text and "登录" in text
    assert list(json.loads(text)["steps"][2]) == [
        *("gesture", "direction", "start_s", "end_s", "points", "frame_points", "end_points", "angle_deg", "scale"),
        *("confidence", "needs_review", "target", "press_s", "pause_s", "taps"),
    ]


def test_unknown_fields_survive_at_every_level(edited):
    def holders(data):
        return data, data["source"], data["devices"][0], data["steps"][0], data["steps"][0]["target"], data["steps"][6]

    path = edited(lambda data: [holder.update(ticket={"id": 7}, owner=None) for holder in holders(data)])
    save_case(load_case(path), path, force=True)
    assert [(h["ticket"], h["owner"]) for h in holders(json.loads(path.read_bytes()))] == [({"id": 7}, None)] * 6


@pytest.mark.parametrize(
    ("number", "change", "message"),
    [
        (1, {"gesture": "tapp"}, "step 1, gesture: Input should be 'tap', "),
        (1, {"direction": "up"}, "step 1: direction must be null for a tap"),
        (2, {"direction": "left"}, "step 2: direction must be up or down for a swipe_vertical"),
        (2, {"end_s": 1}, "step 2: end_s (1.0) is before start_s (2.0)"),
        (2, {"start_s": "2,0"}, 'step 2, start_s: Input should be a valid number (found "2,0")'),
        (2, {"start_s": True}, "step 2, start_s: Input should be a valid number"),
        (2, {"points": [[550, 0.5]]}, "step 2, points[0][0]: Input should be less than or equal to 1"),
        (2, {"confidence": float("nan")}, "step 2, confidence: must be a finite number"),
        (2, {"path": [[[1, 0, 0], [0, 0, 0]]]}, "step 2: path must be in order of time"),
        (2, {"device": "tablet"}, "step 2, device: 'tablet' is not among the devices ['phone']"),
        (2, {"action": "wait"}, "step 2: a step has a gesture or an action, not both"),
        (3, {"gesture": "tap"}, "step 3: pause_s belongs to a double_tap, not a tap"),
        (3, {"centre": [0.5, 0.5]}, "step 3: centre belongs to a rotate or a zoom"),
        (4, {"end_points": [[0, 0]]}, "step 4: end_points needs one entry per finger: 2 for a zoom, not 1"),
        (4, {"scale": 0.5}, "step 4: scale 0.5 contradicts direction in"),
        (5, {"angle_deg": None}, "step 5: angle_deg is needed for a rotate"),
        (6, {"action": "dance"}, "step 6: needs a gesture, or an action"),
        (6, {"action": "wait"}, "step 6, wait_s: Field required"),
    ],
)
def test_a_mistake_is_named_by_step_and_field(edited, number, change, message):
    with pytest.raises(InputError, match=re.escape(f"case.json: {message}")):
        load_case(edited(lambda data: data["steps"][number - 1].update(change)))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b'{\n"a": 1\n"b": 2}', "line 3"),
        (b"[]", "JSON object"),
        (b"{}", "not a maeit case"),
        (b'{"format_version": 2}', "format_version is 2.*Update maeit"),
        (b'{"steps": [{"end_s": 1, "end_s": 2}]}', "step 1, end_s: is given twice"),
        ("{}".encode("utf-16"), "not UTF-8"),
        pytest.param(b'{"a":' + b"[" * 100 + b"]" * 100 + b"}", "nested", id="deep"),
        pytest.param(b"[" * 100_000, "nested", id="deeper"),
    ],
)
def test_a_file_that_is_no_case_is_refused_with_its_cause(tmp_path, content, message):
    (tmp_path / "case.json").write_bytes(content)
    with pytest.raises(InputError, match=message):
        load_case(tmp_path / "case.json")


def test_two_devices_cannot_share_a_name(edited):
    with pytest.raises(InputError, match="same name"):
        load_case(edited(lambda data: data["devices"].append(data["devices"][0])))


def test_an_oversized_file_is_refused(v1_path, monkeypatch):
    monkeypatch.setattr(jsonfile, "MAX_BYTES", 1000)
    with pytest.raises(InputError, match="larger than"):
        load_case(v1_path)


def test_a_file_saved_on_windows_opens(tmp_path, v1_path):
    (tmp_path / "case.json").write_text(v1_path.read_text("utf-8"), "utf-8-sig", newline="\r\n")
    assert load_case(tmp_path / "case.json") == load_case(v1_path)


def test_a_video_name_that_is_no_text_can_still_be_stored():
    assert Source(video="Pr\udcfcfung.mp4", frame_size=(1, 1), duration_s=0).video == "Pr?fung.mp4"


def test_a_whole_number_may_be_written_with_a_point(edited):
    case = load_case(edited(lambda data: data["source"].update(frame_size=[1280.0, 720.0])))
    assert case.source.frame_size == (1280, 720)
