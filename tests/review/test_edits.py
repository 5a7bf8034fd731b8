import json
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from maeit import boxes
from maeit.case import DIRECTIONS, GESTURES, SecretStep, load_case, save_case
from maeit.errors import InputError
from maeit.geometry import UNIT_SQUARE, homography, project, similarity
from maeit.gestures.shape import describe
from maeit.gui.page import Page
from maeit.replay.aiming import aim
from maeit.replay.strokes import touch_for
from maeit.review import Editor, sequence
from maeit.review.editor import ChangedOnDisk


def assert_consistent(case):
    to_frame = homography(UNIT_SQUARE, case.devices[0].screen_corners)
    for step in case.gesture_steps:
        assert np.allclose(project(to_frame, step.points), step.frame_points, atol=1)
        if step.target:
            page = Page.of(case, case.screens_by_id[step.before])
            assert step.target.box == page.elements[step.target.element].box
            assert step.target.text == page.label(step.target.element)
            point = np.mean(step.points, 0)
            assert np.allclose(step.target.box[:2] + step.target.offset * boxes.size(step.target.box), point, atol=2e-3)
            assert case.pictures.data(step.target.picture)
        if step.path:
            path = np.array(step.path)[..., 1:].transpose(1, 0, 2)
            assert np.allclose(path[[0, -1]].clip(0, 1), [step.points, step.end_points], atol=1e-3)
            assert step.path[0][-1][0] == pytest.approx(step.duration_s, abs=2e-3)
            if step.fingers == 2:
                for name, value in describe(step.gesture, path * (0.5, 1)).items():
                    assert getattr(step, name) == (value if isinstance(value, str) else pytest.approx(value, 0.05, 0.2))
        if step.direction and step.fingers == 1:
            travel = step.travel[step.gesture == "swipe_vertical"]
            assert (travel > 0) == (step.direction in ("down", "right"))
        assert step.direction or step.points == step.end_points
        assert step.expect.screen == case.screens_by_id[step.after].node
        touch_for(step, (0.5, 0.5), (68, 136), 0.5)
    assert all(a.after == b.before and a.start_s <= b.start_s for a, b in pairwise(case.steps))
    assert {name for step in case.steps for name in (step.before, step.after)} == case.screens_by_id.keys()


index, share = st.integers(0, 7), st.integers(0, 20).map(lambda n: n / 20)
point = st.tuples(share, share)
directions = st.sampled_from([None, *(name for pair in DIRECTIONS.values() for name in pair)])
one = st.sampled_from([0, 1, 1, 1, 3])


def edit_of(name, **fields):
    return st.tuples(st.just(name), st.fixed_dictionaries(fields))


EDITS = st.one_of(
    edit_of("set_gesture", step=one, gesture=st.sampled_from(GESTURES)),
    edit_of("set_gesture", step=one, gesture=st.sampled_from(GESTURES[3:]), direction=directions),
    edit_of("set_gesture", step=one, gesture=st.sampled_from(GESTURES[5:]), amount=st.sampled_from([0.3, 3, 270])),
    edit_of("drag", step=one, to=point, handle=st.sampled_from(["whole", "start", "end"]), finger=st.integers(0, 1)),
    edit_of("pick_target", step=one, element=st.none() | index),
    edit_of("retime", step=one, end_s=st.floats(0, 3)),
    edit_of("add_gesture", at_s=st.floats(0, 10), point=point, end=st.none() | point, screen=st.just("s3")),
    index.map(lambda n: ("delete", {"first": n, "last": n})),
)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(EDITS, min_size=2, max_size=8))
@example([("set_gesture", {"step": 1, "gesture": "rotate", "amount": 270}), ("drag", {"step": 1, "to": (0, 1)})])
def test_any_edits_leave_a_case_consistent_and_can_be_undone(editor, edits):
    original = editor.case
    for name, fields in edits:
        before = editor.case
        try:
            editor.edit(name, **fields)
        except InputError:
            assert editor.case is before
        assert_consistent(editor.case)
    while editor.undos:
        editor.undo()
    assert editor.case is original
    assert not editor.unsaved


