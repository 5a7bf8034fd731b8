from types import SimpleNamespace

import cv2
import numpy as np

from maeit.geometry import homography, rectangle, warp
from maeit.gui.clean import Cleaner
from maeit.scene.hands import MOST_HANDS, PAD
from maeit.scene.sighting import Notebook, Sighting
from maeit.scene.view import View, ViewShape
from tests.drawn import Sketch

CORNERS = rectangle(50, 50, 590, 1010) - 0.5
SKIN = (200, 120, 90)
LIST = Sketch("Settings").rows([f"Choice {letter * 4}" for letter in "abcdefghij"]).picture()
FORM = Sketch("Account", dark=True).field("Email").button("Sign in").button("Register").picture()


def watched(frames):
    """`frames` holds, for each thirtieth of a second, a screen and the box of a hand on it."""
    shape = ViewShape(CORNERS)
    notebook, to_view = Notebook(shape), homography(CORNERS, shape.corners)
    for n, (screen, (x0, y0, x1, y1)) in enumerate(frames):
        image, hand = cv2.copyMakeBorder(screen, *[50] * 4, cv2.BORDER_CONSTANT), np.zeros((1060, 640), np.float32)
        image[y0 + 50 : y1 + 50, x0 + 50 : x1 + 50], hand[y0 + 50 : y1 + 50, x0 + 50 : x1 + 50] = SKIN, 1
        view = View(warp(cv2.blur(image, (4, 4)), to_view, shape.size))
        mask = cv2.resize(warp(hand, to_view, shape.size), None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
        moment = notebook.note(n / 30, view, None, mask, np.zeros((MOST_HANDS, 2), PAD))
        moment["to_view"], moment["corners"] = to_view, CORNERS
        frame = SimpleNamespace(time_s=n / 30, rgb=lambda scale, image=image: image)
        notebook.album.offer(frame, CORNERS, view.cells, notebook.clear, shape.inside)
    notebook.album.close_view()
    return Sighting(np.concatenate(notebook.moments), notebook.packed_maps, album=notebook.album)


def error(image, screen, seen):
    return np.abs(cv2.blur(np.float32(image) - cv2.resize(screen, image.shape[1::-1]), (9, 9)))[seen].max()


def test_a_hand_that_never_leaves_is_removed_and_what_it_always_hid_is_unknown():
    frames = [(LIST, (x, 300, x + 150, 960)) for x in range(20, 360, 12)]
    for screen, _ in frames[:1]:
        image, seen = Cleaner(watched(frames)).screen(-1, 9)
        assert seen.mean() > 0.99 and error(image, screen, seen) < 30
    image, seen = Cleaner(watched([(LIST, (200, 500, 340, 960))] * 10)).screen(-1, 9)
    assert not seen[520:, 210:330].any() and seen[:400].all() and error(image, LIST, seen) < 30


def test_an_earlier_page_does_not_fill_a_later_ones_gap():
    sighting = watched([(LIST, (0, 0, 0, 0))] * 10 + [(FORM, (200, 500, 340, 960))] * 10)
    image, seen = Cleaner(sighting).screen(0.3, 9)
    assert not seen[520:, 210:330].any() and error(image, FORM, seen) < 30
    image, seen = Cleaner(sighting).screen(-1, 0.3)
    assert seen.all() and error(image, LIST, seen) < 30


def test_a_screen_at_rest_costs_one_picture_and_one_in_passing_none():
    passing = [(np.roll(LIST, -17 * n, 0), (0, 0, 0, 0)) for n in range(1, 9)]
    assert len(watched([(LIST, (0, 0, 0, 0))] * 40 + passing + [(FORM, (0, 0, 0, 0))] * 40).snapshots) == 2
