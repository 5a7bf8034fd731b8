"""Labelled recordings as examples for the networks that look at time: what extract sees, beside the truth."""

import pickle
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from maeit.arrays import Array
from maeit.evaluation import Labels, LabelStep, load_labels
from maeit.files import atomic, digest
from maeit.geometry import project
from maeit.gestures.signals import RATE_HZ, Signals, measure
from maeit.gestures.touches import ACTIVE, CONTACT, DOWN, KINDS, PAD_S, UP, kind_of
from maeit.gestures.tracks import find_tracks
from maeit.scene.observe import observe
from maeit.scene.sighting import Sighting
from maeit.studio.assets import Assets
from maeit.training.sketch import sketch
from maeit.video import Video

_OWN_MM, _NEAR_MM = 13, 35  # a step this near a track is its own; one that is only near may or may not be


@dataclass(frozen=True)
class Example:
    signals: Signals
    steps: list[LabelStep]  # those that this track made
    known: Array  # 0 at the samples whose truth is unclear
    exact: bool  # rendered, and so labelled to the millisecond

    def targets(self) -> Array:
        """Per sample: the touch network's four beliefs, the index of the kind or -1, and `known`."""
        times = self.signals.times_s
        targets = np.zeros((6, len(times)), np.float32)
        targets[4], targets[5] = -1, self.known

        def cover(start_s: float, end_s: float) -> Array:
            return (np.minimum(times - start_s, end_s - times) * RATE_HZ + 0.5).clip(0, 1)

        for step in self.steps:
            active = cover(step.start_s - PAD_S, step.end_s + PAD_S)
            extra = step.model_extra or {}
            lifted_s = step.start_s + extra.get("press_s", 0)
            targets[ACTIVE] += active
            targets[CONTACT] += cover(step.start_s, step.end_s) - ("pause_s" in extra) * cover(
                lifted_s, lifted_s + extra.get("pause_s", 0)
            )
            targets[[DOWN, UP]] += np.exp(-np.square((times - [[step.start_s], [step.end_s]]) * RATE_HZ) / 2)
            targets[4, active > 0] = KINDS.index(kind_of(step.gesture))
        targets[:4] = targets[:4].clip(0, 1)
        return targets


def recorded_examples(cache: Path, label_file: Path) -> list[Example]:
    """Runs the frame networks over a labelled recording, unless the cache holds what they saw."""
    labels = load_labels(label_file)
    if not (seen := cache / digest([labels.video_path])).exists():
        with Video(labels.video_path, threads=1) as video, atomic(seen) as draft:
            draft.write_bytes(pickle.dumps([replace(s, album=None) for s in observe(video).sightings]))
    return make_examples(labels, pickle.loads(seen.read_bytes()))


def sketched_examples(assets: Assets, seed: int) -> list[Example]:
    labels, sighting = sketch(seed, assets)
    return make_examples(labels, [sighting])


def make_examples(labels: Labels, sightings: list[Sighting]) -> list[Example]:
    measured = [measure(track) for sighting in sightings for track in find_tracks(sighting)]
    if not measured:
        return []
    misses = np.array([[_miss_mm(signals, step) for step in labels.steps] for signals in measured])
    return [_example(signals, labels, own, misses.min(0)) for signals, own in zip(measured, misses, strict=True)]


def _miss_mm(signals: Signals, step: LabelStep) -> float:
    """How far the track's finger is from the step at its touch-down."""
    track = signals.track
    if np.abs(track.times_s - step.start_s).min() > 0.12:
        return np.inf
    fingers = project(track.plane.from_frame[track.plane.sighting.index_at(step.start_s)], step.frame_points)
    return float(np.linalg.norm(track.at(step.start_s + np.array([-0.02, 0, 0.04]))[:, :1] - fingers, axis=2).min())


def _example(signals: Signals, labels: Labels, misses: Array, least: Array) -> Example:
    times, steps = signals.times_s, []
    known = np.ones(len(times), np.float32)
    for start_s, end_s in labels.ignore:
        known[(times >= start_s) & (times <= end_s)] = 0
    for step, miss, best in zip(labels.steps, misses, least, strict=True):
        during = (times > step.start_s - 0.15) & (times < step.end_s + 0.15)
        if miss == best < _OWN_MM:
            steps.append(step)
            known[during & (times > signals.track.times_s[-1] + 0.1)] = 0
        elif miss < _NEAR_MM or miss == np.inf or best > _OWN_MM:
            known[during] = 0
    return Example(signals, steps, known, exact=labels.screen_mm is not None)