def test_accepting_clears_the_mark_and_nothing_else(editor):
    old = editor.case.steps[2]
    editor.edit("accept", step=2)
    assert editor.case.steps[2] == old.model_copy(
        update={"needs_review": False, "review_reason": None, "confidence": 1}
    )


def test_replay_aims_at_the_element_that_a_point_was_dragged_to(editor):
    editor.edit("drag", step=0, to=(0.3, 0.37))
    step, page = editor.case.steps[0], Page.of(editor.case, editor.case.screens[0])
    assert (step.target.text, step.points) == ("Account", [(0.3, 0.37)])
    assert boxes.holds(page.elements[2].box, aim(step, page, page, 0.5).start)
    editor.edit("drag", step=0, to=(0.5, 0.9))
    assert editor.case.steps[0].target is None


def test_picking_a_target_moves_the_point_onto_it_and_a_written_label_survives_a_nudge(editor):
    editor.edit("pick_target", step=2, element=3)
    assert (editor.case.steps[2].target.text, editor.case.steps[2].points) == ("About", [(0.5, 0.49)])
    editor.edit("name_target", step=2, text="About us")
    editor.edit("drag", step=2, to=(0.4, 0.5))
    assert editor.case.steps[2].target.text == "About us"
    editor.edit("name_target", step=2, text="${PAGE}")
    assert editor.case.steps[2].target.box is None


def test_dragging_a_swipes_end_changes_its_direction_and_keeps_its_pace(editor):
    editor.edit("drag", step=1, handle="end", to=(0.05, 0.5))
    step = editor.case.steps[1]
    assert (step.gesture, step.direction, step.points) == ("swipe_horizontal", "left", [(0.5, 0.49)])
    assert [t for t, _, _ in step.path[0]] == [0, 0.2, 0.3]


def test_a_zoom_keeps_its_amount_when_it_is_turned_round_and_follows_its_fingers(editor):
    editor.edit("set_gesture", step=1, gesture="zoom", amount=2.5)
    editor.edit("set_gesture", step=1, gesture="zoom", direction="out")
    assert (editor.case.steps[1].direction, editor.case.steps[1].scale) == ("out", 0.4)
    editor.edit("drag", step=1, handle="end", finger=0, to=(0.95, 0.25))
    assert editor.case.steps[1].direction == "in"


def test_a_dragged_point_keeps_to_where_a_shaking_camera_saw_it(rewrite, case_file):
    rewrite(
        lambda data: data["steps"][0].update(frame_points=[np.add(data["steps"][0]["frame_points"][0], 20).tolist()])
    )
    editor = Editor(case_file)
    old = editor.case.steps[0]
    editor.edit("drag", step=0, to=(0.55, 0.25))
    assert np.subtract(editor.case.steps[0].frame_points, old.frame_points)[0] == pytest.approx((10, 0.5), abs=1)


def test_a_display_that_has_moved_since_its_corners_were_stored_is_found_in_the_video(tmp_path, sample, sample_case):
    true = np.array(sample_case.devices[0].screen_corners)
    elsewhere = project(similarity(0.15, 0.9, (-20, 10), true.mean(0)), true).tolist()
    device = sample_case.devices[0].model_copy(update={"screen_corners": elsewhere})
    save_case(sample_case.model_copy(update={"devices": [device]}), tmp_path / "case.json")
    editor = Editor(tmp_path / "case.json", sample)
    editor.edit("drag", step=0, handle="start", to=(0.9, 0.1))
    assert np.allclose(editor.case.steps[0].frame_points, project(homography(UNIT_SQUARE, true), [(0.9, 0.1)]), atol=10)


def test_deleting_a_touch_that_cut_a_wait_short_leads_the_step_before_to_the_later_screen(editor):
    editor.edit("delete", first=2, last=2)
    swipe = editor.case.steps[1]
    assert (swipe.after, swipe.expect.screen, swipe.needs_review) == ("s4", "Welcome back", True)
    assert "s3" not in editor.case.screens_by_id


def test_deleting_a_tail_step_by_step_leaves_the_last_step_as_it_was(editor):
    swipe = editor.case.steps[1]
    for _ in range(6):
        editor.edit("delete", first=2, last=2)
    assert editor.case.steps[1:] == [swipe]
    assert_consistent(editor.case)


