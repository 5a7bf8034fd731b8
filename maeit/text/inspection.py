"""Checks a display in a photo, a screenshot or a camera's view."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from maeit.arrays import Image, Quad
from maeit.case.screens import TextCheck
from maeit.geometry import bounds, grown, homography, overlap, rectangle, sides, size_of, warp
from maeit.scene.display import find_display
from maeit.text.checking import Finding, as_checks, check_lines, read_for
from maeit.text.detection import find_lines
from maeit.text.lines import Line
from maeit.text.reader import detection_scale

_MARGIN = 0.03  # of the display's sides, so that a corner found too far in cuts no digit off
_AT_THE_EDGE = 0.03  # of the picture's sides
_LARGE = 0.3  # of the picture: a find as large as this may be only a part of the display
_MOST_OUTSIDE = 0.2  # of the text, by length; a brand name on the frame is less
_CUT = (0.15, 0.85)  # a line with this share of it inside runs over the edge
_PAUSE_S = 0.2


@dataclass(frozen=True, eq=False)
class Inspection:
    """Lines, findings and their regions are placed on `picture`."""

    picture: Image  # the straightened display with a narrow margin, or the whole photo
    corners: Quad | None  # of the display in the photo; None if the whole photo was read
    lines: list[Line]
    findings: list[Finding]

    @property
    def passed(self) -> bool:
        return all(finding.passed for finding in self.findings)


def check_photo(photo: Image, wanted: Sequence[str | TextCheck], *, screenshot: bool = False) -> Inspection:
    """Reads the display alone if one is found, and the whole photo if not, or if it is a `screenshot`."""
    checks, corners = as_checks(wanted), None if screenshot else whole_display(photo)
    if corners is not None:
        around = grown(corners, _MARGIN)
        width, height = (round(side) for side in sides(around))
        photo = warp(photo, homography(around, rectangle(0, 0, width, height)), (width, height), cv2.BORDER_REPLICATE)
        checks = [_with_margin(check) for check in checks]
    lines = read_for(photo, checks)
    return Inspection(photo, corners, lines, check_lines(lines, size_of(photo), checks))


def check_until(look: Callable[[], Inspection], within_s: float) -> Inspection:
    """The first look that passes, or else one that began when the time was up."""
    deadline = time.monotonic() + within_s
    while True:
        last = time.monotonic() >= deadline
        if (inspection := look()).passed or last:
            return inspection
        time.sleep(_PAUSE_S)


def whole_display(photo: Image) -> Quad | None:
    """None also where the find is only a part: a dial of a dashboard, or a card in a screenshot."""
    corners, size = find_display(photo), size_of(photo)
    if corners is None:
        return None
    x0, y0, x1, y1 = bounds(corners / size)
    if sum(room < _AT_THE_EDGE for room in (x0, y0, 1 - x1, 1 - y1)) > 1:
        return None
    if np.prod(sides(corners)) < _LARGE * np.prod(size):
        return corners
    quads = find_lines(photo, detection_scale(photo))
    inside = np.array([overlap(quad, grown(corners, _MARGIN)) for quad in quads])
    lengths = np.array([max(sides(quad)) for quad in quads])
    cut = ((_CUT[0] < inside) & (inside < _CUT[1])).any()
    return None if cut or lengths @ (1 - inside) > _MOST_OUTSIDE * lengths.sum() else corners


def _with_margin(check: TextCheck) -> TextCheck:
    region = check.region and tuple((share + _MARGIN) / (1 + 2 * _MARGIN) for share in check.region)
    return check.model_copy(update={"region": region})
