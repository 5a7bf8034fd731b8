import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from maeit.case import TextCheck
from maeit.errors import InputError
from maeit.geometry import project, rectangle, similarity
from maeit.text.checking import check_lines
from maeit.text.lines import Line, in_reading_order

SIZE = 1000, 600


def line(text, x=20, y=20, confidence=1.0, height=30):
    return Line(text, rectangle(x, y, x + len(text) * height / 2, y + height), confidence)


def find(shown, text, **options):
    lines = [line(shown)] if isinstance(shown, str) else shown
    return check_lines(lines, SIZE, [TextCheck(text=text, **options)])[0]


@pytest.mark.parametrize(
    ("shown", "wanted"),
    [
        ("22.5°C", "22.5 °C"),
        ("22.5℃", "22.5 °C"),
        ("22.5 C", "22.5 °C"),
        ("22.5°℃", "22.5 °C"),
        ("T=22.5", "22.5"),
        ("22,5 °C", "22.5 °C"),
        ("22. 5 °C", "22.5°"),
        ("\uff12\uff12.\uff15", "22.5"),
        ("\u22123 °C", "-3 °C"),
        ("- 22.5 +", "22.5"),
        ("Range: 240km.", "240 km"),
        ("Range240km", "240"),
        ("1 234 km", "1234 km"),
        ("Jan 5,2024", "Jan 5, 2024"),
        ("10-20", "10 - 20"),
        ("EnergySaver", "energy saver"),
        ("WiFi", "Wi-Fi"),
        ("lnfo", "Info"),
        ("AII caIIs", "ALL CALLS"),
        ("0FF", "Off"),
        ("0V", "0 V"),
        ("Zurück", "Zuru\u0308ck"),
        ("Not connected", "not connected"),
        ("Do not disturb On", "On"),
        ("No. Connected", "Connected"),
        ("蓝牙已连接", "已连接"),
        ("温度22.5℃", "温度 22.5 °C"),
        ("空调\uff1a开", "开"),
    ],
)
def test_the_same_text_passes_however_it_is_spaced_or_drawn(shown, wanted):
    assert find(shown, wanted).passed
    assert not find(shown, wanted, absent=True).passed


@pytest.mark.parametrize(
    ("shown", "wanted"),
    [
        *((shown, "22.5") for shown in ("23.5", "122.5", "-22.5", "- 22.5", "Out-22.5", "22.55", "225", "22 5")),
        *((shown, "22.5") for shown in ("2 2.5", "22:5", "1.22.5", "22.5.1", "A22.5", "=22.5", "\u201322.5")),
        *((shown, "22") for shown in ("22.5", "22 .5", "22, 5", "22:30", "22/30", "22B", "2024-22")),
        *((shown, "Connected") for shown in ("Not connected", "Disconnected", "Not yet connected", "Connectad")),
        *((shown, "Connected") for shown in ("No devices connected", "Isn't connected", "No longer connected")),
        *((shown, "On") for shown in ("Off", "Only", "Button", "On/Off", "In")),
        (".5", "5"),
        ("22.5", "-22.5"),
        ("1 234 km", "234 km"),
        ("1,234", "1.234"),
        ("10²", "102"),
        ("22.5 °F", "22.5 °C"),
        ("240 km/h", "240 km"),
        ("$5", "€5"),
        ("Fall", "FAIL"),
        ("Mail", "Mall"),
        ("E10", "E1"),
        ("蓝牙未连接", "连接"),
        ("无法连接", "连接"),
        ("未连接", "已连接"),
        ("断开", "开"),
    ],
)
def test_another_value_never_passes(shown, wanted):
    assert not find(shown, wanted).passed


@given(st.from_regex(r"-?[0-9]{1,4}(\.[0-9]{1,2})?", fullmatch=True), st.data())
def test_a_number_that_is_one_character_off_fails(number, data):
    place = data.draw(st.integers(0, len(number)))
    other = number[:place] + data.draw(st.sampled_from("0123456789")) + number[place + data.draw(st.integers(0, 1)) :]
    assert find(f"Set {other} km", f"Set {number} km").passed == (other == number)


@given(st.text(max_size=30), st.text(min_size=1, max_size=8), st.booleans())
def test_any_text_gets_a_finding_or_a_clear_error(shown, wanted, absent):
    try:
        assert find([line(shown), line(shown, y=52)], wanted, absent=absent).reason
    except InputError as error:
        assert "no letter" in str(error) or "does not know" in str(error)


@pytest.mark.parametrize(
    ("shown", "wanted", "tolerance", "passes"),
    [
        ("22.8 °C", "22.5 °C", 0.3, True),
        ("22.9 °C", "22.5 °C", 0.3, False),
        ("22.5 °F", "22.5 °C", 1, False),
        ("-0.5", "0.5", 0.5, False),
        ("22.50", "22.5", 0, True),
        ("1.236 km", "1.234 km", 5, True),
        ("4.234 km", "1.234 km", 5, False),
        ("1.236 V", "1.234 V", 0.01, True),
        ("1,234.6", "1234.5", 0.1, True),
    ],
)
def test_a_tolerance_loosens_only_the_numbers(shown, wanted, tolerance, passes):
    assert find(shown, wanted, tolerance=tolerance).passed == passes


