"""The simulated camera: a device on a desk in perspective, the arm over it, a soft lens and a noisy sensor."""

from typing import Self

import cv2
import numpy as np

from maeit import boxes
from maeit.arrays import Array, Image
from maeit.camera import FULL_HD
from maeit.geometry import homography, project, rectangle, scaling, sides, size_of, warp
from maeit.pen import Pen, disc, rounded
from maeit.robot.sim.bench import Bench

_FIELD = 1.3  # of the display's sides, at least
_SKEW = np.array([[0.03, 0.012], [-0.018, -0.004], [0.012, -0.008], [-0.01, 0.014]])  # of the frame, at its corners
_DESK, _FRAME, _BEZEL, _BEZEL_MM = (150, 128, 104), (74, 76, 82), 8, (3.5, 6.0)
_LCD_BLACK, _WHITE = 20, 240
_BLUR_PX, _NOISE = 0.7, 2.0
_PICTURE_S = 0.15  # a real one first throws its stale frames away
_DOT_MM = 3.0


class SimulatedCamera:
    """It is mounted to suit the display: upright for an upright one."""

    def __init__(self, bench: Bench, size: tuple[int, int] = FULL_HD, seed: int = 0) -> None:
        self._bench, self._dice = bench, np.random.default_rng(seed)
        self.size = (min(size), max(size)) if bench.size_mm[0] < bench.size_mm[1] else (max(size), min(size))
        self.black = _LCD_BLACK
        """The level of the display's black. At 8 it cannot be told from the bezel."""
        frame = np.array(self.size)
        half_mm = frame * (_FIELD * bench.size_mm / frame).max() / 2
        self.desk_to_px = homography(rectangle(*-half_mm, *half_mm), rectangle(0, 0, *frame) + _SKEW * frame)
        self.machine_to_px = self.desk_to_px @ np.linalg.inv(bench.desk_to_machine)
        grain = cv2.resize(self._dice.normal(0, 5, (90, 12)), self.size, interpolation=cv2.INTER_CUBIC)
        self._desk = cv2.merge([cv2.convertScaleAbs(grain, beta=level) for level in _DESK])
        noise = self._dice.normal(0, _NOISE, (257, 263, 3)).round().astype(np.int8)
        self._noise = np.tile(noise, (self.size[1] // 257 + 2, self.size[0] // 263 + 2, 1))
        self._shown: tuple[Array, ...] = ()
        self.scene = self._desk
        """As at the last picture, without the arm and the noise."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        """There is nothing to release."""

    def picture(self) -> Image:
        bench = self._bench
        bench.controller.pass_time(_PICTURE_S)
        bench.catch_up()
        shown = (bench.glass.picture(), bench.placing, np.array(bench.dots_mm), np.array(self.black))
        if not self._shown or not all(map(np.array_equal, shown, self._shown)):
            self._shown, self.scene = (shown[0].copy(), *shown[1:]), self._draw(shown[0])
        y, x = self._dice.integers(256, size=2)
        image = cv2.add(self.scene, self._noise[y : y + self.size[1], x : x + self.size[0]], dtype=cv2.CV_8U)
        self.draw_arm(image, bench.controller.stage.pose)
        return image

    def draw_arm(self, image: Image, pose: Array) -> None:
        """`image` is a picture from this camera, at any scale."""
        pen, (x, y) = Pen(image, scaling(image.shape[1] / self.size[0]) @ self.machine_to_px), pose[:2]
        tips, down = self._bench.tips_mm(pose), pose[2] < self._bench.glass_z(pose[:2])
        pen.fill(rectangle(x - 6, y, x + 6, y + 250), (96, 102, 112))
        pen.fill(disc((x, y), 9), (128, 136, 148))
        pen.line(tips, (176, 182, 190), image.shape[1] / 80)
        for tip in tips:
            pen.fill(disc(tip, 2.5), (235, 60, 50) if down else (215, 218, 222))

    def _draw(self, content: Image) -> Image:
        bench, scene = self._bench, self._desk.copy()
        pen = Pen(scene, self.desk_to_px @ bench.placing)
        bezel = _BEZEL_MM if bench.size_mm[0] < bench.size_mm[1] else _BEZEL_MM[::-1]
        body = boxes.padded(np.append(-bench.size_mm, bench.size_mm) / 2, bezel)
        pen.fill(rounded(boxes.padded(body, 0.8), 8.8), _FRAME)
        pen.fill(rounded(body, 8), _BEZEL)

        corners = project(self.desk_to_px, bench.display_on_desk)
        if (shrink := 1.2 * sides(corners)[0] / content.shape[1]) < 1:
            content = cv2.resize(content, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
        light = cv2.convertScaleAbs(content, alpha=(_WHITE - self.black) / 255, beta=self.black - _BEZEL)
        to_px = homography(rectangle(0, 0, *size_of(content)) - 0.5, corners)
        scene = cv2.add(scene, warp(light, to_px, self.size))
        for dot in bench.dots_mm:
            Pen(scene, self.machine_to_px).fill(disc(dot, _DOT_MM), 225)
        return cv2.GaussianBlur(scene, (5, 5), _BLUR_PX)
