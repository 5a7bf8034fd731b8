"""Finds an element of one page on another, or says why not. Replay and `maeit locate` both use this."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from maeit import boxes
from maeit.arrays import Array
from maeit.gui.look import find_patch, is_blank
from maeit.gui.page import Page
from maeit.gui.pairing import SAME, Pairing, Piece, Side
from maeit.gui.wording import is_stable, likeness

_CLEAR_LEAD = 0.1  # over the runner-up
_IN_PLACE, _NEAR_PLACE = 0.55, 0.15
_AKIN = 0.5  # pages that share this much are the same screen, perhaps scrolled or redesigned
_SAME_LOOK = "same look"
_BEST_TOTAL = 1.4


@dataclass(frozen=True)
class Match:
    """Boxes are in pixels of the page that was searched."""

    box: Array | None
    score: float
    reason: str
    runner_up: Array | None = None
    """The nearest miss, or the rival of an ambiguous match."""

    @property
    def ambiguous(self) -> bool:
        return self.reason.startswith("ambiguous")


class Matcher:
    def __init__(self, recorded: Page, present: Page) -> None:
        self.pages = recorded, present
        self._recorded, self._present = Side(recorded), Side(present)

    @cached_property
    def pairing(self) -> Pairing | None:
        return Pairing(self._recorded, self._present) if self._recorded.pieces and self._present.pieces else None

    def locate(self, box: Array) -> Match:
        """Finds what lies in this box of the recorded page, in pixels. What a dialog dims is not there."""
        match, (recorded, present) = self._locate(box), self.pages
        if present.modal is None or (recorded.modal is not None and not recorded.in_front(box)):
            return match
        if match.box is None or present.in_front(match.box):
            return match
        return Match(None, match.score, "not here: a dialog lies over it", match.box)

    def _locate(self, box: Array) -> Match:
        if self.pairing is None:
            return Match(None, 0.0, "not here: a screen shows no elements")
        ours = self._recorded
        inside = boxes.holds(box, boxes.centre(ours.boxes)) & (boxes.within(ours.boxes, box) > 0.4)
        fit = boxes.iou(ours.boxes, box)
        inside &= boxes.within(ours.boxes, box) > np.where(
            ours.worded, 0.85 * boxes.within(ours.boxes, box)[inside].max(initial=0), 0
        )
        inside &= ~(ours.overlapping & inside & (boxes.area(ours.boxes) > boxes.area(ours.boxes)[:, None])).any(1)
        if fit.max() > 0.6 or inside.sum() == 1:
            return self._locate_piece(self.pairing, int(fit.argmax() if fit.max() > 0.6 else inside.argmax()))
        if inside.any():
            return self._locate_group(self.pairing, np.flatnonzero(inside))
        if words := _words_in(box, ours):
            match = locate_text(words, self._present.page)
            if match.box is not None:
                return match
        around = boxes.within(box, ours.boxes)
        if around.max() > 0.5:
            holder = int((around / boxes.area(ours.boxes).clip(1) ** 0.2).argmax())
            match = _judge(self.pairing, holder)
            if match.box is not None:
                part = carry(boxes.common(box, ours.boxes[holder]), ours.boxes[holder], match.box)
                return Match(part, match.score, match.reason)
            if ours.worded[holder]:
                return match
        return self._locate_patch(self.pairing, box)

    def _locate_piece(self, pairing: Pairing, i: int) -> Match:
        """A small sign may be on the present page without being among its elements."""
        match, ours, theirs = _judge(pairing, i), pairing.a, pairing.b
        if match.box is None and not match.ambiguous and len(ours.pieces[i].text or "") < 2:
            patch = self._locate_patch(pairing, ours.pieces[i].box)
            if patch.reason == _SAME_LOOK and not boxes.holds(theirs.boxes, boxes.centre(patch.box)).any():
                return patch
        return match

    def _locate_group(self, pairing: Pairing, members: Array) -> Match:
        """A row or a card is where most of its wording is."""
        matches = [_judge(pairing, int(i)) for i in members]
        texts = [pairing.a.pieces[i].text or "" for i in members]
        weights = np.array([1 + min(sum(map(str.isalpha, text)), 8) for text in texts], float)
        weights[next((i for i, text in enumerate(texts) if is_stable(text)), weights.argmax())] *= 3
        found = [i for i, match in enumerate(matches) if match.box is not None]
        if weights[found].sum() < 0.45 * weights.sum():
            return matches[int(np.where([match.box is None for match in matches], weights, 0).argmax())]
        lead = max(found, key=lambda i: weights[i])
        there = np.array([matches[i].box for i in found])
        room = 1.5 * boxes.size(boxes.around(pairing.a.boxes[members]))[1] * pairing.scale
        near = boxes.gap(there, there[found.index(lead)])[:, 1] <= room
        return Match(boxes.around(there[near]), matches[lead].score, matches[lead].reason)

    def _locate_patch(self, pairing: Pairing, box: Array) -> Match:
        """A place that is no element is carried over by its surroundings, but only to the same screen."""
        if pairing.kinship < _AKIN:
            return Match(None, 0.0, "not here: no element lies in the box, and the screens differ")
        present = self._present.page
        size = boxes.size(box) * pairing.scale
        steps = np.linspace(0, 1, 400)[:, None] * present.extent[:2]
        middle = boxes.centre(box) / self._recorded.page.extent[:2] * present.extent[:2]
        for axis in (1, 0, 1):
            middles = np.where(np.arange(2) == axis, steps, middle)
            places = pairing.agreement(box[None], np.hstack([middles - size / 2, middles + size / 2]))[0]
            middle = np.average(middles, 0, (places / places.max().clip(1e-9)) ** 60 + 1e-12)
        there = boxes.common(np.concatenate([middle - size / 2, middle + size / 2]), [0, 0, *present.extent[:2]])
        blank = is_blank(self._recorded.page.image, box)
        recorded = self._recorded.page
        for margin in (0, 4)[: 2 * (not blank)]:  # one of a row of like signs is known by the row
            patch = boxes.common(boxes.padded(box, (margin * recorded.line_px, 0)), [0, 0, *recorded.extent[:2]])
            if seen := find_patch(recorded.image, patch, present.image, there, pairing.scale):
                ink, found, fit = seen
                part = boxes.common(box, boxes.padded(ink, 1))
                return Match(carry(part, ink, found), round(fit * 0.8, 2), _SAME_LOOK)
        if boxes.size(box).min() < recorded.line_px:
            return Match(
                None, 0.0, "not here: no element lies in the box, which is too small to go by its place", there
            )
        if places.max() < _IN_PLACE:
            return Match(None, 0.0, "not here: no element lies in the box, and its surroundings have moved", there)
        taken = boxes.holds(self._present.boxes, boxes.centre(there)) & (self._present.worded | blank)
        if taken.any() or (not blank and is_blank(present.image, there)):
            return Match(None, 0.0, "not here: something else lies in its place", there)
        return Match(there, round(float(places.max() * pairing.kinship) / 2, 2), "same place on the same screen")


def locate_text(text: str, page: Page) -> Match:
    """For a target that is given by its label alone."""
    pieces = [piece for piece in Side(page).pieces if piece.text]
    ranked = sorted(((likeness(text, p.text or ""), p.whole, i) for i, p in enumerate(pieces)), reverse=True)
    if not ranked:
        return Match(None, 0.0, "not here: the screen shows no text")
    score, best = ranked[0][0], pieces[ranked[0][2]]
    if score < SAME:
        return Match(None, 0.0, f"not here: the nearest is {_named(page, best)}", best.box)
    for other, _, i in ranked[1:]:
        if other > score - _CLEAR_LEAD and pieces[i].index != best.index:
            return Match(None, score, f"ambiguous: {_named(page, best)} is there twice", pieces[i].box)
    return Match(best.box, score, "same text")


def _words_in(box: Array, side: Side) -> str | None:
    """The part of a line of text that the box holds."""
    shares = boxes.within(side.boxes, box) * side.worded * side.whole
    if shares.max() < 0.15:
        return None
    piece = side.pieces[int(shares.argmax())]
    text, (left, top, right, bottom) = piece.text or "", piece.box
    middles = {word: left + (right - left) * sum(word.span()) / 2 / len(text) for word in re.finditer(r"\S+", text)}
    words = " ".join(word[0] for word, x in middles.items() if boxes.holds(box, (x, (top + bottom) / 2)))
    return (
        words if len(words) > 3 and words != text and "\n" not in (side.page.elements[piece.index].text or "") else None
    )


def carry(box: Array, source: Array, target: Array) -> Array:
    """The box that lies in `target` as `box` lies in `source`."""
    shares = (box - np.tile(source[:2], 2)) / np.tile(boxes.size(source).clip(1e-9), 2)
    return np.tile(target[:2], 2) + shares * np.tile(boxes.size(target), 2)


def _judge(pairing: Pairing, i: int) -> Match:
    a, b, totals = pairing.a, pairing.b, pairing.total[i].copy()
    for j in pairing.anchors[pairing.anchors[:, 0] == i, 1]:
        if len(a.pieces[i].text or "") > 2:  # the same words, once on each page: no neighbour outweighs that
            totals[j] = max(totals.max(), pairing.total[:, j].max()) + (2 * _CLEAR_LEAD)
    # What another element of the recorded page matches clearly better is that element.
    claimed = pairing.total[~a.overlapping[i]].max(0, initial=0) > totals + _CLEAR_LEAD
    totals = np.where(claimed, 0, totals)
    j = int(totals.argmax())
    if not totals[j]:
        nearest = b.pieces[_nearest_miss(pairing, i)]
        return Match(None, 0.0, f"not here: the nearest is {_named(b.page, nearest)}", nearest.box)
    best, score = b.pieces[j], round(float(min(pairing.total[i, j] / _BEST_TOTAL, 1)), 2)
    if totals[j] == pairing.total[i, j] and not _convincing(pairing, i, j):
        return Match(None, score, f"not here: the nearest is {_named(b.page, best)}", best.box)
    others = np.where(b.overlapping[j], 0, totals)
    rival = b.pieces[int(others.argmax())]
    if others.max() > totals[j] - _CLEAR_LEAD:
        return Match(None, score, f"ambiguous: {_named(b.page, best)} or {_named(b.page, rival)}", rival.box)
    alike = "text" if a.worded[i] and b.worded[j] else "look"
    cues = {alike: pairing.resemblance[i, j] >= SAME, "kind": a.names[i] == b.names[j]}
    cues |= {"neighbours": pairing.company[i, j] > 0, "place": pairing.place[i, j] > _IN_PLACE}
    reason = "same " + ", ".join(cue for cue, holds in cues.items() if holds)
    label = b.page.elements[best.index].label_box
    box = b.page.extent * label if label and best.whole and (a.names[i] == "text" or not a.whole[i]) else best.box
    return Match(box, score, reason, rival.box if others.max() else None)


def _convincing(pairing: Pairing, i: int, j: int) -> bool:
    a, resemblance, place, company = pairing.a, pairing.resemblance[i, j], pairing.place[i, j], pairing.company[i, j]
    twins = np.flatnonzero(pairing.twins[i] & ~a.overlapping[i] & a.whole & (a.in_front == a.in_front[i]))
    elsewhere = pairing.total[twins][:, ~pairing.b.overlapping[j]].max(1, initial=0) > 1 + _NEAR_PLACE
    last_left = a.worded[i] and len(twins) == 1 and elsewhere.all()  # as a title and a button of one name
    if len(twins) and (company < 0 or (company == 0 and place < _IN_PLACE and not last_left)):
        return False  # one of a kind in each row, and this is another row's
    akin = pairing.kinship >= _AKIN
    if resemblance >= SAME:
        wordy = sum(map(str.isalpha, a.pieces[i].text or "")) > 1
        return bool(
            wordy or company > 0 or place > (_NEAR_PLACE if akin else _IN_PLACE) or (akin and resemblance > 0.9)
        )
    return bool(akin and ((company > 0 and place > _NEAR_PLACE) or (company == 0 and place > _IN_PLACE)))


def _nearest_miss(pairing: Pairing, i: int) -> int:
    text = pairing.a.pieces[i].text
    words = [likeness(text, piece.text) if text and piece.text else 0 for piece in pairing.b.pieces]
    return int((np.maximum(words, pairing.resemblance[i]) + 0.5 * pairing.place[i]).argmax())


def _named(page: Page, piece: Piece) -> str:
    x, y = boxes.centre(piece.box)
    label = f' "{piece.text[:40]}"' if piece.text else ""
    return f"the {page.name(piece.index)}{label} at ({x:.0f}, {y:.0f})"
