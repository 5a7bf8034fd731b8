"""Cuts real hands out of their pictures with a first hand network, and pastes them over rendered devices."""

from dataclasses import replace

import cv2
import numpy as np
from scipy.special import expit

from maeit import engine
from maeit.arrays import Array
from maeit.geometry import bounds, diagonal, project, similarity, size_of, warp
from maeit.scene.layout import HAND_MASK
from maeit.studio.assets import Assets
from maeit.studio.chance import Dice
from maeit.studio.stills import STILL_PX, Still, render_still

_PASTED_SHARE = 0.14


def with_mask(still: Still) -> Still:
    """The still with its hand's mask, if the network and GrabCut agree on one that fits the labels."""
    if len(still.hands) != 1 or len(still.tips) != 1:
        return still
    size, box = (STILL_PX // 2,) * 2, still.hands[0] / 2
    looks = [engine.run("hands", cv2.resize(still.image, (side, side)))[HAND_MASK] for side in (256, 384)]
    belief = np.mean([cv2.resize(expit(look), size) for look in looks], 0)
    x0, y0, x1, y1 = (box + np.array([-5, -5, 5, 5])).clip(0).astype(int)
    marks = np.full(size, cv2.GC_BGD, np.uint8)
    levels = np.array([cv2.GC_BGD, cv2.GC_PR_BGD, cv2.GC_PR_FGD, cv2.GC_FGD])
    marks[y0:y1, x0:x1] = levels[np.digitize(belief, [0.01, 0.5, 0.97])][y0:y1, x0:x1]
    if not (marks % 2).any():
        return still
    cv2.grabCut(cv2.resize(still.image, size, interpolation=cv2.INTER_AREA), marks, None, None, None, 2, cv2.GC_INIT_WITH_MASK)
    mask, guess = marks % 2 == 1, belief > 0.5
    points = np.argwhere(mask)[:, ::-1]
    if len(points) == 0 or (mask & guess).sum() < 0.82 * (mask | guess).sum() or np.abs(bounds(points) - box).max() > 22:
        return still
    if any(np.linalg.norm(points - pad[:2] / 2, axis=1).min() > 2 for pad in still.tips + still.thumbs):
        return still
    return replace(still, mask=cv2.resize(cv2.GaussianBlur(np.uint8(mask) * 255, (3, 3), 0.6), size_of(still.image)))


def render_with_cutouts(dice: Dice, assets: Assets, cutouts: list[Still]) -> Still:
    if not cutouts or not dice.chance(_PASTED_SHARE):
        return render_still(dice, assets)
    scene, hand = render_still(dice, assets, with_hand=0), dice.pick(cutouts)
    if not scene.displays:
        return scene
    assert hand.mask is not None and scene.mask is not None
    natural = diagonal(hand.displays[0]) if hand.displays else 1.25 * np.linalg.norm(np.diff(hand.hands[0].reshape(2, 2), axis=0))
    scale, tip = diagonal(scene.displays[0]) / natural * dice.uniform(0.9, 1.6 if not hand.displays else 1.1), hand.tips[0][:2]
    move = similarity(dice.uniform(0, 7), scale, dice.dirichlet(np.ones(4)) @ scene.displays[0] - tip, tip)
    tinted = cv2.transform(hand.image, np.diag(dice.spread(0.6, 1.4) * np.exp(dice.normal(0, 0.05, 3))))
    mask = warp(cv2.erode(hand.mask, None), move, size_of(scene.image))
    seen = np.argwhere(mask[::2, ::2] > 127)[:, ::-1] * 2
    if len(seen) == 0:
        return scene
    share = mask.astype(np.float32) / 255

    def moved(pads: list[Array]) -> list[Array]:
        return [np.append(project(move, pad[:2]), pad[2:]) for pad in pads]

    image = cv2.blendLinear(warp(tinted, move, size_of(scene.image)), scene.image, share, 1 - share)
    return Still(image, np.maximum(mask, scene.mask), scene.displays, [bounds(seen), *scene.hands], moved(hand.tips), moved(hand.thumbs))
