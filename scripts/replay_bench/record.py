"""Films a seeded walk through a live app: each step is drawn from all that the app offers at that moment."""

import json
import zlib
from bisect import bisect_right
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np

from maeit import boxes
from maeit.arrays import Array, Image
from maeit.drivers.chromium import chromium_touch
from maeit.files import atomic
from maeit.replay.driver import Stroke
from maeit.studio.assets import Assets, Page
from maeit.studio.chance import Dice
from maeit.studio.directed import DirectedTester
from maeit.studio.motion import RATE_HZ
from maeit.studio.recording import film
from maeit.studio.stage import Stage
from maeit.studio.tester import Touch
from scripts.replay_bench.judge import differences
from scripts.replay_bench.phone import Phone, sensed

FRAME_PX, FPS = (512, 896), 30
_FILL = (0.76, 0.88)  # of the frame: the display is about 600 to 800 px long
_STEPS = (6, 8)
_REPEATED = 0.5  # what is left of a move's weight each time that it is made
_SHOT_S = 0.06  # between pictures of the app while a finger moves
_HELD_SHOT_S = 0.2
_AFTER_LIFT_S = (0.06, 0.18)  # pictures of its answer on the way
_AT_REST_S = 0.36
_LOOK_S = (0.6, 1.0)  # a tester takes in the answer
_WAYS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}

Offer = dict[str, Any]


def app_of(name: str) -> str:
    return name.rpartition("-")[0]


def record(name: str, phone: Phone, video: Path, steps: int | None = None) -> None:
    """Writes the video, and beside it labels that also hold each step's move and the app's state after it."""
    seed = zlib.crc32(name.encode())
    choices, manner, optics = (Dice(seed, part) for part in range(3))
    state, tolerances, size_mm = phone.open(app_of(name)), phone.ask("tolerances"), phone.model.size_mm
    first, screens = state, _Screens(phone)
    page = Page(screens.at(0), "phone", (0, 0), np.zeros((0, 4)))
    stage = Stage(optics, Assets(), page, FRAME_PX, optics.uniform(*_FILL), size_mm)
    tester, made, truths = DirectedTester(manner, stage.grip, size_mm), Counter[str](), []
    count = int(choices.integers(_STEPS[0], _STEPS[1] + 1))
    for _ in range(steps or count):
        offers = phone.ask("offers")
        offer = _choose(choices, offers, made)
        touches = _make(offer, choices, tester, phone)
        before, state = state, screens.follow(touches)
        truth = _truth(offer, offers, touches, size_mm) | {"state": state}
        if not differences(
            truth, before["values"], before["values"], before | {"travel": [0, 0], "stops": []}, tolerances
        ):
            raise RuntimeError(f"{name}: {offer['move']} {offer['label']} did nothing that the judge could tell")
        truths.append(truth)
        tester.look(manner.uniform(*_LOOK_S))
    video.parent.mkdir(parents=True, exist_ok=True)
    labels = film(video, optics, stage, tester.leave(), screens.at, FPS)
    labels["steps"] = [step | truth for step, truth in zip(labels["steps"], truths, strict=True)]
    with atomic(video.with_suffix(".json")) as draft:
        draft.write_text(json.dumps(labels | {"state": first, "tolerances": tolerances}), "utf-8")


def _choose(dice: Dice, offers: list[Offer], made: Counter[str]) -> Offer:
    move = dice.weighted({offer["move"]: offer["weight"] * _REPEATED ** made[offer["move"]] for offer in offers})
    made[move] += 1
    return dice.pick([offer for offer in offers if offer["move"] == move])


