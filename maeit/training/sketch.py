"""What the scene stage would note of a simulated tester, without drawing or finding the hand.

A sketch costs a fifteenth of a rendered and observed recording, so sketches supply the variety of motion, and
recordings the true faults of the frame networks.
"""

from dataclasses import replace

import cv2
import numpy as np

from maeit.arrays import Array
from maeit.evaluation import Labels
from maeit.geometry import homography, project, size_of, unit
from maeit.scene.hands import MOST_HANDS, PAD
from maeit.scene.layout import FINGER_RULER_MM, STRIDE
from maeit.scene.sighting import Notebook, Sighting
from maeit.scene.view import View, ViewShape
from maeit.studio.app import App
from maeit.studio.assets import Assets
from maeit.studio.camera import aim_camera
from maeit.studio.chance import Dice
from maeit.studio.device import Device
from maeit.studio.grip import Placed, Reach, choose_grip
from maeit.studio.hand import THUMB
from maeit.studio.motion import RATE_HZ
from maeit.studio.recording import FRAME_RATES, label_step
from maeit.studio.tester import Tester

_SECONDS = 14
_NAIL_MM = np.array([0, 0, 9])  # the camera follows the top of the finger, not its pad


def sketch(seed: int, assets: Assets) -> tuple[Labels, Sighting]:
    dice = Dice(seed, 1)
    page = assets.page(dice)
    device = Device(dice, page)
    camera = aim_camera(dice, device.corners_mm, (400, 400), 0.8, 0)
    shape = ViewShape(corners := project(camera[:, [0, 1, 3]], device.corners_mm))
    to_frame, to_view = camera[:, [0, 1, 3]], homography(corners, shape.corners)
    grip = choose_grip(dice, page.form, camera, 0)
    camera = to_view @ camera
    (x0, y0), (x1, y1) = shape.corners[[0, 2]].round().astype(int)
    app = App(
        dice,
        assets,
        replace(page, image=cv2.resize(page.image, (x1 - x0, y1 - y0), interpolation=cv2.INTER_AREA)),
        device.size_mm,
        _SECONDS,
    )
    session = Tester(dice, grip, device.size_mm, app.aim, app.touched).work(_SECONDS)
    samples = np.arange(0, len(session.path) - 1, RATE_HZ / min(dice.weighted(FRAME_RATES), 30)).round().astype(int)
    samples = samples[dice.random(len(samples)) > dice.uniform(0.05, 0.3) * dice.chance(0.1)]
    sway = dice.wander(len(samples), 10, 3) * dice.spread(0.005, 0.06)
    hands = [grip.place(Reach(*session.path[i]), turn) for i, turn in zip(samples, sway, strict=True)]
    shake = dice.spread(0.05, 1) * dice.chance(0.35)
    pads = _pads(dice, hands, grip.finger, camera, shape, shake)

    notebook, before = Notebook(shape), None
    contrast, shadow, offset = (
        dice.uniform(0.4, 1.1),
        dice.pick([0, 0.02, 0.05, 0.12, 0.3]),
        dice.normal(0, 3, 2).astype(int),
    )
    for i, hand, seen in zip(samples, hands, pads, strict=True):
        image, mask = (
            np.zeros((*shape.size[::-1], 3), np.uint8),
            _mask(hand, camera, shape, float(pads["px_per_mm"].max())),
        )
        image[y0:y1, x0:x1] = app.draw(i / RATE_HZ)
        view = View(image)
        view.cells *= (contrast * (1 - shadow * cv2.blur(np.roll(mask, offset, (0, 1)), (5, 5))))[..., None]
        notebook.note(i / RATE_HZ, view, before, mask, seen)
        before = view
    moments = np.concatenate(notebook.moments)
    moments["to_view"], moments["corners"] = to_view, corners + dice.normal(0, 1, (4, 2))
    moments["shake_px"] = shake * np.abs(dice.wander(len(moments), 2, 1)[:, 0])
    steps = [label_step(touches, device.size_mm, to_frame) for touches in session.gestures]
    labels = {"video": "sketch", "frame_size": (400, 400), "screen_mm": device.size_mm.tolist(), "steps": steps}
    return Labels.model_validate(labels), Sighting(moments, notebook.packed_maps)


