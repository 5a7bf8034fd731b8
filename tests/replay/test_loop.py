import base64
import io
import json
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

import maeit.drivers
from maeit import InputError, save_case
from maeit.case import CheckStep, Device, KeyStep, LaunchStep, SecretStep, Target, TypeStep
from maeit.cli import main
from maeit.errors import RigError
from maeit.gui.reading import read_page
from maeit.replay.eyes import Eyes
from maeit.replay.preflight import Options
from maeit.replay.suite import replay
from tests.drawn import DrawnDevice, Sketch, recorded, tap

ROWS = ["Wi-Fi", "Bluetooth", "Sound", "Battery", "Storage", "Privacy", "Language", "Backups", "Location"]


class Settings(DrawnDevice):
    can_launch = True

    def __init__(self, size=(360, 640), dark=False, fault=None):
        super().__init__()
        self.size, self.dark, self.fault = size, dark, fault
        self.scroll_room = max(0, 80 + 56 * len(ROWS) - size[1])
        self.launch("")

    def launch(self, app):
        self.page, self.on = "Settings", []

    def draw(self):
        sketch = Sketch(self.page, self.size, self.dark)
        if self.page == "Settings":
            sketch.rows(ROWS, self.on, self.scrolled)
        elif self.page == "Help":
            sketch.words("Ask a question").button("Close")
        else:
            sketch.words("Used by maps").words("Kept on this phone").button(
                "Delete" if self.fault == "label" else "Close"
            )
        return sketch.dialog("Rate this app") if self.fault == "pop-up" and self.on else sketch

    def touched(self, name):
        if self.fault == "unplugged":
            raise RigError("The cable is out.")
        if name and name.endswith("toggle") and self.fault != "dead":
            self.on = [name.removesuffix(" toggle")]
        elif name == "Close":
            self.page = "Settings"
        elif name in ROWS:
            self.page = "Help" if self.fault == "page" else name


TOUCHES = ["Bluetooth toggle", "Location", "Close"]


@pytest.fixture(scope="module")
def case():
    app = Settings()
    sketches = [app.draw()]
    for name in TOUCHES:
        app.touched(name)
        sketches.append(app.draw())
    return recorded(sketches, TOUCHES)


def with_steps(case, *steps):
    return case.model_copy(update={"steps": list(steps)})


def statuses(result):
    return [step.status for step in result.steps]


def test_a_case_passes_on_another_size_and_theme_with_one_touch_a_step(case):
    device = Settings((430, 900), dark=True)
    assert (replay(case, device).reason, device.log) == ("", TOUCHES)


def test_a_target_below_the_fold_is_scrolled_to(case):
    device = Settings((360, 480))
    assert (replay(case, device).reason, device.log) == ("", ["Bluetooth toggle", "<scroll>", "Location", "Close"])


@pytest.mark.parametrize(
    ("fault", "number", "reason"),
    [
        ("dead", 1, "did not react"),
        ("pop-up", 2, "dialog|not"),
        ("page", 2, "is not"),
        ("label", 3, "not here"),
    ],
)
def test_a_fault_fails_its_step_and_no_touch_is_repeated(case, fault, number, reason):
    device = Settings(fault=fault)
    result = replay(case, device)
    assert statuses(result) == ["passed"] * (number - 1) + ["failed"] + ["skipped"] * (3 - number)
    assert re.search(reason, result.reason) and "Seen" in result.steps[number - 1].pictures
    taps = [name for name in device.log if name != "<scroll>"]
    assert taps == TOUCHES[: len(taps)]


def test_a_slow_screen_is_waited_for(case):
    class Slow(Settings):
        ready_s = 0

        def touched(self, name):
            self.frozen, self.ready_s = self.draw(), self.clock_s + 3
            super().touched(name)

        def look(self):
            return self.frozen.picture() if self.clock_s < self.ready_s else super().look()

    assert replay(case, Slow()).status == "passed"
    assert statuses(replay(case, Slow(), Options(timeout_s=1)))[0] == "failed"


def test_a_run_can_start_at_a_later_step_but_only_from_its_screen(case):
    assert statuses(replay(case, Settings(), Options(from_step=2))) == ["skipped", "passed", "passed"]
    device = Settings()
    assert 'the screen is not "Location"' in replay(case, device, Options(from_step=3)).reason and not device.log


