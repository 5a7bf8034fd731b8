"""The steps of a calibration. The machine points, the person lays a paper dot there, and the camera finds the dot."""

from typing import Any

import numpy as np
from pydantic import ValidationError

from maeit import boxes
from maeit.arrays import Array, Image
from maeit.case.jsonfile import Model
from maeit.errors import RigError
from maeit.geometry import UNIT_SQUARE, as_complex, bounds, homography, project, sides, size_of
from maeit.robot import rig as limits
from maeit.robot.arm import at_height, travel
from maeit.robot.calibration import jogging
from maeit.robot.calibration.dots import find_dots
from maeit.robot.calibration.person import Person, Request, Task, agrees
from maeit.robot.driver import Lens
from maeit.robot.machine import Machine
from maeit.robot.phone import ONE_FINGER_MM
from maeit.robot.rig import Connection, Eye, Head, Rig, Surface
from maeit.robot.sight import Sight

_CORNERS = ("top left", "top right", "bottom right", "bottom left")
_GRID = [(x, y) for y in (0.05, 0.5, 0.95) for x in (0.05, 0.5, 0.95)]  # 18 figures, for a homography's 8 unknowns
_CLEARANCE_MM, _POINTING_MM, _MARGIN_MM, _MOST_MARGIN_MM = 10.0, 1.0, 10.0, 100.0
_TRIES = 3
_TEST_TURN_DEG, _TURN_ERROR_DEG, _OFF_CENTRE_MM = 60.0, 6.0, 1.5
_SAME_PLACE = 0.25  # of the display's width: the corners were touched inside its rounded ones


