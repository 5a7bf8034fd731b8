"""A case: where it came from, its devices and its steps."""

from typing import Annotated, Any, Final, Literal, Self

from pydantic import Field, field_validator, model_validator

from maeit.case.fields import Corners, Name, Positive, Record, Seconds, Size, Span
from maeit.case.steps import GestureStep, Step

FORMAT_VERSION: Final = 1


class Source(Record):
    """The recording."""

    video: Annotated[str, Field(pattern="^[^/]+$")]
    """The file's name, without its folder."""
    frame_size: Size
    """Width and height of the upright frame, in pixels."""
    duration_s: Seconds

    @field_validator("video", mode="before")
    @classmethod
    def _storable(cls, name: object) -> object:
        """A file's name can hold bytes that are no text."""
        return name.encode(errors="replace").decode() if isinstance(name, str) else name


class Partial(Record):
    """The recording is damaged, and the case ends where the damage starts."""

    at_s: Seconds
    reason: str


class Device(Record):
    """A display in the recording."""

    name: Name
    screen_corners: Corners
    """In frame pixels: top-left, top-right, bottom-right and bottom-left, as the content reads."""
    screen_corners_at_s: Seconds
    """When the corners were there."""
    aspect: Positive
    """The display's width over its height."""


class Doubt(Span):
    """A span where a touch may have been missed."""

    reason: str


class Case(Record):
    """A maeit test case."""

    written_as_null = ("partial",)

    format_version: Literal[1] = FORMAT_VERSION
    source: Source
    partial: Partial | None = None
    devices: list[Device] = Field(default_factory=list)
    steps: list[Step]
    doubts: list[Doubt] = Field(default_factory=list)

    @property
    def gesture_steps(self) -> list[GestureStep]:
        return [step for step in self.steps if isinstance(step, GestureStep)]

    @model_validator(mode="after")
    def _steps_name_its_devices(self) -> Self:
        names = [device.name for device in self.devices]
        if len(set(names)) < len(names):
            raise ValueError("devices: two have the same name")
        for number, step in enumerate(self.steps, 1):
            if step.device is not None and step.device not in names:
                raise ValueError(f"step {number}, device: {step.device!r} is not among the devices {names}")
        return self


def case_schema() -> dict[str, Any]:
    """The JSON Schema of a case file."""
    schema = Case.model_json_schema()
    schema["required"].insert(0, "format_version")
    schema["properties"]["fingerprint"] = {"type": "string", "description": "A hash of the content as maeit wrote it."}
    return {"$schema": "https://json-schema.org/draft/2020-12/schema"} | schema
