"""Photographs pages in headless Chromium and writes them with their labels."""

import base64
import io
import json
import shutil
from pathlib import Path
from random import Random
from typing import Any

from PIL import Image, ImageOps

from maeit.errors import InputError
from maeit.studio.pages.compose import LONG_SIDE_PX, Page, compose
from maeit.studio.pages.kits import Kit, icon_names, install, style_sheet

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
FLAGS = ["--disable-background-networking", "--disable-lcd-text", "--font-render-hinting=none", "--disable-gpu"]
MAX_PHOTOS = 400  # every tab holds them all in memory


def render_pages(out: Path, count: int, seed: int, photos: Path | None = None, kits: Path | None = None) -> None:
    """Write pages 0 to `count` - 1 into `out` as NNNN.webp and NNNN.json, skipping those already there.

    `photos` is a folder tree of JPEGs for pictures and wallpapers; without it they are drawn.
    `kits` keeps the npm packages between runs, by default in `ui-kits` beside `out`.
    """
    stems = {index: out / f"{index:04}" for index in range(count)}
    todo = [i for i, stem in stems.items() if not all(stem.with_suffix(s).is_file() for s in (".webp", ".json"))]
    if not todo:
        return
    albums, photo_rules = _load_photos(photos, seed) if photos else ([], "")
    executable = next(filter(None, map(shutil.which, BROWSERS)), None)
    if executable is None:
        raise InputError("chromium is not on PATH; it draws the screens")
    try:
        from playwright.sync_api import sync_playwright
    except ImportError as error:
        raise InputError("playwright is not installed; install maeit[train]") from error
    kits = kits or out.parent / "ui-kits"
    install(kits)
    out.mkdir(parents=True, exist_ok=True)
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=executable, args=FLAGS) as browser:
        tabs: dict[Kit, _Tab] = {}
        symbols = icon_names(kits)
        for index in todo:
            page = compose(seed, index, albums, symbols)
            if page.kit not in tabs:
                tabs[page.kit] = _Tab(browser, style_sheet(kits, page.kit) + photo_rules)
            image, labels = tabs[page.kit].photograph(page)
            _save(stems[index], image, labels)


class _Tab:
    """An offline tab with one kit loaded; a page only swaps its body."""

    def __init__(self, browser: Any, sheet: str) -> None:
        self._tab = browser.new_page(viewport={"width": LONG_SIDE_PX, "height": LONG_SIDE_PX}, offline=True)
        self._tab.set_content(f"<!doctype html><style>{sheet}</style><body>")
        self._devtools = self._tab.context.new_cdp_session(self._tab)
        self._show = Path(__file__).with_name("elements.js").read_text("utf-8")

    def photograph(self, page: Page) -> tuple[Image.Image, dict[str, Any]]:
        labels = self._tab.evaluate(self._show, {"markup": page.markup, "theme": page.theme})
        shot = self._devtools.send("Page.captureScreenshot", {"optimizeForSpeed": True})
        image = Image.open(io.BytesIO(base64.b64decode(shot["data"]))).convert("RGB")
        return image.crop((0, 0, *page.size_px)), {"form": page.form, "size": page.size_px, **labels}


def _load_photos(folder: Path, seed: int) -> tuple[list[list[str]], str]:
    """A CSS class for each photo, grouped by folder, and the rules that define those classes."""
    paths = sorted(path for path in folder.rglob("*") if path.suffix.lower() in (".jpg", ".jpeg"))
    if not paths:
        raise InputError(f"no JPEG photos under {folder}")
    albums: dict[Path, list[str]] = {}
    rules = []
    for number, path in enumerate(Random(seed).sample(paths, min(len(paths), MAX_PHOTOS))):
        try:
            with Image.open(path) as source:
                photo = ImageOps.exif_transpose(source).convert("RGB")
        except OSError as error:
            raise InputError(f"cannot read the photo {path}: {error}") from error
        photo.thumbnail((LONG_SIDE_PX, LONG_SIDE_PX))
        buffer = io.BytesIO()
        photo.save(buffer, "JPEG", quality=75)
        data = base64.b64encode(buffer.getvalue()).decode()
        rules.append(f".photo{number}{{background-image:url(data:image/jpeg;base64,{data})}}")
        albums.setdefault(path.parent, []).append(f"photo{number}")
    return list(albums.values()), "".join(rules)


def _save(stem: Path, image: Image.Image, labels: dict[str, Any]) -> None:
    image.save(stem.with_suffix(".webp"), quality=80, method=1)
    # The labels arrive last and whole, so an interrupted page is made again.
    draft = stem.with_suffix(".part")
    draft.write_text(json.dumps(labels, ensure_ascii=False, separators=(",", ":")) + "\n", "utf-8")
    draft.replace(stem.with_suffix(".json"))