class Calibration:
    def __init__(self, machine: Machine, camera: Lens, person: Person) -> None:
        self._machine, self._camera, self._person = machine, camera, person
        self._top_z_mm = -np.inf  # the highest that the machine has been seen to go

    def run(self, connection: Connection, source: int | str, panel: bool = False) -> Rig:
        """Raises RigError rather than return a rig that is not to be trusted."""
        machine, person = self._machine, self._person
        if not agrees(
            person,
            f"{machine.name} will home now, and at the start of every replay, with the device in place. "
            "Can it do that without hitting anything?",
        ):
            raise RigError("The machine was not homed. Nothing has moved, and no rig was saved.")
        machine.home()
        person.tell(jogging.HELP)
        ranges = self._head_ranges() if len(machine.axes) > 3 else None
        self._head_at_rest = np.array([ranges[0][0], sum(ranges[1]) / 2] if ranges else [])

        person.ask(Request("clear", "Switch the display off, and lay a slip of paper on it. Then press Enter."))
        person.tell(f"If the stylus is not {_CLEARANCE_MM:g} mm higher than the device, raise it first.")
        corners = [self._corners("the display")]
        if panel:
            person.tell("Now the buttons. For each corner, use the middle of the outermost button, unpressed.")
            corners.append(self._corners("the panel"))
        everywhere = np.vstack(corners)
        self._travel_z_mm = machine.safe_z_mm = self._clear_of(everywhere[:, 2].max())
        travel(machine, at_height(machine.pose, self._travel_z_mm), self._travel_z_mm)
        person.tell("Move along X and Y to where the arm should park, so that the camera sees all of the device.")
        self._park_mm = self._jog("park")[:2]
        area = self._work_area(everywhere)

        glass = self._surface(corners[0], "Take the paper away. Leave the display off.")
        head = self._head(glass, *ranges) if ranges else None
        buttons = self._surface(corners[1], "Lay a dark card flat on the buttons.", 1.0) if panel else None
        size, display_px = self._display(glass)
        return _checked(
            Rig,
            machine=connection,
            head=head,
            camera=Eye(source=source, size=size, display_px=display_px.round(2).tolist()),
            work_area_mm=area.round(2).tolist(),
            travel_z_mm=round(self._travel_z_mm, 3),
            park_mm=self._park_mm.round(2).tolist(),
            glass=glass,
            panel=buttons,
        )

    def _jog(self, task: Task, index: int = 0, surface_z_mm: float | None = None) -> Array:
        pose, top_z_mm = jogging.jog(self._machine, self._person, task, index, surface_z_mm)
        self._top_z_mm = max(self._top_z_mm, top_z_mm)
        return pose

    def _clear_of(self, z_mm: float) -> float:
        if self._top_z_mm < z_mm + limits.LEAST_CLEARANCE_MM:
            raise RigError(f"Start again, and first raise the stylus {_CLEARANCE_MM:g} mm above the device's height.")
        return float(min(z_mm + _CLEARANCE_MM, self._top_z_mm))

    def _head_ranges(self) -> tuple[tuple[float, float], tuple[float, float]]:
        spread_axis, turn_axis = map(str.lower, self._machine.axes[3:])
        asks: list[tuple[Task, int, str]] = [
            ("open", 3, f"With the styluses clear of everything, open them as far as they may go, with {spread_axis}."),
            ("close", 3, f"Close them until the tips just touch each other, with {spread_axis}."),
            ("least turn", 4, f"Turn the head to the least {turn_axis} that it may have, in degrees."),
            ("most turn", 4, f"Turn it to the greatest {turn_axis}."),
        ]
        found = []
        for task, axis, text in asks:
            self._person.tell(text)
            found.append(round(float(self._jog(task)[axis]), 2))
        spread, turn_deg = (found[1], found[0]), (min(found[2:]), max(found[2:]))
        _checked(Head, spread=spread, tips_mm=(0, 100), turn_deg=turn_deg)  # now, not after all the dots
        travel(self._machine, np.array([*self._machine.pose[:3], spread[0], sum(turn_deg) / 2]), -np.inf)
        return spread, turn_deg

    def _corners(self, what: str) -> Array:
        for _ in range(_TRIES):
            corners: list[Array] = []
            for index, name in enumerate(_CORNERS):
                self._person.tell(
                    f"Bring the stylus over the {name} corner of {what}, as its content reads. Lower it in small "
                    "steps until it just holds the paper."
                )
                pose = self._jog("corner", index, corners[-1][2] if corners else None)
                corners.append(pose[:3])
                travel(self._machine, at_height(pose, self._clear_of(pose[2])), -np.inf)
            if not (reason := limits.why_not_flat(corners)):
                return np.array(corners)
            if not agrees(self._person, f"That will not do: {reason}. Take the corners again?"):
                break
        raise RigError(f"The corners of {what} are refused: {reason}. No rig was saved.")

    def _work_area(self, corners: Array) -> Array:
        question = f"To follow a nudged device, how many mm past the corners can the machine go? [{_MARGIN_MM:g}]"
        while True:
            answer = self._person.ask(Request("margin", question)).strip() or f"{_MARGIN_MM:g}"
            if answer.isdecimal() and float(answer) <= _MOST_MARGIN_MM:
                area = boxes.padded(bounds(corners[:, :2]), float(answer))
                return boxes.around([area, np.tile(self._park_mm.round(2), 2)])
            self._person.tell(f"Type a whole number from 0 to {_MOST_MARGIN_MM:g}.")

    def _go(self, xy_mm: Array, z_mm: float, head: Array | None = None) -> None:
        to = np.array([*xy_mm, z_mm, *(self._head_at_rest if head is None else head)])
        if not self._machine.reaches(self._machine.pose, to):
            raise RigError(f"The way to {self._machine.describe(to)} is out of the machine's reach. No rig was saved.")
        travel(self._machine, to, self._travel_z_mm)

    def _picture(self) -> Image:
        self._go(self._park_mm, self._travel_z_mm)
        return self._camera.picture()

    def _dots(self, corners: Array, xy_mm: Array, label: str, head: Array | None = None) -> Array:
        count, text = (1, "the dot under the tip") if head is None else (2, "a dot under each tip")
        for _ in range(_TRIES):
            self._go(xy_mm, float(limits.height(corners, xy_mm)) + _POINTING_MM, head)
            self._person.ask(Request("dots", f"{label}: centre {text}, take your hands away and press Enter.", count))
            if len(dots := find_dots(self._empty, self._picture())) == count:
                return dots
            self._person.tell(f"The camera sees {len(dots)} dots, not {count}. Check for glare, and try again.")
        raise RigError("The camera cannot find the dot. Check that it sees the whole device. No rig was saved.")

    def _surface(self, corners: Array, prepare: str, press_mm: float = 0.5) -> Surface:
        self._go(self._park_mm, self._travel_z_mm)
        self._person.ask(Request("clear", f"{prepare} Have a white paper dot ready, out of view. Then press Enter."))
        self._empty = self._picture()
        places = project(homography(UNIT_SQUARE, corners[:, :2]), _GRID)

        def mark(index: int) -> Array:
            return np.append(
                self._dots(corners, places[index], f"Point {index + 1} of {len(places)}")[0], places[index]
            )

        marks = np.array([mark(index) for index in range(len(places))]).round(2)
        for retries in range(_TRIES, -1, -1):
            residual, odd = limits.residual_mm(marks), limits.odd_mark(marks)
            self._person.tell(f"Residual: {residual:.2f} mm over {len(marks)} points.")
            if residual <= limits.MAX_RESIDUAL_MM:
                return _checked(Surface, corners_mm=corners.round(3).tolist(), marks=marks.tolist(), press_mm=press_mm)
            if not retries or not agrees(self._person, f"That is too much. Take point {odd + 1} again?"):
                break
            marks[odd] = mark(odd).round(2)
        raise RigError(
            f"The fit is refused: its residual is {residual:.2f} mm, and {limits.MAX_RESIDUAL_MM} is the most allowed. "
            "Look for a loose camera, stylus or belt, or a wide-angle lens. No rig was saved."
        )

    def _head(self, glass: Surface, spread: tuple[float, float], turn_deg: tuple[float, float]) -> Head:
        """Two poses give the spread's scale and zero, and the turn's zero and sense."""
        middle, (closed, opened) = glass.outline_mm.mean(0), spread
        shares, turns = np.array([0.2, 0.5]), self._head_at_rest[1] + np.array([0, _TEST_TURN_DEG])
        lines = []
        for number, (share, turn) in enumerate(zip(shares, turns, strict=True), 1):
            pose = np.array([closed + share * (opened - closed), turn])
            tips = project(glass.to_mm, self._dots(np.array(glass.corners_mm), middle, f"Head {number} of 2", pose))
            if (off_mm := np.linalg.norm(tips.mean(0) - middle)) > _OFF_CENTRE_MM:
                raise RigError(f"The tips must open evenly about the turn axis, and are {off_mm:.1f} mm off it.")
            lines.append(as_complex(tips[1] - tips[0]))
        turned = np.degrees(np.angle((lines[1] / lines[0]) ** 2)) / 2  # squared, as the tips cannot be told apart
        if abs(abs(turned) - _TEST_TURN_DEG) > _TURN_ERROR_DEG:
            raise RigError(f"The turn axis must count degrees: {_TEST_TURN_DEG:g} turned it by {abs(turned):.0f}.")
        least, most = np.polyval(np.polyfit(shares, np.abs(lines), 1), [0, 1])
        if least > ONE_FINGER_MM:
            raise RigError(f"Closed, the tips are {least:.1f} mm apart: over {ONE_FINGER_MM:g} is not one finger.")
        sign = int(np.sign(turned))
        return _checked(
            Head,
            spread_axis=self._machine.axes[3],
            turn_axis=self._machine.axes[4],
            spread=spread,
            tips_mm=(round(max(least, 0), 1), round(most, 1)),
            turn_deg=turn_deg,
            heading_deg=round((np.degrees(np.angle(lines[1])) - sign * turns[1]) % 180, 1),
            turn_sign=sign,
        )

    def _display(self, glass: Surface) -> tuple[tuple[int, int], Array]:
        touched = project(np.linalg.inv(glass.to_mm), glass.outline_mm)
        for _ in range(_TRIES):
            self._person.ask(Request("show", "Clear the device, and show a bright page on it. Then press Enter."))
            image = self._picture()
            try:
                corners = Sight(touched).find(image)
            except RigError as error:
                self._person.tell(str(error))
                continue
            if np.linalg.norm(corners - touched, axis=1).max() < _SAME_PLACE * min(sides(corners)):
                self._person.tell(
                    "The display measures {:.1f} x {:.1f} mm.".format(*sides(project(glass.to_mm, corners)))
                )
                return size_of(image), corners
            self._person.tell("The display that the camera sees does not have the corners that the stylus touched.")
        raise RigError("The display was not found with the arm parked. No rig was saved.")


def _checked(model: type[Model], **fields: Any) -> Model:
    try:
        return model(**fields)
    except ValidationError as error:
        mistake = error.errors()[0]
        place = "".join(f"{key}: " for key in mistake["loc"][:1])
        raise RigError(f"No rig was saved. {place}{mistake['msg'].removeprefix('Value error, ')}") from error
