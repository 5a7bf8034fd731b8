"""A device made from a case's own screens."""

from collections.abc import Sequence

import numpy as np

from maeit import boxes
from maeit.arrays import Image
from maeit.case import (
    ButtonStep,
    Case,
    CheckStep,
    GestureStep,
    KeyStep,
    LaunchStep,
    Screen,
    SecretStep,
    Step,
    TypeStep,
    WaitStep,
)
from maeit.case.fields import middle
from maeit.replay.driver import Stroke
from maeit.robot.driver import nominal_size_mm
from maeit.robot.sim.glass import Felt, feel
from maeit.robot.sim.pages import filled_in, stand_in

LINGERS_S = 3.0
"""A screen that went away by itself in the recording stays this long after it is first seen."""
_PHONE_ASPECT = 9 / 19.5
# How far from the target, and from the recorded point where there is none. Replay moves a long gesture to fit.
_PRESS_MM, _MOTION_MM = (1.0, 4.0), (8.0, 20.0)


class CaseGlass:
    """It moves on only when the next step is done right. `from_step` counts from 1; `device` is the first if None."""

    def __init__(self, case: Case, from_step: int = 1, device: str | None = None) -> None:
        self._case, self._screens = case, case.screens_by_id
        first = case.devices[0].name if case.devices else None
        name = device or first
        self._steps = {n: step for n, step in enumerate(case.steps, 1) if (step.device or first) == name}
        self._actions = [n for n, step in self._steps.items() if not isinstance(step, CheckStep | WaitStep)]
        self._next = sum(n < from_step for n in self._actions)
        self._lingers_s, self._seen, self._tapped_in = 0.0, False, False
        self._shown: tuple[object, Image] | None = None
        self.ignored: list[Felt | None] = []
        """The touches that were not the next step."""

        aspect = next((one.aspect for one in case.devices if one.name == name), None)
        if aspect is None and (picture := next((s.picture for s in self._screens.values() if s.picture), None)):
            height, width = case.pictures.rgba(picture).shape[:2]
            aspect = width / height
        self.size_mm = nominal_size_mm(aspect or _PHONE_ASPECT)

    @property
    def step_number(self) -> int | None:
        """Of the step that it waits for; None at the end."""
        return self._actions[self._next] if self._next < len(self._actions) else None

    def picture(self) -> Image:
        if self._tapped_in:  # a PIN is tapped out with no look in between, and its length is not known here
            self._move_on()
        self._seen = True
        left, coming = self._screen(-1, "after"), self._screen(0, "before")
        screen = left if left and (self._lingers_s > 0 or not coming) else coming
        key = (self._next, screen and screen.id)
        if self._shown is None or self._shown[0] != key:
            self._shown = key, self._draw(screen)
        return self._shown[1]

    def wait(self, seconds: float) -> None:
        self._lingers_s -= seconds * self._seen

    def receive(self, strokes: Sequence[Stroke]) -> None:
        felt, step = feel(strokes, self.size_mm), self._step(0)
        if felt and isinstance(step, GestureStep) and self._is(felt, step):
            self._move_on()
        elif felt and felt.gesture == "tap" and isinstance(step, SecretStep | TypeStep):
            self._tapped_in = True
        else:
            self.ignored.append(felt)

    def type_text(self) -> None:
        """Any text will do: a case does not hold its secrets."""
        step = self._step(0)
        if isinstance(step, SecretStep | TypeStep):
            self._move_on()
        elif isinstance(step, GestureStep) and step.typing is not None:
            while getattr(self._step(0), "typing", None) == step.typing:
                self._move_on()

    def press_key(self, key: str) -> None:
        if isinstance(step := self._step(0), KeyStep) and step.key.casefold() == key.casefold():
            self._move_on()

    def press_button(self, label: str) -> None:
        if isinstance(step := self._step(0), ButtonStep) and step.button == label:
            self._move_on()

    def launch(self) -> None:
        if isinstance(self._step(0), LaunchStep):
            self._move_on()

    def _is(self, felt: Felt, step: GestureStep) -> bool:
        box = step.target and step.target.box
        off_mm = np.linalg.norm(boxes.gap(box or np.tile(middle(step.points), 2), np.tile(felt.at, 2)) * self.size_mm)
        allowed_mm = (_MOTION_MM if step.direction else _PRESS_MM)[not box]
        return (felt.gesture, felt.direction) == (step.gesture, step.direction) and bool(off_mm <= allowed_mm)

    def _move_on(self) -> None:
        self._next, self._tapped_in = self._next + 1, False
        left, coming = self._screen(-1, "after"), self._screen(0, "before")
        self._lingers_s, self._seen = LINGERS_S if left and coming and left.node != coming.node else 0, False

    def _step(self, offset: int) -> Step | None:
        index = self._next + offset
        return self._steps[self._actions[index]] if 0 <= index < len(self._actions) else None

    def _screen(self, offset: int, side: str) -> Screen | None:
        screen = self._screens.get(getattr(self._step(offset), side, None) or "")
        return screen if screen and screen.picture else None

    def _draw(self, screen: Screen | None) -> Image:
        if screen is None:  # after a step that was added by hand, the next recorded screen; or else the last
            later = (self._screen(offset, "before") for offset in range(len(self._actions) - self._next))
            earlier = (self._screen(-offset, "after") for offset in range(1, self._next + 1))
            screen = None if isinstance(self._step(0), GestureStep) else next(filter(None, (*later, *earlier)), None)
        if screen and screen.picture:
            return filled_in(self._case.pictures.rgba(screen.picture))
        number = self.step_number or len(self._case.steps) + 1
        return stand_in(self.size_mm[0] / self.size_mm[1], number, self._step(0), self._texts_expected(number))

    def _texts_expected(self, before: int) -> list[str]:
        wanted = []
        for step in filter(
            None, map(self._steps.get, range(self._actions[self._next - 1] if self._next else 1, before))
        ):
            if isinstance(step, CheckStep):
                wanted += step.expect
            elif isinstance(step, GestureStep) and step.expect:
                wanted += step.expect.texts
        shown = (one for one in wanted if isinstance(one, str) or not one.absent)
        return [one if isinstance(one, str) else f"{one.beside or ''} {one.text}" for one in shown]
