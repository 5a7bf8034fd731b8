"""From a recording to a case."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from maeit.case import Case, Device, Doubt, GestureStep, Partial, Source
from maeit.errors import InputError
from maeit.files import AnyPath
from maeit.geometry import diagonal
from maeit.gestures.recognise import recognise
from maeit.scene.devices import group_by_device
from maeit.scene.observe import Scene, observe
from maeit.scene.sighting import Sighting
from maeit.video import Video

Progress = Callable[[float, float | None], None]
"""Is told the seconds of video done, and their total where the file states it."""
_UNSEEN_S = 0.4  # a display that is out of sight for longer may have been touched unseen


def extract(path: AnyPath, progress: Progress | None = None) -> Case:
    """The gestures in a recording. Raises `InputError` if it cannot be read or shows no display."""
    return analyse(path, progress)[0]


def analyse(path: AnyPath, progress: Progress | None = None) -> tuple[Case, Scene]:
    """The case, and the scene that it was read from."""
    with Video(path) as video:
        scene = observe(video, progress and (lambda time_s: progress(time_s, video.duration_s)))
    if not scene.sightings:
        cut = f" before the damage at {video.damage.at_s:.1f} s" if video.damage else ""
        raise InputError(f"{path} shows no device{cut}: film the whole display, switched on and in focus.")

    devices: list[Device] = []
    steps: list[GestureStep] = []
    doubts: list[Doubt] = []
    groups, untouched = sorted(group_by_device(scene.sightings), key=_prominence, reverse=True), []
    for group in groups:
        name = f"device-{len(devices) + 1}"
        found = [recognise(sighting, name) for sighting in group]
        if any(own_steps for own_steps, _ in found):
            devices.append(_device(name, group))
            steps += [step for own_steps, _ in found for step in own_steps]
        else:
            untouched.append(group)
        doubts += [doubt for _, own_doubts in found for doubt in own_doubts]
    doubts += _unseen(
        [s for group in groups if not devices or all(group is not g for g in untouched) for s in group], video.end_s
    )
    case = Case(
        source=Source(video=Path(path).name, frame_size=video.size, duration_s=round(video.end_s, 3)),
        partial=video.damage and Partial(at_s=round(video.damage.at_s, 3), reason=video.damage.reason),
        devices=devices or [_device("device-1", groups[0])],
        steps=sorted(steps, key=lambda step: step.start_s),
        doubts=sorted(doubts, key=lambda doubt: doubt.start_s),
    )
    return case, scene


def _prominence(group: list[Sighting]) -> float:
    return sum(len(s.moments) * s.presence * diagonal(s.moments["corners"][0]) for s in group)


def _device(name: str, group: list[Sighting]) -> Device:
    longest = max(group, key=lambda sighting: len(sighting.moments))
    first = longest.moments[0]
    corners, time_s = first["corners"].astype(float).round(1).tolist(), round(float(first["time_s"]), 3)
    return Device(name=name, screen_corners=corners, screen_corners_at_s=time_s, aspect=round(longest.aspect, 3))


def _unseen(sightings: list[Sighting], end_s: float) -> list[Doubt]:
    doubts, seen_until_s = [], 0.0
    for start_s, last_s in [*sorted(tuple(s.moments["time_s"][[0, -1]]) for s in sightings), (end_s, np.inf)]:
        if start_s - seen_until_s > _UNSEEN_S:
            doubts.append(
                Doubt(start_s=round(seen_until_s, 3), end_s=round(start_s, 3), reason="the display was not seen")
            )
        seen_until_s = max(seen_until_s, last_s)
    return doubts
