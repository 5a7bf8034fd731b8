"""A store of stills beside the network, which renderers keep refreshing and from which crops are cut."""

import os
import threading
from collections.abc import Callable, Iterator
from itertools import count

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import grid_sample
from torch.utils.data import DataLoader, IterableDataset, get_worker_info

from maeit.arrays import Array
from maeit.studio.chance import Dice
from maeit.studio.stills import STILL_PX, Still
from maeit.training.frame_networks import cell_centres

_MOST = 2  # labels of each kind in a still
LABELS = np.dtype(
    [
        ("displays", "f4", (_MOST, 4, 2)),
        ("hands", "f4", (_MOST, 4)),
        ("tips", "f4", (_MOST, 5)),
        ("thumbs", "f4", (_MOST, 5)),
        ("masked", "f4"),
    ]
)
"""NaN where absent. Where `masked` is 0, the hands' mask, a picture's fourth channel, is not known."""


def _pack(stills: list[Still]) -> tuple[Tensor, Array]:
    labels, pictures = np.full(len(stills), np.nan, LABELS), []
    for still, label in zip(stills, labels, strict=True):
        for name in ("displays", "hands", "tips", "thumbs"):
            for i, value in enumerate(getattr(still, name)[:_MOST]):
                label[name][i] = value
        label["masked"] = still.mask is not None or not still.hands
        mask = np.zeros(still.image.shape[:2], np.uint8) if still.mask is None else still.mask
        pictures.append(np.dstack([still.image, mask]))
    return torch.from_numpy(np.stack(pictures)), labels


class _Renders(IterableDataset):
    def __init__(self, render: Callable[[Dice], Still], seed: int) -> None:
        self._render, self._seed = render, seed

    def __iter__(self) -> Iterator[list[Still]]:
        cv2.setNumThreads(0)
        os.nice(10)  # renderers take only what training leaves
        for batch in count():
            yield [self._render(Dice(self._seed, get_worker_info().id, batch, i)) for i in range(8)]


class Pool:
    def __init__(self, real: list[Still], capacity: int, device: torch.device) -> None:
        self._pictures = torch.empty((len(real) + capacity, STILL_PX, STILL_PX, 4), dtype=torch.uint8, device=device)
        self._labels = np.full(len(self._pictures), np.nan, LABELS)
        self._real, self._capacity, self.rendered, self.device = len(real), capacity, 0, device
        self._lock, self._ready, self._stop = threading.Lock(), threading.Event(), threading.Event()
        if real:
            self._pictures[: len(real)], self._labels[: len(real)] = _pack(real)

    def start(self, render: Callable[[Dice], Still], seed: int, workers: int) -> None:
        """Starts the renderers, and waits for a first stock."""
        render(Dice(seed))  # compiles once, not in every worker
        batches = iter(DataLoader(_Renders(render, seed), batch_size=None, num_workers=workers, collate_fn=_pack))
        self._feeder = threading.Thread(target=self._feed, args=(batches,), daemon=True)
        self._feeder.start()
        self._ready.wait()

    def stop(self) -> None:
        self._stop.set()
        self._feeder.join()

    def _feed(self, batches: Iterator[tuple[Tensor, Array]]) -> None:
        try:
            while not self._stop.is_set():
                pictures, labels = next(batches)
                at = self._real + self.rendered % (self._capacity - self._capacity % len(labels))
                pictures = pictures.to(self.device)
                with self._lock:
                    self._pictures[at : at + len(labels)], self._labels[at : at + len(labels)] = pictures, labels
                    self.rendered += len(labels)
                if self.rendered >= min(self._capacity, 500):
                    self._ready.set()
        finally:
            self._stop.set()
            self._ready.set()

    def draw(self, dice: Dice, number: int, real: dict[str, float], needs: str | None = None) -> tuple[Tensor, Array]:
        """Random stills and their labels. `real` gives the share of real ones that have each kind of label."""
        if self._stop.is_set():
            raise RuntimeError("the renderers have stopped")
        with self._lock:
            rendered = self._real + dice.integers(0, min(self.rendered, self._capacity - 8), 2 * number)
            chosen = [
                dice.choice(have, round(number * share))
                for kind, share in real.items()
                if len(have := self._with(kind))
            ]
            chosen.append(rendered if needs is None else rendered[_has(self._labels[needs][rendered])])
            indices = np.concatenate(chosen)[:number]
            return self._pictures[to_tensor(indices, self.device).long()], self._labels[indices]

    def _with(self, kind: str) -> Array:
        return np.flatnonzero(_has(self._labels[kind][: self._real]))


def _has(labels: Array) -> Array:
    return ~np.isnan(labels.reshape(len(labels), int(np.prod(labels.shape[1:])))[:, 0])


def to_tensor(values: Array, device: torch.device) -> Tensor:
    tensor = torch.from_numpy(np.ascontiguousarray(values, np.float32))
    return tensor.pin_memory().to(device, non_blocking=True) if device.type == "cuda" else tensor


def crop(pictures: Tensor, to_crop: Array, side: int) -> tuple[Tensor, Tensor]:
    """Each picture through its homography, with random colour damage: RGB 0 to 255, and the mask 0 to 1."""
    back = to_tensor(np.linalg.inv(to_crop), pictures.device)[:, None, None]
    cells = cell_centres(side, side, 1, pictures.device)
    source = back[..., 0] * cells[..., :1] + back[..., 1] * cells[..., 1:] + back[..., 2]
    grid = (source[..., :2] / source[..., 2:] + 0.5) * (2 / STILL_PX) - 1
    cut = grid_sample(pictures.permute(0, 3, 1, 2).float(), grid, align_corners=False) / 255
    return (_damage(cut[:, :3]) * 255).contiguous(memory_format=torch.channels_last), cut[:, 3]


def _damage(image: Tensor) -> Tensor:
    def normal(spread: float, *shape: int, share: float = 1) -> Tensor:
        values = torch.randn(len(image), *shape, device=image.device) * spread
        return values * (torch.rand(len(image), 1, 1, 1, device=image.device) < share)

    identity = torch.eye(3, device=image.device)
    twist = normal(0.3, 1, 3, 3, share=0.12)[:, 0] + normal(0.03, 1, 3, 3)[:, 0]
    saturation = (1 + normal(0.25, 1, 1, 1)[:, 0]).clamp(min=0)
    colours = saturation * identity + (1 - saturation) / 3 + twist - twist.mean(2, keepdim=True)
    colours = colours * (normal(0.18, 1, 1, 1) + normal(0.05, 1, 3, 1)).exp()[:, 0]
    image = torch.einsum("bij,bjyx->biyx", colours, image).clamp(1e-4, 1) ** normal(0.18, 1, 1, 1).exp()
    soft = (image + image.roll(1, 2) + image.roll(-1, 2) + image.roll(1, 3) + image.roll(-1, 3)) / 5
    image = torch.lerp(image, soft, normal(0.8, 1, 1, 1, share=0.5).clamp(max=1))
    haze = normal(0.08, 1, 1, 1, share=0.3).abs()
    return (image * (1 - haze) + haze * 0.8 + torch.randn_like(image[:, :1]) * normal(0.02, 1, 1, 1, share=0.3)).clamp(
        0, 1
    )
