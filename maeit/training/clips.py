"""Trains the clip classifier."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from maeit.arrays import Array
from maeit.gestures.classifier import CLASSES, CLIP_PX, CLIP_SAMPLES, cut_clip
from maeit.gestures.signals import NAMES
from maeit.gestures.touches import find_pieces
from maeit.studio.chance import Dice
from maeit.training.disturb import disturb
from maeit.training.examples import Example
from maeit.training.export import export
from maeit.training.fitting import Course, best_device, fit
from maeit.training.gesture_networks import ClipClassifier

Clip = tuple[Array, Array, int]


def cut_clips(example: Example, dice: Dice) -> Iterator[Clip]:
    """Each true step with its ends blurred, each false proposal of the touch network, and some idle moments."""
    signals, track = example.signals, example.signals.track
    for step in example.steps:
        start_s, end_s = np.sort(np.array([step.start_s, step.end_s]) + dice.normal(0, 0.025, 2))
        yield *cut_clip(signals, start_s, end_s), CLASSES.index(step.gesture)
    idle = dice.choice(track.times_s, dice.poisson((track.times_s[-1] - track.times_s[0]) / 5))
    spans = [(piece.start_s, piece.end_s) for piece in find_pieces(signals)] + [
        (t, t + dice.spread(0.04, 0.8)) for t in idle
    ]
    for start_s, end_s in spans:
        known = np.interp([start_s, end_s], signals.times_s, example.known).all()
        if known and all(end_s < step.start_s - 0.08 or start_s > step.end_s + 0.08 for step in example.steps):
            yield *cut_clip(signals, start_s, end_s), CLASSES.index("no_touch")


def train_clips(
    network: ClipClassifier, clips: list[Clip], result: Path, rounds: int, seed: int, minutes: float
) -> None:
    """Also writes the ONNX file beside `result`."""
    device = best_device()
    network.resnet.to(memory_format=torch.channels_last_3d)
    videos, signals, classes = (torch.from_numpy(np.array(part)).to(device) for part in zip(*clips, strict=True))
    across = torch.arange(len(CLASSES), device=device)
    swipes = [CLASSES.index("swipe_vertical"), CLASSES.index("swipe_horizontal")]
    across[swipes] = across[swipes[::-1]]

    def lesson(dice: Dice) -> dict[str, Tensor]:
        chosen = torch.from_numpy(dice.integers(0, len(classes), 192 if device.type == "cuda" else 24)).to(device)
        video, truth = videos[chosen].flip([axis for axis in (3, 4) if dice.chance(0.5)]).float(), classes[chosen]
        if dice.chance(0.5):
            video, truth = video.transpose(3, 4), across[truth]
        video[:, 1] *= torch.rand(len(chosen), 1, 1, 1, device=device) + 0.4
        touching = signals[chosen, len(NAMES)] * (truth != CLASSES.index("no_touch"))[:, None]
        disturbed = disturb(signals[chosen], 1 - touching)
        with torch.autocast(device.type, torch.bfloat16):
            fused, alone = network(video.contiguous(memory_format=torch.channels_last_3d), disturbed).float()
        return {"fused": cross_entropy(fused, truth, label_smoothing=0.02), "video": 0.5 * cross_entropy(alone, truth)}

    fit([Course(result, network, lesson, 3e-3, 0.1)], rounds, seed, minutes)
    clip = torch.zeros(1, 3, CLIP_SAMPLES, CLIP_PX, CLIP_PX, dtype=torch.uint8)
    export(
        network,
        result.with_suffix(".onnx"),
        {"clip": clip, "signals": torch.zeros(1, len(NAMES) + 2, CLIP_SAMPLES)},
        [],
    )
