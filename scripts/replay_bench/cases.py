"""The two cases of a recording: as maeit extracts it, and corrected to the true gestures."""

import copyreg
import json
import pickle
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np

from maeit import pipeline
from maeit.case import Case, GestureStep, Pictures, save_case
from maeit.engine import weights_folder
from maeit.files import atomic, digest
from maeit.geometry import UNIT_SQUARE, homography, project
from maeit.gui.join import Joiner
from maeit.scene.album import Album, Snapshot
from maeit.scene.observe import Scene, observe
from maeit.scene.sighting import Sighting
from maeit.video import Frame

TWINS = ("corrected", "extracted")
_CODE = Path(pipeline.__file__).parent
_SCENE_NETWORKS = ("detector", "display", "hands")


def make_cases(video: Path, folder: Path) -> None:
    """Writes <twin>.json for each twin, unless the video, the code and the weights are as they were."""
    folder.mkdir(parents=True, exist_ok=True)
    watched = _stamp(video, ("scene", "video"), [weights_folder() / f"{name}.onnx" for name in _SCENE_NETWORKS])
    rest = [_CODE / "pipeline.py", Path(__file__), *sorted(weights_folder().glob("*.onnx"))]
    stamp, receipt = watched + _stamp(video, ("gestures", "gui", "text", "case"), rest), folder / "stamp"
    if receipt.is_file() and receipt.read_text() == stamp:
        return
    with patch.object(pipeline, "observe", lambda frames, _: _observed(frames, folder / f"{watched}.scene")):
        case, scene = pipeline.analyse(video, threads=1)
    save_case(case, folder / "extracted.json", force=True)
    labels = json.loads(video.with_suffix(".json").read_bytes())
    save_case(_corrected(case, scene, labels), folder / "corrected.json", force=True)
    receipt.write_text(stamp)


def true_step(label: dict[str, Any], to_shares: Any = None, **more: Any) -> GestureStep:
    """The label's gesture, with nothing that the app's page told. `to_shares` moves its places."""

    def moved(xy: Any) -> Any:
        return (np.array(xy) if to_shares is None else project(to_shares, xy)).round(4)

    fields = {name: value for name, value in label.items() if name in GestureStep.model_fields}
    fields |= {name: moved(label[name]).clip(0, 1).tolist() for name in ("points", "end_points")}
    if paths := [np.array(path) for path in label.get("path", ())]:
        fields["path"] = [np.column_stack([path[:, 0], moved(path[:, 1:])]).tolist() for path in paths]
    return GestureStep(**fields | more)


def _corrected(case: Case, scene: Scene, labels: dict[str, Any]) -> Case:
    """A person marks places on maeit's own picture of the display, so they are in shares of that."""
    device, to_frame = case.devices[0], homography(UNIT_SQUARE, labels["screen_corners"])
    steps: list[list[GestureStep]] = [[] for _ in scene.sightings]
    for label in labels["steps"]:
        n = min(range(len(steps)), key=lambda n: _unlikeness(scene.sightings[n], label["start_s"], labels))
        corners = scene.sightings[n].moments["corners"][scene.sightings[n].index_at(label["start_s"])]
        steps[n].append(true_step(label, homography(corners, UNIT_SQUARE) @ to_frame, device=device.name))
    joiner = Joiner()
    joined = [
        step for sighting, own in zip(scene.sightings, steps, strict=True) for step in joiner.join(sighting, own, True)
    ]
    joined.sort(key=lambda step: step.start_s or 0)
    corrected = Case(source=case.source, devices=[device], steps=[*joined], screens=joiner.screens or None)
    return corrected.with_pictures(Pictures(held=joiner.pictures))


def _unlikeness(sighting: Sighting, time_s: float, labels: dict[str, Any]) -> tuple[float, float]:
    moment = sighting.moments[sighting.index_at(time_s)]
    return round(abs(moment["time_s"] - time_s), 1), np.abs(moment["corners"] - labels["screen_corners"]).sum()


def _stamp(video: Path, packages: tuple[str, ...], more: list[Path]) -> str:
    return digest([video, *more, *(path for name in packages for path in sorted((_CODE / name).glob("*.py")))])


def _observed(frames: Iterable[Frame], kept: Path) -> Scene:
    if kept.is_file():
        for _ in frames:  # a video knows its end only once it is read
            pass
        return pickle.loads(kept.read_bytes())
    for stale in kept.parent.glob("*.scene"):
        stale.unlink()
    scene = observe(frames)
    with atomic(kept) as draft, draft.open("wb") as file:
        pickler = pickle.Pickler(file)
        pickler.dispatch_table = copyreg.dispatch_table | {Album: _packed}
        pickler.dump(scene)
    return scene


def _packed(album: Album) -> tuple[Any, ...]:
    album._store.seek(0)
    return _unpacked, (album.snapshots, album._store.read())


def _unpacked(snapshots: list[Snapshot], pictures: bytes) -> Album:
    album = Album()
    album.snapshots = snapshots
    album._store.write(pictures)
    return album
