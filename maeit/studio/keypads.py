"""Renders the keys of cars, appliances and lifts, as a relief under a light."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import ArrayLike

from maeit import boxes
from maeit.arrays import Array, Image
from maeit.geometry import bounds, homography, project, rectangle, similarity, size_of, warp
from maeit.pen import Pen, disc, rounded
from maeit.studio.assets import Assets
from maeit.studio.camera import Sensor
from maeit.studio.chance import Dice
from maeit.studio.legends import Legend, Legends

_LEVEL = 128  # the fascia's height in the relief


@dataclass(frozen=True)
class Keypad:
    image: Image
    boxes: Array
    labels: list[tuple[str, ...]]  # in the label network's tokens; none for a blank key


def _material(dice: Dice) -> Array:
    """Mostly steel, black or white."""
    grey = dice.pick([dice.uniform(10, 60), dice.uniform(90, 190), dice.uniform(200, 250)])
    return dice.colour() if dice.chance(0.2) else grey + dice.normal(0, 5, 3)


def _against(ground: Array, dice: Dice) -> Array:
    """An ink that shows on this ground."""
    far = 255 * (ground.mean() < dice.uniform(90, 150)) + (dice.colour() - 128) * dice.chance(0.25)
    return ground + (far - ground) * dice.uniform(0.3, 1)


class _Fascia:
    """One maker's style, in which every key of the pad is drawn."""

    def __init__(self, dice: Dice, size: Array, key: Array) -> None:
        self._dice, self.ground = dice, _material(dice)
        self.colours = np.full((size[1], size[0], 3), self.ground.clip(0, 255), np.uint8)
        self._relief = np.full(self.colours.shape[:2], _LEVEL, np.uint8)
        self._cap = self.ground + dice.normal(0, 10) if dice.chance(0.35) else _material(dice)
        self._ink = _against(self._cap, dice)
        self._radius = key.min() * dice.pick([0.03, 0.1, 0.2, 0.5, 0.5])
        self._rim_px = key.min() * dice.uniform(0.02, 0.12) * dice.chance(0.65)
        self._rim = _against(self.ground, dice) if dice.chance(0.6) else self.ground * 0.3
        flat = abs(self._cap.mean() - self.ground.mean()) > 50 and dice.chance(0.3)
        self._rise = 0 if flat else dice.uniform(25, 90) * dice.pick([1, 1, -1])
        self._engraved = dice.uniform(-35, 35) * dice.chance(0.4)
        if dice.chance(0.15):  # stamped, with hardly any paint
            self._ink, self._engraved = self._cap + (self._ink - self._cap) * 0.2, dice.uniform(25, 60) * dice.sign()
        self._print_share, self._width = dice.spread(0.22, 0.58), dice.spread(0.7, 1.25)
        self._offset = dice.uniform(-0.4, 0.4, 2) * (0.65 - self._print_share) * dice.chance(0.5)
        self._dish = dice.sign() * dice.chance(0.15)  # the side on which a hollow or a stud lies, beside the print
        self._window = dice.uniform(0.12, 0.22) * dice.chance(0.15)  # the frame round an inset, of the key's sides
        self._underline = dice.weighted({"": 0.7, "braille": 0.2, "lamp": 0.1})

    def key(self, box: Array, legend: Legend | None) -> None:
        dice, paint, mould = self._dice, Pen(self.colours), Pen(self._relief)
        cap = dice.colour() if dice.chance(0.08) else self._cap
        ink = self._ink if cap is self._cap else _against(cap, dice)
        outer, inner = (rounded(boxes.padded(box - 0.5, -by), max(self._radius - by, 1)) for by in (0, self._rim_px))
        paint.fill(outer, dice.colour() * 1.6 if dice.chance(0.08) else self._rim)
        paint.fill(inner, cap)
        mould.fill(outer, _LEVEL + self._rise * 0.4)
        mould.fill(inner, _LEVEL + self._rise)
        size, middle = boxes.size(box), boxes.centre(box)
        if self._window:
            paint.fill(inner, self._rim)
            paint.fill(rounded(boxes.padded(box, -size * self._window), self._radius / 2), cap)
        elif self._dish:
            dish = disc(middle + size * (0.24 * self._dish, 0), size.min() * dice.uniform(0.08, 0.2))
            paint.fill(dish, dice.pick([cap, self._rim, ink]))
            mould.fill(dish, _LEVEL - self._rise)
            middle, size = middle - size * (0.17 * self._dish, 0), size * (0.55, 1)
        if self._underline and legend:
            spot = middle + size * (0, 0.3)
            if self._underline == "lamp":
                paint.fill(rounded(boxes.padded(np.tile(spot, 2), size * (0.12, 0.03)), 2), dice.colour())
            for place in dice.integers((-3, -1), (4, 1), (5 * (self._underline == "braille"), 2)):
                dot = rounded(boxes.padded(np.tile(spot + place * size.min() * 0.07, 2), size.min() * 0.02), 9)
                paint.fill(dot, (ink + cap) / 2)
            middle = middle - size * (0, 0.08)
        if legend:
            room = size * (0.72 - self._window, self._print_share * (1.15 if len(legend.tokens[0]) > 1 else 1))
            self.write(legend, middle + self._offset * size, room, ink)

    def write(self, legend: Legend, middle: ArrayLike, room: Array, ink: Array) -> None:
        natural = np.multiply(size_of(legend.ink), (self._width, 1))
        size = np.maximum(natural * (room / natural).min(), 2).round().astype(int)
        x, y = np.round(middle - size / 2).astype(int)
        window = np.s_[y : y + size[1], x : x + size[0]]
        if min(x, y) >= 0 and self._relief[window].shape == (size[1], size[0]):
            share = cv2.resize(legend.ink, size, interpolation=cv2.INTER_AREA) / 255
            self.colours[window] = self.colours[window] + (ink.clip(0, 255) - self.colours[window]) * share[..., None]
            self._relief[window] = (self._relief[window] + share * self._engraved).clip(0, 255)

    def lit(self) -> Image:
        dice, size = self._dice, size_of(self.colours)
        relief = cv2.GaussianBlur(self._relief.astype(np.float32), (0, 0), dice.uniform(0.7, 2.2))
        across, down = dice.normal(0, 0.35, 2).tolist()
        light = cv2.Sobel(relief, -1, 1, 0) * across + cv2.Sobel(relief, -1, 0, 1) * (down + 0.2)
        light += (relief - cv2.blur(relief, (9, 9))).clip(max=0) * dice.uniform(0.5, 3)  # shadow gathers in the gaps
        light += dice.cloud(size, dice.pick([2, 3, 6])) * dice.spread(2, 22)
        grain = dice.standard_normal(dice.pick([(size[1], 1), (1, size[0])]), np.float32)  # brushed metal
        light += grain * dice.uniform(0, 5) * dice.chance(0.4)
        return cv2.add(self.colours, cv2.merge([light] * 3), dtype=cv2.CV_8U)


