"""Labels that are not on their buttons: plates beside blank buttons, and captions printed on the fascia."""

from dataclasses import replace

import numpy as np

from maeit import boxes
from maeit.arrays import Array, Image
from maeit.geometry import bounds
from maeit.panel.button import Button
from maeit.panel.labels import glance
from maeit.text.lines import Line

_SIDES = np.array([(1, 0), (-1, 0), (0, 1), (0, -1)])
_PLATE_GAP, _CAPTION_GAP = 0.7, 1.0  # at most, in sizes of the button
_IN_LINE = 0.35  # how far the middles may lie apart the other way, in the same unit
_LEAST_AREA = 0.3  # of the plate's: anything smaller is a lamp
_PLATES, _PLATE_SHARE = 3, 0.5  # so many labels, and more than this share, have a blank on the same side
_LONG, _BLANKER = 1.4, 0.35  # width over height; how much likelier one end is to be blank than the other
_CLEARLY_NEARER = 0.65  # the gap to its own button, over that to any other


def press_point(photo: Image, box: Array) -> Array:
    """A plate and its button may be found as one long thing. Its blank end is right for that, and for a long key."""
    width, height = boxes.size(box)
    if width < _LONG * height:
        return boxes.centre(box)
    half = min(width / 2, height)
    ends = np.array([[box[0], box[1], box[0] + half, box[3]], [box[2] - half, box[1], box[2], box[3]]])
    blank = np.array([sum(odds.get(label, 0) for label in ("", "lamp")) for odds in (glance(photo, e) for e in ends)])
    return boxes.centre(ends[blank.argmax()] if np.ptp(blank) > _BLANKER else box)


def with_plates(buttons: list[Button]) -> list[Button]:
    """One blank among labelled buttons is a spare. A blank at the same side of most labels is what to press."""
    named = [button for button in buttons if button.text]
    sides = [_partners(named, buttons, side) for side in _SIDES]
    most = max(map(len, sides))
    if most <= _PLATE_SHARE * len(named):
        return buttons
    # In rows of several pairs a plate has a blank at both sides. Its own is the nearer, or the one that all have.
    likely = sorted((side for side in sides if len(side) > _PLATE_SHARE * most), key=_usual_gap)
    partners = likely[0]
    if len(likely) > 1 and _usual_gap(partners) >= _CLEARLY_NEARER * _usual_gap(likely[1]):
        fullest = [side for side in likely if len(side) == most]
        partners = fullest[0] if len(fullest) == 1 else {}
    if len(partners) < _PLATES:
        partners = {}
    return [
        replace(one, role="plate", press_xy=boxes.centre(partners[one].box))
        if one in partners and partners[one].role != "button"  # one that cannot be read may have a label of its own
        else replace(one, press_xy=None)
        for one in buttons
    ]


def _partners(named: list[Button], buttons: list[Button], side: Array) -> dict[Button, Button]:
    """Each label's next neighbour at this side, where that is a blank button."""
    found, along = {}, int(side[1] != 0)
    for plate in named:
        beside = [other for other in buttons if _is_beside(plate.box, other.box, side, along)]
        nearest = min(beside, key=lambda other: _gap(plate.box, other.box), default=None)
        if nearest and not nearest.text and nearest.role in ("blank", "lamp", "button"):
            found[plate] = nearest
    return found


def _is_beside(plate: Array, other: Array, side: Array, along: int) -> bool:
    offset, size = boxes.centre(other) - boxes.centre(plate), np.maximum(boxes.size(plate), boxes.size(other))
    return bool(
        offset @ side > 0
        and abs(offset[1 - along]) < _IN_LINE * size[1 - along]
        and _gap(plate, other) < _PLATE_GAP * boxes.size(other)[along]
        and boxes.area(other) > _LEAST_AREA * boxes.area(plate)
    )


def _gap(a: Array, b: Array) -> Array:
    return np.linalg.norm(boxes.gap(a, b), axis=-1)


def _usual_gap(partners: dict[Button, Button]) -> float:
    return float(np.median([_gap(plate.box, blank.box) for plate, blank in partners.items()])) + 1


def with_captions(buttons: list[Button], lines: list[Line]) -> list[Button]:
    """A blank button takes the text that is clearly nearer to it than to any other."""
    placed = np.array([button.box for button in buttons])
    captions: dict[Button, list[Line]] = {}
    for line in lines:
        box = bounds(line.quad)
        gaps = _gap(placed, np.tile(boxes.centre(box), 2))
        nearest = buttons[int(gaps.argmin())]
        alone = (gaps * _CLEARLY_NEARER <= gaps.min()).sum() == 1
        near = gaps.min() > 0 and _gap(nearest.box, box) < _CAPTION_GAP * boxes.size(nearest.box).min()
        in_line = (np.abs(boxes.centre(box) - boxes.centre(nearest.box)) < _IN_LINE * boxes.size(nearest.box)).any()
        if alone and near and in_line and nearest.role == "blank":
            captions.setdefault(nearest, []).append(line)
    return [_captioned(button, captions[button]) if button in captions else button for button in buttons]


def _captioned(button: Button, lines: list[Line]) -> Button:
    text, sure = " ".join(line.text for line in lines), min(line.certainty(0, len(line.text)) for line in lines)
    return Button(button.box, text, sure, "button", boxes.centre(button.box), {text: sure})
