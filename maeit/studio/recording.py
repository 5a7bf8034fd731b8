"""Films a simulated tester, and writes the video with its exact labels."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from maeit.arrays import Array, Image
from maeit.files import atomic, os_errors
from maeit.geometry import project, similarity, warp
from maeit.gestures.shape import describe
from maeit.parallel import run_all
from maeit.studio.app import App
from maeit.studio.assets import Assets
from maeit.studio.chance import Dice
from maeit.studio.grip import Reach
from maeit.studio.motion import RATE_HZ
from maeit.studio.stage import Stage
from maeit.studio.tester import Session, Tester, Touch
from maeit.video import write_video

FRAME_RATES = {30: 0.6, 25: 0.17, 24: 0.04, 20: 0.03, 15: 0.06, 12: 0.03, 10: 0.03, 50: 0.01, 60: 0.03}


def render_set(folder: Path, seeds: range, assets: Assets, size: tuple[int, int], seconds: float) -> Iterator[Path]:
    """Renders one recording for each seed on all cores, yielding each. Those already there are kept."""
    with os_errors("create", folder):
        folder.mkdir(parents=True, exist_ok=True)
    return run_all(partial(_render_if_missing, folder, assets, size, seconds), seeds)


def _render_if_missing(folder: Path, assets: Assets, size: tuple[int, int], seconds: float, seed: int) -> Path:
    video = folder / f"{seed:05}.mp4"
    if not video.with_suffix(".json").exists():
        render_recording(video, seed, assets, size, seconds)
    return video


def render_recording(video: Path, seed: int, assets: Assets, size: tuple[int, int], seconds: float) -> None:
    """Writes the video, and beside it a label file of the same name. The last gesture may run past `seconds`."""
    dice = Dice(seed)
    page = assets.page(dice)
    stage = Stage(dice, assets, page, size, dice.uniform(0.55, 0.95))
    app = App(dice, assets, page, stage.device.size_mm, seconds)
    session = Tester(dice, stage.grip, stage.device.size_mm, app.aim, app.touched).work(seconds)
    labels = film(video, dice, stage, session, app.draw, dice.weighted(FRAME_RATES))
    with atomic(video.with_suffix(".json")) as draft:
        draft.write_text(json.dumps(labels), "utf-8")


def film(
    video: Path, dice: Dice, stage: Stage, session: Session, draw: Callable[[float], Image], fps: int
) -> dict[str, Any]:
    """Writes the video, and returns its labels. `draw` gives the display at a time; a lab's camera is steady."""
    path, size = session.path, stage.size
    speed = np.gradient(path[:, :3], axis=0) * RATE_HZ
    sway = dice.wander(len(path), RATE_HZ * 0.35, 3) * dice.spread(0.005, 0.06)
    held = stage.held and dice.chance(0.6)
    amount = (
        dice.spread(0.002, 0.02) if held else dice.pick([0, 0, 0, dice.spread(0.0005, 0.003), dice.spread(0.003, 0.02)])
    )
    amount, held = (0, False) if stage.in_lab else (amount, held)
    shake = _shake(dice, len(path), amount, size)
    samples = np.arange(0, len(path) - 1, RATE_HZ / fps)
    stutters = dice.uniform(0.05, 0.3) * dice.chance(0.08) * (not stage.in_lab)
    repeats = dice.chance(0.5)

    with write_video(video, size, fps, crf=int(dice.integers(17, 31)), threads=1) as writer:
        for sample in samples:
            i, time_s = round(sample), sample / RATE_HZ
            lost = i > 0 and dice.chance(stutters)  # the camera drops this frame, or shows the last one again
            if not lost:
                hand = stage.grip.place(Reach(*path[i]), sway[i])
                scene = stage.shoot(draw(time_s), time_s, hand, speed[i], np.linalg.inv(shake(i)) if held else None)
                image = warp(scene.image, shake(i), size, cv2.BORDER_REPLICATE) if amount else scene.image
                image = stage.sensor.expose(image)
            if repeats or not lost:
                writer.add(image, time_s)

    return {
        "video": video.name,
        "labelled_by": "renderer (exact)",
        "frame_size": size,
        "duration_s": round(len(samples) / fps, 3),
        "handheld": amount > 0,
        "screen_mm": stage.device.size_mm.round(1).tolist(),
        "screen_corners_at_s": 0,
        "screen_corners": project(shake(0), stage.corners).round(1).tolist(),
        "steps": [
            label_step(
                touches, stage.device.size_mm, shake(round(touches[0].start_s * RATE_HZ)) @ stage.camera[:, [0, 1, 3]]
            )
            for touches in session.gestures
        ],
    }


def _shake(dice: Dice, samples: int, amount: float, size: tuple[int, int]) -> Callable[[int], Array]:
    """The picture's motion at each sample: x, y, turn and zoom."""
    drift = (dice.wander(samples, RATE_HZ * 0.5, 4) + 0.15 * dice.wander(samples, RATE_HZ * 0.05, 4)) * amount
    return lambda i: similarity(drift[i, 2], 1 + drift[i, 3], drift[i, :2] * max(size), np.divide(size, 2))


def label_step(touches: list[Touch], size_mm: Array, to_frame: Array) -> dict[str, Any]:
    first, last = touches[0], touches[-1]
    step = describe("double_tap" if len(touches) == 2 else first.kind, first.path_mm) | {
        "start_s": round(first.start_s, 3),
        "end_s": round(last.end_s, 3),
        "points": (first.path_mm[0] / size_mm + 0.5).round(4).clip(0, 1).tolist(),
        "end_points": (last.path_mm[-1] / size_mm + 0.5).round(4).clip(0, 1).tolist(),
        "frame_points": project(to_frame, first.path_mm[0]).round(1).tolist(),
    }
    if len(touches) == 2:
        step |= {"press_s": round(first.end_s - first.start_s, 3), "pause_s": round(last.start_s - first.end_s, 3)}
    return step
