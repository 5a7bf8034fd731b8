"""How a set of pixels moved between two pictures, to a fraction of a pixel."""

import cv2
import numpy as np

from maeit.arrays import Array

_OUTLIER_LEVELS = 6.0  # a pixel that differs by this much after alignment counts half
_STILL_PX = 0.02
# Each row is a way to move, as the 2 x 3 change of an affine matrix.
SHIFT = np.array([[0, 0, 1, 0, 0, 0], [0, 0, 0, 0, 0, 1]], np.float32)
SHIFT_AND_GROW = np.vstack([SHIFT, [[1, 0, 0, 0, 1, 0]]]).astype(np.float32)
SIMILARITY = np.vstack([SHIFT_AND_GROW, [[0, -1, 0, 1, 0, 0]]]).astype(np.float32)
AFFINE = np.vstack([SIMILARITY, [[1, 0, 0, 0, -1, 0], [0, 1, 0, 1, 0, 0]]]).astype(np.float32)


class Template:
    """Some pixels of a grey float picture, each with a weight."""

    def __init__(self, grey: Array, x: Array, y: Array, weights: Array) -> None:
        height, width = grey.shape
        x, y = x.clip(1, width - 2), y.clip(1, height - 2)
        self.values, self.weights = grey[y, x], weights.astype(np.float32)
        self.gradients = np.stack([grey[y, x + 1] - grey[y, x - 1], grey[y + 1, x] - grey[y - 1, x]], 1) / 2
        self._points = np.stack([x, y], 1).astype(np.float32)

    def misfit(self, grey: Array, motion: Array) -> Array:
        moved = self._points @ motion[:2, :2].T.astype(np.float32) + motion[:2, 2].astype(np.float32)
        return cv2.remap(grey, moved[None], None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)[0] - self.values

    def cost(self, grey: Array, motion: Array) -> float:
        """From 0 for a perfect fit towards 1."""
        squares = np.square(self.misfit(grey, motion))
        return float(self.weights @ (squares / (squares + _OUTLIER_LEVELS**2)) / (self.weights.sum() + 1e-6))

    def align(self, grey: Array, guess: Array, ways: Array, rounds: int = 5) -> Array:
        """The affine matrix that takes the pixels to their places in `grey`: robust Gauss-Newton from the guess."""
        centre = self._points.mean(0)
        reach = float(np.abs(self._points - centre).max()) + 1
        local = np.column_stack([(self._points - centre) / reach, np.ones(len(self._points), np.float32)])
        slopes = (self.gradients[:, :, None] * local[:, None]).reshape(-1, 6) @ ways.T
        slopes = np.column_stack([slopes, np.ones(len(slopes), np.float32)])  # the light may change too
        to_local = np.array([[1, 0, -centre[0]], [0, 1, -centre[1]], [0, 0, reach]]) / reach
        damping = np.diag([0.05] * len(ways) + [0]) * self.weights.sum() + np.eye(len(ways) + 1) * 1e-3
        motion, light = guess.astype(float), 0.0
        for _ in range(rounds):
            misfit = self.misfit(grey, motion) - light
            tolerance = _OUTLIER_LEVELS + float(self.weights @ np.abs(misfit) / (self.weights.sum() + 1e-6))
            weighted = slopes.T * (self.weights / (1 + np.square(misfit / tolerance)))
            step = np.linalg.solve(weighted @ slopes + damping, weighted @ misfit)
            motion[:2] -= (step[:-1] @ ways).reshape(2, 3) @ to_local
            light += float(step[-1])
            if np.abs(step[:-1]).max() < _STILL_PX:
                break
        return motion


def strongest_edges(grey: Array, interest: Array, count: int) -> Template | None:
    """The pixels where edges across, and edges down, are strongest when weighted by `interest`."""
    chosen = []
    for dx, dy in ((1, 0), (0, 1)):
        strength = (np.sqrt(np.abs(cv2.Sobel(grey, cv2.CV_32F, dx, dy))) * interest).ravel()
        best = np.argpartition(strength, -count // 2)[-count // 2 :]
        chosen.append(best[strength[best] > 0.5])
    y, x = np.divmod(np.concatenate(chosen), grey.shape[1])
    return Template(grey, x, y, interest[y, x]) if len(x) >= 20 else None
