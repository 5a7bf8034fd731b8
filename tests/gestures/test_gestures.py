"""The gesture stage on made-up tracks, with no picture involved."""

import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from maeit import engine
from maeit.geometry import heading, rectangle
from maeit.gestures import touches
from maeit.gestures.pinch import pinch_path
from maeit.gestures.shape import describe
from maeit.gestures.signals import measure
from maeit.gestures.steps import Verdict, make_step
from maeit.gestures.touches import KINDS, Piece, find_pieces
from maeit.gestures.tracks import find_tracks
from maeit.scene.sighting import MOMENT, Sighting

TIMES = np.arange(60) / 30


def sighting(*hands, times=TIMES, change=0):
    """A 110 mm square display at 1.5 px/mm. Each hand is its finger's and maybe its thumb's places in mm."""
    moments = np.zeros(len(times), MOMENT)
    moments["time_s"], moments["to_view"], moments["corners"], moments["covered"] = (
        times,
        np.eye(3),
        rectangle(0, 0, 165, 165),
        0.2,
    )
    for i, digits in enumerate(hands):
        for digit, xy_mm in enumerate(digits):
            pad, xy = moments["pads"][:, i, digit], np.broadcast_to(xy_mm, (len(times), 2)) * 1.5
            pad["view_xy"], pad["heat"], pad["px_per_mm"], pad["backward"] = xy, 0.8, 1.5, (0, 1)
            pad["flow_px"] = np.diff(xy, axis=0, prepend=xy[:1]).clip(-9, 9)
    moments["changed"] = change > 0
    return Sighting(moments, [((2, 42, 42), zlib.compress(bytes([change] * 2 * 42 * 42)))] * len(times))


def step_of(kind, *digits, **beliefs):
    return step_in(sighting(digits), kind, **beliefs)


def step_in(seen, kind, odds=0.99, on_glass=1.0):
    signals = measure(find_tracks(seen)[0])
    fused = np.append(np.equal(KINDS, kind) * odds, 1 - odds)
    piece = Piece(signals, 0.5, 1.5, odds, np.log(fused[:-1] + 1e-9), np.broadcast_to(on_glass, signals.times_s.shape))
    return make_step(Verdict(piece, fused, fused), "phone")


@given(st.floats(5, 170), st.sampled_from([-1, 1]), st.floats(0, 6))
def test_a_turn_is_measured_whole_wherever_it_starts(degrees, sign, start):
    half = 20 * heading(start + np.radians(sign * degrees) * np.linspace(0, 1, 12))
    found = describe("rotate", np.stack([half, -half], 1))
    assert (found["direction"], found["angle_deg"]) == ("cw" if sign > 0 else "ccw", pytest.approx(degrees, abs=0.06))


@pytest.mark.parametrize(
    ("travel", "gesture", "direction"),
    [
        ((9, 2), "horizontal", "right"),
        ((-9, 2), "horizontal", "left"),
        ((2, 9), "vertical", "down"),
        ((2, -9), "vertical", "up"),
    ],
)
def test_a_swipe_is_named_after_its_main_axis(travel, gesture, direction):
    assert describe("swipe", np.array([[[0, 0]], [travel]])) == {"gesture": f"swipe_{gesture}", "direction": direction}


def test_two_fingertips_keep_their_tracks_when_the_network_lists_them_in_turn():
    seen = sighting([(20, 50)], [(80, 50)])
    seen.moments["pads"][::2] = seen.moments["pads"][::2, ::-1].copy()
    assert sorted(np.unique(track.xy_mm[:, 0, 0].round()).tolist() for track in find_tracks(seen)) == [[20], [80]]


def test_a_hand_that_is_not_over_the_display_is_not_proposed():
    seen = sighting([(20, 50)])
    seen.moments["covered"] = 0
    assert find_tracks(seen) == []


@given(st.sampled_from([12, 25, 30]), st.floats(-60, 60))
def test_speed_reads_the_same_at_any_frame_rate(fps, mm_per_s):
    times = np.arange(fps) / fps
    signals = measure(find_tracks(sighting([np.outer(times, [0, -mm_per_s]) + 55], times=times))[0])
    assert signals["flow ahead"][2:-2] == pytest.approx(mm_per_s / 30, abs=0.01)


@pytest.mark.parametrize(("kind", "count"), [("tap", 2), ("swipe", 1)])
def test_a_dip_parts_two_taps_but_not_one_swipe(monkeypatch, kind, count):
    signals = measure(find_tracks(sighting([(20, 50)]))[0])
    logits = np.full((touches.KIND.stop, len(signals.times_s)), -8.0)
    logits[touches.ACTIVE, 20:27], logits[touches.KIND.start + KINDS.index(kind)] = [3, 3, 3, -0.5, 3, 3, 3], 4
    monkeypatch.setattr(engine, "run", lambda *_: logits)
    pieces = find_pieces(signals)
    assert (len(pieces), pieces[0].start_s, pieces[-1].end_s) == pytest.approx((count, 0.67, 0.863), abs=0.01)


def test_a_tap_is_placed_where_the_finger_was_down_and_not_where_it_went():
    step = step_of(
        "tap", np.outer((TIMES - 1).clip(0), [60, 0]) + np.array([22, 55]), on_glass=np.where(TIMES <= 1, 0.9, 0.05)
    )
    assert (step.points, step.end_points, step.frame_points) == ([(0.2, 0.5)], [(0.2, 0.5)], [(33, 82.5)])


@pytest.mark.parametrize(("scrolls", "end_x"), [(False, 0.8), (True, 0.7)])
def test_a_drag_on_a_slider_ends_where_the_finger_rests_and_a_flick_where_it_lifts(scrolls, end_x):
    x_mm = np.interp(TIMES, [0.5, 1.5, 1.6], [11, 77, 88])
    seen = sighting([np.column_stack([x_mm, np.full(60, 55)])], change=60)
    seen.moments["content"][:, 0] = scrolls * np.gradient(x_mm) * 1.5
    assert step_in(seen, "swipe").end_points == [(pytest.approx(end_x, abs=0.005), 0.5)]


def test_a_double_tap_has_its_press_and_its_pause():
    step = step_of("double_tap", (22, 55), on_glass=np.where(abs(TIMES - 1) < 0.25, 0.01, 1))
    assert (step.taps, step.press_s, step.pause_s) == pytest.approx((2, 0.25, 0.5), abs=0.03)


def test_doubtful_steps_are_marked_with_the_reason():
    assert step_of("tap", (22, 55)).needs_review is False
    assert step_of("tap", (22, 55), odds=0.6).review_reason == "may be no touch"
    assert step_of("swipe", np.outer(TIMES, [30, 28])).review_reason == "the swipe is nearly diagonal"


def test_a_thumb_that_jumps_to_another_place_is_not_followed_there():
    thumb = np.where(TIMES[:, None] < 0.7, [90, 10], np.outer(TIMES, [0, 20]) + 50)
    path = pinch_path(measure(find_tracks(sighting([(50, 40), thumb]))[0]), "zoom", np.array([0.5, 1.5]))
    assert path[:, 1] == pytest.approx(np.array([[50, 64], [50, 80]]), abs=0.1)


def test_a_zoom_with_a_hidden_thumb_takes_its_scale_from_the_content():
    seen = sighting([(50, 20), (50, 80)])
    seen.moments["content"][16:46, 2] = np.log(2) / 30
    path = pinch_path(measure(find_tracks(seen)[0]), "zoom", np.linspace(0.5, 1.5, 31))
    assert describe("zoom", path) == {"gesture": "zoom", "direction": "in", "scale": 2}
