"""A picture of what a check saw."""

import textwrap
from collections.abc import Sequence

import cv2
import numpy as np

from maeit.arrays import Image
from maeit.geometry import rectangle, scaling, size_of
from maeit.pen import Pen
from maeit.text.checking import Finding
from maeit.text.lines import Line

_PASSED, _FAILED, _READ, _REGION = (0, 150, 60), (225, 30, 30), (150, 150, 150), (40, 120, 255)
_SIDE_PX, _LEAST_WIDTH_PX = 1200, 600
_FONT_SCALE, _LETTER_PX, _ROW_PX = 0.6, 11, 26


def draw_findings(picture: Image, lines: Sequence[Line], findings: Sequence[Finding]) -> Image:
    """Every line outlined in grey, each finding in green or red, and the verdicts underneath."""
    scale = _SIDE_PX / max(picture.shape)
    size = np.ceil(np.multiply(size_of(picture), scale)).astype(int)
    canvas = cv2.resize(picture, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)
    pen = Pen(canvas, scaling(scale))
    for line in lines:
        pen.line(line.quad, _READ, closed=True)
    for finding in findings:
        if finding.wanted.region:
            pen.line(rectangle(*finding.wanted.region) * size_of(picture), _REGION, 2, closed=True)
        if finding.quad is not None:
            pen.line(finding.quad, _PASSED if finding.passed else _FAILED, 3, closed=True)
    return _captioned(canvas, findings)


def verdict(finding: Finding) -> str:
    return f"{'PASS' if finding.passed else 'FAIL'}  {finding.reason}"


def _captioned(canvas: Image, findings: Sequence[Finding]) -> Image:
    width, height = max(canvas.shape[1], _LEAST_WIDTH_PX), canvas.shape[0]
    rows = [(row, one.passed) for one in findings for row in textwrap.wrap(verdict(one), width // _LETTER_PX)]
    room = (0, (len(rows) + 1) * _ROW_PX), (0, width - canvas.shape[1]), (0, 0)
    sheet = np.pad(canvas, room, constant_values=255)
    for index, (row, passed) in enumerate(rows):
        place, colour = (_ROW_PX // 2, height + (index + 1) * _ROW_PX + 6), _PASSED if passed else _FAILED
        cv2.putText(sheet, row, place, cv2.FONT_HERSHEY_SIMPLEX, _FONT_SCALE, colour, 1, cv2.LINE_AA)
    return sheet
