"""Screens without an app's usual layout. Only their lettering says which way is up, so a network must read it."""

from dataclasses import replace

import cv2
import numpy as np

from maeit.geometry import size_of
from maeit.pen import Pen, rounded
from maeit.studio.assets import Assets, Page
from maeit.studio.chance import Dice

_FONTS = (cv2.FONT_HERSHEY_SIMPLEX, cv2.FONT_HERSHEY_DUPLEX, cv2.FONT_HERSHEY_COMPLEX, cv2.FONT_HERSHEY_PLAIN)


def enlarged(dice: Dice, assets: Assets, page: Page) -> Page:
    """A part of the page, on a small display."""
    size = np.array(size_of(page.image))
    part = np.minimum(size.min() * dice.uniform(0.55, 1) * np.array([1, dice.spread(0.6, 1.7)]), size).astype(int)
    x, y = (size - part) * dice.random(2) * [0.4, 1] // 1
    image = page.image[int(y) : int(y) + part[1], int(x) : int(x) + part[0]]
    return replace(page, image=cv2.resize(image, None, fx=1.5, fy=1.5), form=dice.pick(["small", "small", "dashboard"]))


def homemade(dice: Dice, assets: Assets, page: Page) -> Page:
    """What firmware draws: tiles, a camera's picture and large labels, anywhere on the display."""
    form = dice.pick([page.form, "small", "small"])
    width, height = (
        size_of(page.image) if form == page.form else dice.pick([(440, 330), (480, 320), (320, 480), (380, 380)])
    )
    ground = dice.pick([np.zeros(3), np.zeros(3), np.full(3, 245), dice.colour()])
    image = np.full((height, width, 3), ground, np.uint8)
    top, bottom = np.sort(dice.uniform(-0.3, 1.3, 2)).clip(0, 1) * height
    if dice.chance(0.35) and int(bottom) > int(top):
        image[int(top) : int(bottom)] = assets.picture(dice, (width, int(bottom) - int(top)))

    def write(x: float, y: float, text_px: float, longest: int) -> None:
        font, behind = (
            dice.pick(_FONTS),
            image[int(np.clip(y - 3, 0, height - 1)), int(np.clip(x, 0, width - 1))].mean(),
        )
        ink = dice.colour() * 0.4 + (0 if behind > 120 else 153)
        stroke = dice.pick([1, 2]) + int(text_px > 35)
        cv2.putText(image, dice.words(longest), (int(x), int(y)), font, text_px / 22, ink.tolist(), stroke, cv2.LINE_AA)

    if dice.chance(0.45):
        columns, rows = dice.integers(1, 5, 2)
        step, colours = np.array([width / columns, max(bottom - top, 80) / rows]), [dice.colour() for _ in range(3)]
        for cell in np.ndindex(columns, rows):
            corner = step * cell + [0, top]
            Pen(image).fill(rounded([*corner + 3, *corner + step - 3], dice.pick([0, 8])), dice.pick(colours))
            if dice.chance(0.7):
                x, y = corner + step * [0.25, 0.62]
                write(x, y, min(step[1] * 0.4, 26), int(max(2, step[0] / 28)))
    for _ in range(dice.integers(1, 4)):
        x, y, text_px = dice.uniform(0, 0.4) * width, dice.uniform(0.08, 0.95) * height, dice.spread(12, 42)
        for line in range(dice.pick([1, 1, 2, 3, 4])):
            write(x, y + line * text_px * 1.6, text_px, 16)
    return replace(page, image=image, form=form)
