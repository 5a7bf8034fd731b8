"""The kinds of step."""

from typing import Annotated, Literal, Self, TypeAlias, get_args

from pydantic import Discriminator, Field, Tag, model_validator

from maeit.case.fields import (
    FingerPath,
    Index,
    Name,
    Point,
    Positive,
    Record,
    ScreenPoint,
    Seconds,
    Share,
    Span,
    middle,
)
from maeit.case.screens import Expectation, Target, Wanted

Gesture: TypeAlias = Literal["tap", "double_tap", "long_press", "swipe_vertical", "swipe_horizontal", "rotate", "zoom"]
Direction: TypeAlias = Literal["up", "down", "left", "right", "in", "out", "cw", "ccw"]
GESTURES: tuple[Gesture, ...] = get_args(Gesture)
DIRECTIONS: dict[Gesture, tuple[Direction, Direction]] = {
    "swipe_vertical": ("up", "down"),
    "swipe_horizontal": ("left", "right"),
    "rotate": ("cw", "ccw"),
    "zoom": ("in", "out"),
}
"""The gestures that move. The others are presses, and have no direction."""


class Evidence(Record):
    """How strongly each cue spoke for the step."""

    contact: Share | None = None
    """The fingertip looked and moved as if on the glass."""
    classifier: Share | None = None
    """The clip classifier's probability of this gesture."""
    screen_answer: Share | None = None
    """The display reacted."""


class _Named(Record):
    gesture: Gesture  # in a base of its own, so that it is written before the times
    direction: Direction | None = None
    """The finger's travel; `in` spreads the fingers. Null for a press."""


class GestureStep(Span, _Named):
    """One gesture, from its first touch-down to its last lift."""

    written_as_null = ("direction", "angle_deg", "scale", "target")

    points: list[ScreenPoint]
    """One [x, y] per finger at touch-down, 0 to 1 across the display, upright as its content reads."""
    frame_points: list[Point]
    """The same in pixels of the upright video frame."""
    end_points: list[ScreenPoint]
    """As `points`, at the lift."""
    angle_deg: Positive | None = None
    """Rotate: how far."""
    scale: Positive | None = None
    """Zoom: the fingers' last distance over their first."""
    confidence: Share = 1.0
    needs_review: bool = False
    """A person should look at this step."""
    review_reason: str | None = None
    target: Target | None = None
    expect: Expectation | None = None
    before: Name | None = None
    """The id of the screen that the step acted on."""
    after: Name | None = None
    """The id of the screen that followed."""
    typing: Index | None = None
    """Taps that type one text on a soft keyboard share this number."""
    typed: str | None = None
    """On the first of those taps: the text."""
    device: Name | None = None
    """The name of one of the case's devices; the first if left out."""
    press_s: Seconds | None = None
    """How long one press lasts."""
    pause_s: Seconds | None = None
    """Double tap: from the first lift to the second touch-down."""
    taps: Literal[2] | None = None
    """Double tap: the number of presses."""
    centre: ScreenPoint | None = None
    """Two fingers: the point that they turn or zoom about."""
    path: list[FingerPath] | None = None
    """Per finger, a list of [seconds since start_s, x, y]. It may leave the display."""
    evidence: Evidence | None = None

    @property
    def fingers(self) -> int:
        return 2 if self.gesture in ("rotate", "zoom") else 1

    @property
    def travel(self) -> Point:
        """How far the middle of the fingers moved, in shares of the display's width and height."""
        (x0, y0), (x1, y1) = middle(self.points), middle(self.end_points)
        return x1 - x0, y1 - y0

    @model_validator(mode="after")
    def _fits_its_gesture(self) -> Self:
        gesture, directions = self.gesture, DIRECTIONS.get(self.gesture, (None,))
        if self.direction not in directions:
            raise ValueError(f"direction must be {' or '.join(d or 'null' for d in directions)} for a {gesture}")
        for name in ("points", "frame_points", "end_points", "path"):
            if (values := getattr(self, name)) is not None and len(values) != self.fingers:
                raise ValueError(
                    f"{name} needs one entry per finger: {self.fingers} for a {gesture}, not {len(values)}"
                )
        owners = {"angle_deg": "rotate", "scale": "zoom", "pause_s": "double_tap", "taps": "double_tap"}
        for name, owner in owners.items():
            if getattr(self, name) is not None and gesture != owner:
                raise ValueError(f"{name} belongs to a {owner}, not a {gesture}")
            if getattr(self, name) is None and gesture == owner != "double_tap":
                raise ValueError(f"{name} is needed for a {gesture}")
        if self.centre and self.fingers == 1:
            raise ValueError(f"centre belongs to a rotate or a zoom, not a {gesture}")
        if self.scale and self.scale != 1 and (self.scale > 1) != (self.direction == "in"):
            raise ValueError(f"scale {self.scale} contradicts direction {self.direction}: over 1 is in")
        if any([t for t, _, _ in track] != sorted(t for t, _, _ in track) for track in self.path or ()):
            raise ValueError("path must be in order of time")
        if "action" in (self.model_extra or {}):
            raise ValueError("a step has a gesture or an action, not both")
        return self


class _ActionStep(Record):
    action: str
    device: Name | None = None
    """The name of one of the case's devices; the first if left out."""


class CheckStep(_ActionStep):
    """The display must show these texts."""

    action: Literal["check"]
    expect: Annotated[list[Wanted], Field(min_length=1)]
    within_s: Seconds | None = None
    """How long to wait for them."""


class WaitStep(_ActionStep):
    """Do nothing for a while."""

    action: Literal["wait"]
    wait_s: Seconds


class SecretStep(_ActionStep):
    """Type the secret of this name. Its value is never stored in a case."""

    action: Literal["secret"]
    name: Name
    start_s: Seconds | None = None
    """When it was typed in the recording."""
    end_s: Seconds | None = None
    before: Name | None = None
    after: Name | None = None


class TypeStep(_ActionStep):
    """Type a text into the field that has the focus."""

    action: Literal["type"]
    text: Name


class LaunchStep(_ActionStep):
    """Start an app afresh."""

    action: Literal["launch"]
    app: Name
    """An Android package, an iOS bundle or a URL."""


class KeyStep(_ActionStep):
    """Press a system key, such as back or home."""

    action: Literal["key"]
    key: Name


class ButtonStep(_ActionStep):
    """Press the hardware button with this label."""

    action: Literal["button"]
    button: Name
    press_s: Seconds | None = None


def _kind(step: object) -> str:
    fields = step if isinstance(step, dict) else getattr(step, "__dict__", {})
    return "<gesture>" if "gesture" in fields else f"<{fields.get('action')}>"


Step: TypeAlias = Annotated[
    Annotated[GestureStep, Tag("<gesture>")]
    | Annotated[CheckStep, Tag("<check>")]
    | Annotated[WaitStep, Tag("<wait>")]
    | Annotated[SecretStep, Tag("<secret>")]
    | Annotated[TypeStep, Tag("<type>")]
    | Annotated[LaunchStep, Tag("<launch>")]
    | Annotated[KeyStep, Tag("<key>")]
    | Annotated[ButtonStep, Tag("<button>")],
    Discriminator(
        _kind,
        custom_error_type="step_kind",
        custom_error_message="needs a gesture, or an action that is check, wait, secret, type, launch, key or button",
    ),
]
