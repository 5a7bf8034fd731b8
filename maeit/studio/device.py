"""Devices: the size of the display, and the body round it."""

import cv2
import numpy as np

from maeit.arrays import Array, Image, Quad
from maeit.geometry import homography, project, rectangle, size_of, warp
from maeit.pen import Pen, disc, rounded
from maeit.studio.assets import Page
from maeit.studio.chance import Dice

_DIAGONAL_MM = {"phone": (100, 175), "tablet": (190, 310), "dashboard": (170, 320), "small": (45, 115)}


class Device:
    """With `size_mm`, the display has that size and shows all of a live page, which leaves no room for a notch."""

    def __init__(self, dice: Dice, page: Page, size_mm: Array | None = None) -> None:
        self.form, self._whole = page.form, size_mm is not None
        self.aspect = page.aspect * dice.uniform(0.94, 1.06)
        self.size_mm = np.array([self.aspect, 1]) / np.hypot(self.aspect, 1) * dice.uniform(*_DIAGONAL_MM[page.form])
        if size_mm is not None:
            self.aspect, self.size_mm = size_mm[0] / size_mm[1], size_mm
        half = self.size_mm / 2
        self.corners_mm: Quad = rectangle(*-half, *half)
        self._edge_to_edge = page.form == "phone" and dice.chance(0.55)
        self._radius = dice.uniform(2, 4 if self._whole else 10) if self._edge_to_edge else dice.pick([0, 0, 0, 0, 2])
        if self._edge_to_edge:
            bezel = dice.uniform(1, 4) + np.array([0, dice.uniform(0, 2), 0, dice.uniform(0, 5)])
        elif page.form == "phone":
            side, end = dice.uniform(2, 7), dice.uniform(7, 21)
            bezel = np.array([side, end, side, end + dice.uniform(-2, 4)])
        else:
            bezel = np.tile(dice.uniform(3, 22, 2), 2) + dice.uniform(0, 12, 4) * dice.chance(0.4)
            if page.form != "tablet" and dice.chance(0.35):  # set in a panel
                bezel += dice.uniform(0, 1, 4) ** 2 * self.size_mm.max() * 1.5
        if page.form == "phone" and self.aspect > 1:
            bezel = np.roll(bezel, dice.sign())
        self._face = np.concatenate([-half, half]) + bezel * [-1, -1, 1, 1]
        self._face_radius = self._radius + bezel.min() if self._edge_to_edge else dice.uniform(1, 12)
        if page.form == "small" and abs(self.aspect - 1) < 0.15 and dice.chance(0.6):
            self._radius = self._face_radius = 999
        self._case_mm = dice.pick([0.5, 1, 1, 2, 3, 4]) * dice.uniform(0.7, 1.3)
        self.body_mm = self._face + self._case_mm * np.array([-1, -1, 1, 1])

    def draw_body(self, dice: Dice, camera: Array, size: tuple[int, int], tint: Array) -> tuple[Array, Array]:
        """The body as premultiplied RGBA, and the mask of the part that lights up."""
        body, lit = np.zeros((size[1], size[0], 4), np.uint8), np.zeros((size[1], size[0]), np.uint8)
        plane = camera[:, [0, 1, 3]]
        pen, glass = Pen(body, plane), Pen(lit, plane)
        black = dice.uniform(0, 1) ** 2 * 45 + dice.uniform(0, 6, 3)
        light = dice.uniform(170, 250) * dice.pick([np.ones(3), np.ones(3), np.array([1, 0.9, 0.72])])
        face = tint * (
            black if self._edge_to_edge or dice.chance(0.6) else light if dice.chance(0.8) else dice.colour()
        )
        case = tint * dice.pick([black, black, black + 25, light, dice.colour()])
        outline = rounded(self.body_mm, self._face_radius + self._case_mm)
        for depth in np.linspace(dice.uniform(5, 13), 0, 4):
            below = plane - np.outer(camera[:, 2], [0, 0, depth])
            Pen(body, below).fill(outline, case * (1 - depth / 30))
        pen.fill(rounded(self._face, self._face_radius), face)
        if dice.chance(0.6):
            start = dice.integers(0, 20)
            pen.line(
                rounded(self._face, self._face_radius)[start : start + dice.integers(9, 33)],
                dice.uniform(40, 220) * tint,
            )
        display = np.concatenate([self.corners_mm[0], self.corners_mm[2]])
        if dice.chance(0.7):
            border = dice.uniform(0.3, 1.3 if self.form == "phone" else 4) * np.array([-1, -1, 1, 1])
            pen.fill(rounded(display + border, self._radius), black * tint * dice.uniform(0.4, 1.2))
        glass.fill(rounded(display, self._radius), 255)
        self._draw_fittings(dice, pen, glass, face, tint)
        return body, lit

    def _draw_fittings(self, dice: Dice, pen: Pen, glass: Pen, face: Array, tint: Array) -> None:
        """Notch, camera, speaker, home button, keys and knobs."""
        (width, height), face_box = self.size_mm / 2, self._face
        mark = face + (-1 if face.mean() > 100 * tint.mean() else 1) * dice.uniform(15, 110) * tint
        upright = np.eye(2)
        if self.aspect > 1 and (self.form == "phone" or dice.chance(0.4)):
            upright, (width, height), face_box = upright[::-1] * dice.sign(), (height, width), face_box[[1, 0, 3, 2]]
        if self._edge_to_edge:
            notch = dice.uniform(3, 19)
            cuts = [
                rounded([-notch, -height - 5, notch, -height + dice.uniform(3, 6)], 3),
                rounded([-10, -height + 2, 10, -height + 7.5], 3),
                disc([dice.pick([0, 7 - width]), 4 - height], 2),
            ]
            if dice.chance(0.75) and not self._whole:
                glass.fill(dice.pick(cuts) @ upright, 0)
            return
        room = min(-face_box[1] - height, face_box[3] - height, 24)
        middle = height + room / 2
        if dice.chance(0.8):
            pen.fill(rounded([-6, -middle - 0.7, 6, -middle + 0.7], 1) @ upright, mark)
            pen.fill(disc([dice.uniform(-20, 20), -middle], 1.3) @ upright, 25 * tint)
        if dice.chance(0.45):
            pen.line(disc([0, middle], min(room * 0.33, 5.5)) @ upright, mark, dice.pick([1, 2]), closed=True)
        elif dice.chance(0.6):
            key, y = min(room * dice.uniform(0.1, 0.35), 7), middle * dice.pick([1, 1, -1])
            for x in np.linspace(-0.7, 0.7, dice.integers(2, 7)) * width:
                pen.line(rounded([x - key, y - key, x + key, y + key], dice.uniform(0, 5)) @ upright, mark, closed=True)

    def show(self, picture: Image, camera: Array, lit: Array, px_per_mm: float) -> Array:
        """The picture on the display, as RGBA."""
        if picture.shape[0] > 1.4 * px_per_mm * self.size_mm[1]:
            shrink = 1.1 * px_per_mm * self.size_mm[1] / picture.shape[0]
            picture = cv2.resize(cv2.blur(picture, (int(1 / shrink) | 1,) * 2), None, fx=shrink, fy=shrink)
        width, height = size_of(picture)
        corners = project(camera[:, [0, 1, 3]], self.corners_mm)
        to_frame = homography(rectangle(-0.5, -0.5, width - 0.5, height - 0.5), corners)
        layer = warp(cv2.cvtColor(picture, cv2.COLOR_RGB2RGBA), to_frame, size_of(lit), cv2.BORDER_REPLICATE)
        return cv2.insertChannel(lit, layer, 3)
