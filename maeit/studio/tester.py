"""A simulated person who works a device: which gestures they make, and how their hand moves."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from maeit.arrays import Array
from maeit.geometry import heading, unit
from maeit.studio.chance import Dice
from maeit.studio.grip import PINCH_MM, Grip, pads
from maeit.studio.hand import INDEX
from maeit.studio.motion import RATE_HZ, Motion


@dataclass(frozen=True)
class Touch:
    """One stay on the glass."""

    kind: str  # tap, long_press, swipe, zoom or rotate
    start_s: float
    reaches: Array

    @property
    def end_s(self) -> float:
        return self.start_s + (len(self.reaches) - 1) / RATE_HZ

    @property
    def path_mm(self) -> Array:
        """Samples x fingers x 2."""
        return pads(self.reaches)[:, : 2 if self.kind in ("zoom", "rotate") else 1]

    def sample_at(self, time_s: float) -> int:
        return int(np.clip((time_s - self.start_s) * RATE_HZ, 0, len(self.reaches) - 1))


@dataclass
class Session:
    path: Array = field(default_factory=lambda: np.zeros((0, 6)))
    gestures: list[list[Touch]] = field(default_factory=list)


def _xyz(x_y: Array, z: float = 0) -> Array:
    return np.array([*x_y, z, 0, 0, 0])


class Tester:
    """`aim` gives a point worth pressing, in mm; `touched` hears of each touch, and of whether more follow at once."""

    def __init__(
        self, dice: Dice, grip: Grip, size_mm: Array, aim: Callable[[], Array], touched: Callable[[Touch, bool], None]
    ) -> None:
        self._dice, self._grip, self._half, self._aim, self._touched = dice, grip, size_mm / 2, aim, touched
        self._ahead = heading(grip.yaw_rad)
        self._pace, self._hover_mm = dice.spread(0.65, 1.7), dice.spread(3.5, 26)
        self._tap_s, self._flows = dice.spread(0.05, 0.17), dice.random()
        self._give_mm, self._slip_mm = dice.pick([0.1, 0.6, 1.2, 2, 2.5]), dice.spread(0.1, 0.8)
        self._creeps, self._darts = dice.pick([0, 0.2, 0.8]), dice.pick([0.03, 0.2, 0.5, 0.85])
        self._lean = np.array([dice.normal(0.05, 0.42), dice.normal(0, 0.28)])
        self._retreats = dice.pick([0.03, 0.1, 0.3, 0.8])
        self._session = Session()
        start = self._away() if dice.chance(0.65) else self._reach(self._anywhere(), self._hover_mm * 1.5)
        self._motion = Motion(start, dice.pick([1, 1, dice.uniform(1, 1.5), dice.uniform(1.3, 2.1)]))
        self._hurries = dice.pick([0.03, 0.15, 0.5])
        self._glide: Array | float | None = None  # while the finger is still on the glass, its velocity

    def work(self, seconds: float) -> Session:
        dice, motion = self._dice, self._motion
        pinches = self._grip.finger == INDEX and self._half.max() > 40
        habits: dict[Callable[[], None], float] = {
            self._tap: 30,
            self._typing: 4,
            self._double_tap: 7,
            self._long_press: 7,
            self._drag: 13,
            self._flicks: 8,
            self._zoom: 11 * pinches,
            self._rotate: 9 * pinches,
            self._hover: 13,
        }
        habits = {habit: share * dice.spread(0.5, 2) for habit, share in habits.items()}
        self._wait(dice.uniform(0.1, 0.7))
        while motion.now_s < seconds - 1:
            dice.weighted(habits)()
            if dice.chance(self._hurries):
                continue
            self._lift()
            if dice.chance(self._retreats):
                rest = self._away() if dice.chance(0.5) else motion.here * [1, 1, 2, 1, 1, 0] - _xyz(self._ahead * 35)
                self._travel(rest)
            if dice.chance(0.55):
                self._wait(dice.spread(0.08, 1.0) * self._pace)
        self._wait(dice.uniform(0.3, 0.6) * motion.tempo)
        self._session.path = motion.finish(dice)
        return self._session

    def _tap(self) -> None:
        point = self._aim()
        for again in range(self._dice.pick([1] * 9 + [2, 3])):
            if again:
                self._wait(self._dice.uniform(0.3, 0.7) * self._motion.tempo)
            self._land(self._reach(point + self._dice.normal(0, 0.7, 2)))
            self._note(self._press("tap", self._tap_length()))

    def _typing(self) -> None:
        dice, beat_s = self._dice, self._dice.spread(0.12, 0.4) * self._motion.tempo**0.7
        self._land(self._reach(self._aim()))
        for _ in range(dice.integers(2, 7)):
            self._note(self._press("tap", min(self._tap_length(), beat_s * 0.6)), more=True)
            here = self._motion.here[:2]
            keys = [
                self._inside(here + heading(dice.uniform(0, 7)) * dice.uniform(10, 15 + 90 * beat_s)) for _ in "abc"
            ]
            self._hop(max(keys, key=lambda key: np.linalg.norm(key - here) > 9), beat_s * dice.uniform(0.75, 1.3))
        self._note(self._press("tap", self._tap_length()))

    def _double_tap(self) -> None:
        self._land(self._reach(self._aim()))
        first = self._press("tap", min(self._tap_length(), 0.12) * self._motion.tempo**0.5)
        self._hop(
            self._motion.here[:2] + self._dice.normal(0, 0.8, 2), self._dice.uniform(0.07, 0.2) * self._motion.tempo
        )
        self._note(first, self._press("tap", min(self._tap_length(), 0.12) * self._motion.tempo**0.5))

    def _long_press(self) -> None:
        self._land(self._reach(self._aim()))
        self._note(self._press("long_press", self._dice.spread(0.55, 1.7) * self._motion.tempo))

    def _drag(self) -> None:
        dice, (start, travel) = self._dice, self._stroke()
        self._land(self._reach(start))
        start_s, parts = self._motion.now_s, [self._motion.here[None]]
        dwell_s = dice.pick([0.02, 0.08, 0.3])
        parts.append(self._slide(0, dice.uniform(0, dwell_s)))
        for share in [1.0] if dice.chance(0.8) else [0.6, 0.4]:
            parts.append(self._slide(_xyz(travel * share), dice.spread(0.28, 1.3), skew=dice.uniform(-0.3, 0.6)))
        parts.append(self._slide(0, dice.uniform(0, dwell_s)))
        self._note(Touch("swipe", start_s, np.concatenate(parts)))

    def _flicks(self) -> None:
        dice, (start, travel) = self._dice, self._stroke()
        seconds, rolling = dice.spread(0.09, 0.45) * self._motion.tempo**0.7, dice.pick([0, dice.uniform(0, 0.7)])
        for again in range(dice.pick([1, 1, 1, 2, 3, 4])):
            stroke = _xyz(travel * dice.uniform(0.85, 1))
            speed = stroke / seconds
            self._land(self._reach(start + dice.normal(0, 1.5, 2)), speed * rolling, hurried=again > 0)
            start_s, first, last = self._motion.now_s, self._motion.here, speed * dice.uniform(0.3, 1.7)
            path = self._motion.move(first + stroke, seconds, speed * rolling, last)
            self._note(Touch("swipe", start_s, np.vstack([first, path])))
            self._glide = last

    def _zoom(self) -> None:
        narrow = self._dice.uniform(PINCH_MM[0], 38)
        wide = min(narrow * self._dice.uniform(1.5, 4), PINCH_MM[1])
        first, last = (narrow, wide)[:: self._dice.sign()]
        self._pinch("zoom", first, last, self._dice.normal(0, 0.07))

    def _rotate(self) -> None:
        gap = self._dice.uniform(32, 75)
        self._pinch("rotate", gap, gap * self._dice.normal(1, 0.05), self._dice.sign() * self._dice.uniform(0.5, 1.7))

    def _pinch(self, kind: str, first_mm: float, last_mm: float, turn_rad: float) -> None:
        dice = self._dice
        angle = self._grip.pinch_angle_rad + dice.normal(0, 0.45) - turn_rad / 2
        span = np.abs(heading(angle + np.linspace(0, turn_rad, 5))).max(0) * max(first_mm, last_mm) / 2
        fit = min(1, (0.95 * self._half / span).min())
        if min(first_mm, last_mm) * fit < 0.8 * PINCH_MM[0]:
            return
        centre = self._pinch_centre(self._half * 0.95 - span * fit)
        self._land(np.array([*centre, 0, first_mm * fit, angle, 1]))
        start_s, parts = self._motion.now_s, [self._motion.here[None], self._slide(0, dice.spread(0.01, 0.25))]
        finger_mm = (last_mm * heading(angle + turn_rad) - first_mm * heading(angle)) * fit / 2
        lopsided = finger_mm * dice.pick([0, dice.uniform(-0.6, 1), dice.uniform(0.5, 1)])  # at 1 the thumb stays put
        change = np.array([*dice.normal(0, 2.5, 2) + lopsided, 0, (last_mm - first_mm) * fit, turn_rad, 0])
        parts += [
            self._slide(change, dice.spread(0.35, 1.9), dice.uniform(-0.4, 0.5)),
            self._slide(0, dice.spread(0.01, 0.25)),
        ]
        self._note(Touch(kind, start_s, np.concatenate(parts)))

    def _hover(self) -> None:
        """Points at things without touching, and sometimes starts a tap and thinks better of it."""
        dice = self._dice
        for _ in range(dice.integers(1, 4)):
            height = max(self._hover_mm * dice.spread(0.7, 1.8), 4)
            self._travel(self._reach(self._anywhere(), height), dice.spread(0.8, 3))
            if dice.chance(0.15):
                self._motion.move(self._above(self._motion.here, -0.35 * height), dice.uniform(0.2, 0.5))
            if dice.chance(0.7):
                self._wait(dice.spread(0.1, 1.2))

    def _land(self, at: Array, glide: Array | float = 0.0, hurried: bool = False) -> None:
        dice, motion = self._dice, self._motion
        at[:2] = self._inside(at[:2])
        distance = np.linalg.norm((at - motion.here)[:2])
        if (
            self._glide is not None
            and not np.any(self._glide + glide)
            and 9 < distance < 70
            and at[5] == motion.here[5] == 0
        ):
            self._hop(at[:2], (dice.uniform(0.17, 0.35) + distance / 400) * max(self._pace, 0.8))
            return
        self._lift()
        height, strike_s = self._hover_mm * dice.spread(0.6, 1.5), dice.spread(0.07, 0.24) * self._pace
        creeps = not hurried and dice.chance(self._creeps)  # comes down slowly, and strikes from just over the glass
        if creeps:
            height, strike_s = dice.uniform(2, 5), dice.spread(0.05, 0.13)
        above = self._above(at, height) - glide * strike_s * 0.5 + _xyz(dice.normal(0, 0.13 * height, 2))
        if creeps:
            self._travel(self._above(above, self._hover_mm * 0.6) + _xyz(dice.normal(0, 3, 2)))
            motion.move(above, dice.spread(0.15, 0.7), arrive=(at - above) / strike_s * dice.uniform(0, 0.2))
        elif hurried or dice.chance(self._flows):
            above += _xyz((motion.here - above)[:2] * dice.uniform(0, 0.2))
            descent = (at - above) / strike_s
            self._travel(above, 0.55 if hurried else 0.85, descent * [1.3, 1.3, 0.6, 0, 0, 0])
        else:
            winds_up = dice.chance(0.35)
            self._travel(self._above(above, -height * dice.uniform(0.25, 0.6)) if winds_up else above)
            if dice.chance(0.5):
                self._wait(dice.spread(0.03, 0.6))
            if winds_up:
                motion.move(above, dice.uniform(0.09, 0.22) * self._pace)
        impact = dice.pick([0.1, 0.8, 1.3, 1.8]) * (self._above(at, 0) - self._above(at, height)) / strike_s
        motion.move(at, strike_s, arrive=impact + glide)

    def _press(self, kind: str, seconds: float) -> Touch:
        """The pad gives like a spring and rolls a little, so in a quick tap the finger never quite stops."""
        motion, dice = self._motion, self._dice
        start_s, first, bounce_s = motion.now_s, motion.here, min(seconds / 2, dice.uniform(0.04, 0.1))
        sink = self._above(first, -self._give_mm * dice.uniform(0.5, 1.1)) - first
        slip = _xyz(dice.normal(0, self._slip_mm, 2))
        parts = [first, motion.move(first + sink + slip / 3, bounce_s, 1.8 * sink / bounce_s)]
        if seconds > 2.2 * bounce_s:
            parts.append(motion.move(first + sink + slip * 2 / 3, seconds - 2 * bounce_s))
        parts.append(motion.move(first + slip, bounce_s, arrive=-1.8 * sink / bounce_s))
        return Touch(kind, start_s, np.vstack(parts))

    def _slide(self, change: Array | float, seconds: float, skew: float = 0) -> Array:
        bow = np.array([-change[1], change[0], 0, 0, 0, 0]) if isinstance(change, np.ndarray) else 0
        return self._motion.move(
            self._motion.here + change, seconds, bow * self._dice.normal(0, 0.1) / seconds, 0, skew
        )

    def _lift(self) -> None:
        if (glide := self._glide) is None:
            return
        dice, here, self._glide = self._dice, self._motion.here, None
        height, seconds = self._hover_mm * dice.spread(0.6, 1.6), dice.spread(0.08, 0.3) * self._pace
        rise = self._above(here, height) - here + _xyz(dice.normal(0, 0.18 * height, 2))
        upward = self._above(here, height) - here
        if dice.chance(self._darts):  # straight out of the way, to see what happened
            rise += _xyz(heading(self._grip.yaw_rad + np.pi + dice.normal(0, 1.1)) * dice.spread(8, 70), 4)
            seconds, upward = dice.uniform(0.14, 0.38), upward + (rise - upward) * dice.uniform(0, 0.7)
        follow = np.clip(glide * seconds * dice.uniform(0.15, 0.4), -25, 25)
        leave = dice.pick([0.1, 0.8, 1.3, 1.8]) * upward / seconds + follow * 3 / seconds
        self._motion.move(here + rise + follow, seconds, leave, rise / seconds * 0.4 * dice.chance(self._flows))

    def _hop(self, point: Array, seconds: float) -> None:
        """From the glass to the glass in one arc."""
        here, at, self._glide = self._motion.here, self._reach(point), None
        height = min(self._hover_mm + 12 * seconds, 65 * seconds) * self._dice.uniform(0.6, 1.1)
        bounce = (self._above(at, height) - at) / seconds * self._dice.uniform(1.5, 4)
        across, (early, late) = (at - here) / seconds, self._dice.uniform(0, 1, 2) ** 2
        self._motion.move(self._above((here + at) / 2, height), seconds / 2, bounce + across * early, across * 1.6)
        self._motion.move(at, seconds / 2, arrive=across * late * 0.5 - bounce)

    def _travel(self, to: Array, slowness: float = 1, arrive: Array | float = 0.0) -> None:
        self._lift()
        dice, here = self._dice, self._motion.here
        distance = np.linalg.norm((to - here)[:3]) + 50 * abs(to[5] - here[5])
        seconds = (0.07 + 0.09 * np.log2(1 + distance / 8)) * self._pace * slowness * dice.spread(0.75, 1.4)
        if distance > 25 and not np.any(arrive) and dice.chance(0.35):  # falls short, and corrects
            near = to + _xyz((here - to)[:2] * dice.normal(0.08, 0.08) + dice.normal(0, 2, 2), dice.uniform(0, 5))
            self._motion.move(near, seconds * 0.85)
            seconds = dice.uniform(0.12, 0.3)
        self._motion.move(to, seconds, arrive=arrive, skew=dice.uniform(-0.1, 0.6))

    def _wait(self, seconds: float) -> None:
        self._lift()
        self._motion.move(self._motion.here + _xyz(self._dice.normal(0, 1.2 * seconds, 2)), seconds)

    def _note(self, *touches: Touch, more: bool = False) -> None:
        self._session.gestures.append(list(touches))
        self._glide = 0.0
        for touch in touches:
            self._touched(touch, more or touch is not touches[-1])

    def _stroke(self) -> tuple[Array, Array]:
        """The start and the travel of a swipe."""
        dice, axis = self._dice, self._dice.integers(2)
        travel = dice.normal(0, 0.12, 2).clip(-0.4, 0.4)
        travel[axis] = dice.sign()
        travel *= min(dice.uniform(3.4, 9.8) ** 2, self._half[axis] * dice.uniform(1.1, 1.7))
        return (self._half * 0.9 - abs(travel) / 2).clip(0) * dice.uniform(-1, 1, 2) - travel / 2, travel

    def _pinch_centre(self, leeway: Array) -> Array:
        return leeway * self._dice.uniform(-0.8, 0.8, 2)

    def _tap_length(self) -> float:
        return float(np.clip(self._tap_s * self._dice.lognormal(0, 0.3), 0.035, 0.3)) * self._motion.tempo**0.4

    def _above(self, reach: Array, height: float) -> Array:
        """A finger rises along an arc, so it also moves forward or back."""
        forward, sideways = self._lean * np.clip(height, -15, 15)
        return reach + _xyz(self._ahead * forward + self._ahead[::-1] * [-1, 1] * sideways, height)

    def _reach(self, point: Array, height: float = 0) -> Array:
        return np.array([*point, height, 45, self._grip.pinch_angle_rad, 0])

    def _inside(self, point: Array) -> Array:
        return point.clip(-0.96 * self._half, 0.96 * self._half)

    def _anywhere(self) -> Array:
        return self._half * self._dice.uniform(-1.05, 1.05, 2)

    def _away(self) -> Array:
        back = unit(-self._ahead + self._dice.normal(0, 0.3, 2))
        edge = (self._half / np.abs(back).clip(1e-3)).min()
        return self._reach(back * (edge + self._dice.uniform(10, 110)), self._dice.uniform(15, 60))
