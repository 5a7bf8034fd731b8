"""Phone screens drawn with Pillow, and a device that shows them."""

from functools import cache

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from maeit import boxes
from maeit.case import Case, Device, GestureStep, Pictures, Source
from maeit.gui.join import Joiner
from maeit.gui.reading import read_page
from maeit.gui.targets import Contact
from maeit.replay.driver import Driver

DP = 1.5
BLUE = (33, 110, 220)
KEY_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")


@cache
def font(size):
    return ImageFont.load_default(size * DP)


class Sketch:
    """Sizes are in dp. `places` holds the box of everything that can be touched, in shares."""

    def __init__(self, title, size=(360, 640), dark=False):
        self.width, self.height = size
        self.paper, self.ink = ((24, 24, 26), (235, 235, 235)) if dark else ((255, 255, 255), (25, 25, 25))
        self.image = Image.new("RGB", (round(size[0] * DP), round(size[1] * DP)), self.paper)
        self.pen, self.places, self.title, self.y = ImageDraw.Draw(self.image), {}, title, 96

    def box(self, box, fill=None, radius=0, outline=None):
        self.pen.rounded_rectangle([DP * value for value in box], radius * DP, fill, outline, 2)

    def text(self, x, y, words, size=16, ink=None, anchor="lm"):
        self.pen.text((x * DP, y * DP), words, ink or self.ink, font(size), anchor)

    def place(self, name, box):
        self.places[name] = np.divide(box, [self.width, self.height] * 2)

    def rows(self, labels, on=None, scrolled=0):
        self.y -= 16 + scrolled
        for label in labels:
            y, right = self.y, self.width
            self.text(18, y + 28, label)
            self.box((0, y + 55.5, right, y + 56), (150, 150, 150))
            self.place(label, (0, y, right - 70, y + 56))
            if on is not None:
                self.box((right - 64, y + 15, right - 18, y + 41), BLUE if label in on else (170, 170, 170), 13)
                knob = right - 42 if label in on else right - 62
                self.box((knob, y + 17, knob + 22, y + 39), "white", 11)
                self.place(f"{label} toggle", (right - 70, y + 8, right - 12, y + 48))
            self.y += 56
        self.y += 24
        return self

    def words(self, words):
        self.text(24, self.y + 12, words)
        self.y += 44
        return self

    def button(self, label):
        box = (24, self.y, self.width - 24, self.y + 48)
        self.box(box, BLUE, 8)
        self.text(self.width / 2, self.y + 24, label, 17, "white", "mm")
        self.place(label, box)
        self.y += 72
        return self

    def field(self, hint, value="", hidden=False):
        box = (24, self.y, self.width - 24, self.y + 48)
        self.box(box, None, 6, (130, 130, 130))
        for n in range(len(value) * hidden):
            self.box((38 + 12 * n, self.y + 21, 45 + 12 * n, self.y + 28), self.ink, 4)
        if not (value and hidden):
            self.text(38, self.y + 24, value or hint, ink=None if value else (130, 130, 130))
        self.place(hint, box)
        self.y += 68
        return self

    def keyboard(self):
        top, pitch = self.height - 216, self.width / 10
        self.box((0, top, self.width, self.height), (214, 217, 222))
        keys = [
            (key, (10 - len(row)) / 2 + n, 1, line) for line, row in enumerate(KEY_ROWS) for n, key in enumerate(row)
        ]
        for key, x, wide, line in [*keys, ("123", 0, 2, 3), ("space", 2, 6, 3), ("Go", 8, 2, 3)]:
            box = (x * pitch + 3, top + 8 + 52 * line, (x + wide) * pitch - 3, top + 52 + 52 * line)
            self.box(box, "white", 5)
            self.text(*boxes.centre(box), key, 21 if wide == 1 else 15, "black", "mm")
            self.place(key, box)
        return self

    def dialog(self, question):
        self.image = self.picture(bar=True)
        self.image = Image.fromarray((self.image * 0.45).astype(np.uint8))
        self.pen, self.places, self.title = ImageDraw.Draw(self.image), {}, None
        self.box((30, 400, self.width - 30, 560), "white", 14)
        self.text(54, 440, question, 20, "black")
        self.text(self.width - 60, 528, "LATER", 15, BLUE, "rm")
        return self

    def picture(self, bar=True, clock="9:41"):
        if bar and self.title:
            self.box((0, 0, self.width, 80), BLUE)
            self.text(12, 13, clock, 12, "white")
            self.text(18, 52, self.title, 21, "white")
        return np.array(self.image)

    def page(self, clock="9:41"):
        return _read(self.picture(clock=clock).tobytes(), self.image.size)

    def at(self, name):
        return tuple(boxes.centre(self.places[name]).tolist())


@cache
def _read(pixels, size):
    return read_page(np.frombuffer(pixels, np.uint8).reshape(size[1], size[0], 3).copy())


def tap(at, n=0, **more):
    return GestureStep(gesture="tap", start_s=n, end_s=n + 0.1, points=[at], end_points=[at], frame_points=[at], **more)


def recorded(sketches, touched):
    """The case of someone who went through these screens by tapping these things."""
    steps = [tap(sketch.at(name), n) for n, (sketch, name) in enumerate(zip(sketches, touched, strict=False))]
    joiner = Joiner()
    contacts = [Contact(np.array([62.0, 110.0]), np.array([0.0, 1.0]), np.eye(3))] * len(steps)
    joined = joiner.join_pages(steps, [sketch.page() for sketch in sketches], contacts)
    device = Device(name="phone", screen_corners=[(0, 0), (1, 0), (1, 1), (0, 1)], screen_corners_at_s=0, aspect=0.5625)
    source = Source(video="drawn.mp4", frame_size=(360, 640), duration_s=len(steps))
    case = Case(source=source, devices=[device], steps=joined, screens=joiner.screens)
    return case.with_pictures(Pictures(held=joiner.pictures))


class DrawnDevice(Driver):
    """Shows `draw()`, and tells `touched` what was tapped."""

    name = "the drawn device"
    size_mm = (62.0, 110.0)

    def __init__(self):
        self.clock_s, self.scrolled, self.log = 0.0, 0.0, []

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        pass

    def now_s(self):
        return self.clock_s

    def wait(self, seconds):
        self.clock_s += seconds

    def look(self):
        return self.draw().picture()

    def touch(self, touch):
        sketch, path = self.draw(), touch.strokes[0].path
        if touch.gesture == "swipe_vertical":
            self.scrolled = np.clip(self.scrolled + (path[0, 2] - path[-1, 2]) * sketch.height, 0, self.scroll_room)
            self.log.append("<scroll>")
        else:
            self.log.append(next((name for name, box in sketch.places.items() if boxes.holds(box, path[0, 1:])), None))
            self.touched(self.log[-1])

    scroll_room = 0
