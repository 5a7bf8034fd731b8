from itertools import product

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from maeit import engine
from maeit.case import TextCheck
from maeit.geometry import similarity, warp
from maeit.text import restoring
from maeit.text.checking import check_image
from maeit.text.ctc import index_of, log_odds
from maeit.text.decoding import decode
from maeit.text.lexicon import Lexicon
from maeit.text.marks import wary_of_lost_marks
from maeit.text.reader import read_crop, read_image
from maeit.text.recognition import Reading, alphabet, likeliest
from maeit.text.tidying import tidied


@pytest.fixture
def passes(monkeypatch):
    calls, run = [], engine.run
    monkeypatch.setattr(engine, "run", lambda *given: calls.append(given[0]) or run(*given))
    return calls


def odds_of(*characters):
    """A column for each character, or for each {character: chance}, with blanks between."""
    odds = np.zeros((2 * len(characters) + 1, len(alphabet())), np.float32)
    odds[::2, 0] = 1
    for column, chances in zip(odds[1::2], characters, strict=True):
        for character, chance in ({chances: 1} if isinstance(chances, str) else chances).items():
            column[index_of(character)] = chance
    return odds


def test_a_clear_line_costs_one_pass_and_a_blurred_upright_one_three(write, passes):
    assert (read_crop(write("Range 240 km")).text, len(passes)) == ("Range 240 km", 1)
    read_crop(write("Range 240 km", blur=6), upright=True)
    assert len(passes) == 1 + 3


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_a_turned_line_is_read_and_its_turn_is_told(write, turns):
    reading = read_crop(np.rot90(write("Heating 47"), -turns))
    assert (reading.text, reading.turns) == ("Heating 47", turns)


@pytest.mark.parametrize("text", ["6", "9", "1", "90"])
def test_a_number_that_reads_both_ways_is_left_as_it_lies(write, text):
    assert read_crop(write(text)).text == text


@pytest.mark.parametrize("degrees", [0, 35, -90, 180])
def test_the_long_lines_say_which_way_up_a_short_number_is(write, degrees):
    picture = write("Fan speed", "90", "Rear heating", size=(260, 260), margin=55, px=24)
    turned = warp(picture, similarity(np.radians(degrees), about=(130, 130)), (260, 260), cv2.BORDER_REPLICATE)
    assert [line.text for line in read_image(turned)] == ["Fan speed", "90", "Rear heating"]


def test_faint_embossed_text_is_found_and_read(write):
    height = cv2.GaussianBlur(write("KT4075", px=110, size=(520, 240), margin=70)[..., 0].astype(float), (0, 0), 2)
    lit = 60 + np.linspace(0, 70, 520) + np.sum(np.gradient(height), 0) / 5
    metal = np.uint8(lit + np.random.default_rng(0).normal(0, 2, lit.shape))
    assert [line.text for line in read_image(cv2.cvtColor(np.rot90(metal), cv2.COLOR_GRAY2RGB))] == ["KT4075"]


@pytest.mark.parametrize("shape", [(1, 1), (2, 900), (900, 2)])
def test_a_sliver_has_no_text(shape):
    sliver = np.full((*shape, 3), 128, np.uint8)
    assert read_image(sliver) == []
    assert read_crop(sliver).confidence < 0.9


@pytest.mark.parametrize("sigma", [1.5, 2.5])
def test_blur_is_measured_and_partly_undone(write, sigma):
    sharp, blurred = write("HEAT", px=60), write("HEAT", px=60, blur=sigma)
    assert restoring.blur_px(blurred) == pytest.approx(sigma, rel=0.3)
    assert cv2.norm(restoring.deblurred(blurred, *restoring.GENTLE), sharp) < 0.9 * cv2.norm(blurred, sharp)


def test_a_slant_is_measured(write):
    assert restoring.slant(restoring.unslanted(write("HILL", margin=12), -0.3)) == pytest.approx(0.3, abs=0.05)


@given(st.integers(0, 10**6))
def test_the_odds_of_a_text_sum_every_path_that_spells_it(seed):
    used = [0, index_of("a"), index_of("b")]
    odds, totals = np.zeros((4, max(used) + 1)), {}
    odds[:, used] = np.random.default_rng(seed).dirichlet(np.ones(3), 4)
    for path in product(used, repeat=4):
        text = likeliest(np.eye(odds.shape[1])[list(path)]).text
        totals[text] = totals.get(text, 0) + odds[range(4), path].prod()
    assert np.exp(log_odds(odds, list(totals))) == pytest.approx(list(totals.values()))


