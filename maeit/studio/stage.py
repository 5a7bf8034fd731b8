"""One set: a desk, a device, a camera and lights. It draws any moment of a recording."""

from dataclasses import dataclass

import cv2
import numpy as np

from maeit.arrays import Array, Image, Quad
from maeit.geometry import diagonal, heading, project, similarity, size_of, warp
from maeit.pen import Pen, rounded
from maeit.studio.assets import Assets, Page
from maeit.studio.camera import Sensor, aim_camera, random_roll
from maeit.studio.chance import Dice
from maeit.studio.desk import draw_desk, write_caption
from maeit.studio.device import Device
from maeit.studio.grip import Grip, Placed, choose_grip
from maeit.studio.hand import INDEX, THUMB
from maeit.studio.raster import compose, rasterise
from maeit.studio.skin import Light, Skin

_COARSE = 4  # shadows and reflections are soft, so they are drawn this much smaller


@dataclass(frozen=True)
class Shot:
    image: Image
    hand_masks: list[Array]


class Stage:
    """With `lab_mm`, a display of that size is set up as a lab would, and is worked with an index finger.

    It lies alone and upright, in focus, neither dim nor burnt out, and mirrors no lamp.
    """

    def __init__(
        self, dice: Dice, assets: Assets, page: Page, size: tuple[int, int], fill: float, lab_mm: Array | None = None
    ) -> None:
        self.device, self.size, self._dice = Device(dice, page, lab_mm), size, dice
        self.in_lab = lab_mm is not None
        roll = dice.normal(0, 0.04) if self.in_lab else random_roll(dice)
        self.camera = aim_camera(dice, self.device.corners_mm, size, fill, roll)
        self.corners: Quad = project(self.camera[:, [0, 1, 3]], self.device.corners_mm)
        self._px_per_mm = diagonal(self.corners) / diagonal(self.device.corners_mm)
        self._light, self.sensor = Light.random(dice), Sensor(dice, self.in_lab)
        self._body, self._lit = self.device.draw_body(dice, self.camera, size, self._light.tint)
        self._solid = cv2.extractChannel(self._body, 3)
        self._set_panel(dice)
        self._gloss = self._draw_gloss(dice, assets)
        self._backdrop = cv2.transform(draw_desk(dice, assets, size), np.diag(self._light.tint))
        self.other_corners = self._add_device(dice, assets) if dice.chance(0.25) and not self.in_lab else None
        self._drop_shadow(dice)

        self.grip = choose_grip(dice, page.form, self.camera, roll, INDEX if self.in_lab else None)
        self._tone = dice.beta(1, 1.9)
        self._skin = Skin(dice, self.grip.hand, self._light, self._tone)
        self._holder: Array | None = None
        if dice.chance(0.25):
            self.keep_still(self._holding_hand(dice))
        self.held = self.grip.finger == THUMB or self._holder is not None
        self._shadow, self._on_glass = dice.uniform(0.05, 0.6), dice.pick([0, 0.1, 0.2, 0.35, 0.6, 1])
        self._softness, self._mirror = dice.spread(0.5, 7), dice.uniform(0, 0.3) * dice.chance(0.5)
        self._defocus_px = dice.weighted({0.55: 0.7, 1.2: 0.2, 2.5: 0.1})
        self._caption = int(dice.integers(1 << 30)) if dice.chance(0.12) and not self.in_lab else None

    def shoot(
        self, picture: Image, time_s: float, hand: Placed | None, speed_mm_s: Array, behind: Array | None = None
    ) -> Shot:
        """The scene before the sensor. `behind` moves the backdrop, as when the device is held."""
        cast = np.zeros((self.size[1] // _COARSE, self.size[0] // _COARSE, 4), np.uint8)
        layers = [self._holder] if self._holder is not None else []
        if hand is not None:
            layer, points = self._skin.draw(hand, self.camera, self._solid, self._px_per_mm)
            assert hand.tip is not None
            start, end = project(self.camera, [hand.tip, hand.tip + speed_mm_s * self.sensor.shutter_s])
            layers.append(_smear(cv2.GaussianBlur(layer, (0, 0), self._defocus_px), end - start))
            self._cast(points, hand.hand.faces, cast)
        hands = layers[-1] if layers else np.zeros_like(self._body)
        if len(layers) == 2:
            clear = cv2.cvtColor(255 - hands[..., 3], cv2.COLOR_GRAY2RGBA)
            clear[..., 3] = clear[..., 0]
            hands = cv2.add(hands, cv2.multiply(layers[0], clear, scale=1 / 255))
        backdrop = self._backdrop if behind is None else warp(self._backdrop, behind, self.size, cv2.BORDER_REFLECT)
        screen = self.device.show(self._panel(picture, time_s), self.camera, self._lit, self._px_per_mm)
        image = compose(backdrop, self._body, screen, self._gloss, cv2.resize(cast, self.size), hands, self._on_glass)
        if self._caption is not None:
            write_caption(Dice(self._caption), image)
        return Shot(image, [layer[..., 3] for layer in layers])

    def keep_still(self, hand: Placed) -> None:
        """Makes this the tester's other hand, which does not move."""
        skin = Skin(self._dice, hand.hand, self._light, self._tone)
        self._holder = cv2.GaussianBlur(skin.draw(hand, self.camera, self._solid, self._px_per_mm)[0], (0, 0), 0.7)

    def _set_panel(self, dice: Dice) -> None:
        """How the camera sees the display's light: brightness, cast, black level, flicker bands and moiré."""
        gain = dice.weighted({dice.uniform(0.8, 1.1): 0.55, dice.uniform(0.4, 0.8): 0.27, dice.uniform(1.1, 1.6): 0.18})
        gain = dice.uniform(0.75, 1.0) if self.in_lab else gain
        cool = dice.normal(0.03, 0.08)
        gains = gain * np.exp(dice.normal([-cool, 0, cool], 0.04))
        black = dice.pick([0, 0, 6, 14, 30]) * dice.uniform(0.5, 1.3) * np.array([0.85, 0.9, 1.2])
        vivid = dice.uniform(0.7, 1.2)
        self._colours = np.column_stack([gains[:, None] * (vivid * np.eye(3) + (1 - vivid) / 3), black])
        self._falloff = 1 + dice.uniform(0, 0.09) * dice.cloud((8, 96), 2)
        self._bands = dice.uniform(0.02, 0.14) * dice.chance(0.15), dice.uniform(8, 60), dice.normal(0, 25)
        self._moire = dice.uniform(0.02, 0.08) * dice.chance(0.15), dice.normal(0, 0.9, 3)

    def _panel(self, picture: Image, time_s: float) -> Image:
        depth, count, speed = self._bands
        gain = self._falloff * (1 + depth * np.sin(np.linspace(0, count, 96) + speed * time_s))[:, None]
        if self._moire[0]:
            y, x = np.ogrid[:96, :64]
            a, b, c = self._moire[1]
            gain = cv2.resize(gain, (64, 96)) * (1 + self._moire[0] * np.sin(a * x + b * y + c * x * y / 90))
        gains = cv2.cvtColor(cv2.resize(np.uint8(gain.clip(0, 1.9) * 128), size_of(picture)), cv2.COLOR_GRAY2RGB)
        return cv2.multiply(cv2.transform(picture, self._colours), gains, scale=1 / 128)

    def _draw_gloss(self, dice: Dice, assets: Assets) -> Image:
        """The room and its lamps, mirrored in the glass."""
        small = (self.size[0] // _COARSE, self.size[1] // _COARSE)
        room, most = assets.picture(dice, small), 0.12 if self.in_lab else 0.4
        gloss = np.uint8(room * (dice.spread(0.02, most) * dice.chance(0.65) * self._light.tint))
        for _ in range(0 if self.in_lab else dice.pick([0, 0, 0, 1, 2])):
            lamp, centre = np.zeros_like(gloss), dice.dirichlet(np.ones(4)) @ self.corners / _COARSE
            place = similarity(dice.uniform(0, 3), diagonal(self.corners) / _COARSE * dice.spread(0.02, 0.4), centre)
            Pen(lamp, place).fill(rounded([-1, 0, 1, dice.uniform(0.2, 1.5)], dice.random()), dice.spread(20, 220))
            gloss = cv2.add(gloss, cv2.GaussianBlur(lamp, (0, 0), dice.spread(0.5, 8)))
        gloss = cv2.resize(cv2.GaussianBlur(gloss, (0, 0), dice.spread(0.5, 4)), self.size)
        return cv2.multiply(gloss, cv2.cvtColor(self._solid, cv2.COLOR_GRAY2RGB), scale=1 / 255)

    def _add_device(self, dice: Dice, assets: Assets) -> Quad | None:
        """Lays a second, idle device beside the first, if it fits in the frame."""
        page = assets.page(dice, self.device.aspect)
        other = Device(dice, page)
        apart = self.device.body_mm[2] - self.device.body_mm[0] + other.body_mm[2] - other.body_mm[0]
        move = np.eye(4)
        move[np.ix_([0, 1, 3], [0, 1, 3])] = similarity(
            dice.normal(0, 0.06), shift=(dice.sign() * apart * dice.uniform(0.56, 0.8), dice.normal(0, 15))
        )
        camera = self.camera @ move
        corners = project(camera[:, [0, 1, 3]], other.corners_mm)
        if not ((corners > -10) & (corners < np.add(self.size, 10))).all():
            return None
        body, lit = other.draw_body(dice, camera, self.size, self._light.tint)
        screen, nothing = other.show(self._panel(page.image, 0), camera, lit, self._px_per_mm), np.zeros_like(body)
        self._backdrop = compose(self._backdrop, body, screen, np.zeros_like(self._backdrop), nothing, nothing, 0.0)
        return corners

    def _drop_shadow(self, dice: Dice) -> None:
        shift = -self._light.towards[0, :2] * dice.uniform(2, 14) * self._px_per_mm / _COARSE
        small = self._solid[::_COARSE, ::_COARSE]
        shadow = cv2.GaussianBlur(warp(small, similarity(shift=shift), size_of(small)), (0, 0), dice.spread(0.6, 4))
        light = cv2.resize(np.uint8(255 - shadow * dice.uniform(0, 0.6)), self.size)
        self._backdrop = cv2.multiply(self._backdrop, cv2.cvtColor(light, cv2.COLOR_GRAY2RGB), scale=1 / 255)

    def _holding_hand(self, dice: Dice) -> Placed:
        x0, y0, x1, y1 = self.device.body_mm
        side = dice.pick([0, 0, 2, 2, 1, 3])
        along, out = dice.uniform(0.2, 0.8), dice.uniform(1, 7)
        x, y = x0 + along * (x1 - x0), y0 + along * (y1 - y0)
        edge = np.array([[x1, y], [x, y1], [x0, y], [x, y0]][side]) + out * heading(side * np.pi / 2)
        return Grip(dice, THUMB, 0).hold(dice, edge, side * np.pi / 2)

    def _cast(self, points: Array, faces: Array, cast: Array) -> None:
        """Draws the hand's reflection and shadow, both sharper where it is near the glass."""
        small = np.diag([1 / _COARSE, 1 / _COARSE, 1]) @ self.camera
        below = points * np.array([1, 1, -1], np.float32)
        lamp = self._light.towards[0]
        flatten = np.array([[1, 0, lamp[0] / lamp[2], 0], [0, 1, lamp[1] / lamp[2], 0], [0, 0, 0, 0], [0, 0, 0, 1]])
        height = -rasterise(below, faces, small @ flatten, *size_of(cast))[2]
        soft = self._softness * self._px_per_mm / _COARSE
        near = np.exp(-np.abs(height) / 12)
        far = (height < 1e3) * (1 - near)
        shadow = cv2.GaussianBlur(near, (0, 0), 0.4 + soft / 3) + cv2.GaussianBlur(far, (0, 0), 0.4 + soft) * 0.85
        cast[..., 3] = shadow * (255 * self._shadow)
        if self._mirror:
            depth = rasterise(below, faces, small, *size_of(cast))[2]
            mirrored = cv2.GaussianBlur(np.exp(-np.abs(depth) / 50), (0, 0), 0.6)
            cast[..., :3] = mirrored[..., None] * np.float32(self._skin.mean_colour * self._mirror)


def _smear(layer: Array, travel_px: Array) -> Array:
    """Motion blur, as the mean of copies along the travel."""
    length = float(np.linalg.norm(travel_px))
    for halving in range(1, min(int(np.log2(max(length, 1)) + 0.5), 4) + 1):
        shifts = [similarity(shift=side * travel_px / 2 ** (halving + 1))[:2] for side in (-1, 1)]
        one, other = (cv2.warpAffine(layer, shift, size_of(layer), borderMode=cv2.BORDER_REPLICATE) for shift in shifts)
        layer = cv2.addWeighted(one, 0.5, other, 0.5, 0)
    return layer
