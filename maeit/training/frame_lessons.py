"""For each single-frame network: how a batch is cut from the pool, and its loss."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import avg_pool2d, cross_entropy
from torch.nn.functional import binary_cross_entropy_with_logits as bce

from maeit.arrays import Array
from maeit.geometry import UNIT_SQUARE, bounds, homography, project_each, rectangle, unit
from maeit.scene import layout
from maeit.scene.layout import DISPLAY_PX, STRIDE
from maeit.studio.chance import Dice
from maeit.studio.stills import STILL_PX
from maeit.training.frame_networks import DETECTOR_STRIDES, cell_centres
from maeit.training.pool import Pool, crop, to_tensor

Losses = dict[str, Tensor]
_HAND_CROP_PX, _DETECTOR_CROP_PX = 224, 256
_HEAT_SIGMA_PX = 5.5
_NEAR_MM = 7.0  # nearness falls by a factor of e over this height


def _run(network: nn.Module, images: Tensor) -> Tensor:
    with torch.autocast(images.device.type, torch.bfloat16):
        return network(images).float()


def _placing(dice: Dice, centres: Array, scales: Array, angles: Array, side: int) -> Array:
    """Homographies that turn, scale, stretch and maybe mirror about the centres, and put them mid-crop."""
    cos, sin, number = np.cos(angles), np.sin(angles), len(centres)
    stretch = np.exp(dice.normal(0, 0.07, (number, 2))) * np.column_stack(
        [dice.choice([-1, 1], number), np.ones(number)]
    )
    matrices = np.tile(np.eye(3), (number, 1, 1))
    matrices[:, :2, :2] = (
        np.stack([[cos, -sin], [sin, cos]]).transpose(2, 0, 1) * (scales[:, None] * stretch)[..., None]
    )
    matrices[:, :2, 2] = side / 2 - np.einsum("bij,bj->bi", matrices[:, :2, :2], centres)
    return matrices


def _mean(losses: Tensor, weights: Tensor) -> Tensor:
    return (losses * weights).sum() / weights.sum().clamp(min=1)


def _focal(logits: Tensor, targets: Tensor) -> Tensor:
    """Cross-entropy against soft targets, with little weight on what is already right."""
    return (bce(logits, targets, reduction="none") * (logits.sigmoid() - targets).square()).sum() / targets.sum().clamp(
        min=1
    )


def hands_lesson(network: nn.Module, pool: Pool, dice: Dice, number: int) -> Losses:
    pictures, labels = pool.draw(dice, number, {"tips": 0.07, "displays": 0.05})
    number, quads = len(labels), labels["displays"][:, 0]
    area = np.linalg.norm(quads[:, 1] - quads[:, 0], axis=1) * np.linalg.norm(quads[:, 2] - quads[:, 1], axis=1)
    scales = np.nan_to_num(layout.VIEW_DISPLAY_PX / np.sqrt(area), nan=0.9) * np.exp(dice.normal(0.03, 0.2, number))
    centres = np.where((dice.random((number, 1)) < 0.7), labels["tips"][:, 0, :2], np.nan)
    centres = np.nan_to_num(np.where(np.isnan(centres), quads.mean(1), centres), nan=STILL_PX / 2)
    centres += dice.uniform(-85, 85, (number, 2)) / scales[:, None]
    to_crop = _placing(dice, centres, scales, dice.uniform(0, 2 * np.pi, number), _HAND_CROP_PX)
    images, masks = crop(pictures, to_crop, _HAND_CROP_PX)
    maps = _run(network, images)

    errors = bce(maps[:, layout.HAND_MASK], avg_pool2d(masks[:, None], STRIDE)[:, 0], reduction="none")
    losses = {"mask": 4 * _mean(errors.mean((1, 2)), to_tensor(labels["masked"], pool.device))}
    cells = cell_centres(maps.shape[2], maps.shape[3], STRIDE, pool.device).permute(2, 0, 1)
    for name, channels, weight in (("tips", layout.TIP, 1), ("thumbs", layout.THUMB, 0.6)):
        marks, out = labels[name], maps[:, channels]
        pads = project_each(to_crop, marks[..., :2])
        back = project_each(to_crop, marks[..., 2:4]) - pads
        pads[~((marks[..., :2] > -3) & (marks[..., :2] < STILL_PX + 3)).all(-1)] = -999
        facts = np.dstack(
            [np.exp(-marks[..., 4].clip(0) / _NEAR_MM), unit(back), np.log(np.linalg.norm(back, axis=2) / STRIDE)]
        )
        offsets = to_tensor(pads, pool.device)[..., None, None] - cells
        heats = (-offsets.square().sum(2) / (2 * _HEAT_SIGMA_PX**2)).exp()
        losses[name] = 3 * weight * _focal(out[:, layout.HEAT], heats.amax(1))
        miss = (out[:, None, layout.OFFSET] - offsets / STRIDE).abs().sum(2)
        losses[f"{name} offset"] = 0.8 * weight * _mean(miss, heats)
        exact = heats[:, 0] * to_tensor(~np.isnan(facts[:, 0, 0]), pool.device)[:, None, None]
        truth = to_tensor(np.nan_to_num(facts[:, 0]), pool.device)[..., None, None].expand(-1, -1, *cells.shape[1:])
        losses[f"{name} near"] = 2 * weight * _mean(bce(out[:, layout.NEARNESS], truth[:, 0], reduction="none"), exact)
        losses[f"{name} pose"] = (
            0.4 * weight * _mean((out[:, layout.BACKWARD.start :] - truth[:, 1:]).abs().sum(1), exact)
        )
    return losses


def display_lesson(network: nn.Module, pool: Pool, dice: Dice, number: int) -> Losses:
    """A crop is of a rough guess at the corners, of the display's box, or of something that is no display."""
    pictures, labels = pool.draw(dice, number, {"displays": 0.08}, needs="displays")
    number, quads = len(labels), labels["displays"][:, 0]
    kinds, turns = dice.choice(3, number, p=[0.72, 0.18, 0.1]), dice.integers(0, 4, number)
    turns[kinds > 0] = 0
    margin = layout.DISPLAY_MARGIN / (1 + 2 * layout.DISPLAY_MARGIN) * DISPLAY_PX
    inner = rectangle(margin, margin, DISPLAY_PX - margin, DISPLAY_PX - margin)
    spread = np.exp(dice.uniform(np.log(0.01), np.log(0.07), (number, 1, 1))) * inner[2, 0]
    edges = dice.normal(0, 0.8, (number, 4))[:, [[0, 1], [2, 1], [2, 3], [0, 3]]]
    landed = inner + ((dice.normal(0, 0.5, (number, 4, 2)) + edges) * spread).clip(-0.85 * margin, 0.85 * margin)
    to_crop, present = np.empty((number, 3, 3)), np.ones(number)
    for i, (quad, kind) in enumerate(zip(quads, kinds, strict=True)):
        guess = np.roll(quad, turns[i], 0) if kind == 0 else rectangle(*bounds(quad))
        if kind == 2:
            guess = UNIT_SQUARE * dice.uniform(50, 220, 2) + dice.uniform(0, 300, 2)
            apart = np.linalg.norm(labels["displays"][i].mean(1) - guess.mean(0), axis=1)
            present[i] = 0 if np.nanmin(apart) > 0.35 * np.linalg.norm(quad[0] - quad[2]) else np.nan
        to_crop[i] = homography(guess, landed[i])
    images, _ = crop(pictures, to_crop, DISPLAY_PX)
    maps = _run(network, images)

    rolled = np.take_along_axis(quads, ((np.arange(4) - turns[:, None]) % 4)[..., None], 1)
    corners = to_tensor(project_each(to_crop, rolled).clip(-2e3, 2e3), pool.device)[..., None, None]
    offsets = cell_centres(maps.shape[2], maps.shape[3], STRIDE, pool.device).permute(2, 0, 1) - corners
    along = nn.functional.normalize(corners.roll(-1, 1) - corners, dim=2)
    inside = ((along[:, :, 0] * offsets[:, :, 1] - along[:, :, 1] * offsets[:, :, 0]).amin(1) / STRIDE + 0.5).clamp(
        0, 1
    )
    close, framed = to_tensor(kinds == 0, pool.device), to_tensor(kinds < 2, pool.device)
    belief = maps[:, layout.DISPLAY_CORNERS].flatten(2).log_softmax(2)
    wanted = (-offsets.square().sum(2).flatten(2) / (2 * 3.0**2)).softmax(2)
    miss = (belief.exp()[:, :, None] * offsets.flatten(3)).sum(3).abs().sum(2) / STRIDE
    votes, upright = maps[:, layout.DISPLAY_TURNS], to_tensor(turns, pool.device).long()
    pooled = (votes * inside[:, None]).sum((2, 3)) / inside.sum((1, 2)).clamp(min=1)[:, None]
    each = cross_entropy(votes, upright[:, None, None].expand_as(inside), reduction="none")
    sure = to_tensor(np.nan_to_num(present), pool.device)
    return {
        "mask": 4 * _mean(bce(maps[:, layout.DISPLAY_MASK], inside, reduction="none").mean((1, 2)), framed),
        "corners": 0.5 * _mean((wanted * (wanted.clamp(min=1e-9).log() - belief)).sum(2).mean(1), close),
        "miss": 0.4 * _mean(miss.mean(1), close),
        "turns": 1.0 * _mean(cross_entropy(pooled, upright, reduction="none", label_smoothing=0.02), close),
        "cell turns": 0.3 * _mean(each, inside * close[:, None, None]),
        "present": 0.5
        * _mean(
            bce(maps[:, layout.DISPLAY_PRESENT].mean((1, 2)), sure, reduction="none"),
            to_tensor(~np.isnan(present), pool.device),
        ),
    }


