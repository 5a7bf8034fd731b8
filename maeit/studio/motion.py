"""The path of a hand, built stroke by stroke."""

import numpy as np
from numpy.typing import ArrayLike

from maeit.arrays import Array
from maeit.studio.chance import Dice

RATE_HZ = 240


class Motion:
    """A row of `Reach` values for each 1/240 s. Every stroke is made `tempo` times as fast as it is asked for."""

    def __init__(self, start: Array, tempo: float) -> None:
        self.tempo = tempo
        self._strokes, self._samples = [start[None]], 1
        self._speed = np.zeros(6)

    @property
    def now_s(self) -> float:
        return (self._samples - 1) / RATE_HZ

    @property
    def here(self) -> Array:
        return self._strokes[-1][-1].copy()

    def move(
        self, to: Array, seconds: float, leave: ArrayLike | None = None, arrive: ArrayLike = 0.0, skew: float = 0.0
    ) -> Array:
        """A minimum-jerk stroke between two velocities; a positive skew makes its end slower than its start."""
        count = max(1, round(seconds * RATE_HZ / self.tempo))
        u = np.arange(1, count + 1)[:, None] / count
        w = u + skew * u * (1 - u)
        first, last = self._speed if leave is None else np.asarray(leave), np.asarray(arrive)
        stroke = self.here + (to - self.here) * w**3 * (10 - 15 * w + 6 * w**2)
        stroke += seconds * (first * u * (1 - u) ** 3 * (1 + 3 * u) - last * (1 - u) * u**3 * (4 - 3 * u))
        if to[2] > 0 or self.here[2] > 0:  # in the air
            stroke[:-1, 2] = np.maximum(stroke[:-1, 2], 0.05)
        self._strokes.append(stroke)
        self._samples += count
        self._speed = np.broadcast_to(last, 6)
        return stroke

    def finish(self, dice: Dice) -> Array:
        """The whole path, with the drift and tremor that a hand has whenever it is off the glass."""
        path = np.concatenate(self._strokes)
        drift = dice.wander(len(path), RATE_HZ * dice.uniform(0.1, 0.35) / self.tempo, 3) * dice.spread(0.25, 2.6)
        tremor = (
            dice.wander(len(path), RATE_HZ * dice.uniform(0.016, 0.035) / self.tempo, 3) * dice.uniform(0.12, 0.72) ** 2
        )
        aloft = np.tanh(path[:, 2:3].clip(0) / 3)
        path[:, :3] += (drift * np.tanh(path[:, 2:3].clip(0) / 7) + tremor * aloft) * [1, 1, 0.7]
        path[:, :2] += tremor[:, :2] * (1 - aloft) * dice.uniform(0, 0.3)
        return path
