"""Label files: what truly happens in a recording."""

import sys
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, PrivateAttr, model_validator

from maeit.case import DIRECTIONS, Case, Direction, Gesture
from maeit.case.fields import Corners, FingerPath, Name, Point, Positive, Record, Seconds, Size, Span
from maeit.case.jsonfile import read_object, validate
from maeit.case.store import parse_case
from maeit.errors import InputError
from maeit.files import AnyPath, os_errors

Fingers = Annotated[list[Point], Field(min_length=1, max_length=2)]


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

    @property
    def video_path(self) -> Path:
        return self._folder / self.video

    def ignores(self, span: Span) -> bool:
        return any(start <= (span.start_s + span.end_s) / 2 <= end for start, end in self.ignore)


def find_labels(folder: AnyPath) -> list[Path]:
    """The JSON files directly in `folder`, by name. There must be one at least."""
    with os_errors("read", folder):
        paths = sorted(p for p in Path(folder).iterdir() if p.suffix.lower() == ".json" and not p.name.startswith("."))
    if not paths:
        raise InputError(f"{folder} holds no label file (*.json).")
    return paths


def load_labels(path: AnyPath) -> Labels:
    """Read a label file, or a case that stands for one."""
    data = read_object(path)
    labels = _from_case(parse_case(data, path)) if "format_version" in data else validate(Labels, data, path)
    labels._folder = Path(path).parent
    return labels


def _from_case(case: Case) -> Labels:
    steps: list[Any] = [
        step.model_dump(include=set(LabelStep.model_fields)) | {"target_text": step.target and step.target.text}
        for step in case.gesture_steps
    ]
    device = case.devices[0] if case.devices else None
    return Labels(
        video=case.source.video,
        frame_size=case.source.frame_size,
        duration_s=case.source.duration_s,
        steps=steps,
        ignore=[(case.partial.at_s, sys.float_info.max)] if case.partial else [],
        screen_corners=device.screen_corners if device else None,
        screen_corners_at_s=device.screen_corners_at_s if device else None,
    )
