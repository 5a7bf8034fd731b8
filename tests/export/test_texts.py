import pytest

from maeit.export.runtime.app import App
from maeit.export.runtime.texts import Shown, content_of, holds, labelled


@pytest.mark.parametrize(
    ("content", "text", "tolerance", "found"),
    [
        ("Wi-Fi\nconnected.", "Connected", None, True),
        ("Disconnected", "Connected", None, False),
        ("Not connected", "Connected", None, False),
        ("No\nConnected", "Connected", None, True),
        ("Total:\n5kg", "Total: 5 kg", None, True),
        ("15 1.5 5.1 -5 50", "5", None, False),
        ("a+b", "a.b", None, False),
        ("已经保存了", "保存", None, True),
        ("21.4 °C", "21 °C", 0.5, True),
        ("21.6 °C", "21 °C", 0.5, False),
        ("-21 °C", "21 °C", 0.5, False),
        ("at -3,1", "-3", 0.2, True),
    ],
)
def test_a_text_is_found_only_as_whole_words_and_numbers(content, text, tolerance, found):
    assert holds(content, text, tolerance) == found


ROWS = [
    Shown("Temperature outside", 0, 0, 0.5, 0.1),
    Shown("3", 0.8, 0, 0.9, 0.1),
    Shown("Temperature", 0, 0.2, 0.5, 0.3),
    Shown("21", 0.8, 0.2, 0.9, 0.3),
    Shown("Mode: eco", 0, 0.4, 0.5, 0.5),
    Shown("Fan", 0, 0.6, 0.5, 0.7),
    Shown("High", 0, 0.7, 0.5, 0.8),
]


@pytest.mark.parametrize(("label", "value"), [("Temperature", "21"), ("Mode", "eco"), ("Fan", "High"), ("Door", None)])
def test_a_label_leads_to_its_own_value(label, value):
    assert content_of(ROWS, label, None) == value


def test_a_target_is_not_a_longer_label_unless_it_was_cut_short():
    assert labelled(ROWS, "Mode") == []
    assert labelled(ROWS, "temperature") == [ROWS[2]]
    assert labelled(ROWS, "Temperature out…") == [ROWS[0]]
    assert labelled(ROWS, "Temperature\noutside") == [ROWS[0]]
    assert labelled(ROWS, "Fan\nHigh") == [ROWS[5]]


class List(App):
    """Its one row is out of view until it has been scrolled this far."""

    def __init__(self, y):
        super().__init__()
        self.y, self.timeout_s, self.swipes = y, 0, 0

    def read(self):
        return [("Row", 0, self.y, 1, self.y + 0.1)]

    def perform(self, strokes):
        ((_, rows),) = strokes
        self.y, self.swipes = self.y + rows[-1][2] - rows[0][2], self.swipes + 1

    picture = size = send_text = wait = lambda *_: None


@pytest.mark.parametrize("y", [1.5, -0.6])
def test_after_a_swipe_a_target_is_sought_by_scrolling(y):
    app = List(y)
    assert app.find("Row", (0.5, 0.5), scroll="up") == pytest.approx([0.5, app.y + 0.05])


@pytest.mark.parametrize(("scroll", "swipes"), [("up", 9), (None, 0)])
def test_the_search_is_bounded_and_never_falls_back_on_the_point(scroll, swipes):
    app = List(50)
    with pytest.raises(AssertionError, match="'Row' is not shown"):
        app.find("Row", (0.5, 0.5), scroll=scroll)
    assert app.swipes == swipes


def test_an_absence_on_a_blank_display_and_a_dead_control_fail():
    app = List(50)
    with pytest.raises(AssertionError, match="nothing can be read"):
        app.expect("Error", absent=True)
    app.press((0.5, 0.5), (0, 0.06))
    with pytest.raises(AssertionError, match="did not change"):
        app.expect_change()


def test_digits_are_tapped_on_an_apps_own_pad():
    app, taps = List(0), []
    app.read = lambda: [(str(digit), digit / 10, 0.5, (digit + 1) / 10, 0.6) for digit in range(10)]
    app.perform = lambda strokes: taps.append(int(strokes[0][1][0][1] * 10))
    app.type("4409")
    assert taps == [4, 4, 0, 9]
