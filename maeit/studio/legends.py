"""What is printed on rendered keys: characters, words and symbols."""

import contextlib
import re
import string
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np
import PIL.Image
import PIL.ImageDraw
import PIL.ImageFont

from maeit.arrays import Array
from maeit.panel.alphabet import LONGEST_SPELLED, UNKNOWN, WORDS
from maeit.studio.chance import Dice

_FONT_PX = 56
_FONTS = (
    *(f"{family}-{weight}.ttf" for family in ("Roboto", "RobotoCondensed", "Lato") for weight in ("Light", "Bold")),
    *(f"Liberation{kind}-{weight}.ttf" for kind in ("Sans", "SansNarrow", "Serif") for weight in ("Regular", "Bold")),
    *(f"Nimbus{kind}-{weight}.otf" for kind in ("Sans", "SansNarrow") for weight in ("Regular", "Bold")),
    *("Roboto-Medium.ttf", "Inter-Medium.otf", "OpenSans-Regular.ttf", "DejaVuSans.ttf", "DejaVuSans-Bold.ttf"),
    *("URWGothic-Book.otf", "URWGothic-Demi.otf", "Quicksand-Medium.ttf", "LiberationSans-Italic.ttf"),
)
_ICONS = {  # names in the Material Design Icons font; each one's outlined twin is used too
    "alarm": "bell bell-ring",
    "phone": "phone phone-in-talk phone-hangup",
    "stop": "stop",
    **{way: f"arrow-{way} arrow-{way}-bold arrow-{way}-thick chevron-{way} menu-{way}" for way in ("up", "down")},
    "left": "arrow-left arrow-left-bold arrow-left-thick chevron-left menu-left",
    "right": "arrow-right arrow-right-bold arrow-right-thick chevron-right",
    "play": "play",
    "fan": "fan",
    "light": "lightbulb lightbulb-on white-balance-sunny",
    "star": "star asterisk",
    "hash": "pound",
    "wheelchair": "wheelchair-accessibility",
    "power": "power power-standby",
    "play pause": "play-pause",
    "pause": "pause",
    "next": "skip-next skip-forward fast-forward",
    "previous": "skip-previous skip-backward rewind",
    "eject": "eject",
    "plus": "plus plus-thick",
    "-": "minus minus-thick",
    "home": "home home-variant",
    "back": "arrow-u-left-top arrow-u-left-top-bold undo undo-variant keyboard-return",
    "menu": "menu format-list-bulleted",
    "settings": "cog",
    "check": "check check-bold",
    "X": "close close-thick",
    "hazard": "hazard-lights alert",
    "lock": "lock",
    "unlock": "lock-open lock-open-variant",
    "volume": "volume-high volume-medium",
    "mute": "volume-off volume-mute volume-variant-off",
    "microphone": "microphone",
    "snowflake": "snowflake",
    "timer": "clock timer",
    "defrost": "car-defrost-front",
    "rear defrost": "car-defrost-rear",
    "repeat": "repeat autorenew sync",
    "seat heater": "car-seat-heater",
    "temperature": "thermometer",
    "music": "music music-note",
    "bluetooth": "bluetooth",
    "wifi": "wifi",
    "info": "information information-variant",
}
_SHORT_WORDS = "OK ON OFF SET ECO MAX MIN NAV MAP TEL FM AM AC ESC CLR DEL RES VOL UP GO END RUN ESP SOS HOT DRY No On"
_WORDS = (
    "Start,Stop,Menu,Mode,Auto,Cancel,Enter,Clear,Power,Timer,Defrost,Media,Radio,Setup,Back,Home,Sync,Temp,Open,Close,"
    "Reset,Delay start,Door open,Door close,Quick wash,Keep warm,A/C,Alarm,Light,Spin,Rinse,Select,Call,Help,Pause"
)


@dataclass(frozen=True)
class Legend:
    tokens: tuple[str, ...]  # what the label network should say of it
    ink: Array  # 0 to 255, cut tight


Font = PIL.ImageFont.FreeTypeFont | PIL.ImageFont.ImageFont


@lru_cache(maxsize=20_000)
def _ink(text: str, font: Font) -> Array:
    sheet = PIL.Image.new("L", (_FONT_PX * (len(text) + 1), _FONT_PX * 3))
    PIL.ImageDraw.Draw(sheet).multiline_text((8, 8), text, 255, font, align="center", spacing=0)
    return np.array(sheet.crop(sheet.getbbox()))


