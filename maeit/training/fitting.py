"""The optimiser, schedule and checkpoints that every network is trained with."""

import logging
import math
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn

from maeit.files import atomic
from maeit.studio.chance import Dice

log = logging.getLogger(__name__)
_SAVE_EVERY_S = 45


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


@dataclass(frozen=True)
class Course:
    """Trains `network` and leaves its weights in `result`, by way of a checkpoint beside it."""

    result: Path
    network: nn.Module
    lesson: Callable[[Dice], dict[str, Tensor]]
    learning_rate: float
    weight_decay: float = 0.03
    steps_per_round: int = 1

    @property
    def checkpoint(self) -> Path:
        return self.result.with_suffix(".resume")


def load_weights(network: nn.Module, path: Path) -> nn.Module:
    network.load_state_dict(torch.load(path, "cpu"))
    return network


def save_weights(network: nn.Module, path: Path) -> None:
    """In half precision, which is how the weights ship."""
    state = {name: value.cpu() for name, value in network.state_dict().items()}
    _save({name: value.half() if value.dim() > 1 else value for name, value in state.items()}, path)


def _save(state: dict[str, object], path: Path) -> None:
    with atomic(path) as draft:
        torch.save(state, draft)


def fit(courses: list[Course], rounds: int, seed: int, minutes: float = math.inf) -> None:
    """Takes the courses in turn. The schedule is squeezed if the rounds would take longer than `minutes`."""
    device, optimisers, done = best_device(), [], 0.0
    for course in courses:
        weights = list(course.network.to(device).train().parameters())
        groups = [
            {"params": [w for w in weights if w.dim() > 1], "weight_decay": course.weight_decay},
            {"params": [w for w in weights if w.dim() <= 1], "weight_decay": 0},
        ]
        optimisers.append(torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True))
        if course.checkpoint.exists():
            saved = torch.load(course.checkpoint, device)
            course.network.load_state_dict(saved["network"])
            optimisers[-1].load_state_dict(saved["optimiser"])
            done = saved["done"]

    dice, resumed_at, steps = Dice(seed, round(done * rounds)), done, 0
    torch.manual_seed(int(dice.integers(1 << 31)))
    started = saved_at = time.monotonic()
    recent: dict[str, list[Tensor]] = defaultdict(list)
    while done < 1:
        for course, optimiser in zip(courses, optimisers, strict=True):
            for group in optimiser.param_groups:
                group["lr"] = course.learning_rate * min((steps + 1) / 100, 1, 0.005 + (1 - done) / 0.75)
            for _ in range(course.steps_per_round):
                losses = course.lesson(dice)
                optimiser.zero_grad()
                torch.stack(list(losses.values())).sum().backward()
                nn.utils.clip_grad_norm_(course.network.parameters(), 3)
                optimiser.step()
            for name, loss in losses.items():
                recent[f"{course.result.stem} {name}"].append(loss.detach())
        steps += 1
        done = resumed_at + max(steps / rounds, (time.monotonic() - started) / (60 * minutes))
        if time.monotonic() - saved_at > _SAVE_EVERY_S or done >= 1:
            means = ", ".join(f"{name} {torch.stack(values).mean():.3f}" for name, values in recent.items())
            log.info("%3.0f%%, round %d: %s", 100 * done, steps, means)
            recent.clear()
            for course, optimiser in zip(courses, optimisers, strict=True):
                state = {"network": course.network.state_dict(), "optimiser": optimiser.state_dict(), "done": done}
                _save(state, course.checkpoint)
            saved_at = time.monotonic()
    for course in courses:
        save_weights(course.network.eval(), course.result)
        course.checkpoint.unlink()
