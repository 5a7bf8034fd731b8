"""The lines of text on a screen. RapidOCR's detector finds their ends; the element network says what is no text."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import compress, pairwise

import cv2
import numpy as np

from maeit import boxes
from maeit.arrays import Array, Image, runs
from maeit.geometry import bounds, rectangle, sides
from maeit.gui.difference import STATUS_BAR
from maeit.gui.parts import Part
from maeit.text.recognition import Reading, cut_line

Reader = Callable[[Image, Array], Reading]
"""Reads the line in a quad of a picture."""
_SURE_PART, _SUREST_PART = 0.55, 0.8
_LEGIBLE, _CLEAR, _CERTAIN = 0.6, 0.9, 0.95  # confidences: below the first a reading is noise
_NO_ICON = set("0123456789ABDEFGHJKLMNPRSWYZabdefghkmnprstwyz")


@dataclass(frozen=True)
class Line:
    box: Array
    text: str  # empty where it cannot be read
    confidence: float
    type_px: float  # the size of its type, which unlike the box does not depend on which letters it has
    ink: Array  # RGB


def read_lines(image: Image, quads: list[Array], parts: list[Part], read: Reader) -> list[Line]:
    texts = [part for part in parts if part.kind == "text"]
    marks = [part for part in parts if part.kind in ("icon", "toggle", "dots") and part.score > _SURE_PART]
    holders = [part for part in parts if part.kind in ("button", "key") and part.score > _SURE_PART]
    pieces = [piece for quad in quads for piece in _pieces(image, quad, texts, marks, holders)]
    line_px = np.median([sides(piece)[1] for piece in pieces]) if pieces else 0
    found = np.reshape([bounds(piece) for piece in pieces], (-1, 4))
    for part in texts + [mark for mark in marks if _may_be_a_letter(mark, line_px, len(image))]:
        if part.score > _SURE_PART and boxes.within(part.box, found).sum() < 0.3:
            pieces.append(rectangle(*boxes.padded(part.box, boxes.size(part.box)[1] * np.array([0.2, 0.1]))))
            found = np.vstack([found, bounds(pieces[-1])])
    dots = np.reshape([boxes.padded(part.box, 6) for part in marks if part.kind == "dots"], (-1, 4))
    read_pieces = [(bounds(q), q, read(image, q)) for q in pieces if not (boxes.within(bounds(q), dots) > 0.6).any()]
    lone = np.reshape(
        [box for box, _, reading in read_pieces if len(reading.text) == 1 and _unmistakable(reading)], (-1, 4)
    )
    lines, text_boxes = [], np.reshape([part.box for part in texts], (-1, 4))
    for box, piece, reading in read_pieces:
        meets = np.maximum(boxes.within(text_boxes, box), boxes.within(box, text_boxes)) > 0.4
        own = list(compress(texts, meets))
        level = np.abs(lone - box)[:, 1::2].max(1) < 0.2 * boxes.size(box)[1]
        in_a_row = level.sum() > 1 and reading.text.isascii() and reading.text.isalnum() and reading.text not in "Oo"
        legible = reading.confidence > _LEGIBLE if own or in_a_row else _unmistakable(reading)
        if legible or any(part.score > _SUREST_PART for part in own):
            type_px = np.median([boxes.size(part.box)[1] for part in own]) if own else sides(piece)[1]
            text = _tidied(reading.text) if legible else ""
            lines.append(Line(box, text, least_certainty(reading), float(type_px), _ink(image, box)))
    return lines


def _may_be_a_letter(part: Part, line_px: float, screen_px: int) -> bool:
    width, height = boxes.size(part.box)
    small = width < 0.75 * height or (width < 1.3 * height and height < line_px)
    return part.kind == "icon" and small and part.box[3] > STATUS_BAR * screen_px


def _unmistakable(reading: Reading) -> bool:
    """Many icons read as one letter: a lens as Q, a cross as X, an arrow as a Chinese character."""
    if sum(map(str.isalnum, reading.text)) > 1:
        return reading.confidence > _CLEAR
    return reading.text in _NO_ICON and reading.confidence > _CERTAIN


def least_certainty(reading: Reading) -> float:
    return min(
        (float(c) for c, letter in zip(reading.certainties, reading.text, strict=True) if letter.isalnum()),
        default=reading.confidence,
    )


def _tidied(text: str) -> str:
    """Settles look-alikes by their company."""
    return re.sub(r"(?<=\d)[Oo]+(?![^\W\d])|(?<![^\W\d])O(?=[.:,]?\d)", lambda found: "0" * len(found[0]), text)


def _ink(image: Image, box: Array) -> Array:
    pixels = boxes.crop(image, box).reshape(-1, 3).astype(np.float32)
    contrast = np.abs(pixels - np.median(pixels[::7], 0)).sum(1)
    return pixels[contrast >= np.quantile(contrast, 0.96)].mean(0)


def _pieces(image: Image, quad: Array, texts: list[Part], marks: list[Part], holders: list[Part]) -> Iterator[Array]:
    """The detector runs neighbouring labels together, and takes an icon beside a label for its first letter."""
    width, height = sides(quad)
    if width < 1.5 * height:
        yield quad
        return
    strip = cv2.cvtColor(cut_line(image, quad), cv2.COLOR_RGB2GRAY).astype(np.float32)
    contrast = np.abs(strip - np.median(strip[[0, -1]]))[len(strip) // 8 : len(strip) - len(strip) // 8]
    inked = contrast > 0.35 * np.quantile(contrast, 0.99)
    marks_px, ink_px = runs(inked.any(0)), max(float(np.count_nonzero(inked.mean(1) > 0.02)), 0.55 * height)

    def part(start: float, stop: float) -> Array:
        top, bottom = (np.outer([start, stop], quad[j] - quad[i]) / width + quad[i] for i, j in ((0, 1), (3, 2)))
        return np.vstack([top, bottom[::-1]])

    def owners(parts: list[Part], x: float) -> set[int]:
        point = part(x, x).mean(0)
        return {
            i
            for i, other in enumerate(parts)
            if other.box[0] <= point[0] <= other.box[2] and other.box[1] <= point[1] <= other.box[3]
        }

    start = 0.0
    for (_, left), (right, _) in pairwise(marks_px):
        space = (right - left) / ink_px
        if space < 0.22:
            continue
        before, after = left - 0.4 * ink_px, right + 0.4 * ink_px
        homes, lines = ([owners(parts, x) for x in (before, after)] for parts in (holders, texts))
        iconic = [bool(owners(marks, x)) and not line for x, line in zip((before, after), lines, strict=True)]
        apart = not lines[0] & lines[1] and (space > 0.75 or any(iconic) or (all(homes) and not homes[0] & homes[1]))
        if apart or space > 1.4:
            margin = min((right - left) / 2, 0.3 * height)
            yield part(start, left + margin)
            start = right - margin
    yield part(start, width)
