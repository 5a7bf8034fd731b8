"""Which way up a panel is. A rig's camera may be mounted any way, and upside down 6 is 9 and up is down."""

from dataclasses import replace

import numpy as np

from maeit import boxes
from maeit.arrays import Array, Image
from maeit.geometry import bounds, homography, project, rectangle, size_of
from maeit.panel.button import Button
from maeit.panel.labels import chance_of_a_label, glance

_VOTERS = 24
_LEAD, _LEAD_SHARE = 1.0, 0.15  # another way must read so many more labels, and this share more


def quarter_turns(photo: Image, found: Array) -> int:
    """For `numpy.rot90`. `found` has the best boxes first."""
    keys = [boxes.crop(photo, box) for box in found[:_VOTERS]]
    read = [sum(_legibility(np.ascontiguousarray(np.rot90(key, turns))) for key in keys) for turns in range(4)]
    read[0] += _LEAD + _LEAD_SHARE * read[0]
    return int(np.argmax(read))


def _legibility(key: Image) -> float:
    return chance_of_a_label(glance(key, np.array([0, 0, *size_of(key)]), 0)) ** 2


def turned_back(buttons: list[Button], upright: Image, photo: Image, turns: int) -> list[Button]:
    """From the pixels of the upright picture to the photo's."""
    back = homography(rectangle(0, 0, *size_of(upright)), np.roll(rectangle(0, 0, *size_of(photo)), -turns, 0))
    return [
        replace(
            button,
            box=bounds(project(back, rectangle(*button.box))),
            press_xy=None if button.press_xy is None else project(back, button.press_xy),
        )
        for button in buttons
    ]
