import json
import re
import shutil
import subprocess

import pytest
import yaml

from tests.export.cases import AWKWARD, action, exported, gesture, swipe, tap

TWO = [[0.4, 0.5], [0.6, 0.5]]


def flow(tmp_path, steps, *options, **more):
    script, said = exported(tmp_path, "maestro", steps, *options, **more)
    return *yaml.safe_load_all(script.read_text("utf-8")), said


def evaluated(texts, **variables):
    """As Maestro does it: each ${...} that has no backslash before it is run, and then those backslashes go."""
    if not shutil.which("node"):
        pytest.skip("needs Node.js")
    script = r"""
        const [texts, variables] = JSON.parse(require("fs").readFileSync(0, "utf8"));
        const run = (_, code) => require("vm").runInNewContext(code, variables);
        const plain = text => text.replace(/(?<!\\)\$\{([^$]*)}/g, run).replace(/\\(\$\{[^$]*})/g, "$1");
        console.log(JSON.stringify(texts.map(plain)));"""
    data = json.dumps([texts, variables]).encode()
    return json.loads(subprocess.run(["node", "-e", script], input=data, capture_output=True, check=True).stdout)


def matches(pattern, text):
    return bool(re.fullmatch(pattern, text, re.IGNORECASE | re.DOTALL | re.MULTILINE))


def test_each_step_becomes_its_command(tmp_path):
    steps = [
        tap(text="Save", shows=["保存"]),
        gesture("double_tap", [[0.374, 1]]),
        gesture("long_press", [[0.5, 0.4]]),
        swipe("up", [0.5, 0.8], [0.5, 0.25]),
        tap(0.9, 0.3, text="Wi-Fi", kind="toggle"),
        tap(typing=3, typed="1e3\n"),
        tap(typing=3),
        action("check", expect=[{"text": "错误", "absent": True}], within_s=2),
        action("wait", wait_s=1.5),
        action("key", key="back"),
        action("launch", app="https://example.test"),
    ]
    head, commands, said = flow(tmp_path, steps, "--app", "org.example")
    once = {"retryTapIfNoChange": False}
    assert (head, said) == ({"appId": "org.example", "name": "case"}, "")
    assert commands == [
        {"launchApp": {"appId": "org.example"}},
        {"tapOn": {"text": "Save", **once}},
        {"assertVisible": {"text": ".*保存.*"}},
        {"doubleTapOn": {"point": "37%,99%", "delay": 120, **once}},
        {"longPressOn": {"point": "50%,40%", **once}},
        {"swipe": {"start": "50%,80%", "end": "50%,25%", "duration": 300}},
        {"scrollUntilVisible": {"element": {"text": "Wi-Fi"}, "direction": "DOWN"}},
        {"assertVisible": {"text": "Wi-Fi"}},
        {"tapOn": {"point": "90%,30%", **once}},
        {"inputText": "1e3"},
        {"pressKey": "Enter"},
        {"extendedWaitUntil": {"notVisible": {"text": ".*错误.*"}, "timeout": 2000}},
        {"extendedWaitUntil": {"visible": "(?!)", "timeout": 1500, "optional": True, "label": "Wait"}},
        {"pressKey": "Back"},
        {"openLink": "https://example.test"},
    ]


def test_text_stays_text_in_yaml_patterns_and_javascript(tmp_path):
    steps = [tap(text=AWKWARD), action("check", expect=["Paid ${sum} {$}"]), tap(typing=0, typed=AWKWARD)]
    _, (guard, _, tapped, checked, *typed), _ = flow(tmp_path, steps, "--app", "org.example")
    texts = [guard["assertTrue"]["condition"], tapped["tapOn"]["text"], checked["assertVisible"]["text"]]
    ready, target, check, *runs = evaluated(texts + [one["inputText"] for one in typed], MAESTRO_VAR_SUM="$1.5+${y}")
    assert ready == "true" and evaluated(texts[:1]) == ["false"]
    assert matches(target, AWKWARD) and not matches(target, AWKWARD.replace(".*", "x"))
    assert matches(check, "You paid $1.5+${y} {$}!") and not matches(check, "Paid $1x5+${y} {$}")
    assert "".join(runs) == AWKWARD


def test_a_check_wants_whole_words(tmp_path):
    _, (_, *checks), _ = flow(tmp_path, [action("check", expect=["Connected", "5"])], "--app", "org.example")
    word, number = (one["assertVisible"]["text"] for one in checks)
    assert [matches(word, text) for text in ("Now connected.", "Disconnected", "Not connected")] == [True, False, False]
    assert [matches(number, text) for text in ("5 kg", "15", "5.5", "-5")] == [True, False, False, False]


def test_a_secret_and_the_app_come_from_the_environment(tmp_path):
    head, commands, said = flow(tmp_path, [action("secret", name="admin pin")])
    assert head["appId"] == "${MAESTRO_APP_ID}" and "MAESTRO_SECRET_ADMIN_PIN, MAESTRO_APP_ID" in said
    assert commands[-1]["inputText"] == {
        "text": "${MAESTRO_SECRET_ADMIN_PIN}",
        "label": "Type MAESTRO_SECRET_ADMIN_PIN",
    }


@pytest.mark.parametrize(
    ("step", "why"),
    [
        (gesture("zoom", TWO, direction="in", scale=2), "no zoom"),
        (gesture("rotate", TWO, direction="cw", angle_deg=20), "no rotate"),
        (gesture("long_press", TWO[:1], press_s=5), "more than 3 s"),
        (swipe("right", *TWO, path=[[[0, 0.4, 0.5], [1, 0.4, 0.5], [1.3, 0.6, 0.5]]]), "hold before"),
        (action("check", expect=[{"text": "5", "beside": "Total"}]), "beside"),
        (action("button", button="${power}"), "hardware button"),
    ],
)
def test_what_maestro_cannot_do_is_named_and_fails_the_flow(tmp_path, step, why):
    _, commands, said = flow(tmp_path, [tap(), step], "--app", "org.example")
    assert re.search(f"Not exported.*Step 2: .*{why}", said)
    assert commands[-1]["assertTrue"]["condition"] == "${false}"
    assert why in commands[-1]["assertTrue"]["label"] and "${" not in commands[-1]["assertTrue"]["label"]
