"""Trains the detector, the display network and the hand network together, on one stream of stills."""

import logging
from collections.abc import Callable
from functools import partial
from pathlib import Path

import torch
from torch import nn

from maeit.parallel import usable_cores
from maeit.scene import layout
from maeit.studio.chance import Dice
from maeit.studio.stills import Still
from maeit.training.export import FromImage, export
from maeit.training.fitting import Course, best_device, fit, load_weights
from maeit.training.frame_lessons import detector_lesson, display_lesson, hands_lesson
from maeit.training.frame_networks import Detector, MapNetwork, ready_to_train
from maeit.training.pool import Pool

log = logging.getLogger(__name__)


def frame_networks() -> dict[str, nn.Module]:
    hands = MapNetwork(layout.HAND_CHANNELS, (24, 40, 72, 128))
    hands.head.bias.data[[layout.TIP.start, layout.THUMB.start]] = -4
    return {"detector": Detector(), "display": MapNetwork(layout.DISPLAY_CHANNELS, (32, 48, 96, 128)), "hands": hands}


def train_frames(
    start: Path,
    out: Path,
    render: Callable[[Dice], Still],
    real: list[Still],
    rounds: int,
    seed: int,
    minutes: float,
) -> None:
    """`start` is the ImageNet backbone's file, or the folder of an earlier stage."""
    out.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(seed)
    device = best_device()
    capacity, batch = (int(torch.cuda.mem_get_info()[0] * 0.5 / 8e5), 192) if device.type == "cuda" else (3000, 24)
    pool = Pool(real, capacity, device)
    pool.start(render, seed, max(1, usable_cores() - 2))
    lessons = {"detector": (detector_lesson, 1), "display": (display_lesson, 2), "hands": (hands_lesson, 3)}
    courses = []
    for name, network in frame_networks().items():
        if start.is_dir():
            load_weights(network, start / f"{name}.pt")
        else:
            load_weights(network.backbone, start)
        lesson, steps = lessons[name]
        ready_to_train(network)
        courses.append(
            Course(out / f"{name}.pt", network, partial(lesson, network, pool, number=batch), 1.5e-3, 0.03, steps)
        )
    try:
        fit(courses, rounds, seed, minutes)
    finally:
        pool.stop()
    log.info("%d stills were rendered", pool.rendered)


def export_frames(trained: Path, out: Path) -> None:
    for name, network in frame_networks().items():
        example = {"image": torch.zeros(1, 256, 256, 3, dtype=torch.uint8)}
        export(FromImage(load_weights(network, trained / f"{name}.pt")), out / f"{name}.onnx", example, [1, 2])