def test_no_screens_are_joined_across_an_action(editor):
    editor.edit("add_action", gap=3, fields={"action": "key", "key": "enter"})
    editor.edit("delete", first=2, last=2)
    assert (editor.case.steps[1].after, editor.case.steps[1].needs_review) == ("s3", False)


def test_a_missed_tap_takes_over_what_the_step_before_it_was_thought_to_bring(editor):
    editor.edit("set_text", step=2, position=None, fields={"text": "Sign"})
    assert editor.edit("add_gesture", at_s=3.5, point=(0.5, 0.49), screen="s3") == 3
    earlier, added = editor.case.steps[2:4]
    assert (earlier.after, earlier.expect.screen, earlier.expect.texts, earlier.expect.changes) == (
        "s3",
        "Settings",
        [],
        None,
    )
    assert (added.before, added.after, added.target.text, added.expect.changes) == ("s3", "s4", "About", True)
    assert {"Welcome back", "Sign"} <= set(added.expect.texts)
    assert editor.case.doubts == []


def test_a_missed_taps_screen_is_read_from_the_video(tmp_path, sample, sample_case):
    at = next(n for n, step in enumerate(sample_case.steps) if step.gesture == "tap")
    earlier, tap = sample_case.steps[at - 1 : at + 1]
    steps = [
        *sample_case.steps[: at - 1],
        earlier.model_copy(update={"after": tap.after}),
        *sample_case.steps[at + 1 :],
    ]
    screens = [screen for screen in sample_case.screens if screen.id != tap.before]
    save_case(sample_case.model_copy(update={"steps": steps, "screens": screens}), tmp_path / "case.json")
    editor = Editor(tmp_path / "case.json", sample)
    editor.edit("add_gesture", at_s=tap.start_s, point=tap.points[0])
    case, added = editor.case, editor.case.steps[at]
    assert case.steps[at - 1].after == added.before != added.after == tap.after
    assert np.allclose(added.frame_points, tap.frame_points, atol=8)
    found, true = (
        Page.of(case, case.screens_by_id[added.before]),
        Page.of(sample_case, sample_case.screens_by_id[tap.before]),
    )
    assert not added.needs_review
    assert np.corrcoef(*(page.image[::8, ::8][:60, :30].mean(2).ravel() for page in (found, true)))[0, 1] > 0.8


def test_a_touch_whose_screen_cannot_be_had_asks_for_review_and_guesses_no_target(editor):
    editor.edit("add_gesture", at_s=3.5, point=(0.5, 0.49))
    added = editor.case.steps[3]
    assert (added.before, added.target, added.needs_review) == (None, None, True)


def test_the_typed_text_follows_its_keys_unless_a_person_wrote_it(editor):
    editor.edit("delete", first=3, last=3)
    assert [step.typed for step in editor.case.steps[3:6]] == ["olf", None, None]
    editor.edit("add_gesture", at_s=6, point=(0.1, 0.81), screen="s6")
    assert editor.case.steps[3].typed == "oalf"
    editor.edit("set_typed", step=5, text="Olaf")
    editor.edit("drag", step=4, to=(0.2, 0.81))
    assert editor.case.steps[3].typed == "Olaf"


def test_expected_texts_are_added_changed_and_removed(editor):
    editor.edit("set_text", step=0, position=None, fields={"text": "21 °C"})
    editor.edit("set_text", step=0, position=1, fields={"tolerance": 1, "beside": "Room"})
    editor.edit("set_text", step=0, position=0, fields=None)
    editor.edit("set_expectation", step=0, screen=None, changes=True)
    expected = {"texts": [{"text": "21 °C", "beside": "Room", "tolerance": 1}], "changes": True}
    assert editor.case.steps[0].expect.model_dump() == expected
    editor.edit("set_text", step=0, position=0, fields={"tolerance": None, "beside": None})
    assert editor.case.steps[0].expect.texts == ["21 °C"]


