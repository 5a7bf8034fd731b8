"""The hand's mask and its fingertips in a view, and how each fingertip moved since the last."""

import cv2
import numpy as np

from maeit import engine
from maeit.arrays import Array
from maeit.geometry import project, similarity, size_of, unit
from maeit.odds import sigmoid
from maeit.scene import layout
from maeit.scene.alignment import SHIFT_AND_GROW, Template
from maeit.scene.layout import STRIDE
from maeit.scene.view import View

PAD = np.dtype(
    [
        ("view_xy", "f4", 2),
        ("heat", "f4"),  # the belief that a pad is here; 0 marks an empty place
        ("nearness", "f4"),  # 1 on the glass
        ("backward", "f4", 2),  # the direction from the pad along its finger
        ("px_per_mm", "f4"),
        ("flow_px", "f4", 2),  # the skin's motion since the last view
        ("growth", "f4"),  # the share by which it grew, as it does on nearing the camera
        ("misfit", "f4"),  # 0 where flow and growth explain the picture, towards 1 where they do not
    ]
)
MOST_HANDS = 2
_LEAST_HEAT = 0.15
_THUMB_REACH_MM = (9, 135)
_PATCH_MM = 11


def find_hands(view: View, before: View | None, earlier: Array) -> tuple[Array, Array]:
    """The mask, 0 to 1 per cell, and for each hand its working pad and its thumb. `earlier` are the last view's."""
    maps = engine.run("hands", view.image)
    mask, pads = sigmoid(maps[layout.HAND_MASK]), np.zeros((MOST_HANDS, 2), PAD)
    tips = _peaks(maps[layout.TIP])
    partners = np.concatenate([_peaks(maps[layout.THUMB]), tips])  # the other hand's fingertip can stand for a thumb
    for i, tip in enumerate(tips):
        pads[i, 0] = tip
        gaps_mm = np.linalg.norm(partners["view_xy"] - tip["view_xy"], axis=1) / tip["px_per_mm"]
        if len(own := partners[(gaps_mm > _THUMB_REACH_MM[0]) & (gaps_mm < _THUMB_REACH_MM[1])]):
            pads[i, 1] = own[own["heat"].argmax()]
    if before is not None and len(tips):
        skin, known = cv2.resize(mask, size_of(view.image)), earlier[earlier["heat"] > 0]["view_xy"]
        followed: dict[bytes, Array] = {}
        for place in zip(*np.nonzero(pads["heat"]), strict=True):
            if (key := pads[place].tobytes()) not in followed:
                _follow(pads[place], view, before, skin, known)
                followed[key] = pads[place]
            pads[place] = followed[key]
    return mask, pads


def _peaks(maps: Array) -> Array:
    heat, found = sigmoid(maps[layout.HEAT]), []
    for _ in range(MOST_HANDS):
        row, column = np.unravel_index(heat.argmax(), heat.shape)
        if heat[row, column] < _LEAST_HEAT:
            break
        rows, columns = slice(max(row - 2, 0), row + 3), slice(max(column - 2, 0), column + 3)
        weights = np.square(heat[rows, columns])
        weights /= weights.sum()
        mean = (maps[:, rows, columns] * weights).sum((1, 2))
        cell = np.array(
            [weights.sum(0) @ np.arange(heat.shape[1])[columns], weights.sum(1) @ np.arange(len(heat))[rows]]
        )
        xy = (cell - mean[layout.OFFSET]) * STRIDE + (STRIDE - 1) / 2
        px_per_mm = np.exp(mean[layout.LOG_RULER].clip(0, 3.2)) * STRIDE / layout.FINGER_RULER_MM
        found.append(
            (xy, heat[row, column], sigmoid(mean[layout.NEARNESS]), unit(mean[layout.BACKWARD]), px_per_mm, 0, 0, 1)
        )
        cv2.circle(heat, (int(column), int(row)), max(4, round(12 * px_per_mm / STRIDE)), 0, -1)
    return np.array(found, PAD)


def _follow(pad: np.void, view: View, before: View, skin: Array, known: Array) -> None:
    """Aligns the skin round the pad with the last view, starting from rest or from a pad that was seen there."""
    radius = int(np.clip(_PATCH_MM * pad["px_per_mm"], 8, 36))
    steps = np.arange(-radius, radius + 1, 1 + radius // 14)
    dx, dy = (grid.ravel() for grid in np.meshgrid(steps, steps))
    cx, cy = np.round(pad["view_xy"] + pad["backward"] * radius * 0.2).astype(int)
    x, y = (cx + dx).clip(0, skin.shape[1] - 1), (cy + dy).clip(0, skin.shape[0] - 1)
    weights = np.square(skin[y, x]) * np.exp(-(dx**2 + dy**2) / (0.9 * radius) ** 2)
    if (used := weights > 0.03).sum() < 20:
        return
    patch = Template(view.grey, x[used], y[used], weights[used])
    guesses = [np.eye(3), *(similarity(shift=xy - pad["view_xy"]) for xy in known)]
    motion = patch.align(before.grey, min(guesses, key=lambda guess: patch.cost(before.grey, guess)), SHIFT_AND_GROW)
    pad["flow_px"], pad["growth"] = pad["view_xy"] - project(motion, pad["view_xy"]), 1 - motion[0, 0]
    pad["misfit"] = patch.cost(before.grey, motion)
