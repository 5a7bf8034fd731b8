"""Draws a page's tree over a picture."""

import cv2
import numpy as np

from maeit.arrays import Array, Image
from maeit.case import CONTAINERS
from maeit.geometry import project, rectangle
from maeit.gui.page import Page
from maeit.pen import Pen

COLOURS = {
    "text": (230, 60, 60),
    "image": (20, 170, 80),
    "button": (30, 110, 255),
    "input": (200, 40, 220),
    "toggle": (255, 140, 0),
    "list": (0, 190, 200),
    "grid": (170, 170, 0),
    "group": (140, 140, 140),
}


def draw_tree(page: Page, picture: Image, to_picture: Array) -> Image:
    """`to_picture` leads from the page's pixels to the picture's. Each box carries its index and its name."""
    canvas, width_px = picture.copy(), max(1.0, max(picture.shape) / 700)
    pen = Pen(canvas, to_picture)
    for index, (element, box) in enumerate(zip(page.elements, page.boxes_px, strict=True)):
        colour, holds = COLOURS[element.kind], element.kind in CONTAINERS
        pen.line(rectangle(*box), colour, width_px * (2 if element.kind in ("list", "grid") else 1), closed=True)
        x, y = project(to_picture, box[:2]) + np.array([2, 10 if holds else -2]) * width_px
        caption = f"{index} {page.name(index)}"
        cv2.putText(
            canvas, caption, (round(x), round(y)), cv2.FONT_HERSHEY_SIMPLEX, 0.3 * width_px, colour, 1, cv2.LINE_AA
        )
    return canvas
