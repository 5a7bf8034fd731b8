"""Draws what was found on the recording: boxes, corners, fingertips and gestures."""

import struct
from bisect import bisect_right
from pathlib import Path

import cv2
import numpy as np

from maeit.arrays import Image
from maeit.case import Case, GestureStep
from maeit.errors import InputError
from maeit.files import AnyPath, atomic, check_writable, os_errors
from maeit.geometry import UNIT_SQUARE, homography, project
from maeit.pen import Pen, disc
from maeit.pipeline import Progress
from maeit.scene.observe import Scene
from maeit.scene.sighting import Sighting
from maeit.video import Video, write_video

_BOX, _DISPLAY, _TIP, _THUMB = (150, 150, 150), (0, 200, 255), (255, 60, 200), (255, 170, 230)
_SURE, _UNSURE = (40, 220, 90), (255, 170, 0)
_LINGER_S = 0.5  # a tap is too short to see unless its mark stays
_SURE_HEAT = 0.25


def annotate(source: AnyPath, out: AnyPath, case: Case, scene: Scene, progress: Progress | None = None) -> None:
    with Video(source) as video, atomic(out) as draft:
        with write_video(draft, video.size, 30) as writer:
            for frame in video:
                writer.add(draw_moment(frame.rgb(), frame.time_s, case, scene), frame.time_s)
                if progress:
                    progress(frame.time_s, case.source.duration_s)
        with draft.open("ab") as file:
            file.write(_seal(file.tell()))


def check_replaceable(out: Path, force: bool) -> None:
    """Raises `InputError` unless `out` is new, or is an annotated video just as maeit wrote it."""
    check_writable(out)
    if out.suffix.lower() != ".mp4":
        raise InputError(f"Cannot write {out}: the annotated video is an MP4, so its name must end in .mp4.")
    if force or not out.exists() or not (size := out.stat().st_size):
        return
    seal = _seal(max(size - len(_seal(0)), 0))
    with os_errors("read", out), out.open("rb") as file:
        file.seek(max(size - len(seal), 0))
        if file.read() != seal:
            raise InputError(f"{out} exists and is not maeit's own. Choose another name, or use --force to replace it.")


def _seal(size: int) -> bytes:
    """An MP4 box that players skip. It states the size of what precedes it, so no editor's output has it right."""
    return struct.pack(">I4s8sQ", 24, b"free", b"by maeit", size)


def draw_moment(image: Image, time_s: float, case: Case, scene: Scene) -> Image:
    pen, stroke = Pen(image), max(1, max(image.shape) / 640)
    _, found = scene.detections[max(bisect_right(scene.detections, time_s, key=lambda pair: pair[0]) - 1, 0)]
    for box in found.hands + found.devices:
        pen.line(box.corners, _BOX, stroke / 2, closed=True)
    seen = [s for s in scene.sightings if s.moments["time_s"][0] <= time_s <= s.moments["time_s"][-1] + 0.05]
    for sighting in seen:
        moment = sighting.moments[sighting.index_at(time_s)]
        pen.line(moment["corners"], _DISPLAY, stroke, closed=True)
        pen.fill(disc(moment["corners"][0], 3 * stroke), _DISPLAY)
        for (_, digit), pad in np.ndenumerate(moment["pads"]):
            if pad["heat"] > _SURE_HEAT:
                pen.fill(
                    disc(project(np.linalg.inv(moment["to_view"]), pad["view_xy"]), 2.5 * stroke), (_TIP, _THUMB)[digit]
                )
    shown = [
        (n, step) for n, step in enumerate(case.gesture_steps, 1) if step.start_s <= time_s <= step.end_s + _LINGER_S
    ]
    for row, (number, step) in enumerate(shown):
        colour = _UNSURE if step.needs_review else _SURE
        if seen:
            _draw_step(pen, step, time_s, seen, colour, stroke)
        text, size = f"{number}. {step.gesture} {step.direction or ''}", 0.55 * stroke
        (width, height), _ = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, size, round(stroke))
        bottom = image.shape[0] - 2 * height * row
        cv2.rectangle(image, (0, bottom - 2 * height), (width + height, bottom), (0, 0, 0), -1)
        cv2.putText(image, text, (height // 2, bottom - height // 2), 0, size, colour, round(stroke), cv2.LINE_AA)
    return image


def _draw_step(
    pen: Pen, step: GestureStep, time_s: float, seen: list[Sighting], colour: tuple[int, ...], stroke: float
) -> None:
    def to_frame(sighting: Sighting, at_s: float) -> np.ndarray:
        return homography(UNIT_SQUARE, sighting.moments["corners"][sighting.index_at(at_s)])

    touched = min(seen, key=lambda s: np.abs(project(to_frame(s, step.start_s), step.points) - step.frame_points).sum())
    now = to_frame(touched, time_s)
    for point in project(now, step.points):
        pen.line(disc(point, 9 * stroke), colour, stroke * (2 if time_s <= step.end_s else 1), closed=True)
    for path in map(np.array, step.path or []):
        pen.line(project(now, path[path[:, 0] <= time_s - step.start_s, 1:]), colour, 1.5 * stroke)
