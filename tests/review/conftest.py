"""A small drawn app, a case that signs in to it, and its video."""

import json
import threading
from contextlib import ExitStack

import numpy as np
import PIL.Image
import PIL.ImageDraw
import pytest

from maeit import boxes
from maeit.case import Case, Element, Pictures, Screen, encode_picture, save_case
from maeit.geometry import UNIT_SQUARE, homography, project, warp
from maeit.gui.page import Page
from maeit.gui.targets import describe
from maeit.review import Editor, Library, ReviewServer
from maeit.video import write_video

SIZE, FRAME = (200, 400), (320, 480)
CORNERS = [[60, 30], [262, 40], [256, 450], [50, 440]]
TO_FRAME = homography(UNIT_SQUARE, CORNERS)
HOSTILE = "<script>window.hacked=1</script><img src=x onerror=window.hacked=1>"
KEYS = {
    letter: (0.1 * n + 0.05 * row, 0.7 + 0.08 * row, 0.1 * n + 0.05 * row + 0.09, 0.77 + 0.08 * row)
    for row, letters in enumerate(("qwertyuiop", "asdfghjkl", "zxcvbnm"))
    for n, letter in enumerate(letters)
}


def element(kind, box, text=None, **more):
    return Element(kind=kind, box=tuple(round(v, 4) for v in box), text=text, confidence=text and 0.99, **more)


def menu(title, *rows):
    buttons = [element("button", (0.1, 0.2 + 0.12 * n, 0.9, 0.3 + 0.12 * n), text) for n, text in enumerate(rows)]
    return [element("text", (0.1, 0.06, 0.7, 0.13), title), *buttons]


def login(typed):
    return [
        element("text", (0.1, 0.06, 0.7, 0.13), "Welcome back"),
        element("input", (0.1, 0.2, 0.9, 0.27), typed),
        element("button", (0.1, 0.3, 0.9, 0.4), "Sign in"),
        element("group", (0, 0.68, 1, 0.96), role="keyboard"),
        *(element("button", box, letter, role="key", parent=3) for letter, box in KEYS.items()),
    ]


SCREENS = {
    "s1": ("Home", menu("Home", "Settings", "Account", HOSTILE)),
    "s2": ("Settings", menu("Settings", "Display", "Privacy", "Log in")),
    "s3": ("Settings", menu("Settings", "Privacy", "Log in", "About")),
    "s4": ("Welcome back", login(None)),
    "s5": ("Welcome back", login("w")),
    "s6": ("Welcome back", login("wo")),
    "s7": ("Welcome back", login("wol")),
    "s8": ("Welcome back", login("wolf")),
    "s9": ("Inbox", menu("Inbox", "Hello wolf", "Archive")),
}


def page_of(name):
    picture = PIL.Image.new("RGB", SIZE, "white")
    pen, elements = PIL.ImageDraw.Draw(picture), SCREENS[name][1]
    for one in elements:
        box = np.multiply(one.box, SIZE * 2).tolist()
        pen.rectangle(box, fill=None if one.kind == "text" else (215, 222, 240))
        pen.text((box[0] + 4, box[1] + 5), one.text or "", fill="black", font_size=16)
    return Page(np.array(picture), elements)


def signing_in():
    """Steps: 0 tap Settings, 1 swipe up, 2 tap Log in (flagged), 3 to 6 type "wolf", 7 tap Sign in."""
    pages, held = {name: page_of(name) for name in SCREENS}, {}

    def kept(rgba):
        name, held[name] = encode_picture(rgba)
        return name

    def tap(n, text, *texts, **more):
        page, start_s = pages[f"s{n + 1}"], 0.5 + n + (n > 2)
        index = next(i for i, one in enumerate(page.elements) if one.text == text)
        point = boxes.centre(page.elements[index].box).round(4)
        target = describe(page, index, point).model_dump() | {
            "picture": kept(boxes.crop(page.rgba, page.boxes_px[index]))
        }
        return {
            "gesture": "tap", "start_s": start_s, "end_s": start_s + 0.1, "press_s": 0.1, "confidence": 0.9,
            "points": [point.tolist()], "end_points": [point.tolist()],
            "frame_points": project(TO_FRAME, [point]).round(1).tolist(),
            "target": target, "before": f"s{n + 1}", "after": f"s{n + 2}",
            "expect": {"screen": SCREENS[f"s{n + 2}"][0], "texts": list(texts)},
        } | more  # fmt: skip

    swipe = tap(1, "Log in") | {"gesture": "swipe_vertical", "direction": "up", "end_s": 1.8, "target": None}
    swipe |= {
        "press_s": None,
        "end_points": [[0.5, 0.2]],
        "path": [[[0, 0.5, 0.49], [0.2, 0.52, 0.4], [0.3, 0.5, 0.2]]],
    }
    steps = [
        tap(0, "Settings", "Display"),
        swipe,
        tap(2, "Log in", "Welcome back", needs_review=True, review_reason="may be a long press"),
        *(tap(3 + n, letter, typing=1, typed=None if n else "wolf") for n, letter in enumerate("wolf")),
        tap(7, "Sign in", "Inbox", "Hello wolf"),
    ]
    return Case(
        source={"video": "app.mp4", "frame_size": FRAME, "duration_s": 10},
        devices=[{"name": "phone", "screen_corners": CORNERS, "screen_corners_at_s": 0, "aspect": 0.5}],
        steps=steps,
        doubts=[{"start_s": 3.2, "end_s": 3.8, "reason": "the fingertip was hidden"}],
        screens=[Screen(id=n, node=SCREENS[n][0], picture=kept(p.rgba), elements=p.elements) for n, p in pages.items()],
    ).with_pictures(Pictures(held=held))


@pytest.fixture(scope="session")
def app_case():
    return signing_in()


@pytest.fixture(scope="session")
def app_video(tmp_path_factory, app_case):
    path = tmp_path_factory.mktemp("video") / "app.mp4"
    to_frame = TO_FRAME @ np.diag([1 / SIZE[0], 1 / SIZE[1], 1])
    pictures = [warp(page_of(name).image, to_frame, FRAME) for name in SCREENS]
    with write_video(path, FRAME, 10, preset="ultrafast", threads=1) as writer:
        for n in range(100):
            writer.add(pictures[sum(step.end_s < n / 10 for step in app_case.steps)], n / 10)
    return path


@pytest.fixture
def case_file(tmp_path, app_case):
    save_case(app_case, tmp_path / "case.json")
    return tmp_path / "case.json"


@pytest.fixture
def rewrite(case_file):
    """Changes the file's JSON in place, as another program would."""

    def change(how):
        how(data := json.loads(case_file.read_text("utf-8")))
        case_file.write_text(json.dumps(data), "utf-8")

    return change


@pytest.fixture
def editor(case_file):
    return Editor(case_file)


@pytest.fixture
def serve():
    with ExitStack() as stack:

        def start(path, videos=None):
            server = stack.enter_context(ReviewServer(Library(path, videos)))
            threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
            stack.callback(server.shutdown)
            return server

        yield start
