import json
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from maeit.case import Case, Doubt, GestureStep, Partial, Source, save_case
from maeit.errors import InputError
from maeit.evaluation import Labels, evaluate, find_labels, load_labels, match_steps

# A display of 600 x 800 px and 60 x 80 mm: its diagonal is 1000 px.
SCREEN = {"frame_size": [600, 800], "screen_corners": [[0, 0], [600, 0], [600, 800], [0, 800]], "screen_mm": [60, 80]}
UP = {"gesture": "swipe_vertical", "direction": "up"}


def touch(start_s, x=300, lasts_s=0.1, fingers=1, **fields):
    points = [[x / 600, 0.5]] * fingers
    place = {"points": points, "end_points": points, "frame_points": [[x, 400]] * fingers}
    return {"gesture": "tap", "start_s": start_s, "end_s": start_s + lasts_s} | place | fields


def case_of(*steps, **fields):
    source = Source(video="a.mp4", frame_size=(600, 800), duration_s=60)
    return Case(source=source, steps=[GestureStep(**step) for step in steps], **fields)


def labels_of(*steps, **fields):
    return Labels(video="a.mp4", steps=steps, **SCREEN | fields)


def write_labels(folder, name, *steps):
    (folder / f"{name}.json").write_text(json.dumps(SCREEN | {"video": f"{name}.mp4", "steps": steps}))


@pytest.mark.parametrize(
    ("truth", "step", "hits"),
    [
        (touch(1), touch(1.3, x=339), [True]),
        (touch(1), touch(1, x=341), [False]),
        (touch(1), touch(1.4), []),
        (touch(1), touch(0, lasts_s=3), []),
        (touch(1), touch(1, gesture="long_press"), [False]),
        (touch(1, **UP), touch(1, x=399, **UP), [True]),
        (touch(1, **UP), touch(1, **UP | {"direction": "down"}), [False]),
        (touch(1, gesture="swipe_vertical"), touch(1, **UP), [True]),
    ],
)
def test_a_hit_is_the_same_gesture_at_the_same_time_and_place(truth, step, hits):
    assert [pair.hit for pair in match_steps(labels_of(truth), case_of(step)).pairs] == hits


@pytest.mark.parametrize(
    ("change", "right"),
    [
        ({"scale": 2.4}, True),
        ({"scale": 2.6}, False),
        ({"end_s": 2.4}, False),
        ({"end_points": [[0.7, 0.5]] * 2}, False),
    ],
)
def test_a_shape_is_right_when_it_would_replay_alike(change, right):
    zoom = touch(1, lasts_s=1, fingers=2, gesture="zoom", direction="in", scale=2)
    assert match_steps(labels_of(zoom), case_of(zoom | change)).pairs[0].shape_right is right


def test_a_missed_tap_in_a_quick_run_does_not_shift_the_others():
    run = [touch(1 + i * 0.15, x=100 * i) for i in range(4)]
    matching = match_steps(labels_of(*run), case_of(*(touch(1.1 + i * 0.15, x=100 * i) for i in (0, 2, 3))))
    assert ([pair.hit for pair in matching.pairs], [truth.start_s for truth in matching.missed]) == ([True] * 3, [1.15])


def test_steps_and_doubts_in_an_ignored_span_do_not_count():
    case = case_of(touch(1), touch(5), doubts=[Doubt(start_s=4, end_s=5, reason="")])
    matching = match_steps(labels_of(ignore=[(4, 6)]), case)
    assert ([step.start_s for step in matching.spurious], matching.doubts) == ([1], [])


RUNS = st.lists(st.builds(touch, st.floats(0, 1.5), st.sampled_from([100, 300])), max_size=5)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(RUNS, RUNS)
def test_no_pairing_in_order_beats_the_one_chosen(wanted, found):
    def worth(truth, step):
        near = truth["start_s"] - 0.25 <= step["end_s"] and step["start_s"] <= truth["end_s"] + 0.25
        return near * (
            1 + 2 * (truth["points"] == step["points"]) + 0.1 / (1 + abs(truth["start_s"] - step["start_s"]))
        )

    wanted, found = (sorted(steps, key=lambda step: step["start_s"]) for steps in (wanted, found))
    best = max(sum(map(worth, a, b)) for n in range(6) for a in combinations(wanted, n) for b in combinations(found, n))
    pairs = match_steps(labels_of(*wanted), case_of(*found)).pairs
    assert sum(worth(pair.truth.model_dump(), pair.step.model_dump()) for pair in pairs) == pytest.approx(best)


