"""Reads one line of text."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from maeit import engine
from maeit.arrays import Array, Image, Quad
from maeit.geometry import homography, rectangle, sides, warp
from maeit.text.networks import RECOGNITION, rapidocr_network

LINE_PX = 48
COLUMN = 1 / 6  # the network answers once in this share of a line's height, so places are no finer
_MOST_PX = 3200


@dataclass(frozen=True)
class Reading:
    text: str
    certainties: Array  # per character, 0 to 1
    places: Array  # of each character's middle, 0 to 1 along the line
    turns: int = 0  # the text lay turned clockwise by this many quarters

    @property
    def confidence(self) -> float:
        return float(self.certainties.mean()) if self.text else 0.0


def cut_line(image: Image, quad: Quad) -> Image:
    """The line, straightened, at the picture's own resolution."""
    width, height = (max(2, round(side)) for side in sides(quad))
    to_line = homography(quad - 0.5, rectangle(0, 0, width, height) - 0.5)
    return warp(image, to_line, (width, height), cv2.BORDER_REPLICATE)


def read_line(line: Image) -> Reading:
    """One quick pass."""
    return likeliest(line_odds(line))


def fitted(line: Image, stretch: float = 1) -> Image:
    """At the height that the network reads."""
    width = int(np.clip(stretch * LINE_PX * line.shape[1] / line.shape[0], 16, _MOST_PX))
    how = cv2.INTER_AREA if line.shape[0] > 1.5 * LINE_PX else cv2.INTER_LINEAR
    return cv2.resize(line, (width, LINE_PX), interpolation=how)


def line_odds(line: Image) -> Array:
    """For each narrow column of the line, the probability of each character of the `alphabet`."""
    blob = cv2.dnn.blobFromImage(fitted(line), 1 / 127.5, mean=(127.5,) * 3, swapRB=True)[0]
    return engine.run(rapidocr_network(RECOGNITION), blob)


def likeliest(odds: Array) -> Reading:
    best = odds.argmax(1)
    columns = np.flatnonzero((best > 0) & (np.diff(best, prepend=0) != 0))
    text = "".join(alphabet()[index] for index in best[columns])
    columns = columns[len(text) - len(text.lstrip()) : len(text.rstrip())]
    return Reading(text.strip(), odds[columns, best[columns]], (columns + 0.5) / len(odds))


@cache
def alphabet() -> list[str]:
    """By the network's output; the first stands for no character."""
    return ["", *engine.metadata(rapidocr_network(RECOGNITION))["character"].splitlines(), " "]