def _doors(opening: bool, dice: Dice) -> Array:
    half, reach, width = np.zeros((64, 48), np.uint8), int(dice.integers(16, 30)), int(dice.integers(3, 7))
    base, tip = (dice.integers(6, 12), 42) if opening else (42, dice.integers(2, 9))
    arrow = np.array([[base, 32 - reach], [tip, 32], [base, 32 + reach]], np.int32)
    if dice.chance(0.6):
        cv2.fillPoly(half, [arrow], (255,), cv2.LINE_AA)
    else:
        cv2.polylines(half, [arrow], dice.chance(0.6), (255,), width, cv2.LINE_AA)
    half[:, : width // 2 + 1] |= np.uint8(255 * dice.chance(0.65))
    return np.hstack([half[:, ::-1], half])


class Legends:
    """Uses the fonts that are installed, and the icon font if `kits` says where the UI kits are."""

    def __init__(self, kits: Path | None = None) -> None:
        self.fonts: list[Font] = [PIL.ImageFont.load_default(_FONT_PX)]
        for name in _FONTS:
            with contextlib.suppress(OSError):
                self.fonts.append(PIL.ImageFont.truetype(name, _FONT_PX))
        self._icons: dict[str, list[str]] = {}
        if kits:
            folder = kits / "node_modules/@mdi/font"
            self._icon_font = PIL.ImageFont.truetype(folder / "fonts/materialdesignicons-webfont.ttf", _FONT_PX)
            sheet = (folder / "css/materialdesignicons.min.css").read_text("utf-8")
            codes = {n: chr(int(c, 16)) for n, c in re.findall(r'mdi-([\w-]+)::before\{content:"\\(\w+)"', sheet)}
            for token, names in _ICONS.items():
                twins = [name + ending for name in names.split() for ending in ("", "-outline")]
                self._icons[token] = [codes[name] for name in twins if name in codes]
            named = {name.split("-")[0] for names in _ICONS.values() for name in names.split()}
            named |= {"alpha", "numeric", "roman", "triangle", "blank"}
            self._icons[UNKNOWN] = [code for name, code in codes.items() if name.split("-")[0] not in named]

    def written(self, text: str, font: Font) -> Legend:
        spelled = len(text) <= LONGEST_SPELLED and re.fullmatch(r"[A-Za-z0-9-]+", text)
        return Legend(tuple(text.upper()) if spelled else (WORDS,), _ink(text, font))

    def code(self, dice: Dice, font: Font) -> Legend:
        """A floor, a digit or a letter."""
        digit, letter = str(dice.integers(10)), dice.pick(string.ascii_uppercase.replace("O", "").replace("I", ""))
        prefix, number = dice.pick("BBPPLLGMUS"), str(dice.integers(10, dice.pick([40, 100, 130])))
        forms = [digit, digit, number, number, number, letter, prefix + digit, "-" + digit, prefix + letter]
        return self.written(dice.pick([*forms, dice.pick([digit, number[:2]]) + dice.pick("AABFMR")]), font)

    def word(self, dice: Dice, font: Font) -> Legend:
        text = dice.pick([dice.pick(_SHORT_WORDS.split()), dice.pick(_WORDS.split(",")), dice.words(9).strip() or "A"])
        text = text.upper() if dice.chance(0.6) or len(text) <= LONGEST_SPELLED else text
        return self.written("\n".join(text.split(maxsplit=1)), font)

    def symbol(self, dice: Dice) -> Legend:
        if not self._icons or dice.chance(0.05):
            opening = dice.chance(0.5)
            return Legend(("open" if opening else "close",), _doors(opening, dice))
        token = UNKNOWN if dice.chance(0.15) else dice.pick(list(self._icons))
        ink = _ink(dice.pick(self._icons[token]), self._icon_font)
        ink = np.pad(ink, ((max(ink.shape[1] - ink.shape[0], 0) // 2 + 2,) * 2, (2, 2)))
        weight = dice.pick([cv2.erode, cv2.dilate])  # makers draw the same sign thinner and thicker
        return Legend((token,), weight(ink, np.ones((dice.integers(1, 3),) * 2, np.uint8)))