@pytest.mark.parametrize("check", [" ", "...", TextCheck(text="On", tolerance=1), TextCheck(text="12:30", tolerance=1)])
def test_a_meaningless_check_is_refused(check):
    with pytest.raises(InputError):
        check_lines([line("On")], SIZE, [check])


@pytest.mark.parametrize("degrees", [0, 20, 90, 180, -135])
def test_a_text_is_followed_across_split_and_wrapped_lines_at_any_angle(degrees):
    lines = [line("Your phone"), line("is now", x=180), line("Help", x=700), line("connected", y=56)]
    turned = [Line(one.text, project(similarity(np.radians(degrees)), one.quad)) for one in lines]
    assert find(turned, "phone is now connected").passed
    assert not find(turned, "now Help").passed
    assert in_reading_order(turned[::-1]) == turned


def test_splitting_or_wrapping_does_not_hide_what_changes_the_sense():
    assert not find([line("Not"), line("connected", y=54)], "Connected").passed
    assert not find([line("Dis-"), line("connected", y=54)], "Connected").passed
    assert not find([line("1"), line("22.5", x=33)], "22.5").passed
    assert not find([line("-"), line("22.5", x=40)], "22.5").passed
    assert not find([line("22"), line(".5", x=52)], "22").passed
    assert find([line("22"), line(".5", x=52)], "22.5").passed


def test_a_failure_names_the_nearest_miss_and_its_place():
    finding = find([line("Fan 3"), line("Driver 23.5 °C", y=200)], "22.5 °C")
    assert (finding.seen, finding.nearest) == (None, "23.5 °C")
    assert finding.quad == pytest.approx(rectangle(125, 200, 230, 230))
    assert find("Not connected", "Connected").reason == '"Connected" is not shown; it says "Not connected"'


def test_a_region_hides_the_rest_but_never_cuts_a_number():
    lines = [line("122.5"), line("19.0", x=800)]
    assert find(lines, "19.0", region=(0.5, 0, 1, 1)).passed
    assert not find(lines, "19.0", region=(0, 0, 0.5, 1)).passed
    assert find(lines, "19.0", region=(0, 0, 0.5, 1), absent=True).passed
    assert not find(lines, "22.5", region=(0.035, 0, 0.5, 1)).passed


@pytest.mark.parametrize(
    "lines",
    [
        [line("Driver"), line("22.5 °C", x=600), line("Passenger", y=60), line("19.0 °C", x=600, y=60)],
        [line("Driver"), line("Passenger", x=600), line("22.5 °C", y=60), line("19.0 °C", x=600, y=60)],
        [line("22.5 °C"), line("19.0 °C", x=600), line("Driver", y=60), line("Passenger", x=600, y=60)],
        [line("Driver 22.5 °C Passenger 19.0 °C")],
        [line("Driver: 22.5 °C"), line("Passenger: 19.0 °C", y=54)],
        [line("22.5 °C Driver"), line("19.0 °C Passenger", y=54)],
    ],
)
def test_each_label_has_its_own_value(lines):
    for label, own, other in (("Driver", "22.5 °C", "19.0 °C"), ("Passenger", "19.0 °C", "22.5 °C")):
        assert find(lines, own, beside=label).passed
        assert not find(lines, other, beside=label).passed
        assert find(lines, other, beside=label).nearest == own


def test_a_label_whose_value_is_missing_does_not_borrow_one():
    assert not find([line("Wi-Fi"), line("Bluetooth On", y=60)], "On", beside="Wi-Fi").passed
    assert not find([line("Wi-Fi"), line("Bluetooth", y=60), line("On", x=600, y=60)], "On", beside="Wi-Fi").passed
    assert not find("Wi-Fi: Off Bluetooth: On", "On", beside="Wi-Fi").passed
    assert not find([line("Outside temperature 5"), line("Temperature 22", y=99)], "5", beside="Temperature").passed


def test_a_doubtful_reading_passes_nothing():
    assert not find([line("22.5", confidence=0.6)], "22.5").passed


def test_an_absence_needs_a_picture_that_can_be_read():
    assert find("All is well", "Error", absent=True).passed
    assert find("Not connected", "Connected", absent=True).passed
    assert not find([], "Error", absent=True).passed
    assert not find([line("AlI is wcll", confidence=0.6)], "Error", absent=True).passed
    assert not find([line("All is well"), line("Errcr", y=200, confidence=0.6)], "Error", absent=True).passed
    assert not find("All is well", "Error", absent=True, beside="Status").passed
