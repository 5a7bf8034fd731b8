"""Draws the buttons that were found over their photo."""

import cv2

from maeit import boxes
from maeit.arrays import Image
from maeit.geometry import rectangle, scaling
from maeit.panel.button import SURE, Button
from maeit.pen import Pen, disc

_SURE, _UNSURE, _NAMELESS = (20, 200, 80), (255, 140, 0), (30, 110, 255)
_LEAST_SIDE_PX = 900  # a smaller photo is enlarged, so that the captions fit


def draw_buttons(buttons: list[Button], photo: Image) -> Image:
    """A dot marks where a robot would press."""
    zoom = max(1.0, _LEAST_SIDE_PX / max(photo.shape[:2]))
    canvas = cv2.resize(photo, None, fx=zoom, fy=zoom)
    pen, width_px = Pen(canvas, scaling(zoom)), max(canvas.shape) / 700
    for button in buttons:
        colour = _NAMELESS if not button.text else _SURE if button.confidence >= SURE else _UNSURE
        pen.line(rectangle(*button.box), colour, width_px, closed=True)
        if colour == _SURE and button.press_xy is not None:
            pen.fill(disc(button.press_xy, boxes.size(button.box).min() / 20), colour)
        caption = button.text or ("?" if button.role == "button" else f"({button.role})")
        x, y = (button.box[:2] * zoom + (2 * width_px, 10 * width_px)).round().astype(int).tolist()
        for ink, weight in (((0, 0, 0), 3), (colour, 1)):
            font, stroke = cv2.FONT_HERSHEY_SIMPLEX, round(weight * width_px)
            cv2.putText(canvas, caption, (x, y), font, 0.35 * width_px, ink, stroke, cv2.LINE_AA)
    return canvas
