"""Whether the best pairing of one element is to be trusted."""

from dataclasses import dataclass

import numpy as np

from maeit import boxes
from maeit.arrays import Array
from maeit.gui.page import Page
from maeit.gui.pairing import SAME, Pairing
from maeit.gui.pieces import Piece
from maeit.gui.wording import likeness

CLEAR_LEAD = 0.1  # over the runner-up
IN_PLACE, _NEAR_PLACE = 0.55, 0.15
AKIN = 0.5  # pages that share this much are the same screen, perhaps scrolled or redesigned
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


def judge(pairing: Pairing, i: int) -> Match:
    a, b, totals = pairing.a, pairing.b, pairing.total[i].copy()
    for j in pairing.anchors[pairing.anchors[:, 0] == i, 1]:
        if len(a.pieces[i].text or "") > 2:  # the same words, once on each page: no neighbour outweighs that
            totals[j] = max(totals.max(), pairing.total[:, j].max()) + (2 * CLEAR_LEAD)
    # What another element of the recorded page matches clearly better is that element.
    claimed = pairing.total[~a.overlapping[i]].max(0, initial=0) > totals + CLEAR_LEAD
    totals = np.where(claimed, 0, totals)
    j = int(totals.argmax())
    if not totals[j]:
        nearest = b.pieces[_nearest_miss(pairing, i)]
        return Match(None, 0.0, f"not here: the nearest is {named(b.page, nearest)}", nearest.box)
    best, score = b.pieces[j], round(float(min(pairing.total[i, j] / _BEST_TOTAL, 1)), 2)
    if totals[j] == pairing.total[i, j] and not _convincing(pairing, i, j):
        return Match(None, score, f"not here: the nearest is {named(b.page, best)}", best.box)
    others = np.where(b.overlapping[j] | (boxes.within(b.boxes, best.box) > np.where(b.worded, 0.8, 0.2)), 0, totals)
    rival = b.pieces[int(others.argmax())]
    if others.max() > totals[j] - CLEAR_LEAD:
        return Match(None, score, f"ambiguous: {named(b.page, best)} or {named(b.page, rival)}", rival.box)
    alike = "text" if a.worded[i] and b.worded[j] else "look"
    cues = {alike: pairing.resemblance[i, j] >= SAME, "kind": a.names[i] == b.names[j]}
    cues |= {"neighbours": pairing.company[i, j] > 0, "place": pairing.place[i, j] > IN_PLACE}
    reason = "same " + ", ".join(cue for cue, holds in cues.items() if holds)
    label = b.page.elements[best.index].label_box
    box = b.page.extent * label if label and best.whole and (a.names[i] == "text" or not a.whole[i]) else best.box
    return Match(box, score, reason, rival.box if others.max() else None)


def _convincing(pairing: Pairing, i: int, j: int) -> bool:
    a, resemblance, place, company = pairing.a, pairing.resemblance[i, j], pairing.place[i, j], pairing.company[i, j]
    twins = np.flatnonzero(pairing.twins[i] & ~a.overlapping[i] & a.whole & (a.in_front == a.in_front[i]))
    elsewhere = pairing.total[twins][:, ~pairing.b.overlapping[j]].max(1, initial=0) > 1 + _NEAR_PLACE
    both_there = np.count_nonzero((pairing.resemblance[i] > 0.95) & pairing.b.whole) == 2 and place > _NEAR_PLACE
    last_left = (
        a.worded[i] and len(twins) == 1 and (elsewhere.all() or both_there)
    )  # as a title and a button of one name
    if len(twins) and (company < 0 or (company == 0 and place < IN_PLACE and not last_left)):
        return False  # one of a kind in each row, and this is another row's
    akin = pairing.kinship >= AKIN
    if resemblance >= SAME:
        wordy = sum(map(str.isalpha, a.pieces[i].text or "")) > 1
        return bool(wordy or company > 0 or place > (_NEAR_PLACE if akin else IN_PLACE) or (akin and resemblance > 0.9))
    if (
        not a.worded[i]
        and company <= 0
        and any(a.page.name(k) in ("list", "grid") for k in a.page.ancestors(a.pieces[i].index))
    ):
        return False  # a list may have scrolled, or be sorted otherwise
    return bool(akin and ((company > 0 and place > _NEAR_PLACE) or (company == 0 and place > IN_PLACE)))


def _nearest_miss(pairing: Pairing, i: int) -> int:
    text = pairing.a.pieces[i].text
    words = [likeness(text, piece.text) if text and piece.text else 0 for piece in pairing.b.pieces]
    return int((np.maximum(words, pairing.resemblance[i]) + 0.5 * pairing.place[i]).argmax())


def named(page: Page, piece: Piece) -> str:
    x, y = boxes.centre(piece.box)
    label = f' "{piece.text[:40]}"' if piece.text else ""
    return f"the {page.name(piece.index)}{label} at ({x:.0f}, {y:.0f})"
