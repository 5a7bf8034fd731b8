import json

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from maeit import boxes
from maeit.cli import main
from maeit.gui.lines import Line
from maeit.gui.parts import LAYERS, Part
from maeit.gui.reading import PageReader, read_page
from maeit.gui.tree import build_tree
from tests.drawn import Sketch

SETTINGS = ["Wi-Fi", "Bluetooth", "Location", "Dark mode", "Backups"]


def run(*words):
    return CliRunner().invoke(main, [*map(str, words)], catch_exceptions=False)


def under(page, point):
    return [i for i in page.leaves if boxes.holds(page.elements[i].box, point)]


@pytest.mark.parametrize("dark", [False, True])
def test_a_form_has_its_fields_and_its_button(dark):
    sketch = Sketch("Account", dark=dark).field("Email").field("Password", "secret", hidden=True).button("Sign in")
    page = sketch.page()
    found = [page.elements[under(page, sketch.at(name))[0]] for name in ("Email", "Password", "Sign in")]
    assert [(e.kind, e.role, e.text) for e in found] == [
        ("input", None, "Email"),
        ("input", "masked", None),
        ("button", None, "Sign in"),
    ]


def test_rows_nest_in_a_list_and_a_toggle_goes_by_its_rows_label():
    sketch = Sketch("Settings").rows(SETTINGS, on=["Location"])
    page = sketch.page()
    (toggle,) = under(page, sketch.at("Location toggle"))
    assert (page.path(toggle), page.label(toggle)) == ("list/row 3/toggle", "Location")


def test_a_blank_screen_has_no_elements():
    assert not read_page(np.full((800, 400, 3), 250, np.uint8)).elements


def test_a_reader_that_remembers_still_notices_one_changed_digit():
    reader = PageReader()
    for value in ("22.5", "23.5", "22.5", "22.6", "28.6"):
        assert f"Inside {value}" in reader.read(Sketch("Climate").words(f"Inside {value}").picture()).texts


def test_lines_of_one_style_are_a_paragraph_and_a_subtitle_is_not():
    def line(text, y, type_px=20, ink=0):
        return Line(np.array([10, y, 10 + 9 * len(text), y + type_px]), text, 1.0, type_px, np.full(3, ink))

    lines = [line("Keep it all in", 10), line("one place", 32), line("Storage", 100), line("12 GB free", 122, 15, 120)]
    assert [e.text for e in build_tree([], lines, (300, 600)) if e.text] == [
        "Keep it all in\none place",
        "Storage",
        "12 GB free",
    ]


BOXES = st.tuples(*[st.integers(0, 300)] * 2, *[st.integers(1, 300)] * 2).map(lambda b: np.add(b, (0.0, 0, *b[:2])))


@given(
    st.lists(st.builds(Part, st.sampled_from([kind for layer in LAYERS for kind in layer]), BOXES, st.floats(0.5, 1))),
    st.lists(st.builds(Line, BOXES, st.text("ab ", max_size=5), st.just(1.0), st.just(20.0), st.just(np.zeros(3)))),
)
def test_any_parts_make_a_tree(parts, lines):
    for index, element in enumerate(elements := build_tree(parts, lines, (600, 600))):
        assert element.parent is None or (
            element.parent < index and elements[element.parent].kind in ("list", "grid", "group")
        )


def test_inspect_prints_and_draws_the_tree_and_goes_on_after_a_bad_file(tmp_path):
    Image.fromarray(Sketch("Account").field("Email").button("Sign in").picture()).save(tmp_path / "a.png")
    (tmp_path / "bad.png").write_text("no picture")
    result = run("inspect", "--screenshot", "--draw", tmp_path / "out", tmp_path / "bad.png", tmp_path / "a.png")
    assert result.exit_code == 2 and "bad.png" in result.stderr and 'button "Sign in"' in result.stdout
    assert Image.open(tmp_path / "out" / "a.png.tree.png").size == (540, 960)


def test_boxes_are_in_pixels_of_the_upright_image_whatever_its_size_and_tag(tmp_path):
    sketch = Sketch("Account").field("Email").button("Sign in")
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(sketch.picture()).resize((1620, 2880)).rotate(90, expand=True).save(tmp_path / "a.jpg", exif=exif)
    elements = json.loads(run("inspect", "--screenshot", "--json", tmp_path / "a.jpg").stdout)["elements"]
    (button,) = (element for element in elements if element["text"] == "Sign in")
    assert boxes.iou(button["box"], sketch.places["Sign in"] * ([1620, 2880] * 2)) > 0.7
