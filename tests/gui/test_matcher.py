import json

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from maeit import boxes
from maeit.cli import main
from maeit.gui.matcher import Matcher, locate_text
from maeit.gui.wording import SAME_WORDS, is_reworded, is_stable, likeness
from tests.drawn import Sketch

SETTINGS = ["Wi-Fi", "Bluetooth", "Location", "Dark mode", "Backups"]


def find(name, a, b):
    return Matcher(a.page(), b.page()).locate(a.places[name] * a.page().extent)


def lands_on(match, sketch):
    assert match.box is not None, match.reason
    point = boxes.centre(match.box) / sketch.page().extent[:2]
    return next((name for name, box in sketch.places.items() if boxes.holds(box, point)), None)


@pytest.mark.parametrize("name", ["Location", "Bluetooth toggle", "Dark mode toggle"])
def test_look_alike_rows_are_told_apart_on_another_device_in_another_order(name):
    there = Sketch("Settings", (600, 800), dark=True).rows(["Airplane mode", *SETTINGS[::-1]], on=SETTINGS)
    assert lands_on(find(name, Sketch("Settings").rows(SETTINGS, on=[]), there), there) == name


@pytest.mark.parametrize("name", ["Location", "Location toggle"])
def test_a_row_that_is_gone_is_not_replaced_by_the_one_in_its_place(name):
    there = Sketch("Settings").rows([label for label in SETTINGS if label != "Location"], on=[])
    match = find(name, Sketch("Settings").rows(SETTINGS, on=[]), there)
    assert match.box is None and match.reason.startswith("not here") and match.runner_up is not None


def test_a_numbered_row_is_not_its_neighbour():
    here, there = (Sketch("Orders").rows([f"Order {n}" for n in numbers]) for numbers in ((11, 12, 13), (13, 14, 15)))
    assert find("Order 12", here, there).box is None
    assert lands_on(find("Order 13", here, there), there) == "Order 13"


def test_a_button_whose_value_changed_is_still_that_button():
    here, there = (Sketch("Basket").words("Ready to order").button(f"Pay {n} now") for n in (12, 140))
    assert lands_on(find("Pay 12 now", here, there), there) == "Pay 140 now"


def test_another_label_in_the_same_place_is_not_the_target():
    here, there = (Sketch("Account").field("Email").button(label) for label in ("Sign in", "Sign out"))
    assert "Sign out" in find("Sign in", here, there).reason and find("Sign in", here, there).box is None


def test_a_label_that_is_there_twice_is_ambiguous():
    match = locate_text("Delete", Sketch("Files").button("Delete").button("Delete").page())
    assert match.box is None and match.ambiguous and match.runner_up is not None


@pytest.mark.parametrize(
    ("a", "b", "same"),
    [
        ("Sign in", "SIGN IN", True),
        ("Notifications", "Notlficatlons", True),
        ("Payment meth...", "Payment methods", True),
        ("Item 12", "Item 13", False),
        ("Plan A", "Plan B", False),
        ("Subscribe", "Unsubscribe", False),
        ("Lock", "Unlock", False),
        ("On", "Off", False),
        ("+", "-", False),
    ],
)
def test_texts_may_differ_by_a_slip_of_reading_only(a, b, same):
    assert (likeness(a, b) >= SAME_WORDS) == same


def test_added_words_must_not_turn_the_meaning():
    assert is_reworded("Dark", "Dark theme")
    assert not any(
        is_reworded(*pair) for pair in [("Allow", "Don't allow"), ("Delete", "Delete all"), ("Log", "Log out")]
    )


def test_clocks_and_counters_are_not_stable():
    assert list(filter(is_stable, ["Welcome", "设置", "9:41", "3 unread", "an hour ago", "Today", "+"])) == [
        "Welcome",
        "设置",
    ]


def test_locate_answers_each_box_in_order(tmp_path):
    here, there = Sketch("Settings").rows(SETTINGS), Sketch("Settings", (412, 800)).rows(SETTINGS[1:])
    for name, sketch in (("a.png", here), ("b.png", there)):
        Image.fromarray(sketch.picture()).save(tmp_path / name)
    asked = [",".join(map(str, here.places[name] * here.page().extent)) for name in ("Wi-Fi", "Backups")]
    words = ["locate", "--screenshot", "--json", str(tmp_path / "a.png"), str(tmp_path / "b.png")]
    result = CliRunner().invoke(main, [*words, "--box", asked[0], "--box", asked[1]], catch_exceptions=False)
    absent, found = map(json.loads, result.stdout.splitlines())
    assert absent["box"] is None and boxes.holds(
        there.places["Backups"] * there.page().extent, boxes.centre(found["box"])
    )
    refused = CliRunner().invoke(main, [*words, "--box", "1,2,3"], catch_exceptions=False)
    assert refused.exit_code == 2 and "four numbers" in refused.stderr


def test_nothing_is_found_on_a_blank_screen():
    blank = Sketch(None).page()
    assert Matcher(Sketch("Account").button("Go").page(), blank).locate(np.array([0, 0, 50, 50.0])).box is None
