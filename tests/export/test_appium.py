import json
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from xml.sax.saxutils import quoteattr

import numpy as np
import pytest

from maeit.drivers.w3c import phone_browser
from tests.browser import chromedriver, serve
from tests.drivers.fakes import Phone, appium_server
from tests.export.cases import AWKWARD, action, exported, gesture, load, swipe, tap

pytest.importorskip("appium")

TWO = [[0.4, 0.68], [0.6, 0.68]]
SAVE = tap(0.5, 0.3, text='Save "it\'s" (1+1) ${x}', shows=["Saved"])  # recorded where the button is no longer
SHOP = [
    action("launch", app="${site}/shop.html"),
    tap(0.5, 0.05, text="Name", kind="input"),
    tap(0.1, 0.9, typing=0, typed="Zoë "),
    tap(0.9, 0.9, typing=0),
    action("type", text="${surname}"),
    tap(0.5, 0.13),
    action("secret", name="pin"),
    SAVE,
    action("check", expect=["Zoë ${surname}, 7", {"text": "Error", "absent": True}]),
    action("check", expect=[{"text": "12.5 kg", "beside": "Total", "tolerance": 0.05, "region": [0, 0.4, 1, 0.5]}]),
    tap(0.9, 0.2, text="Wi-Fi", kind="toggle", expect={"texts": ["Connected"], "changes": True}),
    gesture("long_press", [[0.5, 0.4]], text="Milk", shows=["Menu"]),
    swipe("left", [0.8, 0.45], [0.2, 0.45], text="Milk", shows=[{"text": "Milk", "absent": True}]),
    gesture("zoom", TWO, direction="in", scale=2, shows=["Scale 2.00 turn 0"]),
    gesture("rotate", TWO, direction="ccw", angle_deg=60, shows=["Scale 1.00 turn -60"]),
    action("wait", wait_s=0.01),
    action("key", key="back"),
]
SHOP.insert(11, gesture("double_tap", [[0.5, 0.4]], text="Milk", shows=["Editing"]))


@pytest.fixture(scope="module")
def server():
    with chromedriver() as url:
        yield url


@pytest.fixture(scope="module")
def site():
    with serve(Path(__file__).with_name("pages")) as url:
        yield url


def run(script, **variables):
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", script.name]
    names = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"} | variables
    return subprocess.run(command, cwd=script.parent, env=names, capture_output=True, text=True, timeout=600)


@contextmanager
def session(script, monkeypatch, url, capabilities=None):
    """The script's test, and the app that its fixture gives."""
    monkeypatch.setenv("APPIUM_URL", url)
    monkeypatch.setenv("APPIUM_CAPABILITIES", json.dumps(capabilities) if capabilities else "")
    names = load(script)
    with contextmanager(names["app"].__wrapped__)() as app:
        yield names["test_case"], app


def test_every_kind_of_step_runs_under_pytest_in_a_browser_of_another_shape(tmp_path, server, site):
    script, said = exported(tmp_path, "appium", SHOP)
    assert "SECRET_PIN, VAR_SITE, VAR_SURNAME" in said
    values = {"VAR_SITE": site, "VAR_SURNAME": "O'Neil", "SECRET_PIN": "hunter2"}
    result = run(
        script, APPIUM_URL=server, APPIUM_CAPABILITIES=json.dumps(phone_browser(server, (500, 640), 1)), **values
    )
    assert result.returncode == 0 and "1 passed" in result.stdout, result.stdout


def test_it_fails_at_the_right_step_when_the_app_is_wrong(tmp_path, monkeypatch, server, site):
    script, _ = exported(tmp_path, "appium", [SAVE], "--app", site + "/shop.html#${fault}")
    monkeypatch.setenv("MAEIT_TIMEOUT_S", "0.2")
    faults = {"dead": "'Saved'", "denied": "'Saved' is not", "label": "'Save .* is not", "popup": "'Save .* is not"}
    with session(script, monkeypatch, server) as (test, app):
        for fault, message in faults.items():
            monkeypatch.setenv("VAR_FAULT", fault)
            with pytest.raises(AssertionError, match=f"Step 1, tap .*: {message}"):
                test(app)
        monkeypatch.setenv("VAR_FAULT", "none")
        app.timeout_s = 60
        test(app)


SOURCES = {
    "android": '<hierarchy><a text={0} bounds="[0,0][80,80]" displayed="false"/><a text={0} bounds="[400,0][800,160]"/>'
    '<a content-desc={0} bounds="[400,1200][800,1360]"/></hierarchy>',
    "ios": '<AppiumAUT><a label={0} x="0" y="0" width="40" height="40" visible="false"/>'
    '<a label={0} x="200" y="600" width="200" height="80" visible="true"/></AppiumAUT>',
}


@pytest.mark.parametrize("platform", SOURCES)
def test_on_a_native_app_text_stays_text(tmp_path, monkeypatch, platform):
    steps = [tap(0.1, 0.6, text=AWKWARD, shows=[AWKWARD]), tap(typing=0, typed=AWKWARD), action("key", key="Home")]
    script, _ = exported(tmp_path, "appium", steps, "--app", "org.example")
    phone = Phone(platform)
    phone.source = lambda: SOURCES[platform].format(quoteattr(AWKWARD))
    with appium_server(phone) as url, session(script, monkeypatch, url, {"platformName": platform}) as (test, app):
        test(app)
    (stroke,) = phone.strokes
    assert stroke.path[[0, -1]] == pytest.approx(np.array([[0, 0.75, 0.8], [0.06, 0.75, 0.8]]), abs=0.002)
    assert phone.typed == AWKWARD
    assert [script for script, _ in phone.scripts if "App" in script] == ["mobile: terminateApp", "mobile: activateApp"]
    assert phone.scripts[-1][1] in ({"keycode": 3}, {"name": "home"})


def test_a_secret_is_asked_for_before_the_first_move_and_never_shown(tmp_path):
    script, _ = exported(tmp_path, "appium", [tap(), action("secret", name="pin")])
    phone = Phone("android")
    refusal = {"value": {"error": "invalid argument", "message": "hunter2"}}
    phone.fault = lambda path: phone.strokes and "actions" in path and (lambda reply: reply.answer(refusal, 400))
    with appium_server(phone) as url:
        result = run(script, APPIUM_URL=url)
        assert result.returncode == 1 and "Set the environment variable SECRET_PIN" in result.stdout
        assert not phone.requests
        result = run(script, APPIUM_URL=url, SECRET_PIN="hunter2")
    assert result.returncode == 1 and "Step 2, type the secret pin: typing failed" in result.stdout
    assert "hunter2" not in result.stdout + result.stderr