def test_a_label_written_by_hand_takes_a_variable(case):
    steps = tap((0.5, 0.5), target=Target(text="${row}")), CheckStep(action="check", expect=["${row}", "Used by maps"])
    device = Settings()
    assert (replay(with_steps(case, *steps), device, Options({"row": "Sound"})).reason, device.log) == ("", ["Sound"])


def test_a_bare_place_is_not_tried_on_a_display_of_another_shape(case):
    device = Settings((640, 360))
    assert "another shape" in replay(with_steps(case, tap((0.3, 0.5))), device).reason and not device.log


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        (tap((0.5, 0.5), needs_review=True), "needs review"),
        (SecretStep(action="secret", name="pin"), "SECRET_PIN"),
        (TypeStep(action="type", text="${user}"), "--var user="),
        (KeyStep(action="key", key="home"), "no home key"),
        (tap((0.5, 0.5)).model_copy(update={"gesture": "double_tap"}), "too slow"),
    ],
)
def test_what_cannot_be_done_is_refused_before_the_first_move(case, step, cause):
    device = Settings()
    device.why_not = lambda gesture: "too slow" if gesture == "double_tap" else None
    with pytest.raises(InputError, match=f"step 4: .*{cause}"):
        replay(with_steps(case, *case.steps, step), device)
    assert not device.log


class Login(DrawnDevice):
    def __init__(self, keyboard=True):
        super().__init__()
        self.value, self.keyboard, self.can_type = "", keyboard, not keyboard

    def draw(self):
        sketch = Sketch("Account").words("Welcome back").field("Name", self.value)
        return sketch.keyboard() if self.keyboard else sketch

    def touched(self, name):
        self.value += " " if name == "space" else name

    def type_text(self, text):
        self.value += text


@pytest.mark.parametrize("keyboard", [True, False])
def test_recorded_typing_is_tapped_or_typed_as_the_device_allows(keyboard):
    app, sketches = Login(), []
    for app.value in ("", "w", "we", "web"):
        sketches.append(app.draw())
    device = Login(keyboard)
    assert (replay(recorded(sketches, "web"), device).reason, device.value) == ("", "web")


def test_a_secret_is_typed_key_by_key_and_is_in_no_result(case):
    steps = SecretStep(action="secret", name="word"), CheckStep(action="check", expect=["quartz oak"], within_s=0)
    device = Login()
    result = replay(with_steps(case, *steps), device, Options(secrets={"SECRET_WORD": "quartz oil"}))
    assert (
        device.value == "quartz oil"
        and statuses(result) == ["passed", "failed"]
        and "oil" not in result.steps[1].reason
    )
    for step in result.steps:
        texts = read_page(np.array(Image.open(io.BytesIO(step.pictures["Seen"])).convert("RGB"))).texts
        assert "Welcome back" in texts and not any("quartz" in text for text in texts)


@pytest.fixture
def run(monkeypatch, tmp_path):
    """Runs `maeit replay` with this device behind --adb, for a user who has no rig."""
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))

    def replay_with(device, *words):
        monkeypatch.setattr(maeit.drivers, "Adb", lambda serial: device)
        return CliRunner().invoke(main, ["replay", *map(str, words)], catch_exceptions=False)

    return replay_with


def test_one_failure_does_not_spoil_a_suite_and_all_is_in_one_report(case, run, tmp_path):
    hostile = CheckStep(action="check", expect=["<script>alert(1)</script>"], within_s=0)
    save_case(with_steps(case, *case.steps[:2], hostile), tmp_path / "a.json")
    save_case(case, tmp_path / "b.json")
    save_case(with_steps(case, LaunchStep(action="launch", app="settings")), tmp_path / "start.json")
    (tmp_path / "notes.json").write_text("{}")
    result = run(Settings(), tmp_path, "--adb", "--setup", tmp_path / "start.json", "--junit", tmp_path / "junit.xml")
    assert result.exit_code == 1 and re.search("FAILED  a.json: step 3.*\nPASSED  b.json", result.stdout)
    root = ElementTree.parse(tmp_path / "junit.xml").getroot()
    assert (root.get("tests"), root.get("failures"), root.get("errors")) == ("6", "1", "0")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "<script>" not in page and "&lt;script&gt;" in page and page.count("<figcaption>Expected") == 5
    assert Image.open(io.BytesIO(base64.b64decode(re.search('base64,([^"]+)', page)[1]))).height == 640


