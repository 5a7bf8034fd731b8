"""Cuts real hands out of their pictures with a first hand network, and pastes them over rendered devices."""

from dataclasses import replace

import cv2
import numpy as np

from maeit import engine
from maeit.arrays import Array
from maeit.geometry import bounds, diagonal, project, similarity, size_of, warp
from maeit.odds import sigmoid
from maeit.scene.layout import HAND_MASK
from maeit.studio.assets import Assets
from maeit.studio.chance import Dice
from maeit.studio.stills import STILL_PX, Still, render_still

_PASTED_SHARE = 0.1


def with_mask(still: Still) -> Still:
    """The still with its hand's mask, if GrabCut grows one from the network's that fits the labels."""
    if len(still.hands) != 1 or len(still.tips) != 1:
        return still
    size = (STILL_PX // 2,) * 2
    looks = [engine.run("hands", cv2.resize(still.image, (side, side)))[HAND_MASK] for side in (288, 352, 448)]
    belief = np.mean([cv2.resize(sigmoid(look), size) for look in looks], 0)
    x0, y0, x1, y1 = (still.hands[0] / 2 + np.array([-5, -5, 5, 5])).clip(0).astype(int)
    small = cv2.resize(still.image, size, interpolation=cv2.INTER_AREA)
    marks = np.full(size, cv2.GC_BGD, np.uint8)
    marks[y0:] = cv2.GC_PR_BGD  # an arm leaves its hand's box
    marks[y0:y1, x0:x1][belief[y0:y1, x0:x1] > 0.3] = cv2.GC_PR_FGD
    marks[(marks == cv2.GC_PR_FGD) & (cv2.erode(belief, np.ones((5, 5))) > 0.85)] = cv2.GC_FGD
    marks[small.max(2) == 0] = cv2.GC_BGD  # the padding
    if not (marks == cv2.GC_FGD).any():
        return still
    cv2.grabCut(small, marks, None, None, None, 3, cv2.GC_INIT_WITH_MASK)
    _, parts = cv2.connectedComponents(marks % 2)
    mask = parts == np.bincount(parts[parts > 0]).argmax()
    points, boxed = np.argwhere(mask)[:, ::-1], mask[y0:y1, x0:x1]
    fits = 0.2 < boxed.mean() < 0.7 and boxed.sum() > 0.65 * mask.sum() and mask[belief > 0.6].mean() > 0.85
    chroma = cv2.cvtColor(small, cv2.COLOR_RGB2YCrCb)[mask][:, 1:].astype(float)
    one_colour = (np.linalg.norm(chroma - np.median(chroma, 0), axis=1) > 16).mean() < 0.04
    smooth = (cv2.medianBlur(np.uint8(mask), 7) != mask).sum() < 0.016 * mask.sum()
    if not (fits and one_colour and smooth) or any(
        np.linalg.norm(points - pad[:2] / 2, axis=1).min() > 2 for pad in still.tips + still.thumbs
    ):
        return still
    soft = cv2.resize(cv2.GaussianBlur(np.uint8(mask) * 255, (3, 3), 0.6), size_of(still.image))
    return replace(still, mask=soft, hands=[bounds(points) * 2.0])


def render_with_cutouts(dice: Dice, assets: Assets, cutouts: list[Still]) -> Still:
    if not cutouts or not dice.chance(_PASTED_SHARE):
        return render_still(dice, assets)
    scene, hand = render_still(dice, assets, with_hand=0), dice.pick(cutouts)
    if not scene.displays:
        return scene
    assert hand.mask is not None and scene.mask is not None
    natural = (
        diagonal(hand.displays[0])
        if hand.displays
        else 1.1 * np.linalg.norm(np.diff(hand.hands[0].reshape(2, 2), axis=0))
    )
    scale, tip = (
        diagonal(scene.displays[0]) / natural * dice.uniform(0.9, 1.6 if not hand.displays else 1.1),
        hand.tips[0][:2],
    )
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
    return Still(
        image,
        np.maximum(mask, scene.mask),
        scene.displays,
        [bounds(seen), *scene.hands],
        moved(hand.tips),
        moved(hand.thumbs),
    )
