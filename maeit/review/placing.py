"""Where a display lies in the video's frame at some time. A case stores its corners for one moment only."""

from functools import lru_cache

import numpy as np

from maeit.arrays import Array, Quad
from maeit.case import Case, GestureStep
from maeit.geometry import UNIT_SQUARE, diagonal, homography, project, rectangle
from maeit.review.footage import Footage
from maeit.scene.display import PRESENT, find_display, refine

_STEADY, _FOUND_ELSEWHERE = 0.01, 0.03  # of the display's diagonal; the second is beyond the display network's noise
_RECENT_S = 2.0  # a step this near says where the display was


class Placing:
    def __init__(self, footage: Footage | None) -> None:
        self._footage = footage
        self._seen = lru_cache(4096)(self._look)

    def to_frame(self, case: Case, device: str | None, time_s: float, look: bool = True) -> Array:
        """From shares of the display to frame pixels. It agrees with a step that starts at that time.

        Where the camera or the device moved, `look` finds the display in the video.
        """
        stored = stored_corners(case, device)
        steps = [step for step in case.gesture_steps if case.device_named(step.device) == case.device_named(device)]
        nearest = min(steps, key=lambda step: abs(step.start_s - time_s), default=None)
        shift = miss(stored, nearest) if nearest else np.zeros(2)
        corners, own = stored + shift, nearest if nearest and nearest.start_s == time_s else None
        known = nearest and abs(nearest.start_s - time_s) < _RECENT_S and not has_moved(case, nearest)
        if look and not known and (seen := self._seen(time_s, tuple(map(tuple, stored)))) is not None:
            if own:
                corners = min(seen, stored, key=lambda quad: np.hypot(*miss(quad, own)))
                corners = corners + miss(corners, own)
            elif np.abs(seen - corners).max() > _FOUND_ELSEWHERE * diagonal(stored):
                corners = seen
        return homography(UNIT_SQUARE, corners)

    def _look(self, time_s: float, guess: tuple[tuple[float, ...], ...]) -> Quad | None:
        frames = list(self._footage.between(time_s, time_s)) if self._footage else []
        if not frames:
            return None
        image = frames[0].rgb()
        fix = refine(image, 1, np.array(guess))
        fix = fix and refine(image, 1, fix.corners)
        return fix.corners if fix and fix.present > PRESENT else find_display(image)


def stored_corners(case: Case, name: str | None) -> Quad:
    """A case that names no device is taken for a screen recording."""
    device = next((device for device in case.devices if device.name == case.device_named(name)), None)
    return np.array(device.screen_corners) if device else rectangle(0, 0, *case.source.frame_size)


def has_moved(case: Case, step: GestureStep) -> bool:
    """Whether the display lay elsewhere at this step than the case's corners say."""
    stored = stored_corners(case, step.device)
    return bool(np.hypot(*miss(stored, step)) > _STEADY * diagonal(stored))


def miss(corners: Quad, step: GestureStep) -> Array:
    """How far these corners must move to agree with the step."""
    return (step.frame_points - project(homography(UNIT_SQUARE, corners), step.points)).mean(0)
