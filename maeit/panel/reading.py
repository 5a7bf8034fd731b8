"""From a photo to its buttons and their labels."""

from dataclasses import replace

import numpy as np

from maeit import boxes
from maeit.arrays import Array, Image
from maeit.geometry import size_of
from maeit.panel.alphabet import FIXTURES, SYMBOLS, UNKNOWN, WORDS
from maeit.panel.beside import press_point, with_captions, with_plates
from maeit.panel.button import Button
from maeit.panel.detection import find_boxes
from maeit.panel.labels import Odds, chance_of_a_label, is_spelled, label_odds, lines_in
from maeit.panel.order import in_context
from maeit.panel.upright import quarter_turns, turned_back
from maeit.text.lines import in_a_row

# Chosen on held-out panels, in units of the detector's score.
_FOUND, _FOR_A_LABEL, _FOR_AN_ODD_SIZE, _FOR_THE_OUTER = 0.73, 0.3, 0.25, 0.25
_INSIDE = 0.6  # the share of a find that lies in another
_SAME_SIZE = 0.3  # as a log ratio of sides
_WORTH_SAYING = 0.15  # a label that is less likely is left out
_CAPTIONED_PX, _MOST_PIXELS = 64, 1_600_000  # captions are sought with the buttons this large, within this budget


def read_panel(photo: Image) -> list[Button]:
    """Row by row, each from left to right as the panel reads."""
    found, scores = find_boxes(photo)
    if turns := quarter_turns(photo, found):
        upright = np.ascontiguousarray(np.rot90(photo, turns))
        return turned_back(_read(upright, *find_boxes(upright)), upright, photo, turns)
    return _read(photo, found, scores)


def _read(photo: Image, found: Array, scores: Array) -> list[Button]:
    if not len(found):
        return []
    odds = [label_odds(photo, box) for box in found]
    kept = _in_rows(found, _real(found, scores, odds))
    beliefs = in_context(found[kept], [odds[i] for i in kept])
    buttons = with_plates(
        [_button(photo, found[i], scores[i], odds[i], belief) for i, belief in zip(kept, beliefs, strict=True)]
    )
    blanks = [button.box for button in buttons if button.role == "blank" and button.press_xy is not None]
    if not blanks:
        return buttons
    side = float(np.median(boxes.size(blanks).min(1)))
    region = boxes.common(boxes.padded(boxes.around(blanks), (4 * side, 2 * side)), [0, 0, *size_of(photo)])
    scale = min(_CAPTIONED_PX / side, float(np.sqrt(_MOST_PIXELS / boxes.area(region))))
    return with_captions(buttons, lines_in(photo, region, scale))


def _real(found: Array, scores: Array, odds: list[Odds]) -> Array:
    """Which finds are buttons."""
    named = np.array([chance_of_a_label(one) for one in odds])
    evidence, size = scores + _FOR_A_LABEL * named, np.log(boxes.area(found)) / 2
    # Seen from close, a letter on a key looks like a button. So does a whole panel, seen from far.
    kept = evidence > _FOUND
    for outer in np.argsort(-size):
        inner = kept & (boxes.within(found, found[outer]) > _INSIDE) & (size < size[outer])
        if kept[outer] and inner.any():
            kept[inner if evidence[outer] + _FOR_THE_OUTER * named[outer] > evidence[inner].max() else outer] = False
    # Holes, screws and lettering score well too, but have no label and not the size of the surest buttons.
    surest = size[kept & (evidence >= min(1, evidence[kept].max(initial=0)))]
    oddness = 1 - np.exp(-(((size[:, None] - surest) / _SAME_SIZE) ** 2)).max(1, initial=0)
    return np.flatnonzero(kept & (evidence - _FOR_AN_ODD_SIZE * oddness * (1 - named**2) > _FOUND))


def _button(photo: Image, box: Array, score: float, odds: Odds, belief: Odds) -> Button:
    """The rest of the panel may choose the label, but only the button's own face can make it sure."""
    label = max([*(label for label in belief if label != UNKNOWN), ""], key=lambda label: belief.get(label, 0))
    if label in FIXTURES:
        return Button(box, role=label, odds=odds)
    nameless = Button(box, press_xy=boxes.centre(box), odds=odds)
    if label == WORDS or belief.get(label, 0) < _WORTH_SAYING:
        return nameless
    if not label:
        return replace(nameless, role="blank")
    confidence = odds.get(label, 0)
    if is_spelled(label) or label in SYMBOLS:  # a digit or an arrow reads just as well where it is only print
        confidence = min(confidence, float(score))
    return Button(box, label, confidence, "button", press_point(photo, box), odds)


def _in_rows(found: Array, chosen: Array) -> list[int]:
    rows: list[list[int]] = []
    for i in sorted(chosen, key=lambda i: boxes.centre(found[i])[1]):
        if rows and in_a_row(found[rows[-1][0]], found[i]):
            rows[-1].append(i)
        else:
            rows.append([i])
    return [i for row in rows for i in sorted(row, key=lambda i: found[i, 0])]
