import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from maeit.case import GestureStep, Target
from maeit.errors import InputError
from maeit.gestures.shape import describe, turn_and_scale
from maeit.replay.strokes import touch_for

PHONE = (68.0, 136.0)
shares = st.floats(0, 1).map(lambda share: round(share, 4))
points = st.tuples(shares, shares)
inner_points = st.tuples(st.floats(0.11, 0.89), st.floats(0.11, 0.89))
sizes = st.tuples(st.floats(45, 300), st.floats(45, 300))
aspects = st.floats(0.4, 2.5)
reaches = st.none() | st.tuples(points, points).map(lambda two: (*np.min(two, 0), *np.max(two, 0)))
directions = st.sampled_from(["up", "down", "left", "right"])


def step(gesture, starts, ends=None, lasts_s=0.3, **more):
    places = {"points": starts, "frame_points": starts, "end_points": ends or starts}
    return GestureStep(gesture=gesture, start_s=1, end_s=1 + lasts_s, **places, **more)


def swipe(direction, start, end, lasts_s=0.3, **more):
    gesture = "swipe_vertical" if direction in ("up", "down") else "swipe_horizontal"
    return step(gesture, [start], [end], lasts_s, direction=direction, **more)


def traced(direction, times, xs, ys):
    rows = np.column_stack(np.broadcast_arrays(times, xs, ys))
    start, end = rows[[0, -1], 1:].clip(0, 1).tolist()
    return swipe(direction, start, end, rows[-1, 0], path=[rows.tolist()])


def path_of(recorded, start=None, size=PHONE, reach=None):
    (stroke,) = touch_for(recorded, start or recorded.points[0], size, 0.5, reach).strokes
    return stroke.path


def place(path, time_s, size=PHONE):
    return np.array([np.interp(time_s, path[:, 0], axis) for axis in path[:, 1:].T]) * size


def lift_speed(path, size=PHONE):
    return np.linalg.norm(place(path, path[-1, 0], size) - place(path, path[-1, 0] - 0.05, size)) / 0.05


@given(points, st.floats(0, 3))
def test_presses_stay_put_and_last_what_phones_accept(start, lasts_s):
    def times(gesture):
        strokes = touch_for(step(gesture, [(0.5, 0.5)], lasts_s=lasts_s), start, PHONE, 0.5).strokes
        assert all((stroke.path[:, 1:] == start).all() and stroke.finger == 0 for stroke in strokes)
        return np.diff(np.concatenate([stroke.path[:, 0] for stroke in strokes]))

    assert 0.05 <= times("tap").item() <= 0.1
    assert times("long_press").item() >= max(0.8, lasts_s - 1e-9)
    first, gap, second = times("double_tap")
    assert 0.05 <= min(first, second) <= max(first, second) <= 0.1
    assert gap == pytest.approx(0.12)


@settings(max_examples=150)
@given(directions, inner_points, inner_points, points, sizes, aspects, reaches, st.floats(0, 4))
def test_any_swipe_goes_its_way_in_time_and_off_the_edges(direction, first, last, start, size, aspect, reach, lasts_s):
    recorded = swipe(direction, first, last, lasts_s, target=Target(box=(0.2, 0.2, 0.7, 0.5)))
    path = touch_for(recorded, start, size, aspect, reach).strokes[0].path
    xy_mm = path[:, 1:] * size
    assert path[0, 0] == 0 and (np.diff(path[:, 0]) > 0).all()
    assert describe("swipe", xy_mm[:, None]) == {"gesture": recorded.gesture, "direction": direction}
    assert np.linalg.norm(xy_mm[-1] - xy_mm[0]) > 5.9
    assert np.linalg.norm(place(path, 0.2, size) - xy_mm[0]) > 2.5
    assert min(xy_mm.min(), (size - xy_mm).min()) > 4.4
    assert lift_speed(path, size) > 50 if recorded.duration_s <= 0.5 else lift_speed(path, size) == 0


@settings(max_examples=100)
@given(directions, st.lists(st.tuples(st.floats(0, 2), *[st.floats(-0.3, 1.3)] * 2), min_size=1), points, sizes)
def test_any_stored_path_gives_a_stroke_on_the_display(direction, rows, start, size):
    path = path_of(traced(direction, *np.array(sorted(rows)).T), start, size)
    assert (np.diff(path[:, 0]) > 0).all()
    assert ((path[:, 1:] >= 0) & (path[:, 1:] <= 1)).all()
    assert describe("swipe", (path[:, 1:] * size)[:, None])["direction"] == direction


def test_a_flick_keeps_its_curve_and_its_pace():
    times = np.linspace(0, 0.2, 7)
    recorded = traced("up", times, 0.5 + 0.3 * times, 0.8 - 10 * times**2)
    assert path_of(recorded) == pytest.approx(np.array(recorded.path[0]))


def test_a_drag_that_braked_lifts_at_rest():
    times = np.linspace(0, 0.4, 13)
    path = path_of(traced("up", times, 0.5, 0.8 - 0.4 * np.sin(times / 0.4 * np.pi / 2)))
    assert path[-1, 1:] == pytest.approx([0.5, 0.4])
    assert (place(path, path[-1, 0] - 0.15) == place(path, path[-1, 0])).all()


