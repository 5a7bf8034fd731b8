"""Scores every element of one page against every element of another, by what it is and by where it stands."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from maeit import boxes
from maeit.arrays import Array
from maeit.gui.look import look_of
from maeit.gui.page import Page
from maeit.gui.wording import SAME_WORDS, WELL_READ, bare, is_reworded, likeness, pattern

SAME = SAME_WORDS
"""The resemblance from which two things are alike in themselves."""
PLAUSIBLE = 0.45
"""The resemblance of two things that could be one, if their places and their neighbours agree."""
_PLACE, _COMPANY, _TREE = 0.4, 0.35, 0.04  # what each adds to a resemblance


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
        self.boxes = np.reshape([piece.box for piece in self.pieces], (-1, 4))
        self.names = np.array([page.name(p.index) for p in self.pieces], object)
        self.worded = np.array([bool(piece.text) for piece in self.pieces], bool)
        self.unsure = np.array([(page.elements[p.index].confidence or 0) < WELL_READ for p in self.pieces], bool)
        self.whole = np.array([piece.whole for piece in self.pieces], bool)
        owners = np.array([piece.index for piece in self.pieces])
        self.overlapping = (owners[:, None] == owners) & (boxes.iou(self.boxes[:, None], self.boxes[None]) > 0.001)
        self.overlapping |= boxes.iou(self.boxes[:, None], self.boxes[None]) > 0.3

    @cached_property
    def looks(self) -> Array:
        """A control goes by its label: the frames of all buttons are alike."""
        page = self.page
        labels = [page.elements[piece.index].label_box if piece.whole else None for piece in self.pieces]
        faces = [page.extent * label if label else p.box for label, p in zip(labels, self.pieces, strict=True)]
        return np.reshape([look_of(page.image, box) for box in faces], (len(self.pieces), 2, -1))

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


class Pairing:
    """Each matrix has a row for each piece of `a`, and a column for each piece of `b`. Neither may be empty."""

    def __init__(self, a: Side, b: Side) -> None:
        self.a, self.b = a, b
        self.resemblance = _resemblance(a, b)
        self.anchors = _anchors(self.resemblance, a, b)
        self.scale = _scale(self.anchors, a, b)
        self.place = self.agreement(a.boxes, b.boxes)
        self.company = _company(a, b)
        same_path = a.paths[:, None] == b.paths[None]
        support = _PLACE * self.place + _COMPANY * self.company + _TREE * same_path
        self.total = np.where(self.resemblance >= PLAUSIBLE, self.resemblance + support, 0)

    def agreement(self, ours: Array, theirs: Array) -> Array:
        """How well the places of boxes agree, 0 to 1, as seen from the anchors near them and the screen's edges."""
        line = self.a.page.line_px
        ours, theirs = ours / line, theirs / (line * self.scale)
        size, their_size = self.a.page.extent[:2] / line, self.b.page.extent[:2] / (line * self.scale)
        marks, their_marks = (
            self.a.boxes[self.anchors[:, 0]] / line,
            self.b.boxes[self.anchors[:, 1]] / (line * self.scale),
        )
        agreed = []
        for axis in (0, 1):
            ends = [axis, axis + 2]
            rims = (np.array([[0, 0], [side[axis]] * 2]) for side in (size, their_size))
            origins, their_origins = (
                np.vstack([rim, m[:, ends]]) for rim, m in zip(rims, (marks, their_marks), strict=True)
            )
            offsets, their_offsets = (
                _with_middle(box[:, None, ends] - origin[None])
                for box, origin in ((ours, origins), (theirs, their_origins))
            )
            stretch = their_size[axis] / size[axis]
            misfit = np.minimum(
                np.abs(offsets[:, None] - their_offsets[None]).min(-1),
                np.abs(offsets[:, None, :, 2] * stretch - their_offsets[None, :, :, 2]),
            )
            reach = np.abs(offsets).min(-1)
            fits = np.exp(-np.square(misfit / (0.7 + 0.5 * (axis == 0) + 0.1 * reach[:, None])))
            gaps = boxes.gap(ours[:, None], marks[None]) @ ((1, 1) if axis == 0 else (0.15, 1))
            weights = 1 / (1 + np.hstack([reach[:, :2], gaps])) ** 2
            weights[:, 2:] *= boxes.iou(ours[:, None], marks[None]) < 0.3  # nothing vouches for itself
            mean = (fits * weights[:, None]).sum(-1) / weights.sum(-1)[:, None]
            agreed.append(np.maximum(mean, 0.9 * fits[..., :2].max(-1)) if axis == 0 else mean)
        return np.asarray(np.sqrt(agreed[0]) * agreed[1])

    @cached_property
    def twins(self) -> Array:
        """Which pieces of `a` look like each other."""
        alike = _resemblance(self.a, self.a) >= np.where(self.a.worded, 0.95, 0.88)[:, None]
        return np.asarray(alike | ((self.a.names == "toggle")[:, None] & (self.a.names == "toggle")))

    @cached_property
    def kinship(self) -> float:
        """The share of the smaller page that the other also shows."""
        shares = []
        for side, best in ((self.a, self.resemblance.max(1)), (self.b, self.resemblance.max(0))):
            body = np.abs(boxes.centre(side.boxes)[:, 1] / side.page.extent[1] - 0.495) < 0.45  # not the system's bars
            weights = body * np.where(side.worded, 1, 0.3) * side.whole
            shares.append(weights @ (best >= SAME) / (weights.sum() + 0.2))
        return float(max(shares))


