import socket
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from maeit.drivers import Adb
from maeit.drivers.android import input_runs
from maeit.errors import InputError, RigError
from maeit.gestures.shape import turn_and_scale
from maeit.replay.strokes import touch_for
from tests.replay.test_strokes import step, swipe, traced

TAP, DRAG = step("tap", [(0.5, 0.5)]), swipe("up", (0.5, 0.8), (0.5, 0.2), lasts_s=0.6)


def make(driver, recorded, at=None):
    driver.touch(touch_for(recorded, at or np.mean(recorded.points, 0), driver.size_mm, 0.5))


@pytest.fixture
def driver(android):
    with Adb() as driver:
        yield driver


def test_one_jar_is_pushed_nothing_is_installed_and_the_agent_is_stopped(android):
    with Adb() as driver:
        assert driver.name == "Android device R5CT"
    assert list(android.files) == ["/data/local/tmp/u2.jar"]
    assert not any("install" in service for service in android.services)
    assert android.agent.wait(60)


@pytest.mark.parametrize(
    ("states", "serial", "message"),
    [
        ({}, None, "No Android device is connected"),
        ({"A": "device", "B": "device"}, None, "Several .* A, B"),
        ({"A": "device"}, "B", "No Android device has the serial B. Connected: A"),
        ({"A": "unauthorized"}, None, "A is unauthorized. Unlock it"),
        ({"A": "device", "B": "offline"}, "B", "B is offline"),
        ({"A": "no permissions (user in plugdev group)"}, None, "udev rule"),
    ],
)
def test_a_device_that_cannot_be_used_is_explained(android, states, serial, message):
    android.states = states
    with pytest.raises(RigError, match=message), Adb(serial):
        pass
    assert not android.files


def test_no_adb_is_explained(android, monkeypatch):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        monkeypatch.setenv("ANDROID_ADB_SERVER_PORT", str(unused.getsockname()[1]))
        with pytest.raises(RigError, match="Cannot reach or start adb"), Adb():
            pass


def test_a_missing_extra_is_explained(android, monkeypatch):
    monkeypatch.setitem(sys.modules, "maeit.drivers.adb_link", None)
    with pytest.raises(InputError, match=r"\[adb\]"), Adb():
        pass


def test_another_tool_on_the_device_is_explained(android):
    android.agent_says = "java.lang.IllegalStateException: UiAutomationService already registered!"
    with pytest.raises(RigError, match=r"another tool|already registered"), Adb():
        pass


def test_sizes_and_touches_turn_with_the_display(driver, android):
    android.size = (800, 400)
    assert driver.look().shape == (400, 800, 3)
    assert driver.size_mm == pytest.approx((127, 63.5))
    make(driver, TAP, (1, 0.25))
    assert android.strokes[0].path[0, 1:] == pytest.approx([1, 0.25], abs=0.002)


def test_a_wide_turn_is_made_in_chords_that_add_up(driver, android):
    make(driver, step("rotate", [(0.3, 0.5), (0.7, 0.5)], angle_deg=270, direction="cw"))
    chords = np.reshape([stroke.path[:, 1:] for stroke in android.strokes], (-1, 2, 2, 2)) * android.size_mm
    turns = [turn_and_scale(chord.transpose(1, 0, 2))[0] for chord in chords]
    assert sum(turns) == pytest.approx(270, abs=1) and max(turns) < 106


def test_a_slow_link_keeps_the_hold_the_pace_and_the_rest_of_a_drag(driver, android):
    android.lag_s = 0.07
    make(driver, traced("up", [0, 0.6, 1.6, 1.7], 0.5, [0.8, 0.8, 0.2, 0.2]))
    times, _, ys = android.strokes[0].path.T
    held_s, arrived_s = times[ys == ys[0]][-1], times[ys == ys[-1]][0]
    assert held_s - times[0] > 0.8 and arrived_s - held_s < 1.3 and times[-1] - arrived_s >= 0.2


def test_a_link_too_slow_for_a_double_tap_is_not_blamed_on_the_app(driver, android):
    android.lag_s = 0.5
    with pytest.raises(RigError, match="too slow"):
        make(driver, step("double_tap", [(0.5, 0.5)]))


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("cut", "closed connection"),
        ("silence", "no answer came"),
        ({"result": False}, "did not accept"),
        ({"error": {"message": "SecurityException: requires INJECT_EVENTS permission"}}, "Security settings"),
    ],
)
def test_a_touch_that_fails_is_never_sent_again(driver, android, monkeypatch, fault, message):
    android.fault = lambda request: fault
    if fault == "silence":
        monkeypatch.setattr("maeit.drivers.adb_link.TIMEOUT_S", 1)
    with pytest.raises(RigError, match=message):
        make(driver, TAP)
    assert android.requests.count("click") <= 1


def test_a_drag_that_fails_half_way_lifts_its_finger(driver, android):
    android.fault = lambda request: {"error": "busy"} if len(android.requests) == 6 else None
    with pytest.raises(RigError, match="busy"):
        make(driver, DRAG)
    assert len(android.strokes) == 1 and not android.down


def test_an_unplugged_device_is_named(driver, android):
    android.states = {}
    with pytest.raises(RigError, match=r"R5CT could not take a screenshot: .*not found"):
        driver.look()


def test_a_screen_that_forbids_screenshots_is_explained(driver, android):
    android.fault = lambda request: {"result": None}
    with pytest.raises(RigError, match="may forbid"):
        driver.look()


def test_typed_text_stays_text_and_out_of_commands_and_the_clipboard(driver, android):
    text = " hunter2; touch x $(touch y) `touch z` '\"\\ 100%s *\né漢😀\t-e"
    driver.type_text(text)
    assert android.typed == text
    assert [path.name for path in android.folder.iterdir()] == ["calls"]
    assert "hunter2" not in str(android.services) and android.clipboard == "earlier"


@given(st.text(st.sampled_from("%s a\n\té'")) | st.text(st.characters(exclude_characters="\r")))
def test_any_text_is_cut_into_runs_that_type_it(text):
    kinds = {"text": lambda run: run.replace("%s", " "), "keyevent": {"66": "\n", "61": "\t"}.get, "other": str}
    assert "".join(kinds[kind](run) for kind, run in input_runs(text)) == text


def test_an_error_never_repeats_typed_text(driver, android):
    android.says = "Exception: cannot type hunter2"
    with pytest.raises(RigError, match="could not type") as raised:
        driver.type_text("hunter2")
    assert "hunter2" not in str(raised.value)


def test_it_launches_packages_and_addresses_and_presses_keys(driver, android):
    address = "https://example.test/?a=1&b='$(touch x)'"
    driver.launch("org.example.notes")
    driver.launch(address)
    driver.press_key("back")
    assert android.calls == [
        ["am", "start", "-W", "-S", "-n", "org.example.notes/.Main$Tab"],
        ["am", "start", "-W", "-a", "android.intent.action.VIEW", "-d", address],
        ["input", "keyevent", "4"],
    ]


@pytest.mark.parametrize(
    ("app", "message"),
    [("org.example.absent", "is installed"), ("a.b; touch x", "give a package"), ("a.b/.Gone", "does not exist")],
)
def test_an_app_that_cannot_be_launched_is_explained(driver, android, app, message):
    android.says = "Starting: Intent\nError: Activity class {a.b/a.b.Gone} does not exist.\n"
    with pytest.raises(InputError, match=message):
        driver.launch(app)