def render_keypad(dice: Dice, legends: Legends, assets: Assets) -> Keypad:
    height = dice.spread(26, 64)
    key = np.array([height * dice.pick([1, 1, dice.uniform(0.8, 1.5), dice.uniform(1.3, 2.8)]), height])
    captioned = dice.chance(0.12)  # blank keys, with their names printed on the fascia
    pitch = key + height * (dice.spread(0.05, 0.8) * dice.uniform(0.7, 1.3, 2) + (0, 0.7 * captioned))
    grid = np.minimum(dice.integers((2, 1), (7, 7)), 300 // pitch + 1).astype(int)
    margin = height * dice.uniform(0.7, 1.3, 2)
    size = (grid * pitch + 2 * margin).astype(int)
    fascia, font = _Fascia(dice, size, key), dice.pick(legends.fonts)
    shares = dice.dirichlet([0.6, 0.45, 0.13 * (key[0] / height) ** 2]) * 0.96
    found: list[Array] = []
    labels = []
    for place in np.ndindex(*grid):
        box = boxes.padded(np.tile(margin + pitch * np.add(place, 0.5), 2), key / 2)
        kind = dice.choice(4, p=[*shares, 0.04])
        makers = (lambda: legends.code(dice, font), lambda: legends.symbol(dice), lambda: legends.word(dice, font))
        legend = makers[kind]() if kind < len(makers) else None
        gap = dice.chance(0.06)  # print with no key under it is no button
        if legend and (captioned or gap):
            middle = boxes.centre(box) - (0, 0.8 * height * captioned)
            fascia.write(legend, middle, key * (1, 0.3), _against(fascia.ground, dice))
        if not gap or not found:
            fascia.key(box, None if captioned else legend)
            found.append(box)
            labels.append(legend.tokens if legend and not captioned else ())
    for y in (margin[1] / 2, size[1] - margin[1] / 2):
        room = np.array([margin[0] * 2, height * dice.uniform(0.2, 0.5)])
        fascia.write(legends.word(dice, font), (dice.uniform(0, size[0]), y), room, _against(fascia.ground, dice))
    return _photographed(Keypad(fascia.lit(), np.array(found), labels), dice, assets)


def _photographed(flat: Keypad, dice: Dice, assets: Assets) -> Keypad:
    size = np.array(size_of(flat.image))
    outline = rectangle(0, 0, *size)
    seen = project(similarity(dice.normal(0, 0.05)), outline + dice.normal(0, 0.025, (4, 2)) * size)
    seen = seen - seen.min(0) + 12
    view, frame = homography(outline, seen), (int(seen[:, 0].max()) + 12, int(seen[:, 1].max()) + 12)
    image = assets.picture(dice, frame)
    cv2.copyTo(warp(flat.image, view, frame), warp(np.ones(size[::-1], np.uint8), view, frame), image)
    found = [bounds(project(view, rounded(box, boxes.size(box).min() / 3))) for box in flat.boxes]
    # People draw a box a little outside the button, and so the real labels have it.
    padded = [boxes.padded(box, boxes.size(box).min() * 0.06) for box in found]
    return Keypad(Sensor(dice).expose(image), np.array(padded), flat.labels)
