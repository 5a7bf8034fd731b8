from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from maeit.case import GESTURES
from maeit.evaluation import LabelStep
from maeit.studio.assets import Assets
from maeit.studio.chance import Dice
from maeit.studio.grip import Grip, Reach, pads
from maeit.studio.hand import INDEX, THUMB
from maeit.studio.motion import RATE_HZ
from maeit.studio.recording import label_step
from maeit.studio.stills import STILL_PX, render_still
from maeit.studio.tester import Tester as Person

SIZE_MM = np.array([70.0, 150.0])
seeds = st.integers(0, 10_000)


def session(seed):
    dice = Dice(seed)
    return Person(dice, Grip(dice, INDEX, -1.5), SIZE_MM, lambda: dice.uniform(-30, 30, 2), lambda *_: None).work(20)


@given(seeds)
def test_the_finger_is_on_the_glass_during_each_labelled_touch_and_off_it_between(seed):
    played = session(seed)
    touches = [touch for gesture in played.gestures for touch in gesture]
    for touch, following in pairwise(touches):
        down, up, next_down = (round(time_s * RATE_HZ) for time_s in (touch.start_s, touch.end_s, following.start_s))
        assert played.path[down : up + 1, 2].max() < 1e-6
        assert played.path[(up + next_down) // 2, 2] > 0
        assert played.path[down, :2] == pytest.approx(touch.reaches[0, :2], abs=1)


def test_testers_make_all_seven_gestures_and_a_device_would_take_each_for_what_it_is():
    steps = [LabelStep(**label_step(g, SIZE_MM, np.eye(3))) for seed in range(12) for g in session(seed).gestures]
    assert {step.gesture for step in steps} == set(GESTURES)
    assert max(step.duration_s for step in steps if step.gesture == "tap") <= 0.31
    assert min(step.duration_s for step in steps if step.gesture == "long_press") >= 0.5


@given(seeds, st.sampled_from([INDEX, THUMB]), st.floats(0, 6), st.floats(-60, 60))
def test_the_skin_of_the_working_finger_meets_the_glass_where_it_is_told_to(seed, finger, yaw, x):
    placed = Grip(Dice(seed), finger, yaw).place(Reach(x, 10, 0, 0, 0, 0), np.zeros(3))
    skin, _ = placed.hand.surface(placed.bones)
    assert np.linalg.norm(skin - [x, 10, 0], axis=1).min() < 4


@given(seeds, st.floats(30, 75), st.floats(0, 6))
def test_in_a_pinch_the_thumb_lands_on_its_label_too(seed, gap_mm, angle):
    reach = Reach(0, 0, 0, gap_mm, angle, 1)
    placed = Grip(Dice(seed), INDEX, -1.5).place(reach, np.zeros(3))
    assert placed.thumb == pytest.approx([*pads(np.array(reach))[1], 0], abs=3)


@settings(max_examples=15)
@given(seeds)
def test_a_still_is_the_same_from_its_seed_and_its_fingertips_lie_on_its_hands(seed):
    still, again = (render_still(Dice(seed), Assets()) for _ in "12")
    assert np.array_equal(still.image, again.image)
    for x, y in (tip[:2].astype(int) for tip in still.tips if ((tip[:2] > 9) & (tip[:2] < STILL_PX - 9)).all()):
        assert still.mask[y - 9 : y + 9, x - 9 : x + 9].max() > 60
