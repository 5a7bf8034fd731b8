import numpy as np
import pytest

from maeit import boxes, load_case, save_case
from maeit.case import SecretStep
from maeit.case.wording import in_words
from maeit.gui.graph import same_screen
from maeit.gui.targets import Contact, choose
from tests.drawn import Sketch, recorded, tap

ROWS = ["Wi-Fi", "Bluetooth", "Location", "Dark mode"]


def login(hint, value, hidden=False):
    return Sketch("Account").words("Welcome back").field(hint, value, hidden).button("Sign in").keyboard()


def typing(hint, text, hidden=False):
    sketches = [login(hint, text[:n], hidden) for n in range(len(text) + 1)]
    return recorded([*sketches, Sketch("Inbox").words("No messages")], [*text, "Go"])


def test_a_case_reads_like_a_test_and_holds_its_path():
    home, details = (
        Sketch("Settings").rows(ROWS, on=[]),
        Sketch("Location").words("Updated 2 minutes ago").button("Close"),
    )
    case = recorded(
        [home, Sketch("Settings").rows(ROWS, on=["Wi-Fi"]), details, home], ["Wi-Fi toggle", "Location", "Close"]
    )
    assert list(map(in_words, case.steps)) == ['tap the toggle "Wi-Fi"', 'tap "Location"', 'tap "Close"']
    assert case.gui_path == ["Settings", "Location", "Settings"]
    toggled, opened, _ = case.steps
    assert (toggled.target.path, toggled.target.neighbours["left"]) == ("list/row 1/toggle", "Wi-Fi")
    assert toggled.expect.changes and not toggled.expect.texts
    assert (opened.expect.screen, opened.expect.texts) == ("Location", ["Location", "Close"])


def test_a_clock_or_a_value_makes_no_new_screen_but_another_title_does():
    def page(title, value, clock):
        return Sketch(title).words(f"{value} unread").rows(ROWS).page(clock)

    assert same_screen(page("Inbox", 3, "9:41"), page("Inbox", 12, "10:02"))
    assert not same_screen(page("Inbox", 3, "9:41"), page("Archive", 3, "9:41"))


@pytest.mark.parametrize(("above_mm", "text"), [(0, "Sign in"), (3, "Sign in"), (25, None)])
def test_a_point_just_ahead_of_a_button_means_the_button(above_mm, text):
    sketch = Sketch("Account")
    sketch.y = 400
    page, top = sketch.button("Sign in").page(), sketch.places["Sign in"][1]
    contact = Contact(np.array([62.0, 110.0]), np.array([0.0, 1.0]), np.eye(3))
    index = choose(tap((0.5, top - above_mm / 110)), page, contact, np.zeros((9, 9), bool)).index
    assert (None if index is None else page.label(index)) == text


def test_taps_on_a_keyboard_carry_their_text():
    case = typing("Name", "mila")
    assert [(step.typing, step.typed) for step in case.steps] == [(1, "mila"), *[(1, None)] * 3, (None, None)]


@pytest.mark.parametrize("hint", ["Password", "Code word"])
def test_nothing_of_a_hidden_text_is_in_the_case_or_its_pictures(tmp_path, hint):
    save_case(typing(hint, "fjord", hidden=True), tmp_path / "case.json")
    case = load_case(tmp_path / "case.json")
    secret, enter = case.steps
    assert isinstance(secret, SecretStep) and secret.name == ("PASSWORD" if hint == "Password" else "SECRET")
    assert enter.target.text == "Go" and len(case.screens) == 3
    assert {path.name for path in (tmp_path / "case.pictures").iterdir()} == case.picture_names
    for screen in case.screens[:2]:
        rgba = case.pictures.rgba(screen.picture)
        assert not [element for element in screen.elements if element.text in list("fjord")]
        for place in (login(hint, "").places[name] for name in [*"fjord", hint]):
            patch = boxes.crop(rgba, boxes.padded(place * ([540, 960] * 2), -8))
            assert patch[..., 3].max() == 0 and np.ptp(patch[..., :3]) < 12


def test_the_samples_steps_have_screens_with_no_hand_in_them(sample_case):
    screens = sample_case.screens_by_id
    assert all(step.before in screens and step.after in screens for step in sample_case.steps)
    assert [step.after for step in sample_case.steps[:-1]] == [step.before for step in sample_case.steps[1:]]
    for screen in screens.values():
        assert (sample_case.pictures.rgba(screen.picture)[..., 3] > 0).mean() == pytest.approx(screen.seen, abs=0.01)
