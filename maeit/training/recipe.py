"""The stages that make the weights. Each leaves its product in the cache, and is skipped when that is there."""

import hashlib
import logging
import math
import os
import shutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path

import torch

from maeit import engine
from maeit.errors import InputError
from maeit.evaluation import find_labels, load_labels
from maeit.files import atomic, digest, os_errors
from maeit.parallel import run_all
from maeit.studio.assets import Assets
from maeit.studio.chance import Dice
from maeit.studio.pages import render_pages
from maeit.studio.recording import render_set
from maeit.training.clips import cut_clips, train_clips
from maeit.training.cutouts import render_with_cutouts, with_mask
from maeit.training.elements import export_elements, train_elements
from maeit.training.examples import recorded_examples, sketched_examples
from maeit.training.fitting import save_weights
from maeit.training.frame_networks import Backbone
from maeit.training.frames import export_frames, train_frames
from maeit.training.gesture_networks import ClipClassifier, TouchNetwork
from maeit.training.panels import NETWORKS as BUTTON_NETWORKS
from maeit.training.panels import make_button_networks
from maeit.training.real import labelled_stills, ti1k_stills
from maeit.training.still_store import INDEX, load_stills, save_stills
from maeit.training.touches import export_touches, train_touches

log = logging.getLogger(__name__)
FRAME_NETWORKS, GESTURE_NETWORKS = ("detector", "display", "hands"), ("touches", "clips")
SCREEN_NETWORKS = ("elements", *BUTTON_NETWORKS)

PAGES, ELEMENT_ROUNDS = 9800, 7000
FRAME_ROUNDS = (1340, 1500)
RECORDINGS, RECORDING_PX, RECORDING_S = 600, (400, 400), 12
SKETCHES = 4000
TOUCH_MEMBERS, TOUCH_ROUNDS, CLIP_ROUNDS = 3, 4000, 1500


