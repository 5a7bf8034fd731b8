"""The element network: boxes round the text lines, icons, controls, rows and containers of a screen."""

from dataclasses import dataclass

import cv2
import numpy as np

from maeit import boxes, engine
from maeit.arrays import Array, Image
from maeit.geometry import size_of
from maeit.odds import sigmoid, softmax
from maeit.scene.layout import SIZE_STEP

LAYERS = (
    ("text", "icon", "image", "dots"),
    ("button", "input", "toggle", "slider", "key"),
    ("row",),
    ("list", "grid", "keyboard"),
    ("dialog",),
)
"""Parts of one layer seldom overlap, so each cell of the network's map grows one box a layer."""
STRIDE = 8
SCREEN_PX = 448  # the side of a square with the area that a phone's screen is resized to
_CANDIDATE = 0.3
_MOST_VOTES, _ROUNDS = 6000, 6


@dataclass(frozen=True)
class Part:
    kind: str
    box: Array
    score: float


def channels(layer: int) -> slice:
    """A layer's maps: the reach to four edges, the logit that a part is here, then one for each kind."""
    start = sum(5 + len(kinds) for kinds in LAYERS[:layer])
    return slice(start, start + 5 + len(LAYERS[layer]))


def cell_centres(rows: int, columns: int) -> Array:
    return (np.stack(np.meshgrid(np.arange(columns), np.arange(rows)), -1) + 0.5) * STRIDE


def find_parts(image: Image, side_px: float = SCREEN_PX) -> list[Part]:
    """Boxes in pixels of `image`."""
    size = np.array(size_of(image))
    fitted = np.maximum(np.round(size * side_px / np.sqrt(size.prod()) / SIZE_STEP), 2).astype(int) * SIZE_STEP
    shrinks = fitted[0] < size[0]
    maps = engine.run(
        "elements", cv2.resize(image, fitted, interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_CUBIC)
    )
    scale, limit = np.tile(size / fitted, 2), np.tile(size, 2)
    return [
        Part(kinds[kind], (box * scale).clip(0, limit), score)
        for layer, kinds in enumerate(LAYERS)
        for kind, box, score in _elect(maps[channels(layer)])
    ]


def _elect(maps: Array) -> list[tuple[int, Array, float]]:
    """Every cell on a part votes for a box. Each edge is taken mostly from the cells near it, which see it best."""
    scores = sigmoid(maps[4])
    voters = scores > max(_CANDIDATE, np.sort(scores, None)[-_MOST_VOTES:][0])
    cells, reach, scores = cell_centres(*scores.shape)[voters], np.sinh(maps[:4, voters].T) * STRIDE, scores[voters]
    votes, kinds = np.hstack([cells - reach[:, :2], cells + reach[:, 2:]]), softmax(maps[5:, voters]).T
    spans = np.abs(reach) + STRIDE
    central = (np.minimum(spans[:, :2], spans[:, 2:]) / np.maximum(spans[:, :2], spans[:, 2:])).prod(1) ** 0.15
    free, found = np.ones(len(votes), bool), []
    for leader in np.argsort(-scores * central):
        if not free[leader]:
            continue
        near = np.flatnonzero(free & (votes[:, 1] <= votes[leader, 3]) & (votes[:, 3] >= votes[leader, 1]))
        agree = np.append(near[(boxes.iou(votes[near], votes[leader]) > 0.45) & (near != leader)], leader)
        for _ in range(_ROUNDS):  # the cells at one end of a long part guess poorly at the other, so it grows to them
            box = np.average(votes[agree], 0, scores[agree, None] ** 2 / spans[agree] ** 2)
            free[agree] = False
            near = np.flatnonzero(free & (cells >= box[:2]).all(1) & (cells <= box[2:]).all(1))
            if not len(more := near[boxes.iou(votes[near], box) > 0.2]):
                break
            agree = np.append(agree, more)
        free[agree] = False
        if boxes.area(box) > 0:
            score = float(np.quantile(scores[agree], 0.8))
            found.append((int((scores[agree] @ kinds[agree]).argmax()), box, score))
    return found
