"""Upright boxes, as arrays whose last axis is x0, y0, x1, y1. Every function broadcasts."""

import numpy as np
from numpy.typing import ArrayLike

from maeit.arrays import Array


def centre(box: ArrayLike) -> Array:
    box = np.asarray(box, float)
    return (box[..., :2] + box[..., 2:]) / 2


def size(box: ArrayLike) -> Array:
    box = np.asarray(box, float)
    return np.maximum(box[..., 2:] - box[..., :2], 0)


def area(box: ArrayLike) -> Array:
    return size(box).prod(-1)


def common(a: ArrayLike, b: ArrayLike) -> Array:
    a, b = np.asarray(a, float), np.asarray(b, float)
    return np.concatenate([np.maximum(a[..., :2], b[..., :2]), np.minimum(a[..., 2:], b[..., 2:])], -1)


def within(inner: ArrayLike, outer: ArrayLike) -> Array:
    """The share of `inner` that lies in `outer`."""
    return area(common(inner, outer)) / np.maximum(area(inner), 1e-12)


def iou(a: ArrayLike, b: ArrayLike) -> Array:
    both = area(common(a, b))
    return both / np.maximum(area(a) + area(b) - both, 1e-12)


def gap(a: ArrayLike, b: ArrayLike) -> Array:
    """How far apart the boxes are along x and y; 0 where they overlap on that axis."""
    both = common(a, b)
    return np.maximum(both[..., :2] - both[..., 2:], 0)


def holds(box: ArrayLike, point: ArrayLike) -> Array:
    return np.asarray(~gap(box, np.tile(point, 2)).any(-1))


def around(boxes: ArrayLike) -> Array:
    """The smallest box that holds them all."""
    boxes = np.asarray(boxes, float)
    return np.concatenate([boxes[:, :2].min(0), boxes[:, 2:].max(0)])


def padded(box: ArrayLike, by: ArrayLike) -> Array:
    by = np.broadcast_to(by, 2)
    return np.asarray(box, float) + np.concatenate([-by, by])


def crop(image: Array, box: ArrayLike) -> Array:
    """The pixels under the box: at least one, wherever it lies."""
    extent = np.array(image.shape[1::-1])
    x0, y0 = np.round(np.asarray(box)[:2]).astype(int).clip(0, extent - 1)
    x1, y1 = np.round(np.asarray(box)[2:]).astype(int).clip((x0 + 1, y0 + 1), extent)
    return image[y0:y1, x0:x1]
