"""A case run against its own screens, on the simulated rig."""

from pathlib import Path

from maeit import boxes
from maeit.arrays import Array, Image
from maeit.case import ButtonStep, Case, KeyStep
from maeit.robot.sim.bench import Bench
from maeit.robot.sim.camera import SimulatedCamera
from maeit.robot.sim.case_glass import CaseGlass
from maeit.robot.sim.pages import button_panel
from maeit.robot.sim.rig import SimulatedRig


class Rehearsal(SimulatedRig):
    """Gestures go through the robot. Typing, keys, launches and buttons go straight to the device."""

    can_type = can_launch = can_press_buttons = True

    def __init__(self, case: Case, glass: CaseGlass, video: Path | None) -> None:
        bench = Bench(glass, "grbl", styluses=2)
        super().__init__(bench, SimulatedCamera(bench), video)
        self.glass = glass
        keys = {step.key.casefold() for step in case.steps if isinstance(step, KeyStep)}
        self.keys = tuple(sorted({"back", "home", *keys}))
        self._labels = sorted({step.button for step in case.steps if isinstance(step, ButtonStep)})

    @property
    def name(self) -> str:
        return "the simulated rig"

    def type_text(self, text: str) -> None:
        self.glass.type_text()

    def press_key(self, key: str) -> None:
        self.glass.press_key(key)

    def launch(self, app: str) -> None:
        self.glass.launch()

    def look_at_panel(self) -> Image:
        return button_panel(self._labels)[0]

    def press_button(self, panel_xy: Array, press_s: float) -> None:
        for label, box in zip(self._labels, button_panel(self._labels)[1], strict=False):
            if boxes.holds(box, panel_xy):
                self.glass.press_button(label)


def rehearsal(case: Case, from_step: int = 1, video: Path | None = None, device: str | None = None) -> Rehearsal:
    """`from_step` counts from 1. `video` ends in .mp4, or in an image's suffix for one picture of all the touches."""
    return Rehearsal(case, CaseGlass(case, from_step, device), video)
