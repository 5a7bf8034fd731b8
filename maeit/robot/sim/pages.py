"""Pictures for the device that is made from a case."""

import textwrap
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
from maeit.panel.names import in_words

_PAGE_PX, _PATCH_PX = 900, 96
_PAPER, _INK, _STEEL = (246, 246, 248), (30, 30, 36), (150, 152, 158)
_KEY_LINE = 8  # characters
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
    """A picture of hardware buttons, three to a row, and their boxes."""
    font, labels = PIL.ImageFont.load_default(40), labels or [""]
    texts = ["\n".join(textwrap.wrap(in_words(label).upper(), _KEY_LINE, break_long_words=False)) for label in labels]
    ruler = PIL.ImageDraw.Draw(PIL.Image.new("L", (1, 1)))
    sizes = np.maximum(boxes.size([ruler.textbbox((0, 0), text, font) for text in texts]) + 70, (90, 100))
    pitch = sizes.max(0) + 40
    middles = 40 + pitch * (np.array([(i % 3, i // 3) for i in range(len(labels))]) + 0.5)
    buttons = np.hstack([middles - sizes / 2, middles + sizes / 2])
    page = PIL.Image.new("RGB", tuple((middles.max(0) + pitch / 2 + 40).astype(int).tolist()), _STEEL)
    draw = PIL.ImageDraw.Draw(page)
    for text, box, at in zip(texts, buttons, middles, strict=True):
        draw.rounded_rectangle(box.tolist(), 24, _PAPER, _INK, 6)
        draw.text(at.tolist(), text, _INK, font, "mm", align="center", stroke_width=1)
    return np.array(page), buttons
