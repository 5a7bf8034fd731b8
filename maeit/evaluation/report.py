"""Runs an extractor over a labelled folder and sums up how it did."""

import math
import statistics
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from maeit.case import GESTURES, Case
from maeit.errors import InputError
from maeit.evaluation.labels import find_labels, load_labels
from maeit.evaluation.matching import Matching, coincide, essence, match_steps
from maeit.files import AnyPath

DOUBT_S_PER_FLAG = 2  # watching this much video costs a reviewer about as much as checking one step


@dataclass(frozen=True)
class RecordingResult:
    """One recording's counts of steps."""

    video: str
    labelled: int
    found: int
    right: int
    missed: int
    spurious: int
    silently_wrong: int
    flagged: int
    failure: str | None
    """Why no case came out, in which event every labelled step is missed."""

    @property
    def whole(self) -> bool:
        return self.failure is None and self.right == self.labelled == self.found


@dataclass(frozen=True)
class Report:
    """The figures that datasets/labels.md defines. One with nothing to measure is None."""

    steps: int
    f1: float | None
    precision: float | None
    recall: float | None
    touch_f1: float | None
    worst_gesture_f1: float | None
    by_gesture: dict[str, float]
    median_error_mm: float | None
    median_error_percent: float | None
    shape_right: float | None
    target_hit: float | None
    target_text: float | None
    whole_cases: float | None
    silently_wrong: float | None
    flagged: float | None
    recordings: list[RecordingResult]

    @property
    def failed(self) -> list[RecordingResult]:
        return [recording for recording in self.recordings if recording.failure is not None]


def evaluate(
    folder: AnyPath, extract: Callable[[Path], Case], on_recording: Callable[[RecordingResult], object] | None = None
) -> Report:
    """Score `extract` on every labelled recording in `folder`, telling `on_recording` of each as it is done."""
    labelled = [load_labels(path) for path in find_labels(folder)]  # a bad label file stops the run at its start
    matchings, results = [], []
    for labels in labelled:
        case, failure = None, None
        try:
            case = extract(labels.video_path)
        except Exception as error:  # one recording's crash is a result, and must not lose the others
            failure = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        matchings.append(match_steps(labels, case))
        results.append(_count(labels.video, matchings[-1], failure))
        if on_recording:
            on_recording(results[-1])
    return _sum_up(matchings, results)


def _count(video: str, matching: Matching, failure: str | None) -> RecordingResult:
    wrong = [pair.step for pair in matching.pairs if not pair.right] + matching.spurious
    unannounced = [truth for truth in matching.missed if not any(coincide(truth, d) for d in matching.doubts)]
    doubt_flags = sum(max(1, math.ceil(doubt.duration_s / DOUBT_S_PER_FLAG)) for doubt in matching.doubts)
    return RecordingResult(
        video=video,
        labelled=len(matching.wanted),
        found=len(matching.found),
        right=sum(pair.right for pair in matching.pairs),
        missed=len(matching.missed),
        spurious=len(matching.spurious),
        silently_wrong=sum(not step.needs_review for step in wrong) + len(unannounced),
        flagged=sum(step.needs_review for step in matching.found) + doubt_flags,
        failure=failure,
    )


def _sum_up(matchings: list[Matching], results: list[RecordingResult]) -> Report:
    pairs = [pair for matching in matchings for pair in matching.pairs]
    truths = [truth for matching in matchings for truth in matching.wanted]
    wanted = Counter(truth.gesture for truth in truths)
    found = Counter(step.gesture for matching in matchings for step in matching.found)
    hits = Counter(pair.truth.gesture for pair in pairs if pair.hit)
    by_gesture = {str(g): _share(2 * hits[g], wanted[g] + found[g]) or 0.0 for g in GESTURES if wanted[g]}
    shapes = [pair.shape_right for pair in pairs if pair.shape_right is not None]
    return Report(
        steps=len(truths),
        f1=_share(2 * hits.total(), len(truths) + found.total()),
        precision=_share(hits.total(), found.total()),
        recall=_share(hits.total(), len(truths)),
        touch_f1=_share(2 * len(pairs), len(truths) + found.total()),
        worst_gesture_f1=min(by_gesture.values(), default=None),
        by_gesture=by_gesture,
        median_error_mm=_median(pair.error_mm for pair in pairs),
        median_error_percent=_median(pair.error_percent for pair in pairs),
        shape_right=_share(sum(shapes), len(shapes)),
        target_hit=_share(sum(bool(p.on_target) for p in pairs), sum(bool(t.target_box) for t in truths)),
        target_text=_share(sum(bool(p.text_right) for p in pairs), sum(bool(essence(t.target_text)) for t in truths)),
        whole_cases=_share(sum(result.whole for result in results), len(results)),
        silently_wrong=_share(sum(result.silently_wrong for result in results), len(truths)),
        flagged=_share(sum(result.flagged for result in results), len(truths)),
        recordings=results,
    )


def _share(part: int, whole: int) -> float | None:
    return round(part / whole, 3) if whole else None


def _median(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return round(statistics.median(known), 2) if known else None