def test_a_flick_off_the_glass_lifts_at_speed():
    times = np.linspace(0, 0.3, 10)
    path = path_of(traced("up", times, 0.5, 0.42 - 2 * times))
    assert path[0, 2] == 0.42
    assert lift_speed(path) == pytest.approx(2 * PHONE[1], rel=0.05)


@pytest.mark.parametrize(("waited_s", "holds"), [(0.35, False), (0.6, True)])
def test_a_swipe_holds_first_only_if_the_recording_did(waited_s, holds):
    path = path_of(traced("down", [0, waited_s, waited_s + 0.5], 0.5, [0.3, 0.303, 0.6]))
    assert np.linalg.norm(place(path, 0.8) - place(path, 0)) == 0 if holds else place(path, 0.16)[1] > 0.3 * 136 + 3


@given(st.floats(0.02, 0.98), st.floats(0.02, 0.98), sizes, st.floats(0.11, 0.4), st.floats(0.7, 0.89))
def test_a_slider_ends_at_rest_at_the_same_share_of_itself(first, last, size, left, right):
    slider = Target(role="slider", box=(0.2, 0.4, 0.8, 0.5))
    ends = [(0.2 + 0.6 * share, 0.45) for share in (first, last)]
    recorded = swipe("right" if last > first else "left", *ends, target=slider)
    path = path_of(recorded, (left + first * (right - left), 0.7), size, (left, 0.68, right, 0.72))
    assert (path[[0, -1], 1] - left) / (right - left) == pytest.approx([first, last])
    assert lift_speed(path, size) == 0
    assert np.ptp(path[:, 1]) * size[0] > 3


def test_a_swipe_recorded_from_the_edge_starts_there():
    assert path_of(swipe("right", (0.01, 0.5), (0.6, 0.5)))[0, 1] == 0.01


def test_a_swipe_with_too_little_room_keeps_to_its_target():
    recorded = swipe("up", (0.5, 0.8), (0.5, 0.2), target=Target(box=(0, 0.75, 1, 0.85)))
    path = path_of(recorded, (0.5, 0.3), reach=(0, 0.25, 1, 0.35))
    assert 0.25 <= path[0, 2] < 0.351 and path[-1, 2] < 0.05


def test_edited_end_points_win_over_the_stored_path():
    recorded = traced("up", [0, 0.3], 0.5, [0.8, 0.6]).model_copy(update={"end_points": [(0.5, 0.2)]})
    assert path_of(recorded)[-1, 1:] == pytest.approx([0.5, 0.2])


pinches = st.floats(0.34, 3).map(lambda scale: {"scale": scale, "direction": "in" if scale > 1 else "out"})
turns = st.fixed_dictionaries({"angle_deg": st.floats(1, 400), "direction": st.sampled_from(["cw", "ccw"])})


@settings(max_examples=100)
@given(pinches | turns, points, points, points, sizes, aspects, reaches)
def test_two_fingers_keep_their_scale_and_angle_on_any_display(amount, one, other, start, size, aspect, reach):
    recorded = step("zoom" if "scale" in amount else "rotate", [one, other], **amount)
    first, second = touch_for(recorded, start, size, aspect, reach).strokes
    xy_mm = np.stack([first.path[:, 1:], second.path[:, 1:]], 1) * size
    assert (first.finger, second.finger) == (0, 1) and (first.path[:, 0] == second.path[:, 0]).all()
    turn_deg = amount.get("angle_deg", 0) * (-1 if amount["direction"] == "ccw" else 1)
    assert turn_and_scale(xy_mm) == pytest.approx((turn_deg, amount.get("scale", 1)), abs=1e-6)
    assert max(abs(turn_and_scale(xy_mm[i : i + 2])[0]) for i in range(len(xy_mm) - 1)) < 6.01
    assert np.linalg.norm(xy_mm[:, 0] - xy_mm[:, 1], axis=1).min() > 11.99
    assert min(xy_mm.min(), (size - xy_mm).min()) > 4.4


def test_a_zoom_that_fits_is_made_where_and_as_it_was_recorded():
    recorded = step("zoom", [(0.4, 0.45), (0.6, 0.55)], scale=2, direction="in")
    strokes = touch_for(recorded, (0.5, 0.5), PHONE, 0.5).strokes
    assert np.array([stroke.path[0, 1:] for stroke in strokes]) == pytest.approx(np.array(recorded.points))


def test_two_fingers_stay_on_their_target():
    recorded = step("rotate", [(0.2, 0.5), (0.8, 0.5)], angle_deg=90, direction="cw")
    for stroke in touch_for(recorded, (0.5, 0.3), PHONE, 0.5, (0, 0.2, 1, 0.4)).strokes:
        assert abs(stroke.path[:, 2] - 0.3).max() < 0.1001


def test_an_endless_rotate_is_refused():
    with pytest.raises(InputError, match="too far"):
        touch_for(step("rotate", [(0.2, 0.5), (0.8, 0.5)], angle_deg=1e12, direction="cw"), (0.5, 0.5), PHONE, 0.5)
