"""The rig file: the machine, the camera, and how the camera's pixels lie on the machine's millimetres."""

from functools import cached_property
from pathlib import Path
from typing import Annotated, Final, Literal, Self, TypeAlias

import click
import cv2
import numpy as np
from numpy.typing import ArrayLike
from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from maeit import boxes
from maeit.arrays import Array
from maeit.case.fields import Corners, Name, Pixels, Point, Positive, Size
from maeit.case.jsonfile import read_object, readable, validate
from maeit.errors import InputError
from maeit.files import AnyPath, atomic, os_errors
from maeit.geometry import project
from maeit.robot.phone import ONE_FINGER_MM, TWO_FINGERS_MM

FORMAT_VERSION: Final = 1
MAX_RESIDUAL_MM = 0.7  # a soft key is 6 mm wide, and the stylus and the matcher need their share of that
MAX_UNEVEN_MM = 0.15  # of a corner from the plane: one corner that is 0.6 mm wrong
MAX_TILT_DEG = 3.0  # a phone on its camera bump tilts by about 1.5
LEAST_CLEARANCE_MM = 3.0
_LEAST_SIDE_MM, _LEAST_COVER = 10.0, 0.4

MachineKind: TypeAlias = Literal["grbl", "marlin", "dobot"]
Axis: TypeAlias = Literal["A", "B", "C", "U", "V", "W"]
Mm: TypeAlias = Annotated[float, Field(ge=-1e4, le=1e4)]


class _Part(BaseModel):
    """A misspelt limit must not pass for a note, so unknown fields are errors."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Connection(_Part):
    kind: MachineKind
    port: Name
    baud: Annotated[Pixels, Field(le=4_000_000)] = 115200
    usb_id: Name | None = None
    """Finds the machine again when the system gives its port another name."""


class Eye(_Part):
    source: int | Name
    size: Size
    display_px: Corners | None = None
    """The display's corners at calibration, from its top left."""

    @field_validator("source", mode="before")
    @classmethod
    def _is_a_camera(cls, source: object) -> object:
        if not (isinstance(source, str) and source) and type(source) is not int:
            raise ValueError("must be a camera's number or its device path")
        return source

    @field_validator("display_px")
    @classmethod
    def _runs_clockwise(cls, corners: list[Point] | None) -> list[Point] | None:
        if corners and not (_convex(corners) and cv2.contourArea(np.array(corners, np.float32), oriented=True) > 0):
            raise ValueError("the corners must run clockwise round the display")
        return corners


class Head(_Part):
    """Two tips at one height, on either side of the turn axis. Closed, they are one finger."""

    spread_axis: Axis = "A"
    turn_axis: Axis = "B"
    spread: tuple[Mm, Mm]
    """The spread axis's position when closed, and when open."""
    tips_mm: tuple[Annotated[float, Field(ge=0, le=ONE_FINGER_MM)], Annotated[float, Field(gt=TWO_FINGERS_MM)]]
    """The distance between the tips' centres at those two positions."""
    turn_deg: tuple[Mm, Mm]
    """The turn axis's least and greatest position."""
    heading_deg: float = 0.0
    """The line through the tips when the turn axis is at 0, from +X towards +Y."""
    turn_sign: Literal[1, -1] = 1
    """1 if a growing turn axis turns the tips from +X towards +Y."""

    @property
    def resting(self) -> tuple[float, float]:
        return self.spread[0], sum(self.turn_deg) / 2

    @model_validator(mode="after")
    def _can_move(self) -> Self:
        if self.spread_axis == self.turn_axis:
            raise ValueError("spread_axis and turn_axis must differ")
        if self.spread[0] == self.spread[1]:
            raise ValueError("spread must be two different positions: closed, then open")
        if self.turn_deg[1] - self.turn_deg[0] < 180:
            raise ValueError("turn_deg must be [least, greatest], at least 180 apart")
        return self


class Surface(_Part):
    """A plane that the stylus presses: the glass, or the tops of the buttons."""

    corners_mm: Annotated[list[tuple[Mm, Mm, Mm]], Field(min_length=4, max_length=4)]
    """Where the stylus just touches it, near each corner from the top left."""
    press_mm: Annotated[Positive, Field(le=5)] = 0.5
    """How far past that the stylus goes."""
    hover_mm: Annotated[Positive, Field(le=LEAST_CLEARANCE_MM)] = 1.0
    """How far above it a touch begins and ends."""
    marks: Annotated[list[tuple[Mm, Mm, Mm, Mm]], Field(min_length=6, max_length=100)]
    """Pixel x, pixel y, machine X, machine Y."""

    @cached_property
    def to_mm(self) -> Array:
        """The homography from the camera's pixels."""
        return fit_marks(self.marks)[0]

    @property
    def outline_mm(self) -> Array:
        return np.array(self.corners_mm)[:, :2]

    def z_at(self, xy_mm: ArrayLike) -> Array:
        return height(self.corners_mm, xy_mm)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Surface) and self.model_dump() == other.model_dump()  # leaves the cached array out

    @field_validator("corners_mm")
    @classmethod
    def _is_flat(cls, corners: list[tuple[float, float, float]]) -> list[tuple[float, float, float]]:
        if reason := why_not_flat(corners):
            raise ValueError(reason)
        return corners

    @model_validator(mode="after")
    def _marks_fit(self) -> Self:
        hull = cv2.convexHull(np.array([mark[2:] for mark in self.marks], np.float32))
        if cv2.contourArea(hull) < _LEAST_COVER * cv2.contourArea(np.float32(self.outline_mm)):
            raise ValueError("marks must be spread over the whole surface")
        if (residual := residual_mm(self.marks)) > MAX_RESIDUAL_MM:
            raise ValueError(
                f"marks disagree by {residual:.2f} mm, and {MAX_RESIDUAL_MM} is the most allowed: "
                f"check marks[{odd_mark(self.marks)}]"
            )
        return self