def test_the_lexicon_settles_a_doubtful_letter_but_not_a_clear_one():
    lexicon = Lexicon.of(["Zorbix ready"], general=True)
    assert decode([odds_of(*"Zorb", {"l": 0.7, "i": 0.3}, "x")], lexicon).text == "Zorbix"
    assert decode([odds_of(*"Zorb", {"a": 0.9999, "i": 0.0001}, "x")], lexicon).text == "Zorbax"


def test_a_letter_that_only_the_lexicon_speaks_for_stays_doubtful():
    reading = decode([odds_of(*"Zorb", {"a": 0.95, "i": 0.05}, "x")], Lexicon.of(["Zorbix"], general=True))
    assert reading.text == "Zorbix"
    assert reading.certainties[4] < 0.2


@pytest.mark.parametrize(
    ("columns", "expected", "read"),
    [
        (["2", {"3": 0.55, "2": 0.45}, ".", "5"], "22.5", "23.5"),
        ([{"1": 0.55, "": 0.45}, *"22.5"], "22.5", "122.5"),
        (["O", {"f": 0.55, "n": 0.45}, {"f": 0.55, "": 0.45}], "On", "Off"),
        (["L", "o", {"o": 0.6, "c": 0.4}, *"ked"], "Locked", "Looked"),
        ([{"未": 0.55, "已": 0.45}, *"连接"], "已连接", "未连接"),
    ],
)
def test_the_lexicon_never_turns_one_value_into_another(columns, expected, read):
    assert decode([odds_of(*columns)], Lexicon.of([expected], general=True)).text == read


@pytest.mark.parametrize(
    ("read", "tidy"),
    [("22.5℃", "22.5 °C"), ("3°℃", "3 °C"), ("240km", "240 km"), ("7.61/100km", "7.6 l/100km"), ("K12MB", "K12MB")],
)
def test_a_value_is_parted_from_its_unit(read, tidy):
    reading = tidied(Reading(read, np.ones(len(read)), np.linspace(0.1, 0.9, len(read))), np.zeros((40, 100, 3)))
    assert (reading.text, len(reading.certainties), len(reading.places)) == (tidy, len(tidy), len(tidy))


@pytest.mark.parametrize(("read", "tidy"), [("本3.0", "3.0"), ("本-3.0", "-3.0"), ("l3.0", "l3.0"), ("-3.0", "-3.0")])
def test_a_doubtful_mark_before_a_number_is_dropped_only_if_it_cannot_be_part_of_it(read, tidy):
    certainties = np.array([0.3] + [1] * (len(read) - 1))
    assert tidied(Reading(read, certainties, np.linspace(0.1, 0.9, len(read))), np.zeros((40, 100, 3))).text == tidy


def test_the_marks_of_a_scale_are_not_one_number(write):
    assert read_crop(write("1        2        3        4")).text == "1 2 3 4"


@pytest.mark.parametrize(("trace", "trusted"), [(1e-6, True), (1e-3, False)])
def test_a_trace_of_a_decimal_point_makes_a_number_doubtful(write, trace, trusted):
    quick = odds_of("2", {"": 1 - trace, ".": trace}, "7")
    assert (wary_of_lost_marks(likeliest(quick), write("27"), quick).confidence > 0.9) == trusted


def test_a_blurred_display_passes_only_for_its_own_value(write):
    wanted = ["23.5", "Off", "22.5", "235", "3.5", "On"]
    findings = check_image(write("Driver 23.5", "Heating Off", blur=1.8, margin=24), wanted)
    assert [finding.passed for finding in findings] == [True, True, False, False, False, False]


def test_a_smeared_warning_is_not_taken_for_an_absent_one(write):
    picture = write("Driver 23.5 Passenger 19.0", "Engine fault", margin=24)
    picture[60:] = cv2.GaussianBlur(picture[60:], (0, 0), 4.5)
    assert not check_image(picture, [TextCheck(text="Engine fault", absent=True)])[0].passed


def test_a_whole_number_that_is_too_faint_to_show_a_point_is_doubtful(write):
    quick = odds_of(*"873")
    assert wary_of_lost_marks(likeliest(quick), write("873") // 24 + 100, quick).confidence < 0.8
