"""What lies behind and beside a device."""

import cv2
import numpy as np

from maeit.arrays import Array, Image
from maeit.geometry import project, similarity, size_of, warp
from maeit.pen import Pen, disc, rounded
from maeit.studio.assets import Assets
from maeit.studio.chance import Dice


def draw_desk(dice: Dice, assets: Assets, size: tuple[int, int]) -> Image:
    if dice.chance(0.65):
        desk = assets.picture(dice, size)
    else:
        plain = dice.weighted({0: 0.5, 1: 0.15, 2: 0.35})
        colour = [dice.uniform(205, 262) + dice.normal(0, 3, 3), dice.uniform(0, 30, 3), dice.colour()][plain]
        patch = colour * (1 + dice.uniform(0, 0.1) * dice.cloud((24, 24), 3)[..., None])
        desk = cv2.resize(patch.clip(0, 255).astype(np.uint8), size)
    for _ in range(dice.pick([0, 0, 1, 2, 4, 7, 12])):
        place = similarity(dice.uniform(0, 7), max(size) * dice.spread(0.04, 0.3), dice.uniform(0, size))
        dice.pick([_cable, _cable, _block, _board, _print, _lump])(dice, assets, desk, place)
    return desk


def write_caption(dice: Dice, image: Image) -> None:
    at = tuple(int(v) for v in dice.uniform(0, size_of(image)))
    scale = max(image.shape) / 700 * dice.uniform(0.5, 1.6)
    cv2.putText(image, dice.words(18), at, cv2.FONT_HERSHEY_SIMPLEX, scale, dice.colour().tolist(), 2, cv2.LINE_AA)


def _cable(dice: Dice, assets: Assets, desk: Image, place: Array) -> None:
    t = np.linspace(0, 1, 20)[:, None]
    for _ in range(dice.integers(1, 4)):
        a, b, c = dice.normal(0, 2, (3, 2))
        curve = 3 * t * (1 - t) ** 2 * a + 3 * t**2 * (1 - t) * b + t**3 * c
        Pen(desk, place).line(curve, dice.colour(), max(desk.shape) * dice.spread(0.003, 0.025))


def _block(dice: Dice, assets: Assets, desk: Image, place: Array) -> None:
    depth = dice.uniform(0.2, 1)
    Pen(desk, place).fill(rounded([-1, -depth, 1, depth], dice.spread(0.01, 1)), dice.colour())


def _board(dice: Dice, assets: Assets, desk: Image, place: Array) -> None:
    """A keyboard, a breadboard or a circuit board."""
    pen, columns, ground = Pen(desk, place), int(dice.integers(5, 13)), dice.colour()
    rows, step, key = int(dice.integers(2, 6)), 2 / columns, dice.uniform(0.2, 0.85)
    pen.fill(rounded([-1.05, -0.05, 1.05, rows * step + 0.05], 0.04), ground)
    ink, cell = ground + dice.normal(0, 50), np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * step * key
    for column, row in np.ndindex(columns, rows):
        pen.fill(cell + np.array([column * step - 1, row * step]), dice.colour() if dice.chance(0.08) else ink)


def _print(dice: Dice, assets: Assets, desk: Image, place: Array) -> None:
    """A ragged patch of another background."""
    mask = np.zeros(desk.shape[:2], np.uint8)
    Pen(mask, place).fill(disc((0, 0), 1)[::3] * dice.uniform(0.5, 1.4, (8, 1)), 255)
    to_desk = place @ similarity(scale=3 / 128, shift=(-1.5, -1.5))
    cv2.copyTo(warp(assets.picture(dice, (128, 128)), to_desk, size_of(desk)), mask, desk)


def _lump(dice: Dice, assets: Assets, desk: Image, place: Array) -> None:
    """A shaded, rounded thing, often the colour of skin."""
    colour = np.array([225, 170, 135]) * dice.uniform(0.4, 1.1) if dice.chance(0.4) else dice.colour()
    outline = project(np.diag([1, dice.uniform(0.4, 1), 1]), disc((0, 0), 0.7))
    for inner in np.linspace(0, 0.9, 6):
        Pen(desk, place).fill(outline * (1 - inner**2), colour * (0.7 + 0.35 * inner))
