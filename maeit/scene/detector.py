"""Boxes round hands and devices."""

import importlib.util
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib.machinery import PathFinder
from typing import Any

import cv2
import numpy as np

from maeit import engine
from maeit.arrays import Array, Image, Quad
from maeit.geometry import rectangle
from maeit.odds import sigmoid
from maeit.scene.layout import DETECTOR_PX, DEVICE, HAND, SIZE_STEP

LIKELY_DEVICE, SURE_DEVICE = 0.5, 0.85
"""Scores: phones mostly get over 0.9, odd or covered displays less, and rooms and test patterns up to 0.8."""
_CANDIDATE_SCORE = 0.25
_SAME_BOX_IOU = 0.45
_MOST_CANDIDATES = 30


@dataclass(frozen=True)
class Box:
    corners: Quad
    score: float


@dataclass(frozen=True)
class Detections:
    """Boxes in frame pixels, the surest first. A device's box is that of its display."""

    hands: list[Box]
    devices: list[Box]


def detect(image: Image, scale: float = 1.0, side_px: int = DETECTOR_PX) -> Detections:
    """`image` is the frame, resized by `scale`."""
    shrink = side_px / max(image.shape)
    size = np.maximum(np.round(np.array(image.shape[1::-1]) * shrink), 1).astype(int)
    small = cv2.resize(image, size, interpolation=cv2.INTER_AREA if shrink < 0.7 else cv2.INTER_LINEAR)
    right, below = -size % SIZE_STEP
    cells = engine.run("detector", cv2.copyMakeBorder(small, 0, below, 0, right, cv2.BORDER_CONSTANT))
    hands, devices = (_fuse(cells[kind], size, shrink * scale) for kind in (HAND, DEVICE))
    return Detections(hands, devices)


def _fuse(cells: Array, size: Array, scale: float) -> list[Box]:
    extent = np.tile(size, 2)
    boxes, scores = (cells[:, :4] / extent).clip(0, 1), sigmoid(cells[:, 4])
    scores *= (boxes[:, 2:] > boxes[:, :2]).all(1)
    best = [i for i in np.argsort(-scores)[:_MOST_CANDIDATES] if scores[i] > _CANDIDATE_SCORE]
    fused, sureness, _ = _fusion()(
        [boxes[best]], [scores[best]], [[0] * len(best)], iou_thr=_SAME_BOX_IOU, conf_type="max"
    )
    return [Box(rectangle(*box * extent / scale), float(score)) for box, score in zip(fused, sureness, strict=True)]


@cache
def _fusion() -> Callable[..., Any]:
    """Loads weighted box fusion alone: importing its package would add numba and pandas to every start."""
    package = importlib.util.find_spec("ensemble_boxes")
    assert package is not None
    spec = PathFinder.find_spec("ensemble_boxes_wbf", package.submodule_search_locations)
    assert spec is not None and spec.loader is not None
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module.weighted_boxes_fusion
