"""Simulated motors: queued straight moves with acceleration and look-ahead, and a record of where they went."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from maeit.arrays import Array

_CORNER_MM = 0.01  # GRBL's junction deviation
_ROWS = 32  # recorded for each move


@dataclass(frozen=True)
class _Block:
    to: Array
    direction: Array
    length: float
    speed: float
    acceleration: float
    blends: bool


class Stage:
    """Poses are true ones, whatever the controller believes."""

    def __init__(self, pose: Array, speed: Array, acceleration: Array) -> None:
        self.speed, self.acceleration = speed, acceleration
        self.now_s = 0.0
        self.goal = pose
        """Where the queue ends."""
        self.queue: deque[_Block] = deque()
        self._rows = [np.append(0.0, pose)[None]]
        self._free_s, self._exit_speed = 0.0, 0.0

    @property
    def busy(self) -> bool:
        return bool(self.queue) or self.now_s < self._free_s

    @property
    def pose(self) -> Array:
        return poses_at(self._rows[-1], self.now_s)

    @property
    def record(self) -> Array:
        """All motion so far, as rows of the time and each axis."""
        rows = np.vstack(self._rows)
        return np.vstack([rows[rows[:, 0] < self.now_s], np.append(self.now_s, self.pose)])

    def add(self, to: Array, seconds: float = 0, blends: bool = True) -> None:
        by = to - self.goal
        if (length := float(np.linalg.norm(by))) > 1e-9:
            speed = length / max(seconds, (np.abs(by) / self.speed).max())
            self._free_s = self._free_s if self.busy else self.now_s
            self.queue.append(_Block(to, by / length, length, speed, self._along(by / length), blends))
            self.goal = to

    def delay(self, seconds: float) -> None:
        self._free_s = max(self._free_s, self.now_s) + seconds

    def halt(self) -> None:
        record = self.record
        self._rows, self.goal = [record, record[-1:]], record[-1, 1:]
        self.queue.clear()
        self._free_s, self._exit_speed = self.now_s, 0.0

    def advance(self, seconds: float) -> None:
        self.now_s += seconds
        while self.queue and self._free_s <= self.now_s:
            self._begin(self.queue.popleft())

    def _begin(self, block: _Block) -> None:
        blocks, leave = [block, *self.queue], 0.0
        for before, after in reversed(list(zip(blocks, self.queue, strict=False))):
            leave = min(self._corner_speed(before, after), np.sqrt(leave**2 + 2 * after.acceleration * after.length))
        enter, a, length = self._exit_speed, block.acceleration, block.length
        leave = min(leave, np.sqrt(enter**2 + 2 * a * length))
        top = max(enter, leave, min(block.speed, np.sqrt(a * length + (enter**2 + leave**2) / 2)))
        up_s, down_s = (top - enter) / a, (top - leave) / a
        level_s = max(0, length - (top + enter) / 2 * up_s - (top + leave) / 2 * down_s) / top
        knots = np.cumsum([0, up_s, level_s, down_s])
        times = np.union1d(np.linspace(0, knots[-1], _ROWS), knots)
        speeds = np.interp(times, knots, [enter, top, top, leave])
        done = np.append(0, ((speeds[1:] + speeds[:-1]) * np.diff(times)).cumsum())
        poses = block.to - np.outer(length * (1 - done / done[-1]), block.direction)
        self._rows.append(np.column_stack([self._free_s + times, poses]))
        self._free_s, self._exit_speed = self._free_s + knots[-1], leave

    def _corner_speed(self, before: _Block, after: _Block) -> float:
        if not after.blends:
            return 0.0
        sine = np.sqrt(max(0, 1 + before.direction @ after.direction) / 2)
        acceleration = min(before.acceleration, after.acceleration)
        return min(before.speed, after.speed, np.sqrt(acceleration * _CORNER_MM * sine / max(1 - sine, 1e-12)))

    def _along(self, direction: Array) -> float:
        return float(1 / (np.abs(direction) / self.acceleration).max())


def poses_at(record: Array, times_s: Array | float) -> Array:
    return np.stack([np.interp(times_s, record[:, 0], axis) for axis in record[:, 1:].T], -1)
