"""Label files: what truly happens in a recording."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, PrivateAttr, model_validator

from maeit.case import DIRECTIONS, Case, Direction, Gesture, GestureStep, SecretStep
from maeit.case.fields import Corners, FingerPath, Name, Point, Positive, Record, Seconds, Size, Span
from maeit.case.jsonfile import read_object, validate
from maeit.case.store import is_untouched, parse_case
from maeit.errors import InputError
from maeit.evaluation.videos import find_video
from maeit.files import BATCH_JOURNAL, AnyPath, os_errors

Fingers = Annotated[list[Point], Field(min_length=1, max_length=2)]
_UNCLEAR_MARGIN_S = 0.1  # another extraction may time the same touch this differently


class LabelStep(Span):
    """A true gesture, with fields named as in a case. What is left out is not scored."""

    gesture: Gesture
    direction: Direction | None = None
    frame_points: Fingers
    points: Fingers | None = None
    end_points: Fingers | None = None
    angle_deg: Positive | None = None
    scale: Positive | None = None
    path: list[FingerPath] | None = None
    target_text: str | None = None
    target_box: tuple[float, float, float, float] | None = None
    """[x0, y0, x1, y1], in the units of `points`."""

    @model_validator(mode="after")
    def _direction_fits(self) -> Self:
        if self.direction and self.direction not in DIRECTIONS.get(self.gesture, ()):
            raise ValueError(f"direction {self.direction} does not fit a {self.gesture}")
        return self


class Labels(Record):
    """One labelled recording."""

    video: Name
    frame_size: Size
    steps: list[LabelStep]
    ignore: list[tuple[Seconds, Seconds]] = Field(default_factory=list)
    """Spans that could not be labelled."""
    screen_corners: Corners | None = None
    screen_corners_at_s: Seconds | None = None
    screen_mm: tuple[Positive, Positive] | None = None
    duration_s: Seconds | None = None
    handheld: bool | None = None
    labelled_by: str | None = None
    _folder: Path = PrivateAttr(default=Path())
    _found: Path | None = PrivateAttr(default=None)

    @property
    def video_path(self) -> Path:
        return self._found or self._folder / self.video

    def ignores(self, span: Span) -> bool:
        return any(start <= (span.start_s + span.end_s) / 2 <= end for start, end in self.ignore)


def find_labels(folder: AnyPath) -> list[Path]:
    """The JSON files directly in `folder`, or those of a batch that a person saved. There must be one at least."""
    if (Path(folder) / BATCH_JOURNAL).is_file():
        if corrected := [path for path in json_files_under(Path(folder)) if not is_untouched(path)]:
            return corrected
        raise InputError(f"{folder} holds no corrected case. Check some with maeit review, and save them.")
    with os_errors("read", folder):
        paths = sorted(p for p in Path(folder).iterdir() if p.suffix.lower() == ".json" and not p.name.startswith("."))
    if not paths:
        raise InputError(f"{folder} holds no label file (*.json).")
    return paths


def json_files_under(folder: Path) -> list[Path]:
    """At any depth, but for hidden ones."""
    with os_errors("read", folder):
        found = sorted(path for path in folder.rglob("*") if path.suffix.lower() == ".json" and path.is_file())
    return [path for path in found if not any(part.startswith(".") for part in path.relative_to(folder).parts)]


def load_labels(path: AnyPath) -> Labels:
    """Read a label file, or a case that stands for one."""
    data = read_object(path)
    case = parse_case(data, path) if "format_version" in data else None
    labels = _from_case(case) if case else validate(Labels, data, path)
    labels._folder = Path(path).parent
    if case and not labels.video_path.is_file():
        with suppress(InputError):  # whoever reads the video says that it is missing
            labels._found = find_video(case, Path(path))
    return labels


def _from_case(case: Case) -> Labels:
    sure = [step for step in case.gesture_steps if not step.needs_review]
    spans: list[Span | SecretStep] = [step for step in case.steps if isinstance(step, SecretStep)]
    spans += [*case.doubts, *(step for step in case.gesture_steps if step.needs_review)]
    unclear = [
        (max(span.start_s - _UNCLEAR_MARGIN_S, 0), span.end_s + _UNCLEAR_MARGIN_S)
        for span in spans
        if span.start_s is not None and span.end_s is not None
    ]
    unclear += [(case.partial.at_s, sys.float_info.max)] if case.partial else []
    device = case.devices[0] if case.devices else None
    return Labels(
        video=case.source.video,
        frame_size=case.source.frame_size,
        duration_s=case.source.duration_s,
        steps=[_label(step) for step in sure],
        ignore=[part for span in sorted(unclear) for part in _clear_of(sure, *span)],
        screen_corners=device.screen_corners if device else None,
        screen_corners_at_s=device.screen_corners_at_s if device else None,
    )


def _label(step: GestureStep) -> Any:
    presses = {"press_s", "pause_s"} if step.pause_s and step.press_s else set()  # training reads a double tap's
    target: dict[str, Any] = {"target_text": step.target and step.target.text}
    if step.target and step.direction is None:
        target["target_box"] = step.target.box
    return step.model_dump(include=set(LabelStep.model_fields) | presses) | target


def _clear_of(steps: list[GestureStep], start_s: float, end_s: float) -> Iterator[tuple[float, float]]:
    """The parts of a span that no step takes up: a step that was found there must still count."""
    for step in sorted(steps, key=lambda step: step.start_s):
        if step.start_s < end_s and step.end_s > start_s:
            if step.start_s > start_s:
                yield start_s, step.start_s
            start_s = step.end_s
    if start_s < end_s:
        yield start_s, end_s
