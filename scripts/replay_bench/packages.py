"""The apps, and the npm packages that they are made of. No network was trained on any of them.

TodoMVC is a complete app. The others are libraries, with a thin page of ours round each, in `apps`.
"""

import json
import shutil
import subprocess
import tarfile
import tempfile
from dataclasses import dataclass
from pathlib import Path

from maeit.errors import InputError

SOURCES = Path(__file__).with_name("apps")


@dataclass(frozen=True)
class App:
    page: str
    packages: dict[str, tuple[str, ...]]
    """The beginnings of the paths that it needs from each."""


APPS = {
    "home": App("home.html", {"onsenui@2.12.9": ("css/", "js/onsenui.min.js")}),
    "map": App("map.html", {"ol@10.11.0": ("ol.css", "dist/ol.js"), "world-atlas@2.0.2": ("countries-110m.json",)}),
    "calendar": App("calendar.html", {"fullcalendar@6.1.15": ("index.global.min.js",)}),
    "gallery": App(
        "gallery.html", {"photoswipe@5.4.4": ("dist/",), "flag-icons@7.2.3": ("country.json", "flags/4x3/")}
    ),
    "todo": App("todomvc/examples/vanillajs/index.html", {"todomvc@0.1.1": ("examples/vanillajs/",)}),
}


def install(apps: set[str], site: Path) -> None:
    """Fills the folder that is served. No package's dependencies are fetched, and none of its scripts is run."""
    site.mkdir(parents=True, exist_ok=True)
    for page in SOURCES.glob("*.html"):
        shutil.copy(page, site)
    for package, wanted in (entry for app in apps for entry in APPS[app].packages.items()):
        name, version = package.split("@")
        facts = site / name / "package.json"
        if not facts.is_file() or json.loads(facts.read_bytes())["version"] != version:
            _fetch(package, tuple(f"package/{path}" for path in (*wanted, facts.name)), site / name)


def _fetch(package: str, wanted: tuple[str, ...], folder: Path) -> None:
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        command = [shutil.which("npm") or "npm", "pack", "--ignore-scripts", "--loglevel=error", package]
        done = subprocess.run(command, cwd=scratch, capture_output=True, text=True, check=False)
        if done.returncode:
            raise InputError(f"npm could not fetch {package}: {done.stderr.strip()[-400:]}")
        with tarfile.open(next(Path(scratch).glob("*.tgz"))) as archive:
            archive.extractall(scratch, [file for file in archive if file.name.startswith(wanted)], filter="data")
        shutil.rmtree(folder, ignore_errors=True)
        Path(scratch, "package").rename(folder)
