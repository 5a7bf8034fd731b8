"""Points, quadrilaterals and homographies. x runs right and y down; pixel (0, 0) is centred on (0, 0)."""

import cv2
import numpy as np
from numpy.typing import ArrayLike

from maeit.arrays import Array, Image, Quad

UNIT_SQUARE = np.array([[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]])


def project(matrix: Array, points: ArrayLike) -> Array:
    """Points through a homography, or 3D points through a 3 x 4 camera matrix."""
    mapped = np.asarray(points, float) @ matrix[:, :-1].T + matrix[:, -1]
    return mapped[..., :2] / mapped[..., 2:]


def project_each(matrices: Array, points: Array) -> Array:
    """Each group of points (groups x ... x 2) through its own homography."""
    matrices = matrices.reshape(len(points), *[1] * (points.ndim - 2), 3, 3)
    mapped = (matrices[..., :2] * points[..., None, :]).sum(-1) + matrices[..., 2]
    return mapped[..., :2] / mapped[..., 2:]


def homography(source: Quad, target: Quad) -> Array:
    return cv2.getPerspectiveTransform(np.float32(source), np.float32(target))


def rectangle(x0: float, y0: float, x1: float, y1: float) -> Quad:
    return np.array([[x0, y0], [x1, y0], [x1, y1], [x0, y1]], float)


def bounds(points: Array) -> Array:
    """The box x0, y0, x1, y1 round the points."""
    return np.concatenate([points.min(0), points.max(0)])


def sides(quad: Quad) -> tuple[float, float]:
    """Mean width and height."""
    top, right, bottom, left = np.linalg.norm(np.roll(quad, -1, 0) - quad, axis=1)
    return float(top + bottom) / 2, float(left + right) / 2


def diagonal(quad: Quad) -> float:
    return float(np.hypot(*sides(quad)))


def grown(quad: Quad, share: float) -> Quad:
    """The quad with a margin of this share of its sides all round, in its own perspective."""
    return project(homography(UNIT_SQUARE, quad), rectangle(-share, -share, 1 + share, 1 + share))


def overlap(a: Quad, b: Quad) -> float:
    """The share of the smaller convex quad that the other covers."""
    first, second = np.float32(a), np.float32(b)
    smaller = min(cv2.contourArea(first), cv2.contourArea(second))
    return float(cv2.intersectConvexConvex(first, second)[0] / max(smaller, 1e-9))


def turns_between(quad: Quad, reference: Quad) -> int:
    """How far to roll the quad's corners back for each to lie nearest to the reference's."""
    return int(np.argmin([np.square(np.roll(quad, -turns, 0) - reference).sum() for turns in range(4)]))


def similarity(angle_rad: float = 0, scale: float = 1, shift: ArrayLike = (0, 0), about: ArrayLike = (0, 0)) -> Array:
    """Turns clockwise as seen and scales about a point, then shifts."""
    cos, sin = scale * np.cos(angle_rad), scale * np.sin(angle_rad)
    matrix = np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1.0]])
    matrix[:2, 2] = np.add(about, shift) - matrix[:2, :2] @ np.asarray(about)
    return matrix


def scaling(scale: float) -> Array:
    """From the pixels of a picture to those of the same picture resized."""
    return similarity(scale=scale, about=(-0.5, -0.5))


def size_of(image: Array) -> tuple[int, int]:
    return image.shape[1], image.shape[0]


def warp(image: Image, matrix: Array, size: tuple[int, int], border: int = cv2.BORDER_CONSTANT) -> Image:
    return cv2.warpPerspective(image, matrix, size, flags=cv2.INTER_LINEAR, borderMode=border)


def heading(angle_rad: ArrayLike) -> Array:
    return np.stack([np.cos(angle_rad), np.sin(angle_rad)], -1)


def unit(vector: Array) -> Array:
    return vector / np.linalg.norm(vector, axis=-1, keepdims=True).clip(1e-9)


def as_complex(xy: Array) -> Array:
    """x + iy, in which a product turns and scales."""
    return xy @ np.array([1, 1j])
