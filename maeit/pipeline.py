"""From a recording to a case."""

from collections.abc import Callable
from pathlib import Path

from maeit.case import Case, Device, Doubt, GestureStep, Partial, Pictures, SecretStep, Source
from maeit.errors import InputError
from maeit.files import AnyPath
from maeit.geometry import diagonal
from maeit.gestures.doubts import unseen_spans
from maeit.gestures.recognise import recognise
from maeit.gui.join import Joiner
from maeit.scene.devices import group_by_device
from maeit.scene.observe import Scene, observe
from maeit.scene.sighting import Sighting
from maeit.video import Video

Progress = Callable[[float, float | None], None]
"""Is told the seconds of video done, and their total where the file states it."""


def extract(path: AnyPath, progress: Progress | None = None, threads: int = 0) -> Case:
    """The gestures in a recording. Raises `InputError` if it cannot be read or shows no display.

    `threads` is the number that decode; 0 fits it to the machine.
    """
    return analyse(path, progress, threads)[0]


def analyse(path: AnyPath, progress: Progress | None = None, threads: int = 0) -> tuple[Case, Scene]:
    """The case, and the scene that it was read from."""
    with Video(path, threads) as video:
        scene = observe(video, progress and (lambda time_s: progress(time_s, video.duration_s)))
    if not scene.sightings:
        cut = f" before the damage at {video.damage.at_s:.1f} s" if video.damage else ""
        raise InputError(f"{path} shows no device{cut}: film the whole display, switched on and in focus.")

    groups = sorted(group_by_device(scene.sightings), key=_prominence, reverse=True)
    used: list[list[Sighting]] = []
    steps: list[GestureStep | SecretStep] = []
    joiner = Joiner()
    doubts: list[Doubt] = []
    for group in groups:
        found = [recognise(sighting, _name(len(used))) for sighting in group]
        steps += [step for s, (own, _) in zip(group, found, strict=True) for step in joiner.join(s, own)]
        doubts += [doubt for _, own_doubts in found for doubt in own_doubts]
        if any(own_steps for own_steps, _ in found):
            used.append(group)
    used = used or groups[:1]
    doubts += unseen_spans([sighting for group in used for sighting in group], video.end_s)
    steps.sort(key=lambda step: step.start_s or 0)
    case = Case(
        source=Source(video=Path(path).name, frame_size=video.size, duration_s=round(video.end_s, 3)),
        partial=Partial(at_s=round(video.damage.at_s, 3), reason=video.damage.reason) if video.damage else None,
        devices=[_device(_name(i), group) for i, group in enumerate(used)],
        steps=[*steps],
        doubts=sorted(doubts, key=lambda doubt: doubt.start_s),
        screens=joiner.screens or None,
    )
    return case.with_pictures(Pictures(held=joiner.pictures)), scene


def _name(index: int) -> str:
    return f"device-{index + 1}"


def _prominence(group: list[Sighting]) -> float:
    return sum(len(s.moments) * diagonal(s.moments["corners"][0]) for s in group)


def _device(name: str, group: list[Sighting]) -> Device:
    longest = max(group, key=lambda sighting: len(sighting.moments))
    first = longest.moments[0]
    corners, time_s = first["corners"].astype(float).round(1).tolist(), round(float(first["time_s"]), 3)
    return Device(name=name, screen_corners=corners, screen_corners_at_s=time_s, aspect=round(longest.aspect, 3))