class Rig(_Part):
    format_version: Literal[1] = FORMAT_VERSION
    machine: Connection
    head: Head | None = None
    camera: Eye
    work_area_mm: tuple[Mm, Mm, Mm, Mm]
    """X0, Y0, X1, Y1: the head stays in here."""
    travel_z_mm: Mm
    park_mm: tuple[Mm, Mm]
    glass: Surface
    panel: Surface | None = None

    @property
    def axes(self) -> str:
        return "XYZ" + (self.head.spread_axis + self.head.turn_axis if self.head else "")

    @model_validator(mode="after")
    def _is_safe(self) -> Self:
        if not boxes.area(self.work_area_mm):
            raise ValueError("work_area_mm: must be [X0, Y0, X1, Y1], with the lesser X and Y first")
        if not boxes.holds(self.work_area_mm, self.park_mm):
            raise ValueError("park_mm: must be inside work_area_mm")
        if cv2.pointPolygonTest(np.float32(self.glass.outline_mm), self.park_mm, False) >= 0:
            raise ValueError("park_mm: is over the display, which the camera must see")
        top = max(z for surface in (self.glass, self.panel) if surface for _, _, z in surface.corners_mm)
        if self.travel_z_mm < top + LEAST_CLEARANCE_MM:
            raise ValueError(f"travel_z_mm: must be at least {top + LEAST_CLEARANCE_MM:.2f}, to clear the device")
        if self.glass.press_mm > 2:
            raise ValueError("glass.press_mm: more than 2 could crack the glass")
        if self.head and self.machine.kind == "dobot":
            raise ValueError("head: a Dobot holds one stylus")
        if self.machine.kind == "grbl" and set(self.axes) - set("XYZABC"):
            raise ValueError("head: GRBL's extra axes are A, B and C")
        return self


def fit_marks(marks: ArrayLike) -> tuple[Array, Array]:
    """The homography from pixels to millimetres, and how far it misses each mark."""
    pixels, places = np.hsplit(np.array(marks, float), 2)
    matrix, _ = cv2.findHomography(pixels, places)
    if matrix is None:
        return np.eye(3), np.full(len(pixels), np.inf)
    with np.errstate(all="ignore"):
        return matrix, np.nan_to_num(np.linalg.norm(project(matrix, pixels) - places, axis=1), nan=np.inf)


def residual_mm(marks: ArrayLike) -> float:
    """The root mean square miss, allowing for the four marks that any homography meets exactly."""
    misses = fit_marks(marks)[1]
    return float(np.sqrt(np.square(misses).sum() / (len(misses) - 4)))


def odd_mark(marks: ArrayLike) -> int:
    """The one without which the rest agree best. A wrong corner drags the fit along, and is missed least."""
    rows = np.array(marks, float)
    return int(np.argmin([residual_mm(np.delete(rows, index, 0)) for index in range(len(rows))]))


def height(corners_mm: ArrayLike, xy_mm: ArrayLike) -> Array:
    """Z of the plane through the corners."""
    corners = np.array(corners_mm, float)
    middle = corners.mean(0)
    return middle[2] + (np.asarray(xy_mm) - middle[:2]) @ _slope(corners)


def why_not_flat(corners_mm: ArrayLike) -> str | None:
    corners = np.array(corners_mm, float)
    outline = corners[:, :2]
    if not _convex(outline) or np.linalg.norm(outline - np.roll(outline, 1, 0), axis=1).min() < _LEAST_SIDE_MM:
        return f"the corners must go round the surface in order, at least {_LEAST_SIDE_MM:.0f} mm apart"
    if np.abs(height(corners, outline) - corners[:, 2]).max() > MAX_UNEVEN_MM:
        return "the corners' heights do not lie in one plane, so one of them is wrong"
    if np.linalg.norm(_slope(corners)) > np.tan(np.radians(MAX_TILT_DEG)):
        return f"the surface is tilted by more than {MAX_TILT_DEG:.0f} degrees"
    return None


def _slope(corners: Array) -> Array:
    about = corners - corners.mean(0)
    return np.linalg.lstsq(about[:, :2], about[:, 2])[0]


def _convex(corners: ArrayLike) -> bool:
    return bool(cv2.isContourConvex(np.array(corners, np.float32)))


def default_rig_path() -> Path:
    return Path(click.get_app_dir("maeit")) / "rig.json"


def load_rig(path: AnyPath) -> Rig:
    """InputError names the field of a mistake."""
    data = read_object(path)
    if "format_version" not in data or "steps" in data:
        raise InputError(f"{path}: it is not a maeit rig, which has a format_version and a machine")
    if isinstance(version := data["format_version"], int | float) and version > FORMAT_VERSION:
        raise InputError(
            f"{path}: its format_version is {version}, and this maeit reads up to {FORMAT_VERSION}. Update maeit."
        )
    return validate(Rig, data, path)


def save_rig(rig: Rig, path: AnyPath) -> None:
    data = rig.model_dump(mode="json")
    validate(Rig, data, path)  # model_copy(update=...) checks nothing
    with os_errors("create", Path(path).parent):
        Path(path).parent.mkdir(parents=True, exist_ok=True)
    with atomic(path) as draft:
        draft.write_text(readable(data) + "\n", "utf-8", newline="\n")
