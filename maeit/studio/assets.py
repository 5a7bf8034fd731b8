"""The pictures that the studio draws on: app screens and backgrounds."""

import json
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np

from maeit.arrays import Array, Image
from maeit.errors import InputError
from maeit.photo import read_photo
from maeit.studio.chance import Dice

BUNDLED_SCREENS = Path(__file__).with_name("screens")
_CONTROLS = ("button", "input", "toggle", "row", "key", "slider", "icon")


@dataclass(frozen=True)
class Page:
    image: Image
    form: str
    bars: tuple[float, float]  # the shares of the height, at the top and the bottom, that do not scroll
    controls: Array  # boxes, 0 to 1

    @property
    def aspect(self) -> float:
        return self.image.shape[1] / self.image.shape[0]


_picture = lru_cache(maxsize=3000)(read_photo)


@lru_cache(maxsize=3000)
def _page(path: Path) -> Page:
    image, described = _picture(path), path.with_suffix(".json")
    if not described.exists():
        return Page(image, "phone", (0.1, 0.0), np.zeros((0, 4)))
    facts = json.loads(described.read_text("utf-8"))
    controls = [element["box"] for element in facts["elements"] if element["kind"] in _CONTROLS]
    return Page(image, facts["form"], tuple(facts["bars"]), np.reshape(controls, (-1, 4)))


def _pictures_in(folder: Path) -> list[Path]:
    found = sorted(path for path in folder.rglob("*") if path.suffix.lower() in (".jpg", ".jpeg", ".png", ".webp"))
    if not found:
        raise InputError(f"{folder} holds no pictures")
    return found


class Assets:
    def __init__(self, screens: Path = BUNDLED_SCREENS, backgrounds: Path | None = None) -> None:
        self._screens = _pictures_in(screens)
        self._backgrounds = _pictures_in(backgrounds) if backgrounds else []

    def page(self, dice: Dice, aspect: float | None = None) -> Page:
        """A page in random colours; given an aspect, the nearest of a few."""
        pages = [_page(dice.pick(self._screens)) for _ in range(6 if aspect else 1)]
        page = min(pages, key=lambda page: abs(np.log(page.aspect / (aspect or 1))))
        image = page.image[..., dice.permutation(3)] if dice.chance(0.4) else page.image
        return Page(np.ascontiguousarray(image), page.form, page.bars, page.controls)

    def picture(self, dice: Dice, size: tuple[int, int]) -> Image:
        """A random part of a background, or coloured clouds where there are none."""
        if not self._backgrounds:
            clouds = dice.colour() + 25 * dice.cloud(size, 5, 3) + 8 * dice.cloud(size, 60)[..., None]
            return clouds.clip(0, 255).astype(np.uint8)
        source = np.rot90(_picture(dice.pick(self._backgrounds)), dice.pick([0, 0, 1, 2, 3]))
        height, width = (np.array(source.shape[:2]) * dice.uniform(0.5, 1)).astype(int) + 1
        y, x = dice.integers(0, np.array(source.shape[:2]) - [height, width] + 2)
        return cv2.resize(np.ascontiguousarray(source[y : y + height, x : x + width]), size)
