"""One page's device, theme and language, and the dice that everything on it is drawn with."""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from random import Random
from string import ascii_uppercase, digits
from typing import Any, TypeVar

from maeit.studio.pages.kits import BOOTSTRAP, FRAMEWORK7, MATERIALIZE, Kit

T = TypeVar("T")

FORMS = {"phone": 70, "tablet": 12, "dashboard": 9, "small": 9}
LANDSCAPE_SHARE = {"phone": 8 / 70, "tablet": 0.5}
SIZES_PX = {
    "tablet": [(768, 1024), (600, 960), (640, 1024), (712, 1024)],
    "dashboard": [(800, 480), (800, 480), (1024, 600), (1120, 420), (854, 480), (600, 800)],
    "small": [(320, 240), (320, 240), (480, 320), (480, 272), (240, 320), (320, 320), (220, 268)],
}
DARK_SHARE = {"phone": 0.22, "tablet": 0.22, "dashboard": 0.8, "small": 0.55}
LANGUAGES = {"en": 66, "zh": 22, "es": 3, "de": 3, "ru": 2, "ja": 2, "ko": 2}
FONTS = {"Roboto": 50, "Open Sans": 10, "Liberation Sans": 10, "Inter": 6, "Roboto Condensed": 5, "DejaVu Sans": 4}
FONTS |= {"Lato": 6, "Quicksand": 4, "Comfortaa": 2, "Liberation Serif": 3}
ACCENTS = "3f51b5 2196f3 1976d2 009688 008577 6200ee f44336 e91e63 ff9800 4caf50 607d8b 673ab7 ff5722 795548 00a5c4"
SKIN = ["#f1c7a5", "#e8b796", "#d9a07a", "#c68863", "#a56b46", "#f6d9c4", "#7d4e32"]


@cache
def _words() -> dict[str, Any]:
    return json.loads(Path(__file__).with_name("words.json").read_text("utf-8"))


class Look(Random):
    """`albums` holds the CSS class of every photo, one list per folder; `symbols` names every icon."""

    def __init__(self, seed: str, albums: Sequence[Sequence[str]] = (), symbols: Sequence[str] = ()) -> None:
        super().__init__(seed)
        self.name, self.albums, self._symbols = seed, albums, symbols
        self.form = self.weighted(FORMS)
        self.ios = self.form in ("phone", "tablet") and self.chance(0.36)
        self.width, self.height = self._size()
        self.wide = self.width > self.height
        self.dark = self.chance(DARK_SHARE[self.form])
        self.language = self.weighted(LANGUAGES)
        self.font = "Inter" if self.ios else self.weighted(FONTS)
        self.font_px = self.randint(14, 18) + 4 * (self.form == "dashboard")
        self.kit: Kit = FRAMEWORK7 if self.ios else self.pick(FRAMEWORK7, FRAMEWORK7, BOOTSTRAP, MATERIALIZE)
        self.accent = self.pick("#" + self.choice(ACCENTS.split()), "#007aff" if self.ios else self.colour(35, 48))
        if self.dark:
            self.paper, self.card = self.pick(
                ("#000", "#000"),
                ("#000", "#1c1c1e"),
                ("#121212", "#222"),
                ("#303030", "#3c3c3c"),
                ("#101a2b", "#1d2a40"),
            )
        else:
            self.paper = self.pick("#fff", "#fff", "#fff", "#fafafa", "#f2f2f7", "#eee", self.colour(92, 97))
            self.paper, self.card = self.choice(SKIN[:2]) if self.chance(0.03) else self.paper, "#fff"
        self.ink = "#f2f2f2" if self.dark else self.pick("#111", "#212121", "#444")
        coloured = self.chance(0.2 if self.ios or self.dark else 0.66)
        self.bar, self.bar_ink = (self.accent, "#fff") if coloured else (self.card, self.ink)
        if not self.ios and self.chance(0.1):
            self.bar, self.bar_ink = "#222", "#fff"

    def _size(self) -> tuple[int, int]:
        if self.form == "phone":
            width = self.pick(375, 390, 414) if self.ios else self.pick(360, 360, 393, 411)
            height = round(width * self.pick(16, 16, 16, 18, 18.5, 19, 19.5, 19.5, 20) / 9)
        else:
            width, height = self.choice(SIZES_PX[self.form])
        return (height, width) if self.chance(LANDSCAPE_SHARE.get(self.form, 0)) else (width, height)

    def chance(self, share: float) -> bool:
        return self.random() < share

    def maybe(self, share: float, markup: str) -> str:
        return markup if self.chance(share) else ""

    def pick(self, *options: T) -> T:
        return self.choice(options)

    def weighted(self, weights: Mapping[T, float]) -> T:
        return self.choices(list(weights), list(weights.values()))[0]

    def colour(self, darkest: int = 42, lightest: int = 60) -> str:
        return f"hsl({self.randrange(360)} {self.randint(55, 95)}% {self.randint(darkest, lightest)}%)"

    def label(self) -> str:
        return self.choice(_words()["labels"][self.language].split("|"))

    def action(self) -> str:
        return self.choice(_words()["actions"][self.language].split("|"))

    def prose(self, sentences: int = 1) -> str:
        return " ".join(self.choices(_words()["sentences"][self.language].split("|"), k=sentences))

    def emoji(self) -> str:
        return self.choice(_words()["emoji"].split())

    def symbol(self) -> str:
        return self.choice(self._symbols if self._symbols and self.chance(0.5) else _words()["icons"].split())

    def phrase(self, most_words: int) -> str:
        words = self.prose(2).replace(".", "").split()
        start = self.randrange(len(words))
        return self.pick(self.label(), " ".join(words[start : start + self.randint(1, most_words)])[:32].capitalize())

    def character(self) -> str:
        return self.choice(
            self.pick(ascii_uppercase, ascii_uppercase, digits, digits, self.label().strip()[:2].strip())
        )

    def figure(self) -> str:
        n = self.randrange(self.pick(10, 100, 9999))
        return self.pick("0", str(n % 10), str(n), f"{n}%", f"${n}.00", f"{n / 10} MB", f"{n % 40}°", self.time())

    def time(self) -> str:
        return f"{self.randint(1, 12)}:{self.randrange(60):02}"
