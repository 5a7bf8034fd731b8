"""Types a text, by the driver's own means or key by key on the display."""

import numpy as np

from maeit import boxes
from maeit.gui.keyboard import LAYOUT, SHIFT, keys
from maeit.gui.page import Page
from maeit.replay.driver import Stroke, Touch
from maeit.replay.eyes import Eyes
from maeit.replay.results import Mismatch
from maeit.replay.strokes import TAP_S

_MOST_SWITCHES = 4  # of case or layout, for one character


def type_text(text: str, eyes: Eyes, within_s: float) -> None:
    """A pad of digits is tapped even where the driver can type: an app's own pad takes no key events.

    No error says which character, or how many, since the text may be a secret.
    """
    faces = set(keys(eyes.still()).values())
    on_pad = text.isdigit() and faces >= set(text) and sum(map(str.isalpha, faces)) < 5
    if eyes.driver.can_type and not on_pad:
        eyes.driver.type_text(text)
        return
    page = eyes.until(with_keyboard, within_s)
    for character in text:
        for switches in range(_MOST_SWITCHES + 1):
            known = keys(page)
            places = {face: i for i, face in known.items() if list(known.values()).count(face) == 1}
            other_case = character.swapcase() in places
            key = character if character in places else SHIFT if other_case else LAYOUT
            if key == LAYOUT and switches == 1 and not character.isalpha() and SHIFT in places:
                key = SHIFT  # on the symbols' layout it leads to more symbols
            if other_case and key == SHIFT and switches and character.islower():
                key = character.swapcase()  # this keyboard shows capitals whatever it types
            if key not in places or (switches == _MOST_SWITCHES and key != character):
                raise Mismatch("the keyboard has no key, that can be read, for a character of the text")
            x, y = boxes.centre(page.elements[places[key]].label_box or page.elements[places[key]].box)
            eyes.driver.touch(Touch("tap", (Stroke(0, np.array([[0, x, y], [TAP_S, x, y]])),)))
            if not on_pad:  # a keyboard changes case and layout by itself
                page = eyes.still()
            if len(key) == 1:
                break


def with_keyboard(page: Page) -> Page:
    if not keys(page):
        raise Mismatch("no keyboard is shown")
    return page
