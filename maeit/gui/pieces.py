"""A page as the pieces that can be paired with another's."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from maeit import boxes
from maeit.arrays import Array
from maeit.gui.look import colours_of, look_of
from maeit.gui.page import Page
from maeit.gui.wording import CERTAIN, WELL_READ, pattern

_PHRASE = re.compile(r"(?:[^|·•:]|(?<=\d):(?=\d))+")


@dataclass(frozen=True)
class Piece:
    """A leaf; or its label or one line of it, since another device frames and wraps the same text otherwise."""

    index: int
    box: Array
    text: str | None
    whole: bool = True


class Side:
    """One page, as the pieces that can be paired."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.pieces: list[Piece] = []
        for i in page.leaves:
            box, lines = page.boxes_px[i], (page.elements[i].text or "").split("\n")
            self.pieces.append(Piece(i, box, page.text(i)))
            if label_box := page.elements[i].label_box:
                box = np.multiply(label_box, page.extent)
                self.pieces.append(Piece(i, box, page.text(i), False))
            if len(lines) > 1:
                edges = np.linspace(box[1], box[3], len(lines) + 1)
                self.pieces += [
                    Piece(i, np.array([box[0], edges[n], box[2], edges[n + 1]]), line, False)
                    for n, line in enumerate(lines)
                ]
        self.pieces += [
            *_wrapped(page),
            *(part for piece in self.pieces if piece.whole for part in _phrases(piece, page)),
        ]
        self.boxes = np.reshape([piece.box for piece in self.pieces], (-1, 4))
        self.names = np.array([page.name(p.index) for p in self.pieces], object)
        self.worded = np.array([bool(piece.text) for piece in self.pieces], bool)
        cut = (self.boxes[:, 2] > 0.99 * page.extent[0]) | (self.boxes[:, 3] > 0.995 * page.extent[1])
        self.cut_texts = [
            (piece.text or "") + "…" * bool(at_edge) for piece, at_edge in zip(self.pieces, cut, strict=True)
        ]
        self.in_front = np.array([page.in_front(piece.box) for piece in self.pieces], bool)
        self.cut = [text.endswith(("…", "..")) or len(text) > 24 for text in self.cut_texts]
        margins = boxes.padded(self.boxes, (0.5 * page.line_px, 0))
        self.half_hidden = [page.share_seen(box) < 0.98 or box[0] < 0 or box[2] > page.extent[0] for box in margins]
        self.certain = [(page.elements[piece.index].confidence or 0) >= CERTAIN for piece in self.pieces]
        self.unsure = np.array([(page.elements[p.index].confidence or 0) < WELL_READ for p in self.pieces], bool)
        self.whole = np.array([piece.whole for piece in self.pieces], bool)
        owners = np.array([piece.index for piece in self.pieces])
        self.overlapping = (owners[:, None] == owners) & (boxes.iou(self.boxes[:, None], self.boxes[None]) > 0.001)
        self.overlapping |= boxes.iou(self.boxes[:, None], self.boxes[None]) > 0.3
        held = (boxes.within(self.boxes[:, None], self.boxes[None]) > 0.95) & self.worded[:, None] & self.worded
        self.overlapping |= held | held.T

    @cached_property
    def looks(self) -> Array:
        """A control goes by its label: the frames of all buttons are alike."""
        page = self.page
        labels = [page.elements[piece.index].label_box if piece.whole else None for piece in self.pieces]
        faces = [page.extent * label if label else p.box for label, p in zip(labels, self.pieces, strict=True)]
        return np.reshape([look_of(page.image, box) for box in faces], (len(self.pieces), 2, -1))

    @cached_property
    def colours(self) -> Array:
        return np.array([colours_of(self.page.image, box) for box in self.boxes])

    @cached_property
    def company(self) -> list[str | None]:
        """The text that tells each piece from its look-alikes: its row's, or its caption."""
        return [self.page.companion(piece.index) for piece in self.pieces]

    @cached_property
    def paths(self) -> Array:
        return np.array([self.page.path(p.index) for p in self.pieces], object)

    @cached_property
    def patterns(self) -> list[str | None]:
        """For each text whose value may change without making it another element: its words without the value."""
        counts = Counter(words for _, words in {(p.index, pattern(p.text)) for p in self.pieces if p.text})
        return [pattern(p.text) if p.text and counts[pattern(p.text)] == 1 else None for p in self.pieces]


def _wrapped(page: Page) -> Iterator[Piece]:
    """Each text with the one just below it, in case that they are one."""
    for i in page.leaves:
        below = page.neighbour(i, "below") if page.name(i) == "text" and len(page.text(i) or "") > 10 else None
        if below is not None and boxes.gap(*page.boxes_px[[i, below]])[1] < 0.6 * page.type_px(i):
            yield Piece(i, boxes.around(page.boxes_px[[i, below]]), f"{page.text(i)} {page.text(below)}", False)


def _phrases(piece: Piece, page: Page) -> Iterator[Piece]:
    """The parts of a line such as "Name: Ada" or "2 hours ago | Sport", which an app may draw apart."""
    text, (x0, y0, x1, y1) = page.elements[piece.index].text or "", piece.box
    parts = list(_PHRASE.finditer(text)) if page.name(piece.index) == "text" and "\n" not in text else []
    for part in parts * (len(parts) > 1):
        left, right = x0 + (x1 - x0) * np.array(part.span()) / len(text)
        yield Piece(piece.index, np.array([left, y0, right, y1]), part[0].strip(), False)
