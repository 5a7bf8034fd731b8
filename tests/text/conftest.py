import cv2
import numpy as np
import PIL.Image
import PIL.ImageDraw
import PIL.ImageFont
import pytest


@pytest.fixture(scope="session")
def write():
    """Draws rows of text in the font that comes with Pillow."""

    def draw(*rows, px=28, blur=0, margin=6, size=None):
        font, text = PIL.ImageFont.load_default(px), "\n".join(rows)
        box = PIL.ImageDraw.Draw(PIL.Image.new("L", (1, 1))).textbbox((0, 0), text, font, spacing=px)
        picture = PIL.Image.new("RGB", size or (box[2] + 2 * margin, box[3] - box[1] + 2 * margin), (20, 30, 50))
        PIL.ImageDraw.Draw(picture).text((margin, margin - box[1]), text, (230, 235, 240), font, spacing=px)
        return cv2.GaussianBlur(np.array(picture), (0, 0), blur) if blur else np.array(picture)

    return draw
