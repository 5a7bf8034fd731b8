"""Trains the button detector and the label network on real lift panels and rendered keypads."""

import math
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, ctc_loss
from ultralytics.utils.metrics import bbox_iou

from maeit import boxes
from maeit.arrays import Array
from maeit.panel.alphabet import FACE_PX, TOKENS
from maeit.studio.assets import Assets
from maeit.studio.chance import Dice
from maeit.studio.keypads import Keypad, render_keypad
from maeit.studio.legends import Legends
from maeit.studio.pages.kits import install
from maeit.training.export import FromImage, export
from maeit.training.fitting import Course, best_device, fit, load_weights
from maeit.training.frame_networks import ready_to_train
from maeit.training.panel_networks import STRIDES, ButtonDetector, LabelNetwork
from maeit.training.panel_samples import CROP_PX, disturbed_face, real_panels, scene_crop, spare_faces

NETWORKS = ("buttons", "button-labels")
KEYPADS, DETECTOR_ROUNDS, LABEL_ROUNDS = 8000, 7100, 28400
_CROPS, _FACES = 12, 64  # in a batch
_RENDERED_CROPS, _RENDERED_FACES = 0.13, 0.45  # their shares of a batch
_SIDES_PX = ((0, 56), (36, math.inf))  # the buttons that each scale answers for
_LEAST_SEEN = 0.6  # a button of which a crop shows less is neither taught nor denied


def _goals(whole: Array) -> Array:
    """Per cell: its button's box, whether it has one, and the weight of its presence."""
    seen, levels = boxes.common(whole, [0, 0, CROP_PX, CROP_PX]), []
    order = [i for i in np.argsort(-boxes.area(seen)) if boxes.area(seen[i])]
    sides, shares = np.sqrt(boxes.area(whole)), boxes.within(whole, seen)
    middles, halves = boxes.centre(seen), boxes.size(seen) / 2
    for stride, (least, most) in zip(STRIDES, _SIDES_PX, strict=True):
        goals = np.zeros((CROP_PX // stride, CROP_PX // stride, 6), np.float32)
        goals[..., 5] = 1
        reach = np.maximum(halves * 0.5, np.minimum(halves * 0.85, stride * 0.75)).clip(stride / 2)
        spans = np.ceil(np.hstack([middles - reach, middles + reach]) / stride - 0.5).clip(0).astype(int)
        for i in order:
            core = goals[spans[i, 1] : spans[i, 3], spans[i, 0] : spans[i, 2]]
            if shares[i] < _LEAST_SEEN:
                core[..., 5] = 0
            elif least <= sides[i] < most:
                core[:] = *seen[i], 1, min(24 / max(core.size, 1), 2) ** 0.5
        levels.append(goals.reshape(-1, 6))
    return np.concatenate(levels)


def _answer(network: nn.Module, images: list[Array]) -> Tensor:
    with torch.autocast(best_device().type, torch.bfloat16):
        return network(torch.from_numpy(np.array(images)).to(best_device()).permute(0, 3, 1, 2).float())


def _finding(network: nn.Module, real: list[Keypad], rendered: list[Keypad], dice: Dice) -> dict[str, Tensor]:
    crops = [scene_crop(dice.pick(rendered if dice.chance(_RENDERED_CROPS) else real), dice) for _ in range(_CROPS)]
    said = _answer(network, [image for image, _ in crops])
    goals = torch.from_numpy(np.array([_goals(found) for _, found in crops])).to(said.device)
    on, weights = goals[..., 4] > 0, goals[..., 5]
    fit_of_box = bbox_iou(said[on][:, :4], goals[on][:, :4], xywh=False, DIoU=True)[:, 0]
    wanted = torch.zeros_like(weights)
    wanted[on] = (fit_of_box.detach() / 0.7).clamp(0.2, 1)  # a cell is only as sure as its box is good
    total = weights[on].sum() + _CROPS
    presence = binary_cross_entropy_with_logits(said[..., 4], wanted, weights, reduction="sum")
    return {"presence": presence / total, "box": 2.5 * (1 - fit_of_box) @ weights[on] / total}


def _reading(network: nn.Module, real: list, rendered: list, dice: Dice) -> dict[str, Tensor]:
    drawn = dice.random(_FACES) < _RENDERED_FACES
    chosen = [dice.pick(rendered if one else real) for one in drawn]
    faces = [disturbed_face(spare, dice, 0.25 if one else 0.15) for (spare, _), one in zip(chosen, drawn, strict=True)]
    said = _answer(network, faces).transpose(0, 1)
    wanted = torch.tensor([TOKENS.index(token) for _, label in chosen for token in label], device=said.device)
    lengths = [len(label) for _, label in chosen]
    return {"label": ctc_loss(said, wanted, [len(said)] * _FACES, lengths, reduction="sum") / _FACES}


def train_detector(backbone: Path, real: list, rendered: list, result: Path, rounds: int, minutes: float) -> None:
    torch.manual_seed(0)
    network = ButtonDetector()
    load_weights(network.backbone, backbone)
    for early in (network.backbone.stem, network.backbone.stages[0]):  # a third of the work, and edges are edges
        early.requires_grad_(False)
    fit([Course(result, network, partial(_finding, ready_to_train(network), real, rendered), 2e-3)], rounds, 0, minutes)


def train_labels(real: list, rendered: list, result: Path, rounds: int, minutes: float) -> None:
    torch.manual_seed(0)
    network = ready_to_train(LabelNetwork())
    seen, drawn = ([one for panel in panels for one in spare_faces(panel)] for panels in (real, rendered))
    fit([Course(result, network, partial(_reading, network, seen, drawn), 3e-3, 0.08)], rounds, 0, minutes)


def make_button_networks(
    cache: Path, data: Path | None, backbone: Path, effort: float = 1.0, minutes: float = math.inf
) -> Path:
    """Trains the `NETWORKS` if need be, and gives their folder. `data` has `panels` and `bg-textures` in it."""
    out = cache / "panel"
    detector, labels = (out / f"{name}.pt" for name in NETWORKS)
    if not (detector.exists() and labels.exists()):
        out.mkdir(parents=True, exist_ok=True)
        install(cache / "ui-kits")
        legends, assets = Legends(cache / "ui-kits"), Assets(backgrounds=data and data / "bg-textures")
        keypads, finding, reading = (max(2, round(n * effort)) for n in (KEYPADS, DETECTOR_ROUNDS, LABEL_ROUNDS))
        rendered = [render_keypad(Dice(5, number), legends, assets) for number in range(keypads)]
        real = real_panels(data / "panels") if data else rendered
        if not labels.exists():
            train_labels(real, rendered, labels, reading, minutes)
        if not detector.exists():
            train_detector(backbone, real, rendered, detector, finding, minutes)
    export_detector(detector, detector.with_suffix(".onnx"))
    export_labels(labels, labels.with_suffix(".onnx"))
    return out


def export_detector(trained: Path, out: Path) -> None:
    example = {"image": torch.zeros(1, 256, 256, 3, dtype=torch.uint8)}
    export(FromImage(load_weights(ButtonDetector(), trained)), out, example, [1, 2])


def export_labels(trained: Path, out: Path) -> None:
    example = {"image": torch.zeros(1, FACE_PX, FACE_PX, 3, dtype=torch.uint8)}
    export(FromImage(load_weights(LabelNetwork(), trained)), out, example, [])
