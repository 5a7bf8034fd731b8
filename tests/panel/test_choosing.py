import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from maeit import boxes
from maeit.geometry import rectangle
from maeit.panel.alphabet import TOKENS, UNKNOWN
from maeit.panel.beside import with_captions, with_plates
from maeit.panel.button import Button
from maeit.panel.detection import merged
from maeit.panel.labels import decoded
from maeit.replay.buttons import where_to_press
from maeit.replay.results import Mismatch
from maeit.text.lines import Line


def key(text, x=0, y=0, confidence=0.99, **odds):
    box = np.array([x, y, x + 40, y + 40], float)
    return Button(
        box, text, confidence, "button" if text else "blank", boxes.centre(box), {text or "": confidence} | odds
    )


def row(*texts):
    return [key(text, 100 * i) for i, text in enumerate(texts)]


@pytest.mark.parametrize(
    ("name", "label"),
    [("1", "1"), ("b1", "B1"), ("Door open", "open"), ("open", "OPEN DOOR"), ("bell", "alarm"), ("+", "plus"),
     ("minus", "-"), ("ac", "A/C"), ("pause", "play pause"), ("Delay start", "DELAY  START")],
)  # fmt: skip
def test_a_name_finds_its_label_or_a_synonym(name, label):
    assert where_to_press(name, row("11", label, "close")).tolist() == [120, 20]


@pytest.mark.parametrize(
    ("name", "label"),
    [("1", "11"), ("1", "-1"), ("1", "B1"), ("15", "1.5"), ("12", "1 2"), ("Vol +", "Vol -"), ("on", "OFF"),
     ("open", "close"), ("Start", "Delay start"), ("lock", "unlock"), ("play", "pause"), ("0", "O")],
)  # fmt: skip
def test_a_label_that_is_only_like_the_name_is_refused_and_named(name, label):
    with pytest.raises(Mismatch, match="no button is labelled") as refusal:
        where_to_press(name, row(label))
    assert f'"{label}"' in str(refusal.value)


def test_the_very_word_goes_before_a_synonym():
    assert where_to_press("call", row("phone", "CALL"))[0] == 120


def test_two_buttons_with_the_label_are_refused():
    with pytest.raises(Mismatch, match="2 buttons are labelled"):
        where_to_press("3", row("3", "3"))


@pytest.mark.parametrize("panel", [[key("B", confidence=0.6)], [key("B"), key("8", 100, confidence=0.55, B=0.4)]])
def test_an_unsure_label_or_a_likely_rival_is_refused(panel):
    with pytest.raises(Mismatch, match="not certain"):
        where_to_press("B", panel)


def test_an_empty_view_is_refused():
    with pytest.raises(Mismatch, match="sees no buttons"):
        where_to_press("1", [])


@pytest.mark.parametrize("side", [45, -45])
@pytest.mark.parametrize("pitch", [90, 105, 200])
def test_the_blank_beside_a_plate_is_pressed(side, pitch):
    places = {f"{x}{y}": (pitch * x, 80 * y) for x in range(3) for y in range(3)}
    panel = [one for text, (x, y) in places.items() for one in (key(text, x, y), key(None, x + side, y))]
    assert where_to_press("11", with_plates(panel)).tolist() == [pitch + side + 20, 100]


def test_a_spare_blank_among_labelled_buttons_is_left_alone():
    panel = [key(text, 50 * (i % 2), 50 * (i // 2)) for i, text in enumerate(["1", "2", "3", "4", "5", None])]
    assert where_to_press("5", with_plates(panel)).tolist() == [20, 120]


def test_one_label_beside_one_blank_could_be_either():
    with pytest.raises(Mismatch, match="may be a plate"):
        where_to_press("up", with_plates([key("up"), key(None, 45)]))


@pytest.mark.parametrize(("top", "texts"), [(44, ["Spin", None]), (64, [None, None]), (84, [None, "Spin"])])
def test_a_caption_names_only_a_button_that_is_clearly_the_nearest(top, texts):
    named = with_captions([key(None), key(None, y=100)], [Line("Spin", rectangle(0, top, 40, top + 12))])
    assert [button.text for button in named] == texts


@pytest.mark.parametrize(
    ("columns", "label"),
    [
        ("1,1,,1", "11"),
        ("1,1,1", "1"),
        ("-,,2", "-2"),
        ("star,G", "G"),
        ("open,open", "open"),
        ("up,3", UNKNOWN),
        (",", ""),
    ],
)
def test_columns_spell_a_label(columns, label):
    assert decoded(np.eye(len(TOKENS))[[TOKENS.index(token) for token in columns.split(",")]]) == {label: 1}


@given(st.lists(st.tuples(*[st.floats(0, 100)] * 2, *[st.floats(5, 60)] * 2, st.floats(0.1, 1)), max_size=25))
def test_merged_finds_never_lie_on_one_another(finds):
    look = np.reshape([(x, y, x + w, y + h, score) for x, y, w, h, score in finds], (-1, 5))
    found, scores = merged([look[::2], look[1::2]], np.array([1, 1.5]), 0.2)
    assert (scores >= 0.2).all() and (np.triu(boxes.iou(found[:, None], found), 1) <= 0.6).all()
