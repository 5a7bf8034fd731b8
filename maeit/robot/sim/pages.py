"""Pictures for the device that is made from a case."""

from collections.abc import Sequence

import cv2
import numpy as np
import PIL.Image
import PIL.ImageDraw
import PIL.ImageFont

from maeit import boxes
from maeit.arrays import Array, Image
from maeit.case import GestureStep
from maeit.case.fields import middle
from maeit.geometry import size_of

_PAGE_PX, _PATCH_PX = 900, 96
_PAPER, _INK = (246, 246, 248), (30, 30, 36)
_BARS = ((25, 103, 210), (0, 121, 107), (123, 31, 162), (191, 54, 12))


def filled_in(rgba: Array) -> Image:
    """What the hand always covered takes the colours round it."""
    rgb, unseen = np.ascontiguousarray(rgba[..., :3]), rgba[..., 3] < 128
    if unseen.any() and not unseen.all():
        small = cv2.resize(rgb, (_PATCH_PX, _PATCH_PX), interpolation=cv2.INTER_AREA)
        holes = cv2.resize(np.float32(unseen), (_PATCH_PX, _PATCH_PX), interpolation=cv2.INTER_AREA) > 0
        patch = cv2.inpaint(small, np.uint8(holes), 2, cv2.INPAINT_TELEA)
        rgb[unseen] = cv2.resize(patch, size_of(rgb))[unseen]
    return rgb


def stand_in(aspect: float, number: int, step: object, texts: Sequence[str]) -> Image:
    """For a case that kept no picture: the step's number, the texts that it expects, and its target."""
    size = np.round(np.array([aspect, 1]) / max(aspect, 1) * _PAGE_PX).clip(8)
    page = PIL.Image.new("RGB", (int(size[0]), int(size[1])), _PAPER)
    draw, font, colour = PIL.ImageDraw.Draw(page), PIL.ImageFont.load_default(26), _BARS[number % len(_BARS)]
    draw.rectangle((0, 0, size[0], 80), colour)
    draw.text((24, 40), f"Step {number}" if step else "The end", _PAPER, font, "lm")
    for row, text in enumerate(texts):
        draw.text((24, 120 + 48 * row), " ".join(text.split()), _INK, font, "lm")
    if isinstance(step, GestureStep):
        at = np.array(middle(step.points)) * size
        label = " ".join((step.target.text or "").split()) if step.target else ""
        box = boxes.padded(np.tile(at, 2), (draw.textlength(label, font) / 2 + 24, 28))
        box = np.multiply(step.target.box, np.tile(size, 2)) if step.target and step.target.box else box
        draw.rounded_rectangle(box.tolist(), 10, colour)
        draw.text(boxes.centre(box).tolist(), label, _PAPER, font, "mm")
    return np.array(page)


def button_panel(labels: Sequence[str]) -> tuple[Image, Array]:
    """A picture of hardware buttons, and their boxes."""
    font = PIL.ImageFont.load_default(36)
    width = max([160, *(font.getlength(label) + 60 for label in labels)])
    places = np.array([(60 + (width + 50) * (i % 3), 60 + 150 * (i // 3)) for i in range(max(len(labels), 1))])
    buttons = np.hstack([places, np.add(places, (width, 100))])
    page = PIL.Image.new("RGB", tuple((buttons[:, 2:].max(0) + 60).astype(int).tolist()), (60, 62, 68))
    draw = PIL.ImageDraw.Draw(page)
    for label, box in zip(labels, buttons, strict=False):
        draw.rounded_rectangle(box.tolist(), 16, _PAPER)
        draw.text(boxes.centre(box).tolist(), label, _INK, font, "mm")
    return np.array(page), buttons
