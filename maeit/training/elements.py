"""Trains the element network on rendered pages, as screenshots and as a camera would see them."""

import json
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, interpolate

from maeit import boxes
from maeit.arrays import Array, Image
from maeit.geometry import project, similarity, size_of, warp
from maeit.gui.parts import LAYERS, SCREEN_PX, STRIDE, cell_centres, channels
from maeit.photo import read_photo
from maeit.scene.layout import SIZE_STEP
from maeit.studio.camera import through_camera
from maeit.studio.chance import Dice
from maeit.training.export import FromImage, export
from maeit.training.fitting import Course, best_device, fit, load_weights
from maeit.training.frame_networks import Backbone, conv, ready_to_train

_LAYER_WEIGHTS = (1.0, 1.0, 0.6, 0.5, 0.25)
_LEAST_SEEN = 0.4  # a part of which a crop shows less is neither taught nor denied


class _Strips(nn.Module):
    """Tells each cell about its whole row and column: a button's ends and a list's rhythm lie far from it."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.rows = nn.Conv2d(width, width, (5, 1), padding=(2, 0))
        self.columns = nn.Conv2d(width, width, (1, 3), padding=(0, 1))

    def forward(self, features: Tensor) -> Tensor:
        return features + self.rows(features.mean(3, keepdim=True)) + self.columns(features.mean(2, keepdim=True))


class ElementNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.backbone = Backbone()
        self.coarse = nn.Sequential(conv(128, 96), _Strips(96), conv(96, 96, 3), _Strips(96), conv(96, 96, 3))
        self.middle = nn.Sequential(_Strips(96), conv(96, 96, 3), conv(96, 64))
        self.detail = conv(32, 32, 3, 2)
        self.fine = nn.Sequential(conv(160, 64), conv(64, 64, 3), conv(64, 64, 3))
        self.head = nn.Conv2d(64, channels(len(LAYERS) - 1).stop, 1)
        for layer, reach in enumerate((1.2, 1.7, 2.5, 3.5, 3.5)):
            self.head.bias.data[channels(layer)][:5] = torch.tensor([reach] * 4 + [-3])

    def forward(self, image: Tensor) -> Tensor:
        p4, p8, p16, p32 = self.backbone(image)
        p16 = self.middle(p16 + interpolate(self.coarse(p32), scale_factor=2.0))
        features = self.fine(torch.cat([self.detail(p4), p8, interpolate(p16, scale_factor=2.0)], 1))
        with torch.autocast(image.device.type, enabled=False):
            return self.head(features.float())


class Pages:
    """Pages by their shape, so that a batch needs little padding."""

    def __init__(self, folders: list[Path]) -> None:
        self._labels = sorted(path for folder in folders for path in folder.glob("*.json"))
        self._aspects = np.array([np.log(np.divide(*self._facts(path)["size"])) for path in self._labels])

    @staticmethod
    def _facts(path: Path) -> dict:
        return json.loads(path.read_text("utf-8"))

    def batch(self, dice: Dice, number: int) -> tuple[Array, Array]:
        aspect = dice.choice(self._aspects)
        side = np.exp(np.array([aspect, -aspect]) / 2) * SCREEN_PX * 0.9
        size = np.round(side / SIZE_STEP).astype(int) * SIZE_STEP
        chosen = dice.choice(np.flatnonzero(np.abs(self._aspects - aspect) < 0.25), number)
        images, goals = zip(*(self._sample(self._labels[i], size, dice) for i in chosen), strict=True)
        return np.array(images), np.array(goals)

    def _sample(self, path: Path, size: Array, dice: Dice) -> tuple[Image, Array]:
        page, parts = read_photo(path.with_suffix(".webp")), self._facts(path)["elements"]
        filmed = dice.chance(0.45)
        zoom = dice.weighted({dice.uniform(0.99, 1.03): 0.45, dice.uniform(1, 1.45): 0.45, dice.uniform(0.75, 1): 0.1})
        shown = np.round(size * zoom).astype(int)
        page = cv2.resize(page, shown, interpolation=cv2.INTER_AREA if dice.chance(0.5) else cv2.INTER_LINEAR)
        shift = (size - shown) * dice.uniform(-0.15, 1.15, 2).clip(0, 1) + dice.normal(0, 4 * filmed, 2)
        placed = similarity(dice.normal(0, 0.008 * filmed), shift=np.round(shift), about=shown / 2)
        image = warp(page, placed, (int(size[0]), int(size[1])))[..., dice.permutation(3)]
        image = np.ascontiguousarray(255 - image if dice.chance(0.06) else image)
        found = np.reshape([part["box"] for part in parts], (-1, 2, 2)) * shown
        moved = project(placed, found.mean(1))[:, None] + found - found.mean(1, keepdims=True)
        kinds = [part["kind"] for part in parts]
        goals = [_goals(size_of(image), moved.reshape(-1, 4), kinds, layer) for layer in LAYERS]
        return through_camera(image, dice) if filmed else image, np.array(goals)


def _goals(size: tuple[int, int], whole: Array, kinds: list[str], layer: tuple[str, ...]) -> Array:
    """Per cell: the reach to four edges, the kind (-1 for none), and the weights of presence and of the rest."""
    cells = cell_centres(size[1] // STRIDE, size[0] // STRIDE)
    goals = np.zeros((*cells.shape[:2], 7), np.float32)
    goals[..., 4:6] = -1, 1
    seen = boxes.common(whole, [0, 0, *size])
    for i in np.argsort(-boxes.area(seen)):
        if kinds[i] not in layer or not boxes.area(seen[i]):
            continue
        middle, half = boxes.centre(seen[i]), boxes.size(seen[i]) / 2
        rim, core = (_cells_within(middle, np.maximum(half * share, STRIDE / 2)) for share in (0.9, (0.8, 0.55)))
        goals[rim][..., 4:] = -1, 0, 0
        if boxes.within(whole[i], seen[i]) > _LEAST_SEEN or half.min() > 20:
            count = max(cells[core].size / 2, 1)
            goals[core][..., :4] = np.concatenate([cells[core] - seen[i, :2], seen[i, 2:] - cells[core]], -1) / STRIDE
            goals[core][..., 4:] = layer.index(kinds[i]), 1 + 4 / count, count**-0.7
    return goals


def _cells_within(middle: Array, half: Array) -> tuple[slice, slice]:
    (x0, y0), (x1, y1) = np.ceil([(middle - half) / STRIDE - 0.5, (middle + half) / STRIDE - 0.5]).clip(0).astype(int)
    return slice(y0, y1), slice(x0, x1)


def _lesson(network: nn.Module, pages: Pages, number: int, dice: Dice) -> dict[str, Tensor]:
    device = best_device()
    images, goals = (torch.from_numpy(array).to(device) for array in pages.batch(dice, number))
    with torch.autocast(device.type, torch.bfloat16):
        maps = network(images.permute(0, 3, 1, 2).float()).permute(0, 2, 3, 1)
    losses = {name: maps.new_zeros(()) for name in ("presence", "edges", "kind")}
    for layer, weight in enumerate(_LAYER_WEIGHTS):
        said, goal = maps[..., channels(layer)], goals[:, layer]
        on = goal[..., 4] >= 0
        presence = binary_cross_entropy_with_logits(said[..., 4], on.float(), goal[..., 5], reduction="sum")
        losses["presence"] += 2 * weight * presence / (goal[..., 5][on].sum() + 0.02 * on.numel())
        said, goal = said[on], goal[on]
        shares = weight * goal[:, 6] / (goal[:, 6].sum() + number)
        losses["edges"] += 3 * shares @ (said[:, :4] - goal[:, :4].asinh()).abs().mean(1)
        losses["kind"] += shares @ cross_entropy(said[:, 5:], goal[:, 4].long(), reduction="none")
    return losses


def train_elements(backbone: Path, folders: list[Path], result: Path, rounds: int, minutes: float) -> None:
    torch.manual_seed(0)
    network = ElementNetwork()
    load_weights(network.backbone, backbone)
    lesson = partial(_lesson, ready_to_train(network), Pages(folders), 48 if best_device().type == "cuda" else 8)
    fit([Course(result, network, lesson, 2e-3)], rounds, 0, minutes)


def export_elements(trained: Path, out: Path) -> None:
    example = {"image": torch.zeros(1, 256, 256, 3, dtype=torch.uint8)}
    export(FromImage(load_weights(ElementNetwork(), trained)), out, example, [1, 2])
