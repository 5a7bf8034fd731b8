"""Finds an element of one page on another, or says why not. Replay and `maeit locate` both use this."""

import re
from functools import cached_property

import numpy as np

from maeit import boxes
from maeit.arrays import Array
from maeit.gui.look import find_patch, find_picture, is_blank
from maeit.gui.page import Page
from maeit.gui.pairing import SAME, Pairing
from maeit.gui.pieces import Side
from maeit.gui.verdict import AKIN, CLEAR_LEAD, IN_PLACE, Match, judge, named
from maeit.gui.wording import is_stable, likeness

_SAME_LOOK = "same look"
_LEAST_PART = 0.25  # of a text: a box that holds more of it means those words
_SPOT_LINES = 0.6  # a touch on nothing is sought as a patch of this radius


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

    def locate_spot(self, point: Array) -> Match:
        """For a touch on no element: an empty cell, or somewhere on a map."""
        recorded, present = self.pages
        spot = boxes.padded(np.tile(point, 2), _SPOT_LINES * recorded.line_px)
        match = self._locate_patch(self.pairing, spot) if self.pairing else Match(None, 0.0, "not here")
        there = carry(spot, np.append([0, 0], recorded.extent[:2]), np.append([0, 0], present.extent[:2]))
        if match.box is None and _in_the_open(recorded, spot) and _in_the_open(present, there):
            return Match(there, 0.3, "same place, with no control near it")
        return match

    def carried(self, point: Array) -> Array | None:
        """Where the sure matches nearest to a point put it, on the display or beyond; None if they do not agree."""
        pairing = self.pairing
        if pairing is None or len(pairing.anchors) < 2:
            return None
        ours, theirs = (
            boxes.centre(side.boxes[n]) for side, n in zip((pairing.a, pairing.b), pairing.anchors.T, strict=True)
        )
        nearest = np.argsort(np.linalg.norm(ours - point, axis=1))[:5]
        places = theirs[nearest] + (point - ours[nearest]) * pairing.scale
        there = np.median(places, 0)
        return there if np.median(np.linalg.norm(places - there, axis=1)) < 1.5 * pairing.b.page.line_px else None

    def _locate(self, box: Array) -> Match:
        if self.pairing is None:
            return Match(None, 0.0, "not here: a screen shows no elements")
        ours = self._recorded
        held, fit = boxes.within(ours.boxes, box), boxes.iou(ours.boxes, box)
        inside = boxes.holds(box, boxes.centre(ours.boxes)) & (held > 0.4)
        inside &= held > np.where(ours.worded, 0.85 * held[inside].max(initial=0), 0)
        inside &= ~(ours.overlapping & inside & (boxes.area(ours.boxes) > boxes.area(ours.boxes)[:, None])).any(1)
        if fit.max() > 0.6 or inside.sum() == 1:
            return self._locate_piece(self.pairing, int(fit.argmax() if fit.max() > 0.6 else inside.argmax()))
        if inside.any():
            return self._locate_group(self.pairing, np.flatnonzero(inside))
        if words := _words_in(box, ours):
            match = locate_text(words, self._present.page)
            if match.box is not None:
                return match
        around = np.maximum(boxes.within(box, ours.boxes), _shares_of_lines(box, ours) / _LEAST_PART / 2)
        if around.max() > 0.5:
            holder = int((around / boxes.area(ours.boxes).clip(1) ** 0.2).argmax())
            match = judge(self.pairing, holder)
            if match.box is not None:
                part = carry(boxes.common(box, ours.boxes[holder]), ours.boxes[holder], match.box)
                return Match(part, match.score, match.reason)
            if ours.worded[holder]:
                return match
        return self._locate_patch(self.pairing, box)

    def _locate_piece(self, pairing: Pairing, i: int) -> Match:
        """A small sign may be on the present page without being among its elements."""
        match, ours, theirs = judge(pairing, i), pairing.a, pairing.b
        if match.box is None and ours.names[i] == "image":
            scales = pairing.scale, theirs.page.extent[0] / ours.page.extent[0]
            if found := find_picture(ours.page.image, ours.boxes[i], theirs.page.image, scales):
                return Match(found[0], round(found[1] * 0.8, 2), _SAME_LOOK)
        elif match.box is None and not match.ambiguous and len(ours.pieces[i].text or "") < 2:
            patch = self._locate_patch(pairing, ours.pieces[i].box)
            if (
                patch.box is not None
                and patch.reason == _SAME_LOOK
                and not boxes.holds(theirs.boxes, boxes.centre(patch.box)).any()
            ):
                return patch
        return match

    def _locate_group(self, pairing: Pairing, members: Array) -> Match:
        """A row or a card is where most of its wording is."""
        matches = [self._locate_piece(pairing, int(i)) for i in members]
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
        if pairing.kinship < AKIN:
            return Match(None, 0.0, "not here: no element lies in the box, and the screens differ")
        present = self._present.page
        size = boxes.size(box) * pairing.scale
        steps = np.linspace(0, 1, 400)[:, None] * present.extent[:2]
        middle = boxes.centre(box) / self._recorded.page.extent[:2] * present.extent[:2]
        for axis in (1, 0, 1):
            middles = np.where(np.arange(2) == axis, steps, middle)
            places = pairing.agreement(box[None], np.hstack([middles - size / 2, middles + size / 2]))[0]
            peak = np.abs(np.arange(len(places)) - places.argmax()) < 20
            middle = np.average(middles, 0, peak * (places / places.max().clip(1e-9)) ** 60 + 1e-12)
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
        if places.max() < IN_PLACE:
            return Match(None, 0.0, "not here: no element lies in the box, and its surroundings have moved", there)
        theirs = self._present
        faces = [i for i, p in enumerate(theirs.pieces) if not (p.whole and present.elements[p.index].kind == "button")]
        taken = (
            boxes.holds(theirs.boxes, boxes.centre(there))
            & (theirs.worded | (blank & np.isin(theirs.names, ("button", "input"))))
        )[faces]
        differs = not blank if is_blank(present.image, there) else taken.any()
        if differs:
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
        return Match(None, 0.0, f"not here: the nearest is {named(page, best)}", best.box)
    for other, _, i in ranked[1:]:
        if other > score - CLEAR_LEAD and pieces[i].index != best.index:
            return Match(None, score, f"ambiguous: {named(page, best)} is there twice", pieces[i].box)
    return Match(best.box, score, "same text")


def _in_the_open(page: Page, box: Array) -> bool:
    controls = [i for i, e in enumerate(page.elements) if e.kind in ("button", "input", "toggle") or e.role == "row"]
    return bool((boxes.gap(page.boxes_px[controls], box).max(1) > page.line_px).all())


def _shares_of_lines(box: Array, side: Side) -> Array:
    return boxes.within(side.boxes, box) * side.worded * side.whole


def _words_in(box: Array, side: Side) -> str | None:
    """The part of a line of text that the box holds."""
    shares = _shares_of_lines(box, side)
    if shares.max() < _LEAST_PART:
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
