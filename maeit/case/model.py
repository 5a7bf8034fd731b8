"""A case: where it came from, its devices and its steps."""

from itertools import groupby
from typing import Annotated, Any, Final, Literal, Self

from pydantic import Field, PrivateAttr, field_validator, model_validator

from maeit.case.fields import Corners, Name, Positive, Record, Seconds, Size, Span
from maeit.case.pictures import Pictures
from maeit.case.screens import Screen
from maeit.case.steps import GestureStep, SecretStep, Step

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
    """A display in the recording, or one that a person added for a check."""

    name: Name
    screen_corners: Corners | None = None
    """In frame pixels: top-left, top-right, bottom-right and bottom-left, as the content reads."""
    screen_corners_at_s: Seconds | None = None
    """When the corners were there."""
    aspect: Positive | None = None
    """The display's width over its height."""


class Doubt(Span):
    """A span where a touch may have been missed."""

    reason: str


class Case(Record):
    """A maeit test case."""

    written_as_null = ("partial",)

    format_version: Literal[1] = FORMAT_VERSION
    source: Source
    pictures_folder: Annotated[str, Field(pattern=r"^[^/]*[^/.][^/]*$")] | None = None
    """The name of the folder, beside the case, that holds its pictures."""
    partial: Partial | None = None
    devices: list[Device] = Field(default_factory=list)
    steps: list[Step]
    doubts: list[Doubt] = Field(default_factory=list)
    screens: list[Screen] | None = None

    _pictures: Pictures = PrivateAttr(default_factory=Pictures)

    def device_named(self, name: str | None) -> str | None:
        """What a step's `device` stands for: the first device if it is left out."""
        return name or (self.devices[0].name if self.devices else None)

    @property
    def pictures(self) -> Pictures:
        return self._pictures

    def with_pictures(self, pictures: Pictures) -> Self:
        copy = self.model_copy()
        copy._pictures = pictures
        return copy

    @property
    def picture_names(self) -> set[str]:
        holders = [*(self.screens or ()), *(step.target for step in self.gesture_steps)]
        return {holder.picture for holder in holders if holder and holder.picture}

    @property
    def screens_by_id(self) -> dict[str, Screen]:
        return {screen.id: screen for screen in self.screens or ()}

    @property
    def edges(self) -> list[tuple[str, int, str]]:
        """The screen graph: the node before, the step's index, and the node after."""
        screens = self.screens_by_id
        return [
            (screens[step.before].node, index, screens[step.after].node)
            for index, step in enumerate(self.steps)
            if isinstance(step, GestureStep | SecretStep) and step.before and step.after
        ]

    @property
    def gui_path(self) -> list[str]:
        """The nodes that the case passes through, in order."""
        return [node for node, _ in groupby(node for start, _, end in self.edges for node in (start, end))]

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
        touched = {step.device or names[0] for step in self.gesture_steps} if names else set()
        for number, device in enumerate(self.devices, 1):
            for field in ("screen_corners", "screen_corners_at_s", "aspect"):
                if device.name in touched and getattr(device, field) is None:
                    raise ValueError(f"device {number}, {field}: it is needed, as the device has gestures")
        return self

    @model_validator(mode="after")
    def _steps_name_its_screens(self) -> Self:
        screens = self.screens_by_id
        nodes = {screen.node for screen in screens.values()}
        if len(screens) < len(self.screens or ()):
            raise ValueError("screens: two have the same id")
        for number, step in enumerate(self.steps, 1):
            if not isinstance(step, GestureStep | SecretStep):
                continue
            for field, name in (("before", step.before), ("after", step.after)):
                if name is not None and name not in screens:
                    raise ValueError(f"step {number}, {field}: no screen has the id {name!r}")
            if isinstance(step, SecretStep):
                continue
            if step.expect and step.expect.screen is not None and step.expect.screen not in nodes:
                raise ValueError(f"step {number}, expect.screen: no screen has the node {step.expect.screen!r}")
            known = len(screens[step.before].elements) if step.before else 0
            if step.target and step.target.element is not None and step.target.element >= known:
                raise ValueError(f"step {number}, target.element: the screen before has only {known} elements")
        return self


def case_schema() -> dict[str, Any]:
    """The JSON Schema of a case file."""
    schema = Case.model_json_schema()
    schema["required"].insert(0, "format_version")
    schema["properties"]["fingerprint"] = {"type": "string", "description": "A hash of the content as maeit wrote it."}
    return {"$schema": "https://json-schema.org/draft/2020-12/schema"} | schema
