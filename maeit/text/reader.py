"""Reads a line or a whole picture: quickly, and the hard way only where that is unsure."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from maeit.arrays import Image
from maeit.text.detection import find_lines
from maeit.text.lines import Line, in_reading_order
from maeit.text.recognition import Reading, cut_line, read_line

__all__ = ["Line", "read_crop", "read_image"]
_SURE, _TEXT = 0.9, 0.5


def read_crop(crop: Image, lexicon: Sequence[str] = (), *, upright: bool = False) -> Reading:
    """One line. `upright` says that it is neither turned nor embossed, and holds the cost to three quick passes."""
    quick = read_line(crop)
    if upright or quick.confidence > _SURE:
        return quick
    turned = [replace(read_line(np.rot90(crop, turns)), turns=turns) for turns in (1, 2, 3)]
    return max(quick, *turned, key=lambda reading: reading.confidence)


def read_image(image: Image, lexicon: Sequence[str] = (), *, upright: bool = False) -> list[Line]:
    """Every line, in reading order. `upright` is as for `read_crop`."""
    quads = find_lines(image, min(1, 1280 / max(image.shape)))
    lines = [Line.of(read_crop(cut_line(image, quad), lexicon, upright=upright), quad) for quad in quads]
    return in_reading_order([line for line in lines if line.confidence > _TEXT])
