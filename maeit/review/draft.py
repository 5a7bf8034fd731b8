"""A case in the middle of one edit, and what edits share."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import TypeAlias

import numpy as np

from maeit.arrays import Array
from maeit.case import Case, CheckStep, GestureStep, Pictures, Screen, SecretStep, Step, WaitStep, encode_picture
from maeit.errors import InputError
from maeit.geometry import project, sides
from maeit.gui.page import Page
from maeit.review.footage import Footage
from maeit.review.placing import Placing, stored_corners
from maeit.review.records import changed

Recorded: TypeAlias = GestureStep | SecretStep
_PAGES_KEPT = 24


class Desk:
    """What lasts from one edit of a case to the next."""

    def __init__(self, case: Case, footage: Footage | None) -> None:
        self.footage, self.placing = footage, Placing(footage)
        self.held: dict[str, bytes] = {}
        self.pictures = Pictures(case.pictures.folder, self.held)
        self.screen_ids = set(case.screens_by_id)  # undo can bring any of them back
        self.rejoined: dict[tuple[str | None, float], tuple[GestureStep, Screen]] = {}
        """Steps, and the screens that they led to, as they were before the next step was deleted."""
        self._blank = case.with_pictures(self.pictures)
        self._picture = lru_cache(_PAGES_KEPT)(self._read)

    def page(self, screen: Screen) -> Page:
        return replace(self._picture(screen.picture), elements=screen.elements)

    def keep(self, rgba: Array) -> str:
        name, self.held[name] = encode_picture(rgba)
        return name

    def hold(self, case: Case) -> None:
        """Saving deletes the pictures that are out of use, and undo must still find them."""
        for name in case.picture_names - self.held.keys():
            with suppress(InputError):
                self.held[name] = case.pictures.data(name)

    def _read(self, picture: str | None) -> Page:
        with suppress(InputError):  # a lost picture must not stop an edit
            return Page.of(self._blank, Screen(id="-", node="-", picture=picture))
        return self._read(None)


class Draft:
    def __init__(self, case: Case, desk: Desk) -> None:
        self.base, self.desk = case, desk
        self.steps, self.doubts, self.screens = list(case.steps), list(case.doubts), case.screens_by_id

    def finished(self) -> Case:
        """The new case, without the screens that this edit left unused."""
        unused = used_screens(self.base.steps) - used_screens(self.steps)
        screens = {name: screen for name, screen in self.screens.items() if name not in unused}
        missing = {step.expect.screen for _, step in self.gestures() if step.expect}
        missing -= {screen.node for screen in screens.values()}
        kept = [screen for name, screen in self.screens.items() if name in screens or screen.node in missing]
        case = changed(self.base, steps=self.steps, doubts=self.doubts, screens=kept or None)
        return case.with_pictures(self.desk.pictures)

    def step(self, index: int) -> Step:
        if index >= len(self.steps):
            raise InputError(f"There is no step {index + 1}.")
        return self.steps[index]

    def gesture(self, index: int) -> GestureStep:
        if not isinstance(step := self.step(index), GestureStep):
            raise InputError(f"Step {index + 1} is no gesture.")
        return step

    def gestures(self) -> Iterator[tuple[int, GestureStep]]:
        return ((index, step) for index, step in enumerate(self.steps) if isinstance(step, GestureStep))

    def page(self, screen: str | None) -> Page | None:
        return self.desk.page(self.screens[screen]) if screen else None

    def node(self, screen: str | None) -> str | None:
        return self.screens[screen].node if screen else None

    def aspect(self, step: Step) -> float:
        """Of the display when the step was made: it may have been turned since the device was measured."""
        before = step.before if isinstance(step, Recorded) else None
        if before and self.screens[before].picture and (page := self.page(before)):
            return float(page.extent[0] / page.extent[1])
        return float(np.divide(*sides(stored_corners(self.base, step.device))))

    def placed(self, step: GestureStep) -> GestureStep:
        """With the `frame_points` that go with its `points`."""
        to_frame = self.desk.placing.to_frame(self.base, step.device, step.start_s)
        return changed(step, frame_points=project(to_frame, step.points).round(1).tolist())

    def beside(self, gap: int, way: int, device: str | None) -> tuple[int, Recorded] | None:
        """The device's recorded step before (-1) or after (1) the gap in front of step `gap`.

        None where an action lies between, which may change the screen.
        """
        for index in range(gap - 1, -1, -1) if way < 0 else range(gap, len(self.steps)):
            step = self.steps[index]
            if self.same_device(step.device, device) and not isinstance(step, CheckStep | WaitStep):
                return (index, step) if isinstance(step, Recorded) else None
        return None

    def same_device(self, a: str | None, b: str | None) -> bool:
        return self.base.device_named(a) == self.base.device_named(b)

    def gap_at(self, time_s: float) -> int:
        """The index of the first step that starts later."""
        return next((i for i, step in enumerate(self.steps) if (start_of(step) or 0) > time_s), len(self.steps))


def start_of(step: Step) -> float | None:
    return step.start_s if isinstance(step, Recorded) else None


def used_screens(steps: list[Step]) -> set[str]:
    return {name for step in steps if isinstance(step, Recorded) for name in (step.before, step.after) if name}