@pytest.mark.parametrize(
    ("name", "fields", "cause"),
    [
        ("accept", {"step": 99}, "no step 100"),
        ("accept", {"step": -1}, "step: "),
        ("drag", {"step": 0, "to": (2, 0)}, "to: "),
        ("drag", {"step": 1, "to": (0.5, 0.49), "handle": "end"}, "must move"),
        ("set_gesture", {"step": 0, "gesture": "tap", "direction": "up"}, "cannot go up"),
        ("pick_target", {"step": 0, "element": 40}, "no such element"),
        ("retime", {"step": 0, "start_s": 5}, "between 0.00 and 1.50 s"),
        ("set_expectation", {"step": 0, "screen": "Nowhere", "changes": False}, "no screen has the node"),
        ("set_text", {"step": 0, "position": 0, "fields": {"tolerance": 1}}, "no plain number"),
        ("add_action", {"gap": 0, "fields": {"action": "wait", "wait_s": -1}}, "wait_s: "),
        ("add_action", {"gap": 0, "fields": {"action": "dance"}}, "needs a gesture, or an action"),
        ("add_gesture", {"at_s": 11, "point": (0, 0)}, "after the end"),
        ("move_action", {"step": 1, "by": 1}, "keeps its place"),
        ("make_secret", {"first": 0, "last": 2, "name": "PIN"}, "Only taps"),
        ("save", {}, "no edit called"),
    ],
)
def test_a_bad_edit_says_why_and_changes_nothing(editor, name, fields, cause):
    with pytest.raises(InputError, match=cause):
        editor.edit(name, **fields)
    assert not editor.unsaved


def test_nothing_of_a_secrets_keys_stays_in_the_case_or_its_pictures(editor, case_file, app_case):
    editor.edit("add_action", gap=8, fields={"action": "check", "expect": ["wolf"]})
    editor.edit("make_secret", first=3, last=6, name="PASSWORD")
    editor.save()
    case = load_case(case_file)
    assert case.steps[3] == SecretStep(
        action="secret", name="PASSWORD", start_s=4.5, end_s=7.6, before="s4", after="s8"
    )
    assert not any(f'"{text}"' in case_file.read_text("utf-8") for text in ("w", "o", "wo", "wol", "f", "typed"))
    assert "wolf" not in case_file.read_text("utf-8")
    files = {path.name for path in case.pictures.folder.iterdir()}
    telling = {s.picture for s in app_case.screens[3:]} | {s.target.picture for s in app_case.steps[3:7]}
    assert files == case.picture_names
    assert not files & telling
    for name, box in (
        ("s4", (0, 0.68, 1, 0.96)),
        ("s8", (0, 0.68, 1, 0.96)),
        ("s8", (0.1, 0.2, 0.9, 0.27)),
        ("s9", (0.1, 0.2, 0.9, 0.3)),
    ):
        page = Page.of(case, case.screens_by_id[name])
        assert page.share_seen(page.extent * box) == 0
        assert boxes.crop(page.image, page.extent * box).min() > 100  # no ink is left under the transparency
    assert (case.steps[4].target.text, case.steps[4].expect.texts) == ("Sign in", ["Inbox"])
    assert_consistent(case)


def test_a_secret_cut_from_a_run_leaves_the_rest_only_its_own_text(editor):
    editor.edit("make_secret", first=4, last=6, name="PIN")
    assert editor.case.steps[3].typed == "w"
    assert "olf" not in editor.case.model_dump_json()
    with pytest.raises(InputError, match="while the secret PIN is typed"):
        editor.edit("add_gesture", at_s=6, point=(0.5, 0.8), screen="s5")


def test_a_screen_filmed_next_to_a_secret_shows_nothing_of_it(editor, app_case, monkeypatch):
    monkeypatch.setattr(sequence, "filmed_page", lambda *_: Page.of(app_case, app_case.screens_by_id["s8"]))
    editor.edit("make_secret", first=3, last=6, name="PIN")
    editor.edit("delete", first=4, last=4)
    editor.edit("add_gesture", at_s=8.5, point=(0.5, 0.35))
    assert editor.case.steps[4].target.text == "Sign in"
    assert not any("wolf" in Page.of(editor.case, screen).texts for screen in editor.case.screens)
    assert not editor.case.picture_names & {screen.picture for screen in app_case.screens[3:]}