def detector_lesson(network: nn.Module, pool: Pool, dice: Dice, number: int) -> Losses:
    pictures, labels = pool.draw(dice, number, {"hands": 0.06, "displays": 0.08})
    number, side = len(labels), _DETECTOR_CROP_PX
    angles = dice.choice(4, number, p=[0.7, 0.1, 0.1, 0.1]) * np.pi / 2 + dice.normal(0, 0.04, number)
    scales = np.exp(dice.uniform(np.log(0.36), np.log(0.85), number))
    to_crop = _placing(dice, STILL_PX / 2 + dice.normal(0, 35, (number, 2)), scales, angles, side)
    found = _run(network, crop(pictures, to_crop, side)[0])

    outlines = project_each(
        to_crop, np.stack([labels["hands"][..., [[0, 1], [2, 1], [2, 3], [0, 3]]], labels["displays"]], 1)
    )
    boxes = to_tensor(np.nan_to_num(np.concatenate([outlines.min(3), outlines.max(3)], -1)).clip(0, side), pool.device)
    cells = [
        cell_centres(side // stride, side // stride, stride, pool.device).flatten(0, 1) for stride in DETECTOR_STRIDES
    ]
    strides = torch.cat(
        [torch.full_like(level[:, 0], stride) for level, stride in zip(cells, DETECTOR_STRIDES, strict=True)]
    )
    sizes, middles = (
        (boxes[..., 2:] - boxes[..., :2])[..., None, :],
        (boxes[..., 2:] + boxes[..., :2])[..., None, :] / 2,
    )
    off_centre = ((torch.cat(cells) - middles).abs() / torch.maximum(sizes / 4, strides[:, None] / 2)).amax(-1)
    span = sizes.prod(-1).sqrt() / strides
    owned, owner = ((off_centre <= 1) & (span > 1.8) & (span < 9)).float().max(2)
    wanted = boxes.gather(2, owner[..., None].expand(-1, -1, -1, 4))

    def area(low: Tensor, high: Tensor) -> Tensor:
        return (high - low).clamp(min=0).prod(-1)

    low, high = torch.minimum(found[..., :4], wanted), torch.maximum(found[..., :4], wanted)
    shared = area(high[..., :2], low[..., 2:])
    union = area(found[..., :2], found[..., 2:4]) + area(wanted[..., :2], wanted[..., 2:]) - shared + 1e-3
    generalised_iou = shared / union - 1 + union / (area(low[..., :2], high[..., 2:]) + 1e-3)
    return {
        "score": 2 * _focal(found[..., 4], owned * (shared / union).detach()),
        "box": 2 * _mean(1 - generalised_iou, owned),
    }
