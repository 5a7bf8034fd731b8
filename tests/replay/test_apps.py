"""A little of the replay benchmark: from a filmed hand to the state of a real app on another phone."""

import shutil

import pytest

from maeit.parallel import in_threads
from maeit.replay.results import CaseResult, StepResult
from scripts.replay_bench.judge import differences
from scripts.replay_bench.plan import Plan
from scripts.replay_bench.runs import DRIVERS, FAULTS
from scripts.replay_bench.scores import Run, fault_score, score_run

CHOSEN = {  # the beginnings of recordings that maeit is known to get right; the benchmark measures how often it does
    "gallery-3": {"steps": 2, "stages": ["replay", "faults"], "twins": ["corrected"], "devices": ["small"]},
    "map-4": {"steps": 3, "stages": ["replay"], "twins": ["extracted"], "devices": ["large-dark"]},
    "calendar-3": {"steps": 3, "stages": ["replay"], "twins": ["corrected"], "devices": ["small"]},
}
TOLERANCES = {"zoom": 0.3}


@pytest.fixture(scope="module")
def scores(tmp_path_factory):
    if not (shutil.which("chromedriver") and shutil.which("npm")):
        pytest.skip("needs Chromium, chromedriver and npm")
    plans = {name: Plan(tmp_path_factory.mktemp(name), timeout_s=1, **CHOSEN[name]) for name in CHOSEN}
    return [score for run in in_threads(lambda name: plans[name].run([name]), plans) for score in run]


@pytest.mark.parametrize("driver", DRIVERS)
@pytest.mark.parametrize("name", CHOSEN)
def test_a_filmed_walk_brings_the_app_on_another_phone_to_the_same_states(scores, name, driver):
    [score] = [s for s in scores if (s.run.recording, s.run.driver, s.run.fault) == (name, driver, None)]
    assert (score.outcome, score.right_steps) == ("right", CHOSEN[name]["steps"]), score.why


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_planted_in_the_app_fails_the_run_at_its_step(scores, fault):
    [score] = [score for score in scores if score.run.fault == fault]
    assert (score.outcome, score.at, score.said_passed) == ("right", 2, False), score.why


def state(page="list", zoom=4.0, travel=(0, 0), stops=()):
    return {"values": {"page": page, "zoom": zoom}, "travel": travel, "stops": stops}


def judged(gesture, recorded, seen, zoom_before=4.0):
    step, before = {"gesture": gesture, "state": recorded}, state(zoom=zoom_before)
    return differences(step, state()["values"], before["values"], seen, TOLERANCES)


def test_the_judge_wants_the_same_page_and_nearly_the_same_zoom():
    assert not judged("zoom", state(zoom=5), state(zoom=5.2))
    assert judged("zoom", state(zoom=5), state(zoom=4.5))
    assert judged("tap", state("kitchen"), state("garage")) == ["page is 'garage', not 'kitchen'"]


def test_the_judge_takes_a_whole_turn_for_none():
    start, step = {"angle": 0}, {"gesture": "rotate", "state": state() | {"values": {"angle": 63}}}
    assert not differences(step, start, start, state() | {"values": {"angle": -296}}, {"angle": 15})
    assert differences(step, start, start, state() | {"values": {"angle": -63}}, {"angle": 15})


def test_the_judge_does_not_count_one_steps_error_again_in_the_next():
    assert not judged("zoom", state(zoom=5), state(zoom=5.5), zoom_before=4.25)


@pytest.mark.parametrize(
    ("travel", "stops", "right"),
    [
        ((0, 150), (), True),
        ((0, 0), ["up"], True),
        ((0, 0), ["down"], False),
        ((0, -300), (), False),
        ((300, 150), (), False),
    ],
)
def test_content_must_follow_a_swipe_unless_it_is_at_its_end(travel, stops, right):
    assert (not judged("swipe_vertical", state(travel=(0, 300)), state(travel=travel, stops=stops))) == right


def scored(pages, statuses, numbers=(1, 2, 3), planted=None):
    """A run of a recording that passed through the pages a, b and c."""
    offer = {"move": "open", "label": ""}
    steps = [{"gesture": "tap", "offer": offer, "state": state(page)} for page in "abc"]
    truth = {"steps": steps, "state": state(), "tolerances": TOLERANCES}
    result = CaseResult("", [StepResult(n, "tap", status) for n, status in enumerate(statuses.split(), 1)])
    states = dict(enumerate([state(), *map(state, pages)]))
    score = score_run(Run("app-1", "corrected", "small", "robot"), truth, list(numbers), result, states)
    score = fault_score(score, planted, result) if planted else score
    return score.outcome, score.right_steps


def test_a_step_is_right_only_if_maeit_and_the_app_agree_on_it_and_on_all_before_it():
    assert scored("abc", "passed passed passed") == ("right", 3)
    assert scored("axc", "passed passed passed") == ("false pass", 1)
    assert scored("ab", "passed failed skipped") == ("failed", 1)
    assert scored("ac", "passed passed", numbers=(1, None, 2)) == ("failed", 1)
    assert scored("abcx", "passed passed passed passed") == ("false pass", 3)


@pytest.mark.parametrize(
    ("statuses", "outcome"),
    [
        ("passed failed skipped", "right"),
        ("failed skipped skipped", "early"),
        ("passed passed failed", "late"),
        ("passed error skipped", "late"),
        ("passed passed passed", "false pass"),
    ],
)
def test_a_fault_is_caught_only_by_a_failure_at_its_own_step(statuses, outcome):
    assert scored("aaa", statuses, planted=2)[0] == outcome