def test_keys_that_were_not_read_leave_no_outline_of_where_they_were(rewrite, case_file):
    def unread(data):
        for screen in data["screens"][3:8]:
            del screen["elements"][3:]
        for step in data["steps"][3:7]:
            step.update(target=None, typing=None, typed=None)

    rewrite(unread)
    editor = Editor(case_file)
    editor.edit("make_secret", first=3, last=6, name="PIN")
    page = Page.of(editor.case, editor.case.screens_by_id["s8"])
    assert not page.known[160:].any()
    assert "wolf" not in page.texts


def test_undo_after_a_save_brings_deleted_pictures_back(editor, case_file, app_case):
    editor.edit("delete", first=0, last=7)
    editor.save()
    assert not case_file.with_suffix(".pictures").exists()
    editor.undo()
    editor.save()
    assert {path.name for path in case_file.with_suffix(".pictures").iterdir()} == app_case.picture_names


def test_a_lost_picture_does_not_stop_an_edit(case_file, app_case):
    (case_file.with_suffix(".pictures") / app_case.screens[0].picture).unlink()
    editor = Editor(case_file)
    editor.edit("pick_target", step=0, element=2)
    editor.save()
    assert load_case(case_file).steps[0].target.text == "Account"


def test_unknown_fields_are_kept_at_every_level(rewrite, case_file):
    note = {"id": 2**60 + 1, "none": None}

    def places(data):
        step = data["steps"][0]
        inner = [step["target"], step["expect"], step["expect"]["texts"][0], data["screens"][0]["elements"][1]]
        return [
            data,
            data["source"],
            data["devices"][0],
            data["doubts"][0],
            data["screens"][0],
            step,
            data["steps"][-1],
            *inner,
        ]

    def annotate(data):
        data["steps"][0]["expect"]["texts"] = [{"text": "Display"}]
        data["steps"].append({"action": "wait", "wait_s": 1})
        for place in places(data):
            place["lab"] = note

    rewrite(annotate)
    editor = Editor(case_file)
    editor.edit("set_gesture", step=0, gesture="long_press")
    editor.edit("drag", step=0, to=(0.5, 0.37))
    editor.edit("set_text", step=0, position=0, fields={"text": "Privacy"})
    editor.edit("set_expectation", step=0, screen="Home", changes=True)
    editor.edit("rename_screen", node="Home", name="Start")
    editor.edit("set_action", step=8, fields={"wait_s": 2})
    editor.edit("make_secret", first=3, last=6, name="PIN")
    editor.save()
    data = json.loads(case_file.read_text("utf-8"))
    assert all(place["lab"] == note for place in places(data))
    assert data["steps"][0]["expect"]["screen"] == "Start"
    assert "fingerprint" not in data


def test_saving_notices_another_persons_change_and_loses_neither(editor, rewrite, case_file):
    editor.edit("accept", step=2)
    rewrite(lambda data: data.update(owner="Kim"))
    theirs = case_file.read_bytes()
    with pytest.raises(ChangedOnDisk):
        editor.save()
    assert case_file.read_bytes() == theirs
    editor.reload()
    assert (editor.case.owner, editor.unsaved) == ("Kim", False)
    editor.undo()
    editor.save()
    assert not load_case(case_file).steps[2].needs_review


def test_a_case_written_by_hand_can_be_edited(tmp_path):
    tap = {"gesture": "tap", "start_s": 1, "end_s": 1, "points": [[0.5, 0.5]], "end_points": [[0.5, 0.5]]}
    source = {"video": "none.mp4", "frame_size": [100, 200], "duration_s": 5}
    steps = [tap | {"frame_points": [[50, 100]], "target": {"text": "OK"}}]
    (tmp_path / "a.json").write_text(json.dumps({"format_version": 1, "source": source, "steps": steps}), "utf-8-sig")
    editor = Editor(tmp_path / "a.json")
    for gesture in GESTURES[::-1]:
        editor.edit("set_gesture", step=0, gesture=gesture)
    editor.edit("drag", step=0, to=(0.2, 0.1))
    editor.edit("add_gesture", at_s=2, point=(0.5, 0.5), end=(0.9, 0.5))
    editor.save()
    first, second = load_case(tmp_path / "a.json").steps
    assert (first.frame_points, first.target.text, second.direction) == ([(20, 20)], "OK", "right")
