"""What a hand looks like: skin or glove, nails, sleeve, and the light on it."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from maeit.arrays import Array
from maeit.geometry import size_of, unit
from maeit.studio.chance import Dice
from maeit.studio.grip import Placed
from maeit.studio.hand import Hand
from maeit.studio.raster import paint_skin, rasterise

_TONES = np.array([[250, 220, 200], [236, 190, 162], [214, 160, 128], [172, 118, 84], [122, 78, 54], [66, 44, 36]])


@dataclass(frozen=True)
class Light:
    towards: Array  # lamps x 3 unit vectors
    strengths: Array
    ambient: float
    tint: Array  # RGB gain of everything that does not glow

    @staticmethod
    def random(dice: Dice) -> "Light":
        towards = unit(np.column_stack([dice.normal(0, 0.7, (2, 2)), np.ones(2)]))
        ambient = dice.uniform(0.3, 0.8)
        level = dice.weighted(
            {dice.uniform(0.9, 1.2): 0.72, dice.uniform(0.4, 0.9): 0.17, dice.spread(0.07, 0.4): 0.11}
        )
        warmth = dice.normal(0, 0.06)
        tint = level * np.exp(dice.normal([warmth, 0, -warmth], 0.025))
        return Light(towards, dice.dirichlet([3, 1]) * (1.22 - ambient), ambient, tint)


@cache
def _grain() -> Array:
    noise = cv2.GaussianBlur(Dice(0).standard_normal((256, 256), np.float32), (0, 0), 1.6)
    return noise / noise.std()


@cache
def _landmarks(hand: Hand) -> list[Array]:
    """How near each vertex is to a knuckle, and to a fingertip, from 0 to 1."""
    return [
        np.exp(-np.square(hand.vertices[:, None] - marks).sum(2).min(1, keepdims=True) / reach_mm**2)
        for marks, reach_mm in ((hand.joints[3:], 13), (hand.tips, 17))
    ]


class Skin:
    def __init__(self, dice: Dice, hand: Hand, light: Light, tone: float) -> None:
        """`tone` runs from 0, the lightest, to 1."""
        self._light, rest = light, hand.vertices
        colour = np.array([np.interp(tone * 5, range(6), channel) for channel in _TONES.T]) * dice.normal(1, 0.025, 3)
        knuckle, fingertip = _landmarks(hand)
        blotches = np.sin(np.float32(rest @ dice.normal(0, 0.12, (3, 6)))) @ dice.normal(0, 0.012, (6, 2))
        flush = fingertip * dice.uniform(0, 0.16) + knuckle * dice.uniform(0, 0.12) + blotches[:, :1]
        palm = np.clip(-hand.normals[:, 2:], 0, 1) * dice.uniform(0, 0.5)
        albedo = (colour + palm * (_TONES[1] - colour)) * (1 - flush * [0.3, 1, 0.9]) * (1 + blotches[:, 1:])
        nail_colour = colour + dice.uniform(0.1, 0.7) * (dice.normal([232, 182, 178], 9) - colour)
        nail = hand.nail * dice.uniform(0.6, 1.8)
        creases = knuckle[:, 0] * dice.uniform(0.01, 0.1) + 0.01
        grain = np.full(len(rest), dice.uniform(0, 0.035))
        if dice.chance(0.1):
            nail_colour = dice.colour()
        if dice.chance(0.07):
            albedo[:] = dice.pick([np.array([70, 130, 220]), np.full(3, 235), np.full(3, 35), dice.colour()])
            nail = nail * 0
        elif dice.chance(0.1):
            albedo[(hand.bone_ids[:, 0] == 11) & (abs(rest[:, 1] - hand.joints[11, 1] - 18) < 3)] = dice.colour()
        if dice.chance(0.4):
            cuff = dice.uniform(-90, 5)
            sleeve = (rest[:, 1] < cuff) & (rest[:, 1] > cuff - dice.pick([20, 999, 999]))
            albedo[sleeve], grain[sleeve] = dice.colour() * dice.uniform(0.2, 1), 0.08
        u, v = rest[:, 0] + 0.7 * rest[:, 2] + dice.uniform(300, 600), rest[:, 1] + dice.uniform(900, 1200)
        self._albedo = np.column_stack([albedo, np.tile(nail_colour, (len(rest), 1))]).astype("f4")
        self._albedo *= np.tile(light.tint, 2).astype("f4") * dice.uniform(0.85, 1.1)
        self._fixed = np.column_stack([nail, u, v, creases, grain]).astype("f4")
        self._shine = dice.uniform(0, 45) * light.tint.mean() * np.repeat([1, 1.8], 3)
        self._rim, self._blood = dice.uniform(0, 0.5), np.tile(1 + dice.uniform(0, 0.35) * np.array([-1, 0.3, 0.6]), 2)
        self._glow, self._hollows = dice.uniform(0, 0.25), dice.uniform(0, 1.3)
        self.mean_colour = colour * light.tint

    def draw(self, placed: Placed, camera: Array, body: Array, px_per_mm: float) -> tuple[Array, Array]:
        """The hand as an RGBA layer, and its vertices in the world."""
        points, normals = placed.hand.surface(placed.bones)
        normals, light = unit(normals), self._light
        eye = np.float32(-unit(camera[2, :3]))
        facing = normals @ np.array([*light.towards, unit(light.towards[0] + eye), eye], "f4").T
        diffuse = np.maximum(facing[:, :2] + 0.25, 0) @ np.float32(light.strengths / 1.25)
        lit = (diffuse + light.ambient * (0.8 + 0.2 * normals[:, 2])) * (1 - self._rim * (1 - abs(facing[:, 3])) ** 2)
        colours = self._albedo * np.exp(np.log(lit)[:, None] * np.float32(self._blood))
        colours += np.maximum(facing[:, 2:3], 0) ** 16 * self._shine.astype("f4")
        colours += (np.clip(0.5 - normals[:, 2:], 0, 1) * np.exp(-abs(points[:, 2:]) / 25)) * (self._glow * 200)
        face_at, mix, top = rasterise(points, placed.hand.faces, camera, *size_of(body))
        window = (max(3, int(9 * px_per_mm)),) * 2
        cover = np.float32(face_at >= 0)
        nearby = cv2.blur(top * cover, window) / np.maximum(cv2.blur(cover, window), 1e-3)
        nearby = cv2.addWeighted(nearby, self._hollows, top, 1 - self._hollows, 0)
        values = np.column_stack([colours, self._fixed]).astype("f4")
        return paint_skin(face_at, mix, top, nearby, body, placed.hand.faces, values, _grain()), points
