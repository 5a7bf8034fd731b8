"""Single labelled pictures, for the networks that look at one frame."""

from dataclasses import dataclass, field

import cv2
import numpy as np

from maeit.arrays import Array, Image, Quad
from maeit.geometry import bounds, project
from maeit.studio.assets import Assets
from maeit.studio.camera import Sensor
from maeit.studio.chance import Dice
from maeit.studio.desk import draw_desk
from maeit.studio.grip import PINCH_MM, Grip, Placed, Reach
from maeit.studio.hand import INDEX, THUMB
from maeit.studio.odd_pages import enlarged, homemade
from maeit.studio.stage import Stage

STILL_PX = 448


@dataclass(frozen=True)
class Still:
    """Coordinates are pixels. A tip or thumb is its pad, a point behind it and its height in mm; NaN if unknown."""

    image: Image
    mask: Array | None  # of the hands, 0 to 255
    displays: list[Quad] = field(default_factory=list)
    hands: list[Array] = field(default_factory=list)  # boxes
    tips: list[Array] = field(default_factory=list)
    thumbs: list[Array] = field(default_factory=list)


def render_still(dice: Dice, assets: Assets, with_hand: float = 0.85) -> Still:
    size = (STILL_PX, STILL_PX)
    if dice.chance(0.04):
        return Still(_compressed(dice, Sensor(dice).expose(draw_desk(dice, assets, size))), np.zeros(size, np.uint8))
    page = assets.page(dice)
    if dice.chance(0.38):
        page = dice.pick([homemade, homemade, enlarged])(dice, assets, page)
    stage = Stage(dice, assets, page, size, dice.uniform(0.5, 1.0) if dice.chance(0.8) else dice.uniform(0.25, 0.5))
    picture = page.image.copy()
    if dice.chance(0.1):
        top, bottom = (np.sort(dice.uniform(-0.3, 1.3, 2)).clip(0.04, 1) * len(picture)).astype(int)
        if bottom > top:
            picture[top:bottom] = assets.picture(dice, (picture.shape[1], bottom - top))
    hand, speed, working = None, np.zeros(3), []
    if dice.chance(with_hand):
        pinch = dice.weighted({0.0: 0.65, 1.0: 0.28, dice.random(): 0.07}) * (stage.grip.finger == INDEX)
        hand, speed = _pose(dice, stage, stage.grip, pinch), dice.normal(0, dice.pick([0, 0, 0, 60, 200, 450]), 3)
        working.append(hand)
        if stage.grip.finger == THUMB and dice.chance(0.3):  # both thumbs at work
            working.append(_pose(dice, stage, Grip(dice, THUMB, np.pi - stage.grip.yaw_rad + dice.normal(0, 0.4)), 0))
            stage.keep_still(working[-1])
    tips = [_mark(stage, placed.tip, placed.behind(stage.grip.finger)) for placed in working if placed.tip is not None]
    thumbs = [_mark(stage, placed.thumb, placed.behind(THUMB)) for placed in working if placed.thumb is not None]
    shot = stage.shoot(picture, dice.uniform(0, 9), hand, speed)
    seen = [np.argwhere(mask[::2, ::2] > 127)[:, ::-1] * 2 for mask in shot.hand_masks]
    return Still(
        _compressed(dice, stage.sensor.expose(shot.image)),
        np.max([np.zeros(size, np.uint8), *shot.hand_masks], 0),
        [stage.corners] if stage.other_corners is None else [stage.corners, stage.other_corners],
        [bounds(points) for points in seen if len(points) > 40],
        tips,
        thumbs,
    )


def _pose(dice: Dice, stage: Stage, grip: Grip, pinch: float) -> Placed:
    x, y = dice.uniform(-0.5, 0.5, 2) * stage.device.size_mm * dice.pick([1, 1, 1, 1.5, 2]) * (1 - 0.5 * pinch)
    gap = dice.uniform(PINCH_MM[0], min(PINCH_MM[1], stage.device.size_mm.max() * 0.8))
    height = 0 if dice.chance(0.4) else dice.spread(2, 45)
    return grip.place(
        Reach(x, y, height, gap, grip.pinch_angle_rad + dice.normal(0, 0.5), pinch), dice.normal(0, 0.05, 3)
    )


def _mark(stage: Stage, pad: Array, behind: Array) -> Array:
    return np.append(project(stage.camera, [pad, pad + behind]), pad[2])


def _compressed(dice: Dice, image: Image) -> Image:
    if dice.chance(0.4):
        return image
    return cv2.imdecode(cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, int(dice.uniform(25, 92))])[1], 1)
