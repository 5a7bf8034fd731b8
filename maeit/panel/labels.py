"""Reads what one button says."""

import re
from collections import defaultdict

import numpy as np

from maeit import boxes, engine
from maeit.arrays import Array, Image
from maeit.geometry import sides
from maeit.panel.alphabet import CHARACTERS, FIXTURES, LONGEST_SPELLED, TOKENS, UNKNOWN, WORDS, face
from maeit.panel.button import SURE
from maeit.text.detection import find_lines
from maeit.text.lines import Line, in_reading_order
from maeit.text.recognition import cut_line, read_line

Odds = dict[str, float]
"""The probability of each label. It is a text, a symbol's or a fixture's name, `WORDS`, `UNKNOWN`, or empty."""

_MARGINS = (0.06, -0.04, 0.16, -0.14)  # a button is read this many times, framed tighter and looser
_LINE_MARGINS, _LINE_VOTE = (-0.1, -0.22), 0.4  # an unsure one goes to the text reader too, whose votes weigh this
_BEAMS, _WORTH_TRYING = 36, 0.003
_MAY_BE_SPELLED = 0.2  # below this probability the text reader is not asked: it takes any ring for an O
_MAY_BE_WORDS = 0.1
_AGREED_VOTE, _AGREED_FROM = 3.0, 0.4  # two readers seldom make the same mistake, unless one was only guessing
_MARKS = {"+": "plus", "-": "-", "\u2014": "-", "\u4e00": "-", "#": "hash", "*": "star"}
_LEGIBLE, _CERTAIN = 0.5, 0.9  # the text reader's certainty of each character: to be quoted, and to overrule
_KEY_PX = 96  # the height at which lines are looked for on a key
_LEAST_LINE_PX = 6
_RIM = 0.18  # of the shorter side of a key's box


def glance(photo: Image, box: Array, margin: float = _MARGINS[0]) -> Odds:
    """One pass of the label network."""
    return decoded(np.exp(engine.run("button-labels", face(photo, box, margin))))


def label_odds(photo: Image, box: Array) -> Odds:
    """From the label network and the text reader together."""
    odds: Odds = defaultdict(float)
    for margin in _MARGINS:
        for label, chance in glance(photo, box, margin).items():
            odds[label] += chance / len(_MARGINS)
    spelled, best = sum(p for label, p in odds.items() if is_spelled(label)), max(odds, key=odds.__getitem__)
    written = spelled > _MAY_BE_SPELLED or odds.get(WORDS, 0) > _MAY_BE_WORDS
    text, certainty = words_on(photo, box) if written else ("", 0)
    if _beyond_spelling(text, best, odds.get(WORDS, 0)) and certainty > (_LEGIBLE if best == WORDS else _CERTAIN):
        return {text: certainty}
    votes = [(text, certainty)]
    if odds[best] < SURE and (spelled > _MAY_BE_SPELLED or best in _MARKS.values()):
        readings = (read_line(face(photo, box, margin)) for margin in _LINE_MARGINS)
        votes += [(reading.text, float(reading.certainties.min(initial=1))) for reading in readings]
    for said, sure in votes:
        label = _MARKS.get(said, said.upper() if len(said) > 1 else said)
        if is_spelled(label) or label == best != "":
            agreed = label == best and sure > _CERTAIN and odds[best] > _AGREED_FROM
            odds[label] += (_AGREED_VOTE if agreed else _LINE_VOTE) * sure**2
    total = max(sum(odds.values()), 1)
    return {label: chance / total for label, chance in odds.items()}


def _beyond_spelling(text: str, best: str, words: float) -> bool:
    """Whether the key has a text that the label network cannot spell. It would take 2.5 for 25."""
    if words > _MAY_BE_WORDS and sum(map(str.isalpha, text)) > 1:
        return True
    marks = len(text) > LONGEST_SPELLED or re.search(r"\w[.,:/]\w|\w[+%°]|\+\d", text)
    return bool(marks) and (best == WORDS or (is_spelled(best) and " " not in text))


def decoded(columns: Array) -> Odds:
    """Sums over the ways in which a label can lie on the columns."""
    beams: dict[tuple[tuple[str, ...], str], float] = {((), ""): 1.0}  # by the tokens so far and the last column's
    for column in columns:
        grown: dict[tuple[tuple[str, ...], str], float] = defaultdict(float)
        for index in np.flatnonzero(column > _WORTH_TRYING):
            token = TOKENS[index]
            for (said, last), chance in beams.items():
                grown[said if token in ("", last) else (*said, token), token] += chance * float(column[index])
        beams = dict(sorted(grown.items(), key=lambda beam: -beam[1])[:_BEAMS])
    odds: Odds = defaultdict(float)
    for (said, _), chance in beams.items():
        odds[_label(said)] += chance
    return dict(odds)


def _label(tokens: tuple[str, ...]) -> str:
    if len(tokens) > 1 and tokens[0] == "star":  # it marks the way out: the floor is what follows
        tokens = tokens[1:]
    return "".join(tokens) if len(tokens) == 1 or set(tokens) <= set(CHARACTERS) else UNKNOWN


def lines_in(photo: Image, box: Array, scale: float) -> list[Line]:
    """What the text reader finds there, in pixels of the photo."""
    corner = np.round(box[:2]).clip(0)
    quads = [quad + corner for quad in find_lines(boxes.crop(photo, box), scale)]
    legible = [quad for quad in quads if sides(quad)[1] >= _LEAST_LINE_PX]
    lines = [Line.of(read_line(cut_line(photo, quad)), quad) for quad in legible]
    return in_reading_order([line for line in lines if any(map(str.isalnum, line.text))])


def words_on(photo: Image, box: Array) -> tuple[str, float]:
    """The key's text, and how sure its least sure character is."""
    around = boxes.padded(box, boxes.size(box).min() * 0.1)
    lines = lines_in(photo, around, _KEY_PX / boxes.size(around).min())
    lines = [line for line in lines if boxes.holds(box, line.quad.mean(0))]
    lines = [_with_sign(photo, line, box) for line in lines]
    return " ".join(line.text.lstrip("★☆") for line in lines), min(
        (line.certainty(0, len(line.text)) for line in lines), default=0
    )


def _with_sign(photo: Image, line: Line, key: Array) -> Line:
    """The line finder often leaves out the thin minus of a key such as "Vol -"."""
    if not line.text[-1].isalpha() or len(line.text) < LONGEST_SPELLED:
        return line
    quad = line.quad.copy()
    room = key[2] - _RIM * boxes.size(key).min() - quad[:, 0].max()
    quad[1:3, 0] += np.clip(room, 0, sides(quad)[1])
    longer = Line.of(read_line(cut_line(photo, quad)), quad)
    return longer if re.fullmatch(rf"{re.escape(line.text)} ?[-+]", longer.text) else line


def chance_of_a_label(odds: Odds) -> float:
    """Of the likeliest that says something."""
    return max((p for label, p in odds.items() if label not in ("", UNKNOWN, *FIXTURES)), default=0)


def is_spelled(label: str) -> bool:
    """Whether it is a few characters such as a floor's, rather than a name."""
    return re.fullmatch(rf"(?!-$)[-A-Z0-9]{{1,{LONGEST_SPELLED}}}", label) is not None