def _with_middle(ends: Array) -> Array:
    return np.concatenate([ends, ends.mean(-1, keepdims=True)], -1)


def _resemblance(a: Side, b: Side) -> Array:
    look = np.einsum("aks,bks->abk", a.looks, b.looks).max(-1)
    shapes = [np.log(np.divide(*(boxes.size(side.boxes) + 1).T)) for side in (a, b)]
    look -= 0.3 * (np.abs(shapes[0][:, None] - shapes[1][None]) - 0.4).clip(0)
    found = look.clip(0, 0.95)
    same_kind = (a.names[:, None] == b.names[None]) & np.isin(a.names, ("toggle", "input", "slider"))[:, None]
    same_kind &= a.whole[:, None] & b.whole
    pictures = np.isin(a.names, ("icon", "image", "button"))[:, None] & np.isin(b.names, ("icon", "image", "button"))
    found[a.worded[:, None] != b.worded[None]] -= 0.1
    found[(found < SAME) & (a.worded[:, None] | b.worded)] = 0
    found = np.where(pictures & ~a.worded[:, None] & ~b.worded, found.clip(PLAUSIBLE), found)
    for i in np.flatnonzero(a.worded):
        for j in np.flatnonzero(b.worded):
            ours, theirs = a.pieces[i], b.pieces[j]
            words = likeness(ours.text or "", theirs.text or "")
            if words >= SAME:
                found[i, j] = words - 0.03 * (ours.whole != theirs.whole) + 0.03 * look[i, j]
            elif (a.patterns[i] and a.patterns[i] == b.patterns[j]) or is_reworded(ours.text or "", theirs.text or ""):
                found[i, j] = 0.6
            elif (a.unsure[i] or b.unsure[j]) and words >= 0.5 and look[i, j] > 0.8 and a.patterns[i] and b.patterns[j]:
                found[i, j] = 0.7  # misread, on one side at least
            else:
                found[i, j] = 0
    return np.where(same_kind, found.clip(0.55), found)  # their state and their content change with use


def _anchors(resemblance: Array, a: Side, b: Side) -> Array:
    """The pairs that leave no doubt, whatever their places."""
    pairs = []
    for i, j in enumerate(resemblance.argmax(1)):
        rival = max(resemblance[i, ~b.overlapping[j]].max(initial=0), resemblance[~a.overlapping[i], j].max(initial=0))
        if resemblance[i, j] > max(0.84, rival + 0.12):
            pairs.append((i, j))
    return np.reshape(pairs, (-1, 2)).astype(int)


def _scale(anchors: Array, a: Side, b: Side) -> float:
    """How much larger the second page draws the same thing."""
    ratios = boxes.size(b.boxes[anchors[:, 1]]) / boxes.size(a.boxes[anchors[:, 0]]).clip(1)
    unwrapped = ratios[np.abs(np.log(ratios[:, 0].clip(1e-3) / ratios[:, 1].clip(1e-3))) < 0.35, 0]
    return float(np.median([*unwrapped, b.page.line_px / a.page.line_px]))


def _company(a: Side, b: Side) -> Array:
    """1 where two pieces have the same text beside them, and -1 where they have different ones."""
    ours, theirs = ({bare(text): text for text in side.company if text} for side in (a, b))
    alike = {(x, y): likeness(ours[x], theirs[y]) >= SAME for x in ours for y in theirs}
    return np.array([[2 * alike[bare(x), bare(y)] - 1 if x and y else 0 for y in b.company] for x in a.company])
