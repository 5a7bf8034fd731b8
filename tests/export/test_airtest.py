"""Airtest needs a real Android device, so the script runs on stand-ins for the calls that it makes."""

import shlex
import sys
import time
from types import SimpleNamespace

import numpy as np
import PIL.Image
import pytest

from maeit.case import encode_picture
from maeit.robot.sim import feel
from tests.drivers.fakes import Device
from tests.export.cases import AWKWARD, action, exported, gesture, load, swipe, tap


class Airtest(Device):
    def __init__(self):
        super().__init__((800, 500))
        self.felt, self.typed, self.calls, self.found = [], "", [], False
        self.touch_proxy = SimpleNamespace(ori_transformer=lambda xy: xy, perform=self.perform)
        self.get_current_resolution, self.snapshot = lambda: self.size, self.picture

    def perform(self, events, interval):
        for kind, value, finger in events:
            if kind == "sleep":
                self.wait(value)
            elif kind == "up":
                self.feel(finger, *np.multiply(self.down[finger][-1][1:], self.size), lift=True)
            else:
                self.feel(finger, *value)
        self.felt.append(feel(self.strokes, self.size_mm))
        self.strokes = []

    def shell(self, command):
        _, kind, run = shlex.split(command)
        self.typed += run.replace("%s", " ") if kind == "text" else "\n"

    def text(self, text, enter):
        assert not enter and not any(character.isascii() for character in text)
        self.typed += text


@pytest.fixture
def device(monkeypatch):
    device = Airtest()
    api = SimpleNamespace(device=lambda: device, Template=str, exists=lambda _: device.found, auto_setup=lambda _: None)
    for name in ("keyevent", "start_app", "stop_app"):
        setattr(api, name, lambda value, name=name: device.calls.append((name, value)))
    events = SimpleNamespace(
        DownEvent=lambda coordinates, contact: ("down", coordinates, contact),
        MoveEvent=lambda coordinates, contact: ("move", coordinates, contact),
        UpEvent=lambda contact: ("up", None, contact),
        SleepEvent=lambda seconds: ("sleep", seconds, None),
    )
    tree = {"children": [{"payload": {"text": AWKWARD, "pos": [0.7, 0.2], "size": [0.2, 0.1], "visible": True}}]}
    poco = SimpleNamespace(agent=SimpleNamespace(hierarchy=SimpleNamespace(dump=lambda: tree)))
    modules = {
        "airtest.core": SimpleNamespace(api=api),
        "airtest.core.android.touch_methods.base_touch": events,
        "poco.drivers.android.uiautomation": SimpleNamespace(AndroidUiautomationPoco=lambda *_, **__: poco),
    }
    for name, module in modules.items():
        monkeypatch.setitem(sys.modules, name, module)
    monkeypatch.setattr(time, "sleep", lambda _: None)
    monkeypatch.setenv("MAEIT_TIMEOUT_S", "0")
    return device


def test_the_script_makes_every_gesture_and_types_text_as_text(tmp_path, device, monkeypatch):
    two = [[0.4, 0.5], [0.6, 0.5]]
    gestures = [
        tap(text=AWKWARD, shows=[AWKWARD]),
        gesture("double_tap", two[:1]),
        gesture("long_press", two[:1]),
        swipe("down", [0.5, 0.2], [0.5, 0.8]),
        swipe("left", [0.8, 0.5], [0.2, 0.5]),
        gesture("rotate", two, direction="ccw", angle_deg=200),
        gesture("zoom", two, direction="out", scale=0.5),
    ]
    more = [tap(typing=0, typed=AWKWARD), action("secret", name="pin"), action("key", key="back")]
    script, _ = exported(tmp_path, "airtest", gestures + more, "--app", "org.example")
    monkeypatch.setenv("SECRET_PIN", "`id`\n")
    load(script)
    assert [(one.gesture, one.direction) for one in device.felt] == [
        (s["gesture"], s.get("direction")) for s in gestures
    ]
    assert device.felt[0].at == pytest.approx([0.7, 0.2])
    assert device.typed == AWKWARD + "`id`\n"
    assert device.calls == [("stop_app", "org.example"), ("start_app", "org.example"), ("keyevent", "4")]


@pytest.mark.parametrize(("found", "at"), [((440, 260), (0.55, 0.52)), ((40, 30), (0.5, 0.5)), (False, (0.5, 0.5))])
def test_an_icon_is_sought_by_its_picture_near_its_place(tmp_path, device, found, at):
    name, data = encode_picture(np.full((20, 30, 3), 90, np.uint8))
    (tmp_path / "pictures").mkdir()
    (tmp_path / "pictures" / name).write_bytes(data)
    step = tap(target={"text": None, "box": [0.45, 0.45, 0.55, 0.55], "picture": name})
    script, _ = exported(tmp_path, "airtest", [step], pictures_folder="pictures")
    (picture,) = script.parent.glob("*.png")
    assert picture.name in script.read_text("utf-8") and np.shape(PIL.Image.open(picture)) == (20, 30, 3)
    device.found = found
    load(script)
    assert device.felt[0].at == pytest.approx(at)


@pytest.mark.parametrize(
    ("step", "why"),
    [
        (action("button", button=AWKWARD), "hardware button"),
        (action("key", key="menu"), "none of the keys"),
        (tap(typing=0, typed="h\ufffdllo"), "could not be read"),
        (tap(device="watch"), "on the device watch"),
    ],
)
def test_a_step_that_was_not_exported_is_named_and_fails_the_script(tmp_path, device, step, why):
    script, said = exported(tmp_path, "airtest", [tap(), step, tap()], devices=("phone", "watch"))
    assert why in said and why in script.read_text("utf-8").partition("\nfrom ")[0]
    with pytest.raises(AssertionError, match=f"Step 2.*not exported, because .*{why}"):
        load(script)
    assert len(device.felt) == 1


def test_new_words_on_the_expected_screen_stand_for_it(tmp_path, device):
    def screen(name, *texts):
        elements = [{"kind": "text", "box": [0, n / 9, 1, (n + 1) / 9], "text": text} for n, text in enumerate(texts)]
        return {"id": name, "node": name, "elements": elements}

    screens = [screen("a", "12:30", "Shop"), screen("b", "12:31", "Shop", "Your basket", "Milk")]
    script, _ = exported(tmp_path, "airtest", [tap(before="a", after="b", expect={"screen": "b"})], screens=screens)
    with pytest.raises(AssertionError, match="Step 1, tap: 'Your basket' is not shown"):
        load(script)
