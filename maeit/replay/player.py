"""The closed loop: look, check, find, touch once, check."""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache, partial

import numpy as np

from maeit.case import (
    ButtonStep,
    Case,
    CheckStep,
    GestureStep,
    KeyStep,
    LaunchStep,
    SecretStep,
    Step,
    TypeStep,
    WaitStep,
)
from maeit.case.wording import in_words
from maeit.errors import InputError, stopped
from maeit.gui.keyboard import UNKNOWN
from maeit.gui.page import Page
from maeit.replay.aiming import Aim, NotHere, aim
from maeit.replay.buttons import press_button
from maeit.replay.driver import Driver
from maeit.replay.eyes import Eyes
from maeit.replay.judging import check_again, check_reaction, check_screen, check_texts
from maeit.replay.pictures import gives_away, picture
from maeit.replay.preflight import Options
from maeit.replay.results import CaseResult, Mismatch, Status, StepResult
from maeit.replay.scrolling import search
from maeit.replay.strokes import touch_for
from maeit.replay.typist import type_text, with_keyboard

_EXAMPLES = 4  # of a node's recordings that a page is compared with
_USUAL_ASPECT = 0.5


class Player:
    """Plays one case that has passed the preflight."""

    def __init__(self, case: Case, drivers: Mapping[str | None, Driver], options: Options) -> None:
        self._case, self._options, self._screens = case, options, case.screens_by_id
        self._eyes = {name: Eyes(driver) for name, driver in drivers.items()}
        self._page = lru_cache(2 * _EXAMPLES)(lambda name: Page.of(case, self._screens[name]))
        self._secrets = {value for s in case.steps if isinstance(s, SecretStep) and (value := options.secret(s.name))}
        self._secrets |= {value for value in options.secrets.values() if len(value) > 3}  # a set-up may have typed one
        # Whether the content may lie otherwise than in the recording.
        self._moved = options.from_step > 1 and bool(getattr(case.steps[options.from_step - 2], "direction", None))
        self._typed_run: int | None = None
        self._pictures: dict[str, bytes] = {}

    def play(self, name: str, progress: Callable[[StepResult], None]) -> CaseResult:
        results: list[StepResult] = []
        going, broken = True, False
        for number, step in enumerate(self._case.steps, 1):
            if not going or number < self._options.from_step:
                results.append(StepResult(number, in_words(step), "skipped"))
                continue
            results.append(self._result(number, step))
            progress(results[-1])
            going, broken = results[-1].status == "passed", results[-1].status == "error"
        return CaseResult(name, results, stopped=broken)

    def _result(self, number: int, step: Step) -> StepResult:
        eyes = self._eyes[self._case.device_named(step.device)]
        status: Status = "passed"
        self._pictures, started_s, miss = {}, eyes.driver.now_s(), None
        try:
            reason = self._do(step, eyes)
        except Mismatch as mismatch:
            status, reason, miss = "failed", str(mismatch), mismatch.box
            eyes.last = eyes.last if mismatch.picture is None else Page(mismatch.picture, [])
        except InputError as error:
            status, reason = "error", str(error)
        except KeyboardInterrupt as interrupt:
            status, reason = "error", stopped(interrupt)
        if eyes.last is not None and status != "error":
            acted = "Touched" in self._pictures or not isinstance(step, GestureStep) or status == "passed"
            if acted and isinstance(step, GestureStep | SecretStep) and step.after:
                self._pictures["Expected"] = picture(self._page(step.after), ())
            self._pictures["Seen"] = picture(eyes.last, self._secrets, miss=miss)
        return StepResult(
            number, in_words(step), status, self._hushed(reason), eyes.driver.now_s() - started_s, self._pictures
        )

    def _do(self, step: Step, eyes: Eyes) -> str:
        driver, timeout_s = eyes.driver, self._options.timeout_s
        if isinstance(step, GestureStep):
            return self._gesture(step, eyes)
        if isinstance(step, CheckStep):
            eyes.until(partial(check_texts, step.expect), timeout_s if step.within_s is None else step.within_s)
            return ""
        if isinstance(step, WaitStep):
            driver.wait(step.wait_s)
        elif isinstance(step, SecretStep):
            eyes.until(partial(self._check_screen, step.before), timeout_s)
            type_text(self._options.secret(step.name) or "", eyes, timeout_s)
        elif isinstance(step, TypeStep):
            type_text(step.text, eyes, timeout_s)
        elif isinstance(step, KeyStep):
            eyes.still()
            driver.press_key(step.key.casefold())
        elif isinstance(step, LaunchStep):
            driver.launch(step.app)
        elif isinstance(step, ButtonStep):
            press_button(step, driver)
        eyes.still()
        return ""

    def _gesture(self, step: GestureStep, eyes: Eyes) -> str:
        if step.before:
            start = np.array(step.points)[:, None]
            paths = (
                [np.array(p)[:, 1:] for p in step.path]
                if step.path
                else np.hstack([start, np.array(step.end_points)[:, None]])
            )
            self._pictures["Recorded"] = picture(self._page(step.before), (), list(paths))
        if self._types_instead(step, eyes):
            eyes.until(partial(self._check_outcome, step, None), self._options.timeout_s)
            return "typed as text, since no keyboard is shown"
        found = self._find(step, eyes)
        before = eyes.last
        assert before is not None
        touch = touch_for(step, tuple(found.start), eyes.driver.size_mm, self._aspect(step), found.reach)
        self._pictures["Touched"] = picture(before, self._secrets, [stroke.path[:, 1:] for stroke in touch.strokes])
        eyes.driver.touch(touch)
        if step.direction:
            self._moved = True
        elif step.before and step.after and self._screens[step.before].node != self._screens[step.after].node:
            self._moved = False
        eyes.until(partial(self._check_outcome, step, before), self._options.timeout_s)
        return found.reason

    def _types_instead(self, step: GestureStep, eyes: Eyes) -> bool:
        """A browser, or a phone with a hardware keyboard, shows no keys to tap."""
        if step.typing is not None and step.typed and UNKNOWN not in step.typed and eyes.driver.can_type:
            try:
                eyes.until(with_keyboard, min(1.0, self._options.timeout_s))
            except Mismatch:
                eyes.driver.type_text(step.typed)
                self._typed_run = step.typing
        return step.typing is not None and step.typing == self._typed_run

    def _find(self, step: GestureStep, eyes: Eyes) -> Aim:
        try:
            return eyes.until(partial(self._aim, step), self._options.timeout_s)
        except NotHere as absent:
            first, recorded = eyes.last, self._page(step.before) if step.before else None
            for page in search(step, recorded, eyes):
                self._moved = True
                try:
                    found = aim(step, recorded, page, self._aspect(step))
                except NotHere:
                    continue
                return Aim(found.start, found.reach, f"{found.reason}, after scrolling")
            eyes.last = first  # the nearest miss lies on that one
            raise absent

    def _aim(self, step: GestureStep, page: Page) -> Aim:
        self._check_screen(step.before, page)
        return aim(step, self._page(step.before) if step.before else None, page, self._aspect(step))

    def _check_screen(self, name: str | None, page: Page, node: str | None = None) -> None:
        """Against the recording with this id, and others of its node; or against those of another `node`."""
        node = node or (self._screens[name].node if name else None)
        if node:
            names = sorted((s.id for s in self._screens.values() if s.node == node), key=lambda other: other != name)
            check_screen(node, [self._page(other) for other in names[:_EXAMPLES]], page, self._moved)

    def _check_outcome(self, step: GestureStep, before: Page | None, page: Page) -> None:
        if step.expect is None:
            return
        if step.expect.changes and before is not None:
            check_reaction(before, page, [self._page(name) for name in (step.before, step.after) if name])
        if step.expect.screen:
            self._check_screen(step.after, page, step.expect.screen)
        recorded = self._page(step.after) if step.after else None
        check_texts(step.expect.texts, page, recorded)
        label = step.target.text if step.target else None
        if label in step.expect.texts and label and recorded and before and recorded.count(label) > 1:
            check_again(label, before, page)

    def _aspect(self, step: GestureStep) -> float:
        if step.before and self._screens[step.before].picture:
            return float(np.divide(*self._page(step.before).extent[:2]))
        named = self._case.device_named(step.device)
        return next(
            (device.aspect for device in self._case.devices if device.name == named and device.aspect), _USUAL_ASPECT
        )

    def _hushed(self, reason: str) -> str:
        """A reason quotes what the display shows, which may be a secret that was typed."""
        for secret in self._secrets:
            reason = reason.replace(secret, "***")
        return re.sub(
            r'"([^"]*)"', lambda m: '"***"' if any(gives_away(m[1], s) for s in self._secrets) else m[0], reason
        )
