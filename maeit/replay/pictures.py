"""The pictures in a report, with nothing of a secret in them."""

from collections.abc import Collection

import cv2
import numpy as np
from rapidfuzz import fuzz

from maeit import boxes
from maeit.arrays import Array
from maeit.case import encode_picture
from maeit.geometry import rectangle, scaling
from maeit.gui.page import Page
from maeit.gui.typed import hidden_fields
from maeit.pen import Pen, disc

_LONG_SIDE_PX = 640
_TOUCH, _MISS, _UNKNOWN = (20, 120, 255), (235, 50, 50), 200
_GIVES_AWAY = 80  # per cent of a secret


def gives_away(text: str, secret: str) -> bool:
    return len(text) > 0.6 * len(secret) and fuzz.partial_ratio(secret.casefold(), text.casefold()) >= _GIVES_AWAY


def picture(page: Page, secrets: Collection[str], paths: Collection[Array] = (), miss: Array | None = None) -> bytes:
    """`paths` are the fingers', in shares; `miss` is a box in pixels."""
    if secrets:
        telling = [i for i in page.leaves if any(gives_away(page.text(i) or "", secret) for secret in secrets)]
        rows = [boxes.padded(page.elements[i].box, (1, 0.005)) for i in telling + hidden_fields(page)]
        page = page.without(rows, []) if rows else page
    scale = _LONG_SIDE_PX / page.extent.max()
    shown = np.where(page.known[..., None], page.image, np.uint8(_UNKNOWN))
    canvas = cv2.resize(shown, np.maximum(page.extent[:2] * scale, 1).astype(int), interpolation=cv2.INTER_AREA)
    pen = Pen(canvas, scaling(scale))
    for path in paths:
        for colour, width in ((255, 6), (_TOUCH, 3)):
            pen.line(path * page.extent[:2], colour, width)
            pen.line(disc(path[0] * page.extent[:2], 13 / scale), colour, width, closed=True)
    if miss is not None:
        pen.line(rectangle(*boxes.padded(miss, 4 / scale)), _MISS, 3, closed=True)
    return encode_picture(canvas)[1]
