"""Finds the buttons in a photo of any size."""

import cv2
import numpy as np

from maeit import boxes, engine
from maeit.arrays import Array, Image
from maeit.geometry import size_of
from maeit.scene.layout import SIZE_STEP

_POSSIBLE = 0.4  # the least score of what may be a button
_SIDES_PX = (100, 160, 256, 416, 640, 1024, 1600)  # the photo is looked at with the area of each of these squares
_MOST_ZOOM = 1.6
_SEEN_PX, _TRUST = (9, 20, 64, 110), (0.01, 1, 1, 0.01)  # how far a look is trusted with a button of this size
_LONG = 1.4  # a longer button counts by its length, over this
_NESTED = 0.2  # a find with less than this share of the area of one round it is another thing, not a second find
# From afar a key with words looks like a notice, so one close look gives this share of its score by itself.
_CLOSE_PX, _CLOSE_SHARE = 50, 0.62
_CANDIDATE, _MOST_CANDIDATES = 0.1, 4000
_SAME, _INSIDE = 0.5, 0.6  # the IoU of two finds of one button; the share of a find that may lie in a better one


def find_boxes(photo: Image) -> tuple[Array, Array]:
    """What may be buttons, and their scores, the best first."""
    zooms = np.divide(_SIDES_PX, np.sqrt(np.prod(size_of(photo))))
    zooms = zooms[zooms <= _MOST_ZOOM] if zooms[0] <= _MOST_ZOOM else np.ones(1)
    looks = [_look(photo, zoom, mirrored) for zoom in zooms for mirrored in (False, True)]
    return merged(looks, zooms.repeat(2), _POSSIBLE)


def merged(looks: list[Array], zooms: Array, least: float) -> tuple[Array, Array]:
    """Every look has rows of x0, y0, x1, y1 and score, and votes on each button as far as it could see it."""
    finds = np.concatenate(looks)
    source = np.repeat(np.arange(len(looks)), [len(look) for look in looks])
    weights = finds[:, 4] * _trust(finds[:, :4], zooms[source])
    unused, voted = np.ones(len(finds), bool), []
    for seed in np.argsort(-weights)[:_MOST_CANDIDATES]:
        if unused[seed]:
            same = unused & (boxes.iou(finds[seed, :4], finds[:, :4]) > _SAME)
            unused &= ~same
            box, votes = np.average(finds[same, :4], 0, weights[same] ** 2), np.zeros(len(looks))
            np.maximum.at(votes, source[same], finds[same, 4])
            close = votes[np.sqrt(boxes.area(box)) * zooms > _CLOSE_PX].max(initial=0)
            voted.append([*box, max(np.average(votes, weights=_trust(box, zooms)), _CLOSE_SHARE * close)])
    likely, kept = np.reshape([find for find in voted if find[4] >= least], (-1, 5)), np.zeros((0, 5))
    for find in likely[np.argsort(-likely[:, 4])]:
        shared = np.maximum(boxes.within(find[:4], kept[:, :4]), boxes.within(kept[:, :4], find[:4]))
        areas = boxes.area(kept[:, :4]) / boxes.area(find[:4])
        if not ((shared > _INSIDE) & (areas > _NESTED) & (areas < 1 / _NESTED)).any():
            kept = np.vstack([kept, find])
    return kept[:, :4], kept[:, 4]


def _trust(box: Array, zoom: Array) -> Array:
    return np.interp(np.maximum(np.sqrt(boxes.area(box)), boxes.size(box).max(-1) / _LONG) * zoom, _SEEN_PX, _TRUST)


def _look(photo: Image, zoom: float, mirrored: bool) -> Array:
    size = np.array(size_of(photo))
    shown = np.maximum(np.round(size * zoom), 1).astype(int)
    small = cv2.resize(photo, shown, interpolation=cv2.INTER_AREA if zoom < 1 else cv2.INTER_LINEAR)
    right, bottom = -shown % SIZE_STEP
    padded = np.pad(small[:, ::-1] if mirrored else small, ((0, bottom), (0, right), (0, 0)), constant_values=114)
    said = engine.run("buttons", padded).astype(float)
    said[:, 4] = 1 / (1 + np.exp(-said[:, 4]))
    said = said[said[:, 4] > _CANDIDATE]
    if mirrored:
        said[:, [0, 2]] = shown[0] - said[:, [2, 0]]
    said[:, :4] = boxes.common(said[:, :4] * np.tile(size / shown, 2), [0, 0, *size])
    return said[boxes.area(said[:, :4]) > 0]