def test_a_broken_case_is_an_error_and_the_others_run(case, run, tmp_path):
    save_case(case, tmp_path / "b.json")
    data = json.loads((tmp_path / "b.json").read_text())
    data["steps"][1]["expect"]["screen"] = "Locaton"
    (tmp_path / "a.json").write_text(json.dumps(data))
    result = run(Settings(), tmp_path, "--adb")
    assert result.exit_code == 2 and "step 2, expect.screen" in result.stderr and "PASSED  b.json" in result.stdout


def test_a_broken_rig_ends_the_suite_with_its_cause(case, run, tmp_path):
    for name in "ab":
        save_case(case, tmp_path / f"{name}.json")
    device = Settings(fault="unplugged")
    result = run(device, tmp_path, "--adb")
    assert result.exit_code == 2 and "The cable is out" in result.stderr and len(device.log) == 1
    assert "The cable is out" in (tmp_path / "report.html").read_text("utf-8")


def test_a_dry_run_touches_and_writes_nothing(case, run, tmp_path):
    save_case(case, tmp_path / "a.json")
    device = Settings()
    result = run(device, tmp_path / "a.json", "--adb", "--dry-run")
    assert result.exit_code == 0 and 'tap "Close"' in result.stderr and not device.log
    assert {path.name for path in tmp_path.iterdir()} == {"a.json", "a.pictures"}


def test_a_report_does_not_replace_another_file(case, run, tmp_path):
    save_case(case, path := tmp_path / "a.json")
    device = Settings()
    assert run(device, path, "--adb", "--report", path).exit_code == 2 and not device.log
    assert maeit.load_case(path).steps == case.steps


@pytest.mark.parametrize(("rig", "code"), [([], 3), (["sim"], 0)])
def test_with_no_rig_it_only_rehearses_and_says_so_everywhere(case, run, tmp_path, rig, code):
    save_case(case, tmp_path / "a.json")
    result = run(None, tmp_path / "a.json", "--junit", tmp_path / "junit.xml", "--robot", *rig)
    assert result.exit_code == code and "PASSED" in result.stdout and (tmp_path / "a.rehearsal.jpg").is_file()
    said = [result.stderr.splitlines()[0], result.stdout.splitlines()[-1]]
    assert all("no device is tested" in text for text in [*said, (tmp_path / "a.report.html").read_text("utf-8")])
    assert ElementTree.parse(tmp_path / "junit.xml").getroot().get("skipped") == "3"


class Rooms(DrawnDevice):
    def __init__(self, leads_to=None, label="Help"):
        super().__init__()
        self.page, self.leads_to, self.label = "Rooms", leads_to, label

    def draw(self):
        rows = ["Bedroom 1", "Bedroom 2", "Hall"] if self.page == "Rooms" else ["Lights", "Heating", "Blinds"]
        sketch = Sketch(self.page).rows(rows)
        sketch.text(180, 620, self.label, 10, anchor="mm")
        return sketch

    def touched(self, name):
        self.page = self.leads_to or name


def test_a_page_that_differs_only_in_its_title_is_the_wrong_page():
    app = Rooms()
    first = app.draw()
    app.touched("Bedroom 2")
    case = recorded([first, app.draw()], ["Bedroom 2"])
    assert [replay(case, Rooms(page)).status for page in (None, "Bedroom 1")] == ["passed", "failed"]


def test_a_change_in_the_smallest_print_is_read():
    eyes = Eyes(device := Rooms())
    assert "Help" in eyes.still().texts
    device.label = "Held"
    assert "Held" in eyes.still().texts


@pytest.mark.parametrize(("shown", "code"), [("22.5", 0), ("23.5", 1)])
def test_a_case_acts_on_one_device_and_checks_another(case, run, tmp_path, monkeypatch, shown, code):
    car, phone = DrawnDevice(), Settings()
    car.draw = lambda: Sketch("Climate", (640, 360)).words(f"Cabin {shown}")
    monkeypatch.setattr("maeit.robot.open_camera", lambda source: car)
    check = CheckStep(action="check", device="car", expect=["22.5"], within_s=0)
    both = case.model_copy(update={"devices": [*case.devices, Device(name="car")], "steps": [case.steps[0], check]})
    save_case(both, path := tmp_path / "a.json")
    assert "--device car=" in run(phone, path, "--adb").stderr and not phone.log
    assert run(phone, path, "--adb", "--device", "car=camera:1").exit_code == code
    assert (phone.log, car.log) == (TOUCHES[:1], [])
