"""What a case keeps of the display: screens, their elements, the target of a step, and what should follow it."""

from typing import Annotated, Literal, Self, TypeAlias

from pydantic import Discriminator, Field, Tag, model_validator

from maeit.case.fields import Index, Name, PictureName, Record, ScreenBox, Share

Kind: TypeAlias = Literal["text", "image", "button", "input", "toggle", "list", "grid", "group"]
Role: TypeAlias = Literal["icon", "key", "slider", "masked", "row", "keyboard", "dialog"]
CONTAINERS: tuple[Kind, ...] = ("list", "grid", "group")


class Element(Record):
    """One node of a screen's tree."""

    kind: Kind
    role: Role | None = None
    """What sort of image, button, input or group it is, where that matters."""
    box: ScreenBox
    """x0, y0, x1, y1, from 0 to 1 across the display."""
    text: str | None = None
    """With a line feed between its lines."""
    confidence: Share | None = None
    """In the least sure letter of the text."""
    label_box: ScreenBox | None = None
    """Where a control's text or icon lies in it."""
    parent: Index | None = None
    """The index of an earlier element of the screen; left out directly under the screen."""


class Screen(Record):
    """The display between two steps, straightened and with the hand removed."""

    id: Name
    node: Name
    """Its place in the screen graph. Recordings of the same screen share it."""
    picture: PictureName | None = None
    """Transparent where the display was never seen, or is withheld."""
    seen: Share = 1.0
    """The share of the display that the picture shows."""
    elements: list[Element] = Field(default_factory=list)

    @model_validator(mode="after")
    def _is_a_tree(self) -> Self:
        for index, element in enumerate(self.elements):
            if element.parent is not None and element.parent >= index:
                raise ValueError(f"elements[{index}].parent must be the index of an earlier element")
        return self


class Target(Record):
    """The element touched."""

    written_as_null = ("text",)

    text: str | None = None
    """Its main label."""
    kind: Kind | None = None
    role: Role | None = None
    element: Index | None = None
    """Its index among the elements of the screen before the step."""
    box: ScreenBox | None = None
    offset: tuple[float, float] | None = None
    """Where the finger came down, from 0 to 1 across the box."""
    path: str | None = None
    """Its place in the tree, such as list/row 3/toggle."""
    neighbours: dict[Literal["left", "right", "above", "below"], str] | None = None
    """The nearest text on each side."""
    picture: PictureName | None = None


class TextCheck(Record):
    """A text that the display must show, or must not."""

    text: Name
    absent: bool | None = None
    beside: Name | None = None
    """Look only at the value next to this label."""
    region: ScreenBox | None = None
    """Look only here."""
    tolerance: Annotated[float, Field(ge=0)] | None = None
    """A number in the text may be off by this much."""


Wanted: TypeAlias = Annotated[
    Annotated[Name, Tag("<text>")] | Annotated[TextCheck, Tag("<check>")],
    Discriminator(lambda value: "<check>" if isinstance(value, dict | TextCheck) else "<text>"),
]


class Expectation(Record):
    """What should be seen after a step."""

    screen: Name | None = None
    """A node of the screen graph."""
    texts: list[Wanted] = Field(default_factory=list)
    changes: bool | None = None
    """True if the display must look different than before the step."""
