"""One pass over a video: finds the displays in it and follows each."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from maeit.arrays import Image
from maeit.geometry import grown, overlap, sides
from maeit.scene.detector import LIKELY_DEVICE, Detections, detect
from maeit.scene.display import fix_in_box
from maeit.scene.layout import DETECTOR_PX
from maeit.scene.sighting import Sighting
from maeit.scene.watch import Watch
from maeit.video import Frame
from maeit.video.frame import usual_scale

_LEAST_GAP_S = 0.024  # the shortest tap spans two frames at 30 a second; more adds only cost
_DETECT_EVERY_S, _SEARCH_EVERY_S = 0.5, 0.15
_MOST_DISPLAYS = 3
_SAME_DISPLAY = 0.4  # overlap


@dataclass(frozen=True)
class Scene:
    sightings: list[Sighting]
    detections: list[tuple[float, Detections]]


def observe(frames: Iterable[Frame], progress: Callable[[float], None] | None = None) -> Scene:
    """`progress` is told the time of each frame used."""
    watches: list[Watch] = []
    scene, detected_s = Scene([], []), -np.inf

    def wanted_scale() -> float:
        return usual_scale(max((watch.wanted_scale for watch in watches), default=0.1))

    for frame, ready_scale, image in _read_ahead(frames, wanted_scale):
        if frame.time_s - detected_s >= (_DETECT_EVERY_S if watches else _SEARCH_EVERY_S):
            detected_s = frame.time_s
            scene.detections.append((frame.time_s, _search(frame, watches, len(scene.detections))))
        if watches:
            scale = wanted_scale()
            image, hands = image if scale == ready_scale else frame.rgb(scale), scene.detections[-1][1].hands
            for watch in watches:
                hand_near = any(overlap(box.corners, grown(watch.corners, 0.1)) > 0 for box in hands)
                watch.see(frame, image, scale, hand_near)
            for i, watch in reversed(list(enumerate(watches))):
                if watch.lost or any(overlap(watch.corners, older.corners) > _SAME_DISPLAY for older in watches[:i]):
                    scene.sightings.extend(watches.pop(i).finish())
        if progress:
            progress(frame.time_s)
    for watch in watches:
        scene.sightings.extend(watch.finish())
    scene.sightings.sort(key=lambda sighting: sighting.moments["time_s"][0])
    return scene


def _read_ahead(frames: Iterable[Frame], scale: Callable[[], float]) -> Iterator[tuple[Frame, float, Image]]:
    """The frames worth using, each decoded and scaled on another thread while the last is worked on."""
    remaining = iter(frames)

    def read(after_s: float, scale: float) -> tuple[Frame, float, Image] | None:
        frame = next((frame for frame in remaining if frame.time_s - after_s >= _LEAST_GAP_S), None)
        return (frame, scale, frame.rgb(scale)) if frame else None

    with ThreadPoolExecutor(1) as reader:
        coming = reader.submit(read, -np.inf, scale())
        while ready := coming.result():
            coming = reader.submit(read, ready[0].time_s, scale())
            yield ready


def _search(frame: Frame, watches: list[Watch], attempt: int) -> Detections:
    """Starts a watch on each new display. While there is none, looks for very large and very small ones too."""
    side_px = DETECTOR_PX if watches else (DETECTOR_PX, 576, 192)[attempt % 3]
    scale = min(1, side_px / max(frame.size))
    found = detect(frame.rgb(scale), scale, side_px)
    for box in found.devices:
        known = [watch for watch in watches if overlap(box.corners, watch.corners) > _SAME_DISPLAY]
        if not known and box.score > LIKELY_DEVICE and len(watches) < _MOST_DISPLAYS:
            scale = usual_scale(DETECTOR_PX / max(sides(box.corners)))
            if fix := fix_in_box(frame.rgb(scale), scale, box.corners):
                watches.append(Watch(fix, frame.time_s))
    for watch in watches:
        watch.scores.append(
            max((b.score for b in found.devices if overlap(b.corners, watch.corners) > _SAME_DISPLAY), default=0)
        )
    return found
