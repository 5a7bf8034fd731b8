"""Trains the touch network and the clip classifier."""

import math
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as bce
from torch.nn.functional import cross_entropy

from maeit.arrays import Array
from maeit.gestures.classifier import CLASSES, CLIP_PX, CLIP_SAMPLES, cut_clip
from maeit.gestures.signals import NAMES
from maeit.gestures.touches import ACTIVE, KIND, find_pieces
from maeit.studio.chance import Dice
from maeit.training.examples import Example
from maeit.training.export import export
from maeit.training.fitting import Course, best_device, fit, load_weights
from maeit.training.gesture_networks import ClipClassifier, Committee, TouchNetwork

_WINDOW = 160  # samples
_REAL_SHARE = 0.03
Clip = tuple[Array, Array, int]


def _rows(*words: str) -> list[int]:
    return [i for i, name in enumerate(NAMES) if any(word in name for word in words)]


def disturb(signals: Tensor) -> Tensor:
    """Makes rendered signals as unreliable as real ones, so that no single cue is leaned on."""
    signals, number, length = signals.clone(), len(signals), signals.shape[2]

    def normal(spread: float, rows: int = 1, samples: int = 1) -> Tensor:
        return torch.randn(number, rows, samples, device=signals.device) * spread

    def sometimes(share: float) -> Tensor:
        return (torch.rand(number, 1, 1, device=signals.device) < share).float()

    def slow(rows: int) -> Tensor:
        return torch.nn.functional.interpolate(normal(1, rows, length // 6 + 2), length, mode="linear")

    seen = (signals[:, [NAMES.index("heat")]] > 0).float()
    signals[:, _rows("aside", "swing", "turn")] *= 1 - 2 * sometimes(0.5)
    signals[:, _rows("ahead", "aside", "parting", "turning")] *= normal(0.3).exp()
    angle = normal(0.3)
    for x in _rows("ahead"):
        ahead, aside = signals[:, [x]], signals[:, [x + 1]]
        signals[:, x : x + 2] = torch.cat(
            [ahead * angle.cos() - aside * angle.sin(), ahead * angle.sin() + aside * angle.cos()], 1
        )
    signals[:, _rows("rise")] = (signals[:, _rows("rise")] + normal(0.1, 2)) * (1 - sometimes(0.1))
    signals[:, _rows("flow")] += normal(0.04, 2, length) * normal(1) * seen
    signals[:, _rows("step")] += normal(0.25, 2, length + 1).diff() * normal(1) * seen
    signals[:, _rows("growth")[:1]] += normal(0.003, 1, length) * normal(1) * seen
    signals[:, _rows("size")] += slow(1) * normal(0.04) * seen
    signals[:, _rows("misfit")] *= normal(0.4).exp()
    signals[:, _rows("heat")] *= (normal(0.2, 2) + slow(2) * normal(0.12)).exp().clamp(max=1.15)
    nearness, trust = signals[:, _rows("nearness")], 1 - sometimes(0.65) * (normal(0.5).abs() + 0.4).clamp(max=1)
    guess = (normal(1) + slow(2) * normal(0.6)).sigmoid()
    signals[:, _rows("nearness")] = torch.lerp(guess, nearness, trust) * (nearness > 0)
    signals[:, _rows("change")] *= normal(0.6).exp() * (1 - sometimes(0.08))
    signals[:, _rows("content")] *= 1 - sometimes(0.15)
    return signals


def train_touches(
    network: TouchNetwork,
    examples: list[Example],
    result: Path,
    rounds: int,
    seed: int,
    minutes: float = math.inf,
    rate: float = 4e-3,
) -> None:
    device = best_device()
    groups = [[e for e in examples if e.exact == exact] for exact in (True, False)]
    tapes = [np.hstack([np.vstack([e.signals.values, e.targets()]) for e in group]) for group in groups if group]
    reels = [
        torch.from_numpy(np.tile(tape, 1 + _WINDOW // tape.shape[1])).to(device).unfold(1, _WINDOW, 1) for tape in tapes
    ]
    batch = 256 if device.type == "cuda" else 32
    counts = [batch] if len(reels) == 1 else [batch, math.ceil(batch * _REAL_SHARE)]

    def lesson(dice: Dice) -> dict[str, Tensor]:
        windows = [reel[:, dice.integers(0, reel.shape[1], count)] for reel, count in zip(reels, counts, strict=True)]
        signals, targets = torch.cat(windows, 1).transpose(0, 1).split(len(NAMES), 1)
        logits, known = network(disturb(signals.contiguous())), targets[:, 5]
        # Taps are short and matter most: each of their samples counts for more.
        weights = known * (1 + 0.7 * (targets[:, 4] == 0))
        beliefs = (bce(logits[:, : KIND.start], targets[:, : KIND.start], reduction="none") * weights[:, None]).mean(
            (0, 2)
        )
        kinds = cross_entropy(
            logits[:, KIND], targets[:, 4].long(), reduction="none", ignore_index=-1, label_smoothing=0.01
        )
        return {"active": 2 * beliefs[ACTIVE], "edges": beliefs[1:].sum(), "kind": (kinds * weights).mean()}

    fit([Course(result, network, lesson, rate, 0.1)], rounds, seed, minutes)


def export_touches(members: list[Path], out: Path) -> None:
    committee = Committee(load_weights(TouchNetwork(), path) for path in members)
    export(committee, out, {"signals": torch.zeros(1, len(NAMES), 64)}, [2])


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
    network: ClipClassifier,
    clips: list[Clip],
    result: Path,
    rounds: int,
    seed: int,
    minutes: float = math.inf,
    rate: float = 3e-3,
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
        disturbed = disturb(signals[chosen])
        with torch.autocast(device.type, torch.bfloat16):
            fused, alone = network(video.contiguous(memory_format=torch.channels_last_3d), disturbed).float()
        return {"fused": cross_entropy(fused, truth, label_smoothing=0.02), "video": 0.5 * cross_entropy(alone, truth)}

    fit([Course(result, network, lesson, rate, 0.1)], rounds, seed, minutes)
    clip = torch.zeros(1, 3, CLIP_SAMPLES, CLIP_PX, CLIP_PX, dtype=torch.uint8)
    export(
        network,
        result.with_suffix(".onnx"),
        {"clip": clip, "signals": torch.zeros(1, len(NAMES) + 2, CLIP_SAMPLES)},
        [],
    )
