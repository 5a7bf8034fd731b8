"""Seeded random choices in the forms that the studio needs."""

from collections.abc import Sequence
from typing import TypeVar

import cv2
import numpy as np
from scipy.ndimage import gaussian_filter1d

from maeit.arrays import Array

T = TypeVar("T")


class Dice(np.random.Generator):
    def __init__(self, *seed: int) -> None:
        super().__init__(np.random.PCG64(seed))

    def chance(self, probability: float) -> bool:
        return bool(self.random() < probability)

    def spread(self, low: float, high: float) -> float:
        """Uniform on a log scale."""
        return float(low * (high / low) ** self.random())

    def sign(self) -> int:
        return 1 if self.chance(0.5) else -1

    def pick(self, options: Sequence[T]) -> T:
        return options[int(self.integers(len(options)))]

    def weighted(self, weights: dict[T, float]) -> T:
        shares = np.cumsum(list(weights.values()))
        return list(weights)[np.searchsorted(shares, self.random() * shares[-1])]

    def colour(self) -> Array:
        """RGB, 0 to 255, as often dull as vivid."""
        grey = self.uniform(0, 255)
        return grey + (self.uniform(0, 255, 3) - grey) * self.random() ** 0.7

    def words(self, longest: int) -> str:
        """Nonsense that looks like a label or a reading."""
        letters = self.pick(["aaabcddeeeefghhiiiklmnnnoooprrrssstttuuwy      "] * 4 + ["0123456789" * 2 + ".: "])
        text = "".join(self.choice(list(letters), self.integers(2, longest + 1)))
        return self.pick([str.capitalize, str.capitalize, str.title, str.upper])(text)

    def cloud(self, size: tuple[int, int], cells: int, channels: int = 1) -> Array:
        """A smooth random picture of about unit spread."""
        coarse = self.standard_normal((cells, cells, channels), np.float32)
        return cv2.resize(coarse, size, interpolation=cv2.INTER_CUBIC)

    def wander(self, length: int, smooth: float, axes: int) -> Array:
        """Random paths of unit spread that change over about `smooth` samples."""
        pad = int(3 * smooth) + 1
        white = self.standard_normal((length + 2 * pad, axes))
        return gaussian_filter1d(white, smooth, axis=0)[pad:-pad] * np.sqrt(2 * np.sqrt(np.pi) * smooth)
