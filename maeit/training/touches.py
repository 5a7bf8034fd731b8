"""Trains the touch network."""

import math
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as bce
from torch.nn.functional import cross_entropy

from maeit.gestures.signals import NAMES
from maeit.gestures.touches import ACTIVE, KIND
from maeit.studio.chance import Dice
from maeit.training.disturb import disturb
from maeit.training.examples import Example
from maeit.training.export import export
from maeit.training.fitting import Course, best_device, fit, load_weights
from maeit.training.gesture_networks import Committee, TouchNetwork

_WINDOW = 160  # samples
_REAL_SHARE = 0.03


def train_touches(
    network: TouchNetwork, examples: list[Example], result: Path, rounds: int, seed: int, minutes: float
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
        logits, known = network(disturb(signals.contiguous(), 1 - targets[:, ACTIVE])), targets[:, 5]
        # Taps are short and matter most: each of their samples counts for more.
        weights = known * (1 + 0.7 * (targets[:, 4] == 0))
        beliefs = (bce(logits[:, : KIND.start], targets[:, : KIND.start], reduction="none") * weights[:, None]).mean(
            (0, 2)
        )
        kinds = cross_entropy(
            logits[:, KIND], targets[:, 4].long(), reduction="none", ignore_index=-1, label_smoothing=0.01
        )
        return {"active": 2 * beliefs[ACTIVE], "edges": beliefs[1:].sum(), "kind": (kinds * weights).mean()}

    fit([Course(result, network, lesson, 4e-3, 0.1)], rounds, seed, minutes)


def export_touches(members: list[Path], out: Path) -> None:
    committee = Committee(load_weights(TouchNetwork(), path) for path in members)
    export(committee, out, {"signals": torch.zeros(1, len(NAMES), 64)}, [2])
