"""Scores every element of one page against every element of another, by what it is and by where it stands."""

from functools import cached_property

import numpy as np

from maeit import boxes
from maeit.arrays import Array
from maeit.gui.pieces import Side
from maeit.gui.wording import SAME_WORDS, bare, is_reworded, likeness

SAME = SAME_WORDS
"""The resemblance from which two things are alike in themselves."""
PLAUSIBLE = 0.45
"""The resemblance of two things that could be one, if their places and their neighbours agree."""
_STRETCH_LINES = 0.3  # most things keep their distance on a larger display; those that spread count a little less
_VALUE_CHANGED = 0.6
_MOST_ANCHORS, _SLACK_LINES = 10, (1.2, 0.7)
_PLACE, _COMPANY, _TREE = 0.4, 0.35, 0.04  # what each adds to a resemblance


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
        marks = self.a.boxes[self.anchors[:, 0]] / line
        their_marks = self.b.boxes[self.anchors[:, 1]] / (line * self.scale)
        gaps = boxes.gap(ours[:, None], marks[None])
        gaps[boxes.iou(ours[:, None], marks[None]) > 0.3] = 1e6  # nothing vouches for itself
        agreed = []
        for axis, apart in enumerate((gaps.sum(-1), gaps @ (0.15, 1))):
            ends, nearest = [axis, axis + 2], np.argsort(apart, 1)[:, :_MOST_ANCHORS]
            rims = np.array([[0, 0], [1, 1], [0.5, 0.5]][: 3 - axis])  # things are centred across, but seldom down
            chosen = np.hstack([np.tile(np.arange(len(rims)), (len(ours), 1)), nearest + len(rims)])
            origins = np.vstack([rims * size[axis], marks[:, ends]])[chosen]
            their_origins = np.vstack([rims * their_size[axis], their_marks[:, ends]])[chosen]
            offsets = _with_middle(ours[:, None, ends] - origins)[:, None]  # ours x theirs x origins x 3
            their_offsets = _with_middle(theirs[None, :, None, ends] - their_origins[:, None])
            stretched = np.abs(offsets[..., 2] * their_size[axis] / size[axis] - their_offsets[..., 2]) + _STRETCH_LINES
            misfit, reach = np.minimum(np.abs(offsets - their_offsets).min(-1), stretched), np.abs(offsets).min(-1)
            fits = np.exp(-np.square(misfit / (_SLACK_LINES[axis] + 0.1 * reach)))
            weights = (
                1 / (1 + np.hstack([reach[:, 0, : len(rims)], np.take_along_axis(apart, nearest, 1)]))[:, None] ** 2
            )
            mean = (fits * weights).sum(-1) / weights.sum(-1)
            agreed.append(np.maximum(mean, 0.9 * fits[..., : len(rims)].max(-1)) if axis == 0 else mean)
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
        telling = self.resemblance * ((self.resemblance >= SAME) | (self.a.worded[:, None] & self.b.worded))
        for side, best in ((self.a, telling.max(1)), (self.b, telling.max(0))):
            body = np.abs(boxes.centre(side.boxes)[:, 1] / side.page.extent[1] - 0.495) < 0.45  # not the system's bars
            weights = body * np.where(side.worded, 1, 0.3) * side.whole
            shares.append(weights @ (best >= _VALUE_CHANGED) / (weights.sum() + 0.2))
        return float(max(shares))


def _with_middle(ends: Array) -> Array:
    return np.concatenate([ends, ends.mean(-1, keepdims=True)], -1)


def _resemblance(a: Side, b: Side) -> Array:
    look = np.einsum("aks,bks->abk", a.looks, b.looks).max(-1)
    shapes = [np.log(np.divide(*(boxes.size(side.boxes) + 1).T)) for side in (a, b)]
    look -= 0.3 * (np.abs(shapes[0][:, None] - shapes[1][None]) - 0.4).clip(0)
    photos = (a.names == "image")[:, None] & (
        b.names == "image"
    )  # no theme recolours those, and their frames are alike
    look = np.where(photos, np.minimum(look, a.colours @ b.colours.T + 0.1), look)
    found = look.clip(0, 0.95)
    heights = [np.log((boxes.size(side.boxes)[:, 1] + 1) / side.page.line_px) for side in (a, b)]
    same_kind = (a.names[:, None] == b.names[None]) & np.isin(a.names, ("toggle", "input", "slider"))[:, None]
    same_kind &= a.whole[:, None] & b.whole
    pictures = np.isin(a.names, ("icon", "image", "button"))[:, None] & np.isin(b.names, ("icon", "image", "button"))
    half_read = a.worded[:, None] != b.worded  # an icon taken for a letter, or a text not read: it needs its place too
    found[half_read] = np.where((found > 0.75) & (np.abs(heights[0][:, None] - heights[1]) < 0.7), 0.65, 0)[half_read]
    found = np.where(pictures & ~a.worded[:, None] & ~b.worded, found.clip(PLAUSIBLE), found)
    for i in np.flatnonzero(a.worded):
        for j in np.flatnonzero(b.worded):
            ours, theirs = a.pieces[i], b.pieces[j]
            words = likeness(a.cut_texts[i], b.cut_texts[j])
            if words < 1 and a.certain[i] and b.certain[j] and not (a.cut[i] or b.cut[j]):
                words = min(words, 0.7)  # it is no slip of reading
            if a.half_hidden[i] and len(bare(ours.text or "")) > 3 and bare(ours.text or "") in bare(theirs.text or ""):
                words = max(words, SAME)
            if words >= SAME:
                found[i, j] = max(words - 0.03 * (ours.whole != theirs.whole) + 0.03 * look[i, j], SAME)
            elif (a.patterns[i] and a.patterns[i] == b.patterns[j]) or is_reworded(ours.text or "", theirs.text or ""):
                found[i, j] = _VALUE_CHANGED
            elif (a.unsure[i] or b.unsure[j]) and words >= 0.5 and look[i, j] > 0.8 and a.patterns[i] and b.patterns[j]:
                found[i, j] = 0.7  # misread, on one side at least
            elif (a.unsure[i] or b.unsure[j]) and words >= 0.4 and a.patterns[i] and b.patterns[j]:
                found[i, j] = PLAUSIBLE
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
    alike = {
        (x, y): 1 if likeness(ours[x], theirs[y]) >= SAME else 0 if is_reworded(ours[x], theirs[y]) else -1
        for x in ours
        for y in theirs
    }
    return np.array([[alike[bare(x), bare(y)] if x and y else 0 for y in b.company] for x in a.company])
