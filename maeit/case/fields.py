"""The building blocks of cases and label files."""

from collections.abc import Sequence
from statistics import fmean
from typing import Annotated, Any, ClassVar, Self, TypeAlias

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    SerializerFunctionWrapHandler,
    model_serializer,
    model_validator,
)

Seconds: TypeAlias = Annotated[float, Field(ge=0)]
Positive: TypeAlias = Annotated[float, Field(gt=0)]
Share: TypeAlias = Annotated[float, Field(ge=0, le=1)]
Name: TypeAlias = Annotated[str, Field(min_length=1)]
Point: TypeAlias = tuple[float, float]
ScreenPoint: TypeAlias = tuple[Share, Share]
Corners: TypeAlias = Annotated[list[Point], Field(min_length=4, max_length=4)]
_WHOLE = BeforeValidator(lambda n: int(n) if isinstance(n, float) and n.is_integer() else n)  # as JSON Schema counts
Pixels: TypeAlias = Annotated[int, Field(gt=0), _WHOLE]
Index: TypeAlias = Annotated[int, Field(ge=0), _WHOLE]
PictureName: TypeAlias = Annotated[str, Field(pattern=r"^[\w-]+\.(webp|png|jpg)$")]
Size: TypeAlias = tuple[Pixels, Pixels]
FingerPath: TypeAlias = Annotated[list[tuple[Seconds, float, float]], Field(min_length=1)]


def _spans_an_area(box: tuple[float, ...]) -> tuple[float, ...]:
    if box[2] < box[0] or box[3] < box[1]:
        raise ValueError("a box is [x0, y0, x1, y1], with its top left corner first")
    return box


ScreenBox: TypeAlias = Annotated[tuple[Share, Share, Share, Share], AfterValidator(_spans_an_area)]


def middle(points: Sequence[Point]) -> Point:
    return fmean(x for x, _ in points), fmean(y for _, y in points)


class Record(BaseModel):
    """A frozen JSON object that keeps the fields it does not know, and leaves out its own empty ones."""

    model_config = ConfigDict(frozen=True, extra="allow", allow_inf_nan=False, use_attribute_docstrings=True)
    written_as_null: ClassVar[tuple[str, ...]] = ()

    @model_serializer(mode="wrap")
    def _without_empty_fields(self, serialize: SerializerFunctionWrapHandler) -> dict[str, Any]:
        optional = type(self).model_fields.keys() - self.written_as_null
        return {name: value for name, value in serialize(self).items() if value is not None or name not in optional}


class Span(Record):
    """A stretch of the video; 0 is the first frame shown."""

    start_s: Seconds
    end_s: Seconds

    @property
    def duration_s(self) -> float:
        return self.end_s - self.start_s

    @model_validator(mode="after")
    def _runs_forward(self) -> Self:
        if self.end_s < self.start_s:
            raise ValueError(f"end_s ({self.end_s}) is before start_s ({self.start_s})")
        return self
