"""The page in a photo of a device, or in a screenshot."""

from dataclasses import dataclass

import cv2
import numpy as np

from maeit.arrays import Array, Image, Quad
from maeit.geometry import UNIT_SQUARE, bounds, homography, project, rectangle, sides, size_of
from maeit.gui.page import Page
from maeit.gui.reading import fitted, read_page, reading_size
from maeit.scene.display import find_display


@dataclass(frozen=True)
class Shot:
    page: Page
    to_image: Array  # from the page's pixels
    corners: Quad | None  # of the display; None where the whole image was read

    def in_image(self, box_px: Array) -> Array:
        return bounds(project(self.to_image, rectangle(*box_px)))

    def on_page(self, box: Array) -> Array:
        """The inverse of `in_image`, near enough: a slanted box's bounds would grow with each mapping."""
        middles = (rectangle(*box) + np.roll(rectangle(*box), 1, 0)) / 2
        return bounds(project(np.linalg.inv(self.to_image), middles))


def read_shot(image: Image, screenshot: bool = False) -> Shot:
    """A photo in which no display is found is read whole: it may be a close-up."""
    corners = None if screenshot else find_display(image)
    quad = UNIT_SQUARE * size_of(image) if corners is None else corners
    size = reading_size(sides(quad))
    to_image, scale = homography(rectangle(0, 0, *size), quad), size[0] / sides(quad)[0]
    if corners is None:
        picture = fitted(image)
    else:
        soft = cv2.GaussianBlur(image, (0, 0), 0.4 / scale) if scale < 0.7 else image
        picture = cv2.warpPerspective(soft, to_image, size, flags=cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP)
    return Shot(read_page(picture), to_image, corners)
