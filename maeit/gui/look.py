"""What an element looks like, whatever its size and its colours."""

import cv2
import numpy as np

from maeit import boxes
from maeit.arrays import Array, Image
from maeit.geometry import size_of

_SIDE, _THUMBNAIL_PX = 20, 24
_FITS = 0.75  # a correlation of edges that chance does not reach
_SCALES = np.geomspace(0.74, 1.2, 13)  # a tablet draws text larger, but not always its signs
_FLAT_LEVELS = 14  # a patch with less contrast than this shows nothing


def look_of(image: Image, box: Array) -> Array:
    """Two unit vectors, of its ink and of its edges; their products with another's are correlations."""
    patch = boxes.crop(image, boxes.padded(box, 0.1 * boxes.size(box).min())).astype(np.float32)
    rim = np.concatenate([patch[0], patch[-1], patch[:, 0], patch[:, -1]])
    ink = np.abs(patch - np.median(rim, 0)).max(2)
    if ink.max() < _FLAT_LEVELS:
        return np.zeros((2, _SIDE**2), np.float32)
    x, y, width, height = _own_ink(ink > 0.4 * ink.max())
    tight = np.s_[y : y + height, x : x + width]
    frame = 1.2 * np.array([max(width, height), max(height, width / 3 if width > 3 * height else width)])
    wide, high = ((frame - (width, height)) / 2 + 1).astype(int)
    shape = cv2.copyMakeBorder(ink[tight], high, high, wide, wide, cv2.BORDER_CONSTANT)
    small = cv2.resize(patch[tight], (2 * _SIDE, 2 * _SIDE), interpolation=cv2.INTER_AREA)
    return np.array([_unit(shape), _unit(_edges(small))])


def colours_of(image: Image, box: Array) -> Array:
    """A unit vector of a picture's rough layout of colours, whatever the camera's tint."""
    small = cv2.resize(
        boxes.crop(image, boxes.padded(box, -0.1 * boxes.size(box))), (5, 5), interpolation=cv2.INTER_AREA
    )
    values = np.float32(small).ravel() - small.mean()
    return values / max(float(np.linalg.norm(values)), 1e-3)


def is_blank(image: Image, box: Array) -> bool:
    patch = boxes.crop(image, box).reshape(-1, 3)
    return bool(np.ptp(np.quantile(patch[:: 1 + len(patch) // 4000], [0.01, 0.99], 0), axis=0).max() < _FLAT_LEVELS)


def find_patch(
    recorded: Image, box: Array, present: Image, near: Array, scale: float
) -> tuple[Array, Array, float] | None:
    """The box round the ink in `box`, where that lies in a picture drawn about `scale` times as large, and the fit.

    Only the band level with `near` is searched, and a second place that fits as well means no answer.
    """
    edges = _edges(boxes.crop(recorded, box))
    x, y, width, height = cv2.boundingRect(np.uint8(edges > 0.3 * edges.max()))
    if max(width, height) < 6:
        return None
    ink = boxes.padded(np.add([x, y, x + width, y + height], np.tile(box[:2], 2)), 3)
    shrink = min(1, 32 / min(width, height))
    top, bottom = boxes.padded(near, 2 * max(height, min(width, 20)) * scale)[1::2].clip(0)
    band, patch = (
        boxes.crop(present, [0, top, present.shape[1], bottom]),
        _edges(_resized(boxes.crop(recorded, ink), shrink)),
    )
    fits_by_scale = []
    for guess in scale * _SCALES:
        field = _edges(_resized(band, shrink / guess))
        if all(np.greater(field.shape, patch.shape)):
            fit, rival, found = _best_fit(field, patch, guess / shrink)
            fits_by_scale.append((fit, rival, found + np.array([0, top, 0, top])))
    fit, rival, found = max(fits_by_scale, key=lambda one: one[0], default=(0.0, 0.0, ink))
    return (ink, found, fit) if fit > max(_FITS, rival + 0.1) else None


def find_picture(
    recorded: Image, box: Array, present: Image, scales: tuple[float, float]
) -> tuple[Array, float] | None:
    """Where a photo or a thumbnail lies in another picture, and the fit. A second copy means no answer."""
    core = boxes.padded(box, -0.08 * boxes.size(box))
    shrink, tried = _THUMBNAIL_PX / max(float(np.sqrt(boxes.area(core))), _THUMBNAIL_PX), []
    patch = _resized(boxes.crop(recorded, core), shrink)
    for scale in np.geomspace(0.9 * min(scales), 1.1 * max(scales), 7) * (not is_blank(recorded, core)):
        if scale and all(np.greater((field := _resized(present, shrink / scale)).shape[:2], patch.shape[:2])):
            tried.append(_best_fit(field, patch, scale / shrink))
    fit, rival, found = max(tried, key=lambda one: one[0], default=(0.0, 0.0, box))
    return (found, fit) if fit > max(_FITS, rival + 0.1) else None


def _best_fit(field: Array, patch: Array, scale: float) -> tuple[float, float, Array]:
    """The best fit, the best elsewhere, and the former's box when the field is enlarged by `scale`."""
    fits = cv2.matchTemplate(field, patch, cv2.TM_CCOEFF_NORMED)
    _, fit, _, corner = cv2.minMaxLoc(fits)
    cv2.rectangle(fits, np.subtract(corner, size_of(patch)), np.add(corner, size_of(patch)), 0, -1)
    return fit, fits.max(), np.append(corner, np.add(corner, size_of(patch))) * scale


def _resized(image: Image, scale: float) -> Image:
    return cv2.resize(
        image, np.maximum(np.multiply(size_of(image), scale).round(), 1).astype(int), interpolation=cv2.INTER_AREA
    )


def _edges(image: Image) -> Array:
    return cv2.morphologyEx(image, cv2.MORPH_GRADIENT, np.ones((3, 3))).max(2).astype(np.float32)


def _own_ink(inked: Array) -> tuple[int, int, int, int]:
    """The bounds of the ink, without scraps of a neighbour at the rim."""
    count, marks, _, middles = cv2.connectedComponentsWithStats(np.uint8(inked))
    central = (np.abs(middles / inked.shape[::-1] - 0.5) < 0.42).all(1) & (np.arange(count) > 0)
    return tuple(cv2.boundingRect(np.uint8(central[marks] if central.any() else inked)))


def _unit(picture: Array) -> Array:
    small = cv2.GaussianBlur(cv2.resize(picture, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA), (0, 0), 0.8).ravel()
    small -= small.mean()
    return small / max(float(np.linalg.norm(small)), 1e-3)
