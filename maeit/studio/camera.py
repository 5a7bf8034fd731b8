"""Where the camera stands, and what its lens and sensor do to a picture."""

from functools import cache

import cv2
import numpy as np
from scipy.spatial.transform import Rotation

from maeit.arrays import Array, Image, Quad
from maeit.geometry import bounds, project, similarity, size_of
from maeit.studio.chance import Dice


def aim_camera(dice: Dice, corners_mm: Quad, size: tuple[int, int], fill: float, roll_rad: float) -> Array:
    """A 3 x 4 matrix from the world to pixels, under which the display takes up `fill` of the frame."""
    distance = np.linalg.norm(corners_mm[0]) * dice.spread(2, 8) + 160
    tilt = np.clip(dice.normal(0, dice.pick([0.08, 0.22, 0.35]), 2), -0.62, 0.62)
    turn = Rotation.from_rotvec([*tilt, 0]).as_matrix() * [1, 1, -1]
    camera = similarity(roll_rad) @ np.column_stack([turn / distance, [0, 0, 1]])
    box = bounds(project(camera[:, [0, 1, 3]], corners_mm))
    scale = fill * min(size / (box[2:] - box[:2]))
    slack = np.abs(size - scale * (box[2:] - box[:2])) / 2
    centre = np.array(size) / 2 + slack * dice.uniform(-0.85, 0.85, 2)
    return similarity(scale=scale, shift=centre - scale * (box[:2] + box[2:]) / 2) @ camera


def random_roll(dice: Dice) -> float:
    quarter_turns = dice.weighted({0: 0.62, 1: 0.16, -1: 0.16, 2: 0.06})
    return quarter_turns * np.pi / 2 + dice.normal(0, dice.pick([0.04, 0.12, 0.3]))


@cache
def _noise() -> Array:
    noise = Dice(1).normal(0, 1, (1024, 1024, 1)) + Dice(2).normal(0, 0.5, (1024, 1024, 3))
    return (128 + 24 * cv2.GaussianBlur(noise, (0, 0), 0.5)).clip(0, 255).astype(np.uint8)


class Sensor:
    def __init__(self, dice: Dice, in_lab: bool = False) -> None:
        self._dice = dice
        self._blur_px = dice.weighted({0.5: 0.55, 0.8: 0.3} | ({} if in_lab else {1.3: 0.12, 2.0: 0.03}))
        self._sharpen = dice.uniform(0.3, 1.2) * dice.chance(0.3)
        self._noise = dice.spread(0.5, 7)
        self._bloom = dice.uniform(0.1, 0.5) * dice.chance(0.2) * (not in_lab)
        self._gamma = np.exp(dice.normal(0, 0.13))
        self._auto_exposure = dice.uniform(0.1, 0.6) * dice.chance(0.4)
        self._usual_level: float | None = None
        self._gain = 1.0
        self.shutter_s = dice.spread(0.003, 0.033)

    def expose(self, scene: Image) -> Image:
        level = float(scene[::16, ::16].mean()) + 10
        self._usual_level = self._usual_level or level
        self._gain += 0.15 * ((self._usual_level / level) ** self._auto_exposure - self._gain)
        picture = cv2.GaussianBlur(scene, (0, 0), self._blur_px)
        if self._sharpen:
            picture = cv2.addWeighted(picture, 1 + self._sharpen, cv2.blur(picture, (5, 5)), -self._sharpen, 0)
        if self._bloom:
            halo = cv2.GaussianBlur(cv2.subtract(picture[::8, ::8].copy(), (110,) * 3), (0, 0), 1.5)
            picture = cv2.addWeighted(picture, 1, cv2.resize(halo, size_of(picture)), self._bloom, 0)
        curve = 255 * (np.linspace(0, 1, 256) ** self._gamma * self._gain).clip(0, 1)
        y, x = self._dice.integers(0, 300, 2)
        noise, (height, width) = _noise()[y:, x:], picture.shape[:2]
        if height > noise.shape[0] or width > noise.shape[1]:
            noise = cv2.resize(noise, (width, height))
        share = self._noise / 24
        return cv2.addWeighted(cv2.LUT(picture, curve.astype(np.uint8)), 1, noise[:height, :width], share, -128 * share)


def through_camera(screen: Image, dice: Dice) -> Image:
    """A display's picture as it comes back from being filmed and straightened: coarse, tinted, and with glare."""
    size, detail = size_of(screen), dice.uniform(0.55, 1.3)
    small = cv2.resize(screen, None, fx=detail, fy=detail, interpolation=cv2.INTER_AREA).astype(np.float32)
    glare = (dice.cloud(size_of(small), 3) * dice.spread(2, 25) + dice.uniform(0, 45))[..., None]
    if dice.chance(0.2):  # moire
        rows, columns = np.ogrid[: small.shape[0], : small.shape[1]]
        small *= (
            1 + dice.uniform(0, 0.06) * np.sin(rows * dice.normal(0, 0.6) + columns * dice.normal(0, 0.6))[..., None]
        )
    tint = (dice.uniform(0.5, 1.1) * np.exp(dice.normal(0, 0.07, 3))).astype(np.float32)
    filmed = Sensor(dice).expose((small * tint + glare).clip(0, 255).astype(np.uint8))
    _, packed = cv2.imencode(".jpg", filmed, [cv2.IMWRITE_JPEG_QUALITY, int(dice.integers(35, 95))])
    return cv2.resize(cv2.imdecode(packed, cv2.IMREAD_COLOR), size)