def test_a_recording_of_thousands_of_steps_is_matched():
    steps = [touch(i * 0.2) for i in range(3000)]
    assert sum(pair.hit for pair in match_steps(labels_of(*steps), case_of(*steps)).pairs) == 3000


def test_the_report_sums_up_hits_mistakes_flags_and_failures(tmp_path):
    button = {"target_text": "Sign in", "target_box": [0.4, 0.4, 0.6, 0.6]}
    write_labels(tmp_path, "a", touch(1, **button), touch(3, **UP), touch(5, **button), touch(7))
    write_labels(tmp_path, "b", touch(1))
    write_labels(tmp_path, "c", touch(1))
    found = [touch(1, x=320, target={"text": "SIGN-IN"}), touch(3, x=330, needs_review=True), touch(9)]
    cases = {"a.mp4": case_of(*found, doubts=[Doubt(start_s=4, end_s=6.5, reason="")]), "b.mp4": case_of(touch(1))}
    seen = []
    report = evaluate(tmp_path, lambda video: cases[video.name], seen.append)
    assert (report.steps, report.f1, report.precision, report.recall, report.touch_f1) == (6, 0.4, 0.5, 0.333, 0.6)
    assert (report.by_gesture, report.worst_gesture_f1) == ({"tap": 0.444, "swipe_vertical": 0}, 0)
    assert (report.median_error_mm, report.median_error_percent, report.shape_right) == (2, 2, 1)
    assert (report.target_hit, report.target_text) == (0.5, 0.5)
    assert (report.whole_cases, report.silently_wrong, report.flagged) == (0.333, 0.5, 0.5)
    counts = [(r.labelled, r.found, r.right, r.missed, r.spurious) for r in seen]
    assert counts == [(4, 3, 1, 2, 1), (1, 1, 1, 0, 0), (1, 0, 0, 1, 0)]
    assert [(r.video, r.failure) for r in report.failed] == [("c.mp4", "KeyError: 'c.mp4'")]


def test_a_recording_without_touches_is_whole_and_has_no_f1(tmp_path):
    write_labels(tmp_path, "a")
    report = evaluate(tmp_path, lambda video: case_of())
    assert (report.f1, report.median_error_mm, report.whole_cases) == (None, None, 1)


def test_a_case_is_a_label_file_too(tmp_path):
    step = touch(1, target={"text": "OK"}, path=[[[0, 0.5, 0.5]]])
    save_case(case_of(step, partial=Partial(at_s=2, reason="cut off")), tmp_path / "case.json")
    labels = load_labels(tmp_path / "case.json")
    assert labels.video_path == tmp_path / "a.mp4"
    assert (labels.steps[0].target_text, labels.steps[0].path) == ("OK", [[(0, 0.5, 0.5)]])
    report = evaluate(tmp_path, lambda video: case_of(step, touch(30)))
    assert (report.f1, report.target_text, report.median_error_mm) == (1, 1, None)


@pytest.mark.parametrize("mistake", [{"gesture": "poke"}, {"direction": "up"}, {"frame_points": []}])
def test_a_bad_label_file_stops_the_run_before_any_video_is_read(tmp_path, mistake):
    write_labels(tmp_path, "a", touch(1))
    write_labels(tmp_path, "b", touch(1), touch(2, **mistake))
    with pytest.raises(InputError, match=rf"b.json: step 2. {next(iter(mistake))}"):
        evaluate(tmp_path, lambda video: pytest.fail("a video was read"))


@pytest.mark.parametrize(("name", "cause"), [(".", "no label file"), ("absent", "No such file")])
def test_a_folder_without_labels_is_refused(tmp_path, name, cause):
    (tmp_path / "._a.json").touch()
    with pytest.raises(InputError, match=cause):
        find_labels(tmp_path / name)
