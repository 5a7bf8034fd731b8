"""Real and rendered panels, and the disturbed crops of them that the button networks learn from."""

import json
import re
from pathlib import Path

import cv2
import numpy as np

from maeit import boxes
from maeit.arrays import Array, Image
from maeit.geometry import project, similarity, size_of
from maeit.panel.alphabet import FACE_MARGIN, FACE_PX, LONGEST_SPELLED, TOKENS, UNKNOWN, WORDS, face
from maeit.photo import read_photo
from maeit.studio.chance import Dice
from maeit.studio.keypads import Keypad

CROP_PX = 192
HELD_OUT_EVERY = 12  # these panels choose the thresholds
_BUTTON_PX = (13, 110)  # the sizes that the detector is taught
_SPARE_MARGIN, _SPARE_PX = 0.3, 72  # a face is kept with room to shift and turn it
_RENAMED = {"call": "phone", "CH": "wheelchair", "s": "star", "led": "display", "indicator": "lamp"}
_RENAMED |= {"bt_keyhole": "keyhole", "bt_switch": "switch", "text": WORDS}


def tokens_of(label: str) -> tuple[str, ...]:
    """From the names in the lift data set, where `s1` is a star and a 1, and `text_stop` is the word."""
    label = _RENAMED.get(label, label)
    if label == "empty":
        return ()
    if label in TOKENS:
        return (label,)
    if label.startswith("text_"):
        return tuple(label[5:].upper()) if len(label) - 5 <= LONGEST_SPELLED else (WORDS,)
    spelled = re.fullmatch(r"(s?)([A-Z0-9-]+)", label)
    return (*["star"] * len(spelled[1]), *spelled[2]) if spelled else (UNKNOWN,)


def real_panels(folder: Path, held_out: bool = False) -> list[Keypad]:
    rows = [json.loads(line) for line in (folder / "labels.jsonl").read_text("utf-8-sig").splitlines() if line]
    return [
        Keypad(
            read_photo(folder / row["file"]),
            np.array([button["box"] for button in row["buttons"]], float),
            [tokens_of(button["label"]) for button in row["buttons"]],
        )
        for number, row in enumerate(rows, 1)
        if row["buttons"] and (number % HELD_OUT_EVERY == 0) == held_out
    ]


def _recoloured(image: Image, dice: Dice, negative: float) -> Image:
    grey = dice.uniform(-0.4, 0.8) * dice.chance(0.5)
    mix = (np.eye(3) * (1 - grey) + grey / 3)[dice.permutation(3) if dice.chance(0.25) else slice(None)]
    curve = (np.arange(256) / 255) ** dice.spread(0.65, 1.5) * dice.uniform(170, 290) + dice.uniform(-10, 25)
    curve = 255 - curve if dice.chance(negative) else curve
    return cv2.LUT(cv2.transform(image, mix), curve.clip(0, 255).astype(np.uint8))


def scene_crop(panel: Keypad, dice: Dice) -> tuple[Image, Array]:
    """A square of the panel, mostly round a button, and every button's box in it."""
    chosen = dice.choice(panel.boxes)
    width, height = boxes.size(chosen).clip(4)
    side = np.sqrt(width * height)
    zoom = dice.spread(*np.clip([0.55 * side, 1.9 * side], (_BUTTON_PX[0], 20), (60, _BUTTON_PX[1]))) / side
    stretch = (height / width) ** (dice.random() * dice.chance(0.5) / 2) * dice.spread(0.87, 1.15)  # many are squashed
    middle = boxes.centre(chosen) + dice.uniform(-0.4, 0.4, 2) * CROP_PX / zoom
    if dice.chance(0.15):
        middle = dice.uniform(0, size_of(panel.image))
    slack = np.minimum(0.4 * CROP_PX / zoom, np.divide(size_of(panel.image), 2))
    middle = middle.clip(slack, size_of(panel.image) - slack)
    view = np.diag([stretch * dice.sign(), 1 / stretch, 1]) @ similarity(scale=zoom, shift=-middle * zoom)
    view = similarity(dice.normal(0, 0.04), shift=(CROP_PX / 2,) * 2) @ view
    image = cv2.warpAffine(panel.image, view[:2], (CROP_PX, CROP_PX), borderValue=(114,) * 3)
    centres = project(view, boxes.centre(panel.boxes) - 0.5) + 0.5
    halves = boxes.size(panel.boxes) * zoom * (stretch, 1 / stretch) / 2
    return _recoloured(image, dice, 0.03), np.hstack([centres - halves, centres + halves])


def spare_faces(panel: Keypad) -> list[tuple[Image, tuple[str, ...]]]:
    labelled = zip(panel.boxes, panel.labels, strict=True)
    return [(face(panel.image, box, _SPARE_MARGIN, _SPARE_PX), label) for box, label in labelled if boxes.area(box)]


def disturbed_face(spare: Image, dice: Dice, coarsen: float) -> Image:
    """As `face` would give it for another box, view and light. `coarsen` is the chance of a distant view."""
    if dice.chance(coarsen):
        small = cv2.resize(spare, dice.integers(24, 56, 2), interpolation=cv2.INTER_AREA)
        spare = cv2.resize(small, (_SPARE_PX, _SPARE_PX))
    zoom = FACE_PX / _SPARE_PX * (1 + 2 * _SPARE_MARGIN) / (1 + 2 * FACE_MARGIN)
    bend = (np.eye(2) + dice.normal(0, 0.08, (2, 2))) * zoom * dice.spread(0.88, 1.38)
    shift = (FACE_PX - 1) / 2 - bend.sum(1) * (_SPARE_PX - 1) / 2 + dice.normal(0, 2.2, 2)
    image = cv2.warpAffine(spare, np.column_stack([bend, shift]), (FACE_PX, FACE_PX), borderMode=cv2.BORDER_REPLICATE)
    return _recoloured(image, dice, 0.2)