@dataclass(frozen=True)
class Recipe:
    cache: Path
    data: Path | None = None  # real pictures and clips, laid out as datasets/README.md says
    recordings: tuple[Path, ...] = ()  # more folders of labelled recordings
    effort: float = 1.0  # scales every count
    clip_width: int = 8
    minutes: float = math.inf  # the most that any one training stage may take

    def make(self, out: Path, keep_frame_networks: bool = False) -> None:
        real = [*self.recordings, *([self.data / "recordings"] if self.data else [])]
        real_labels = [path for folder in real for path in find_labels(folder)]
        for path in real_labels:
            if not (video := load_labels(path).video_path).is_file():
                raise InputError(f"{path} labels {video}, which is missing.")
        made = self.cache / "weights"
        for folder in (made, out):
            with os_errors("create", folder):
                folder.mkdir(parents=True, exist_ok=True)
        assets = self._assets()
        if keep_frame_networks:
            for name in FRAME_NETWORKS + SCREEN_NETWORKS:
                _copy(engine.network_file(name).parent, made, [name])
        else:
            backbone = self.cache / "backbone.pt"
            _once(backbone, lambda: save_weights(Backbone(pretrained=True), backbone))
            self._frame_networks(assets, backbone, made)
            self._screen_networks(backbone, made)
        os.environ["MAEIT_WEIGHTS"] = str(made)
        self._gesture_networks(assets, real_labels, made)
        _copy(made, out, FRAME_NETWORKS + SCREEN_NETWORKS + GESTURE_NETWORKS)
        write_hashes(out)

    def _scaled(self, count: int) -> int:
        return max(2, round(count * self.effort))

    def _assets(self) -> Assets:
        backgrounds = self.cache / "backgrounds" if self.data else None
        if self.data and backgrounds:
            with os_errors("read", self.data):
                backgrounds.mkdir(exist_ok=True)
                for path in [*self.data.glob("bg-*/*.jpg"), *sorted(self.data.glob("panels/*.jpg"))[::28]]:
                    shutil.copyfile(path, backgrounds / f"{path.parent.name}-{path.name}")
        log.info("Rendering app screens")
        render_pages(self.cache / "screens", self._scaled(PAGES), 1, backgrounds)
        return Assets(self.cache / "screens", backgrounds)

    def _screen_networks(self, backbone: Path, made: Path) -> None:
        trained, rounds = self.cache / "elements.pt", self._scaled(ELEMENT_ROUNDS)
        _once(trained, lambda: train_elements(backbone, [self.cache / "screens"], trained, rounds, self.minutes))
        export_elements(trained, made / "elements.onnx")
        _copy(make_button_networks(self.cache, self.data, backbone, self.effort, self.minutes), made, BUTTON_NETWORKS)

    def _frame_networks(self, assets: Assets, backbone: Path, made: Path) -> None:
        """Trains twice: the first networks cut out the real hands that the second are also shown."""
        real, masked = self.cache / "real", self.cache / "masked"
        stills = chain(labelled_stills(self.data), ti1k_stills(self.data / "fingertips")) if self.data else ()
        _once(real / INDEX, lambda: save_stills(stills, real))
        first = self._frame_stage(1, backbone, assets, real)
        os.environ["MAEIT_WEIGHTS"] = str(first)
        _once(masked / INDEX, lambda: save_stills(map(with_mask, load_stills(real)), masked))
        _copy(self._frame_stage(2, first, assets, masked), made, FRAME_NETWORKS)

    def _frame_stage(self, stage: int, start: Path, assets: Assets, real: Path) -> Path:
        out, stills = self.cache / f"frames-{stage}", load_stills(real)
        render = partial(render_with_cutouts, assets=assets, cutouts=[s for s in stills if s.mask is not None])
        rounds = self._scaled(FRAME_ROUNDS[stage - 1])
        _once(out / "hands.pt", lambda: train_frames(start, out, render, stills, rounds, stage, self.minutes))
        _once(out / "hands.onnx", lambda: export_frames(out, out))
        return out

    def _gesture_networks(self, assets: Assets, real_labels: list[Path], made: Path) -> None:
        log.info("Rendering recordings")
        seeds = range(self._scaled(RECORDINGS))
        videos = render_set(self.cache / "recordings", seeds, assets, RECORDING_PX, RECORDING_S)
        label_files = [video.with_suffix(".json") for video in videos] + real_labels
        # Products are kept under the hash of what they came from, so that new labels or networks are not ignored.
        frames = digest(made / f"{name}.onnx" for name in FRAME_NETWORKS)
        trained = self.cache / f"gestures-{frames}-{digest(label_files)}-{self.clip_width}"
        if not (trained / "clips.onnx").exists():
            observed = self.cache / f"observed-{frames}"
            for folder in (observed, trained):
                folder.mkdir(exist_ok=True)
            log.info("Observing recordings and sketching motion")
            jobs = chain(
                run_all(partial(recorded_examples, observed), label_files),
                run_all(partial(sketched_examples, assets), range(self._scaled(SKETCHES))),
            )
            examples = [example for found in jobs for example in found]
            members = [trained / f"touches{seed}.pt" for seed in range(TOUCH_MEMBERS)]
            for seed, member in enumerate(members):
                torch.manual_seed(seed)
                train = partial(train_touches, TouchNetwork(), examples, member, self._scaled(TOUCH_ROUNDS))
                _once(member, partial(train, seed, self.minutes))
            export_touches(members, trained / "touches.onnx")
            _copy(trained, made, ["touches"])
            clips = [clip for i, example in enumerate(examples) for clip in cut_clips(example, Dice(i))]
            train_clips(
                ClipClassifier(self.clip_width), clips, trained / "clips.pt", self._scaled(CLIP_ROUNDS), 0, self.minutes
            )
        _copy(trained, made, GESTURE_NETWORKS)


def write_hashes(folder: Path) -> None:
    lines = [
        f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.name}\n" for path in sorted(folder.glob("*.onnx"))
    ]
    with atomic(folder / "SHA256SUMS") as draft:
        draft.write_text("".join(lines), "utf-8")


def _once(product: Path, make: Callable[[], None]) -> None:
    if not product.exists():
        log.info("Making %s", product)
        make()


def _copy(source: Path, target: Path, names: Iterable[str]) -> None:
    for name in names:
        with atomic(target / f"{name}.onnx") as draft:
            shutil.copyfile(source / f"{name}.onnx", draft)
