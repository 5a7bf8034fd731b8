"""What the label network can say, and the picture that it is shown."""

import string

import cv2
from numpy.typing import ArrayLike

from maeit import boxes
from maeit.arrays import Image
from maeit.geometry import homography, rectangle, warp

CHARACTERS = (*string.digits, *string.ascii_uppercase, "-")
SYMBOLS = (
    *("open", "close", "alarm", "phone", "stop", "up", "down", "left", "right", "fan", "light", "star", "hash"),
    *(
        "wheelchair",
        "power",
        "play",
        "play pause",
        "pause",
        "next",
        "previous",
        "eject",
        "plus",
        "home",
        "back",
        "menu",
    ),
    *("settings", "check", "hazard", "lock", "unlock", "volume", "mute", "microphone", "snowflake", "timer"),
    *("defrost", "rear defrost", "repeat", "seat heater", "temperature", "music", "bluetooth", "wifi", "info"),
)
FIXTURES = ("keyhole", "display", "speaker", "lamp", "switch")  # found on a panel, but not to be pressed
WORDS, UNKNOWN = "words", "unknown"  # more than it can spell; a mark that it cannot name or make out
TOKENS = ("", *CHARACTERS, *SYMBOLS, *FIXTURES, WORDS, UNKNOWN)
LONGEST_SPELLED = 3  # characters: floors and keys such as OK are spelled, longer labels go to the text reader

FACE_PX = 48
FACE_MARGIN = 0.06  # of the box's sides, since a found box may cut a character


def face(image: Image, box: ArrayLike, margin: float = FACE_MARGIN, side_px: int = FACE_PX) -> Image:
    """The button as a square, whatever its shape: that also undoes most of a slanted view."""
    outline = rectangle(*(boxes.padded(box, boxes.size(box) * margin) - 0.5))
    fine = int(boxes.size(box).max() * (1 + 2 * margin) / side_px + 0.7) or 1  # so that no thin stroke is skipped
    side = side_px * fine
    to_face = homography(outline, rectangle(-0.5, -0.5, side - 0.5, side - 0.5))
    large = warp(image, to_face, (side, side), cv2.BORDER_REPLICATE)
    return cv2.resize(large, (side_px, side_px), interpolation=cv2.INTER_AREA)
