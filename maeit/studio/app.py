"""An app that answers touches, and now and then changes by itself."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from maeit.arrays import Array, Image
from maeit.geometry import as_complex, heading, similarity, size_of, warp
from maeit.pen import Pen, disc, rounded
from maeit.studio.assets import Assets, Page
from maeit.studio.chance import Dice
from maeit.studio.tester import Touch

Paint = Callable[[Image, float], Image]


@dataclass(frozen=True)
class _Effect:
    start_s: float
    end_s: float
    paint: Paint  # may draw on the picture it is given
    stays: bool = False


class App:
    """Tell it of every touch in order, then draw its pictures in order."""

    def __init__(self, dice: Dice, assets: Assets, page: Page, size_mm: Array, seconds: float) -> None:
        self._dice, self._assets, self._size_mm = dice, assets, size_mm
        self._picture, self._size = page.image, size_of(page.image)
        self._px_per_mm = np.array(self._size) / size_mm
        self._bars, self._controls = page.bars, page.controls * np.tile(self._size, 2)
        self._effects: list[_Effect] = []
        self._lag_s, self._lively = dice.uniform(0.01, 0.11), dice.pick([0.25, 0.7, 0.9, 1, 1])
        self._highlights = dice.pick([0.1, 0.6, 0.9, 1])
        for at_s in dice.uniform(0, seconds, dice.poisson(seconds * dice.pick([0, 0.05, 0.12, 0.4]))):
            dice.pick([self._turn_page, self._change_part, self._change_part, self._spin, self._pop_up])(at_s)
        self._bars, self._controls = page.bars, page.controls * np.tile(self._size, 2)
        if dice.chance(0.1):
            self._play_video(seconds + 9)

    def aim(self) -> Array:
        """A point on a control, in mm."""
        box = np.array([0, 0, *self._size])
        if len(self._controls) and self._dice.chance(0.8):
            box = self._dice.pick(list(self._controls))
        return (box[:2] + (box[2:] - box[:2]) * self._dice.beta(2, 2, 2)) / self._px_per_mm - self._size_mm / 2

    def touched(self, touch: Touch, more: bool) -> None:
        dice, path = self._dice, (touch.path_mm + self._size_mm / 2) * self._px_per_mm
        answers = dice.chance(self._lively) or (touch.kind == "swipe" and dice.chance(0.7))
        after_s = touch.end_s + self._lag_s + dice.spread(0.02, 0.35)
        if touch.kind in ("tap", "long_press") and dice.chance(self._highlights):
            self._highlight(touch, path[0, 0])
        if not answers:
            return
        if touch.kind == "long_press":
            self._pop_up(touch.start_s + dice.uniform(0.4, 0.55), path[0, 0], touch.end_s + dice.uniform(0.3, 2))
        elif touch.kind == "tap":
            answer = dice.weighted(
                {self._turn_page: 0.4 * (not more), self._change_part: 0.45, self._pop_up: 0.1 * (not more)}
            )
            answer(after_s if dice.chance(0.85) else touch.start_s + self._lag_s)
        elif touch.kind != "swipe":
            self._transform(touch, path)
        elif dice.chance(0.12):
            dice.pick([self._turn_page, self._change_part])(after_s)
        else:
            flung = np.linalg.norm(touch.path_mm[-1] - touch.path_mm[-3]) > 0.3  # people bring a slider to rest
            (self._scroll if dice.chance(0.95 if flung else 0.5) else self._drag_knob)(touch, path[:, 0])

    def draw(self, time_s: float) -> Image:
        self._effects.sort(key=lambda effect: effect.start_s)
        for effect in [e for e in self._effects if e.end_s <= time_s]:
            self._effects.remove(effect)
            if effect.stays:
                self._picture = effect.paint(self._picture.copy(), effect.end_s)
        picture = self._picture.copy()
        for effect in self._effects:
            if effect.start_s <= time_s:
                picture = effect.paint(picture, time_s)
        return picture

    def _highlight(self, touch: Touch, point: Array) -> None:
        dice, mm = self._dice, self._px_per_mm.mean()
        under = self._controls[((self._controls[:, :2] < point) & (point < self._controls[:, 2:])).all(1)]
        box = min(under, key=lambda box: np.prod(box[2:] - box[:2]), default=self._box_near(point))
        ripple = dice.spread(60, 500) * mm * dice.chance(0.45)
        ink = dice.colour() if dice.chance(0.2) else dice.pick([0, 128, 128, 255])
        strength, fade_s, rise_s = dice.spread(0.06, 0.6), dice.spread(0.02, 0.5), dice.spread(0.01, 0.15)
        start_s = touch.start_s + self._lag_s + dice.pick([0, 0, 0.06])
        lift_s = max(touch.end_s + self._lag_s, start_s + 0.05)
        if dice.chance(0.15):  # a dot round the finger, or a key's pop-up
            box = np.tile(point - [0, dice.pick([0, 12]) * mm], 2) + dice.uniform(5, 11) * mm * np.array([-1, -1, 1, 1])

        def paint(picture: Image, time_s: float) -> Image:
            lit, outline = picture.copy(), rounded(box, 2 * mm)
            if ripple:
                outline = disc(point, 3 * mm + ripple * (time_s - start_s)).clip(box[:2], box[2:])
            Pen(lit).fill(outline, ink)
            share = strength * min(1, (time_s - start_s) / rise_s, 1 - (time_s - lift_s) / fade_s)
            return cv2.addWeighted(picture, 1 - share, lit, share, 0)

        self._effects.append(_Effect(start_s, lift_s + fade_s, paint))

    def _turn_page(self, at_s: float) -> None:
        page = self._assets.page(self._dice, self._size[0] / self._size[1])
        new, seconds = cv2.resize(page.image, self._size), self._dice.pick([0.01, 0.15, 0.25, 0.35])
        slide_axis = self._dice.pick([None, None, 0, 1, 1])
        self._bars, self._controls = page.bars, page.controls * np.tile(self._size, 2)

        def paint(picture: Image, time_s: float) -> Image:
            done = 1 - (1 - (time_s - at_s) / seconds) ** 2
            if slide_axis is None:
                return cv2.addWeighted(picture, 1 - done, new, done, 0)
            length = picture.shape[slide_axis]
            return np.concatenate([picture, new], slide_axis).take(np.arange(length) + round(done * length), slide_axis)

        self._effects.append(_Effect(at_s, at_s + seconds, paint, stays=True))

    def _change_part(self, at_s: float) -> None:
        """A value, an icon or a swatch changes."""
        paint = self._patch(self._box_near(self._dice.uniform(0, self._size)))
        self._effects.append(_Effect(at_s, at_s, paint, stays=True))

    def _pop_up(self, at_s: float, point: Array | None = None, until_s: float | None = None) -> None:
        centre = np.array(self._size) * self._dice.uniform(0.3, 0.8, 2) if point is None else point
        patch, dim = self._patch(self._box_near(centre, 2.5)), self._dice.pick([1, 1, 0.6])

        def paint(picture: Image, time_s: float) -> Image:
            share = min(1, (time_s - at_s) / 0.1)
            return cv2.addWeighted(picture, 1 - share, patch(cv2.convertScaleAbs(picture, alpha=dim), 0), share, 0)

        self._effects.append(_Effect(at_s, until_s or at_s + self._dice.uniform(0.7, 2.5), paint))

    def _spin(self, at_s: float) -> None:
        centre, ink = self._dice.uniform(0, self._size), self._dice.colour()

        def paint(picture: Image, time_s: float) -> Image:
            Pen(picture).line(centre + 16 * heading(7 * time_s + np.linspace(0, 4, 12)), ink, 4)
            return picture

        self._effects.append(_Effect(at_s, at_s + self._dice.uniform(0.5, 4), paint))

    def _play_video(self, seconds: float) -> None:
        film, pan = self._assets.picture(self._dice, self._size), self._dice.wander(int(seconds * 30) + 2, 8, 2) * 20
        top, bottom = (np.array([0.15, 0.4]) * self._size[1] * self._dice.uniform(0.7, 2.2)).astype(int)

        def paint(picture: Image, time_s: float) -> Image:
            picture[top:bottom] = np.roll(film, pan[int(time_s * 30)].astype(int), (0, 1))[top:bottom]
            return picture

        self._effects.append(_Effect(0, seconds, paint))

    def _scroll(self, touch: Touch, path: Array) -> None:
        axis = int(np.abs(path[-1] - path[0]).argmax())
        travel = path[:, axis] - path[0, axis]
        coast = (travel[-1] - travel[-5]) * self._dice.uniform(0, 14)
        top, bottom = (np.array([min(self._bars[0], 0.25), 1 - min(self._bars[1], 0.2)]) * self._size[1]).astype(int)
        self._controls = np.zeros((0, 4))

        def paint(picture: Image, time_s: float) -> Image:
            shown_s = time_s - self._lag_s
            offset = travel[touch.sample_at(shown_s)] + coast * (1 - np.exp(-max(shown_s - touch.end_s, 0) / 0.25))
            picture[top:bottom] = np.roll(picture[top:bottom], round(offset), 1 - axis)
            return picture

        self._effects.append(_Effect(touch.start_s, touch.end_s + 1, paint, stays=True))

    def _drag_knob(self, touch: Touch, path: Array) -> None:
        """A slider and the swatch that it sets, or a drawn line."""
        dice, mm = self._dice, self._px_per_mm.mean()
        ink, radius, trail = dice.colour(), dice.spread(1, 7) * mm, dice.spread(0.3, 2) * mm
        swatch, colours = self._box_near(dice.uniform(0, self._size)) * dice.chance(0.6), (dice.colour(), dice.colour())

        def paint(picture: Image, time_s: float) -> Image:
            reached, pen = touch.sample_at(time_s - self._lag_s), Pen(picture)
            pen.line(path[: reached + 1 : 3], ink, trail)
            pen.fill(disc(path[reached], radius), ink)
            pen.fill(rounded(swatch, 0), colours[0] + (colours[1] - colours[0]) * reached / len(path))
            return picture

        self._effects.append(_Effect(touch.start_s + self._lag_s, touch.end_s + 0.15, paint, stays=True))

    def _transform(self, touch: Touch, path: Array) -> None:
        spans = as_complex(path[:, 0] - path[:, 1])
        top = int(self._size[1] * self._dice.uniform(0, 0.15))

        def paint(picture: Image, time_s: float) -> Image:
            change = spans[touch.sample_at(time_s - self._lag_s)] / spans[0]
            move = similarity(np.angle(change) * (touch.kind == "rotate"), abs(change), about=path[0].mean(0))
            picture[top:] = warp(picture, move, self._size, cv2.BORDER_REFLECT)[top:]
            return picture

        self._effects.append(_Effect(touch.start_s, touch.end_s + 0.15, paint, stays=True))
        if self._dice.chance(0.7):
            self._turn_page(touch.end_s + self._dice.uniform(0.4, 1.2))

    def _box_near(self, point: Array, scale: float = 1) -> Array:
        half = np.array([self._dice.spread(2.5, 22), self._dice.spread(2, 10)]) * self._px_per_mm * scale
        centre = point + half * self._dice.uniform(-0.6, 0.6, 2)
        return np.concatenate([centre - half, centre + half])

    def _patch(self, box: Array) -> Paint:
        """Fills the box with the same part of another page."""
        other = cv2.resize(self._assets.page(self._dice).image, self._size)
        x0, y0, x1, y1 = box.clip(0).astype(int)

        def paint(picture: Image, time_s: float) -> Image:
            picture[y0:y1, x0:x1] = other[y0:y1, x0:x1]
            return picture

        return paint
