"""Lines of text in a picture, and how they follow one another."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from maeit import boxes
from maeit.arrays import Array, Quad
from maeit.geometry import bounds, project, sides, similarity
from maeit.text.recognition import Reading

_SAME_ROW = 0.5  # the share of the lower line's height that two lines of a row have in common


@dataclass(frozen=True, eq=False)
class Line:
    text: str
    quad: Quad  # from the top left of the text as it reads
    confidence: float = 1.0
    certainties: Array | None = None  # per character; all `confidence` if left out
    places: Array | None = None  # of each character's middle, 0 to 1 along the line; evenly spread if left out

    @classmethod
    def of(cls, reading: Reading, quad: Quad) -> Self:
        """`quad` is the one that the line was cut out with."""
        quad = np.roll(quad, -reading.turns, 0)
        return cls(reading.text, quad, reading.confidence, reading.certainties, reading.places)

    def certainty(self, start: int, stop: int) -> float:
        """Of the least sure of these characters."""
        return self.confidence if self.certainties is None else float(self.certainties[start:stop].min())

    def part(self, start: int, stop: int) -> Quad:
        """Round these characters."""
        count = len(self.text)
        places = (np.arange(count) + 0.5) / count if self.places is None else self.places
        edges = np.concatenate([[0], (places[1:] + places[:-1]) / 2, [1]])[[start, stop], None]
        top_left, top_right, bottom_right, bottom_left = np.asarray(self.quad, float)
        top, bottom = top_left + edges * (top_right - top_left), bottom_left + edges * (bottom_right - bottom_left)
        return np.concatenate([top, bottom[::-1]])


def levelling(lines: Sequence[Line]) -> Array:
    """The turn after which most of the text runs from left to right."""
    runs = np.array([np.subtract(line.quad[1], line.quad[0]) for line in lines]).reshape(-1, 2) @ [1, 1j]
    if not len(runs):
        return np.eye(3)
    weights = [len(line.text) * line.confidence for line in lines]
    apart = np.abs(np.angle(runs[:, None] * runs.conj()))
    return similarity(-np.angle(runs[(apart @ weights).argmin()]))


def level_box(quad: Quad, level: Array) -> Array:
    """As high as the line itself, even where it slants against the rest."""
    points = project(level, quad)
    box = bounds(points)
    return boxes.padded(box, (0, min(0, max(sides(quad)[1], 0.7 * boxes.size(box)[1]) - boxes.size(box)[1]) / 2))


def in_a_row(a: Array, b: Array) -> Array:
    return boxes.size(boxes.common(a, b))[..., 1] > _SAME_ROW * np.minimum(boxes.size(a), boxes.size(b))[..., 1]


def rows(lines: Sequence[Line], level: Array) -> list[list[Line]]:
    """From top to bottom, each from left to right."""
    placed = {line: level_box(line.quad, level) for line in lines}
    found: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: boxes.centre(placed[line])[1]):
        if found and in_a_row(np.array([placed[other] for other in found[-1]]), placed[line]).all():
            found[-1].append(line)
        else:
            found.append([line])
    return [sorted(row, key=lambda line: placed[line][0]) for row in found]


def in_reading_order(lines: Sequence[Line]) -> list[Line]:
    return [line for row in rows(lines, levelling(lines)) for line in row]
