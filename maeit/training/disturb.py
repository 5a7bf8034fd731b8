"""Makes rendered signals as unreliable as real ones, so that no single cue is leaned on."""

import torch
from torch import Tensor
from torch.nn.functional import avg_pool1d, interpolate

from maeit.gestures.signals import NAMES
from maeit.training.gesture_networks import MIRROR


def _rows(*words: str) -> list[int]:
    return [i for i, name in enumerate(NAMES) if any(word in name for word in words)]


def disturb(signals: Tensor, aloft: Tensor) -> Tensor:
    """Takes and gives batch x signal x sample. `aloft` is 1 where the finger is in the air, and may tremble."""
    signals, number, length = signals.clone(), len(signals), signals.shape[2]

    def normal(spread: float, rows: int = 1, samples: int = 1) -> Tensor:
        return torch.randn(number, rows, samples, device=signals.device) * spread

    def sometimes(share: float) -> Tensor:
        return (torch.rand(number, 1, 1, device=signals.device) < share).float()

    def slow(rows: int) -> Tensor:
        return interpolate(normal(1, rows, length // 6 + 2), length, mode="linear")

    seen = (signals[:, [NAMES.index("heat")]] > 0).float()
    signals[:, : len(NAMES)] *= signals.new_tensor(MIRROR)[:, None] ** sometimes(0.5)
    signals[:, _rows("ahead", "aside", "parting", "turning")] *= normal(0.3).exp()
    angle = normal(0.3)
    for x in _rows("ahead"):
        ahead, aside = signals[:, [x]], signals[:, [x + 1]]
        signals[:, x : x + 2] = torch.cat(
            [ahead * angle.cos() - aside * angle.sin(), ahead * angle.sin() + aside * angle.cos()], 1
        )
    signals[:, _rows("rise")] = (signals[:, _rows("rise")] + normal(0.1, 2)) * (1 - sometimes(0.1))
    tremor = avg_pool1d(avg_pool1d(normal(0.5, 2, length + 4), 3, 1), 2, 1).diff() * normal(1) * sometimes(0.4)
    for pair in ("flow", "step"):
        signals[:, _rows(pair)] += tremor * aloft[:, None] * seen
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
