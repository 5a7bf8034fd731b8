"""Soft keyboards: where one is, and what its keys type."""

import re
from typing import Any, Final

import numpy as np

from maeit import boxes
from maeit.arrays import Array
from maeit.gui.page import Page

SHIFT, ERASE, ENTER, LAYOUT, UNKNOWN = "<shift>", "<erase>", "<enter>", "<layout>", "\ufffd"
_NAMES: Final = {
    ENTER: r"ok|go|done|next|enter|return|search|send|log ?in|sign ?in|完成|确定|搜索|发送|换行|下一.",
    LAYOUT: r"\W*123|abc|\?12.|[#=+\\<!1/]{3}|sym|符号?",
    ERASE: r"del(ete)?|back(space)?|[⌫←]",
    SHIFT: r"shift|caps|[⇧↑]",
    " ": r"space|空格",
}
_LEAST_KEYS = 7
_MISREAD = "0123456789il|!/"  # what a lone letter is taken for
_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")


def face(text: str | None) -> str | None:
    """The character on a key. A dial pad adds letters to its digits, and some keyboards digits to their letters."""
    found = re.fullmatch(r"(\d) ?[A-Z ]{3,}|\d ?([a-zA-Z])|(\S)", text or "")
    return next(filter(None, found.groups())) if found else None


def keyboard_box(page: Page) -> Array | None:
    """In shares of the display. Many lone characters are a keyboard too, whatever the element network says."""
    if sum(bool(re.fullmatch(r"[12]\d", text)) for text in page.texts) >= _LEAST_KEYS and "q" not in map(
        str.lower, page.texts
    ):
        return None  # a calendar
    found: list[Any] = [element.box for element in page.elements if element.role == "keyboard"]
    found += (
        caps if len(caps := [element.box for element in page.elements if element.role == "key"]) >= _LEAST_KEYS else []
    )
    lone = [e.box for i, e in enumerate(page.elements) if face(page.text(i)) and e.box[1] > 0.08]
    if len(lone) >= _LEAST_KEYS:
        middles = boxes.centre(lone)
        apart = np.linalg.norm((middles[:, None] - middles) * page.extent[:2], axis=2) + np.diag([np.inf] * len(lone))
        pitch = np.median(apart.min(1))
        if len(crowded := np.array(lone)[(apart < 2.2 * pitch).sum(1) >= 2]) >= _LEAST_KEYS:
            found.append(boxes.padded(boxes.around(crowded), 0.5 * pitch / page.extent[:2]))
    return boxes.around(found).clip(0, 1) if found else None


def keys(page: Page) -> dict[int, str]:
    """What each key on the page types, or which of the named keys it is."""
    frame = keyboard_box(page)
    if frame is None:
        return {}
    inside = [i for i in page.leaves if boxes.holds(frame, boxes.centre(page.elements[i].box))]
    faces = {i: character for i in inside if (character := face(page.text(i)))}
    _mend_letters(page, inside, faces)
    usual = np.median(boxes.size(page.boxes_px[inside]), 0) if inside else np.ones(2)
    low_row = [boxes.centre(page.boxes_px[i])[1] for i, character in faces.items() if character.lower() in "xcvbnm"]
    for i in inside:
        name = next((name for name, words in _NAMES.items() if re.fullmatch(words, page.text(i) or "", re.I)), None)
        (x, y), width = boxes.centre(page.boxes_px[i]), boxes.size(page.boxes_px[i])[0]
        across = (x / page.extent[0] - frame[0]) / (frame[2] - frame[0])
        below = (y - np.median(low_row)) / page.line_px if len(low_row) > 2 else None
        if name is None and below is not None and below > -1:  # its place tells what a key with a symbol is
            if below < 1:
                name = SHIFT if across < 0.13 else ERASE if across > 0.87 else None
            else:
                name = " " if width > 2.5 * usual[0] and abs(across - 0.5) < 0.2 else ENTER if across > 0.84 else None
        faces[i] = name or faces.get(i, UNKNOWN)
    return faces


def _mend_letters(page: Page, inside: list[int], faces: dict[int, str]) -> None:
    """Alone, l and I or o and 0 cannot be told apart, nor c from C. The rest of a QWERTY row can tell."""
    letters = [character for character in faces.values() if character.lower() in "abdefghnqrt"]
    if len(letters) < 4:
        return
    case = str.upper if sum(map(str.isupper, letters)) > len(letters) / 2 else str.lower
    x, y = boxes.centre(page.boxes_px).T
    for row in _ROWS:
        known = [i for i, character in faces.items() if character.lower() in row]
        level = np.median(y[known]) if known else np.inf
        known = [i for i in known if abs(y[i] - level) < 0.6 * page.line_px]
        places = [row.index(faces[i].lower()) for i in known]
        if len(set(places)) <= len(row) / 2:
            continue
        line = np.polyfit(x[known], places, 1)
        if np.abs(np.polyval(line, x[known]) - places).max() > 0.4:
            continue  # another layout
        for i in inside:
            place = float(np.polyval(line, x[i]))
            fits = (
                abs(y[i] - level) < 0.6 * page.line_px
                and abs(place - round(place)) < 0.3
                and 0 <= round(place) < len(row)
            )
            if fits and round(place) not in places and faces.get(i, "0").lower() in _MISREAD:
                faces[i] = row[round(place)]
    faces.update({i: case(character) for i, character in faces.items()})


def spell(pressed: list[str]) -> str:
    text = ""
    for key in pressed:
        text = text[:-1] if key == ERASE else text + key * (len(key) == 1)
    return text
