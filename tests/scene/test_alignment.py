import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from maeit.geometry import project, rectangle, similarity, warp
from maeit.scene.answer import ScreenMemory, clear_of
from maeit.scene.view import View, ViewShape, content_motion, device_motion

SHAPE = ViewShape(rectangle(0, 0, 70, 150))
CLEAR = np.ones_like(SHAPE.inside)
(X0, Y0), (X1, Y1) = SHAPE.corners[[0, 2]].astype(int)
CONTENT = cv2.resize(np.random.default_rng(0).integers(60, 255, (40, 14, 3), np.uint8), (X1 - X0, 400))


def phone(scroll=0):
    image = np.full((*SHAPE.size[::-1], 3), 170, np.uint8)
    image[Y0 - 7 : Y1 + 7, X0 - 7 : X1 + 7] = 15
    image[Y0:Y1, X0:X1] = CONTENT[50 - scroll :][: Y1 - Y0]
    return image


@given(st.floats(0.5, 5), st.floats(-5, 5), st.floats(-0.02, 0.02))
def test_a_moved_device_is_followed_to_a_fraction_of_a_pixel(x, y, angle):
    moved = similarity(angle, 1, (x, y), SHAPE.corners.mean(0))
    found = device_motion(SHAPE, View(phone()), View(warp(phone(), moved, SHAPE.size, cv2.BORDER_REPLICATE)), CLEAR)
    assert project(found, SHAPE.corners) == pytest.approx(project(moved, SHAPE.corners), abs=0.3)


@pytest.mark.parametrize("scroll", [2, 4, -6])
def test_scrolling_moves_the_content_and_not_the_device(scroll):
    before, now = View(phone()), View(phone(scroll))
    assert device_motion(SHAPE, before, now, CLEAR) is None
    assert content_motion(SHAPE, before, now, CLEAR) == pytest.approx([0, scroll, 0, 0], abs=0.5)


def test_a_change_under_the_hand_shows_when_the_hand_leaves_and_the_hand_itself_never_does():
    memory, mask = ScreenMemory(SHAPE.inside), np.zeros_like(SHAPE.inside)
    plain = np.full((*mask.shape, 3), 200, np.float32)
    mask[30:50, 15:30] = 1
    handed, pressed = np.where(mask[..., None] > 0, 90, plain), plain.copy()
    pressed[35:45, 20:25] = 100
    memory.change(plain, CLEAR)
    assert memory.change(handed, clear_of(mask)).max() == 0
    assert np.array_equal(memory.change(pressed, CLEAR) > 50, pressed[..., 0] < 200)


def test_a_change_of_exposure_is_no_change_on_the_screen():
    memory, cells = ScreenMemory(SHAPE.inside), View(phone()).cells
    memory.change(cells, CLEAR)
    assert memory.change(cells * 0.96, CLEAR).max() == 0