def _pads(dice: Dice, hands: list[Placed], finger: int, camera: Array, shape: ViewShape, shake: float) -> Array:
    """The true pads, with errors like those of the hand network and of the alignment."""
    count = len(hands)
    pads = np.zeros((count, MOST_HANDS, 2), PAD)

    def noise(axes: int, smooth: float = 0.4) -> Array:
        return dice.wander(count, smooth, axes)

    for digit, places in enumerate(zip(*((hand.tip, hand.thumb) for hand in hands), strict=True)):
        if places[0] is None:
            continue
        pad, true = pads[:, 0, digit], np.array(places)
        xy, nail = project(camera, true), project(camera, true + _NAIL_MM)
        backs = [hand.behind((finger, THUMB)[digit]) for hand in hands[::4]]
        back = project(camera, true + np.repeat(backs, 4, 0)[:count]) - xy
        ruler = np.linalg.norm(back, axis=1, keepdims=True) / FINGER_RULER_MM
        flow = np.diff(nail, axis=0, prepend=nail[:1])
        speed = np.linalg.norm(flow, axis=1, keepdims=True) / ruler
        depth = true @ camera[2, :3] + camera[2, 3]
        pad["view_xy"] = xy + ruler * dice.spread(0.2, 0.9) * (1 + digit + speed / 6) * (noise(2) * 0.6 + noise(2, 4))
        pad["backward"], pad["px_per_mm"] = (
            unit(unit(back) + 0.05 * noise(2, 2)),
            (ruler * (1 + 0.025 * noise(1, 2)))[:, 0],
        )
        error = dice.spread(0.01, 0.12) + speed * dice.spread(0.02, 0.15) + shake * 0.1
        pad["flow_px"] = flow * dice.uniform(0.85, 1) + ruler * error * noise(2)
        tilt = flow @ dice.normal(0, 0.004, 2) / ruler[:, 0]  # a finger that pitches seems to grow
        pad["growth"] = (
            -np.diff(np.log(depth), prepend=np.log(depth[0]))
            + tilt
            + (error * noise(1, 0.7))[:, 0] * dice.spread(0.02, 0.09)
        )
        pad["misfit"] = (
            np.tanh(dice.spread(0.01, 0.15) + speed * dice.spread(0.02, 0.12) * np.exp(0.3 * noise(1)))[:, 0] * 0.7
        )
        near = np.exp(-true[:, 2].clip(0) / 7)
        pad["nearness"] = (
            0.55 - 0.3 * digit + dice.uniform(0, 0.5) ** (2 - digit) * (near - 0.5) + 0.04 * noise(1, 2)[:, 0]
        ).clip(0.02, 1)
        heat = (
            dice.uniform(0.45 - 0.45 * digit, 0.85)
            + 0.3 * digit * near
            + 0.05 * noise(1, 2)[:, 0]
            - 0.012 * speed[:, 0]
        )
        if digit and dice.chance(
            0.3
        ):  # the hand hides the thumb, whose place is then a guess that clings to the finger
            hidden = (dice.uniform(-0.5, 1) + noise(1, 12)[:, 0] > 0)[:, None]
            guess = (
                pads["view_xy"][:, 0, 0]
                + pads["backward"][:, 0, 0] * ruler * dice.uniform(25, 45)
                + 2 * ruler * noise(2, 2)
            )
            pad["view_xy"] = np.where(hidden, guess, pad["view_xy"])
            pad["flow_px"] = np.where(hidden, pads["flow_px"][:, 0, 0] * dice.uniform(0.5, 1), pad["flow_px"])
            heat = np.where(hidden[:, 0], dice.uniform(0, 0.4) + 0.05 * noise(1, 2)[:, 0], heat)
        pad["heat"] = heat.clip(0, 0.9)
        pad[(heat < 0.15) | ((xy < 0) | (xy > shape.size)).any(1) | (pads["heat"][:, 0, 0] == 0)] = 0
    return pads


def _mask(hand: Placed, camera: Array, shape: ViewShape, px_per_mm: float) -> Array:
    """Each finger as a thick line from the wrist. Where the thumb works, the fingers are behind the device."""
    joints, tips = hand.hand.joints_of(hand.bones), hand.hand.tips_of(hand.bones)
    fingers = np.concatenate([np.tile(joints[1], (5, 1, 1)), joints[2:].reshape(5, 3, 3), tips[:, None]], 1)
    mask = np.zeros(np.multiply(shape.inside.shape, 2), np.uint8)
    lines = (project(camera, fingers) * (2 / STRIDE * 16)).clip(-1e5, 1e5).astype(np.int32)
    cv2.polylines(
        mask,
        list(lines if hand.thumb is not None else lines[:1]),
        False,
        255,
        max(2, round(15 * px_per_mm * 2 / STRIDE)),
        shift=4,
    )
    return cv2.resize(mask, size_of(shape.inside), interpolation=cv2.INTER_AREA).astype(np.float32) / 255
