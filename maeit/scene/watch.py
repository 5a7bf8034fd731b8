"""Follows one display from frame to frame, and notes what hands do over it."""

import cv2
import numpy as np

from maeit.arrays import Array, Image, Quad
from maeit.geometry import diagonal, homography, project, scaling, size_of, warp
from maeit.scene.detector import SURE_DEVICE
from maeit.scene.display import PRESENT, Fix, refine
from maeit.scene.hands import MOST_HANDS, PAD, find_hands
from maeit.scene.hindsight import Look, settle
from maeit.scene.layout import STRIDE
from maeit.scene.sighting import Notebook, Sighting
from maeit.scene.view import View, ViewShape, device_motion
from maeit.video import Frame

_FIX_EVERY_S, _STEADY_FIX_EVERY_S = 0.4, 1.2
_ADRIFT = 0.035  # the share of the diagonal by which fixes may differ from the view
_MISSES_TO_LOSE = 3
_SAME_LEVELS = 3.5  # views whose cells all agree this well show the same
_STIR_LEVELS, _STIR_VALUES = 12, 18  # a fingertip changes about ten cells, in three colours
_REPEAT_S = 0.075  # a picture shown again for less than this is padding to a higher frame rate


class Watch:
    def __init__(self, fix: Fix, time_s: float) -> None:
        self.corners: Quad = fix.corners
        self.scores: list[float] = []  # the detector's, at each of its looks
        self._pose = np.eye(3)  # from coordinates that move with the device to the frame's
        self._looks = [Look(time_s, fix.corners, fix)]
        self._fixed_at_s, self._misses, self._travel_px = time_s, 0, 0.0
        self._poses: list[Array] = []
        self._shape = ViewShape(fix.corners)
        self._notebook, self._was_moving = Notebook(self._shape), False
        self._view: View | None = None
        self._searched: View | None = None
        self._pads, self._mask = np.zeros((MOST_HANDS, 2), PAD), np.zeros_like(self._shape.inside)

    @property
    def lost(self) -> bool:
        return self._misses >= _MISSES_TO_LOSE

    @property
    def wanted_scale(self) -> float:
        """The frame scale that gives this view enough pixels."""
        return 1.25 * diagonal(self._shape.corners) / diagonal(self.corners)

    def see(self, frame: Frame, image: Image, scale: float, hand_near: bool) -> None:
        """`image` is the frame, resized by `scale`; `hand_near` says that a hand's box overlaps the display."""
        to_image, time_s = scaling(scale), frame.time_s

        def rectified() -> View:
            return View(warp(image, self._to_view() @ np.linalg.inv(to_image), self._shape.size))

        view, before, shake_px = rectified(), self._view, 0.0
        same = before is not None and cv2.norm(view.cells, before.cells, cv2.NORM_INF) < _SAME_LEVELS
        if same and self._was_moving and time_s - self._notebook.moments[-1]["time_s"][0] < _REPEAT_S:
            return
        motion = device_motion(self._shape, before, view, self._notebook.clear) if before and not same else None
        if motion is not None:
            shake_px = np.abs(project(motion, self._shape.corners) - self._shape.corners).mean()
            self._travel_px += shake_px
            in_frame = np.linalg.inv(self._to_view()) @ motion @ self._to_view()
            self.corners, self._pose = project(in_frame, self.corners), in_frame @ self._pose
            view = rectified()

        if hand_near or self._pads["heat"].any() or self._stirred(view):
            self._mask, self._pads = find_hands(view, before, self._pads)
            self._searched = view
        moment = self._notebook.note(time_s, view, before, self._mask, self._pads)
        moment["to_view"], moment["shake_px"] = self._to_view(), shake_px
        self._poses.append(self._pose)
        self._notebook.album.offer(frame, self.corners, view.cells, self._notebook.clear, self._shape.inside)
        self._was_moving = bool(np.abs(self._pads["flow_px"][0, 0]).max() > 1.5)
        if not same or self._pads["heat"].any():
            self._view = view

        settled = len(self._looks) > 4 and self._travel_px < 1 and not self._misses
        if time_s - self._fixed_at_s >= (_STEADY_FIX_EVERY_S if settled else _FIX_EVERY_S):
            self._take_fix(image, scale, time_s, float(moment["covered"][0]))

    def finish(self) -> list[Sighting]:
        """Nothing, if this turned out to be no device. Less proof is needed of one that a finger went to."""
        fingered = any(m["covered"][0] > 0.01 and m["pads"]["heat"].max() > 0.5 for m in self._notebook.moments)
        detected = fingered or np.quantile(self.scores, 0.7) > SURE_DEVICE
        crisp = np.mean([look.fix.crisp for look in self._looks]) > 0.25
        self._notebook.album.close_view()
        return settle(self._notebook, self._poses, self._looks) if detected and crisp else []

    def _stirred(self, view: View) -> bool:
        """Whether enough has changed since hands were last sought for a fingertip to have come in."""
        if self._searched is None:
            return True
        return int(np.count_nonzero(cv2.absdiff(view.cells, self._searched.cells) > _STIR_LEVELS)) > _STIR_VALUES

    def _take_fix(self, image: Image, scale: float, time_s: float, covered: float) -> None:
        self._fixed_at_s, self._travel_px = time_s, 0.0
        fix = refine(image, scale, self.corners, len(self._looks) % 4)
        if fix is None or fix.present < PRESENT:
            self._misses += covered < 0.5  # a hand that hides the display has not taken it away
            return
        self._misses = 0
        self._looks.append(Look(time_s, project(np.linalg.inv(self._pose), fix.corners), fix))
        agreed = project(self._pose, np.median([look.on_device for look in self._looks[-3:]], 0))
        if np.abs(agreed - self.corners).max() > _ADRIFT * diagonal(self.corners):
            self._reframe(agreed)

    def _reframe(self, corners: Quad) -> None:
        """Centres the view on these corners, carrying the last picture, mask and pads over."""
        assert self._view is not None
        from_old = np.linalg.inv(self._to_view())
        self.corners, self._shape = corners, ViewShape(corners)
        move, to_cells = self._to_view() @ from_old, scaling(1 / STRIDE)
        self._view = View(warp(self._view.image, move, self._shape.size, cv2.BORDER_REPLICATE))
        self._mask = warp(self._mask, to_cells @ move @ np.linalg.inv(to_cells), size_of(self._shape.inside))
        self._pads["view_xy"] = project(move, self._pads["view_xy"])
        self._searched = None
        self._notebook.reframe(self._shape, self._mask)

    def _to_view(self) -> Array:
        return homography(self.corners, self._shape.corners)