def _make(offer: Offer, dice: Dice, tester: DirectedTester, phone: Phone) -> list[Touch]:
    """Swipes go far enough to turn a page at any speed."""
    box, size_mm, gesture = np.array(offer["box"]), phone.model.size_mm, offer["gesture"]
    way = dice.pick(offer["ways"]) if offer["ways"] else ""
    ahead = np.array(_WAYS.get(way, (0, 0)))
    travel = ahead * [dice.uniform(0.58, 0.72), dice.uniform(0.25, 0.42)] + ahead[::-1] * dice.normal(0, 0.015)
    if offer["knob"] is not None:
        start = box[:2] + boxes.size(box) * (0.04 + 0.92 * offer["knob"], 0.5)
        travel = ahead * boxes.size(box) * dice.uniform(0.22, 0.33)
    elif offer["surface"]:
        spots = (0.5 - travel / 2 + dice.uniform(-1, 1, 2) * np.where(ahead, 0.06, 0.17) for _ in range(100))
        start = next(spot for spot in spots if phone.ask("free", offer["move"], *spot))
    else:
        start = box[:2] + boxes.size(box) * (0.25 + 0.5 * dice.beta(2, 2, 2))
        start = np.where(ahead, 0.5 - travel / 2, start)
    point = (start - 0.5) * size_mm
    if way in _WAYS:
        return tester.swipe(point, travel * size_mm, flick=offer["knob"] is None and dice.chance(0.5))
    if gesture == "zoom":
        return tester.zoom(point, dice.uniform(1.6, 2.4) ** (1 if way == "in" else -1))
    if gesture == "rotate":
        return tester.rotate(point, dice.uniform(0.85, 1.5) * (1 if way == "cw" else -1))
    return getattr(tester, gesture)(point)


def _strokes(touches: list[Touch], size_mm: Array) -> tuple[Stroke, ...]:
    strokes = []
    for touch in touches:
        times = touch.start_s - touches[0].start_s + np.arange(len(touch.reaches)) / RATE_HZ
        for finger, path in enumerate(touch.path_mm.transpose(1, 0, 2)):
            pressed = touch.kind in ("tap", "long_press")  # the pad's roll stays within the phone's slop
            shares = np.broadcast_to(path[0] if pressed else path, path.shape) / size_mm + 0.5
            strokes.append(Stroke(finger, np.column_stack([times, shares.clip(0, 1)])))
    return sensed(strokes, size_mm)


def _truth(offer: Offer, offers: list[Offer], touches: list[Touch], size_mm: Array) -> dict[str, Any]:
    others = [other for other in offers if other["move"] == offer["move"] and other["label"] != offer["label"]]
    nearest = min(others, key=lambda other: np.abs(np.subtract(other["box"], offer["box"])).sum(), default=None)
    truth = {"offer": offer | {"other": nearest and nearest["label"]}, "target_box": offer["box"]}
    if offer["ways"]:
        truth["path"] = [stroke.path.round(4).tolist() for stroke in _strokes(touches, size_mm)]
    return truth | {"gesture": offer["gesture"]}


class _Screens:
    """What the app showed, on the tester's clock."""

    def __init__(self, phone: Phone) -> None:
        self._phone, self._times_s, self._pictures = phone, [0.0], [phone.look()]

    def at(self, time_s: float) -> Image:
        return self._pictures[bisect_right(self._times_s, time_s) - 1]

    def follow(self, touches: list[Touch]) -> dict[str, Any]:
        """Makes the gesture on the phone, and returns the state in which the app comes to rest."""
        phone, start_s, end_s, stamps = self._phone, touches[0].start_s, touches[-1].end_s, []

        def send(command: str, parameters: dict[str, Any]) -> Any:
            if parameters.get("type") == "mouseReleased":  # of a long press
                for held_s in np.arange(_HELD_SHOT_S, end_s - start_s, _HELD_SHOT_S):
                    self._take(start_s + held_s, _HELD_SHOT_S)
            answer = phone.devtools(command, parameters)
            if "timestamp" in parameters:
                stamps.append(parameters["timestamp"])
                time_s = start_s + stamps[-1] - stamps[0]
                if parameters["type"] == "touchMove" and self._times_s[-1] + _SHOT_S <= time_s < end_s - _SHOT_S:
                    self._take(time_s)
            return answer

        phone.ask("hold")
        strokes = _strokes(touches, phone.model.size_mm)
        chromium_touch(send, [(stroke.finger, stroke.path.tolist()) for stroke in strokes], phone.model.size)
        for after_s, since_s in zip(_AFTER_LIFT_S, np.diff(_AFTER_LIFT_S, prepend=0), strict=True):
            self._take(end_s + after_s, since_s)
        phone.ask("release")
        state = phone.ask("rest")
        self._take(end_s + _AT_REST_S)
        return state

    def _take(self, time_s: float, after_s: float = 0) -> None:
        if after_s:
            self._phone.ask("advance", after_s)
        self._times_s.append(time_s)
        self._pictures.append(self._phone.look())
