"""Which lines are one text."""

from collections.abc import Iterator

import numpy as np

from maeit import boxes
from maeit.gui.lines import Line
from maeit.gui.nodes import Node


def paragraphs(nodes: list[Node]) -> Iterator[Node]:
    """Joins a line to the one above it where that one wrapped."""
    begun: list[Node] = []
    for node in sorted(nodes, key=lambda node: node.box[1]):
        line = node.last_line if node.text else None
        above = line and next((p for p in begun if p.last_line and _wraps(p.last_line, line)), None)
        if line and above:
            above.box, above.text = boxes.around([above.box, line.box]), f"{above.text}\n{line.text}"
            above.last_line, above.confidence = line, min(above.confidence, line.confidence)
        else:
            begun += [node] * bool(line)
            yield node


def _wraps(upper: Line, lower: Line) -> bool:
    """A title and its subtitle differ in size or colour, and the items of a menu lie further apart."""
    type_px, shift = max(upper.type_px, lower.type_px), boxes.centre(lower.box) - boxes.centre(upper.box)
    aligned = min(abs(upper.box[0] - lower.box[0]), abs(shift[0])) < 0.5 * type_px
    alike = abs(np.log(upper.type_px / lower.type_px)) < 0.2 and np.abs(upper.ink - lower.ink).max() < 30
    width, next_width = boxes.size([upper.box, lower.box])[:, 0]
    mid_sentence = lower.text[0].islower() and " " in upper.text
    full = width > 10 * type_px and next_width < 1.35 * width
    return bool(aligned and alike and 0.5 < shift[1] / type_px < (1.7 if mid_sentence else 1.5 if full else 1.3))
