import json
import shutil
import sys
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import pytest
from PIL import Image

import maeit.studio
from maeit.errors import InputError
from maeit.studio.pages import render_pages
from maeit.studio.pages.compose import LONG_SIDE_PX, compose

BUNDLED = sorted((Path(maeit.studio.__file__).parent / "screens").glob("*.json"))
KINDS = {"button", "input", "toggle", "row", "key", "slider", "icon", "image", "text"}


@pytest.fixture
def tools(monkeypatch):
    """What is on PATH, by name; playwright imports but cannot be started."""
    found = {}
    monkeypatch.setattr(shutil, "which", found.get)
    monkeypatch.setitem(sys.modules, "playwright.sync_api", SimpleNamespace(sync_playwright=None))
    return found


def test_the_bundled_pages_cover_every_form():
    forms = {json.loads(path.read_text("utf-8"))["form"] for path in BUNDLED}
    assert forms == {"phone", "tablet", "dashboard", "small"}


def test_the_bundled_pages_are_well_formed():
    for path in BUNDLED:
        labels = json.loads(path.read_text("utf-8"))
        with Image.open(path.with_suffix(".webp")) as image:
            assert max(image.size) <= LONG_SIDE_PX
        assert min(labels["bars"]) >= 0 and sum(labels["bars"]) < 1
        assert labels["elements"]
        for element in labels["elements"]:
            x0, y0, x1, y1 = element["box"]
            assert 0 <= x0 < x1 <= 1 and 0 <= y0 < y1 <= 1
            assert element["kind"] in KINDS and isinstance(element["text"], str)


def test_a_page_depends_only_on_its_seed_and_index():
    assert compose(1, 7) == compose(1, 7)
    assert len({compose(1, 7), compose(2, 7), compose(1, 8)}) == 3


def test_most_pages_are_upright_phones_and_none_refers_to_a_file():
    pages = [compose(0, index, [["photo0"]]) for index in range(400)]
    shapes = Counter((page.form, page.size_px[0] < page.size_px[1]) for page in pages)
    assert shapes["phone", True] / len(pages) == pytest.approx(0.62, abs=0.07)
    for page in pages:
        assert page.markup.count("<div") == page.markup.count("</div>")
        assert not any(link in page.markup for link in ("url(", "src=", "href="))


def test_finished_pages_are_left_alone_and_need_no_tools(tmp_path, tools):
    for name in ("0000.webp", "0000.json"):
        (tmp_path / name).write_text("kept")
    render_pages(tmp_path, 1, seed=0)
    assert (tmp_path / "0000.webp").read_text() == "kept"


@pytest.mark.parametrize("missing", ["chromium", "npm", "playwright"])
def test_a_missing_tool_is_named(tmp_path, tools, monkeypatch, missing):
    tools.update({name: name for name in ("chromium", "npm") if name != missing})
    if missing == "playwright":
        monkeypatch.setitem(sys.modules, "playwright.sync_api", None)
    with pytest.raises(InputError, match=f"{missing} is not"):
        render_pages(tmp_path / "pages", 1, seed=0)


def test_a_folder_without_photos_is_refused(tmp_path, tools):
    with pytest.raises(InputError, match="no JPEG photos"):
        render_pages(tmp_path / "pages", 1, seed=0, photos=tmp_path)


def test_a_corrupt_photo_is_named(tmp_path, tools):
    (tmp_path / "torn.jpg").write_text("not a picture")
    with pytest.raises(InputError, match=r"torn\.jpg"):
        render_pages(tmp_path / "pages", 1, seed=0, photos=tmp_path)
