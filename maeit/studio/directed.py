"""A tester who is told each gesture in turn, so that a live app can answer before the next is chosen."""

import numpy as np

from maeit.arrays import Array
from maeit.studio.chance import Dice
from maeit.studio.grip import PINCH_MM, Grip
from maeit.studio.motion import Motion
from maeit.studio.tester import Session, Tester, Touch

_LONG_PRESS_S = (1.1, 1.5)  # web apps wait up to a second
_BETWEEN_TAPS_S = (0.07, 0.13)  # they may want both lifts of a double tap within 0.25 s


class DirectedTester(Tester):
    """Places are in mm from the display's centre. Each gesture returns its touches; the manner is left to chance."""

    def __init__(self, dice: Dice, grip: Grip, size_mm: Array) -> None:
        super().__init__(dice, grip, size_mm, self._anywhere, lambda touch, more: None)
        self._motion, self._retreats = Motion(self._away(), tempo=1), dice.pick([0.3, 0.6, 0.9])
        self._centre = np.zeros(2)
        self._wait(0.4)

    def tap(self, point: Array) -> list[Touch]:
        self._land(self._reach(point))
        return self._made(self._press("tap", self._tap_length()))

    def double_tap(self, point: Array) -> list[Touch]:
        self._land(self._reach(point))
        first = self._press("tap", min(self._tap_length(), 0.1))
        self._hop(point + self._dice.normal(0, 0.5, 2), self._dice.uniform(*_BETWEEN_TAPS_S))
        return self._made(first, self._press("tap", min(self._tap_length(), 0.1)))

    def long_press(self, point: Array) -> list[Touch]:
        self._land(self._reach(point))
        return self._made(self._press("long_press", self._dice.uniform(*_LONG_PRESS_S)))

    def swipe(self, start: Array, travel: Array, flick: bool) -> list[Touch]:
        """A flick leaves the glass at speed; a drag comes to rest first."""
        dice, change = self._dice, np.append(travel, np.zeros(4))
        self._land(self._reach(start))
        start_s, parts = self._motion.now_s, [self._motion.here[None]]
        if not flick:
            parts += [self._slide(change, dice.spread(0.4, 0.9), dice.uniform(-0.3, 0.6)), self._slide(0, 0.15)]
            return self._made(Touch("swipe", start_s, np.concatenate(parts)))
        seconds = dice.spread(0.18, 0.4)
        speed = change / seconds * dice.uniform(0.5, 1.2)
        parts.append(self._motion.move(self._motion.here + change, seconds, 0, speed))
        touches = self._made(Touch("swipe", start_s, np.concatenate(parts)))
        self._glide = speed
        return touches

    def zoom(self, centre: Array, scale: float) -> list[Touch]:
        narrow = PINCH_MM[0] * self._dice.uniform(1, 1.15)
        first = narrow / min(scale, 1)
        return self._pinched("zoom", centre, first, first * scale, 0.07)

    def rotate(self, centre: Array, turn_rad: float) -> list[Touch]:
        gap = self._dice.uniform(32, 50)
        return self._pinched("rotate", centre, gap, gap * self._dice.normal(1, 0.05), 0, turn_rad)

    def look(self, seconds: float) -> None:
        """Lifts, perhaps draws back to see, and takes this long at least."""
        until_s = self._motion.now_s + seconds
        self._lift()
        if self._dice.chance(self._retreats):
            self._travel(self._away())
        self._wait(max(until_s - self._motion.now_s, 0.1))

    def leave(self) -> Session:
        self._travel(self._away())
        self._wait(0.5)
        self._session.path = self._motion.finish(self._dice)
        return self._session

    def _made(self, *touches: Touch) -> list[Touch]:
        self._note(*touches)
        return list(touches)

    def _pinched(
        self, kind: str, centre: Array, first_mm: float, last_mm: float, wobble_rad: float, turn_rad: float = 0
    ) -> list[Touch]:
        self._centre, made = centre, len(self._session.gestures)
        for _ in range(20):  # at some angles the fingers do not fit on the display
            self._pinch(kind, first_mm, last_mm, self._dice.normal(turn_rad, wobble_rad))
            if len(self._session.gestures) > made:
                return self._session.gestures[-1]
        raise ValueError(f"a {kind} from {first_mm:.0f} to {last_mm:.0f} mm does not fit on the display")

    def _pinch_centre(self, leeway: Array) -> Array:
        return self._centre.clip(-leeway, leeway)
