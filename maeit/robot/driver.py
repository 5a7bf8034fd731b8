"""Replay's drivers for a robot under a camera, and for a camera alone."""

from contextlib import ExitStack
from typing import Protocol, Self

import cv2
import numpy as np

from maeit.arrays import Array, Image, Quad
from maeit.case import Gesture
from maeit.errors import RigError
from maeit.geometry import UNIT_SQUARE, homography, project, sides, size_of
from maeit.replay.driver import Driver, Touch
from maeit.robot.arm import Arm
from maeit.robot.edges import OTHER_DISPLAY
from maeit.robot.machine import Machine
from maeit.robot.plan import Planner
from maeit.robot.rig import Rig
from maeit.robot.sight import Sight

NOMINAL_DIAGONAL_MM = 160.0
_EDGE = 0.005  # of the display: a path that leaves it runs this far inside
_OFF_DISPLAY = 0.02
_BUTTON_MARGIN_MM = 5.0  # the panel's corners are taken on the middles of its outer buttons


class Lens(Protocol):
    """A `Camera`, or a simulated one."""

    def __enter__(self) -> object: ...
    def __exit__(self, *exception: object) -> None: ...
    def picture(self) -> Image: ...


def nominal_size_mm(aspect: float) -> tuple[float, float]:
    height = NOMINAL_DIAGONAL_MM / float(np.hypot(aspect, 1))
    return aspect * height, height


class CameraDriver(Driver):
    """Watches a device that the case only checks."""

    filmed = True

    def __init__(self, camera: Lens, name: str = "the camera") -> None:
        self._camera, self._name = camera, name
        self._sight, self._aspect = Sight(), 0.5

    @property
    def name(self) -> str:
        return self._name

    def __enter__(self) -> Self:
        self._camera.__enter__()
        return self

    def __exit__(self, *exception: object) -> None:
        self._camera.__exit__(*exception)

    def look(self) -> Image:
        image = self._camera.picture()
        corners = self._sight.find(image)
        self._aspect = float(np.divide(*sides(corners)))
        return self._sight.straighten(image, corners, self._aspect)

    def look_at_panel(self) -> Image:
        return self._camera.picture()

    @property
    def size_mm(self) -> tuple[float, float]:
        return nominal_size_mm(self._aspect)

    def why_not(self, gesture: Gesture) -> str:
        return f"{self.name} can only look."

    def touch(self, touch: Touch) -> None:
        raise RigError(self.why_not(touch.gesture))


class RobotDriver(Driver):
    """Its first look or touch homes the machine. Between touches the arm is parked."""

    filmed = True

    def __init__(self, rig: Rig, machine: Machine, camera: Lens) -> None:
        self.rig, self.machine, self._camera = rig, machine, camera
        self._arm, self._planner = Arm(machine, rig), Planner(machine, rig.glass, rig.head)
        rough = project(np.linalg.inv(rig.glass.to_mm), rig.glass.outline_mm)
        self._calibrated = np.array(rig.camera.display_px) if rig.camera.display_px else rough
        self._sight = Sight(self._calibrated, rig.glass.to_mm if rig.camera.display_px else None)
        self._corners: Quad | None = None
        self.can_press_buttons = self.can_press_buttons or rig.panel is not None

    @property
    def name(self) -> str:
        return self.machine.name

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            stack.enter_context(self.machine)
            stack.enter_context(self._camera)
            self._open = stack.pop_all()
        return self

    def __exit__(self, *exception: object) -> None:
        self._open.close()  # a unit of moves ends lifted, and the machine lifts by itself when one is cut short

    def look(self) -> Image:
        self._corners = None
        image = self._picture()
        corners = self._sight.find(image)
        found, known = (sides(project(self.rig.glass.to_mm, quad)) for quad in (corners, self._calibrated))
        if self.rig.camera.display_px and not np.allclose(sorted(found), sorted(known), rtol=OTHER_DISPLAY):
            raise RigError(
                f"The display measures {found[0]:.0f} x {found[1]:.0f} mm, and the rig was calibrated for "
                f"{known[0]:.0f} x {known[1]:.0f} mm. Run maeit calibrate if the device or the camera has changed."
            )
        self._corners = corners
        return self._sight.straighten(image, corners, found[0] / found[1])

    def look_at_panel(self) -> Image:
        return self._picture()

    def _picture(self) -> Image:
        self._arm.park()
        image = self._camera.picture()
        if size_of(image) != self.rig.camera.size:
            found, known = (" x ".join(map(str, size)) for size in (size_of(image), self.rig.camera.size))
            raise RigError(f"The camera gives {found} pixels, and the rig was calibrated with {known}.")
        return image

    @property
    def size_mm(self) -> tuple[float, float]:
        return sides(self._display_mm)

    def why_not(self, gesture: Gesture) -> str | None:
        return self._planner.why_not(gesture)

    def touch(self, touch: Touch) -> None:
        if reason := self.why_not(touch.gesture):
            raise RigError(reason)
        for stroke in touch.strokes:
            if not np.isfinite(stroke.path).all() or np.abs(stroke.path[0, 1:] - 0.5).max() > 0.5 + _OFF_DISPLAY:
                raise RigError("The touch was not made: it begins off the display.")
        if self._corners is None:
            self.look()
        to_mm = homography(UNIT_SQUARE, self._display_mm)
        paths = [
            np.column_stack([stroke.path[:, 0], project(to_mm, stroke.path[:, 1:].clip(_EDGE, 1 - _EDGE))])
            for stroke in touch.strokes
        ]
        self._arm.perform(self._planner.gesture(touch.gesture, paths, self._display_mm), self.rig.glass)

    def press_button(self, panel_xy: Array, press_s: float) -> None:
        panel = self.rig.panel
        if panel is None:
            raise RigError("The rig has no panel of buttons. Run maeit calibrate --panel.")
        xy = project(panel.to_mm, panel_xy)
        on_panel, on_glass = (
            cv2.pointPolygonTest(np.float32(quad), xy.tolist(), True) for quad in (panel.outline_mm, self._display_mm)
        )
        if not on_panel >= -_BUTTON_MARGIN_MM or on_glass >= 0:
            raise RigError("The button was not pressed: it is outside the calibrated panel.")
        self._arm.perform(Planner(self.machine, panel, self.rig.head).press(xy, press_s), panel)

    @property
    def _display_mm(self) -> Quad:
        return project(self.rig.glass.to_mm, self._calibrated if self._corners is None else self._corners)
