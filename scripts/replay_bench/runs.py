"""One replay of one recording on one phone, with or without a fault."""

import json
import zlib
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import numpy as np

from maeit import boxes
from maeit.case import Target, load_case
from maeit.evaluation import load_labels
from maeit.evaluation.matching import match_steps
from maeit.replay.driver import Driver, Touch
from maeit.replay.preflight import Options
from maeit.replay.results import CaseResult, StepResult
from maeit.replay.strokes import touch_for
from maeit.replay.suite import Suite
from maeit.robot.sim import simulated_rig
from scripts.replay_bench.cases import true_step
from scripts.replay_bench.phone import MODELS, RECORDED, LiveGlass, Phone
from scripts.replay_bench.record import app_of
from scripts.replay_bench.scores import Run, Score, fault_score, score_run

DRIVERS = ("webdriver", "robot")
ORACLE = "oracle"
"""In place of a twin: the true gestures, at the places that the page itself gives. It checks the benchmark."""
FAULTS: dict[str, Callable[[dict[str, Any]], bool]] = {
    "dead-button": lambda offer: True,
    "wrong-label": lambda offer: offer["lettered"],
    "wrong-page": lambda offer: offer["opens"] and offer["other"] is not None,
    "pop-up": lambda offer: True,
}
"""Which taps each can be planted on."""


def fault_step(run: Run, truth: dict[str, Any]) -> int | None:
    """The number of the step whose target gets the fault; None if the recording has no such step."""
    taps = [(n, step["offer"]) for n, step in enumerate(truth["steps"], 1) if step["gesture"] == "tap"]
    fit = [n for n, offer in taps if FAULTS[str(run.fault)](offer)]
    return fit[zlib.crc32(f"{run.recording} {run.fault}".encode()) % len(fit)] if fit else None


def play(run: Run, phone: Phone, labels: Path, cases: Path, timeout_s: float) -> tuple[Score, CaseResult]:
    truth = json.loads(labels.read_bytes())
    states = {0: phone.open(app_of(run.recording))}
    planted, glass = fault_step(run, truth) if run.fault else None, LiveGlass(phone)

    def plant(before: int) -> None:
        """Just before its step, so that no earlier one can see it and there is one right step to fail at."""
        if before == planted:
            offer = truth["steps"][before - 1]["offer"]
            phone.ask("reveal", offer["move"], offer["label"])
            phone.ask("plant", run.fault, offer["move"], offer["label"], offer["other"])
            glass.changed()

    def note(step: StepResult) -> None:
        states[step.number] = phone.ask("rest")
        plant(step.number + 1)

    plant(1)
    with simulated_rig(glass) if run.driver == "robot" else nullcontext(phone) as driver:
        if run.twin == ORACLE:
            result = CaseResult(run.name, list(_oracle(truth, phone, driver, note)))
            return score_run(run, truth, list(range(1, len(truth["steps"]) + 1)), result, states), result
        path = cases / f"{run.twin}.json"
        case = load_case(path)
        suite = Suite(
            lambda *_: nullcontext({case.devices[0].name: driver}), Options(timeout_s=timeout_s, unreviewed=True)
        )
        [result] = suite.run({run.name: path}, lambda _, step: note(step))
    paired = {
        pair.truth.start_s: case.steps.index(pair.step) + 1 for pair in match_steps(load_labels(labels), case).pairs
    }
    score = score_run(run, truth, [paired.get(step["start_s"]) for step in truth["steps"]], result, states)
    return (fault_score(score, planted, result) if planted else score), result


def _oracle(
    truth: dict[str, Any], phone: Phone, driver: Driver, note: Callable[[StepResult], None]
) -> Iterator[StepResult]:
    for number, label in enumerate(truth["steps"], 1):
        touch = _true_touch(label, phone)
        if touch:
            driver.look()
            driver.touch(touch)
        result = StepResult(
            number, label["gesture"], "passed" if touch else "failed", "" if touch else "it is out of reach"
        )
        note(result)
        yield result


def _true_touch(label: dict[str, Any], phone: Phone) -> Touch | None:
    offer, start = label["offer"], np.mean(label["points"], 0)
    if (here := phone.ask("reveal", offer["move"], offer["label"])) is None:
        return None
    step = true_step(label, target=Target(box=offer["box"], role=None if offer["knob"] is None else "slider"))
    size_mm, aspect = tuple(phone.model.size_mm), float(np.divide(*MODELS[RECORDED].size))
    if not offer["surface"]:
        offset = (start - offer["box"][:2]) / boxes.size(offer["box"])
        return touch_for(step, tuple(here["box"][:2] + offset * boxes.size(here["box"])), size_mm, aspect, here["box"])
    for down in (0, 0.05, -0.05, 0.1, -0.1, 0.2, -0.2):  # on another display, a control may lie under a finger
        touch = touch_for(step, (start[0], start[1] + down), size_mm, aspect)
        if all(phone.ask("free", offer["move"], *stroke.path[0, 1:]) for stroke in touch.strokes):
            return touch
    return None
